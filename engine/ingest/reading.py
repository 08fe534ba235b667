"""What every reader takes and yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from engine.errors import LikemeError
from engine.store import NewText, Origin


@dataclass(frozen=True)
class Options:
    guild: str
    consented: bool = False  # the operator states that the authors agreed
    origin: Origin | None = None  # None leaves it to the format
    member: str | None = None  # the author of files that name none, and the only one taken
    all_servers: bool = False  # from a data package
    author_ids: Mapping[str, str] = field(default_factory=dict)  # by name, for the oldest CSVs


class Skip(StrEnum):
    """Why a message is left out before it reaches the store, in the words of the summary."""

    BOT = "from a bot"
    NOTICE = "system notice"
    FORWARD = "forwarded"
    DIRECT = "direct message"
    OTHER_SERVER = "from another server"
    OTHER_MEMBER = "from another member"
    DELETED_ACCOUNT = "from a deleted account"
    NO_AUTHOR_ID = "author has no id"


class BadRecordError(LikemeError):
    """What is wrong with one record, and the remedy. Whoever knows its place adds that."""


class BadFileError(LikemeError):
    def __init__(self, name: str, problem: object, line: int | None = None) -> None:
        super().__init__(f"{name}, line {line}: {problem}" if line else f"{name}: {problem}")


# A reader yields an error for a bad record that it can read past, and raises one otherwise.
Item = NewText | Skip | BadFileError
