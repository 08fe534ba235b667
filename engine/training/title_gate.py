"""Whether a new headline model may replace the live one. Both are tried as they would serve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.evaluation.metrics import Mean, mean_of
from engine.evaluation.systems import ruling
from engine.headline.choice import choose_titles
from engine.headline.flan import TitleProposer
from engine.style.encoder import Encoder
from engine.training.recipes import MOST_ROUGE_LOST, Reward
from engine.training.reward import Scorer, as_served
from engine.training.title_lessons import TitleCorpus


class Titles(NamedTuple):
    texts: list[str]
    scores: dict[str, np.ndarray]


class TitleTrial(NamedTuple):
    written: Titles  # the model's likeliest, before the checks
    served: Titles


class TitleGate:
    def __init__(self, corpus: TitleCorpus, most: int, reward: Reward, encoder: Encoder) -> None:
        articles = corpus.splits["test"][:most]
        self.cases, self._jobs = corpus.cases(articles), list(map(corpus.job, articles))
        self._scorer, self._encoder = Scorer(reward, encoder), encoder

    def trial(self, model: TitleProposer) -> TitleTrial:
        written, served = [], []
        for job, proposal in zip(self._jobs, model.propose(self._jobs), strict=True):
            written.append(next((one.text for one in proposal.passages[0].wordings), ""))
            served.append(choose_titles(job, proposal, self._encoder).text)
        return TitleTrial(
            self.scored(list(map(as_served, self.cases, written, strict=True))), self.scored(served)
        )

    def scored(self, titles: Sequence[str]) -> Titles:
        return Titles(list(titles), self._scorer.scores(self.cases, titles))


@dataclass(frozen=True)
class TitleVerdict:
    live: Titles
    new: Titles

    def gain(self, name: str) -> Mean:
        return mean_of((self.new.scores[name] - self.live.scores[name]).tolist())

    @property
    def objection(self) -> str | None:
        if self.gain("rouge_1").value < -MOST_ROUGE_LOST:
            return "its titles are further from the real ones"
        if self.gain("merit").value <= self.gain("merit").margin:
            return "its titles are no better, beyond noise"
        return None

    def scores(self) -> dict[str, float]:
        scores = {"gain": self.gain("merit").value, "gain_margin": self.gain("merit").margin}
        for side, titles in (("live", self.live), ("new", self.new)):
            scores |= {f"{side}_{name}": float(each.mean()) for name, each in titles.scores.items()}
        return scores

    def __str__(self) -> str:
        def change(name: str) -> str:
            return f"{self.live.scores[name].mean():.3f} to {self.new.scores[name].mean():.3f}"

        return (
            f"{ruling(self.objection)} "
            f"Merit {change('merit')} (gain {self.gain('merit')} on {len(self.new.texts)} titles), "
            f'ROUGE-1 {change("rouge_1")}, the detector\'s "human" {change("human")}.'
        )
