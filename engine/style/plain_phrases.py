"""Putting stock formal phrases plainly, only where the sentence stays grammatical."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path

import regex

from engine.text.spellings import contract
from engine.text.variants import Group, Variants

TABLE = Path(__file__).with_name("data") / "plain-phrases.txt"
SUBJECT = r"I|you|we|they"
ADVERB = r"(?:(?:just|also|still|finally|recently|already|really) )?"
DETERMINER = r"the|my|your|our|his|her|their|this|these|those"
OBJECT = rf" (?:{DETERMINER}|an?|some\w*|any\w*|more|it|them|me|you|us|what|how|why|X\d+)\b"
CLAUSE = (
    rf" (?:{SUBJECT}|he|she|it|there)\b"
    r"| (?!is|was)(?:\S+ ){1,3}(?:is|are|was|were|will|has|have|had|must|can|[cw]ould"
    r"|should|may|might)"
)
AFTER_THAT = rf"{CLAUSE}| (?:{DETERMINER}|an?|all|(?:some|any|every)\w+|several)\b"
VERB_DUE = (
    rf"(?<=(?i:\b(?:{SUBJECT}|will|would|can|could|should|must|please|\w+n't|\w+'ll"
    rf"|to) {ADVERB}))"
)
PAST_DUE = rf"(?<=(?<!(?i:have|has|had|n't|is|are|was|were) )\b(?:{SUBJECT}) {ADVERB})"
# The table's headings, and what must stand before and after a phrase under each.
CONTEXTS = {
    "anywhere": ("", ""),
    "at the start": (r"(?<=^|^\w+, |, (?:and|but|so) )", ""),
    "at the end of a clause": (
        "",
        r"[.!?]?$|, | (?:on|because|due|owing|today|tonight|tomorrow|\w+day)\b(?!')",
    ),
    "after a word": (r"(?<=\w )", r" \w"),
    "before a noun": ("", rf" (?:{DETERMINER}|\w+'s)\b"),
    "before a clause": ("", CLAUSE),
    "as a verb": (VERB_DUE, ""),
    "as a verb with an object": (VERB_DUE, OBJECT),
    "in the past with an object": (PAST_DUE, OBJECT),
}
WRITER = regex.compile(r"(?i)\b(?:I|we)\b")
# In "I thank you and will write", the second verb leans on a subject that "thanks" lacks.
LEANING = regex.compile(
    r"(?<=\b(?:and|but) )(?=(?:am|will|shall|would|hope|look forward|wish|trust|apologi[sz]e"
    r"|promise|appreciate|thank|have (?:every|the utmost|since|now)) )"
)
CHOICE = regex.compile(r"[()]")
VOWEL_SOUND = regex.compile(r"(?!one\b|eu|us[eu]|uni)[aeiou]|hour|honest")
ARTICLE = regex.compile(r"(?r)(^A|\ba)n? \Z")  # not the letter in "option A"


def spelled_out(formal: str) -> Iterator[str]:
    """A row's phrases. "I (most|) humbly (ask|request)" stands for four."""
    for phrase in formal.split("; "):
        for parts in product(*(part.split("|") for part in CHOICE.split(phrase))):
            yield " ".join("".join(parts).split())


@cache
def load_table() -> tuple[Variants, dict[Group, str]]:
    plain = {}
    for section in TABLE.read_text("utf-8").split("\n\n"):
        heading, *rows = section.splitlines()
        before, after, clause = map(regex.compile, (*CONTEXTS[heading[1:-1]], AFTER_THAT))
        for formal, _, everyday in (row.partition(" =") for row in rows):
            for form in spelled_out(formal):
                # With a word after it, a phrase contracts as it would in a sentence.
                forms = tuple({form, contract(f"{form} x")[:-2]})
                # In "I regret that decision" and "I believe that", "that" opens no clause.
                following = clause if form.endswith(" that") else after
                plain[Group(forms, frozenset(), before, following)] = everyday.strip()
    return Variants(plain), plain


def put_plainly(sentence: str, is_theirs: Callable[[str], bool]) -> str:
    """For a sentence in standard spelling. A phrase that the member uses is left alone."""
    # Twice, since phrases overlap: "I am writing to" and "to see whether".
    return _swap(_swap(sentence, is_theirs), is_theirs)


def _swap(sentence: str, is_theirs: Callable[[str], bool]) -> str:
    (phrases, plain), done, position, lost = load_table(), "", 0, None
    for start, form, owner in phrases.find(sentence):
        end, new = start + len(form), plain[owner]
        written = sentence[start:end]
        # A capital inside a sentence marks a name, as in "the Excellent Adventure".
        if is_theirs(form) or (written[1:] != form[1:] if start == 0 else written != form):
            continue
        article = r"\1n " if VOWEL_SOUND.match(new or sentence[end:].lstrip()) else r"\1 "
        done = ARTICLE.sub(article, done + sentence[position:start])
        if (writer := WRITER.match(form)) and not WRITER.search(new):
            lost = lost or (f"{writer[0]} ", len(done))
        done += new
        position = end if new else len(sentence) - len(sentence[end:].lstrip())
    text = done + sentence[position:]
    if lost:
        text = LEANING.sub(lost[0], text, count=1, pos=lost[1])
    return text[:1].upper() + text[1:]
