"""Take what must not change out of a text, leaving one private-use character for each span."""

from dataclasses import dataclass

import regex

FIRST_SPAN_MARK = 0xF0000
FIRST_EMOJI_MARK = 0x100000
MARKS = r"\U000F0000-\U0010FFFF"
EMOJI_MARKS = r"\U00100000-\U0010FFFF"
MARK = regex.compile(f"[{MARKS}]")

EMOJI = r"""
    <a?:\w+:\d+> | (?<![\w:]):[a-z_+][a-z0-9_+-]{1,40}:(?![\w:])
  | (?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[\d\#*]\uFE0F?\u20E3)\X
  | (?:(?<![\d:(]) (?:[:;]['-]?(?:\)+|\(+) | [:;]-?[DPp])
      | (?<!\S)(?:[:=]-?[/|OoSsc3*\]] | =[()DPp] | [xX]D+ | </?3+ | \(: | T[._]T | [oO0]_[oO0])
      | \^[_.-]?\^ | -[_.]+- | >[_.]?< )(?![\w/\\])
  | ¯\\+_\(ツ\)_/¯
"""
SPANS = r"""
    (?s:```.*?(?:```|\Z)) | ``[^\n]+?`` | `[^`]+`
  | (?s:\|\|.+?\|\|)
  | (?ms:^>>>[ ].*) | (?m:^(?:>[ ]|&gt;)[^\r\n]*)              # someone else's words
  | \[[^\[\]\n]+\]\((?:[^()\s]|\([^()\s]*\))+\)
  | <(?!a?:\w+:\d+>)(?:/[\w -]+:\d+|[^<>\s]+)>
  | (?:\b[a-z][a-z+]{1,12}://|\bwww\.)(?:\([^()\s]*\)|[^\s<>])+(?<![.,!?;:'"])
  | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
  | (?<![\w&])[@\#]\w(?:[\w.-]*\w)?(?!\uFE0F)
  | (?<!\w)"[^"\n]+" | “[^“”\n]+” | (?<!\S)'[^'\s][^'\n]*'(?!\w)
  | (?<![\w*])(?P<stars>\*{1,3})[^*\s][^*\n]*(?P=stars)
  | (?<!\w)(?P<bars>_{1,2}|~~)[^_~\s][^_~\n]*(?P=bars)(?!\w)
"""
PROTECTED = regex.compile(f"{SPANS} | [{MARKS}] | (?P<emoji>{EMOJI})", regex.VERBOSE)
# Text pasted from a page or a document has these. One beside a number is there on purpose.
NO_BREAK_SPACE = regex.compile(r"(?<!\d)\xa0(?!\d)")
CURLY_CONTRACTION = regex.compile(r"(?i)(?<=[a-z])’(?=(?:s|t|m|d|ll|re|ve)\b)")


@dataclass(frozen=True)
class Protected:
    text: str
    spans: dict[int, str]

    def restore(self, text: str) -> str:
        return text.translate(self.spans)

    def protect_rewording(self, text: str) -> str:
        """Another text under the same marks. A span that this one lacks gets a mark of its own."""
        unused = dict(self.spans)

        def mark(match: regex.Match[str]) -> str:
            code = next((code for code, span in unused.items() if span == match[0]), None)
            if code is None:
                return chr((FIRST_EMOJI_MARK if match["emoji"] else FIRST_SPAN_MARK) + 0xFFFD)
            del unused[code]
            return chr(code)

        return straighten(PROTECTED.sub(mark, text))


def protect(text: str) -> Protected:
    spans: dict[int, str] = {}

    def mark(match: regex.Match[str]) -> str:
        code = (FIRST_EMOJI_MARK if match["emoji"] else FIRST_SPAN_MARK) + len(spans)
        spans[code] = match[0]
        return chr(code)

    return Protected(PROTECTED.sub(mark, text), spans)


def straighten(text: str) -> str:
    """With plain spaces, and plain apostrophes in contractions, as the tables and models know."""
    text = NO_BREAK_SPACE.sub(" ", text) if "\xa0" in text else text
    return CURLY_CONTRACTION.sub("'", text) if "’" in text else text
