"""Train a headline adapter: supervised, then PPO, keeping the best checkpoint."""

import math
import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from engine.style.encoder import load_encoder
from engine.training.lora import adapted, save_adapter
from engine.training.policy import Policy
from engine.training.ppo import divergence, improve
from engine.training.recipes import History, Run, Step, TitleRecipe, best_checkpoint
from engine.training.reward import Scorer, as_served
from engine.training.title_lessons import TitleLessons
from engine.training.wording import load_flan, train_wording, training_device

CASES_TOGETHER = 32


def train_titles(
    base: str, lessons: TitleLessons, output: Path, recipe: TitleRecipe, run: Run
) -> History:
    """A rerun resumes. The time that a stage does not need goes to the next."""
    start, losses, started = run.start, [], time.monotonic()
    share = {"supervised": 1, "ppo": 0, "both": 0.5}[recipe.stages]

    def watch(step: Step, first: float, last: float) -> None:
        if run.watch:
            run.watch(step._replace(done=first + (last - first) * step.done))

    if share:
        start = output.with_name("supervised.safetensors")
        if start.exists():
            started -= share * run.seconds
        else:
            stage = replace(run, seconds=share * run.seconds, watch=lambda s: watch(s, 0, share))
            losses = train_wording(base, lessons.pairs, start, recipe.supervised, stage)
    left = max(run.seconds - (time.monotonic() - started), (1 - share) * run.seconds)
    stage = replace(run, start=start, seconds=left, watch=lambda step: watch(step, share, 1))
    return History(losses, Reinforcement(base, lessons, recipe, stage).run(output))


class Reinforcement:
    """Its first checkpoint is the model that it starts from, so PPO is kept only if it helps."""

    def __init__(self, base: str, lessons: TitleLessons, recipe: TitleRecipe, run: Run) -> None:
        self._lessons, self._recipe, self._run = lessons, recipe, run
        device = training_device(run.device)
        model, tokenizer = load_flan(base, device)
        torch.manual_seed(0)
        self._adapted = adapted(model, recipe.supervised, run.start)
        self._policy = Policy(model, tokenizer, recipe.ppo.temperature)
        self._scorer = Scorer(recipe.reward, load_encoder(recipe.style_model), device)
        self._optimizer = torch.optim.Adam(
            self._policy.weights().values(), recipe.ppo.learning_rate
        )

    def run(self, output: Path) -> list[dict[str, float]]:
        how, run, path = self._recipe.ppo, self._run, output.with_suffix(".checkpoint")
        state: dict[str, Any] = {"rounds": [], "seconds": 0.0, "checkpoints": []}
        if path.exists():
            state = torch.load(path, map_location="cpu")
            self._load(state["weights"])
            self._optimizer.load_state_dict(state["optimizer"])
        rounds, checkpoints = state["rounds"], state["checkpoints"]
        most = math.ceil(how.passes * len(self._lessons.practice) / how.prompts)

        def done() -> float:
            return min(1, max(len(rounds) / most, state["seconds"] / run.seconds))

        def checkpoint() -> None:
            recent = rounds[int(checkpoints[-1]["round"]) :] if checkpoints else []
            figures = self._validate() | {"round": len(rounds)}
            for name in recent[0] if recent else ():
                figures[f"ppo_{name}"] = fmean(one[name] for one in recent)
            weights = {name: one.detach().clone() for name, one in self._policy.weights().items()}
            checkpoints.append(figures)
            if best_checkpoint(checkpoints) is figures:
                state["best"] = weights
            if run.checkpoints:
                with run.writing():
                    saved = state | {"weights": weights, "optimizer": self._optimizer.state_dict()}
                    torch.save(saved, path.with_suffix(".partial"))
                    path.with_suffix(".partial").replace(path)

        if not checkpoints:
            checkpoint()
        while self._recipe.stages != "supervised" and done() < 1:
            began = time.monotonic()
            self._optimizer.param_groups[0]["lr"] = how.learning_rate * (1 - done() / 2)
            rounds.append(self._round(len(rounds)))
            state["seconds"] += time.monotonic() - began
            if done() * how.checkpoints >= len(checkpoints):
                checkpoint()
            if run.watch:
                titles = len(rounds) * how.prompts * how.samples
                run.watch(Step(len(rounds), done(), rounds[-1]["loss"], titles, state["seconds"]))

        self._load(state["best"])
        with run.writing():
            save_adapter(self._adapted, output)
            path.unlink(missing_ok=True)
        return list(checkpoints)

    def _round(self, number: int) -> dict[str, float]:
        how, practice = self._recipe.ppo, self._lessons.practice
        # Padding is most of the work among prompts of mixed lengths.
        drawn = random.Random(number).sample(practice, min(4 * how.prompts, len(practice)))
        drawn.sort(key=lambda case: len(case.prompt))
        cases = drawn[number % 4 * len(drawn) // 4 :][: max(how.prompts >> self._run.halvings, 1)]

        def pay(places: list[int], written: list[str]) -> list[float]:
            asked = [cases[place] for place in places]
            titles = list(map(as_served, asked, written, strict=True))
            return list(self._scorer.rewards(asked, titles)["reward"].tolist())

        return improve(self._policy, self._optimizer, [case.prompt for case in cases], pay, how)

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        policy, written, kl = self._policy, [], []
        cases = sorted(self._lessons.validation, key=lambda case: len(case.prompt))
        for first in range(0, len(cases), CASES_TOGETHER):
            context = policy.read([case.prompt for case in cases[first : first + CASES_TOGETHER]])
            actions = policy.write(context, likeliest=True)
            written += policy.texts(context, actions)
            now, then = (policy.judge(context, actions, reference=r)[0] for r in (False, True))
            kl += divergence(now, then, actions != 0).tolist()
        scores = self._scorer.scores(cases, list(map(as_served, cases, written, strict=True)))
        return {
            name: float(np.mean(each)) for name, each in (scores | {"kl": np.array(kl)}).items()
        }

    @torch.no_grad()
    def _load(self, weights: dict[str, Any]) -> None:
        for name, weight in self._policy.weights().items():
            weight.copy_(weights[name])
