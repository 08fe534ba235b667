"""Wordings from Flan-T5, a sentence at a time, prompted with the member's typical texts."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from engine.device import serving_device
from engine.models import prepare, wording_model
from engine.rewrite.edits import KnownEdits, tokens
from engine.rewrite.frame import model_input, reworded
from engine.rewrite.placeholders import Masked
from engine.rewrite.prompt import Tone, build_prompt, lamp_prompt, shorten_example
from engine.rewrite.proposal import Job, Passage, Proposal, Wording
from engine.rewrite.request import Strength
from engine.rewrite.stiffness import Stiffness, is_harmless, stiffness_of
from engine.rewrite.writer import Writer
from engine.settings import Settings
from engine.style.formality import formal_phrases
from engine.style.habits.tally import MIN_USES
from engine.style.plain_phrases import is_sure, load_table, put_plainly
from engine.style.profiles import Profile
from engine.style.retrievers import Retriever
from engine.text.english import words
from engine.text.sentences import Sentence, split_sentences
from engine.text.spellings import contract

BEAMS = 4
BATCH = 12
# Beams this much less likely than the best are mostly broken English.
BEAM_MARGIN = 3.0
# The adapter has seen nothing longer, so such a sentence gets only the table and habits.
MAX_SENTENCE_TOKENS = 64
# These are log-probabilities. An echo of the table's work is no harder than any echo.
TABLE_COST = 0.75
UNAIDED_TABLE_CONFIDENCE = -3.0
FORMAL_WORD_COST = 1.5  # leaving a sentence as it is is always among the likeliest
ALTERNATIVE_COST = 10.0  # for a wording that should be offered, but not first


def tone_for(profile: Profile, strength: Strength) -> Tone:
    if profile.habits.is_formal:
        return "formal"
    tones: dict[str, Tone] = {"light": "plain", "normal": "similar", "strong": "brief"}
    return tones[strength]


def least_confidence(sentence: str) -> float:
    """Below this the model is guessing. Longer and stiffer sentences have more good rewordings."""
    return -(3 + 0.2 * len(sentence.split()) + 2 * len(formal_phrases(sentence)))


def likely(source: str, beams: list[Wording]) -> list[Wording]:
    best = max((beam.confidence for beam in beams), default=0)
    floor = max(best - BEAM_MARGIN, least_confidence(source))
    return [beam for beam in beams if beam.confidence >= floor]


def uses(profile: Profile, phrase: str) -> bool:
    counts, run = profile.habits.tally["word"], words(phrase)
    return min(counts[word] for word in run) >= MIN_USES and profile.has_written(run)


def as_alternative(wording: Wording) -> Wording:
    return wording._replace(confidence=wording.confidence - ALTERNATIVE_COST)


class Step(NamedTuple):
    sentence: Sentence
    masked: Masked | None  # None if it is not English
    prompts: dict[str, str]  # by source: the masked text put plainly, and perhaps as it was
    plainly: Callable[[str], str]
    stiffness: Stiffness
    is_formal: bool  # the member


class FlanProposer:
    def __init__(self, settings: Settings, with_table: bool = True) -> None:
        """Without the table of plain phrases, it shows what the model does by itself."""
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
            Proposal([self._passage(step, written) for step in steps], examples)
            for examples, steps in plans
        ]

    def _step(
        self, sentence: Sentence, stiffness: Stiffness, job: Job, examples: list[str]
    ) -> Step:
        def spares(phrase: str) -> bool:
            return (stiffness == "casual" and not is_sure(phrase)) or uses(job.profile, phrase)

        keeps_formal = job.profile.habits.is_formal or not self._with_table
        plainly = cache(str if keeps_formal else partial(put_plainly, spares=spares))
        masked = model_input(sentence)
        sources = [plainly(masked.text)] if masked else []
        # The model is surer once stock phrases are gone, but freer with the draft as it was.
        wants_more = job.request.alternatives or job.request.attempt
        if masked and (wants_more or self._edits.formality(sources[0])):
            sources.append(masked.text)
        prompts = {source: self._prompt(source, job, examples) for source in sources}
        return Step(sentence, masked, prompts, plainly, stiffness, job.profile.habits.is_formal)

    def _passage(self, step: Step, written: dict[str, list[Wording]]) -> Passage:
        if not step.masked:
            return Passage(str(step.sentence))
        draft, plain = step.masked.text, step.plainly(step.masked.text)
        stiff = step.stiffness == "stiff"

        def trusted(source: str, plainly: Callable[[str], str] = step.plainly) -> list[Wording]:
            beams = likely(source, written.get(step.prompts.get(source, ""), []))
            return [one for beam in beams if (one := self._edits.vet(source, beam, stiff, plainly))]

        def plainer(wording: Wording, cost: float = 0) -> Wording:
            return Wording(
                step.plainly(wording.text), wording.confidence - cost, wording.least_sameness
            )

        # Where the table leaves nothing formal, the draft's beams serve only as alternatives.
        spare = plain != draft and not self._edits.formality(plain)
        beams = trusted(draft, str) if spare else trusted(draft)
        found = [] if spare else [plainer(beam) for beam in beams]
        if plain != draft:
            # A longer one has mangled a stock phrase, so that the table no longer knows it.
            found = [one for one in found if len(one.text) <= len(plain)]
            second = [*trusted(plain), Wording(plain, UNAIDED_TABLE_CONFIDENCE)]
            found += [plainer(beam, TABLE_COST) for beam in second]
            found += map(as_alternative, beams)
        if step.is_formal:
            found = [one for one in found if self._edits.shed(draft, one.text) <= 0]
            found.append(Wording(draft, UNAIDED_TABLE_CONFIDENCE))
        if step.stiffness == "casual":
            found = [
                one if is_harmless(plain, one.text) else as_alternative(one)
                for one in [*found, Wording(plain, UNAIDED_TABLE_CONFIDENCE)]
            ]

        def is_echo(wording: Wording) -> bool:
            """Then the draft's own short forms and capitals stay, for the habits to judge."""
            return not step.is_formal and tokens(wording.text) == tokens(draft)

        as_typed = str(replace(step.sentence, body=contract(step.sentence.body)))
        worth = 0 if step.is_formal else FORMAL_WORD_COST
        wordings = [
            wording._replace(
                text=as_typed if is_echo(wording) else reworded(step.sentence, text),
                confidence=wording.confidence + worth * self._edits.shed(draft, wording.text),
            )
            for wording in found
            if (text := step.masked.unmask(wording.text))
        ]
        return Passage(str(step.sentence), wordings)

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
