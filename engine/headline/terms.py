"""A text as the terms that a title and its post can be compared by."""

from functools import lru_cache

import regex

from engine.rewrite.facts import NUMBER_WORDS, THOUSANDS
from engine.text.english import rank

# Words that state nothing by themselves. Apostrophes are left out, as many people do.
FUNCTION_WORDS = frozenset(
    """a an the and or but so if then than as at by for from in into of on onto to with about via
    vs is are was were be been being am do does did doing done have has had having will would can
    could should may might shall i im ive id ill me my mine we weve our us you youre your u he hes
    she shes his her him it its they theyre their them this that thats these those there theres
    here heres what whats which who whos why how hows when whenever where wheres while because
    since though although any some anyone anybody someone somebody something anything just really
    very also even still too yet now please get gets got getting like lot bit
    such else own""".split()
)
NEGATORS = frozenset(
    """no not never none nobody nothing nowhere neither nor without cannot cant dont doesnt didnt
    wont wouldnt isnt arent wasnt werent hasnt havent hadnt couldnt shouldnt aint unable""".split()
)
# A title may not end on one of these.
DANGLING = frozenset(
    """a an the and or but so if than as at by from of to with into vs is are was were my our your
    their its i we when while because since very not no will has have""".split()
)
TELLING_RANK = 300
TOKEN = regex.compile(r"\d+(?:[.:]\d+)*|\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?")
ENDING = regex.compile(r"(?<=\w{3})(?:ing|ed|(?<!s)s|ly)$")


def tokens(text: str) -> list[str]:
    """Lower-case words without apostrophes, and numbers in digits."""
    found = (word.replace("'", "") for word in TOKEN.findall(THOUSANDS.sub("", text).lower()))
    return [NUMBER_WORDS.get(word, word).removesuffix(":00") for word in found]


@lru_cache(maxsize=8192)
def stem(token: str) -> str:
    """Rough, and the same for "crash", "crashes" and "crashing"."""
    if not token.isalpha():
        return token
    root = ENDING.sub("", ENDING.sub("", token))
    return regex.sub(r"(?<=\w{2})(?:(?<=(\w))\1|ie?|[ey])$", "", root)


def is_content(token: str) -> bool:
    return token not in FUNCTION_WORDS and token not in NEGATORS


def telling_terms(text: str) -> set[str]:
    """Those that can name a subject, as the commonest words cannot."""
    return {
        stem(token)
        for token in filter(is_content, tokens(text))
        if min(rank(token), rank(stem(token))) > TELLING_RANK
    }


def terms(text: str) -> list[str]:
    return [stem(token) for token in tokens(text) if is_content(token)]
