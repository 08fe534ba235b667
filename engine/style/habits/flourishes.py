"""How a member opens and closes a message: fillers, laughs, closing marks and emoji."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import regex

from engine.style.habits.tally import MIN_SHARE, MIN_USES, Dice, Observation, Tally
from engine.text.canonical import LAUGH
from engine.text.english import UNKNOWN_RANK, rank
from engine.text.mood import face_of, mood_of
from engine.text.protect import Protected
from engine.text.sentences import ASKS, Sentence
from engine.text.spellings import spell_out

OPENER_KINDS = {"oh": "oh", "ah": "oh", "eh": "particle", "dude": "sign-off", "bro": "sign-off"}

# Words that add no claim. "Yes" and "no" would, and "well" makes an answer of a draft.
OPENS_A_QUESTION = "hey|yo|eh|oi|hm+|so|btw|dude|bro"
OPENS_A_STATEMENT = "oh|ah|eh|btw|dude|bro"
# What a filler can lead into. Before a name or a noun it reads as a cry.
TALK = regex.compile(r"(?:I|[Ii]t|[Ww]e|[Yy]ou|[Tt]hat|[Tt]here)\b")
FITTING_OPENERS = {True: regex.compile(OPENS_A_QUESTION), False: regex.compile(OPENS_A_STATEMENT)}
# Any other cry ("wah", "aiyo", "ugh") is known by its sound, and fits the mood they use it in.
CRY = regex.compile(r"(?!y[aeu]h?$|ye|huh)[aeiouhwy]{3,6}z?|u+g+h+|o+f+|o+m+g+|w+e+l+p")
OPENER = regex.compile(r"(?P<word>[A-Za-z]{2,10})(?:,|\.{1,3}|!)? (?=\w)")
OPENED_ALREADY = regex.compile(
    rf"(?i)(?:{OPENS_A_QUESTION}|{OPENS_A_STATEMENT}|hi|hello|dear|good|happy|thank\w*|congrat\w+"
    r"|well|welcome|yes|yeah|no|ok|okay|sure|please|see you|and|but|also|anyway|just so|reminder)\b"
    r"|(?:\w+ ){0,2}\w+,"
)
ADDRESSES = frozenset("da yaar man dude bro mate".split())
KNOWN_SIGN_OFFS = ADDRESSES | {"la", "lah", "lor", "leh", "sia", "eh"}
LAST_WORD = regex.compile(
    r"(?r)(?P<previous>[\w']+)(?P<before>(?:,|[.!?]{1,3})? |\.{1,3})(?P<word>[A-Za-z]{2,10})\Z"
)
NEEDS_A_NOUN = frozenset(
    "a an the my your ur to in on at of for with from by use using is and or "
    "hi hey hello thanks thx bye night morning".split()
)
PERSON = regex.compile(r"(?i)\b(?:I|we|me|my|that|it)\b")
# Without its mark, this may be a question, or go on from one to a statement.
MAY_ASK = regex.compile(
    r"(?i)(?:^|, | or )(?:is|are|am|do|does|did|can|[cw]ould|should)\b"
    r"|\b(?:wh(?:o|at|en|ere|y|ich)|how|any\w*)\b|n'?t (?:i|you|u|we|they|it|he|she)$"
)
ADDRESSED = regex.compile(r"(?i)\b(?:you|u|we|(?:any|some)(?:one|body))\b")
ENDING = regex.compile(r" ?[.!?]{0,4}| ?…")


class Closing(NamedTuple):
    before: str = ""  # marks and space ahead of the word
    word: str = ""
    ending: str = ""
    emoji: str = ""  # with the space ahead of it

    def __str__(self) -> str:
        return "".join(self)

    def without_word(self) -> Closing:
        return Closing(ending=self.before.strip(", ") or self.ending, emoji=self.emoji)

    @property
    def extras(self) -> list[str]:
        return [extra for extra in (self.word, self.emoji.strip()) if extra]


def is_no_word_or_name(word: str, beyond: int) -> bool:
    return rank(word) > beyond and rank(word.capitalize()) == UNKNOWN_RANK


def could_sign_off(word: str) -> bool:
    short = len(word) <= 4 and word.islower() and spell_out(word) == word
    return word in KNOWN_SIGN_OFFS or (short and is_no_word_or_name(word, 4000))


def kind_of(extra: str) -> str:
    """Its key in an occasion's fit."""
    if (face := face_of(extra)) == "laugh" and extra.isalpha() and extra.isupper():
        return "loud laugh"
    return face or ("sign-off" if extra.lower() in ADDRESSES else "particle")


def opening_word(opening: str) -> str:
    return opening.rstrip(",.! ").lower()


