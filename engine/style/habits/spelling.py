"""Contractions, short forms and choices among near-synonyms."""

import re
from collections.abc import Iterator
from functools import cache

from engine.style.habits.tally import Dice, Observation, Tally
from engine.text.english import common_pairs, rank, word_ranks, words
from engine.text.protect import MARK
from engine.text.spellings import CONTRACTIONS, DIGIT_WORDS, SPELLINGS, SYNONYMS, spell_out
from engine.text.variants import Group, Variants, group

FORMS_OF_A_CONTRACTION = ("long", "contracted", "bare")
OWN_SPELLING_USES = 2
OWN_SPELLING_SHARE = 0.25
AMBIGUOUS_USES = 4
NEARLY_ALWAYS = 0.8


# How people shorten a word by ear: "frm", "goin", "tink", "rite", "nid", "hom".
BY_EAR = [
    (r"(?<=.)[aeiou]", ""),
    (r"(?<=...)ing$", "in"),
    (r"(?<=..)e$", ""),
    (r"(?<=.[nsx])t$", ""),
    (r"^th", "t"),
    (r"^th", "d"),
    (r"^wh", "w"),
    (r"ight", "ite"),
    (r"e[ea]", "i"),
    (r"oo", "u"),
    (r"ck$", "k"),
    (r"(?<=..)([^aeiou])\1", r"\1"),
]


@cache
def possible_respellings() -> dict[str, str]:
    """Each non-word that a common word may become, with the commonest word that gives it."""
    listed = {form for owner in SPELLINGS.groups for form in owner.forms[1:]}
    respellings: dict[str, str] = {}
    for word in filter(str.isalpha, list(word_ranks())[:500]):
        for pattern, replacement in BY_EAR:
            short = re.sub(pattern, replacement, word)
            readable = len(short) > 2 or (len(short) == 2 and len(word) == 3 and rank(word) < 100)
            if readable and short not in listed and min(rank(short), rank(short.title())) > 5000:
                respellings.setdefault(short, word)
    return {short: word for short, word in respellings.items() if word.islower()}


def family_of(contraction: Group) -> str:
    """Many who write "I am" would never write "do not"."""
    return "negative contraction" if contraction.forms[0].endswith("not") else "verb contraction"


def observe(text: str, curly: bool) -> Iterator[Observation]:
    for start, form, owner in SPELLINGS.find(text):
        # "Press E then R" names keys.
        if not (form in owner.ambiguous and start and text[start].isupper() and not text.isupper()):
            yield owner, form
    text = spell_out(text)
    for _, form, owner in SYNONYMS.find(text):
        yield owner, form
    for _, form, owner in CONTRACTIONS.find(text):
        kind = FORMS_OF_A_CONTRACTION[owner.forms.index(form)]
        yield "contraction", kind
        yield family_of(owner), kind
        yield owner, kind
        if kind == "contracted":
            yield "apostrophe", "’" if curly else "'"
    found, pairs = ["", *words(text), ""], common_pairs()
    for before, word, after in zip(found, found[1:], found[2:], strict=False):
        yield "word", word
        # "sms" is not how they spell "seems" unless it stands where "seems" would.
        meant = possible_respellings().get(word)
        if meant and (f"{before} {meant}" in pairs or f"{meant} {after}" in pairs):
            yield "respelled", word


def _spellings(tally: Tally, owner: Group) -> dict[str, float]:
    """The "e" of "an e cig" is no way to spell "the", so such forms take more evidence."""
    return {
        form: count
        for form, count in tally.habitual(owner).items()
        if form not in owner.ambiguous or count >= AMBIGUOUS_USES
    }


class Spelling:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._odds = {g: _spellings(tally, g) for g in (*SPELLINGS.groups, *SYNONYMS.groups)}
        used, own = tally["word"], []
        for short, word in possible_respellings().items():
            in_its_place = tally["respelled"][short] >= max(OWN_SPELLING_USES, 0.3 * used[short])
            if in_its_place and used[short] >= OWN_SPELLING_SHARE * (used[word] + used[short]):
                own.append(group(f"{word}|{short}"))
                self._odds[own[-1]] = {word: used[word], short: used[short]}
        self._writes_u = tally.share(SPELLINGS.group_of("you"), "u")
        self._writes_out = tally.share("contraction", "long") > NEARLY_ALWAYS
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
                # "ill" and "id" read as other words, so it takes more than a general leaning.
                if form in owner.ambiguous and not (this[kind] or len(overall) == 1):
                    form = owner.forms[1]
                # Someone who writes "u" does not go on to write "you're".
                usual = 1 - self._writes_u if place and form.startswith("you") else 1
                odds[form] += 4 * (this[kind] + overall[kind] * scale * usual)
        return odds

    def apply(self, body: str, dice: Dice, has_numbers: bool) -> str:
        def spell(form: str, owner: Group) -> str:
            odds = self._odds[owner]
            if not odds or (
                owner in DIGIT_WORDS and (has_numbers or dice.occasion.mood == "solemn")
            ):
                return form
            return dice.draw(owner, odds, form)

        def contraction(form: str, owner: Group) -> str:
            odds = self._contractions[owner]
            # Writing out what a draft contracts would stiffen it.
            if dice.occasion.contracted and form != owner.forms[0] and not self._writes_out:
                odds = odds | {owner.forms[0]: 0}
            return dice.draw(owner, odds, form)

        body = CONTRACTIONS.swap(body, contraction)
        body = SPELLINGS.swap(SYNONYMS.swap(body, spell), spell)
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
