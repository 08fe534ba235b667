import csv
import gzip
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import LikemeError
from engine.ingest import formats, limits
from engine.ingest.fields import clean
from engine.ingest.jsonl import read_rows
from engine.ingest.reading import Options, Skip
from engine.ingest.source import Source
from engine.store import Origin, Outcome

ODD = ["NaN", "null", "N/A", "007", "3.10", "1234567890123456789", "=1+1", "None"]
TABLE = 'member,text\nana,"café, ok?"\nbo,"two\nlines"\n'
LINES = '{"member": "ana", "text": "café, ok?"}\n{"member": "bo", "text": "two\\nlines"}\n'


def test_every_field_of_a_row_is_kept(save, run, store):
    row = '{"member": 1234567890123456789, "text": 3.10, "id": 9007199254740993, "channel": 7, '
    run(save("a.jsonl", row + '"time": "2024-03-04T12:00:00+02:00", "title": "Pi, nearly"}'))
    [text] = store.texts.recent("900", "1234567890123456789")
    assert (text.text, text.message_id, text.channel) == ("3.10", "9007199254740993", "7")
    assert (text.time, text.title) == (datetime(2024, 3, 4, 10, tzinfo=UTC), "Pi, nearly")
    assert text.origin == Origin.OWN


@pytest.mark.parametrize(
    "content",
    [
        "member,text\n" + "".join(f"007,{text}\n" for text in ODD),
        "".join(json.dumps({"member": "007", "text": text}) + "\n" for text in ODD),
    ],
    ids=["csv", "jsonl"],
)
def test_values_that_look_like_numbers_or_gaps_survive(save, run, stored, content):
    run(save("data", content))
    assert stored() == {"007": ODD}


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\ufeff" + LINES.replace("}\n", "}\r\n  \r\n"),
        LINES.replace("é", "e\u0301").strip(),
        LINES.replace(" ok", "\u00a0ok"),
        gzip.compress(LINES.encode()),
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        'sep=;\nText ;MEMBER;\ncafé, ok?; ana ;\n\n"two\nlines";bo;\n;;\n',
        'Chat log\n\nmember\ttext\tmood\nana\tcafé, ok?\t\nbo\t"two\nlines"\tfine\n',
        'member, text\nana, "café, ok?"\nbo, "two\nlines"\n',
    ],
    ids=range(10),
)
def test_files_as_people_save_them_are_recognised_whatever_their_name(save, run, stored, content):
    assert run(save("wrong.txt", content)).problems == []
    assert stored() == {"ana": ["café, ok?"], "bo": ["two\nlines"]}


@pytest.mark.parametrize(
    "time", ['"2024/03/04 10:00"', '"2024-03-04T10:00Z"', 1709546400, 1709546400000]
)
def test_times_are_iso_or_unix(save, run, stored, time):
    run(save("a.jsonl", f'{{"member": "ana", "text": "hi", "time": {time}}}'))
    assert stored("time") == {"ana": [datetime(2024, 3, 4, 10, tzinfo=UTC)]}


def test_half_an_emoji_does_not_cost_the_message(save, run, stored):
    run(save("a.jsonl", r'{"member": "ana", "text": "nice \ud83d"}'))
    assert stored() == {"ana": ["nice \ufffd"]}


def test_plain_text_is_one_text_a_line_and_needs_its_member(save, run, stored):
    notes = save("notes.txt", "{sigh} monday, again\r\n\r\n[edit] not so bad \r\n")
    assert "Add --member" in run(notes).problems[0]
    run(notes, member="ana", origin=Origin.DISCORD_API)
    assert stored() == {"ana": ["{sigh} monday, again", "[edit] not so bad"]}
    assert stored("origin") == {"ana": [Origin.DISCORD_API] * 2}


def test_member_names_the_unnamed_and_takes_nobody_elses(save, run, stored):
    files = save("a.csv", TABLE), save("b.csv", "text\none\n"), save("c.jsonl", '{"text": "two"}')
    summary = run(*files, member="ana")
    assert summary.counts == {Outcome.ADDED: 3, Skip.OTHER_MEMBER: 1}
    assert stored() == {"ana": ["café, ok?", "one", "two"]}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"member": "ana", "text": "cut', "not valid JSON"),
        ('{"member": "ana", "text": "a"},', "more follows the object"),
        ('["ana", "hi"]', "not a JSON object"),
        ('{"text": "hi"}', '"member" is missing'),
        ('{"member": "ana", "content": "hi"}', '"text" is missing'),
        ('{"member": "ana", "text": ["hi"]}', '"text" is not text'),
        ('{"member": "ana", "text": "hi", "time": "01/02/2024"}', "not an ISO date"),
        ('{"member": 1.23457E+18, "text": "hi"}', "a spreadsheet has rounded"),
        ('{"x": ' + "[" * 100 + "]" * 100 + "}", "limit of 100 levels"),
        ('{"x": ' + "[" * 100_000, "limit of 100 levels"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_the_others_are_imported(save, run, stored, line, problem):
    first, second = LINES.splitlines()
    [reported] = run(save("a.jsonl", f"{first}\n\n{line}\n{second}\n")).problems
    assert "a.jsonl, line 3: " in reported
    assert problem in reported
    assert stored() == {"ana": ["café, ok?"], "bo": ["two\nlines"]}


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.csv", TABLE + "cy,well, no\n", "line 5: the header has 2 columns and this row has 3"),
        ("a.csv", TABLE + 'cy,"open\nana,swallowed\n', "line 5: a quoted text is not closed"),
        ("a.csv", TABLE + 'cy,"' + "long\n" * 200_001, "line 5: a record is over the limit"),
        ("a.csv", "who,said\nana,hi\n", 'line 1: no header names the columns "member"'),
        ("a.csv", TABLE.encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.csv", TABLE.encode("utf-16"), "not UTF-8"),
        ("a.txt", "hello".encode("utf-16"), "not UTF-8"),
        ("a.jsonl", LINES + "x" * 1_000_002, "line 3: a record is over the limit of 1,000,000"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-12], "damaged or cut short"),
        ("a.json", '[{"member": "ana", "text": "hi"}]', "one JSON array"),
        ("a.xlsx", b"PK\x03\x04", "as UTF-8 CSV or plain text"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_explained_and_never_read_as_prose(save, run, stored, name, content, problem):
    [reported] = run(save(name, content), member="cy").problems
    assert name in reported
    assert problem in reported
    assert stored() == {}


def test_a_hopeless_file_is_left_after_a_few_lines(save, run):
    problems = run(save("a.jsonl", '{"user": "ana"}\n' * 1000)).problems
    assert len(problems) == limits.BAD_RECORDS + 1
    assert "stopped after 10 bad records" in problems[-1]


def test_read_rows_numbers_lines_and_keeps_spelling(save):
    rows = read_rows(save("a.jsonl", '\n{"a": 1.50, "b": [NaN, null]}\nnonsense\n'))
    assert next(rows) == (2, {"a": "1.50", "b": ["NaN", None]})
    with pytest.raises(LikemeError, match=r"a\.jsonl, line 3: not valid JSON"):
        next(rows)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r")), min_size=1),
    separator=st.sampled_from(",;\t"),
)
def test_any_text_reads_the_same_from_csv_and_json_lines(save, texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows(
        [("member", "text"), *(("a", t) for t in texts)]
    )
    lines = "\n".join(json.dumps({"member": "a", "text": t}, ensure_ascii=False) for t in texts)
    for content in (table.getvalue(), lines):
        items = formats.read(Source.on_disk(save("data", content)), Options("g"))
        assert [item.text for item in items] == [clean(text) for text in texts]
