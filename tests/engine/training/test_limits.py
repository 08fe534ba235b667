"""Training within the time and the memory that there is."""

from dataclasses import replace
from itertools import count

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from engine.convert import merge
from engine.errors import LikemeError
from engine.models import WORDING
from engine.training import lora, resources
from engine.training.origins import Declined
from engine.training.recipes import PAPER_RECIPE, Recipe, Run
from engine.training.wording import train_wording
from engine.training.wording_pairs import Pair


def train(output, fits=8, **run):
    torch.manual_seed(1)
    model = torch.nn.Sequential(torch.nn.Linear(1, 3))

    def loss_of(batch):
        if len(batch) > fits:
            raise torch.OutOfMemoryError
        return model(torch.tensor(batch)[:, None]).square().mean()

    batches = [[float(n) for n in range(8)]] * 10
    return lora.train_lora(model, Recipe(2, ("0",), 0.05, 8), batches, loss_of, output, Run(**run))


def test_a_batch_that_does_not_fit_is_split_with_the_same_result(tmp_path):
    assert train(tmp_path / "a", fits=3) == pytest.approx(train(tmp_path / "b"), rel=1e-4)
    with pytest.raises(LikemeError, match="does not fit in memory"):
        train(tmp_path / "c", fits=0)


def test_training_ends_when_its_time_is_up(tmp_path, monkeypatch):
    monkeypatch.setattr(lora.time, "monotonic", count().__next__)
    steps = []
    train(tmp_path / "a", seconds=4, watch=steps.append)
    assert [step.done for step in steps] == [0.25, 0.5, 0.75, 1]
    assert (tmp_path / "a").exists()


def test_training_goes_on_from_an_adapter(tmp_path):
    first = train(tmp_path / "a")
    assert train(tmp_path / "b", start=tmp_path / "a")[0] < first[-1] < first[0]


def test_the_papers_preset_changes_every_weight(tiny_t5, tmp_path):
    recipe = replace(PAPER_RECIPE, learning_rate=0.01)
    losses = train_wording(tiny_t5, [Pair("Greetings.", "Hey.")] * 64, tmp_path / "full", recipe)
    assert losses[-1] < losses[0]
    before, after = (AutoModelForSeq2SeqLM.from_pretrained(tiny_t5) for _ in range(2))
    merge(after, tmp_path / "full")
    assert not any(map(torch.equal, before.parameters(), after.parameters(), strict=True))


@pytest.mark.parametrize("files", resources.CGROUP_FILES, ids=["v2", "v1"])
def test_a_containers_limit_declines_the_job(tmp_path, monkeypatch, files):
    mount, limit, used, cached = files
    (parent := tmp_path / mount / "docker").mkdir(parents=True)
    contents = {limit: "1000000000", used: "700000000", "memory.stat": f"{cached} 200000000"}
    for name, content in contents.items():
        (parent / name).write_text(content + "\n")
    (tmp_path / "own").write_text("0::/docker/abc\n")
    monkeypatch.setattr(resources, "CGROUPS", tmp_path)
    monkeypatch.setattr(resources, "OWN_CGROUPS", tmp_path / "own")
    with pytest.raises(Declined, match=r"0\.5 GB is free"):
        resources.require_memory(WORDING.base, every_weight=False)


def test_a_models_size_is_known_without_loading_it():
    assert resources.weight_count(WORDING.base) == pytest.approx(76_961_152, rel=0.01)
