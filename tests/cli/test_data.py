import json
import subprocess
import sys

import pytest

from engine.errors import LikemeError

ROWS = "member,text\nana,one\nana,one\nana,two\nbo,three\n"


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS)
    return tmp_path / "rows.csv"


def members(likeme):
    return json.loads(likeme("members", "--guild", "g", "--json").stdout)


def test_import_counts_what_it_added_and_skipped(likeme, rows):
    refused = likeme("import", rows, "--guild", "g")
    assert "4  author has not joined" in refused.stdout
    assert "--consented" in refused.stdout
    assert members(likeme) == []

    result = likeme("import", rows, "--guild", "g", "--consented")
    assert (result.exit_code, result.stdout) == (
        0,
        "Added 3 texts of 2 members from 1 file.\nSkipped 1:\n          1  already stored\n",
    )
    assert [(row["member"], row["texts"]) for row in members(likeme)] == [("ana", 2), ("bo", 1)]
    assert "ana             2  files (by operator)" in likeme("members", "--guild", "g").stdout


def test_consented_covers_the_endpoint_but_not_live_collection(likeme, rows, monkeypatch):
    monkeypatch.setenv("LIKEME_LLM_URL", "http://127.0.0.1:9/v1")
    likeme("import", rows, "--guild", "g", "--consented")
    assert members(likeme)[0]["consents"] == {"files": "operator", "host:127.0.0.1:9": "operator"}


def test_a_broken_file_fails_the_command_but_not_the_other_files(likeme, rows, tmp_path):
    (tmp_path / "broken.jsonl").write_text("\n{oops\n")
    result = likeme("import", "broken.jsonl", "missing.csv", rows, "--guild", "g", "--consented")
    assert result.exit_code == 1
    assert "broken.jsonl, line 2: not valid JSON" in result.stderr
    assert "missing.csv: no such file" in result.stderr
    assert result.stdout.startswith("Added 3 texts")


def test_forget_asks_first_and_no_import_undoes_it(likeme, rows):
    likeme("import", rows, "--guild", "g", "--consented")
    assert likeme("forget", "--guild", "g", "--member", "ana", input="n\n").exit_code == 1
    assert len(members(likeme)) == 2

    assert "erased: 2" in likeme("forget", "--guild", "g", "--member", "ana", "--yes").stdout
    again = likeme("import", rows, "--guild", "g", "--consented")
    assert "3  author asked to be forgotten" in again.stdout
    assert [row["member"] for row in members(likeme)] == ["bo"]


def test_a_running_engine_stops_using_a_forgotten_profile(likeme, engine, tmp_path):
    (tmp_path / "ana.txt").write_text("one\ntwo\nthree\nfour\nfive\n")
    likeme("import", "ana.txt", "--guild", "g", "--member", "ana", "--consented")
    assert engine.profiles.get("g", "ana").count == 5

    likeme("forget", "--guild", "g", "--member", "ana", "--yes")
    with pytest.raises(LikemeError):
        engine.profiles.get("g", "ana")


def test_a_mistyped_name_is_not_reported_as_forgotten(likeme, rows):
    likeme("import", rows, "--guild", "g", "--consented")
    wrong_server = likeme("forget", "--guild", "h", "--member", "ana", "--yes")
    assert wrong_server.exit_code == 1
    assert "Servers with members: g." in wrong_server.stderr
    wrong_member = likeme("forget", "--guild", "g", "--member", "anna", "--yes")
    assert wrong_member.stdout.startswith("Nothing was stored of anna")
    assert likeme("members", "--guild", " ").exit_code == 2


def test_members_loads_no_heavy_library(store):
    script = """
import sys
from cli.main import likeme
likeme(["members", "--guild", "g"], standalone_mode=False)
print({"numpy", "rich", "sqlite_utils", "torch", "discord"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
