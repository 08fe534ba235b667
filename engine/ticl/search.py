"""Trial, error, explain (Cho et al.): the search for one author's prompt."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean

import regex
from pydantic import BaseModel

from engine.llm.failures import UnusableReplyError
from engine.llm.question import Asker, Question, clip
from engine.llm.replies import read_form, read_text
from engine.style.encoder import Encoder
from engine.ticl import questions
from engine.ticl.likeness import likeness
from engine.ticl.prompt import Example, Mistake, Prompt
from engine.ticl.questions import Guidance, Verdict
from engine.ticl.recipes import Recipe

# A whole failed essay would crowd the examples out of the prompt.
LONGEST_ATTEMPT = 300
LONGEST_EXPLANATION = 70
WHOLE_SENTENCES = regex.compile(r"(?s).*[.!?][\"'”’)]?(?=\s|\Z)")


class Checkpoint(BaseModel, frozen=True):
    prompt: Prompt
    step: int  # trials, or rounds of optimising
    score: float | None  # on validation


def best_of(checkpoints: Sequence[Checkpoint]) -> Checkpoint:
    """Of equals the earliest, which is the shortest."""
    return max(checkpoints, key=lambda checkpoint: checkpoint.score or 0)


@dataclass(frozen=True)
class Search:
    """The same replies lead to the same questions, so a Journal can resume it."""

    llm: Asker
    model: str
    explainer: str
    encoder: Encoder
    recipe: Recipe

    def checkpoints(self, start: Prompt, validation: Sequence[Example]) -> Iterator[Checkpoint]:
        if self.recipe.guidance == "optimised":
            yield from self._optimise(start, validation)
            return
        if self.recipe.guidance == "style guide":
            start = self._guided(start, questions.style_guide(self.explainer, start.examples))
        every, last = self.recipe.checkpoint_every, self.recipe.passes * len(start.examples)
        for step, prompt in enumerate(self._trials(start)):
            if every and (step % every == 0 or step == last) and prompt.examples:
                yield Checkpoint(prompt=prompt, step=step, score=self._score(prompt, validation))
        if not every:
            yield Checkpoint(prompt=prompt, step=last, score=None)

    def write(self, prompt: Prompt, task: str, seed: int = 0) -> str | None:
        with suppress(UnusableReplyError):
            return read_text(self.llm.ask(questions.attempt(self.model, prompt, task, seed)), task)
        return None

    def _trials(self, start: Prompt) -> Iterator[Prompt]:
        """The prompt before the first trial, and after each."""
        examples = list(start.examples)
        prompt = start if self.recipe.initial_examples else start.having()
        yield prompt
        for trial in range(self.recipe.passes * len(examples)):
            place = trial % len(examples)
            example = examples[place]
            attempt = self.write(prompt.leaving_out(example), example.task, seed=trial + 1)
            if attempt and (mistake := self._mistake(example, attempt)):
                examples[place] = example.having(*example.mistakes, mistake)
            prompt = start.having(*examples[: None if self.recipe.initial_examples else trial + 1])
            yield prompt

    def _mistake(self, example: Example, attempt: str) -> Mistake | None:
        kept = clip(attempt, LONGEST_ATTEMPT)
        if attempt == example.text or any(kept == known.attempt for known in example.mistakes):
            return None
        with suppress(UnusableReplyError):
            reply = self.llm.ask(questions.verdict(self.explainer, example, attempt))
            verdict = read_form(reply, Verdict)
            if not verdict.same_style:
                explanation = _shortened(verdict.explanation, LONGEST_EXPLANATION)
                return Mistake(attempt=kept, explanation=explanation * self.recipe.explanations)
        return None

    def _score(self, prompt: Prompt, validation: Sequence[Example]) -> float:
        return fmean(
            likeness(self.encoder, attempt, example.text)
            if (attempt := self.write(prompt, example.task))
            else 0
            for example in validation
        )

    def _optimise(self, start: Prompt, validation: Sequence[Example]) -> Iterator[Checkpoint]:
        """OPRO: the explainer sees the instructions so far, with scores, and offers another."""
        scores: dict[str, float] = {}
        prompt = start
        for step in range(self.recipe.rounds + 1):
            if step:
                asked = questions.better_instruction(self.explainer, start.examples, scores, step)
                prompt = self._guided(start, asked)
            if prompt.guidance not in scores:
                scores[prompt.guidance] = self._score(prompt, validation)
                yield Checkpoint(prompt=prompt, step=step, score=scores[prompt.guidance])

    def _guided(self, prompt: Prompt, question: Question) -> Prompt:
        with suppress(UnusableReplyError):
            written = read_form(self.llm.ask(question), Guidance).instruction
            guidance = _shortened(written, questions.GUIDANCE_TOKENS)
            return prompt.model_copy(update={"guidance": guidance})
        return prompt


def _shortened(text: str, tokens: int) -> str:
    start = clip(" ".join(text.split()), tokens)
    whole = WHOLE_SENTENCES.match(start)
    return whole[0] if whole else start
