"""Which changes of wording are familiar from the rewordings that Flan-T5 learned from.

So small a model slips in ways that read well: "anniversary" becomes "birthday", "lands" becomes
"leaves". No rewording ever made those changes, which is how they are caught and undone.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex
from rapidfuzz.distance import LCSseq

from engine.rewrite.grammar import breaks_grammar, mended
from engine.rewrite.proposal import Wording
from engine.text.english import rank

TOKEN = regex.compile(r"[\w$]+(?:[':-]\w+)*%?")
FUNCTION_WORDS = frozenset(
    """a an the this that these those i me my you your we us our it its they them their he she
    i'm i'll i've i'd you're you'll you've we're we'll we've it's that's there's there let's
    am is are was were be been being do does did have has had will would can could should
    to of in on at for with from about as and but so or if when what how who which just really
    any some all up out get got please very""".split()
)
TENSE = frozenset("i i've we we've have has".split())
# What may simply be left out: anywhere, and at the start of a sentence.
FILLING = frozenset(
    """that and please kindly just really very quite rather currently actually simply truly also
    sincerely absolutely completely definitely""".split()
)
UNDERSTOOD = frozenset("i i'm i've it it's the there are do does have has".split())
# A word is formal padding or has an everyday form if rewordings change it this often.
OFTEN_CHANGED = 0.4
# In the units of the model's log-probability.
UNFAMILIAR_COST = 0.5
CURT_COST = 2.5  # a request that became an order
LARGEST_UNDONE = 2
EVERYDAY_RANK = 1500
FORMAL_WORDS_OF_A_STIFF_SENTENCE = 3
# Less sure than this, about half of the model's unfamiliar edits are wrong.
SURE = -2.4
VERY_SURE = -2.0  # enough to reword a phrase that no training pair has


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


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return regex.sub(r"(?<=...)(?:'s|ing|ed|es|e|s|ly)$", "", word)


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


@dataclass(frozen=True)
class KnownEdits:
    counts: dict[str, int]
    changeable: dict[str, list[str]]  # a word that is often changed, and the words it gave way to

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]]) -> "KnownEdits":
        counts, seen, lost = Counter[str](), Counter[str](), Counter[str]()
        gave_way: dict[str, set[str]] = defaultdict(set)
        for source, target in pairs:
            before, after = tokens(source), tokens(target)
            seen.update(set(before))
            lost.update(set(before) - set(after))
            for edit in edits_between(before, after):
                counts[edit.key] += 1
                for word in set(edit.removed) - set(after):
                    gave_way[word].update(stem(new) for new in edit.added if new not in before)
        often = (word for word in lost if lost[word] >= OFTEN_CHANGED * (seen[word] + 2))
        return cls(dict(counts), {word: sorted(gave_way[word]) for word in often})

    @classmethod
    def load(cls, folder: Path) -> "KnownEdits":
        return cls(**json.loads((folder / "edits.json").read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / "edits.json").write_text(json.dumps(vars(self)), "utf-8")

    def vet(self, source: str, wording: Wording, from_stiff: bool = True) -> Wording | None:
        """The wording with small slips undone, or None if it has one that cannot be.

        `from_stiff` says that the draft's sentence had a stock formal phrase.
        """
        text, confidence = wording
        before, after = tokens(source), tokens(text)
        places = [[match.span() for match in TOKEN.finditer(each)] for each in (source, text)]
        edits = list(edits_between(before, after))
        if edits and not any(edit.removed for edit in edits):
            return None  # more words, and nothing put more simply
        # A sentence that is relaxed already has nothing to gain from a doubtful change.
        stiff = from_stiff or sum(map(self._is_formal, before)) >= FORMAL_WORDS_OF_A_STIFF_SENTENCE
        for edit in reversed(edits):
            if self._is_familiar(edit, stiff) if edit.added else is_dispensable(edit):
                continue
            if stiff and self._is_plausible(edit, before, after, wording):
                confidence -= UNFAMILIAR_COST
            elif is_small_swap(edit, before, after):
                (a, b), (c, d) = (
                    (spans[first][0], spans[last - 1][1])
                    for spans, (first, last) in zip(places, edit[2:], strict=True)
                )
                text = text[:c] + source[a:b] + text[d:]
                confidence -= UNFAMILIAR_COST
            else:
                return None
        if breaks_grammar(source, text):
            return None
        if "please" in before and "please" not in after and "?" not in text:
            confidence -= CURT_COST
        return Wording(mended(source, text), confidence)

    def _is_formal(self, word: str) -> bool:
        return word in self.changeable and rank(word) > 300

    def _is_familiar(self, edit: Edit, stiff: bool) -> bool:
        """Common words meet in many edits by chance, so once is evidence only for rarer ones."""
        telling = stiff and any(map(self._is_formal, edit.removed))
        return self.counts.get(edit.key, 0) >= (1 if telling else 3)

    def _is_plausible(self, edit: Edit, before: list[str], after: list[str], beam: Wording) -> bool:
        """It loses only words that rewordings often change, and swaps none for a stranger."""
        if beam.confidence < SURE:
            return False
        kept, had = {*map(stem, after)}, {*map(stem, before)}
        lost = {word for word in edit.removed if stem(word) not in kept}
        gained = {word for word in edit.added if stem(word) not in had}
        if lost | gained <= FUNCTION_WORDS:
            # "was" lost from "I was charged" turns it around, and so may a phrase that moves.
            return lost | gained <= TENSE and max(len(edit.removed), len(edit.added)) <= 2
        if len(edit.removed) == len(edit.added) == len(lost) == 1:
            return stem(edit.added[0]) in self.changeable.get(edit.removed[0], ())
        telling = {word for word in lost - FUNCTION_WORDS if not word.endswith("ly")}
        strange = telling - self.changeable.keys()
        is_phrase = len(edit.removed) > 1 and all(rank(word) > EVERYDAY_RANK for word in strange)
        return not strange or (is_phrase and beam.confidence >= VERY_SURE)
