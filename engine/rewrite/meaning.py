"""Whether a rewording says the same, judged by a small entailment model tuned for the job."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, chain, count
from math import ceil
from typing import Any

import ctranslate2
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from engine.device import WORKERS
from engine.models import MEANING, prepare
from engine.settings import Settings
from engine.text.canonical import canonical
from engine.text.protect import MARK

SAME = 1  # the base model's class for entailment
MAX_TOKENS = 512
BATCH = 8


def as_read(protected: str) -> str:
    """The form that the model is trained on."""
    numbers = count(1)
    return MARK.sub(lambda _: f"x{next(numbers)}", canonical(protected))


class MeaningModel:
    def __init__(self, settings: Settings) -> None:
        folder = prepare(MEANING, settings.cache)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._head = load_file(folder / "head.safetensors")
        self._encoder = ctranslate2.Encoder(str(folder), inter_threads=WORKERS, intra_threads=1)
        self._threads = ThreadPoolExecutor(WORKERS)  # the encoder's one call blocks

    def sameness(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (draft, candidate) of protected text, the chance that they mean the same."""
        read = [(as_read(draft), as_read(candidate)) for draft, candidate in pairs]
        tokens = {pair: self._tokenizer.encode(*pair).ids for pair in read if pair[0] != pair[1]}
        # What does not fit cannot be vouched for, and keeps its zero.
        chances = dict.fromkeys(tokens, 0.0)
        waiting = [pair for pair in tokens if len(tokens[pair]) <= MAX_TOKENS]
        waiting.sort(key=lambda pair: len(tokens[pair]))
        size = min(BATCH, ceil(len(waiting) / WORKERS)) or 1  # so that every worker has some
        found = self._threads.map(
            self._chances, batched(map(tokens.get, waiting), size, strict=False)
        )
        chances.update(zip(waiting, chain.from_iterable(found), strict=True))
        return [chances.get(pair, 1.0) for pair in read]

    def _chances(self, batch: Sequence[Any]) -> list[float]:
        pooled = self._encoder.forward_batch(list(batch)).pooler_output
        odds = np.exp(np.asarray(pooled) @ self._head["weight"].T + self._head["bias"])
        return list((odds[:, SAME] / odds.sum(axis=1)).tolist())
