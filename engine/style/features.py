"""A message as a set of marks of manner, each written `kind:value`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import regex

from engine.style.feature_words import BARE_CONTRACTIONS, CONTRACTIONS, MANNER_WORDS, SHORT_FORMS

# Raise this with any change to what a text yields: weights and stored vectors depend on it.
FEATURES_VERSION = 1

KINDS = (
    "word",  # a function word, discourse word, short form or contraction
    "short",  # any other word of up to three letters
    "spelling",  # a longer word; the encoder mutes those that it knows as ordinary words
    "noise",  # laughter and hesitation, as spelled
    "cased",  # a word of the kinds above, with capitals
    "shape",
    "mark",
    "spacing",
    "face",
    "habit",
    "first",
    "last",
    "next",  # how the word after a mark begins
    "length",
)

_SHORT_WORD = 3
_LONGEST_SPELLING = 8
# Longer runs without a space are pasted data, and would let the cache grow without limit.
_LONGEST_CHUNK = 80

_CODE = regex.compile(r"```.*?```|`[^`\n]+`", regex.DOTALL)
_TOKEN = regex.compile(
    r"""
      (?P<link>(?:https?://|www\.)\S+)
    | (?P<mention><[@\#][!&]?\d+>|(?<!\w)[@\#]\w[\w-]*)
    | (?P<code>`code`|(?<!\w)[~.]?/\w\S*)
    | (?P<shortcode><a?:\w+:\d+>|:(?:[a-z_]{2}\w*|[+-]1):)
    | (?P<emoji>(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X)
    | (?P<emoticon>
        (?:>?[:;=]['-]?(?:\)+|\(+|[DPpOoSsXx3/\\|\]\[*$@]+) | </?3+ | \^[_.-]*\^
          | [->=<@*;]_+[-<=>@*;] | -\.- | >\.?< | =\.=
          | (?<![\w])(?:[xX]D+|[oO0][._][oO]|T[._]T|\\?o/|[()]-?[:=]$|D:$)
        )(?!\w))
    | (?P<number>\d+(?:[.,:]\d+)*(?!\w))
    | (?P<word>[\p{L}\p{M}\d]+(?:['’`´][\p{L}]+)*)
    | (?P<mark>[.?!]+|(?P<repeated>.)(?P=repeated)*)
    """,
    regex.VERBOSE,
)
_NOISE = regex.compile(
    r"(?P<laugh>[abm]?(?:h+[aei]+){2,}h*|ha+h*|he+h+|l+o+l+[olsz]*|lmf?ao+|rofl\w*)"
    r"|(?P<hum>h+m+|m{2,}h?m*|u+h*m+|u+h+|e+r+m*|[aeo]+h+|o+p+s|a+w+|u+g+h+|a+r+g+h+)"
)
_STRETCH = regex.compile(r"(\p{L})\1{2,}")
_LONG_RUN = regex.compile(r"(.)\1{4,}")
_CLITIC = regex.compile(r"(?:n't|'(?:ll|re|ve|d|m))$")
_QUANTITY = regex.compile(r"\d+(?:st|nd|rd|th|[ap]m|[kmgt]b?|[gm]hz|bit|px|mins?|hrs?|[shxp])")
_SUFFIX = regex.compile(r"(?:ing?|ed|ly|ion|'s|[sz])$")
_NO_VOWEL = regex.compile(r"[b-df-hj-np-tv-xz]{2,}")
_DOUBLED_END = regex.compile(r"([ahikmpuwy])\1$")
_APOSTROPHES = str.maketrans("’`´", "'''")
_CONTRACTS_WITH = {
    first: [second for opener, second in map(str.split, CONTRACTIONS) if opener == first]
    for first, _ in map(str.split, CONTRACTIONS)
}


class _Token(NamedTuple):
    form: str  # the token itself where it shows manner, else its shape
    shape: str
    features: tuple[str, ...]


class _Chunk(NamedTuple):
    """What a run of text between spaces yields, alone and at either end of a message."""

    features: tuple[str, ...]
    as_first: tuple[str, ...]
    as_last: tuple[str, ...]
    contracts_with: Sequence[str]
    first_word: str
    opening_shape: str
    closing_mark: str
    has_capitals: bool


def style_features(text: str) -> set[str]:
    if "`" in text:
        text = _CODE.sub("`code`", text)
    chunks = [_read_chunk(chunk[:_LONGEST_CHUNK]) for chunk in text.split()]
    features = {f"length:{min((len(chunks) ** 2).bit_length(), 11)}"}
    if not chunks:
        return features
    features.update(chunks[0].as_first, chunks[-1].as_last, *map(attrgetter("features"), chunks))
    for before, after in pairwise(chunks):
        if before.closing_mark:
            features.add(f"next:{before.closing_mark} {after.opening_shape}")
        elif after.first_word in before.contracts_with:
            features.add("habit:uncontracted")
    if "  " in text:
        features.add("habit:double space")
    if "\n" in text:
        features.add("habit:line break")
    if not any(map(attrgetter("has_capitals"), chunks)):
        features.add("habit:no capitals")
    elif text.isupper():
        features.add("habit:all capitals")
    return features


@lru_cache(maxsize=32_768)
def _read_chunk(chunk: str) -> _Chunk:
    matches = list(_TOKEN.finditer(chunk))
    tokens = [_read_token(match.lastgroup or "mark", match[0]) for match in matches]
    features = [feature for token in tokens for feature in token.features]
    shapes = ["space", *(token.shape for token in tokens), "space"]
    for left, token, right in zip(shapes, tokens, shapes[2:], strict=False):
        if token.shape == "mark":
            gaps = f"{_gap(left)}{{}}{_gap(right)}"
            features.append(f"spacing:{gaps.format(token.form[:2])}")
            if token.form[0] in ".,?!":
                features.append(f"habit:spacing {gaps.format('mark')}")
                if right in ("lower", "title"):
                    features.append(f"next:{token.form[-2:]}{right}")
        elif token.shape in ("emoticon", "emoji"):
            features.append(f"spacing:{_gap(left)}{token.shape}")
    first, last = tokens[0], tokens[-1]
    as_first = [f"first:{first.form}", f"habit:opens {first.shape}"]
    if first.form == "title":
        # Here the capital says nothing about whether the word is a name.
        as_first += _spelling(matches[0][0].lower())
    return _Chunk(
        features=tuple(features),
        as_first=tuple(as_first),
        as_last=(f"last:{last.form}", f"habit:closes {_ending(last)}"),
        contracts_with=_CONTRACTS_WITH.get(chunk.lower(), ()),
        first_word=first.form.lower(),
        opening_shape=first.shape,
        closing_mark=last.form[-2:] if last.shape == "mark" else "",
        has_capitals="title" in shapes or "upper" in shapes,
    )


def _gap(shape: str) -> str:
    return {"space": " ", "mark": "~"}.get(shape, "_")


def _ending(token: _Token) -> str:
    if token.shape == "mark":
        return token.form[-2:]
    return token.shape if token.shape in ("emoticon", "emoji", "shortcode") else "bare"


@lru_cache(maxsize=16_384)
def _read_token(kind: str, text: str) -> _Token:
    if kind == "word":
        return _read_word(text)
    if kind == "mark":
        run = _LONG_RUN.sub(r"\1\1\1\1", text)[:5]
        repeated = (f"habit:run of {run[0]}",) if len(run) > 1 else ()
        return _Token(run, kind, (f"mark:{run}", *repeated))
    if kind in ("emoticon", "emoji", "shortcode"):
        nose = ("habit:nose",) if kind == "emoticon" and text[1] == "-" else ()
        return _Token(text, kind, (f"face:{text}", f"habit:{kind}", *nose))
    if text in ("2", "4"):
        return _Token(text, kind, (f"short:{text}",))
    return _Token(kind, kind, (f"shape:{kind}",))


def _read_word(text: str) -> _Token:
    word = _STRETCH.sub(r"\1\1\1", text.lower().translate(_APOSTROPHES))
    shape = _case_shape(text)
    features = [f"habit:{habit}" for habit in _spelling_habits(text, word)]
    if noise := _NOISE.fullmatch(word):
        features += [f"noise:{word[:8]}", f"habit:{noise.lastgroup}"]
    elif word in MANNER_WORDS:
        features.append(f"word:{word}")
    elif len(word) <= _SHORT_WORD and word.isalpha():
        features.append(f"short:{word}")
    else:
        # A capital suggests a name, which is content however it is spelled.
        if shape == "lower":
            features += _spelling(word)
        features.append(f"shape:{shape}{' long' if len(word) > _LONGEST_SPELLING else ''}")
        if suffix := _SUFFIX.search(word):
            features.append(f"shape:-{suffix[0]}")
        return _Token(shape, shape, tuple(features))
    form = {"title": word.capitalize(), "upper": word.upper()}.get(shape, word)
    if form != word:
        features.append(f"cased:{form}")
    return _Token(form, shape, tuple(features))


def _spelling(word: str) -> list[str]:
    return [f"spelling:{word}"] if len(word) <= _LONGEST_SPELLING else []


def _case_shape(word: str) -> str:
    if word.islower():
        return "lower"
    if word[0].isupper() and not any(map(str.isupper, word[1:])):
        return "title"
    return "upper" if word.isupper() else "mixed"


def _spelling_habits(text: str, word: str) -> Iterator[str]:
    if word.partition("'")[0] == "i":
        yield f"pronoun {text[0]}"
    if "'" in word:
        yield "straight apostrophe" if "'" in text else "curly apostrophe"
        if word in MANNER_WORDS or _CLITIC.search(word):
            yield "contraction"
    elif word in BARE_CONTRACTIONS:
        yield "no apostrophe"
    elif word == "cannot":
        yield "uncontracted"
    elif word in SHORT_FORMS:
        yield "short form"
    elif any(map(str.isdigit, word)) and not _QUANTITY.fullmatch(word):
        yield "digit in word"
    if _STRETCH.search(word):
        yield "stretched"
    elif _DOUBLED_END.search(word):
        yield "doubled last letter"
    if _NO_VOWEL.fullmatch(text):
        yield "no vowel"
    if not word.isascii():
        yield "not ascii"
