"""Putting stock formal phrases plainly, only where the sentence stays grammatical."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby, product
from pathlib import Path

import regex

from engine.style.phrase_contexts import CONTEXTS, after_that
from engine.text.grammar import SLIP, breaks_grammar
from engine.text.spellings import CONTRACTIONS, contract
from engine.text.variants import Group, Variants

TABLE = Path(__file__).with_name("data") / "plain-phrases.txt"
# Those of one or two words that have no other sense, even in casual chat.
SURE = TABLE.with_name("sure-phrases.txt")
WRITER = regex.compile(r"(?i)\b(?:I|we)\b")
# In "I thank you and will write", the second verb leans on a subject that "thanks" lacks.
LEANING = regex.compile(
    r",? (and|but) (?=(?:really |sincerely |fully )?(?:am|are|was|will|won't|shall|would"
    r"|hope|look forward|can't wait|wish|want|trust|apologi[sz]e|promise|assure|appreciate|thank"
    r"|expect|intend|plan to|regret|congratulate|encourage|recogni[sz]e|acknowledge|remain"
    r"|have (?:every|the utmost|since|now|already|taken|made|sent|been|\w+ed)) )"
    r"(?!(?:am|are|was|will|won't|shall|would) (?:I|it|you|we|they|s?he|there|that|any\w+)\b)"
)
PASSES = 3
NEARBY = 40  # characters on each side of a phrase, in which it may break the grammar
CONTRACTING = frozenset(owner.forms[0].split()[-1] for owner in CONTRACTIONS.groups)
NONE = frozenset[str]()  # shared, since an empty set for each row would take megabytes
CHOICE = regex.compile(r"[()]")
VOWEL_SOUND = regex.compile(r"(?!one\b|eu|us[eu]|uni)[aeiou]|hour|honest")
SEMICOLON = regex.compile(r"(?r); \Z")
ARTICLE = regex.compile(r"(?r)(^A|\ba)n? \Z")  # not the letter in "option A"


def spelled_out(formal: str) -> Iterator[str]:
    """A row's phrases. "I (most|) humbly (ask|request)" stands for four."""
    for phrase in formal.split("; "):
        if "(" not in phrase:
            yield phrase
            continue
        for parts in product(*(part.split("|") for part in CHOICE.split(phrase))):
            yield " ".join("".join(parts).split())


def as_typed(form: str) -> set[str]:
    """With a word after it, a phrase contracts as it would in a sentence."""
    return {form} if CONTRACTING.isdisjoint(form.split()) else {form, contract(f"{form} x")[:-2]}


@cache
def load_table() -> tuple[Variants, dict[Group, str]]:
    plain, compiled = {}, cache(regex.compile)
    for section in TABLE.read_text("utf-8").split("\n\n"):
        heading, *rows = section.splitlines()
        before, after = CONTEXTS[heading[1:-1]]
        for formal, _, everyday in (row.partition(" =") for row in rows):
            for following, phrases in groupby(spelled_out(formal), after_that):
                listed = [form for phrase in phrases for form in as_typed(phrase)]
                forms = tuple(form.removeprefix("~") for form in listed)
                everyday_too = frozenset(form[1:] for form in listed if form[0] == "~") or NONE
                owner = Group(forms, everyday_too, compiled(before), compiled(following or after))
                plain[owner] = everyday.strip()
    return Variants(plain), plain


@cache
def _sure_phrases() -> frozenset[str]:
    return frozenset(SURE.read_text("utf-8").splitlines())


def is_sure(phrase: str) -> bool:
    """A longer phrase carries its own context."""
    return len(phrase.split()) > 2 or phrase in _sure_phrases()


def put_plainly(sentence: str, spares: Callable[[str], bool]) -> str:
    """For a sentence in standard spelling. A phrase that it `spares` is left alone."""
    sentence = sentence[:1].upper() + sentence[1:]
    # More than once, since phrases overlap: "I am writing to" and "to see whether".
    for turn in range(PASSES):
        before, sentence = sentence, _swap(sentence, spares, is_stiff=turn > 0)
        if sentence == before:
            break
    return sentence


def _swap(sentence: str, spares: Callable[[str], bool], is_stiff: bool) -> str:
    (phrases, plain), done, position, lost = load_table(), "", 0, None
    for start, form, owner in phrases.find(sentence):
        end, new = start + len(form), plain[owner]
        written = sentence[start:end]
        # In a sentence with nothing else formal, such a word is often meant in another sense.
        if form in owner.ambiguous and not is_stiff:
            continue
        # A capital inside a sentence marks a name, as in "the Excellent Adventure".
        if spares(form) or (written[1:] != form[1:] if start == 0 else written != form):
            continue
        before, rest = done + sentence[position:start], sentence[end:]
        article = r"\1n " if VOWEL_SOUND.match(new or rest.lstrip()) else r"\1 "
        lead = ARTICLE.sub(article, before)
        if new in ("but", "so", "and"):  # "; however," becomes ", but"
            lead = SEMICOLON.sub(", ", lead)
        rest = rest if new else rest.lstrip()
        near = before[-NEARBY:] + sentence[start : end + NEARBY]
        if new != form and breaks_grammar(near, lead[-NEARBY:] + new + rest[:NEARBY], SLIP):
            continue
        if (writer := WRITER.match(form)) and not WRITER.search(new):
            lost = lost or (rf", \1 {writer[0]} ", len(lead))
        done, position = lead + new, len(sentence) - len(rest)
    text = done + sentence[position:]
    if lost:
        text = LEANING.sub(lost[0], text, count=1, pos=lost[1])
    return text[:1].upper() + text[1:]
