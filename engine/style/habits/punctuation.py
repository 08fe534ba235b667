"""Capitals, and the marks inside a message."""

from collections.abc import Iterator
from functools import cache

import regex

from engine.style.habits.tally import MIN_USES, Dice, Observation, Tally
from engine.text.english import is_common, rank

FIRST_WORD = regex.compile(r"[A-Za-z][a-z']*(?![\w.-]\w|\w)")
PRONOUN_I = regex.compile(r"(?<![\w.'/-])[Ii](?='[a-z]| [a-z]|(?:m|ve)\b)")
# "World War I ended" and "Part I of" are not about the writer.
NUMERAL = regex.compile(r"(?r)(?<=\S )[A-Z][a-z]+ \Z")
WEEKDAY = regex.compile(r"(?<=\w )(?i:mon|tues|wednes|thurs|fri|satur|sun)days?\b")
INTERJECTION = r"(?i:yes|yea|yeah|yep|yup|ok|okay|hey|hi|hello|sorry|thanks|oh|well|sure|also|btw)"
CLAUSE = r"(?:[Ii]|you|u|we|it|they|he|she)\b|[Ii]m\b"
OPENING_PHRASE = (
    r"(?i:(?:unfortunate|sad|honest|actual|luck[yi]|personal|apparent|basical|hopeful)ly|anyways?"
    r"|imo|tbh|fyi|in my opinion|to be honest|by the way|just so you know|heads up|good news|oh no"
    r"|no (?:problem|worries)|of course|(?:i'?m|i am|so|really) sorry|thank you|all right|alright)"
)
MARKS = r"(?P<marks> ?(?:,|\.{2,4}) ?| )"
PAUSES = {
    "after an interjection": regex.compile(
        rf"^(?:{OPENING_PHRASE}|{INTERJECTION}){MARKS}(?={CLAUSE}|can|that|d[oi]|(?:the|my)\b)"
    ),
    "before a conjunction": regex.compile(
        rf"(?<=\w \w+){MARKS}(?=but \w|(?:so|and|because|then|since) (?:{CLAUSE}))"
    ),
}
COMMA = regex.compile(r"(?<=[A-Za-z])(?: ?, ?)(?=[A-Za-z])")
# A sentence's only comma, where it reads as well with none. Several may divide a list.
SPARE_COMMA = regex.compile(
    rf"(?P<first>[^,]+[a-z]), (?P<rest>(?:and|but|or|so|because|please) [^,]+)"
    rf"|(?P<first>(?i:if|when|once) [^,]+[a-z]), (?P<rest>(?:{CLAUSE}|let me|just )[^,]+)"
    rf"|(?P<first>{OPENING_PHRASE}|{INTERJECTION}), (?P<rest>[^,]+)"
)
MORE_WORDS = r"\S*(?: [^ ,]+){2,}"
# One that joins two whole sentences, and that a stop can replace.
SPLICE = regex.compile(
    rf"(?!.* (?:if|when|once|since|because|as|while|after|before|unless|think|said|mean)\b)"
    rf"(?P<first>(?i:{CLAUSE}|that(?:'s| is)|thanks?|congrat|good|do(?:n't| not)){MORE_WORDS})"
    rf"(?<=[a-z]), (?P<rest>(?:{CLAUSE}|that(?:'s| is)){MORE_WORDS})"
)
LONG_MESSAGE = 9  # words, from where most careful writers have a comma
FEW_COMMAS = 0.2
# Drafts are full of these and most chat has none. Each has the mark that people type instead.
BOOKISH = {
    "semicolon": (regex.compile(r"(?<=[a-z])(?<!&\w+); (?=[A-Za-z])"), ", "),
    "long dash": (regex.compile(r"(?<=[a-z]) ?— ?(?=[A-Za-z])"), " - "),
}
# Between two sentences. A comma before a subject is how some people join them.
JOIN = regex.compile(
    rf"(?<=[A-Za-z]{{2}})(?P<marks> ?[.!?]{{1,4}} {{0,2}}|, (?={CLAUSE}))(?=(?P<next>[A-Za-z]+))"
)


def case_of(word: str) -> str:
    return "upper" if word[0].isupper() else "lower"


def join_slot(marks: str) -> str:
    return "case after dots" if ".." in marks else "case after a stop"


