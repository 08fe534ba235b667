"""The mood of a draft and of an emoji, so that no smile lands on bad news."""

from typing import Literal

import regex

from engine.text.canonical import LAUGH

Mood = Literal["solemn", "unhappy", "neutral", "cheerful"]
Face = Literal["smile", "laugh", "frown"]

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
    r"(?i)\b(?:sorry|apolog\w+|unfortunate\w*|regret\w*|afraid|sad\w*|disappoint\w+|frustrat\w+"
    r"|annoy\w+|angry|upset|hate\w*|terribl\w|awful|horribl\w|worst|worse|bad\w*|unacceptable|rude"
    r"|unfair|complain\w*|broke\w*|crash\w*|fail\w*|errors?|bugs?|wrong|stuck|lost|sick|ill|unwell"
    r"|tired|exhaust\w+|hurts?|pain\w*|headache|worr(?:y|ied)|concern\w*|stress\w*|cancel\w*|late"
    r"|delay\w*|miss(?:ed|ing)|problems?|issues?|trouble|unable|cannot|stop|refrain|disagree|again"
    r"|still|nobody|never|not|\w+n['’]t|mistake|forgot|ridiculous|dissatisf\w+|overdue|struggl\w+)\b"
)
CHEERFUL = regex.compile(
    r"(?i)\b(?:thank\w*|congrat\w+|great|awesome|amazing|love\w*|glad|happy|excit\w+|wonderful|fun"
    r"|fantastic|excellent|nice|welcome|good (?:luck|morning|night|job|work|news)|well done"
    r"|look(?:ing)? forward|can't wait|appreciat\w+|delight\w+|proud|finally|perfect|hilarious"
    r"|funny|beautiful|impress\w+|pleas(?:ed|ure)|grateful|thrilled|see you|won"
    r"|enjoy\w*)\b"
)
FACES: dict[Face, regex.Pattern[str]] = {
    "laugh": regex.compile(
        rf"(?i:{LAUGH}|xd+|[:;=]-?p)"
        r"|[😂🤣😆😅😹💀😜😛😝]"
        r"|<?a?:\w*(?i:lol|lul|kek|laugh|joy)\w*:(?:\d+>)?"
    ),
    "smile": regex.compile(
        r"[:;=]-?(?:\)+|D|\]|3)|\(:|\^[_.-]?\^|<3+|"
        r"[🙂😊😀😃😄😁☺😉🥰🤗😎✨💖💕❤💜💙👍🙌🎉🥳🔥]\X?"
        r"|<?a?:\w*(?i:smil|happy|love|heart|pog|hype|grin|blush|\+1|thumbsup)\w*:(?:\d+>)?"
    ),
    "frown": regex.compile(
        r"[:;=]['-]?(?:\(+|[/|Ss])|-[_.]+-|>[_.]?<|T[._]T|[😢😭😞😔😕🙁☹😩😫🥲😬🥺]\X?"
        r"|<?a?:\w*(?i:sad|cry|sob|worried|frown|disappoint)\w*:(?:\d+>)?"
    ),
}


def mood_of(text: str) -> Mood:
    """When in doubt the graver mood wins: a missing smile costs less than a misplaced one."""
    if SOLEMN.search(text):
        return "solemn"
    if UNHAPPY.search(text.replace("can't wait", "")):
        return "unhappy"
    return "cheerful" if CHEERFUL.search(text) else "neutral"


def face_of(token: str) -> Face | None:
    """None for an emoji with a subject of its own, such as a pizza."""
    return next((face for face, pattern in FACES.items() if pattern.fullmatch(token)), None)
