import pytest

from engine.training.stages import build_in_stages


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
