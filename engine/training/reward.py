"""What PPO is paid for a title, and the figures by which checkpoints are compared."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from engine.errors import LikemeError
from engine.evaluation.title_metrics import title_metrics
from engine.headline.check import TitleCheck
from engine.headline.manner import in_sentence_case
from engine.style.encoder import Encoder
from engine.training.lora import fast_precision
from engine.training.recipes import Reward
from engine.training.title_lessons import Case

BATCH = 64
MAX_TOKENS = 64
# A title's merit, in points of ROUGE-1. The two gaps count by their size, whatever their sign.
MERIT = {"rouge_1": 1.0, "reward": 0.2, "pos_match": 0.05, "word_diversity": 0.05}
GAP_COSTS = {"adjective_gap": 0.005, "sentiment_difference": 0.02}


class Detector:
    def __init__(self, name: str, device: str) -> None:
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model: Any = AutoModelForSequenceClassification.from_pretrained(name).to(device)
        except OSError as error:
            raise LikemeError(
                f"Could not load the detector {name} (500 MB). Check the connection to "
                "huggingface.co and the free space, then try again."
            ) from error
        self._human, self._device = self._model.config.label2id["Real"], device

    @torch.no_grad()
    def human(self, titles: Sequence[str]) -> np.ndarray:
        chances = []
        for first in range(0, len(titles), BATCH):
            batch = self._tokenizer(
                list(titles[first : first + BATCH]),
                padding=True,
                truncation=True,
                max_length=MAX_TOKENS,
                return_tensors="pt",
            )
            with fast_precision(self._device):
                logits = self._model(**batch.to(self._device)).logits
            chances += logits.float().softmax(-1)[:, self._human].tolist()
        return np.array(chances)


def as_served(case: Case, written: str) -> str:
    return case.manner.typed(in_sentence_case(written, case.post))


class Scorer:
    """Titles come typed in the member's manner: the detector minds capitals."""

    def __init__(self, weights: Reward, encoder: Encoder, device: str = "cpu") -> None:
        self._weights, self._encoder = weights, encoder
        self._detector = Detector(weights.detector, device)

    def rewards(self, cases: Sequence[Case], titles: Sequence[str]) -> dict[str, np.ndarray]:
        pairs = list(zip(cases, titles, strict=True))
        faithful = np.array(
            [not TitleCheck(case.post).fault(title) for case, title in pairs], float
        )
        likeness = (self._encoder.encode(list(titles)) * [case.style for case in cases]).sum(axis=1)
        off_length = [abs(math.log(max(len(t.split()), 1) / c.manner.words)) for c, t in pairs]
        style, human = likeness - np.array(off_length), self._detector.human(titles)
        reward = human + self._weights.faithfulness * faithful + self._weights.style * style
        return {"human": human, "faithful": faithful, "style": style, "reward": reward}

    def scores(self, cases: Sequence[Case], titles: Sequence[str]) -> dict[str, np.ndarray]:
        """Each figure for each title."""
        found = title_metrics(titles, [case.real for case in cases]) | self.rewards(cases, titles)
        return found | {"merit": merit(found)}


def merit(scores: Mapping[str, np.ndarray]) -> np.ndarray:
    gains = [weight * scores[name] for name, weight in MERIT.items()]
    costs = [cost * abs(scores[name]) for name, cost in GAP_COSTS.items()]
    return np.sum(gains, axis=0) - np.sum(costs, axis=0)
