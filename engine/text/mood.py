"""The mood of a draft and of an emoji, so that no smile lands on bad news."""

from functools import lru_cache
from typing import Literal

import regex

from engine.text.canonical import LAUGH

Mood = Literal["solemn", "unhappy", "sober", "polite", "neutral", "warm", "cheerful"]
Face = Literal["smile", "laugh", "wink", "frown"]

SOLEMN = regex.compile(
    r"(?i)\b(?:condolences?|sympath\w+|passed(?: away| on)|passing|died?|dying|death|dead|funeral"
    r"|(?:your|their|his|her|the|our) loss|lost (?:my|your|his|her|their|our)|griev\w+|grief"
    r"|mourn\w*|memorial|rest in peace|hospi\w+|cancer|tumou?r|diagnos\w+|surgery|illness|accident"
    r"|emergency|injur\w+|miscarr\w+|divorce\w*|br(?:oke|eak) ?up|suicid\w+|depress\w+|abus\w+"
    r"|harass\w+|laid off|fired|thinking (?:of|about) you|thoughts are with|pray\w+|heartbr\w+"
    r"|(?:sorry|sad\w*) to (?:hear|learn|read)|(?:so|very|truly|deeply) sorry|put (?:down|to sleep)"
    r"|here for you|going through|recovery|get well|feel better|stroke|ban(?:ned)?|warning)\b"
)
UNHAPPY = regex.compile(
    r"(?i)\b(?:sorry|apolog\w+|unfortunate\w*|regret\w*|afraid|sad(?:ly|dened)?|disappoint\w+|frustrat\w+"
    r"|annoy\w+|irritat\w+|angry|upset\w*|distress\w*|hate\w*|terribl\w|awful|horribl\w|worst|worse|bad(?:ly)?|unacceptable|rude"
    r"|unfair|complain\w*|broken?|crash\w*|fail\w*|wrong|stuck|lost|sick|ill|unwell"
    r"|tired|exhaust\w+|hurts?|pain(?:s|ful)?|headache|(?<!n['’]t |not )worr(?:y|ied)"
    r"|slow|lag(?:s|gy|ging)?|stress\w*|cancel\w*|late"
    r"|delay\w*|miss(?:ed|ing)|trouble|unable|cannot|can['’]t|couldn['’]t|mistake|forgot|ridiculous"
    r"|defeat\w*|blame|(?:my|our) fault|neglect\w*|overheat\w*"
    r"|too (?:hot|loud|much|many|hard)|should(?:n['’]t)?(?: have|['’]ve)"
    r"|oh no|dissatisf\w+|struggl\w+|difficult(?:y|ies)?|(?:not|n['’]t) (?:work|function)\w*)\b"
)
# Rules, deadlines and denials. Like a request, they rule nothing out, but weigh as a cue.
SOBER = regex.compile(
    r"(?i)\b(?:bugs?|errors?|problems?|issues?|stop|refrain|avoid|disagree|still|nobody|never|not|\w+n['’]t"
    r"|overdue|due|deadline|must|rules?|guidelines|requir\w+|imperative|urgent\w*|postpon\w+"
    r"|unavailable|outage|maintenance|ensure|make sure|advised|resign\w*|step(?:ping)? down"
    r"|invoice|mutes?|concern\w*|effective immediately|owes?|attention"
    r"|(?:asked|requested|expected|supposed) to)\b"
)
# A laugh would make these sound sarcastic.
WARM = regex.compile(
    r"(?i)\b(?:congrat\w+|welcome|luck|well done|good (?:job|work)|proud|grat(?:eful|itude)"
    r"|appreciat\w+|sincere\w*|deserv\w+|beautiful|pleasure|impress\w+"
    r"|happy (?:birthday|anniversary|new year|holidays)|wish\w*|hope (?:that )?you)\b"
)
CHEERFUL = regex.compile(
    r"(?i)\b(?:thank\w*|great|awesome|amazing|love\w*|glad|happy|excit\w+|wonderful|fun|fantastic"
    r"|excellent|nice|good (?:morning|night|news)|look(?:ing)? forward|delight\w+|finally|perfect"
    r"|hilarious|funny|pleased|thrilled|see you|won|enjoy\w*)\b"
)
THANKS = regex.compile(r"(?i)\b(?:thank\w*|grat(?:eful|itude)|indebted)\b")
# A request, or a figure.
POLITE = regex.compile(r"(?i)\b(?:please|kindly|(?:can|could|would) (?:you|someone|anyone)|\d+)\b")
GRAVEST_FIRST: list[tuple[Mood, regex.Pattern[str]]] = [
    ("solemn", SOLEMN),
    ("unhappy", UNHAPPY),
    ("sober", SOBER),
    ("warm", WARM),
    ("cheerful", CHEERFUL),
    ("polite", POLITE),
]
FACES: dict[Face, regex.Pattern[str]] = {
    "wink": regex.compile(r";-?[)pPD]|[😉😜]|<?a?:\w*(?i:wink)\w*:(?:\d+>)?"),
    "laugh": regex.compile(
        rf"(?i:{LAUGH}|xd+|[:=]-?p)"
        r"|[😂🤣😆😅😹💀😛😝]"
        r"|<?a?:\w*(?i:lol|lul|kek|laugh|joy)\w*:(?:\d+>)?"
    ),
    "smile": regex.compile(
        r"[:;=]-?(?:\)+|D|\]|3)|\(:|\^[_.-]?\^|<3+|"
        r"[🙂😊😀😃😄😁☺🥰🤗😎✨💖💕❤💜💙👍🙌🎉🥳🔥]\X?"
        r"|<?a?:\w*(?i:smil|happy|love|heart|pog|hype|grin|blush|\+1|thumbsup)\w*:(?:\d+>)?"
    ),
    "frown": regex.compile(
        r"[:;=]['-]?(?:\(+|[/|Ss])|-[_.]+-|>[_.]?<|T[._]T|[😢😭😞😔😕🙁☹😩😫🥲😬🥺]\X?"
        r"|<?a?:\w*(?i:sad|cry|sob|worried|frown|disappoint)\w*:(?:\d+>)?"
    ),
}


def mood_of(text: str) -> Mood:
    """When in doubt the graver mood wins: a missing smile costs less than a misplaced one."""
    text = text.replace("can't wait", "look forward")
    mood: Mood = next((one for one, pattern in GRAVEST_FIRST if pattern.search(text)), "neutral")
    # Mixed feelings, such as thanks for help with a trouble, are no complaint.
    mixed = mood == "unhappy" and (THANKS.search(text) or CHEERFUL.search(text))
    return "sober" if mixed else mood


@lru_cache(maxsize=256)  # each draw of a closing asks about the same few
def face_of(token: str) -> Face | None:
    """None for an emoji with a subject of its own, such as a pizza."""
    return next((face for face, pattern in FACES.items() if pattern.fullmatch(token)), None)
