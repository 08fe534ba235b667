import json

import pytest


@pytest.fixture
def backup(likeme, settings, tmp_path):
    (tmp_path / "rows.csv").write_text("member,text\nana,one\nbo,two\n")
    likeme("import", "rows.csv", "--guild", "g", "--consented")
    result = likeme("backup")
    assert f"Keep a copy of {settings.key_file}" in result.stderr
    return result.stdout.strip()


def names(likeme):
    return [row["member"] for row in json.loads(likeme("members", "--guild", "g", "--json").stdout)]


def test_restoring_elsewhere_says_that_later_forgets_are_missing(likeme, backup, monkeypatch):
    likeme("forget", "--guild", "g", "--member", "ana", "--yes")
    monkeypatch.setenv("LIKEME_HOME", "elsewhere")
    result = likeme("restore", backup)
    assert "another machine are missing" in result.stderr
    assert names(likeme) == ["ana", "bo"]


def test_restoring_over_data_asks_first_and_keeps_forgets(likeme, backup):
    likeme("forget", "--guild", "g", "--member", "ana", "--yes")
    assert likeme("restore", backup, input="n\n").exit_code == 1
    assert "forgotten after the backup: 1" in likeme("restore", backup, "--yes").stderr
    assert names(likeme) == ["bo"]


def test_there_is_no_backup_of_a_mistyped_home(likeme, settings):
    result = likeme("backup")
    assert (result.exit_code, settings.key_file.exists()) == (1, False)
    assert "Check LIKEME_HOME" in result.stderr
