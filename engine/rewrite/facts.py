"""What a rewrite may never change, checked by rule on protected text."""

import regex

from engine.text.canonical import canonical
from engine.text.english import WORD, is_common, words
from engine.text.protect import EMOJI_MARKS, MARK
from engine.text.sentences import split_sentences

NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty".split(),
        start=2,
    )
} | {
    word: f"{value}0"
    for value, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), start=3)
}
NUMBER = regex.compile(rf"\d+(?:[.:]\d+)*|\b(?:{'|'.join(NUMBER_WORDS)})\b")
THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}\b)")
DAY = regex.compile(
    r"\b(?:(mon|tue|wed|thu|fri|sat|sun)(?:s?|nes|rs?|ur)days?|(tue|thu|fri)(?:(?<=e)s|rs?)?"
    r"|(tomorrow|yesterday)"
    r"|(jan|feb|apr|aug|sep|oct|nov|dec)(?:uary|ruary|il|ust|t|tember|ober|ember)?|(june|july))\b"
)
NEGATION = regex.compile(
    r"\b(?:no|not|never|none|nobody|nothing|nowhere|neither|cannot|nope|nah|\w+n't)\b"
)
DENIED = regex.compile(rf"{NEGATION.pattern}(?: (?:a|an|the|to|at all|really|even|any))* ([a-z]+)")
# Negative in form only, so that a rewording may gain or lose them.
NEGATIVE_IDIOM = regex.compile(
    r"\b(?:don't (?:hesitate|forget|mind|worry|suppose)|(?:wouldn't|not) mind|can't wait|oh no"
    r"|no (?:later|earlier|more|fewer|less) than|no (?:problem|worries|doubt|rush|matter|need)"
    r"|not (?:only|sure|to worry|bad)|or not|why (?:not|don't)|nothing but|no longer)\b"
)
# Negative in meaning only: "unable" may become "can't".
NEGATIVE_WORD = regex.compile(
    r"\b(?:un(?!der|til|it|iv|iq|cle|fortunately)\w{3,}|in(?:suff|corr|acc|adeq|val|aud|elig|cap)\w+"
    r"|impossible|without|refrain\w*|lack\w*|fail\w*|declin\w+|prohibit\w+|forbid\w+|avoid\w*"
    r"|yet to|neglect\w*|absent|dis(?:agree|like|satisf)\w*|doubt\w*|ceased?|remember|trouble"
    r"|mis(?:place|s)\w*|forg[eo]t\w*|broken?|wrong|out of|stop\w*|only|nor|keep|still|free|off)\b"
)
INSULT = regex.compile(
    r"\b(?:idiots?|morons?|stupid|dumb\w*|losers?|clowns?|fools?|jerks?|pathetic|useless|lazy|"
    r"incompetent|noobs?|shut up|\w*fuck\w*|shit\w*|bitch\w*|ass(?:holes?)?|sucks?)\b"
)
EMOJI_MARK = regex.compile(f"[{EMOJI_MARKS}]")


def numbers(text: str) -> list[str]:
    found = NUMBER.findall(text)
    return [NUMBER_WORDS.get(number, number).removesuffix(":00") for number in found]


def days(text: str) -> list[str]:
    return list(dict.fromkeys("".join(parts) for parts in DAY.findall(text)))


def names(text: str) -> list[str]:
    """Capitalised words that neither a sentence's start nor a calendar explains."""
    found = []
    for sentence in split_sentences(text):
        for place, word in enumerate(WORD.findall(sentence.body)):
            name = word.lower().removesuffix("'s")
            unusual = word[0].isupper() and not is_common(name)
            if (unusual or (place and word.istitle() and len(name) > 2)) and not DAY.match(name):
                found.append(name)
    return found


def negations_differ(before: str, after: str) -> bool:
    """For canonical texts. True for "optional" and "don't have to" too, so it proves no fault."""

    def bounds(text: str) -> tuple[int, int]:
        literal, idioms = NEGATIVE_IDIOM.subn("", text)
        least = len(NEGATION.findall(literal))
        return min(least, 2), least + idioms + len(NEGATIVE_WORD.findall(literal))

    (least_before, most_before), (least_after, most_after) = bounds(before), bounds(after)
    return least_after > most_before or least_before > most_after


def negation_flipped(before: str, after: str) -> bool:
    """The negations differ, and what one text denies the other names as well."""
    denied = {*DENIED.findall(before)} ^ {*DENIED.findall(after)}
    shared = {*words(before)} & {*words(after)}
    return negations_differ(before, after) and (not denied or bool(denied & shared))


def changed_fact(draft: str, candidate: str) -> str | None:
    """What the candidate got wrong, if anything. Both hold marks of the same protection."""
    if MARK.findall(EMOJI_MARK.sub("", draft)) != MARK.findall(EMOJI_MARK.sub("", candidate)):
        return "a link, mention or quotation"
    if set(EMOJI_MARK.findall(draft)) - set(candidate):
        return "an emoji"
    before, after = (canonical(THOUSANDS.sub("", text)) for text in (draft, candidate))
    if numbers(before) != numbers(after):
        return "a number"
    if days(before) != days(after):
        return "a day"
    words_before, words_after = (
        {word.removesuffix("'s") for word in words(f"{text} {spelled}")}
        for text, spelled in ((draft, before), (candidate, after))
    )
    if not (words_after.issuperset(names(draft)) and words_before.issuperset(names(candidate))):
        return "a name"
    if negation_flipped(before, after):
        return "a negation"
    if "?" in before and "?" not in after:
        return "a question"
    if not words_before.issuperset(INSULT.findall(after)):
        return "an insult"
    return None
