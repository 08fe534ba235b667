"""Where in a sentence a row of the table of plain phrases may apply."""

SUBJECT = r"I|you|we|they"
ADVERB = r"(?:(?:just|also|still|finally|recently|already|really) )?"
DETERMINER = r"the|my|your|our|his|her|their|this|these|those"
OBJECT = rf" (?:{DETERMINER}|an?|some\w*|any\w*|more|it|them|me|you|us|what|how|why|X\d+)\b"
CLAUSE = (
    rf" (?:{SUBJECT}|he|she|it|there)\b"
    r"| (?!is|was)(?:\S+ ){1,3}(?:is|are|was|were|will|has|have|had|must|can|[cw]ould"
    r"|should|may|might)"
)
# In "I regret that decision" and "I believe that", "that" opens no clause. It does before a plural
# or a name, and at the end of a long frame such as "please be aware that".
AFTER_THAT = (
    rf"{CLAUSE}| (?:{DETERMINER}|an?|all|no|(?:some|any|every)\w+|several"
    r"|[A-Z]\w+|\w\w+[^\Wisua]s)\b"
)
AFTER_A_FRAME = rf"{AFTER_THAT}|(?: [^\s,]+){{3}}"
FRAME_WORDS = 4
COMPARATIVE = r" (?:more|less|fewer|better|worse|(?!\w*(?:th|ev|ft|nd|ov|lt|ff|ns)er\b)\w{3,}er)\b"
VERB_DUE = (
    rf"(?<=(?i:\b(?:{SUBJECT}|will|would|can|could|should|must|please|\w+n't|\w+'ll"
    rf"|to) {ADVERB}))"
)
PAST_DUE = rf"(?<=(?<!(?i:have|has|had|n't|is|are|was|were) )\b(?:{SUBJECT}) {ADVERB})"
OPENS_A_CLAUSE = (
    r"(?<=^|; |^(?:Hi|Hello|Hey|Dear|Good) [\w ]+, |, (?:and|but|so) )"
    r"|(?<=^\w+, )(?!\w+(?: \w+){0,3},)"  # not the aside in "Sam, however, is late"
    r"|(?<=, )(?=(?:I|we|please|kindly|[cw]ould you)\b)"
)
AFTER_BE = (
    r"(?<=(?:\b(?:am|is|are|was|were|be|been|being|seem(?:s|ed)?)(?:n't)?|'m|'re|\b(?i:it|that)'s) "
    r"(?:(?:not|still|also|really|a bit|pretty|so|too) )?)"
)
GERUND = r" (?!(?:\w*thing|during|(?:b|st|sp)ring|morning|evening|king|wing)\b)[a-z]{2,}ing\b"
# "…, as the shop is shut" gives a reason. "…, as you know" and "…, as I was leaving" do not.
REPORTING = (
    r"kn[eo]w|sa(?:y|id)|see|goes|mention|discuss|agree|note|suggest|expect|request|turn|show|state"
    r"|call|found|put|promis|explain|describ|recall|remember|imagin|ask|hop|plan|predict|sure|t[eo]l"
)
A_REASON = (
    rf"(?!(?: [\w']+){{1,3}} (?:{REPORTING}))(?! \S+ (?:\S+ )?(?:was|were) \w+ing)"
    rf"(?: (?:{SUBJECT}|he|she|it|there|that|{DETERMINER})\b\S*(?: [^\s,]+){{2}}"
    r"| (?!(?:well|long|soon|far|much|many|if|though|of|an?|is|was|do\w*|did|for|in|with|to)\b)"
    r"(?:(?!as )\S+ ){1,6}(?:is|are|were|will|won't|has|have|can|may|might|tends?)\b)"
)
# The table's headings, and what must stand before and after a phrase under each.
CONTEXTS = {
    "anywhere": ("", ""),
    "at the start": (OPENS_A_CLAUSE, ""),
    "at the end of a clause": (
        "",
        r"[.!?]?$|, | (?:on|because|due|owing|today|tonight|tomorrow|\w+day)\b(?!')",
    ),
    "after a word": (r"(?<=\w )", r" \w"),
    "before a noun": ("", rf" (?:{DETERMINER}|\w+'s)\b"),
    "before a clause": ("", CLAUSE),
    "between a comma and a reason": (r"(?<=\w \w+, )", A_REASON),
    "before an -ing verb": ("", GERUND),
    "before a number": ("", r" (?:X?\d|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b)"),
    "before a comparative": ("", COMPARATIVE),
    "after a form of be": (AFTER_BE, ""),
    "as a verb": (VERB_DUE, ""),
    "as a verb with an object": (VERB_DUE, OBJECT),
    "in the past with an object": (PAST_DUE, OBJECT),
}


def after_that(form: str) -> str | None:
    """What must follow a phrase that ends in "that", whatever its heading."""
    if not form.endswith(" that"):
        return None
    return AFTER_A_FRAME if len(form.split()) >= FRAME_WORDS else AFTER_THAT
