"""What passes between the rewriter and a proposer of wordings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from engine.rewrite.request import Request
from engine.style.profiles import Profile
from engine.text.protect import Protected


@dataclass(frozen=True)
class Job:
    request: Request
    profile: Profile
    draft: Protected


class Wording(NamedTuple):
    text: str  # protected, with the white space around it
    confidence: float = 0.0  # a log-probability, or 0 where the proposer has none
    least_sameness: float = 0.0  # to pass the meaning check, where it is more than usual


@dataclass(frozen=True)
class Passage:
    """A stretch of the draft. With no wordings it is kept as it is."""

    original: str
    wordings: Sequence[Wording] = ()


@dataclass
class Proposal:
    passages: list[Passage]  # their originals, joined, are the whole draft
    examples: Sequence[str] = ()  # the member's texts that the model was shown
    notices: list[str] = field(default_factory=list)


class ProposerFor[AnyJob: Job](Protocol):
    def propose(self, jobs: Sequence[AnyJob]) -> list[Proposal]: ...


Proposer = ProposerFor[Job]


class NoProposer:
    """Leaves the wording alone, to measure what habits do without a model."""

    def propose(self, jobs: Sequence[Job]) -> list[Proposal]:
        return [Proposal([Passage(job.draft.text)]) for job in jobs]
