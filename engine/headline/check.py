"""Which titles may be shown: those that say nothing which the post does not.

A title leaves most of a post out, so the rewriter's check for the same meaning cannot judge it.
"""

from itertools import pairwise

import regex

from engine.headline.manner import MAX_TITLE_CHARACTERS
from engine.headline.post import Post
from engine.headline.terms import DANGLING, NEGATORS, is_content, stem, telling_terms, terms, tokens
from engine.rewrite.facts import days
from engine.text.protect import protect

# They say what kind of post it is, and nothing of its subject.
FRAMING = frozenset(
    terms(
        "help question advice tips ideas suggestions recommendations thoughts feedback looking "
        "need wanted way fix stop keep make use find know best good problem issue reminder"
    )
)
SALE = frozenset(terms("selling sale sell wts"))
PRICE = regex.compile(r"[$£€]\d|\d ?(?:[$£€]|euros?|bucks|quid|obo)")
TROUBLE = frozenset(
    terms(
        "stop fail failure broken broke break stuck missing gone lost error bug issue problem help "
        "trouble wrong empty cancel cancelled off closed banned disabled ignore refuse crash"
    )
)
WORKING = frozenset(terms("working"))
STOPPING = frozenset(terms("stop"))
CALLED_OFF = regex.compile(r"(?i)\b(?:cancel\w*|postpon\w+|called off|resched\w+|delayed)\b")
CLAUSE_END = regex.compile(r"[,;:.?!](?: |\Z)| (?:but|and|so|because|when|if|although) ")
# A report often names what does work, for contrast.
UNAFFECTED = regex.compile(
    r"(?i)(?<!n'?t |not |never |nothing )\b(?:works|worked|(?:is|are|was|runs?|looks?|seems?) "
    r"(?:fine|ok|okay|normal|right)|without (?:any )?(?:issues?|problems?))\b"
)
# "to Friday" and "from Friday" are different facts.
DIRECTIONS = frozenset("from to until till before after under over since".split())
AUXILIARIES = frozenset("cant cannot dont doesnt didnt wont".split())
SUBORDINATE = frozenset("if and or but because even although says".split())
NEARBY = 4


