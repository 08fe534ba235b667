import json

import pytest

from engine.evaluation.judge import rate_of
from tests.scripted_llm import failure

VOICES = {"loud": "WOW WHAT A {}!", "soft": "hmm, a {}...", "plain": "It is a {}."}
TOPICS = "cat dog fox owl bee ant elk cod hen ram yak eel gnu".split()


@pytest.fixture
def corpus(tmp_path):
    """With one training text more than the protocol takes."""
    for part, topics in {"train": TOPICS[:8], "val": TOPICS[8:10], "test": TOPICS[10:]}.items():
        authors = {
            name: [{"prompt": f"Write on the {t}", "output": voice.format(t)} for t in topics]
            for name, voice in VOICES.items()
        }
        (tmp_path / f"{part}.json").write_text(json.dumps(authors))
    return tmp_path


def test_train_reports_its_checkpoints_and_resumes(likeme, join, failing):
    join("ana")
    first = likeme("train", "ticl", "--guild", "g", "--passes", 1, "--calls", 12)
    assert "ana: paused: its budget of calls is spent. Run this again" in first.stdout
    second = likeme("train", "ticl", "--guild", "g", "--passes", 1, "--member", "ana")
    lines = second.stdout.splitlines()
    assert (second.exit_code, lines[0]) == (0, "ana: built.")
    assert lines[1].endswith("(kept)")
    assert lines[2].startswith("    7 trials,  7 failed attempts, validation 0.")
    assert lines[3] == "  18 calls, 1,800 tokens in and 180 out"
    assert "Today: 30 calls" in second.stderr


def test_commands_say_what_is_missing(likeme, join, monkeypatch, tmp_path, llm):
    def error_of(*args):
        result = likeme(*args)
        assert result.exit_code != 0
        return result.stderr

    join("ana", agreed=False)
    assert "Nobody in server 'g' has agreed" in error_of("train", "ticl", "--guild", "g")
    assert "Nobody named 'x'" in error_of("train", "ticl", "--guild", "g", "--member", "x")
    assert "Nobody in server 'g'" in error_of("eval", "ticl", "--guild", "g")
    assert "unencrypted" in error_of("eval", "ticl", "--guild", "g", "--keep", tmp_path)
    assert "train.json cannot be read" in error_of("eval", "ticl", tmp_path)
    (tmp_path / "train.json").write_text("[]")
    assert "not in the expected form" in error_of("eval", "ticl", tmp_path)
    monkeypatch.delenv("LIKEME_LLM_URL")
    assert "LIKEME_LLM_URL is not set" in error_of("train", "ticl", "--guild", "g")
    assert llm.calls == []


def test_the_protocol_with_a_judge_that_knows_the_voices(likeme, corpus, llm, failing):
    def script(call):
        if call.form != "Choice":
            return failing(call)
        (a,), sample = call.tagged("candidate_a"), call.tagged("author")[0]
        return {"closer": "A" if a[:3] == sample[:3] else "B"}

    llm.script = script
    command = ("eval", "ticl", corpus, "--passes", 1, "--judge", "judge", "--keep", corpus / "out")
    report = json.loads(likeme(*command, "--json").stdout)
    assert report["judge_accuracy"]["value"] == 1
    assert report["judge_accuracy"]["low"] == pytest.approx(0.701, abs=0.001)
    wins = {name: result["wins"] for name, result in report["recipes"].items()}
    assert {name: (w["value"], w["pairs"]) for name, w in wins.items()} == {
        "ticl": (0, 9),
        "few-shot": (0, 9),
    }
    judged = [call for call in llm.calls if call.form == "Choice"]
    assert {call.body["model"] for call in judged} == {"judge"}
    assert judged[0].tagged("candidate_b") == judged[1].tagged("candidate_a") == ["hmm, a yak..."]
    shown = {text for call in llm.calls if call.task for text in call.examples}
    assert shown == {voice.format(t) for voice in VOICES.values() for t in TOPICS[:7]}

    llm.calls.clear()
    assert "0.00 (0.00–0.30)" in likeme(*command).stdout
    assert llm.calls == []
    compared = likeme("eval", "words", corpus / "out/ticl.jsonl", corpus / "out/author.jsonl")
    assert compared.stdout.splitlines()[1].split()[0] == "attempt"


def test_a_window_too_small_for_the_prompt_is_reported(likeme, corpus, failing, monkeypatch):
    monkeypatch.setenv("LIKEME_LLM_CONTEXT", "1450")
    result = likeme("eval", "ticl", corpus, "--recipe", "few-shot", "--authors", 1)
    assert "Prompts were trimmed for few-shot." in result.stderr


def test_a_judge_that_always_says_a_is_shown_up(likeme, join, failing):
    join("ana")
    join("ben")
    result = likeme("eval", "ticl", "--guild", "g", "--recipe", "all", "--passes", 1)
    *recipes, judge = result.stdout.splitlines()[1:]
    assert len(recipes) == 7
    assert judge.split()[-5:] == ["0.50", "(0.19–0.81)", "6", "6", "0"]
    assert "not shown to beat chance" in result.stderr


def test_unreadable_votes_are_counted_apart():
    rate = rate_of([1] * 7 + [0.5, 0.5, 0, None])
    assert (str(rate), rate.pairs, rate.split, rate.unjudged) == ("0.80 (0.49–0.94)", 10, 2, 1)
    assert str(rate_of([None])) == "none"


def test_the_llms_wordings_pass_the_same_checks_and_a_failure_is_told(likeme, join, llm):
    def restyle():
        draft = "We are going to meet <@12> at 8 in the park."
        return likeme("restyle", "--guild", "g", "--member", "ana", "--method", "ticl", draft)

    join("ana")
    llm.says("we are meeting <@12> at 9 in the park", "we are meeting <@12> at 8 in the park")
    assert "meeting <@12> at 8 in the park" in restyle().stdout
    llm.says("we are meeting <@12> at 9 in the park")
    assert "meet <@12> at 8" in restyle().stdout
    llm.says(failure(401))
    result = restyle()
    assert "<@12> at 8" in result.stdout
    assert "local model's rewrite, because the AI service rejected the key" in result.stderr
