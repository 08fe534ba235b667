"""Titles cut from the post's own words, which stand in for the model's weaker ones."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import regex

from engine.headline.manner import MAX_TITLE_CHARACTERS
from engine.headline.post import Post
from engine.headline.terms import DANGLING, is_content, telling_terms, terms, tokens
from engine.rewrite.proposal import Wording
from engine.text.sentences import ASKS

MOST_WORDS = 14
# So that a good extract outranks a title that the model was unsure of.
CONFIDENCE, POINT = -0.82, 0.1
LEAD_IN = regex.compile(
    r"(?i)^(?:(?:so|ok|okay|well|also|but|and|anyway|basically|btw|just|sadly|unfortunately|please"
    r"|good news|(?:just )?(?:a )?(?:quick |friendly )?reminder(?: that)?|note that|fyi"
    r"|i (?:think|noticed|was wondering)(?: that| if)?|(?:we|i)(?:'re|'m| are| am)(?= \w+ing)"
    r"|there(?:'s| is| are| will be)(?= an? )|the|an?)[,:!]? )+"
)
CLAUSE_BREAK = regex.compile(
    r"[,;:] | [-–—] | (?=\()|(?i: (?=(?:but|because|so|even though|although|which|since) "
    r"|and (?:i|it|we|now|then|they|there)\b))"
)
# A clause that opens so leans on another.
DEPENDENT = regex.compile(
    r"(?i)(?:it|its|that|this(?= is| was)|they|he|she|which|if|when|whenever|because|since|after"
    r"|although|even|or|then|as|every time|is (?:it|that|this)|any)\b"
)


def extracts(post: Post) -> list[Wording]:
    """Sentences, clauses and runs of content words, best first."""
    counts = Counter(terms(post.text))
    merits: dict[str, float] = {}
    for place, sentence in enumerate(post.sentences):
        for order, piece in enumerate(_pieces(sentence)):
            weight = sum(min(counts[term], 2) for term in telling_terms(piece))
            if len(piece.split()) >= 3 and weight:
                leaning = 2.0 * bool(DEPENDENT.match(piece))
                merit = min(weight, 4) + piece.endswith("?") - leaning
                merits.setdefault(piece, merit - 1.5 * min(place, 3) - 0.3 * order)
    for phrase in _phrases(post):
        merits.setdefault(phrase, -4)
    found = (Wording(text, CONFIDENCE + POINT * merit) for text, merit in merits.items())
    return sorted(found, key=lambda one: -one.confidence)


def first_words(post: Post) -> str:
    """The last resort. It fits any text, in any language."""
    sentence = post.sentences[0].rstrip(".:")
    if len(sentence) <= MAX_TITLE_CHARACTERS - 1 and len(sentence.split()) <= MOST_WORDS:
        return sentence
    start = sentence[: MAX_TITLE_CHARACTERS - 1]
    kept = start.split()[: -1 if start != sentence else None][:MOST_WORDS] or [start]
    while len(kept) > 1 and kept[-1].lower() in DANGLING:
        kept.pop()
    return " ".join(kept).rstrip(",;:") + "…"


def _pieces(sentence: str) -> Iterator[str]:
    """The sentence, each start of it that ends with a clause, and each later clause."""
    body = LEAD_IN.sub("", sentence.rstrip(".?:"))
    breaks = list(CLAUSE_BREAK.finditer(body))
    starts = [body[: cut.start()] for cut in reversed(breaks)]
    for piece in (body, *starts, *CLAUSE_BREAK.split(body)[1:]):
        bare = LEAD_IN.sub("", piece).strip(" ,")
        if len(bare.split()) <= MOST_WORDS:
            yield bare + "?" * (sentence.endswith("?") and bool(piece == body or ASKS.match(bare)))


def _phrases(post: Post) -> list[str]:
    found = [
        " ".join(run)
        for clause in regex.split(r"[,;:.?!()](?: |\Z)", post.opening)
        for has_content, run in groupby(clause.split(), lambda w: any(map(is_content, tokens(w))))
        if has_content
    ]
    return [phrase for phrase in found if 2 <= len(phrase.split()) <= 5][:3]
