"""What an interface asks for, and what it gets back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from engine.errors import LikemeError

if TYPE_CHECKING:
    from engine.settings import RetrieverName

MAX_DRAFT_CHARACTERS = 4000

Strength = Literal["light", "normal", "strong"]
Method = Literal["rag", "ticl"]
Task = Literal["restyle", "headline"]


@dataclass(frozen=True)
class Request:
    """Raises LikemeError for a draft that is empty or too long to restyle."""

    guild: str
    member: str
    text: str
    strength: Strength = "normal"
    method: Method = "rag"
    attempt: int = 0  # the same request gives the same rewrite; another attempt draws afresh
    alternatives: int = 0  # how many to look for beside the rewrite
    avoid: frozenset[str] = frozenset()  # words and emoji that the rewrite must not bring in
    local_only: bool = False  # the draft is someone else's, so it may not go to an endpoint
    retriever: RetrieverName | None = None  # in place of the setting, for comparisons
    k: int | None = None  # likewise, how many examples
    task: Task = "restyle"  # a headline always has two alternatives, and no strength

    def __post_init__(self) -> None:
        if not self.text.strip():
            verb = "title" if self.task == "headline" else "restyle"
            raise LikemeError(f"The draft is empty. Type or paste the message to {verb}.")
        if any("\ud800" <= character <= "\udfff" for character in self.text):
            raise LikemeError("The draft has a broken character. Save it again as UTF-8.")
        if self.task == "restyle" and len(self.text) > MAX_DRAFT_CHARACTERS:
            raise LikemeError(
                f"The draft has {len(self.text):,} characters and the limit is "
                f"{MAX_DRAFT_CHARACTERS:,}. Split it and restyle each part."
            )


class Dropped(NamedTuple):
    text: str
    reason: str


@dataclass(frozen=True)
class Rewrite:
    text: str
    alternatives: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()  # for the member, beside the rewrite and never inside it
    examples: tuple[str, ...] = ()  # the member's texts that the model was shown
    dropped: tuple[Dropped, ...] = ()  # the wordings that failed a check
