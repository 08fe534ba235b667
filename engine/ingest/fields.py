"""The fields of a record, checked and in the form in which they are stored."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from engine.ingest.reading import BadFileError, BadRecordError, Item
from engine.ingest.source import Source

Record = Mapping[str, Any]

# Half an emoji, which JSON can hold and UTF-8 cannot.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+?1\d|\d{16,}[.,]0+")
_UNIX_TIME = re.compile(r"(?P<seconds>\d{9,10}(\.\d+)?)|\d{12,13}")


def convert_rows(
    source: Source,
    rows: Iterable[tuple[int, Record] | BadFileError],
    convert: Callable[[Record], Item],
) -> Iterator[Item]:
    for row in rows:
        if isinstance(row, BadFileError):
            yield row
            continue
        line, record = row
        try:
            yield convert(record)
        except BadRecordError as error:
            yield source.error(error, line)


def clean(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _LONE_SURROGATE.sub("\ufffd", text))
        # No-break spaces come from copying a web page, not from the writer.
        text = text.replace("\u00a0", " ")
    return text.strip()


def optional(record: Record, key: str) -> str | None:
    value = record.get(key)
    if value is None:
        return None
    if not isinstance(value, str):
        raise BadRecordError(f'"{key}" is not text. Write it in quotation marks.')
    return clean(value) or None


def words(record: Record, key: str) -> str:
    """A message's text, which may be empty but not missing."""
    if key not in record:
        raise _missing(key)
    return optional(record, key) or ""


def section(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def optional_id(record: Record, key: str) -> str | None:
    value = optional(record, key)
    if value and not value.isdecimal() and _ROUNDED_ID.fullmatch(value):
        raise BadRecordError(
            f'"{key}" is {value}, an id that a spreadsheet has rounded. Use the original file, '
            "or load that column as text."
        )
    return value


def required_id(record: Record, key: str) -> str:
    if value := optional_id(record, key):
        return value
    raise _missing(key)


def time(record: Record, key: str) -> datetime | None:
    value = optional(record, key)
    if value is None:
        return None
    if unix := _UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(float(value) / (1 if unix["seconds"] else 1000), UTC)
    try:
        return datetime.fromisoformat(value.replace("/", "-"))
    except ValueError:
        raise BadRecordError(
            f'"{key}" is {value[:40]!r}, which is not an ISO date. Write it like '
            "2024-01-31 14:30:00. If an exporter made the file, export as JSON instead."
        ) from None


def _missing(key: str) -> BadRecordError:
    return BadRecordError(f'"{key}" is missing or empty. Add it, or remove this record.')
