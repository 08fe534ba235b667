import json

import pytest

from cli.demo import SERVER
from tests.voices import LOWER


def test_rewrites_beat_the_draft_and_the_wrong_member(likeme):
    likeme("import", SERVER, "--guild", "g", "--consented")
    table = json.loads(likeme("eval", "rewrites", "--guild", "g", "--json").stdout)
    style = {name: row["Style match"]["value"] for name, row in table.items()}
    assert style["Rewrite"] > max(style["Unchanged draft"], style["Rewrite for the wrong member"])
    assert table["The real message"]["ROUGE-1"]["value"] == 1
    assert table["Rewrite"]["Meaning kept"]["value"] > 0.8


def test_an_empty_server_says_what_is_needed(likeme):
    assert "needs two members" in likeme("eval", "rewrites", "--guild", "g").stderr


def test_lamp_is_scored_against_its_golds(likeme, tmp_path):
    profile = [{"id": "0", "text": text} for text in LOWER]
    question = {"id": "1", "input": "Paraphrase this: I will see you tomorrow.", "profile": profile}
    questions, outputs = tmp_path / "q.json", tmp_path / "o.json"
    questions.write_text(json.dumps([question]))
    outputs.write_text(json.dumps({"golds": [{"id": "1", "output": "see u tmrw"}]}))

    table = json.loads(likeme("eval", "lamp", questions, outputs, "--json").stdout)
    assert table["Unchanged draft"]["ROUGE-1"]["value"] == pytest.approx(0.25)
    assert table["Rewrite"]["ROUGE-1"]["value"] > 0.5
    assert "LaMP-7's form" in likeme("eval", "lamp", outputs, questions).stderr
