"""Make a stiff version of a real message, by running the table of formal phrases backwards."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from engine.style.formality import phrase_table
from engine.text.canonical import NOISE, standardise
from engine.text.protect import protect
from engine.text.sentences import split_sentences
from engine.text.spellings import expand_contractions


class Stiffener:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._formal_forms = defaultdict(list)
        for formal, everyday in phrase_table():
            self._formal_forms[everyday.lower()].append(formal)
        choices = "|".join(map(re.escape, sorted(self._formal_forms, key=len, reverse=True)))
        self._everyday = re.compile(rf"(?i)(?<![\w'-])(?:{choices})(?![\w'-])")

    def places(self, sentence: str) -> Iterator[tuple[str, int]]:
        """Each everyday phrase that has a formal form, and where it starts."""
        return ((match[0].lower(), match.start()) for match in self._everyday.finditer(sentence))

    def stiffen(self, sentence: str, forced: dict[int, str] | None = None) -> str:
        """Half the phrases turn formal, and those at the `forced` places take the form given."""

        def replace(match: re.Match[str]) -> str:
            if forced and match.start() in forced:
                return forced[match.start()]
            forms = self._formal_forms[match[0].lower()]
            return self._rng.choice(forms) if self._rng.random() < 0.5 else match[0]

        stiff = expand_contractions(self._everyday.sub(replace, sentence))
        return stiff[:1].upper() + stiff[1:]


def plain_sentences(protected: str) -> list[str]:
    """In standard spelling, without laughter or emoji."""
    plain = NOISE.sub(lambda noise: {",": ",", ";": ";"}.get(noise[0], " "), protected)
    return [standardise(s) for s in split_sentences(" ".join(plain.split())) if s.body]


def stiff_draft(message: str, stiffener: Stiffener) -> str:
    protected = protect(message)
    return protected.restore(" ".join(map(stiffener.stiffen, plain_sentences(protected.text))))
