"""DiscordChatExporter's CSV, which has no message ids, types or bot flags."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from engine.ingest import fields, table
from engine.ingest.reading import Item, Options, Skip
from engine.ingest.source import Source
from engine.store import NewText, Origin

COLUMNS = ("author", "date", "content")

_CHANNEL_IN_FILE_NAME = re.compile(r"\[(\d{15,20})\]")
_NOTICE = re.compile(
    r"""
      (?: Joined\ the\ server | Pinned\ a\ message | Started\ a\ thread | Left\ the\ group
        | Started\ a\ call(?:\ that\ lasted\ [\d,.\s]+\ minutes)?
        | Changed\ the\ channel\ (?:icon|name) | (?:Added|Removed)\ a\ recipient
        | Added\ .+\ to\ the\ group | Removed\ .+\ from\ the\ group )\.
    | Changed\ the\ channel\ name:\ .+
    """,
    re.VERBOSE,
)


def read(source: Source, options: Options, header: table.Header) -> Iterator[Item]:
    channel = _CHANNEL_IN_FILE_NAME.search(source.path.name)

    def to_text(row: fields.Record) -> Item:
        text = fields.words(row, "content")
        if _NOTICE.fullmatch(text):
            return Skip.NOTICE
        if "authorid" in row:
            member = fields.required_id(row, "authorid")
        else:
            name = fields.required_id(row, "author")
            member = options.author_ids.get(name, name)
        local_time = _local_time(row["date"].strip())
        return NewText(
            member,
            text,
            Origin.DISCORD_API,
            time=local_time or fields.time(row, "date"),
            channel=channel[1] if channel else None,
            time_is_local=local_time is not None,
        )

    return fields.convert_rows(source, table.rows_or_errors(source, header), to_text)


def _local_time(date: str) -> datetime | None:
    """The dates of files from before November 2023, on the clock of whoever exported them."""
    if not date.endswith("M"):
        return None
    try:
        return datetime.strptime(date, "%d-%b-%y %I:%M %p").replace(tzinfo=UTC)
    except ValueError:
        return None
