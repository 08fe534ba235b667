"""Model-written lists of words that show how someone writes, whatever they write about."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


FUNCTION_WORDS = _words("""
    a about above across after again against all almost along already also although always am among
    an and another any anybody anyone anything anywhere are around as at away back be because been
    before behind being below besides between both but by can cannot could did do does doing done
    down during each either else enough even ever every everybody everyone everything few for from
    get gets getting go going gone got had has have having he hence her here hers him himself his
    how however i if in indeed inside instead into is it its itself just later least less let like
    lot lots many may me might mine more most much must my myself need neither never next no nobody
    none nor not nothing now of off often on once one only onto or other others otherwise our ours
    out over own per rather same several shall she should since so some somebody somehow someone
    something sometimes somewhere soon still such than that the their them then there therefore
    these they this those though through thus till to today together tomorrow tonight too towards
    under unless until up upon us very via want was we were what whatever when whenever where
    whereas whether which while whilst who whom whose why will with within without would yes yet
    you your yours yourself
""")

DISCOURSE_WORDS = _words("""
    absolutely actually agreed alright amazing anyhow anyway anyways apologies apparently appreciate
    awesome basically believe bit bro buddy bye certainly cheers cool correct crap damn dang dear
    definitely dude especially essentially exactly fine folks fuck fucking generally glad good gosh
    great guess guys hello hey hi honestly hope hopefully kindly know likely literally man mate
    maybe mean nah neat nice nope obviously oh okay okey perfect perhaps personally please possibly
    pretty probably quite really regards right seems seriously shit simply sir sorry stuff super
    suppose sure sweet thank thanks thing things think totally true unfortunately usually wait weird
    welcome well whoa woah wonder wondering wow yea yeah yep yup yay
""")

SHORT_FORMS = _words("""
    abt afaik aint b bc bcoz becoz becuz brb btw cos coz cuz cya da dat dis dunno fyi gimme gonna
    gotcha gotta idc idk iirc imho imma imo irl k kinda kk lemme n ngl np nvm omg outta pls plz
    ppl probs prolly r rly rn smth sorta sry sth tbh thanx thnx tho thru thx til tmr tmrw ty u ur
    wanna wat wtf wut y ya yall
""")

CONTRACTIONS = {
    **{
        f"{verb} not": f"{verb}n't"
        for verb in _words("are could did do does had has have is should was were would")
    },
    **{f"{who} is": f"{who}'s" for who in _words("he here it she that there what where who")},
    **{f"{who} are": f"{who}'re" for who in _words("they we you")},
    **{f"{who} have": f"{who}'ve" for who in _words("could i should they we would you")},
    **{f"{who} will": f"{who}'ll" for who in _words("he i it she that they we you")},
    **{f"{who} would": f"{who}'d" for who in _words("he i she they we you")},
    "i am": "i'm",
    "can not": "can't",
    "will not": "won't",
    "let us": "let's",
}

# Without its apostrophe, each of these is another word.
_AMBIGUOUS = _words("hell its lets shed shell wed well were")
BARE_CONTRACTIONS = frozenset(form.replace("'", "") for form in CONTRACTIONS.values()) - _AMBIGUOUS

MANNER_WORDS = (
    FUNCTION_WORDS | DISCOURSE_WORDS | SHORT_FORMS | BARE_CONTRACTIONS | {*CONTRACTIONS.values()}
)
