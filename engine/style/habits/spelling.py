"""Contractions, short forms and choices among near-synonyms."""

import re
from collections.abc import Iterator
from functools import cache

from engine.style.habits.tally import Dice, Observation, Tally
from engine.text.english import rank, word_ranks, words
from engine.text.protect import MARK
from engine.text.spellings import CONTRACTIONS, DIGIT_WORDS, SPELLINGS, spell_out
from engine.text.variants import Group, Variants, group

FORMS_OF_A_CONTRACTION = ("long", "contracted", "bare")
OWN_SPELLING_USES = 3
OWN_SPELLING_SHARE = 0.25


@cache
def possible_respellings() -> dict[str, str]:
    """What a common word becomes without its vowels ("frm") or its last g ("goin")."""
    listed = {form for owner in SPELLINGS.groups for form in owner.forms}
    respellings: dict[str, str] = {}
    for word in filter(str.isalpha, list(word_ranks())[:600]):
        bare = word[0] + re.sub("[aeiou]", "", word[1:])
        if word.endswith("ing") and (len(word) > 5 or word in ("going", "doing")):
            respellings.setdefault(word[:-1], word)
        if (
            word[0] not in "aeiouy"
            and rank(word) < (300 if len(bare) > 2 else 100)
            and min(rank(bare), rank(bare.capitalize())) > 3000
            and len(bare) > 1
        ):
            respellings.setdefault(bare, word)
    return {short: word for short, word in respellings.items() if not {short, word} & listed}


def family_of(contraction: Group) -> str:
    """Many who write "I am" would never write "do not"."""
    return "negative contraction" if contraction.forms[0].endswith("not") else "verb contraction"


def observe(text: str, curly: bool) -> Iterator[Observation]:
    for _, form, owner in SPELLINGS.find(text):
        yield owner, form
    for _, form, owner in CONTRACTIONS.find(spell_out(text)):
        kind = FORMS_OF_A_CONTRACTION[owner.forms.index(form)]
        yield "contraction", kind
        yield family_of(owner), kind
        yield owner, kind
        if kind == "contracted":
            yield "apostrophe", "’" if curly else "'"
    for word in words(text):
        yield "word", word


class Spelling:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._odds = {owner: tally.habitual(owner) for owner in SPELLINGS.groups}
        used, own = tally["word"], []
        for short, word in possible_respellings().items():
            if used[short] >= max(
                OWN_SPELLING_USES, OWN_SPELLING_SHARE * (used[word] + used[short])
            ):
                own.append(group(f"{word}|{short}"))
                self._odds[own[-1]] = {word: used[word], short: used[short]}
        self._own = Variants(own)
        self._contractions = {owner: self._contraction_odds(owner) for owner in CONTRACTIONS.groups}

    def _contraction_odds(self, owner: Group) -> dict[str, float]:
        """Their way with this contraction, filled in by their way with all the others."""
        overall = self._tally.habitual(family_of(owner)) or self._tally.habitual("contraction")
        this = self._tally[owner]
        scale = min(1, 4 / max(sum(overall.values()), 1))
        odds = dict.fromkeys(owner.forms, 0.0)
        for place, kind in enumerate(FORMS_OF_A_CONTRACTION):
            if kind in overall:
                form = owner.forms[min(place, len(owner.forms) - 1)]
                odds[form] += 4 * (this[kind] + overall[kind] * scale)
        return odds

    def apply(self, body: str, dice: Dice, has_numbers: bool) -> str:
        def spell(form: str, owner: Group) -> str:
            odds = self._odds[owner]
            if not odds or (owner in DIGIT_WORDS and (has_numbers or dice.mood == "solemn")):
                return form
            return dice.draw(owner, odds, form)

        body = CONTRACTIONS.swap(
            body, lambda f, owner: dice.draw(owner, self._contractions[owner], f)
        )
        body = SPELLINGS.swap(body, spell)
        return self._own.swap(body, spell) if self._own.groups else body

    def curl(self, text: str, dice: Dice) -> str:
        apostrophe = dice.draw("apostrophe", self._tally.habitual("apostrophe"), "'")
        return re.sub(r"(?<=[A-Za-z])'(?=(?:s|t|m|d|ll|re|ve)\b)", apostrophe, text)

    def favourites(self) -> list[tuple[str, str]]:
        """(their form, the standard one), most used first."""
        found = [
            (count, form, owner.forms[0])
            for owner, odds in self._odds.items()
            for form, count in odds.items()
            if form != owner.forms[0] and count >= sum(odds.values()) / 3
        ]
        return [(form, standard) for _, form, standard in sorted(found, reverse=True)]


def holds_numbers(text: str) -> bool:
    """Protected spans count too, since they may hold one."""
    return bool(re.search(r"\d", text) or MARK.search(text))
