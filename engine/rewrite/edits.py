"""Which changes of wording are familiar from the rewordings that Flan-T5 learned from.

So small a model slips in ways that read well: "anniversary" becomes "birthday", "lands" becomes
"leaves". No rewording ever made those changes, which is how they are caught and undone.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import regex
from rapidfuzz.distance import LCSseq

from engine.rewrite.doubt import least_sameness
from engine.rewrite.fluency import MOST_FLUENT, fluency
from engine.rewrite.proposal import Wording
from engine.rewrite.stiffness import stiff_odds
from engine.text.english import rank
from engine.text.grammar import breaks_grammar, mended

TOKEN = regex.compile(r"[\w$]+(?:[':-]\w+)*%?")
SUFFIX = regex.compile(r"(?<=...)(?:'s|ing|ed|es|e|s|ly)$")
FUNCTION_WORDS = frozenset(
    """a an the this that these those i me my you your we us our it its they them their he she
    i'm i'll i've i'd you're you'll you've we're we'll we've it's that's there's there let's
    am is are was were be been being do does did have has had will would can could should
    to of in on at for with from about as and but so or if when what how who which just really
    any some all up out get got please very""".split()
)
# What may simply be left out: anywhere, and at the start of a sentence.
FILLING = frozenset(
    """that and please kindly just really very quite rather currently actually simply truly also
    sincerely absolutely completely definitely""".split()
)
UNDERSTOOD = frozenset("i i'm i've it it's there are do does have has".split())
# A favour must not become an order.
FAVOUR = regex.compile(r"(?i)\b(?:please|kindly|permission|if (?:you|\w+one) [cw]ould)\b")
ASKING = regex.compile(
    r"(?i)\?|\b(?:please|can|[cw]ould|\w+'d|permission|allowed|let me know|let's|feel free|just"
    r"|sorry|congrats|thanks|remember|heads up|be careful)\b"
)
# A word is formal padding or has an everyday form if rewordings change it this often.
OFTEN_CHANGED = 0.4
RARE_SENSE, WELL_ATTESTED = 0.04, 10  # a share of the changes to the same words, and a count
# In the units of the model's log-probability.
UNFAMILIAR_COST, ODD_PAIR_COST = 0.5, 0.3
LARGEST_UNDONE = 2
PER_STIFF_ODDS = 0.15  # in formal words, for stiffness that no single word accounts for
# A change is sure if the writer hardly doubts it, and rewordings nearly always change that word.
SURE_CONFIDENCE, NEARLY_ALWAYS_CHANGED, SURE_COUNT = -0.9, 0.9, 5


class Edit(NamedTuple):
    removed: tuple[str, ...]
    added: tuple[str, ...]
    source: tuple[int, int]  # the places of those words among the tokens
    target: tuple[int, int]

    @property
    def key(self) -> str:
        return f"{' '.join(self.removed)}>{' '.join(self.added)}"


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.lower())


def edits_between(before: list[str], after: list[str]) -> Iterator[Edit]:
    a = c = 0
    for b, d, shared in LCSseq.editops(before, after).as_matching_blocks():
        if (a, c) != (b, d):
            yield Edit(tuple(before[a:b]), tuple(after[c:d]), (a, b), (c, d))
        a, c = b + shared, d + shared


def stem(word: str) -> str:
    return SUFFIX.sub("", word)


def is_small_swap(edit: Edit, before: list[str], after: list[str]) -> bool:
    """Only this can be undone. Anything else may have changed the grammar around it."""
    (a, b), (c, d) = edit.source, edit.target
    moved = ({*map(stem, edit.removed)} & {*map(stem, after[:c] + after[d:])}) | (
        {*map(stem, edit.added)} & {*map(stem, before[:a] + before[b:])}
    )
    small = 0 < len(edit.removed) == len(edit.added) <= LARGEST_UNDONE
    return small and not moved and not FUNCTION_WORDS & {*edit.removed, *edit.added}


def is_dispensable(edit: Edit) -> bool:
    """Counts cannot tell: "of" is often dropped, but not from "all of you"."""
    return set(edit.removed) <= (FILLING if edit.source[0] else FILLING | UNDERSTOOD)


def loses_an_article(edit: Edit) -> bool:
    """As in "entirely an appeal" to "totally appeal"."""
    last_added = edit.added[-1] if edit.added else ""
    return edit.removed[-1:] in (("a",), ("an",)) and last_added.endswith("ly")


def undone(swaps: list[Edit], source: str, text: str) -> str:
    places = [[match.span() for match in TOKEN.finditer(each)] for each in (source, text)]
    for edit in reversed(swaps):
        (a, b), (c, d) = (
            (spans[first][0], spans[last - 1][1])
            for spans, (first, last) in zip(places, edit[2:], strict=True)
        )
        text = text[:c] + source[a:b] + text[d:]
    return text


def without_rare_senses(counts: Counter[str]) -> dict[str, int]:
    """Rewordings make "prepared" into "cooked" a few times, but that is seldom what it means."""
    changes = Counter[str]()
    for key, count in counts.items():
        changes[key.partition(">")[0]] += count
    return {
        key: count
        for key, count in counts.items()
        if count >= min(WELL_ATTESTED, RARE_SENSE * changes[key.partition(">")[0]])
    }


@dataclass(frozen=True)
class KnownEdits:
    counts: dict[str, int]
    changeable: dict[str, float]  # words that are often changed, and how often

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]]) -> KnownEdits:
        counts, seen, lost = Counter[str](), Counter[str](), Counter[str]()
        for source, target in pairs:
            before, after = tokens(source), tokens(target)
            seen.update(set(before))
            lost.update(set(before) - set(after))
            counts.update(edit.key for edit in edits_between(before, after))
        shares = {word: round(lost[word] / (seen[word] + 2), 2) for word in lost}
        return cls(
            without_rare_senses(counts),
            {word: s for word, s in shares.items() if s >= OFTEN_CHANGED},
        )

    @classmethod
    def load(cls, folder: Path) -> KnownEdits:
        return cls(**json.loads((folder / "edits.json").read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / "edits.json").write_text(json.dumps(vars(self)), "utf-8")

    def vet(
        self, source: str, beam: Wording, stiff: bool = True, plainly: Callable[[str], str] = str
    ) -> Wording | None:
        """The beam with small slips undone and with the doubt that it raises, unless it is refused.

        `stiff` says that the draft's sentence was formal, and `plainly` is what any wording gets.
        """
        before, after = tokens(source), tokens(beam.text)
        edits = list(edits_between(before, after))
        if edits and not any(edit.removed for edit in edits):
            return None  # more words, and nothing put more simply
        if any(map(loses_an_article, edits)):
            return None
        strange = self.unfamiliar(edits, stiff)
        swaps = [edit for edit in strange if is_small_swap(edit, before, after)]
        text, unfamiliar = undone(swaps, source, beam.text), len(strange) - len(swaps)
        # A sentence that is relaxed already has nothing to gain from a doubtful change.
        if (unfamiliar and not stiff) or breaks_grammar(source, text):
            return None
        if FAVOUR.search(source) and not ASKING.search(text):
            return None
        fallback, finished = plainly(source), plainly(text)
        fluent = fluency(tokens(finished), before, tokens(fallback))
        cost = UNFAMILIAR_COST * len(strange) + ODD_PAIR_COST * (MOST_FLUENT - fluent)
        gain = self.shed(fallback, finished)
        gain += PER_STIFF_ODDS * (stiff_odds(fallback) - stiff_odds(finished))
        needed = least_sameness(beam.confidence, unfamiliar, fluent, stiff, gain)
        return Wording(mended(source, text), beam.confidence - cost, needed)

    def is_sure(self, source: str, beam: Wording) -> bool:
        """Whether it only puts plainly a word that is formal even in casual chat."""
        return beam.confidence >= SURE_CONFIDENCE and all(
            self.counts.get(edit.key, 0) >= SURE_COUNT
            and max(map(self.formality, edit.removed), default=0) >= NEARLY_ALWAYS_CHANGED
            for edit in edits_between(tokens(source), tokens(beam.text))
        )

    def unfamiliar(self, edits: Iterable[Edit], stiff: bool) -> list[Edit]:
        return [edit for edit in edits if not self._is_familiar(edit, stiff)]

    def formality(self, text: str) -> float:
        """Its formal words, each counted by how often rewordings change it."""
        return sum(self.changeable[word] for word in tokens(text) if self._is_formal(word))

    def shed(self, source: str, text: str) -> float:
        return self.formality(source) - self.formality(text)

    def _is_formal(self, word: str) -> bool:
        return word in self.changeable and rank(word) > 300

    def _is_familiar(self, edit: Edit, stiff: bool) -> bool:
        """Common words meet in many edits by chance, so once is evidence only for rarer ones."""
        if not edit.added:
            return is_dispensable(edit)
        telling = stiff and any(map(self._is_formal, edit.removed))
        return self.counts.get(edit.key, 0) >= (1 if telling else 3)
