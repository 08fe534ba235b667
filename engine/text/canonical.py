"""One spelling for all the ways to type a message, so that only wording is left to compare."""

from functools import lru_cache

import regex

from engine.text.protect import EMOJI_MARKS, straighten
from engine.text.sentences import Sentence, split_sentences
from engine.text.spellings import contract, spell_out

LAUGH = r"lo+l+(?:ol)*[sz]?|lmf?ao+|rofl|a?(?:ha+){2,}[hsz]?|(?:he+){2,}h?|hah|heh|hee+"
NOISE = regex.compile(rf"(?i)\b(?:{LAUGH}|tbh|ngl|lah|omg)\b|[{EMOJI_MARKS}]|[,;…]|\.\.+")


def standardise(sentence: Sentence) -> str:
    """The sentence as a careful but relaxed writer would type it."""
    body = regex.sub(r"\bi\b(?!\.\w)", "I", contract(spell_out(straighten(sentence.body))))
    ending = "?" if sentence.is_question else "!" if "!" in sentence.ending else "."
    return body[:1].upper() + body[1:] + ("" if body.endswith((".", ":")) else ending)


@lru_cache(maxsize=64)  # each check of a wording asks for it
def canonical(protected: str) -> str:
    sentences = split_sentences(" ".join(NOISE.sub(" ", protected).split()))
    return " ".join(map(standardise, sentences)).lower().replace("!", ".")
