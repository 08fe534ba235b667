import json

import pytest

from cli.demo import SERVER


@pytest.fixture
def restyle(likeme):
    assert likeme("import", SERVER, "--guild", "g", "--consented").exit_code == 0
    return lambda *args, **options: likeme("restyle", "--guild", "g", *args, **options)


def test_the_draft_is_an_argument_or_standard_input(restyle):
    given = restyle("--member", "mira", "Can you bring Zoë?")
    piped = restyle("--member", "mira", input="\ufeffCan you bring Zoë?\r\n".encode())
    assert given.stdout == piped.stdout
    assert given.stdout.startswith("can u bring Zoë")


def test_a_batch_keeps_its_order_its_fields_and_its_failures(restyle, tmp_path):
    rows = [{"member": "Dex", "text": f"I counted {n} ducks.", "n": n} for n in range(60)]
    rows[3], rows[4] = {"member": "nobody", "text": "Hello."}, {"text": "Hello."}
    path = tmp_path / "drafts.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))

    result = restyle("--batch", path)
    printed = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert "line 4: Nothing is known of 'nobody'" in result.stderr
    assert "2 of 60 rows" in result.stderr
    for row, answer in zip(rows, printed, strict=True):
        assert answer.items() >= row.items()
        assert f"{row['n']} ducks" in answer["output"] if "n" in row else answer["output"] is None


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--member", "nobody", "Hello"], "likeme members"),
        (["--member", "mira", " "], "The draft is empty"),
        (["Hello"], "Give either --member"),
        (["--member", "mira", "--method", "ticl", "Hello"], "LIKEME_LLM_URL"),
    ],
)
def test_a_mistake_says_what_to_do(restyle, args, message):
    result = restyle(*args)
    assert result.exit_code != 0
    assert message in result.stderr
    assert result.stdout == ""


def test_a_bad_setting_is_named(likeme, monkeypatch):
    monkeypatch.setenv("LIKEME_RETRIEVER", "best")
    assert "LIKEME_RETRIEVER" in likeme("members", "--guild", "g").stderr


def test_a_model_that_cannot_be_had_says_what_to_check(restyle, monkeypatch, tmp_path):
    monkeypatch.setenv("LIKEME_MODEL", str(tmp_path))
    assert "Check its name" in restyle("--member", "mira", "Hello").stderr


def test_the_demo_shows_five_different_voices_and_stores_nothing(likeme, settings):
    voices, _, next_steps = likeme("demo").stdout.partition("Next:")
    rewrites = [line for line in voices.splitlines() if line.startswith("  ")][1:]
    assert len(set(rewrites)) == 5
    assert all("8" in rewrite for rewrite in rewrites)
    assert "docs/discord-setup.md" in next_steps
    assert not settings.home.exists()
