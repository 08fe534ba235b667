"""From proposed titles to the three that are shown: check, rank, apply habits."""

from itertools import islice

from engine.headline.check import TitleCheck
from engine.headline.extracts import extracts, first_words
from engine.headline.job import TitleJob
from engine.headline.manner import MAX_TITLE_CHARACTERS, in_sentence_case
from engine.headline.rank import TitleRanker
from engine.headline.terms import terms
from engine.rewrite.check import copies_history
from engine.rewrite.proposal import Proposal, Wording
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Dropped, Rewrite
from engine.style.encoder import Encoder
from engine.style.habits.tally import avoided
from engine.text.english import looks_english

TITLES = 3
OVERLAP_COST = 0.75

OWN_WORDS = "No written title passed the checks, so these are taken from the text's own words."
NOT_ENGLISH = "Titles are written only in English, so these are taken from the text's own words."
TOO_SHORT = "The text is too short for more titles than this."
CUT = f"Only the first {MAX_DRAFT_CHARACTERS:,} characters of the text were read."


def choose_titles(job: TitleJob, proposal: Proposal, encoder: Encoder) -> Rewrite:
    post, check, attempt = job.post, TitleCheck(job.post), job.request.attempt
    proposed, passed, dropped = proposal.passages[0].wordings, [], []
    for written, confidence, _ in proposed:
        title = in_sentence_case(written, post)
        if fault := check.fault(title) or _personal_fault(title, job):
            dropped.append(Dropped(written, fault))
        else:
            passed.append(Wording(title, confidence))
    wanted = TITLES * (attempt + 1)
    cut = (Wording(in_sentence_case(text, post), merit) for text, merit, _ in extracts(post))
    sound = list(islice((one for one in cut if not check.fault(one.text)), 2 * wanted))
    titles = _varied(TitleRanker(job, proposed, encoder).merits([*passed, *sound]), wanted)
    start = first_words(post)
    if len(titles) < TITLES and terms(start) not in map(terms, titles):
        titles.append(start)
    turns = range(wanted - TITLES, wanted - TITLES + min(TITLES, len(titles)))
    typed = (job.profile.manner.typed(titles[turn % len(titles)]) for turn in turns)
    text, *others = (title[:MAX_TITLE_CHARACTERS] for title in typed)

    notices = list(proposal.notices)
    if not passed:
        notices.append(OWN_WORDS if looks_english(post.opening) else NOT_ENGLISH)
    if len(titles) < TITLES:
        notices.append(TOO_SHORT)
    if len(job.request.text.strip()) > MAX_DRAFT_CHARACTERS:
        notices.append(CUT)
    return Rewrite(text, tuple(others), tuple(notices), tuple(proposal.examples), tuple(dropped))


def _personal_fault(title: str, job: TitleJob) -> str | None:
    if copies_history(job.post.text, title, job.profile):
        return "copies a stored title"
    if avoided(title, job.request.avoid) - avoided(job.post.text, job.request.avoid):
        return "has a word that the member avoids"
    return None


def _varied(merits: dict[str, float], count: int) -> list[str]:
    """Best first, but a title loses by its likeness to those before it."""
    left = {title: set(terms(title)) for title in merits}
    chosen: dict[str, set[str]] = {}

    def worth(title: str) -> float:
        mine = left[title]
        shared = max(
            (len(mine & other) / len(mine | other) for other in chosen.values()), default=0
        )
        return merits[title] - OVERLAP_COST * shared**2

    while left and len(chosen) < count:
        best = max(left, key=worth)
        chosen[best] = left[best]
        left = {title: mine for title, mine in left.items() if mine != chosen[best]}
    return list(chosen)
