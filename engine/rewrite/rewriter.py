"""The one path of every request: protect, propose, check, apply habits, rank."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.errors import LikemeError
from engine.headline.choice import choose_titles
from engine.headline.flan import TitleProposer
from engine.headline.job import TitleJob, title_job
from engine.headline.profiles import TitleProfiles
from engine.models import MEANING, prepare_together, wording_model
from engine.rewrite.check import copies_history, has_stray_word, meaning_faults
from engine.rewrite.facts import changed_fact
from engine.rewrite.flan import FlanProposer
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.proposal import Job, Passage, Proposal, Proposer, ProposerFor, Wording
from engine.rewrite.rank import Ranker
from engine.rewrite.request import Dropped, Method, Request, Rewrite, Task
from engine.rewrite.server_models import ServerModels
from engine.settings import Settings
from engine.style.habits.tally import avoided
from engine.style.profiles import Profiles
from engine.text.canonical import canonical
from engine.text.english import looks_english, words
from engine.text.protect import protect, straighten
from engine.ticl.proposer import TiclProposer

FEW_TEXTS = 20
NOT_ENGLISH = "Only English is reworded, so this keeps its words and takes just your punctuation."
KEPT_WORDING = "No rewording passed the checks{where}, so the draft's words stay, with your habits."
STILL_LEARNING = "This is a cautious rewrite from only {count} of your messages. More will help."


@dataclass
class Shortlist:
    """One passage's wordings on their way through the meaning check."""

    passage: Passage
    waiting: list[Wording]  # best first
    wanted: int
    dropped: list[Dropped]
    passed: list[str] = field(default_factory=list)

    def choice(self, turn: int) -> str:
        return self.passed[turn % len(self.passed)] if self.passed else self.passage.original


class Rewriter:
    def __init__(self, settings: Settings, profiles: Profiles, rag: Proposer | None = None) -> None:
        """`rag` takes Flan-T5's place, for comparisons."""
        self._settings, self._profiles, self._rag = settings, profiles, rag
        self._loading = threading.Lock()
        self._title_profiles = TitleProfiles(profiles)
        self.local: dict[Task, ProposerFor[Any]] = {}
        self._ticl = TiclProposer(settings, profiles.store, self.local)

    def warm(self, task: Task = "restyle") -> None:
        """Load a task's models. The first time on a machine, download and convert them."""
        if task in self.local:  # without waiting for the other task's
            return
        settings, store, most = self._settings, self._profiles.store, self._settings.models_loaded
        with self._loading:
            if task in self.local:
                return
            if task == "headline":
                self.local[task] = ServerModels(TitleProposer(settings), store, most, task)
            else:
                prepare_together([wording_model(settings), MEANING], settings.cache)
                self.meaning = MeaningModel(settings)
                self.local[task] = self._rag or ServerModels(FlanProposer(settings), store, most)

    def restyle(self, request: Request) -> Rewrite:
        (result,) = self.restyle_many([request])
        if isinstance(result, LikemeError):
            raise result
        return result

    def restyle_many(self, requests: Sequence[Request]) -> list[Rewrite | LikemeError]:
        """In order. The models run once over all of them, which is quicker than one by one."""
        results: dict[Request, Rewrite | LikemeError] = {}
        jobs: dict[tuple[Task, Method], list[Any]] = {}
        for request in dict.fromkeys(requests):
            try:
                job = self._job(request)
                jobs.setdefault((request.task, request.method), []).append(job)
            except LikemeError as error:
                results[request] = error
        for (task, method), batch in jobs.items():
            proposals = (self._ticl if method == "ticl" else self.local[task]).propose(batch)
            rewrites = (self._title if task == "headline" else self._rewrite)(batch, proposals)
            results.update(zip((job.request for job in batch), rewrites, strict=True))
        return [results[request] for request in requests]

    def _job(self, request: Request) -> Job:
        who = request.guild, request.member
        if request.task == "headline":
            job: Job = title_job(request, self._title_profiles.get(*who))
        else:
            draft = protect(request.text.strip())
            job = Job(
                request, self._profiles.get(*who), replace(draft, text=straighten(draft.text))
            )
        self.warm(request.task)  # only now, so that a mistyped name does not wait for a download
        if request.method == "ticl":
            self._ticl.require(request)
        return job

    def _title(self, jobs: list[TitleJob], proposals: list[Proposal]) -> list[Rewrite]:
        return [
            choose_titles(job, proposal, self._profiles.encoder)
            for job, proposal in zip(jobs, proposals, strict=True)
        ]

    def _rewrite(self, jobs: list[Job], proposals: list[Proposal]) -> list[Rewrite]:
        rankers = [Ranker(job, self._profiles.encoder) for job in jobs]
        shortlists = [
            [shortlist(passage, job, proposal, ranker) for passage in proposal.passages]
            for job, proposal, ranker in zip(jobs, proposals, rankers, strict=True)
        ]
        self._check_meaning([one for several in shortlists for one in several])
        return [finish(*parts) for parts in zip(jobs, proposals, rankers, shortlists, strict=True)]

    def _check_meaning(self, shortlists: list[Shortlist]) -> None:
        """Best first and no further than needed, since this model costs as much as Flan-T5."""
        while turn := [
            (one, one.waiting.pop(0))
            for one in shortlists
            for _ in range(min(len(one.waiting), one.wanted - len(one.passed)))
        ]:
            pairs = [(one.passage.original, wording.text) for one, wording in turn]
            least = [wording.least_sameness for _, wording in turn]
            faults = meaning_faults(self.meaning, pairs, least)
            for (one, (text, *_)), fault in zip(turn, faults, strict=True):
                if fault is None:
                    one.passed.append(text)
                else:
                    one.dropped.append(Dropped(text, f"changes {fault}"))


