"""Whether a new model may replace the live one. Both are tried in int8, as they would serve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from engine.evaluation.metrics import Mean, mean_of
from engine.evaluation.systems import ruling
from engine.rewrite.check import meaning_faults
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.proposal import Job, Proposer
from engine.rewrite.request import Request
from engine.style.formality import formal_phrases
from engine.style.profiles import Profile
from engine.text.canonical import canonical
from engine.text.protect import protect
from engine.training.private_words import Change

# Unlike the held-out drafts, these were not made by the rules that make the training pairs.
STIFF_DRAFTS = Path(__file__).parents[1] / "evaluation" / "data" / "stiff-drafts.txt"
MOST_MEANING_LOST = 0.02
MOST_RELAXING_LOST = 0.1


@dataclass(frozen=True)
class Trial:
    likeness: np.ndarray  # ROUGE-L against each real sentence
    meaning: float  # share of all drafts whose first wording passes the meaning check
    relaxing: float  # share of the stiff drafts that come back reworded, with no more formality


@dataclass(frozen=True)
class Verdict:
    live: Trial
    new: Trial

    @property
    def gain(self) -> Mean:
        return mean_of((self.new.likeness - self.live.likeness).tolist())

    @property
    def objection(self) -> str | None:
        if self.new.meaning < self.live.meaning - MOST_MEANING_LOST:
            return "it keeps the meaning less often"
        if self.new.relaxing < self.live.relaxing - MOST_RELAXING_LOST:
            return "it leaves more stiff drafts as they are"
        if self.gain.value <= self.gain.margin:
            return "it is no closer to the members' own wording, beyond noise"
        return None

    def scores(self) -> dict[str, float]:
        scores = {"gain": self.gain.value, "gain_margin": self.gain.margin}
        for side, trial in (("live", self.live), ("new", self.new)):
            scores |= {f"{side}_{name}": float(np.mean(v)) for name, v in vars(trial).items()}
        return scores

    def __str__(self) -> str:
        live, new = self.live, self.new
        return (
            f"{ruling(self.objection)} "
            f"Likeness {live.likeness.mean():.3f} to {new.likeness.mean():.3f} (gain {self.gain} "
            f"on {len(new.likeness)} sentences), meaning kept {live.meaning:.0%} to "
            f"{new.meaning:.0%}, stiff drafts reworded {live.relaxing:.0%} to {new.relaxing:.0%}."
        )


class Gate:
    def __init__(
        self, held_out: Sequence[Change], profiles: Mapping[str, Profile], meaning: MeaningModel
    ) -> None:
        self._real, self._meaning = [change.target for change in held_out], meaning
        # A formal member's drafts are meant to stay stiff.
        casual = [name for name, profile in profiles.items() if not profile.habits.is_formal]
        drafts = [(change.member, change.source) for change in held_out]
        drafts += zip(cycle(casual), STIFF_DRAFTS.read_text("utf-8").splitlines(), strict=False)
        self._jobs = [
            Job(Request("", member, draft), profiles[member], protect(draft))
            for member, draft in drafts
        ]

    def trial(self, model: Proposer) -> Trial:
        proposals = model.propose(self._jobs)
        firsts = [
            (passage.original, max(passage.wordings, key=lambda one: one.confidence).text)
            for proposal in proposals
            for passage in proposal.passages
            if passage.wordings
        ]
        faults = zip(firsts, meaning_faults(self._meaning, firsts), strict=True)
        verdicts = iter([None if fault else text for (_, text), fault in faults])
        served, sound = [], []
        for proposal in proposals:
            passed = [next(verdicts) if one.wordings else None for one in proposal.passages]
            pieces = zip(passed, proposal.passages, strict=True)
            served.append(canonical("".join(text or one.original for text, one in pieces)))
            sound.append(all(passed))

        scorer, count = RougeScorer(["rougeL"]), len(self._real)
        likeness = [
            scorer.score(canonical(real), output)["rougeL"].fmeasure
            for real, output in zip(self._real, served, strict=False)
        ]
        stiff = [canonical(job.draft.text) for job in self._jobs[count:]]
        relaxed = [
            output != draft and len(formal_phrases(output)) <= len(formal_phrases(draft))
            for draft, output in zip(stiff, served[count:], strict=True)
        ]
        return Trial(np.array(likeness), float(np.mean(sound)), float(np.mean(relaxed or [False])))
