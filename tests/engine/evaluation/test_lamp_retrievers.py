import json

import pytest

from engine.evaluation.lamp_files import Item, Question
from engine.evaluation.lamp_retrievers import ROWS, Prompter, cleaned
from engine.evaluation.metrics import SIMILARITY_MODEL

ARTICLES = [Item(text="Cats sleep all day.", title="Naps"), Item(text="Rates rose.", title="Money")]
HEADLINE = Question(id="1", input="Generate a headline: Rates fell.", profile=ARTICLES)


@pytest.fixture(autouse=True)
def small_semantic_model(settings, monkeypatch):
    monkeypatch.setenv("LIKEME_SEMANTIC_MODEL", SIMILARITY_MODEL)
    settings.semantic_model = SIMILARITY_MODEL


def test_prompts_are_lamps_own(engine):
    prompt = Prompter(engine).prompt
    assert prompt(HEADLINE, ("bm25", 3)) == (
        '"Money" is the title for "Rates rose." , and "Naps" is the title for '
        '"Cats sleep all day." . Generate a headline: Rates fell.'
    )
    assert prompt(HEADLINE, ("none", 0)) == HEADLINE.input
    tweet = Question(id="2", input="Paraphrase: Hello.", profile=[Item(text="@bo hi &amp; bye")])
    assert prompt(tweet, ("style", 1)).startswith('"hi & bye"  are written by a person.')


def test_a_target_keeps_only_the_mentions_of_its_draft():
    assert cleaned("@ana @bo look http://t.co/x", "Tell @bo to look.") == "@bo look"


def test_every_retriever_gets_a_row(likeme, tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setenv("LIKEME_TRAIN_MODEL", tiny_t5)
    files = tmp_path / "q.json", tmp_path / "o.json"
    files[0].write_text(json.dumps([HEADLINE.model_dump(exclude={"gold"})]))
    files[1].write_text(json.dumps({"golds": [{"id": "1", "output": "Rates Tumble"}]}))
    result = likeme("eval", "lamp", *files, "--train", *files, "--json")
    scores = {name: row["ROUGE-1"]["value"] for name, row in json.loads(result.stdout).items()}
    assert scores.pop("Unchanged draft") == 0.5
    assert scores.keys() == set(ROWS)
    assert set(scores.values()) <= {0, 0.5}  # babble, or the draft where babble changed a fact
