import io
import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.ingest import limits
from engine.ingest.json_stream import JsonStream
from engine.ingest.reading import BadRecordError

RECORDS = st.lists(
    st.dictionaries(st.text(max_size=2), st.text(max_size=4), max_size=2), min_size=1
)


def small_window():
    return patch.object(limits, "RECORD_CHARS", 200)


@given(RECORDS, st.sampled_from([None, 0, 4]), st.integers(0, 2000))
def test_records_are_whole_wherever_the_window_ends(records, indent, padding):
    text = " " * padding + json.dumps(records * 20, indent=indent) + "\n" * padding
    with small_window():
        stream = JsonStream(io.StringIO(text))
        assert list(stream.objects()) == records * 20
        stream.finish()


@given(RECORDS, st.floats(0, 1, exclude_max=True))
def test_a_document_cut_anywhere_fails_on_the_line_that_json_names(records, share):
    whole = json.dumps(records * 20, indent=1)
    text = whole[: int(len(whole) * share)]
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    stream = JsonStream(io.StringIO(text))
    with small_window(), pytest.raises(BadRecordError, match="cut short"):
        list(stream.objects())
    assert stream.line == expected.value.lineno


@pytest.mark.parametrize(
    "record", [{"a": "x" * 300}, {"a": "x" * 9000}, {"a": [1] * 9000}], ids=len
)
def test_a_record_over_the_limit_is_refused_without_reading_it_all(record):
    text = io.StringIO(json.dumps([record]))
    with small_window(), pytest.raises(BadRecordError, match="over the limit"):
        list(JsonStream(text).objects())
    assert text.tell() <= 1200


@pytest.mark.parametrize("key", ["{}", "[]", "null"])
def test_a_key_that_is_no_string_is_refused(key):
    with pytest.raises(BadRecordError, match="expecting a name"):
        next(JsonStream(io.StringIO(f"{{{key}: 1}}")).names())
