"""Decoding one JSON value within the limits, with numbers kept as they are spelled."""

import json
from typing import Any

from engine.ingest import limits
from engine.ingest.reading import BadRecordError

# As numbers, 3.10 would lose its zero and NaN would stop being a word.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def decode_value(text: str, start: int = 0) -> tuple[Any, int]:
    """The value at `start` and where it ends. Raises JSONDecodeError or BadRecordError."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise BadRecordError(limits.TOO_DEEP) from None
    if end - start > limits.RECORD_CHARS:
        raise BadRecordError(limits.TOO_LONG)
    brackets = text.count("{", start, end) + text.count("[", start, end)
    if brackets > limits.NESTING and _depth(value) > limits.NESTING:
        raise BadRecordError(limits.TOO_DEEP)
    return value, end


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            child
            for container in containers
            for child in (container.values() if isinstance(container, dict) else container)
        ]
    return depth
