"""Downloading base models, merging adapters into them, and converting them for CTranslate2."""

import hashlib
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from engine.errors import LikemeError
from engine.progress import note
from engine.settings import Settings
from engine.text.english import WORD_LIST

WEIGHTS = Path(__file__).with_name("weights")
# Raise it when conversion changes, so that cached models are made again.
CONVERSION_VERSION = 4


@dataclass(frozen=True)
class Model:
    kind: Literal["writer", "titler", "checker"]
    base: str
    adapter: Path | None

    def folder(self, cache: Path) -> Path:
        digest = hashlib.sha256(f"{CONVERSION_VERSION} {self.base}".encode())
        digest.update(WORD_LIST.read_bytes())  # the shortlist is made from it
        digest.update(self.adapter.read_bytes() if self.adapter else b"")
        return cache / "models" / f"{self.kind}-{digest.hexdigest()[:16]}"


WORDING = Model("writer", "google/flan-t5-small", WEIGHTS / "wording.safetensors")
HEADLINE = Model("titler", WORDING.base, WEIGHTS / "headline.safetensors")
MEANING = Model("checker", "cross-encoder/nli-MiniLM2-L6-H768", WEIGHTS / "meaning.safetensors")


def shipped_adapter(base: str) -> Path | None:
    """It fits only the model that it was trained on."""
    return WORDING.adapter if base == WORDING.base else None


def wording_model(settings: Settings) -> Model:
    return Model("writer", settings.model, shipped_adapter(settings.model))


def missing_models(settings: Settings) -> list[str]:
    needed = (wording_model(settings), HEADLINE, MEANING)
    missing = (model.base for model in needed if not model.folder(settings.cache).exists())
    return list(dict.fromkeys(missing))


def prepare(model: Model, cache: Path) -> Path:
    """The folder of the converted model, made on first use."""
    folder = model.folder(cache)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            note(f"Downloading and converting {model.base}. This happens once.")
            # A child process, so that torch's memory never stays in the one that serves.
            command = [sys.executable, "-P", "-m", "engine.convert", model.kind, model.base]
            command += [str(path) for path in (folder, model.adapter) if path]
            if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
                raise LikemeError(
                    f"Could not prepare the model {model.base}. Check its name, the connection "
                    f"to huggingface.co and the free space in {cache}, then try again."
                )
    return folder