class TitleCheck:
    def __init__(self, post: Post) -> None:
        self._post, self._tokens = post, tokens(post.text)
        self._stems = [stem(token) for token in self._tokens]
        self._known = {*self._stems, *FRAMING}
        if SALE & self._known or PRICE.search(post.text):
            self._known |= SALE
        self._denied, self._affirmed = _polarity(post.text)
        self._is_negative = bool(NEGATORS & {*self._tokens} or TROUBLE & {*self._stems})
        self._unaffected = _unaffected(post)
        self._subjects = telling_terms(post.text) or {*self._stems}
        self._pairs = {*pairwise(self._tokens)}
        if self._is_negative:
            self._known |= WORKING

    def fault(self, title: str) -> str | None:
        found = tokens(title)
        if len(title) > MAX_TITLE_CHARACTERS:
            return "is too long for a thread's name"
        if not terms(title) or _is_garbled(title, found) or self._is_misjoined(found):
            return "is not a whole phrase"
        if any(span not in self._post.text for span in _links(title)):
            return "adds a link, mention or emoji"
        if new := [term for term in terms(title) if term not in self._known]:
            return "adds a number" if new[0][0].isdigit() else "adds a name or a claim"
        if not {*terms(title)} & self._subjects:
            return "names nothing of the text"
        if {*terms(title)} & self._unaffected and not UNAFFECTED.search(title):
            return "blames what the text says is fine"
        if self._misplaces_value(title, found):
            return "misplaces a number or a day"
        return "reverses the text" if self._reverses(title, found) else None

    def _is_misjoined(self, found: list[str]) -> bool:
        """A small model writes "doesn't syncing" and "can't calculators"."""
        return any(
            (negator, word) not in self._pairs
            and stem(word) not in WORKING
            and (
                word.endswith(("ing", "ed", "s"))
                if negator in AUXILIARIES
                else negator == "no" and word.endswith(("ing", "ed"))
            )
            for negator, word in pairwise(found)
        )

    def _misplaces_value(self, title: str, found: list[str]) -> bool:
        """Each number stays with what it counts, and each number or day with its direction."""
        if any(price not in self._post.text for price in regex.findall(r"[$£€]\d+|\d+%", title)):
            return True
        for before, token, after in zip(["", *found], found, [*found[1:], ""], strict=False):
            if not (token[0].isdigit() or days(token)):
                continue
            places = [place for place, known in enumerate(self._stems) if known == stem(token)]
            leads = {self._tokens[place - 1] if place else "" for place in places}
            if before in DIRECTIONS and before not in leads and leads <= DIRECTIONS:
                return True
            near = {s for p in places for s in self._stems[max(p - NEARBY, 0) : p + NEARBY + 1]}
            beside = {stem(word) for word in (before, after) if word and is_content(word)}
            if token[0].isdigit() and beside and not beside & near:
                return True
        return False

    def _reverses(self, title: str, found: list[str]) -> bool:
        denied, affirmed = _polarity(title)
        if NEGATORS & {*found}:
            # The post may deny it in other words, as "stopped responding" does.
            return not all(map(self._may_deny, denied)) or not self._is_negative
        # Of something called off, a title may give only that day, and must say that it is off.
        notices = " ".join(filter(CALLED_OFF.search, self._post.sentences))
        if notices and _times(title) - (_times(notices) if CALLED_OFF.search(title) else set()):
            return True
        if not denied <= self._denied | WORKING and STOPPING & self._affirmed:
            return not title.endswith("?")  # it stops something else than the post does
        only_denied = self._denied - self._affirmed | WORKING - self._affirmed
        asks_or_complains = title.endswith("?") or TROUBLE & affirmed - only_denied
        return bool(affirmed & only_denied) and not asks_or_complains

    def _may_deny(self, term: str) -> bool:
        clauses = [c for c in CLAUSE_END.split(self._post.text) if term in terms(c)]
        return (
            not clauses
            or term in WORKING
            or any(NEGATORS & {*tokens(clause)} or TROUBLE & {*terms(clause)} for clause in clauses)
        )


def _polarity(text: str) -> tuple[set[str], set[str]]:
    """The terms that follow a negation or "stop", and all the others."""
    denied, affirmed = set[str](), set[str]()
    for clause in CLAUSE_END.split(text):
        denying = False
        for token in tokens(clause):
            if token in NEGATORS or stem(token) in STOPPING:
                denying = True
                affirmed.add(stem(token))
            elif is_content(token) and token not in ("longer", "able", "seem", "more"):
                (denied if denying else affirmed).add(stem(token))
                denying = False
    return denied, affirmed


def _times(text: str) -> set[str]:
    return {*days(text.lower()), *regex.findall(r"\d+|\b(?:today|tonight)", text.lower())}


def _unaffected(post: Post) -> set[str]:
    """The terms that occur only where the post says that something works."""
    fine, rest = set[str](), set[str]()
    for sentence in post.sentences:
        *earlier, last = regex.split(r",? (?:but|(?:even |al)?though) ", sentence)
        for part in (*earlier, last):
            works = UNAFFECTED.search(part)
            # In "Export works in Chrome but not in Safari", the subject belongs to both halves.
            start = len(part) if not works else works.start() if part in earlier else 0
            rest.update(terms(part[:start]))
            fine.update(terms(part[start:]))
    return fine - rest - FRAMING - WORKING if rest else set()


def _is_garbled(title: str, found: list[str]) -> bool:
    named = [term for term in terms(title) if len(term) > 2 and term.isalpha()]
    return (
        (found[-1] in DANGLING and not title.endswith("?") and title.split()[-1].islower())
        or found[-1] in ("and", "or", "the", "my")
        or (found[0] in SUBORDINATE and "," not in title)
        or any(one == other and one.isalpha() for one, other in pairwise(found))
        or len(set(named)) < len(named) - (len(found) > 8)
        or title.count("(") != title.count(")")
        or title.count('"') % 2 == 1
    )


def _links(title: str) -> list[str]:
    return [span for span in protect(title).spans.values() if span[0] not in "\"'“"]
