"""Chat spellings, contractions and near-synonyms, each with the context where it is safe."""

from engine.text.variants import Variants, group

VERBS = (
    "be|go|get|do|have|make|take|see|try|use|come|say|ask|know|need|play|eat|watch|join|help|"
    "check|look|find|give|keep|start|stop|leave|put|run|send|tell|talk|meet|call|buy|bring|wait|"
    "head|grab|miss|finish|fix|learn|read|write|add|move|stay|let|hang|pick|skip|hear|think|pay"
)
PRONOUNS = "me|you|u|him|her|us|them|it|the|my|your|ur|our|this|that"
VERB_NEXT = rf" (?:{VERBS})\b"
CLAUSE_NEXT = r" (?:i|you|u|we|he|she|they|it|the|my|there|that|of)\b"
ADJECTIVE_NEXT = (
    r" (?:good|nice|bad|hard|easy|tired|busy|happy|sorry|cool|helpful|useful|slow|fast|late|"
    r"funny|cute|excited|sad|weird|annoying|interesting|important|hot|cold|long|close|expensive)\b"
)
WORD_NEXT = r" [a-z]"
CLAUSE_ENDS = r" ?(?:[,.!?]|$)"
OPENS = r"(?<=^|[.!?] ?)"
NOT_A_NOUN = r"(?<!(?i:\b(?:a|an|the|this|that|what|which|some|any|one|every|same|of|your|my) ))"
# "Both of you are", "how I see it is" and "Sam and I will" do not contract.
TAKES_AN_OBJECT = "of|with|for|to|about|on|in|from|(?:see|do|fix|watch|read)(?:ing)?|get|use"
SUBJECT = rf"(?<!(?i:\b(?:{TAKES_AN_OBJECT}) )|(?:[A-Z]\w+|you) (?:and|or) )"
# In "how glad I am for you" and "where it is on the map" the verb stands for a missing word.
WHOLE = r"(?:(?<!(?i:\b(?:how \w+|where|who|as \w+ as|than) ))|(?=\w+ (?:will|\w+ \w+ing)\b))"
STRESSED = r"(?! (?:now|too|today|right now|and|or|but|at|when|if|though)\b| this,)"
NOT_PERFECT = r"(?! (?:been|got|had|gone|taken|become|come|happened|changed|\w+ (?:been|got))\b)"
PARTICIPLE_NEXT = (
    r" (?:been|got|never|already|just|always|also|had|seen|done|made|heard|found|\w{2,}[^e]ed)\b"
)
# "Pretending to have not seen" does not contract.
FINITE = r"(?<!\b(?:to|may|might|must|will|[cw]ould|should) )"
NOT_INVERTED = r"(?! (?:i|you|u|we|he|she|they|it|that|this|there|only)\b)"

# Each is written out, contracted and, where that is readable, without its apostrophe.
CONTRACTIONS = Variants(
    [
        *(
            group(f"{verb} not|{verb}n't|{verb}nt", FINITE, NOT_INVERTED)
            for verb in "do does did is are was were have has had could would should".split()
        ),
        group("cannot|can't|cant", after=NOT_INVERTED),
        group("will not|won't|wont", after=NOT_INVERTED),
        group("here is|here's|heres", r"(?<=^|[.!?,:] ?|\b(?:and|but|so) )", r" \S"),
        group("let us|let's|~lets", OPENS, r"(?! know) [a-z]"),
        *(
            group(forms, SUBJECT + WHOLE, STRESSED + r"(?<!will(?= not)) \S")
            for forms in (
                "I am|I'm|im",
                "you are|you're|youre",
                "we are|we're",
                "they are|they're|theyre",
                "I will|I'll|~ill",
                "we will|we'll",
                "you will|you'll",
                "they will|they'll",
                "it will|it'll",
            )
        ),
        *(
            group(forms, SUBJECT + WHOLE, STRESSED + NOT_PERFECT + r" \S")
            for forms in (
                "it is|it's|~its",
                "that is|that's|thats",
                "what is|what's|whats",
            )
        ),
        group(
            "there is|there's|theres",
            SUBJECT + WHOLE + r"(?<!(?i:\bevery(?:thing|one|body) ))",  # "everyone there is nice"
            STRESSED + NOT_PERFECT + r" \S",
        ),
        *(
            group(f"{who} have|{who}'ve|{who.lower()}ve", SUBJECT, PARTICIPLE_NEXT)
            for who in ("I", "you", "we", "they")
        ),
        group(
            "I would|I'd|~id", SUBJECT, r" (?:like|love|be|rather|prefer|say|go|just|have(?= \w))\b"
        ),
    ]
)

