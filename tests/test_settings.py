import re
from pathlib import Path

import pytest

from engine.errors import LikemeError
from engine.settings import Settings, load_settings


def test_every_setting_is_in_the_example_file():
    example = (Path(__file__).parents[1] / ".env.example").read_text("utf-8")
    fields = Settings.model_fields.items()
    names = {field.validation_alias or f"LIKEME_{name.upper()}" for name, field in fields}
    assert set(re.findall(r"(?m)^#? ?([A-Z_]+)=", example)) == names


def test_a_file_saved_by_notepad_is_read(settings):
    Path(".env").write_bytes("\ufeffDISCORD_TOKEN=abc\r\nLIKEME_STYLE_MODEL=\r\n".encode())
    assert load_settings().discord_token.get_secret_value() == "abc"
    assert load_settings().style_model is None


def test_the_key_may_not_lie_in_the_data_folder(settings, monkeypatch):
    monkeypatch.setenv("LIKEME_KEY_FILE", str(settings.home / "key"))
    with pytest.raises(LikemeError, match="inside the data folder"):
        load_settings()
