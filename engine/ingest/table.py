"""CSV: finding the header and its separator, and reading rows by column name."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from engine.ingest import limits
from engine.ingest.reading import BadFileError
from engine.ingest.source import Source

SEPARATORS = ",;\t"
# Room for a title, an empty line or Excel's `sep=;` above the header.
HEADER_WITHIN_LINES = 10

csv.field_size_limit(limits.RECORD_CHARS)


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]  # in lower case, without spaces or underscores
    padded: bool  # written `a, b`


def find_header(lines: Iterable[str], *required: str) -> Header | None:
    for number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            columns = ["".join(cell.lower().replace("_", " ").split()) for cell in cells]
            if set(required) <= set(columns):
                return Header(number, separator, columns, f"{separator} " in line)
    return None


def rows_or_errors(
    source: Source, header: Header
) -> Iterator[tuple[int, dict[str, str]] | BadFileError]:
    """Each row's first line and its cells."""
    width = max(index for index, name in enumerate(header.columns, 1) if name)
    record_chars = 0

    def bounded_lines() -> Iterator[str]:
        nonlocal record_chars
        for line in islice(source.lines(), header.line, None):
            record_chars += len(line)
            if record_chars > limits.RECORD_CHARS:
                raise source.error(f"{limits.TOO_LONG} Or is a quotation mark not closed?", start)
            yield line

    # Without `strict`, a stray quotation mark would swallow the rows after it.
    reader = csv.reader(
        bounded_lines(), delimiter=header.separator, skipinitialspace=header.padded, strict=True
    )
    start = header.line + 1
    try:
        for cells in reader:
            if len(cells) >= width and not "".join(cells[width:]).strip():
                if "".join(cells).strip():
                    yield start, dict(zip(header.columns, cells, strict=False))
            elif "".join(cells).strip():
                yield source.error(
                    f"the header has {width} columns and this row has {len(cells)}. Give every "
                    f"column, and quote a text that has {header.separator!r} or a line break.",
                    start,
                )
            start = header.line + reader.line_num + 1
            record_chars = 0
    except csv.Error as error:
        raise source.error(
            f"a quoted text is not closed properly ({error}). Close it, and write a quotation "
            "mark inside it twice.",
            start,
        ) from error
