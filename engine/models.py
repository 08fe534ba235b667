"""Downloading base models, merging adapters into them, and converting them for CTranslate2."""

import hashlib
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from engine.errors import LikemeError
from engine.progress import note
from engine.settings import Settings
from engine.text.english import WORD_LIST
from engine.weights import WEIGHTS

# Raise it when conversion changes, so that cached models are made again.
CONVERSION_VERSION = 5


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


def serving_models(settings: Settings) -> list[Model]:
    return [wording_model(settings), MEANING, HEADLINE]


def missing(models: Iterable[Model], cache: Path) -> list[Model]:
    return [model for model in models if not model.folder(cache).exists()]


def names(models: Iterable[Model]) -> str:
    return " and ".join(dict.fromkeys(model.base for model in models))


def prepare(model: Model, cache: Path) -> Path:
    """The folder of the converted model, made on first use."""
    folder = model.folder(cache)  # once, since it hashes the adapter
    if not folder.exists():
        prepare_together([model], cache)
    return folder


def prepare_together(models: Sequence[Model], cache: Path) -> None:
    """Importing torch takes longer than a conversion, so one process makes all that are missing."""
    if not missing(models, cache):
        return
    (cache / "models").mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "models" / "converting.lock"):
        if not (wanted := missing(models, cache)):
            return
        note(f"Downloading and converting {names(wanted)}. This happens once.")
        # A child process, so that torch's memory never stays in the one that serves.
        command = [sys.executable, "-P", "-m", "engine.convert"]
        for model in wanted:
            command += [model.kind, model.base, str(model.folder(cache)), str(model.adapter or "")]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            raise LikemeError(
                f"Could not prepare the model {names(missing(wanted, cache)[:1])}. Check its name, "
                f"the connection to huggingface.co and the free space in {cache}, then try again."
            )
