"""Slips of grammar or sense that a familiar change of words can cause around it."""

import regex

NO_PARTICIPLE = (
    "came|went|saw|took|gave|ate|did|didn't|ran|began|chose|wrote|spoke|broke|forgot|knew|showed"
    "|woke|rose|fell|drove|grew|threw|flew|beat|wake|get|give|take|make"
)
ADVERB = r"(?:just|already|not|never|again|once \w+|\w+ly)"
PERFECT = r"(?:'ve|\b(?:have|has|had|having|been|be))(?:n't)?"
# By an example of each.
SLIPS = {
    "I've just came": rf"{PERFECT} (?:{ADVERB} )?(?:{NO_PARTICIPLE})\b",
    "a apple, an pear": r"\b(?:a (?!one\b|eu)[aeio]\w+|an [^\Waeiouh\d]\w\w+)",
    "an a bit later start": r"\b(?:an?|the|my|your|our|its|their|any) an? \w",
    "how pretty late": r"(?<!-)\b(?:very|too|more|most|how|as) (?:really|pretty|a bit|a lot) \w",
    "more nice than": r"\b(?:more|most) (?:easy|hard|nice|big|good|bad|cheap) (?:to|than)\b",
    "the most funny clip": r"\bthe most (?:funny|easy|happy|nice|big|cheap|hard)\b",
    "thanks for everyone who came": r"\bthanks for (?:every(?:one|body)|all of you|those) who\b",
    "everyone have": r"(?<!do(?:es)? |did )\b\w+one (?:taking part |who )?(?:have|are|were)\b",
    "is there any limits": r"\bis there any (?:\w+ )?(?!news)\w{3,}[^\Wisu]s\b",
    "could it has been": r"\b(?:[cw]ould|can|will|should|does|did) (?:\w+ ){1,3}(?:has|is) been\b",
    "I'm totally agree": r"(?:'m|'re|\bam|\bare) (?:\w+ly )?(?:dis)?agree\b",
    "Everyone to download it": r"^(?:everyone|i|we|you) to\b",
    "does anyone familiar": r"\bdoes \w+one (?:familiar|aware|able|interested|free)\b",
    "can't wait to learning": r"\b(?:wait|want|need) to \w{3,}ing\b",
    "could you to feed": r"\b(?:could|can|would) you to\b",
    "can't make it the raid": r"\bmake it (?:\w+'s|the|a|my|your|our) ",
    "yesterday night": r"\byesterday night\b",
    "get in touch Marek": r"\bin touch (?:(?-i:[A-Z][a-z]+)|me|us|them|the|my|your)\b",
    "get there at the gate": r"\bget t?here (?:at|in|to) the\b",
    "before the plan being ready": r"\bbefore (?:the|my|your|our|it|this)(?: \w+){0,2} being\b",
    "more than I meant": r"\bthan \w+ meant\b(?! to\b)",
    "a higher pay": r"\ban? (?:\w+ )?(?:pay|money|info|stuff|advice)\b(?! (?:rise|raise|cut))",
    "I forgot, and sorry for that": r"\band sorry (?:for|about) (?:that|it|this)\b",
    "I'll get twenty minutes late": r"\bget (?:[\w-]+ ){1,2}(?:minutes|hours?) (?:late|early)\b",
    "if you could help when you can": r"\bif you could\b.*\bwhen you can\b",
    "make sure it is still locked": r"\b(?:make |en)sure\b[^,]*(?:\bis|\bare|'s|'re) still\b",
    "we're looking into, so wait": r"(?:'m|'re|\bis|\bare) looking into(?:[.,!]|$)",
    "thanks for helping while I'm away": r"\bthank[^,]* while I'm away\b",
    "the the": r"\b(?P<word>\w+) (?P=word)\b",
}
# Flan-T5 makes these too. The table of phrases has the same words only where they are right.
MODEL_SLIPS = {
    "sorry about losing your dog": r"\bsorry (?:about|for) losing\b",
    "can't wait to hook up": r"\bhook(?:s|ed|ing)? up\b",
    "the car won't be open": r"\b(?:is|are|be|still|'s|n't) open\b",
    "no way to advertise here": r"^no way\b",
    "we're back to the café": r"(?:'m|'re|\bis) back to (?:the|my|our)\b",
    "I get the worry": r"\bthe worry\b",
    "a hard situation": r"\bhard (?:situation|circumstance|person|people|customer|client|child)",
    "it doesn't let questions": r"(?:n't|\bnot) let (?!this|us)\w+s\b(?! (?:in|out|go|be)\b)",
    "A keyboard? Under $80": r"[.?!] \w",
    "hard work and hard work": r"\b(?P<words>\w+(?: \w+)?) and (?P=words)\b",
}
SLIP = regex.compile("|".join(SLIPS.values()), regex.IGNORECASE)
ANY_SLIP = regex.compile("|".join((SLIPS | MODEL_SLIPS).values()), regex.IGNORECASE)
COMMA = regex.compile(r"(?<=([\w']+)),(?= ([\w']+))")
OPENING = regex.compile(r"(The|My|Our|Your) (\w+)")
FIRST_WORD = regex.compile(r"\w+")
CAPITAL = regex.compile(r"(?<=, )[A-Z][a-z]+")  # on a new word, it cannot mark a name
STRESSED = regex.compile(r"\b[A-Z]{2,}\b")
ARTICLE = regex.compile(r"\b(\w+) (the|an?) (\w+)")


def breaks_grammar(source: str, text: str, slip: regex.Pattern[str] = ANY_SLIP) -> bool:
    return len(slip.findall(text)) > len(slip.findall(source))


def mended(source: str, text: str) -> str:
    """Words that stay neighbours keep what stood between them: no "that's, fine", "rest of day"."""
    for before, article, after in ARTICLE.findall(source, overlapped=True):
        if f"{before} {after}" in text:  # or each would compile a pattern
            text = regex.sub(rf"\b{before} {after}\b", f"{before} {article} {after}", text)
    opening, first = OPENING.match(source), FIRST_WORD.match(text)
    if opening and first and first[0].lower() == opening[2].lower():
        text = opening[0] + text[first.end() :]
    text = CAPITAL.sub(lambda at: at[0] if at[0] in source else at[0].lower(), text)
    for stressed in STRESSED.findall(source):
        if stressed not in text:
            text = regex.sub(rf"(?i)\b{stressed}\b", stressed, text, count=1)
    spaced = f" {source.lower()}"
    return COMMA.sub(lambda at: "" if f" {at[1]} {at[2]}".lower() in spaced else ",", text)
