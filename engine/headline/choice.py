"""From proposed titles to the three that are shown: check, rank, apply habits."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from engine.headline.check import TitleCheck
from engine.headline.extracts import extracts, first_words
from engine.headline.job import TitleJob
from engine.headline.manner import MAX_TITLE_CHARACTERS, in_sentence_case
from engine.headline.terms import terms
from engine.rewrite.check import copies_history
from engine.rewrite.proposal import Proposal, Wording
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Dropped, Rewrite
from engine.style.encoder import Encoder
from engine.style.habits.tally import avoided
from engine.text.english import looks_english

TITLES = 3
# The share of terms that two titles may have in common and still be a choice.
MOST_OVERLAP = 0.8
# In the units of the model's mean log-probability of a token.
STYLE_WEIGHT = 0.3
LENGTH_WEIGHT = 0.3
SPLICE_WEIGHT = 0.4

OWN_WORDS = "No written title passed the checks, so these are taken from the text's own words."
NOT_ENGLISH = "Titles are written only in English, so these are taken from the text's own words."
TOO_SHORT = "The text is too short for more titles than this."
CUT = f"Only the first {MAX_DRAFT_CHARACTERS:,} characters of the text were read."


def choose_titles(job: TitleJob, proposal: Proposal, encoder: Encoder) -> Rewrite:
    post, check, attempt = job.post, TitleCheck(job.post), job.request.attempt
    passed, dropped = [], []
    for written, confidence in (w for passage in proposal.passages for w in passage.wordings):
        title = in_sentence_case(written, post)
        if fault := check.fault(title) or _personal_fault(title, job):
            dropped.append(Dropped(written, fault))
        else:
            passed.append(Wording(title, confidence))
    wanted = TITLES * (attempt + 1)
    titles = _different(_best_first(passed, job, encoder))
    if len(titles) < wanted:
        cut = (in_sentence_case(extract, post) for extract in extracts(post))
        titles = _different([*titles, *(title for title in cut if not check.fault(title))])
    if len(titles) < TITLES:
        titles = _different([*titles, first_words(post)])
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


def _best_first(wordings: Sequence[Wording], job: TitleJob, encoder: Encoder) -> list[str]:
    if not wordings:
        return []
    manner = job.profile.manner
    likeness = encoder.encode([manner.typed(one.text) for one in wordings]) @ job.profile.mean
    sentences = [set(terms(sentence)) for sentence in job.post.sentences]

    def merit(place: int) -> float:
        title, confidence = wordings[place]
        # Words that the post never has in one sentence may make a claim that it does not.
        splices = sum(
            not any({*pair} <= sentence for sentence in sentences)
            for pair in pairwise(term for term in terms(title) if any(term in s for s in sentences))
        )
        return (
            confidence
            + STYLE_WEIGHT * float(likeness[place])
            - LENGTH_WEIGHT * abs(math.log(len(title.split()) / manner.words))
            - SPLICE_WEIGHT * splices
        )

    return [wordings[place].text for place in sorted(range(len(wordings)), key=merit, reverse=True)]


def _different(titles: Iterable[str]) -> list[str]:
    kept: dict[str, set[str]] = {}
    for title in titles:
        mine = set(terms(title)) or {title}
        if all(len(mine & other) / len(mine | other) < MOST_OVERLAP for other in kept.values()):
            kept[title] = mine
    return list(kept)
