"""Secrets and contact details, taken out of a stored text before any model sees it."""

import re

REDACTED = "[redacted]"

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
_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})*\.[^\W\d_]{2,}")


def redact(text: str) -> str:
    return _EMAIL.sub(REDACTED, _KEYS.sub(REDACTED, text))
