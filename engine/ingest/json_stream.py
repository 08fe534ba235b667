"""Walking a JSON document of any size, one record at a time.

The standard decoder reads each record. Event parsers such as ijson cannot give the line of an
error, nor bound a record's size or depth before they have built it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from engine.ingest import limits
from engine.ingest.json_values import decode_value
from engine.ingest.reading import BadRecordError
from engine.ingest.source import Source

_SPACE = re.compile(r"[ \t\n]*")


@contextmanager
def open_json(source: Source) -> Iterator[JsonStream]:
    """A BadRecordError raised inside is given the line of the value last read."""
    with source.text() as text:
        stream = JsonStream(text)
        try:
            yield stream
        except BadRecordError as error:
            raise source.error(error, stream.line) from error


class JsonStream:
    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._window = ""
        self._position = 0
        self._mark = 0  # the place that an error would be about
        self._lines_dropped = 0
        self._ended = False

    @property
    def line(self) -> int:
        return self._lines_dropped + self._window.count("\n", 0, self._mark) + 1

    def value(self) -> Any:
        self._peek()
        try:
            value, self._position = decode_value(self._window, self._position)
        except json.JSONDecodeError as error:
            too_far = error.pos - self._position > limits.RECORD_CHARS
            if too_far or (error.msg.startswith("Unterminated") and not self._ended):
                raise BadRecordError(limits.TOO_LONG) from error
            self._mark = error.pos
            raise _invalid(error.msg) from error
        return value

    def objects(self) -> Iterator[dict[str, Any]]:
        """The elements of the array that comes next."""
        for _ in self._elements("[", "]"):
            if not isinstance(element := self.value(), dict):
                raise _invalid("expecting an object")
            yield element

    def names(self) -> Iterator[str]:
        """The keys of the object that comes next. The caller reads the value after each."""
        for _ in self._elements("{", "}"):
            if not isinstance(key := self.value(), str):
                raise _invalid("expecting a name in quotes")
            self._take(":")
            yield key

    def finish(self) -> None:
        if self._peek():
            raise _invalid("more follows the end of the document")

    def _elements(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._position += 1
                yield
        self._take(closing)

    def _take(self, expected: str) -> None:
        if (found := self._peek()) != expected:
            raise _invalid(f"expecting '{expected}'" if found else "the file ends too soon")
        self._position += 1

    def _peek(self) -> str:
        """Skip white space, and have more than a whole record in the window after it."""
        while True:
            space = _SPACE.match(self._window, self._position)
            self._position = self._mark = space.end() if space else self._position
            if self._ended or len(self._window) - self._position > 2 * limits.RECORD_CHARS:
                return self._window[self._position : self._position + 1]
            more = self._text.read(4 * limits.RECORD_CHARS)
            self._ended = not more
            self._lines_dropped += self._window.count("\n", 0, self._position)
            self._window = self._window[self._position :] + more
            self._position = 0


def _invalid(reason: str) -> BadRecordError:
    return BadRecordError(
        f"the JSON is broken or cut short ({reason.removesuffix(' at')}). "
        "Export or download the file again."
    )
