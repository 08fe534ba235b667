"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.ingest.json_values import decode_value
from engine.ingest.reading import BadFileError, BadRecordError
from engine.ingest.source import Source

_REMEDY = 'Write one object a line, like {"member": "ana", "text": "see you"}.'


def read_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object, with numbers as strings. Raises at the first bad line."""
    for row in rows_or_errors(Source.on_disk(path)):
        if isinstance(row, BadFileError):
            raise row
        yield row


def rows_or_errors(source: Source) -> Iterator[tuple[int, dict[str, Any]] | BadFileError]:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            try:
                yield number, _parse(line.strip())
            except BadRecordError as error:
                yield source.error(error, number)


def _parse(line: str) -> dict[str, Any]:
    try:
        row, end = decode_value(line)
    except json.JSONDecodeError as error:
        reason = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise BadRecordError(f"not valid JSON ({reason}). {_REMEDY}") from error
    if not isinstance(row, dict):
        raise BadRecordError(f"not a JSON object. {_REMEDY}")
    if end < len(line):
        raise BadRecordError(f"more follows the object, at column {end + 1}. {_REMEDY}")
    return row
