"""Wordings from an LLM that is given the member's TICL prompt."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from engine.llm.failures import EndpointError, UnusableReplyError
from engine.llm.models import configured_model
from engine.llm.replies import read_text
from engine.rewrite.proposal import Job, Passage, Proposal, Proposer, Wording
from engine.rewrite.request import Request
from engine.settings import Settings
from engine.store import Store
from engine.store.feedback import Feedback
from engine.store.ticl_builds import TiclBuilds
from engine.ticl import questions
from engine.ticl.access import NotAgreedError, prompt_owner, require_agreement
from engine.ticl.corrections import corrections
from engine.ticl.examples import few_shot
from engine.ticl.passages import Piece, cut
from engine.ticl.prompt import Prompt

if TYPE_CHECKING:
    from engine.llm.endpoint import Endpoint

log = logging.getLogger(__name__)

MOST_CALLS = 24  # for one draft
# After a failure, so that a queue of drafts does not wait for the same timeout one by one.
REST_SECONDS = 30
STRENGTHS = {
    "light": "Change as few words as you can.",
    "normal": "",
    "strong": "Rephrase freely, as far as the author would.",
}
WENT_LOCAL = "This is the local model's rewrite, because {reason}."


class TiclProposer:
    def __init__(self, settings: Settings, store: Store, local: Proposer) -> None:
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
        with ThreadPoolExecutor(self._settings.llm_concurrency) as pool:
            results = list(pool.map(self._proposal_or_reason, jobs))
        left = [job for job, result in zip(jobs, results, strict=True) if isinstance(result, str)]
        local = iter(self._local.propose(left) if left else ())
        proposals = []
        for result in results:
            proposals.append(next(local) if isinstance(result, str) else result)
            if isinstance(result, str):
                proposals[-1].notices.append(WENT_LOCAL.format(reason=result))
        return proposals

    def _connected(self) -> "Endpoint":
        from engine.llm.endpoint import Endpoint  # a second that the rag method need not wait

        with self._connecting:
            self._endpoint = self._endpoint or Endpoint(self._settings, self._store)
            return self._endpoint

    def _proposal_or_reason(self, job: Job) -> Proposal | str:
        if job.request.local_only:
            return "someone else's message never goes to the AI service"
        pieces = cut(job.draft)
        worded = [piece for piece in pieces if piece.can_be_reworded]
        if len(worded) > MOST_CALLS:
            return "the draft has too many lines for the AI service"
        prompt = self._prompt(job)
        if not prompt.examples:
            return "none of your messages can serve the AI service as an example"
        try:
            wordings = self._wordings(job.request, prompt, worded)
        except NotAgreedError:
            return "you no longer agree to the AI service"
        except EndpointError as error:
            return f"the AI service {error.cause}"
        passages = [
            Passage(str(piece), next(wordings) if piece.can_be_reworded else ()) for piece in pieces
        ]
        return Proposal(passages, [example.text for example in prompt.examples])

    def _prompt(self, job: Job) -> Prompt:
        who = job.request.guild, job.request.member
        build = TiclBuilds(self._store).of(*who, prompt_owner(self._settings))
        built = build and build.prompt
        prompt = Prompt.model_validate_json(built) if built else few_shot(job.profile)
        return prompt.having(*corrections(Feedback(self._store).of(*who)), *prompt.examples)

    def _wordings(
        self, request: Request, prompt: Prompt, pieces: list[Piece]
    ) -> Iterator[list[Wording]]:
        """One call for each wording: Ollama ignores `n`."""
        count = min(2 + request.alternatives, MOST_CALLS // max(len(pieces), 1))
        seeds = range(request.attempt * count, (request.attempt + 1) * count)
        with ThreadPoolExecutor(self._settings.llm_concurrency) as pool:
            asked = [
                [pool.submit(self._reply, request, prompt, piece, seed) for seed in seeds]
                for piece in pieces
            ]
        replies = [[future.result() for future in futures] for futures in asked]
        unusable = [r for several in replies for r in several if isinstance(r, UnusableReplyError)]
        if unusable and len(unusable) == count * len(pieces):
            log.warning("%s", unusable[0])
            raise unusable[0]
        return (
            [
                Wording(text)
                for text in dict.fromkeys(piece.reworded(r) for r in several if isinstance(r, str))
                if text
            ]
            for piece, several in zip(pieces, replies, strict=True)
        )

    def _reply(
        self, request: Request, prompt: Prompt, piece: Piece, seed: int
    ) -> str | UnusableReplyError:
        if self._last_failure and time.monotonic() < self._last_failure[0] + REST_SECONDS:
            raise EndpointError(self._last_failure[1].cause, self._last_failure[1].remedy)
        # Again for each call, since a long draft takes long enough to change one's mind.
        require_agreement(self._settings, self._store, request.guild, request.member)
        model, note = configured_model(self._settings), STRENGTHS[request.strength]
        question = questions.attempt(model, prompt, piece.shown, seed, note)
        try:
            return read_text(self._connected().ask(question, request.guild), piece.shown)
        except UnusableReplyError as error:
            return error
        except EndpointError as error:
            log.warning("%s", error)
            self._last_failure = time.monotonic(), error
            raise
