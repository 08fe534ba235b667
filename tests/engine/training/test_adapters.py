import random

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from engine.convert import merge
from engine.models import HEADLINE, MEANING, WEIGHTS, WORDING
from engine.rewrite.shortlist import vocabulary_map
from engine.training import lora
from engine.training.corpus import Rewording
from engine.training.meaning import judged_pairs, negated, train_meaning
from engine.training.wording import train_wording
from engine.training.wording_pairs import Pair, PairMaker, clean_sentences

ROW = Rewording(
    "I shall purchase 2 maps.", "I'll buy 2 maps.", "Buying 3 maps.", "I'll sell 2 maps."
)


def test_a_trained_and_merged_adapter_writes_its_target(tmp_path):
    adapter, pair = tmp_path / "adapter.safetensors", Pair("| plain: Greetings.", "Hey there.")
    train_wording(WORDING.base, [pair] * 20, adapter, lora.Recipe(4, ("q", "v", "wo"), 5e-3, 1))
    model = AutoModelForSeq2SeqLM.from_pretrained(WORDING.base)
    tokenizer = AutoTokenizer.from_pretrained(WORDING.base)
    merge(model, adapter)
    written = model.generate(**tokenizer(pair.prompt, return_tensors="pt"), max_new_tokens=6)
    assert tokenizer.decode(written[0], skip_special_tokens=True) == pair.target


def test_the_meaning_adapter_learns(tmp_path):
    pairs = judged_pairs([ROW] * 50, random.Random(0))
    losses = train_meaning(MEANING.base, pairs, tmp_path / "adapter.safetensors")
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(
    ("text", "flipped"),
    [("I can't go.", "i can go."), ("It is open.", "it's not open."), ("Go home.", None)],
)
def test_a_negation_is_put_in_or_taken_out(text, flipped):
    assert negated(text, random.Random(0)) == flipped


def test_training_resumes_as_if_never_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(lora, "CHECKPOINT_STEPS", 2)

    def train(name, stop_at=None):
        torch.manual_seed(1)
        model, steps = torch.nn.Sequential(torch.nn.Linear(3, 3)), []

        def loss_of(batch):
            if batch == [stop_at]:
                raise KeyboardInterrupt
            steps.extend(batch)
            return model(torch.ones(3) * batch[0]).square().sum()

        recipe, batches = lora.Recipe(2, ("0",), 0.01, 1), [[n] for n in range(1, 7)]
        return lora.train_lora(model, recipe, batches, loss_of, tmp_path / name), steps

    with pytest.raises(KeyboardInterrupt):
        train("stopped", stop_at=6)
    assert train("stopped") == (train("whole")[0], [5, 6])


def test_pairs_that_change_a_fact_are_dropped():
    maker = PairMaker(
        [ROW], [], ["ok", "This example is just about long enough to be plain."], random.Random(0)
    )
    targets = {pair.target for _ in range(20) for pair in maker.epoch()}
    assert "I'll buy 2 maps." in targets
    assert not any("3 " in target for target in targets)


def test_real_sentences_come_without_names_or_mentions():
    messages = ["I asked Priya about it.", "@ana can you look at it?", "Can u look at it?"]
    assert clean_sentences(messages) == ["Can you look at it?"]


def test_the_shortlist_always_allows_the_drafts_own_tokens():
    tokenizer = AutoTokenizer.from_pretrained(WORDING.base).backend_tokenizer
    allowed = dict(line.split("\t") for line in vocabulary_map(tokenizer).splitlines())
    assert all(token in allowed[token].split(" ") for token in tokenizer.get_vocab())
    assert "</s>" in allowed[""].split(" ")


def test_the_shipped_weights_fit_their_budget():
    rewriting = {*WEIGHTS.glob("*.safetensors")} - {HEADLINE.adapter}
    assert sum(path.stat().st_size for path in rewriting) <= 15_000_000