def observe(text: str) -> Iterator[Observation]:
    if len(text) > 12:
        yield "capitals", "all" if text.isupper() else "some"
    if first := FIRST_WORD.match(text):
        yield "first I" if PRONOUN_I.match(text) else "first letter", case_of(first[0])
    for pronoun in PRONOUN_I.finditer(text, 1):
        yield "inner I", case_of(pronoun[0])
    for day in WEEKDAY.finditer(text):
        yield "weekday", case_of(day[0])
    for slot, pattern in PAUSES.items():
        for pause in pattern.finditer(text):
            yield slot, pause["marks"]
    yield from (("bookish", name) for name, (mark, _) in BOOKISH.items() if mark.search(text))
    if len(text.split()) >= LONG_MESSAGE:
        yield "commas", "some" if "," in text else "none"
    for comma in COMMA.findall(text):
        yield "comma", comma
    for join in JOIN.finditer(text):
        marks, following = join["marks"], join["next"]
        # "node.js" is one word, and so is the ".map" of "use .map".
        if marks != " ." and (marks != "." or rank(following.lower()) < 300):
            yield "question join" if "?" in marks else "join", marks
            if "," not in marks and following.lower() not in ("i", "im"):
                yield join_slot(marks), case_of(following)


class Punctuation:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._odds = cache(tally.habitual)
        self.avoids_commas = tally.share("commas", "none") >= 1 - FEW_COMMAS

    def _draw(self, dice: Dice, current: str, *slots: str) -> str:
        """From the first of the slots that enough is known about."""
        slot = next(filter(self._odds, slots), slots[0])
        return dice.draw(slot, self._odds(slot), current)

    def inside(self, body: str, dice: Dice) -> str:
        def comma(match: regex.Match[str]) -> str:
            return self._draw(dice, ", ", "comma") if match[0] == ", " else match[0]

        def pronoun(match: regex.Match[str]) -> str:
            if match.start() == 0 or NUMERAL.search(body, endpos=match.start()):
                return match[0]
            return recase(match[0], self._draw(dice, case_of(match[0]), "inner I", "first I"))

        def weekday(match: regex.Match[str]) -> str:
            return recase(match[0], self._draw(dice, case_of(match[0]), "weekday", "inner I"))

        for slot, pattern in PAUSES.items():
            if (pause := pattern.search(body)) and pause["marks"] == ", ":
                start, end = pause.span("marks")
                body = body[:start] + self._draw(dice, ", ", slot) + body[end:]
        body = COMMA.sub(comma, self._without_comma(body, dice))
        return WEEKDAY.sub(weekday, PRONOUN_I.sub(pronoun, body))

    def _without_comma(self, body: str, dice: Dice) -> str:
        if not self.avoids_commas or self._draw(dice, "some", "commas") == "some":
            return body
        if parts := SPARE_COMMA.fullmatch(body):
            return f"{parts['first']} {parts['rest']}"
        if parts := SPLICE.fullmatch(body):
            marks = self.join(".", dice, may_splice=False)
            return parts["first"] + marks + self.start(parts["rest"], dice, marks)
        return body

    def without_bookish_marks(self, body: str) -> str:
        for name, (mark, typed) in BOOKISH.items():
            # Several semicolons divide a list whose items may hold commas.
            if self._tally["bookish"][name] < MIN_USES and body.count(";") < 2:
                body = mark.sub(typed, body)
        return body

    def start(self, body: str, dice: Dice, after: str | None = None) -> str:
        """The first letter: of a line, or of a sentence `after` those marks."""
        if PRONOUN_I.match(body):
            slots = ["first I", "inner I"] if after is None else ["inner I", "first I"]
        elif after is None:
            slots = []
        elif not regex.search(r"[.!?]", after):
            return recase(body, "lower")
        else:
            slots = [join_slot(after)]
        return recase(body, self._draw(dice, case_of(body), *slots, "first letter"))

    def join(self, ending: str, dice: Dice, may_splice: bool) -> str:
        """What stands between two sentences of a line, in place of `ending` and a space."""
        slot = "question join" if "?" in ending else "join"
        odds = {
            marks: count
            for marks, count in self._odds(slot).items()
            if ("!" in marks) == ("!" in ending) and (may_splice or "," not in marks)
        }
        return dice.draw((slot, may_splice), odds, ending + " ")

    def shouts(self, dice: Dice) -> bool:
        """Only for someone who always types so: from anyone else it reads as anger."""
        return (
            self._tally.share("capitals", "all") > 0.7 and self._draw(dice, "", "capitals") == "all"
        )


def recase(text: str, case: str) -> str:
    return (text[0].upper() if case == "upper" else text[0].lower()) + text[1:]


def starts_plainly(body: str) -> bool:
    """False when the first word may be a name, whose capitals are not the member's to choose."""
    first = FIRST_WORD.match(body)
    return bool(first and is_common(first[0].lower()))
