"""likeme's own formats: JSON Lines or CSV of `member` and `text`, and plain text."""

from collections.abc import Iterator
from functools import partial

from engine.ingest import fields, jsonl, table
from engine.ingest.reading import Item, Options
from engine.ingest.source import Source
from engine.store import NewText, Origin


def read_jsonl(source: Source, options: Options) -> Iterator[Item]:
    return fields.convert_rows(source, jsonl.rows_or_errors(source), partial(_to_text, options))


def read_csv(source: Source, options: Options, header: table.Header) -> Iterator[Item]:
    rows = table.rows_or_errors(source, header)
    return fields.convert_rows(source, rows, partial(_to_text, options))


def read_text(source: Source, options: Options, member: str) -> Iterator[Item]:
    for line in source.lines():
        if text := fields.clean(line):
            yield NewText(member, text, options.origin or Origin.OWN)


def _to_text(options: Options, row: fields.Record) -> NewText:
    unnamed = options.member if "member" not in row else None
    return NewText(
        member=unnamed or fields.required_id(row, "member"),
        text=fields.words(row, "text"),
        origin=options.origin or Origin.OWN,
        message_id=fields.optional_id(row, "id"),
        time=fields.time(row, "time"),
        channel=fields.optional_id(row, "channel"),
        title=fields.optional(row, "title"),
    )
