"""Merge an adapter into its base model and write the int8 result. It needs torch."""

import sys
from collections.abc import Iterable
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from safetensors import safe_open
from safetensors.torch import save_file
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer
from transformers.models.roberta.modeling_roberta import RobertaPooler

from engine.memory import release_memory
from engine.rewrite.edits import KnownEdits
from engine.rewrite.shortlist import taught_words, vocabulary_map
from engine.training.corpus import rewording_pairs


class LoadedModelConverter(TransformersConverter):
    def __init__(self, name: str, model: Any) -> None:
        super().__init__(name)
        self.model = model

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self.model


@torch.no_grad()
def merge(model: Any, adapter: Path) -> None:
    with safe_open(adapter, "pt") as weights:
        if not weights.metadata():  # a full fine-tune
            for name, weight in model.named_parameters():
                weight.copy_(weights.get_tensor(name))
            return
        scale = float(weights.metadata()["scale"])
        for name in (name for name in weights.keys() if ".lora_A." in name):  # noqa: SIM118
            down, up = (weights.get_tensor(n).float() for n in (name, name.replace("_A.", "_B.")))
            layer = name.removeprefix("base_model.model.").removesuffix(".lora_A.weight")
            model.get_submodule(layer).weight += scale * up @ down


def convert(
    kind: str,
    base: str,
    folder: Path,
    adapter: Path | None,
    rewordings: Iterable[tuple[str, str]] = (),
) -> None:
    """`rewordings` are those that a writer was taught beyond the shipped ones."""
    loader = AutoModelForSequenceClassification if kind == "checker" else AutoModelForSeq2SeqLM
    model = loader.from_pretrained(base)
    tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    if adapter:
        merge(model, adapter)

    with TemporaryDirectory(dir=folder.parent) as scratch:
        output = Path(scratch) / "model"
        if kind != "checker":
            LoadedModelConverter(base, model).convert(str(output), quantization="int8")
            shipped = list(rewording_pairs()) if kind == "writer" else []
            shortlist = vocabulary_map(tokenizer, taught_words(shipped))
            (output / "vmap.txt").write_text(shortlist, "utf-8", newline="\n")
            if kind == "writer":
                KnownEdits.learn([*shipped, *rewordings]).save(output)
        else:
            # CTranslate2 has no classifier, but the head's first layer is exactly a pooler.
            model.roberta.pooler = RobertaPooler(model.config)
            model.roberta.pooler.dense = model.classifier.dense
            LoadedModelConverter(base, model.roberta).convert(str(output), quantization="int8")
            save_file(model.classifier.out_proj.state_dict(), output / "head.safetensors")
        tokenizer.save(str(output / "tokenizer.json"))
        output.rename(folder)


if __name__ == "__main__":
    try:
        for kind, base, folder, adapter in batched(sys.argv[1:], 4, strict=True):
            convert(kind, base, Path(folder), Path(adapter) if adapter else None)
            release_memory()
    except (OSError, ValueError) as error:
        sys.exit(str(error))
