"""Wordings from an LLM that is given the member's TICL prompt."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from engine.headline.job import TitleJob
from engine.llm.failures import EndpointError, UnusableReplyError
from engine.llm.models import configured_model
from engine.llm.replies import read_text
from engine.rewrite.proposal import Job, Passage, Proposal, ProposerFor, Wording
from engine.rewrite.request import Request, Task
from engine.settings import Settings
from engine.store import Store
from engine.store.feedback import Feedback
from engine.store.ticl_builds import TiclBuilds
from engine.ticl import questions
from engine.ticl.access import NotAgreedError, prompt_owner, require_agreement
from engine.ticl.corrections import corrections
from engine.ticl.examples import few_shot
from engine.ticl.passages import cut
from engine.ticl.prompt import Prompt
from engine.ticl.titles import few_titles, read_title, with_corrections

if TYPE_CHECKING:
    from engine.llm.endpoint import Endpoint

log = logging.getLogger(__name__)

MOST_CALLS = 24  # for one draft
TITLE_CALLS = 4
# After a failure, so that a queue of drafts does not wait for the same timeout one by one.
REST_SECONDS = 30
STRENGTHS = {
    "light": "Change as few words as you can.",
    "normal": "",
    "strong": "Rephrase freely, as far as the author would.",
}
WENT_LOCAL = "This is the local model's {result}, because {reason}."


class TiclProposer:
    def __init__(
        self, settings: Settings, store: Store, local: Mapping[Task, ProposerFor[Any]]
    ) -> None:
        self._settings, self._store, self._local = settings, store, local
        self._endpoint: Endpoint | None = None
        self._connecting = threading.Lock()
        self._last_failure: tuple[float, EndpointError] | None = None

    def require(self, request: Request) -> None:
        """Raises LikemeError if no endpoint is set, or the member has not agreed to it."""
        if not request.local_only:
            require_agreement(self._settings, self._store, request.guild, request.member)
            self._connected()

    def propose(self, jobs: Sequence[Job]) -> list[Proposal]:
        """The jobs are of one task."""
        with ThreadPoolExecutor(self._settings.llm_concurrency) as pool:
            results = list(pool.map(self._proposal_or_reason, jobs))
        left = [job for job, result in zip(jobs, results, strict=True) if isinstance(result, str)]
        local = iter(self._local[left[0].request.task].propose(left) if left else ())
        proposals = []
        for job, result in zip(jobs, results, strict=True):
            proposals.append(next(local) if isinstance(result, str) else result)
            if isinstance(result, str):
                made = "title" if isinstance(job, TitleJob) else "rewrite"
                proposals[-1].notices.append(WENT_LOCAL.format(result=made, reason=result))
        return proposals

    def _connected(self) -> Endpoint:
        from engine.llm.endpoint import Endpoint  # a second that the rag method need not wait

        with self._connecting:
            self._endpoint = self._endpoint or Endpoint(self._settings, self._store)
            return self._endpoint

    def _proposal_or_reason(self, job: Job) -> Proposal | str:
        if job.request.local_only:
            return "someone else's message never goes to the AI service"
        try:
            return self._titles(job) if isinstance(job, TitleJob) else self._rewordings(job)
        except NotAgreedError:
            return "you no longer agree to the AI service"
        except EndpointError as error:
            return f"the AI service {error.cause}"

    def _rewordings(self, job: Job) -> Proposal | str:
        request, pieces = job.request, cut(job.draft)
        worded = [piece.shown for piece in pieces if piece.can_be_reworded]
        if len(worded) > MOST_CALLS:
            return "the draft has too many lines for the AI service"
        prompt = self._built(request) or few_shot(job.profile)
        edits = corrections(Feedback(self._store).of(request.guild, request.member))
        prompt = prompt.having(*edits, *prompt.examples)
        if not prompt.examples:
            return "none of your messages can serve the AI service as an example"
        count = min(2 + request.alternatives, MOST_CALLS // max(len(worded), 1))
        replies = iter(self._replies(request, prompt, worded, count))
        passages = []
        for piece in pieces:
            texts = dict.fromkeys(
                map(piece.reworded, next(replies) if piece.can_be_reworded else ())
            )
            passages.append(Passage(str(piece), [Wording(text) for text in texts if text]))
        return Proposal(passages, [example.text for example in prompt.examples])

    def _titles(self, job: TitleJob) -> Proposal:
        request = job.request
        edits = Feedback(self._store).of(request.guild, request.member, request.task)
        prompt = with_corrections(self._built(request) or few_titles(job.profile), edits)
        (replies,) = self._replies(request, prompt, [job.post.text], TITLE_CALLS)
        wordings = [Wording(title) for title in dict.fromkeys(map(read_title, replies)) if title]
        return Proposal([Passage(job.post.text, wordings)], [one.text for one in prompt.examples])

    def _built(self, request: Request) -> Prompt | None:
        owner = prompt_owner(self._settings)
        build = TiclBuilds(self._store).of(request.guild, request.member, owner, request.task)
        return Prompt.model_validate_json(build.prompt) if build and build.prompt else None

    def _replies(
        self, request: Request, prompt: Prompt, texts: list[str], count: int
    ) -> list[list[str]]:
        """The usable ones for each text. One call for each reply: Ollama ignores `n`."""
        seeds = range(request.attempt * count, (request.attempt + 1) * count)
        with ThreadPoolExecutor(self._settings.llm_concurrency) as pool:
            asked = [
                [pool.submit(self._reply, request, prompt, text, seed) for seed in seeds]
                for text in texts
            ]
        replies = [[future.result() for future in futures] for futures in asked]
        unusable = [r for several in replies for r in several if isinstance(r, UnusableReplyError)]
        if unusable and len(unusable) == count * len(texts):
            log.warning("%s", unusable[0])
            raise unusable[0]
        return [[reply for reply in several if isinstance(reply, str)] for several in replies]

    def _reply(
        self, request: Request, prompt: Prompt, shown: str, seed: int
    ) -> str | UnusableReplyError:
        if self._last_failure and time.monotonic() < self._last_failure[0] + REST_SECONDS:
            raise EndpointError(self._last_failure[1].cause, self._last_failure[1].remedy)
        # Again for each call, since a long draft takes long enough to change one's mind.
        require_agreement(self._settings, self._store, request.guild, request.member)
        model, note = configured_model(self._settings), STRENGTHS[request.strength]
        question = questions.attempt(model, prompt, shown, seed, note)
        try:
            return read_text(self._connected().ask(question, request.guild), shown)
        except UnusableReplyError as error:
            return error
        except EndpointError as error:
            log.warning("%s", error)
            self._last_failure = time.monotonic(), error
            raise
