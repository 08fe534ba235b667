"""One sentence's wordings, from Flan-T5's beams and the table, each with the trust it earns."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.rewrite.edits import KnownEdits, tokens
from engine.rewrite.frame import reworded
from engine.rewrite.placeholders import Masked
from engine.rewrite.proposal import Wording
from engine.rewrite.stiffness import Stiffness
from engine.style.formality import formal_phrases
from engine.text.sentences import Sentence
from engine.text.spellings import contract

# Beams this much less likely than the best are mostly broken English.
BEAM_MARGIN = 3.0
# These are log-probabilities. An echo of the table's work is no harder than any echo.
TABLE_COST = 0.75
UNAIDED_TABLE_CONFIDENCE = -3.0
FORMAL_WORD_COST = 1.5  # leaving a sentence as it is is always among the likeliest
ALTERNATIVE_COST = 10.0  # for a wording that should be offered, but not first

Beams = dict[str, list[Wording]]  # by the text that the model was given


def least_confidence(sentence: str) -> float:
    """Below this the model is guessing. Longer and stiffer sentences have more good rewordings."""
    return -(3 + 0.2 * len(sentence.split()) + 2 * len(formal_phrases(sentence)))


def likely(source: str, beams: list[Wording]) -> list[Wording]:
    best = max((beam.confidence for beam in beams), default=0)
    floor = max(best - BEAM_MARGIN, least_confidence(source))
    return [beam for beam in beams if beam.confidence >= floor]


def costing(wording: Wording, cost: float) -> Wording:
    return wording._replace(confidence=wording.confidence - cost)


@dataclass(frozen=True)
class Candidates:
    sentence: Sentence
    masked: Masked
    stiffness: Stiffness
    plainly: Callable[[str], str]  # the table, as it applies to this member and sentence
    is_formal: bool  # the member
    edits: KnownEdits

    def sources(self, wants_more: bool) -> list[str]:
        """The model is surer once stock phrases are gone, but freer with the draft as it was."""
        plain = self.plainly(self.masked.text)
        return [plain, self.masked.text] if wants_more or self.edits.formality(plain) else [plain]

    def wordings(self, beams: Beams) -> list[Wording]:
        draft, found = self.masked.text, self._found(beams)
        if self.is_formal:
            found = [one for one in found if self.edits.shed(draft, one.text) <= 0]
            found.append(Wording(draft, UNAIDED_TABLE_CONFIDENCE))
        if self.stiffness == "casual":
            plain = self.plainly(draft)
            sure = [one.text for one in beams.get(plain, []) if self.edits.is_sure(plain, one)]
            safe = [tokens(plain), *(tokens(self.plainly(text)) for text in sure)]
            found = [
                one if tokens(one.text) in safe else costing(one, ALTERNATIVE_COST)
                for one in [*found, Wording(plain, UNAIDED_TABLE_CONFIDENCE)]
            ]
        worth = 0 if self.is_formal else FORMAL_WORD_COST
        return [
            costing(one, -worth * self.edits.shed(draft, one.text))._replace(text=text)
            for one in found
            if (text := self._in_place(one.text))
        ]

    def _found(self, beams: Beams) -> list[Wording]:
        draft, stiff = self.masked.text, self.stiffness == "stiff"
        plain = self.plainly(draft)

        def trusted(source: str, plainly: Callable[[str], str] = self.plainly) -> list[Wording]:
            written = likely(source, beams.get(source, []))
            return [one for it in written if (one := self.edits.vet(source, it, stiff, plainly))]

        def plainer(wording: Wording) -> Wording:
            return wording._replace(text=self.plainly(wording.text))

        # Where the table leaves nothing formal, the draft's beams serve only as alternatives.
        spare = plain != draft and not self.edits.formality(plain)
        direct = trusted(draft, str) if spare else trusted(draft)
        found = [] if spare else list(map(plainer, direct))
        if plain == draft:
            return found
        after_table = [*trusted(plain), Wording(plain, UNAIDED_TABLE_CONFIDENCE)]
        return [
            # A longer one has mangled a stock phrase, so that the table no longer knows it.
            *(one for one in found if len(one.text) <= len(plain)),
            *(costing(plainer(one), TABLE_COST) for one in after_table),
            *(costing(one, ALTERNATIVE_COST) for one in direct),
        ]

    def _in_place(self, text: str) -> str | None:
        """An echo keeps the draft's own short forms and capitals, for the habits to judge."""
        if not self.is_formal and tokens(text) == tokens(self.masked.text):
            return str(replace(self.sentence, body=contract(self.sentence.body)))
        unmasked = self.masked.unmask(text)
        return unmasked and reworded(self.sentence, unmasked)
