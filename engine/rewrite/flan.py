"""Wordings from Flan-T5, a sentence at a time, prompted with the member's typical texts."""

from collections.abc import Sequence
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from engine.device import serving_device
from engine.models import prepare, wording_model
from engine.rewrite.candidates import Candidates
from engine.rewrite.edits import KnownEdits
from engine.rewrite.frame import model_input
from engine.rewrite.prompt import Tone, build_prompt, lamp_prompt, shorten_example
from engine.rewrite.proposal import Job, Passage, Proposal, Wording
from engine.rewrite.request import Strength
from engine.rewrite.stiffness import Stiffness, stiffness_of
from engine.rewrite.writer import Writer
from engine.settings import Settings
from engine.style.habits.tally import MIN_USES
from engine.style.plain_phrases import is_sure, load_table, put_plainly
from engine.style.profiles import Profile
from engine.style.retrievers import Retriever
from engine.text.english import words
from engine.text.sentences import Sentence, split_sentences

BEAMS = 4
BATCH = 12
# The adapter has seen nothing longer, so such a sentence gets only the table and habits.
MAX_SENTENCE_TOKENS = 64


def tone_for(profile: Profile, strength: Strength) -> Tone:
    if profile.habits.is_formal:
        return "formal"
    tones: dict[str, Tone] = {"light": "plain", "normal": "similar", "strong": "brief"}
    return tones[strength]


def uses(profile: Profile, phrase: str) -> bool:
    counts, run = profile.habits.tally["word"], words(phrase)
    return min(counts[word] for word in run) >= MIN_USES and profile.has_written(run)


class Step(NamedTuple):
    original: str
    candidates: Candidates | None  # None if it is not English
    prompts: dict[str, str]  # by source

    def passage(self, written: dict[str, list[Wording]]) -> Passage:
        beams = {source: written.get(prompt, []) for source, prompt in self.prompts.items()}
        return Passage(self.original, self.candidates.wordings(beams) if self.candidates else ())


class FlanProposer:
    def __init__(self, settings: Settings, with_table: bool = True) -> None:
        """Without the table, and its care for casual drafts, it shows what the model does alone."""
        self._with_table, model = with_table, wording_model(settings)
        load_table()  # now, or each of the first requests would
        self._retriever, self._device = Retriever(settings), serving_device(settings)
        self._load(prepare(model, settings.cache), tuned=model.adapter is not None)

    def with_model(self, folder: Path) -> FlanProposer:
        """The same retriever before a server's tuned model."""
        other = copy(self)
        other._load(folder, tuned=True)
        return other

    def _load(self, folder: Path, tuned: bool) -> None:
        self._tuned = tuned
        self._edits = KnownEdits.load(folder)
        self._writer = Writer(folder, self._device)

    def propose(self, jobs: Sequence[Job]) -> list[Proposal]:
        plans = []
        for job in jobs:
            asked = job.request
            examples = self._retriever.examples(job.profile, asked.text, asked.retriever, asked.k)
            sentences = split_sentences(job.draft.text)
            stiffness = stiffness_of([one.words for one in sentences], job.draft.text)
            steps = [
                self._step(*one, job, examples) for one in zip(sentences, stiffness, strict=True)
            ]
            plans.append((examples, steps))
        prompts = [prompt for _, steps in plans for one in steps for prompt in one.prompts.values()]
        written = self.generate([prompt for prompt in prompts if prompt])
        return [
            Proposal([step.passage(written) for step in steps], examples)
            for examples, steps in plans
        ]

    def _step(
        self, sentence: Sentence, stiffness: Stiffness, job: Job, examples: list[str]
    ) -> Step:
        def spares(phrase: str) -> bool:
            return (stiffness == "casual" and not is_sure(phrase)) or uses(job.profile, phrase)

        if not (masked := model_input(sentence)):
            return Step(str(sentence), None, {})
        is_formal = job.profile.habits.is_formal
        if stiffness == "casual" and not self._with_table:
            stiffness = "relaxed"
        table = partial(put_plainly, spares=spares)
        plainly = cache(str if is_formal or not self._with_table else table)
        candidates = Candidates(sentence, masked, stiffness, plainly, is_formal, self._edits)
        sources = candidates.sources(bool(job.request.alternatives or job.request.attempt))
        prompts = {source: self._prompt(source, job, examples) for source in sources}
        return Step(str(sentence), candidates, prompts)

    def _prompt(self, sentence: str, job: Job, examples: list[str]) -> str:
        if len(self._writer.tokenizer.encode(sentence)) > MAX_SENTENCE_TOKENS:
            return ""
        if self._tuned:
            return build_prompt(sentence, tone_for(job.profile, job.request.strength), examples)
        return lamp_prompt(sentence, [shorten_example(example) for example in examples])

    def generate(self, prompts: Sequence[str]) -> dict[str, list[Wording]]:
        longest = MAX_SENTENCE_TOKENS + 8
        return self._writer.write(
            prompts, BEAMS, BATCH, length_penalty=0, max_decoding_length=longest, use_vmap=True
        )
