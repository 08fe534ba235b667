import os

import pytest
from click.testing import CliRunner
from hypothesis import settings as hypothesis_settings

from engine.app import Engine
from engine.settings import load_settings

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """A new home and key, also for child processes. Only the model cache is shared."""
    for name in list(os.environ):
        if name.startswith(("LIKEME_", "DISCORD_")) and name != "LIKEME_CACHE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("LIKEME_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LIKEME_KEY_FILE", str(tmp_path / "config" / "key"))
    monkeypatch.chdir(tmp_path)  # away from a developer's .env
    return load_settings()


@pytest.fixture
def engine(settings):
    engine = Engine(settings)
    yield engine
    engine.close()


@pytest.fixture
def store(engine):
    return engine.store


@pytest.fixture
def likeme(settings):
    from cli.main import likeme as command

    def run(*args, **options):
        return CliRunner().invoke(
            command, [str(a) for a in args], catch_exceptions=False, **options
        )

    return run


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A Flan-T5 of a few random weights, by its folder."""
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

    from engine.models import WORDING

    folder = tmp_path_factory.mktemp("tiny")
    sizes = {"d_model": 16, "d_ff": 16, "d_kv": 8, "num_heads": 2}
    config = AutoConfig.from_pretrained(WORDING.base, num_layers=1, num_decoder_layers=1, **sizes)
    torch.manual_seed(0)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(WORDING.base).save_pretrained(folder)
    return str(folder)
