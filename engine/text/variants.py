"""Finding interchangeable forms in a text: "you" and "u", "do not" and "don't"."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

# Not inside a path, a compound or a dotted abbreviation.
TOKEN = regex.compile(r"(?<![\w'’/\\-]|\b\w\.)(?:[A-Za-z0-9]+(?:'[a-z]+)?|&)(?![\w/\\-]|\.\w\b)")
WORD_CONTINUES = regex.compile(r"[\w'’-]")


@dataclass(frozen=True, eq=False)
class Group:
    """Forms that mean the same where `before` and `after` hold. The first is the standard one."""

    forms: tuple[str, ...]
    ambiguous: frozenset[str]  # may be another word, so a draft that has one keeps it
    before: regex.Pattern[str] | None
    after: regex.Pattern[str] | None

    def fits(self, text: str, start: int, end: int) -> bool:
        return (self.before is None or bool(self.before.match(text, start))) and (
            self.after is None or bool(self.after.match(text, end))
        )


def group(forms: str, before: str = "", after: str = "") -> Group:
    """`forms` are separated by bars, with `~` in front of the ambiguous ones."""
    listed = forms.split("|")
    return Group(
        tuple(form.removeprefix("~") for form in listed),
        frozenset(form[1:] for form in listed if form.startswith("~")),
        regex.compile(before) if before else None,
        regex.compile(after, regex.IGNORECASE) if after else None,
    )


class Variants:
    def __init__(self, groups: Iterable[Group]) -> None:
        self.groups = tuple(groups)
        self._entries: dict[str, list[tuple[str, Group]]] = defaultdict(list)
        for owner in self.groups:
            for form in owner.forms:
                self._entries[form.lower()].append((form, owner))
        lengths = defaultdict(set)
        for form in self._entries:
            lengths[form.split()[0].rstrip(",")].add(len(form))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}
        # A request swaps forms in the same few sentences many times over.
        self._found_in = lru_cache(maxsize=64)(lambda sentence: list(self.find(sentence)))

    def group_of(self, standard: str) -> Group:
        return next(owner for owner in self.groups if owner.forms[0] == standard)

    def find(self, text: str) -> Iterator[tuple[int, str, Group]]:
        """Each form with its place, longest first and never overlapping."""
        taken = 0
        for token in TOKEN.finditer(text):
            start = token.start()
            for length in self._lengths.get(token[0].lower(), ()):
                for form, owner in self._entries.get(text[start : start + length].lower(), ()):
                    end = start + len(form)
                    if (
                        start >= taken
                        and not WORD_CONTINUES.match(text, end)
                        and owner.fits(text, start, end)
                    ):
                        taken = end
                        yield start, form, owner

    def swap(self, sentence: str, choose: Callable[[str, Group], str]) -> str:
        """Replace each form with the chosen one, except in names, titles and acronyms."""
        pieces, position = [], 0
        for start, form, owner in self._found_in(sentence):
            written = sentence[start : start + len(form)]
            ordinary = written in (form, form.lower(), "OK") or (
                start == 0 and written[1:] == form[1:]
            )
            if not ordinary or form in owner.ambiguous or (new := choose(form, owner)) == form:
                continue
            if start == 0 and written[0].isupper():
                new = new[0].upper() + new[1:]
            pieces += [sentence[position:start], new]
            position = start + len(form)
        return "".join(pieces) + sentence[position:]