# Short for the first form, so that spelling one out changes nothing but the spelling.
SHORTHAND = [
    *map(
        group,
        (
            "you|u",
            "your|~ur|~yr",
            "you're|~ur",
            "yourself|urself",
            "please|pls|plz|plse",
            "people|ppl|pple",
            "tomorrow|tmr|tmrw|tml|tomo|tmw|2moro|2morrow",
            "tonight|tonite|2nite",
            "today|2day|tdy",
            "yesterday|ytd|yday",
            "night|nite",
            "what|wat|wut|wot|~wad",
            "what's|wats",
            "when|~wen",
            "where|whr",
            "about|abt|~bout",
            "with|wif|wit|wid",
            "that|dat|tat|tht",
            "this|dis",
            "just|jus|juz|jst",
            "already|alr|alrdy|oredi",
            "also|oso",
            "have|hav|hv|haf|hve",
            "should|shd|shld|shud",
            "would|wld|wud",
            "could|cld|cud",
            "good|gud|~gd",
            "great|gr8",
            "later|l8r|ltr",
            "before|b4",
            "really|rly|rlly",
            "probably|prolly|probs|~prob",
            "definitely|~def|defo",
            "something|smth|sth|smthg",
            "nothing|nth|nothin",
            "anyone|any1|anybody",
            "someone|some1|somebody",
            "sorry|sry|soz|sori",
            "though|tho",
            "through|thru",
            "until|till|til",
            "message|msg",
            "messages|msgs",
            "minutes|mins",
            "hours|hrs",
            "weekend|wkend|wknd",
            "birthday|bday",
            "picture|pic",
            "pictures|pics",
            "information|info",
            "congratulations|congrats|grats|gratz",
            "because|cuz|coz|bc|becoz|becos|bcuz|bcoz|bcos|cus|~cos|cz",
            "by the way|btw",
            "to be honest|tbh",
            "in my opinion|imo|imho",
            "let me know|lmk",
            "never mind|nvm|nevermind",
            "on my way|omw|otw",
            "as soon as possible|asap",
            "oh my god|omg",
            "right now|rn|atm",
            "be right back|brb",
            "as far as I know|afaik",
            "for your information|fyi",
            "in real life|irl",
            "I don't know|idk|i dont know|I dunno",
            "don't know|dunno|dono|duno",
            "don't|dun|dnt",
            "anyway|anyways",
            "around|ard|arnd",
            "thought|~tot|thot",
            "never|nvr|nv",
            "week|wk",
            "think|thk|thnk",
            "like|lyk",
            "friend|frnd|fren",
            "friends|frnds|frens",
            "house|hse",
            "remember|rmb|rmbr",
            "know|noe|knw|kno",
            "after|~aft|aftr",
            "enough|enuf|enuff",
            "everyone|every1",
            "everything|evrything|everythin",
            "okay|ok|okie|okey|oki|kk|~k",
            "all right|alright|aight",
        ),
    ),
    group("are|r", after=WORD_NEXT),
    group("and|~n|~&|~nd", r"(?<=[a-z] )", r" [a-z]{2}"),
    group("the|~d|~da|~e", r"(?<=[a-z] )", r" [a-z]{3}"),
    group("see|~c", after=r" (?:you|u|ya|if|how)\b"),
    group("be|~b", r"(?<=(?:will|'ll|to|can|should|would|might|may) )", WORD_NEXT),
    group("why|~y", after=r" (?:you|u|is|are|r|do|did|not|so)\b"),
    group("very|~v|~vry", after=ADJECTIVE_NEXT),
    group("because|~cause", NOT_A_NOUN, CLAUSE_NEXT),
    group("then|~den", after=rf"{CLAUSE_NEXT}|{CLAUSE_ENDS}"),
    group("going to|gonna|gunna|gona", after=VERB_NEXT),
    group("want to|wanna|wana|wan to|wan 2", after=VERB_NEXT),
    group("got to|gotta", r"(?<=(?:'ve|I|i|you|we) |^)", VERB_NEXT),
    group("trying to|tryna", after=VERB_NEXT),
    group("kind of|kinda", NOT_A_NOUN, WORD_NEXT),
    group("sort of|sorta", NOT_A_NOUN, WORD_NEXT),
    group("let me|lemme", after=rf"(?! know){VERB_NEXT}"),
    group("give me|gimme", after=WORD_NEXT),
    group("no problem|np|no prob|no worries", OPENS, CLAUSE_ENDS),
    group("thanks|thank you|thx|thanx|ty|thks|thnx|tks|thank u", OPENS, r"(?! to\b)"),
    group("thanks|thx|thanx|thks|thnx|tks", after=r"(?! to\b)"),
]