def observe(protected: Protected, sentences: list[Sentence]) -> Iterator[Observation]:
    opening = opener[0] if (opener := OPENER.match(protected.text)) else ""
    word = opening_word(opening)
    if regex.fullmatch(f"{OPENS_A_QUESTION}|{OPENS_A_STATEMENT}|{LAUGH}", word):
        yield "opening", opening
    else:
        yield "opening", ""
        if CRY.fullmatch(word) and is_no_word_or_name(word, 300):
            yield ("cry", mood_of(protected.text)), opening

    last = sentences[-1]
    if len(sentences) > 1 and face_of(last.body):  # "It broke. Haha."
        last = Sentence(f"{sentences[-2].words} {last.body}", last.ending, last.tail)
    if not (last.body[-1:].isalnum() and ENDING.fullmatch(last.ending)):
        return
    emoji = protected.restore(regex.sub(r"(?<=\S).*", "", last.tail))
    closing = Closing(ending=last.ending, emoji=emoji if face_of(emoji.strip()) else "")
    if (end := LAST_WORD.search(last.body)) and (
        face_of(end["word"])
        or (could_sign_off(end["word"]) and end["previous"] not in NEEDS_A_NOUN)
    ):
        closing = closing._replace(before=end["before"], word=end["word"])
        yield ("before", end["word"]), end["previous"].lower()
    asks = last.is_question or "?" in closing.before
    yield "question closing" if asks else "closing", closing


class Flourishes:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._messages = tally["opening"].total()
        self._uses = Counter[str]()
        for closing, count in (tally["closing"] + tally["question closing"]).items():
            for part in {*map(str.lower, closing.extras), closing.without_word().ending}:
                self._uses[part] += count
        self.closings = {slot: self._closings(slot) for slot in ("closing", "question closing")}

        opened = Counter[str]()
        for opening, count in tally["opening"].items():
            opened[opening_word(opening)] += count
        self.openings = {
            opening: count
            for opening, count in tally["opening"].items()
            if opened[opening_word(opening)] >= max(MIN_USES, MIN_SHARE * self._messages)
        }

    def _closings(self, slot: str) -> dict[Closing, float]:
        """Every part that is not a habit is taken off, and the rest of the closing still counts."""
        odds: Counter[Closing] = Counter()
        least = max(MIN_USES, MIN_SHARE / 2 * self._messages)
        for closing, count in self._tally[slot].items():
            if self._uses[closing.emoji.strip().lower()] < least:
                closing = closing._replace(emoji="")
            if closing.word and not self._signs_off(closing.word, least):
                closing = closing.without_word()
            if self._uses[closing.without_word().ending] >= least:
                odds[closing] += count
        return dict(odds)

    def _signs_off(self, word: str, least: float) -> bool:
        closed = self._uses[word.lower()]
        if face_of(word) or word in KNOWN_SIGN_OFFS:
            return closed >= least
        # A word of their own: it closes many different messages and is seldom anywhere else.
        varied = len(self._tally["before", word]) >= max(5, MIN_SHARE * self._messages)
        return varied and closed >= 0.7 * self._tally["word"][word]

    def opening(self, first: Sentence, dice: Dice) -> str:
        if OPENED_ALREADY.match(first.body) or first.lead or not first.body[:1].isalpha():
            return ""
        if not (ASKS if first.is_question else TALK).match(first.body):
            return ""
        if first.is_question and not ADDRESSED.search(first.body):  # it may be rhetorical
            return ""
        fitting, (mood, fit, _) = FITTING_OPENERS[first.is_question], dice.occasion
        odds: dict[str, float] = {"": self._messages}
        for opening, count in self.openings.items():
            word = opening_word(opening)
            # A laugh up front, like a lone "Oh.", answers something that a draft may not be about.
            if face_of(word) and not first.is_question:
                odds[opening] = count * fit["loud laugh"]
            elif fitting.fullmatch(word) and opening[len(word) :] != ". ":
                odds[opening] = count * fit[OPENER_KINDS.get(word, "filler")]
        if mood in ("cheerful", "unhappy") and not first.is_question:
            odds |= self._tally.habitual(("cry", mood))
        return dice.draw("opening", odds, "")

    def closing(self, last: Sentence, dice: Dice, marks_only: bool) -> str:
        """What follows the last word, in place of the sentence's ending."""
        asks, (mood, suits, _) = last.is_question, dice.occasion
        plain_question = asks and "," not in last.body
        if not (last.ending or plain_question) and MAY_ASK.search(last.body):
            return ""
        is_about_things = not (asks or PERSON.search(last.body))
        needs_question_mark = asks and not ASKS.match(last.body)

        def marks_fit(closing: Closing) -> float:
            marks = (closing.before + closing.ending).strip()
            if asks and "?" not in marks and (needs_question_mark or marks):
                return 0
            if asks and "!" in marks and "!" not in last.ending and mood != "cheerful":
                return 0  # "?!" on a plain question reads as disbelief
            if "." in marks and ("!" in last.ending or "?" in marks):
                return 0  # good news would sound flat, and a question mistyped
            if "!" not in marks:
                return 1
            return 6 if "!" in last.ending else suits["!!" if "!!" in marks else "!"]

        odds: dict[Closing, float] = defaultdict(float)
        for closing, count in self.closings["question closing" if asks else "closing"].items():
            fit = 1.0
            for extra in closing.extras:
                idle = is_about_things and not face_of(extra)  # "lah" needs someone to mean it
                welcome = not (marks_only or idle) and dice.allows(extra)
                fit *= welcome * suits[kind_of(extra)] * min(dice.boldness, 1.5)
            odds[closing] += count * fit * marks_fit(closing)
            # Where their smiley does not fit, the marks that came with it still do.
            bare = Closing(ending=closing.without_word().ending)
            odds[bare] += count * max(0, 1 - fit) * marks_fit(bare)
        return str(dice.draw(("closing", asks, marks_only), odds, Closing(ending=last.ending)))
