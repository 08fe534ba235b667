"""Secrets and contact details, taken out of a stored text before any model sees it."""

import re

REDACTED = "[redacted]"

_MAY_HOLD_KEY = re.compile(r"\S{16}|PRIVATE KEY")
_KEYS = re.compile(
    r"""
      -----BEGIN[A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----.*?(?:-----END[A-Z ]{0,50}-----|\Z)
    | https?://(?:[\w.]{0,20}discord(?:app)?\.com/api/(?:v\d+/)?webhooks|hooks\.slack\.com)/\S+
    | (?<![\w-])(?:
          [\w-]{20,}\.[\w-]{6,}\.[\w-]{20,}     # Discord's tokens, and JSON web tokens
        | eyJ[\w-]{10,}\.[\w-]{3,}\.[\w-]*
        | \d{8,10}:[\w-]{35}                    # Telegram
        | (?:sk|[spr]k_(?:live|test)|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm|pypi)
          [-_](?=[\w-]*[A-Z\d])[\w-]{16,}
        | (?:AKIA|ASIA)[A-Z\d]{16}
        | AIza[\w-]{30,}
      )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-][\w.+%'-]{0,63}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,}")
_LOGIN_IN_LINK = re.compile(r"(?<=://)[^\s/:@]{0,100}:[^\s/@]{1,200}(?=@)")
_LONG_WORD = re.compile(r"[A-Za-z\d+]{32,}={0,2}")

_MENTIONS_SECRET = re.compile("pass|pw|key|token|secret|code|pin|otp|cv[vc]|bearer|auth|ssn|combo")
_STATED_SECRET = re.compile(
    r"""
    (?<![a-z])
    (?: (?P<password> pass(?:word|wd|phrase|code) | pwd? )
      | (?:api|access|auth|secret)?(?:key|token) | secret | pass | code | pin | otp | cv[vc]
      | bearer | authorization:\ basic | ssn | combo )
    (?![a-z]) (?:["'*`]{1,2}(?!s\ ))?
    (?P<link> (?:\ (?:for|to|of|on)(?:\ [\w.'-]{1,30}){1,3}?)?
              (?:\s{0,3}(?:=>|[:=]) | \ (?:is\ now|is|was):?(?=\s) | ['’]s(?=\s)) )?
    \s{0,3} (?<![^\W_])
    (?P<value> "[^"\n]{1,200}" | '[^'\n]{1,200}' | `[^`\n]{1,200}` | [^\s:=]\S{0,500} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What follows "the password is" when nobody is giving one away.
_NO_PASSWORD = re.compile(
    r"""(?: a | an | the | not | no | too | so | very | still | just | also | now | in | on | at
          | my | your | that | what | wrong | right | (?:in)?correct | (?:in)?valid | weak | strong
          | long | short | empty | fine | ok | reset | same | \w+(?:ed|ing|ly) )\W*""",
    re.VERBOSE | re.IGNORECASE,
)

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(
    r"""
    # Matched first so that they are kept: Discord's markup, ids in links, and dates.
      <(?:@[!&]? | \# | a?:\w{1,32}: | /[\w\ -]{1,100}: | t:)\d+(?::\w)?>
    | /\d{17,20}\b
    | \b(?:(?:19|20)\d\d[-./]\d\d?[-./]\d\d? | \d\d?[-./]\d\d?[-./](?:19|20)\d\d)(?![-./]?\d)
    | (?P<iban> \b[A-Z]{2}\d\d(?:\ ?[A-Z\d]{4}){3,7}(?:\ ?\d{1,3})?\b )
    | (?<![\d$€£]) (?<!\d[.:])
      (?P<number> \(?\+?\d (?:(?:\)?[ \u00a0.\u2010-\u2015/-]?|\ -\ )\(?\d){6,} )
    """,
    re.VERBOSE,
)
# Long runs of digits that are nobody's: a round amount, a decimal, a span of years, a count.
_HARMLESS_NUMBER = re.compile(
    r"[1-9]\d?\d?(?:[ .]?000){2,}|\d\d?\.\d+|(?:19|20)\d\d\D{1,3}(?:19|20)\d\d|\d(?: \d){1,7}"
)


def redact(text: str) -> str:
    # The quick tests spare most messages every pattern.
    if _MAY_HOLD_KEY.search(text):
        text = _LONG_WORD.sub(_hide_if_random, _KEYS.sub(REDACTED, text))
    if "@" in text:
        text = _EMAIL.sub(REDACTED, _LOGIN_IN_LINK.sub(REDACTED, text))
    if _DIGIT.search(text):
        text = _NUMBER.sub(_hide_if_personal, text)
    if _MENTIONS_SECRET.search(text.lower()):
        text = _hide_stated_secrets(text)
    return text


def _hide_if_random(match: re.Match[str]) -> str:
    word = match[0]
    return word if word.isdigit() or not _DIGIT.search(word) else REDACTED


def _hide_if_personal(match: re.Match[str]) -> str:
    number = match["number"]
    is_personal = match["iban"] or (number and not _HARMLESS_NUMBER.fullmatch(number))
    return REDACTED if is_personal else match[0]


def _hide_stated_secrets(text: str) -> str:
    kept, done, position = [], 0, 0
    while match := _STATED_SECRET.search(text, position):
        # A value that is no secret may itself announce one: "pass code 4821".
        position = match.start("value")
        if _is_secret(match):
            kept += [text[done:position], REDACTED]
            done = position = match.end()
    return "".join(kept) + text[done:]


def _is_secret(match: re.Match[str]) -> bool:
    value, link = match["value"], match["link"]
    if value.startswith(REDACTED):
        return False
    if match["password"] and link:
        return not _NO_PASSWORD.fullmatch(value)
    # "The key is practice" and "code 2" are ordinary talk.
    digits = len(_DIGIT.findall(value))
    return digits >= 3 or (digits > 0 and len(value) >= 6) or (bool(link) and len(value) >= 20)