# A digit for a word reads as a number wherever the message holds another.
DIGIT_WORDS = [
    group("to|~2", r"(?<=[a-z] )", rf" (?:{VERBS}|{PRONOUNS})\b"),
    group("for|~4", r"(?<=[a-z] )", rf" (?:{PRONOUNS})\b"),
]

# A matter of taste: all are ordinary words.
SYNONYMS = Variants(
    [
        group("hi|hey|hello|yo|hiya|heya", OPENS),
        group("yes|yeah|yea|yep|yup|ya|yah|yeh|yeap", OPENS, rf"{CLAUSE_ENDS}|{CLAUSE_NEXT}"),
        group("no|nope|nah", OPENS, " ?,(?! thank)"),
        group("maybe|perhaps|mayb"),
        group("everyone|everybody"),
        group("really|very|super", r"(?<!(?:not|n't) )", ADJECTIVE_NEXT),
        group("a lot of|lots of"),
        group("a bit|a little|a little bit", after=ADJECTIVE_NEXT),
        group("can you|could you", OPENS),
        group("I think|I reckon|I believe", OPENS, CLAUSE_NEXT),
        group("I guess|I suppose", after=f"{CLAUSE_NEXT}|{CLAUSE_ENDS}"),
        group("I hope|hope", OPENS, r" (?:you|u|it|this|that|everyone|everything)\b"),
        group("do you want to|you want to|want to", OPENS, VERB_NEXT),
        group("does anyone|anyone", OPENS, r" (?:know|want|have|need|else)\b"),
        group("might|may", r"(?<=\b(?:I|i|it|we|It|We) )", VERB_NEXT),
        group("have to|need to", r"(?<=\b(?:I|i|we|We) )", VERB_NEXT),
        group("great|awesome", r"(?<=(?:\b(?:is|was|looks|sounds|be)|'s) )", CLAUSE_ENDS),
        group("pretty|quite|fairly", r"(?<=(?:\bis|\bwas|'s|'m|'re) )", ADJECTIVE_NEXT),
        group("even though|although", after=CLAUSE_NEXT),
        group("movie|film", r"(?<=\b(?:a|the|that|this) )"),
        group("a picture|a photo"),
        group(
            "see you|see ya|cya", OPENS, rf"{CLAUSE_ENDS}| (?:later|soon|then|there|tomorrow|at)\b"
        ),
    ]
)

SPELLINGS = Variants([*SHORTHAND, *DIGIT_WORDS])
_SHORTHAND = Variants(SHORTHAND)


def spell_out(sentence: str) -> str:
    return _SHORTHAND.swap(sentence, lambda _, owner: owner.forms[0])


def contract(sentence: str) -> str:
    return CONTRACTIONS.swap(sentence, lambda _, owner: owner.forms[1])


def expand_contractions(sentence: str) -> str:
    return CONTRACTIONS.swap(sentence, lambda _, owner: owner.forms[0])