def quick_fault(original: str, text: str, job: Job, proposal: Proposal) -> str | None:
    """The checks that need no model."""
    if fact := changed_fact(original, text):
        return f"changes {fact}"
    if has_stray_word(original, text, proposal.examples, job.profile):
        return "has a stray word"
    if copies_history(job.draft.text, text, job.profile):
        return "copies a stored message"
    if avoided(text, job.request.avoid) - avoided(original, job.request.avoid):
        return "has a word that the member avoids"
    return None


def shortlist(passage: Passage, job: Job, proposal: Proposal, ranker: Ranker) -> Shortlist:
    distinct: dict[str, Wording] = {}
    dropped = []
    for wording in ranker.wordings(passage.wordings):
        if fault := quick_fault(passage.original, wording.text, job, proposal):
            dropped.append(Dropped(wording.text, fault))
        else:
            # Of two ways to the same words, the less doubtful one counts.
            key = " ".join(words(canonical(wording.text)))
            first = distinct.get(key, wording)
            least = min(first.least_sameness, wording.least_sameness)
            distinct[key] = first._replace(least_sameness=least)
    wanted = 1 + job.request.attempt + job.request.alternatives
    return Shortlist(passage, list(distinct.values()), wanted, dropped)


def finish(job: Job, proposal: Proposal, ranker: Ranker, shortlists: list[Shortlist]) -> Rewrite:
    request, versions = job.request, {}
    for turn in range(request.attempt, request.attempt + 1 + request.alternatives):
        worded = "".join(one.choice(turn) for one in shortlists)
        # Habits respell words, so what they make is searched for copies too.
        forms = (
            f
            for f in ranker.typed_forms(worded)
            if not copies_history(job.draft.text, f, job.profile)
        )
        # An alternative that differs only in its marks is no alternative.
        if form := next((f for f in forms if tuple(words(f)) not in versions), None):
            versions[tuple(words(form))] = job.draft.restore(form)
    text, *alternatives = versions.values() or [request.text.strip()]
    return Rewrite(
        text,
        tuple(alternatives),
        (*proposal.notices, *notices(job, shortlists)),
        tuple(proposal.examples),
        tuple(
            Dropped(job.draft.restore(wording).strip(), reason)
            for one in shortlists
            for wording, reason in one.dropped
        ),
    )


def notices(job: Job, shortlists: list[Shortlist]) -> list[str]:
    found = []
    english = [one for one in shortlists if looks_english(one.passage.original)]
    if not english and words(job.draft.text):
        found.append(NOT_ENGLISH)
    if kept := sum(not one.passed for one in english):
        part = f" for {kept} of {len(english)} sentences" if kept < len(english) else ""
        found.append(KEPT_WORDING.format(where=part))
    if job.profile.count < FEW_TEXTS:
        found.append(STILL_LEARNING.format(count=job.profile.count))
    return found
