"""Ordering titles: likely, on the subject, true to the post's phrasing, and like the member's."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from engine.headline.job import TitleJob
from engine.headline.terms import stem, telling_terms, terms, tokens
from engine.rewrite.proposal import Wording
from engine.style.encoder import Encoder

# In the units of the model's mean log-probability of a token.
STYLE_WEIGHT = 0.3
LENGTH_WEIGHT = 0.25
SUBJECT_WEIGHT = 1.0
SPLICE_COST = 0.2
SEAM_COST = 0.16
NEW_FORM_COST = 0.15
OFF_SUBJECT_COST, LEAST_SUBJECT = 0.5, 0.25
# A question's grammar hangs on its first word, so a seam in it is likelier to be a fault.
QUESTION = regex.compile(r"(?i)(?!how (?:do i|to) )(?:wh\w+|how|is|are|was|can|do|does|should)\b")
# Titles drop these freely.
SKIPPED = frozenset("a an the my our your is are has have been will be".split())


class TitleRanker:
    def __init__(self, job: TitleJob, written: Sequence[Wording], encoder: Encoder) -> None:
        """What most of the `written` titles name is the subject, even if they failed a check."""
        self._job, self._encoder, post = job, encoder, job.post
        self._sentences = [set(terms(sentence)) for sentence in post.sentences]
        self._known, self._words = set(terms(post.text)), set(tokens(post.text))
        self._joints = {joint for sentence in post.sentences for joint in _joints(sentence)}
        about = [post.sentences[0], *(one.text for one in written)]
        self._subject = Counter(t for text in about for t in telling_terms(text) & self._known)

    def merits(self, wordings: Sequence[Wording]) -> dict[str, float]:
        if not wordings:
            return {}
        profile, merits = self._job.profile, dict[str, float]()
        vectors = self._encoder.encode([profile.manner.typed(one.text) for one in wordings])
        for (title, confidence, _), likeness in zip(wordings, vectors @ profile.mean, strict=True):
            merit = confidence + STYLE_WEIGHT * float(likeness) + self._fit(title)
            merits[title] = max(merit, merits.get(title, merit))
        return merits

    def _fit(self, title: str) -> float:
        covered = sum(self._subject[term] for term in telling_terms(title))
        subject = covered / max(self._subject.total(), 1)
        # "Report submitted" is not what a post about how to submit one says.
        new_forms = sum(
            1 + word.endswith("ed")
            for word in tokens(title)
            if word not in self._words and stem(word) in self._known
        )
        # Words that the post never has side by side may not parse. Those that it never has in one
        # sentence may also claim something new.
        seams = sum(joint not in self._joints for joint in _joints(title))
        splices = sum(
            not any({*pair} <= sentence for sentence in self._sentences)
            for pair in pairwise(term for term in terms(title) if term in self._known)
        )
        return (
            SUBJECT_WEIGHT * subject
            - OFF_SUBJECT_COST * (subject < LEAST_SUBJECT)
            - LENGTH_WEIGHT * abs(math.log(len(title.split()) / self._job.profile.manner.words))
            - SEAM_COST * seams * (3 if QUESTION.match(title) else 1)
            - NEW_FORM_COST * new_forms
            - SPLICE_COST * splices
        )


def _joints(text: str) -> list[tuple[str, str]]:
    return list(pairwise(stem(token) for token in tokens(text) if token not in SKIPPED))
