import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.evaluation.lexical import fightin_words, phrases, reading_ease, syllables

texts = st.lists(st.lists(st.sampled_from(["so", "thus", "we", "go."]), min_size=1).map(" ".join))


def test_z_is_the_log_odds_ratio_over_its_deviation():
    first, _ = fightin_words(["lol"] * 8 + ["thus"] * 2, ["lol"] * 2 + ["thus"] * 8)
    assert first == ("lol", pytest.approx(2 * math.log(9 / 3) / math.sqrt(1 / 9 + 1 / 3)), 8, 2)


@given(texts, texts)
def test_swapping_the_sides_turns_every_sign(first, second):
    swapped = {phrase.text: -phrase.z for phrase in fightin_words(second, first)}
    assert {p.text: p.z for p in fightin_words(first, second)} == pytest.approx(swapped)


def test_phrases_stay_within_a_sentence():
    assert set(phrases(["We go. So"])) == {"we", "go", "we go", "so"}


def test_reading_ease_is_fleschs():
    assert reading_ease(["The cat sat on the mat."]) == pytest.approx(116.145)
    assert reading_ease(["🙂"]) is None
    counts = {"the": 1, "make": 1, "table": 2, "wanted": 2, "walked": 1, "additional": 4}
    assert {word: syllables(word) for word in counts} == counts


def test_the_command_compares_any_two_files(likeme, tmp_path):
    (tmp_path / "a.txt").write_text("yeah ok\n" * 20)
    (tmp_path / "b.jsonl").write_text('{"text": "draft", "output": "Additionally, ok."}\n' * 20)
    (tmp_path / "empty.txt").write_text("\n")
    report = json.loads(likeme("eval", "words", "a.txt", "b.jsonl", "--json").stdout)
    assert [phrase["text"] for phrase in report["first"]["phrases"]] == ["yeah", "yeah ok"]
    assert report["first"]["reading_ease"] == pytest.approx(120.205)
    assert report["second"]["reading_ease_of_phrases"] < 0
    assert "has no words" in likeme("eval", "words", "a.txt", "empty.txt").stderr
