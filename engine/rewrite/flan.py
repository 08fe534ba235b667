"""Wordings from Flan-T5, a sentence at a time, prompted with the member's typical texts."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from engine.device import WORKERS, serving_device
from engine.models import prepare, wording_model
from engine.rewrite.edits import KnownEdits
from engine.rewrite.placeholders import Masked, mask
from engine.rewrite.prompt import Tone, build_prompt, lamp_prompt, shorten_example
from engine.rewrite.proposal import Job, Passage, Proposal, Wording
from engine.rewrite.request import Strength
from engine.settings import Settings
from engine.style.formality import formal_phrases
from engine.style.habits.tally import MIN_USES
from engine.style.plain_phrases import put_plainly
from engine.style.profiles import Profile
from engine.style.retrievers import Retriever
from engine.text.canonical import standardise
from engine.text.english import looks_english, words
from engine.text.sentences import Sentence, split_ending, split_sentences

BEAMS = 4
BATCH = 12
# Beams this much less likely than the best are mostly broken English.
BEAM_MARGIN = 3.0
# The adapter has seen nothing longer, so such a sentence gets only the table and habits.
MAX_SENTENCE_TOKENS = 64
# What the draft with its stock phrases put plainly is worth, as a beam's log-probability.
TABLE_CONFIDENCE = -4.5


def tone_for(profile: Profile, strength: Strength) -> Tone:
    if profile.habits.is_formal:
        return "formal"
    tones: dict[str, Tone] = {"light": "plain", "normal": "similar", "strong": "brief"}
    return tones[strength]


def least_confidence(sentence: str) -> float:
    """Below this the model is guessing. Longer and stiffer sentences have more good rewordings."""
    return -(3 + 0.2 * len(sentence.split()) + 2 * len(formal_phrases(sentence)))


def reworded(sentence: Sentence, written: str) -> str:
    """The model's words in the sentence's own frame: list marker, closing marks, emoji, spacing."""
    body, ending, emoji = split_ending(written)
    if emoji:  # the model moved it there from inside the sentence
        body = written.rstrip(".!?")
        ending = written.removeprefix(body)
    if "?" not in ending or sentence.is_question:
        # A question that became a statement keeps the model's full stop, for the check to see.
        ending = sentence.ending if ("?" in ending) == sentence.is_question else ending
    trailing = sentence.body[len(sentence.body.rstrip(",:;")) :]
    if sentence.body[0].islower() and not body.startswith(("I ", "I'")):
        body = body[:1].lower() + body[1:]
    return str(replace(sentence, body=body.rstrip(",:;") + trailing, ending=ending))


def plainer(wordings: list[Wording], sentence: str, profile: Profile) -> list[Wording]:
    """The table finishes what the model left formal, and stands in where the model is unsure."""

    def is_theirs(phrase: str) -> bool:
        used, run = profile.habits.tally["word"], words(phrase)
        return min(used[word] for word in run) >= MIN_USES and profile.has_written(run)

    found = [Wording(put_plainly(text, is_theirs), confidence) for text, confidence in wordings]
    plain = put_plainly(sentence, is_theirs)
    return found if plain == sentence else [*found, Wording(plain, TABLE_CONFIDENCE)]


class FlanProposer:
    def __init__(self, settings: Settings, with_table: bool = True) -> None:
        """Without the table of plain phrases, it shows what the model does by itself."""
        self._with_table, model = with_table, wording_model(settings)
        self._retriever, self._device = Retriever(settings), serving_device(settings)
        self._load(prepare(model, settings.cache), tuned=model.adapter is not None)

    def with_model(self, folder: Path) -> "FlanProposer":
        """The same retriever before a server's tuned model."""
        other = copy(self)
        other._load(folder, tuned=True)
        return other

    def _load(self, folder: Path, tuned: bool) -> None:
        self._tuned = tuned
        self._edits = KnownEdits.load(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._translator = ctranslate2.Translator(
            str(folder), self._device, inter_threads=WORKERS, intra_threads=1
        )

    def propose(self, jobs: Sequence[Job]) -> list[Proposal]:
        plans = []
        for job in jobs:
            asked = job.request
            examples = self._retriever.examples(job.profile, asked.text, asked.retriever, asked.k)
            plan = []
            for sentence in split_sentences(job.draft.text):
                masked = self._model_input(sentence)
                prompt = self._prompt(masked.text, job, examples) if masked else ""
                plan.append((sentence, masked, prompt))
            plans.append((examples, plan))
        written = self.generate([prompt for _, plan in plans for _, _, prompt in plan if prompt])

        return [
            Proposal(
                [self._passage(job, *step[:2], written.get(step[2], [])) for step in plan], examples
            )
            for job, (examples, plan) in zip(jobs, plans, strict=True)
        ]

    def _passage(
        self, job: Job, sentence: Sentence, masked: Masked | None, beams: list[Wording]
    ) -> Passage:
        if not masked:
            return Passage(str(sentence))
        best = max((beam.confidence for beam in beams), default=0)
        floor = max(best - BEAM_MARGIN, least_confidence(masked.text))
        likely = (self._edits.vet(masked.text, beam) for beam in beams if beam.confidence >= floor)
        vetted = [wording for wording in likely if wording]
        if self._with_table and not job.profile.habits.is_formal:
            vetted = plainer(vetted, masked.text, job.profile)
        wordings = [
            Wording(reworded(sentence, text), wording.confidence)
            for wording in vetted
            if (text := masked.unmask(wording.text))
        ]
        return Passage(str(sentence), wordings)

    def _prompt(self, sentence: str, job: Job, examples: list[str]) -> str:
        if len(self._tokenizer.encode(sentence)) > MAX_SENTENCE_TOKENS:
            return ""
        if self._tuned:
            return build_prompt(sentence, tone_for(job.profile, job.request.strength), examples)
        return lamp_prompt(sentence, [shorten_example(example) for example in examples])

    def _model_input(self, sentence: Sentence) -> Masked | None:
        if not looks_english(sentence.body):
            return None
        masked = mask(standardise(replace(sentence, body=sentence.body.rstrip(",:;"))))
        if not masked.text.startswith("X1"):
            return masked
        # It may be moved, so it must not keep a capital that it got for standing first.
        first, *others = masked.originals
        own_case = sentence.body[0] if sentence.body[0].upper() == first[0] else first[0]
        return replace(masked, originals=(own_case + first[1:], *others))

    def generate(self, prompts: Sequence[str]) -> dict[str, list[Wording]]:
        distinct = list(dict.fromkeys(prompts))
        results = self._translator.translate_batch(
            [self._tokenizer.encode(prompt).tokens for prompt in distinct],
            max_batch_size=min(BATCH, -(-len(distinct) // WORKERS)),
            beam_size=BEAMS,
            num_hypotheses=BEAMS,
            length_penalty=0,
            max_decoding_length=MAX_SENTENCE_TOKENS + 8,
            return_scores=True,
            return_end_token=True,
            use_vmap=True,
        )
        return {
            prompt: [
                Wording("".join(tokens[:-1]).replace("▁", " ").strip(), score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
                if tokens[-1] == "</s>" and "<unk>" not in tokens  # neither cut off nor garbled
            ]
            for prompt, result in zip(distinct, results, strict=True)
        }
