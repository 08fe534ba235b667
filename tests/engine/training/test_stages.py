import pytest
import torch
from safetensors.torch import load_file, save_file

from engine.training.stages import build_in_stages, keep_share


def test_a_stopped_build_repeats_only_the_stage_that_it_was_in(tmp_path):
    ran = []

    def adding(letter, stops=False):
        def stage(start, result):
            ran.append(letter)
            result.write_text((start.read_text() if start else "") + letter)
            if stops:
                raise KeyboardInterrupt

        return stage

    output = tmp_path / "adapter.safetensors"
    with pytest.raises(KeyboardInterrupt):
        build_in_stages([adding("a"), adding("x", stops=True), adding("c")], output)
    build_in_stages([adding("a"), adding("b"), adding("c")], output)
    assert ran == ["a", "x", "b", "c"]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["abc"]


def test_a_build_goes_on_from_an_adapter_and_keeps_a_share_of_the_change(tmp_path):
    first, output = tmp_path / "first.safetensors", tmp_path / "adapter.safetensors"
    save_file({"weight": torch.tensor([2.0])}, first)

    def tripling(start, result):
        save_file({"weight": 3 * load_file(start)["weight"]}, result)

    build_in_stages([tripling], output, first)
    keep_share(0.25, first, output)
    assert load_file(output)["weight"].tolist() == [3.0]
