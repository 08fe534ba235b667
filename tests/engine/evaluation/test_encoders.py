import gzip
import json

import numpy as np
import pytest
from click.testing import CliRunner

from cli.eval_encoder import encoder as command
from engine.errors import LikemeError
from engine.evaluation.encoders import (
    StelQuestion,
    StelScore,
    attribute,
    read_authors,
    read_stel,
    score_stel_files,
)

HEADER = "Anchor 1\tAnchor 2\tAlternative 1.1\tAlternative 1.2\tCorrect Alternative\n"


class Compass:
    """Reads a text as an angle in degrees."""

    version = "compass"

    def encode(self, texts):
        angles = np.radians([float(text) for text in texts])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def test_attribution_goes_by_the_direction_of_each_mean():
    # Ana's mean is short, so a plain dot product would give 40 degrees to Bo.
    history = {"ana": ["-70", "70"], "bo": ["90"]}
    result = attribute(Compass(), history, {"bo": ["80", "10"], "ana": ["40", "0"]})
    assert (result.accuracy, result.authors, result.messages) == (0.75, 2, 4)


@pytest.mark.parametrize(
    ("held_out", "message"), [({"cy": ["0"]}, "No history for cy"), ({}, "held-out message")]
)
def test_attribution_refuses_what_it_cannot_score(held_out, message):
    with pytest.raises(LikemeError, match=message):
        attribute(Compass(), {"ana": ["0"], "bo": ["90"]}, held_out)


def test_stel_scores_each_file_and_all_questions():
    files = {
        "style wins": [StelQuestion("0", "90", "10", "100")],
        "content wins": [StelQuestion("0", "10", "60", "70")] * 2,
        "blind": [StelQuestion("0", "0", "60", "60")],
    }
    assert score_stel_files(Compass(), files) == {
        "style wins": StelScore(1, 1, 1),
        "content wins": StelScore(1, 0, 2),
        "blind": StelScore(0.5, 0, 1),
        "all": StelScore(0.875, 0.25, 4),
    }


def test_stel_files_put_the_anchors_style_first(tmp_path):
    (tmp_path / "case.tsv").write_text(HEADER + 'a\tA\tb\tB\t1\n"a\nz"\tA\tB\tb\t2\n')
    assert read_stel(tmp_path) == {"case": [("a", "A", "b", "B"), ("a\nz", "A", "b", "B")]}


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no .tsv file"), (HEADER, "no questions"), ("x\ty\n1\t2\n", "not in STEL's format")],
)
def test_a_bad_stel_folder_is_explained(tmp_path, content, message):
    if content:
        (tmp_path / "case.tsv").write_text(content)
    with pytest.raises(LikemeError, match=message):
        read_stel(tmp_path)


def test_authors_are_read_oldest_first(tmp_path):
    path = tmp_path / "chat.jsonl.gz"
    lines = [
        '{"member": 7, "text": "b", "time": "2021"}',
        "",
        '{"member": "7", "text": "a", "time": "2020"}',
    ]
    path.write_bytes(gzip.compress("\n".join(lines).encode("utf-8-sig")))
    assert read_authors(path) == {"7": ["a", "b"]}


@pytest.mark.parametrize("line", ["{", "[]", '{"member": "ana"}', '{"member": "ana", "text": []}'])
def test_a_bad_line_is_named(tmp_path, line):
    path = tmp_path / "chat.jsonl"
    path.write_text('{"member": "ana", "text": "hi"}\n' + line)
    with pytest.raises(LikemeError, match=r"line 2.*Write"):
        read_authors(path)


def test_the_command_reports_attribution_and_stel(tmp_path):
    chat = tmp_path / "chat.jsonl"
    chat.write_text('{"member": "ana", "text": "lol ok"}\n{"member": "bo", "text": "Indeed."}\n')
    (tmp_path / "case.tsv").write_text(HEADER + "yes\tYes.\tYes.\tyes\t2\n")
    arguments = ["--history", str(chat), "--held-out", str(chat), "--stel", str(tmp_path)]

    report = json.loads(CliRunner().invoke(command, [*arguments, "--json"]).stdout)
    assert report["attribution"]["accuracy"] == 1
    assert report["stel"]["case"] == {"stel": 1, "stel_or_content": 1, "questions": 1}
    assert "Attribution: 1.000 of 2 messages" in CliRunner().invoke(command, arguments).stdout


def test_the_command_needs_something_to_measure():
    result = CliRunner().invoke(command, [])
    assert result.exit_code == 2
    assert "Give --history with --held-out" in result.stderr
