"""What a server has ready: the set-up still to do, what it may train on, and where."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from engine.app import Engine
from engine.heartbeat import pulse
from engine.models import missing, serving_models
from engine.settings import Settings
from engine.store import Origin
from engine.store.census import Holding
from engine.store.evaluations import Evaluations
from engine.store.permissions import Permissions
from engine.style.profiles import MIN_TEXTS, NEWEST_TEXTS


class Step(NamedTuple):
    done: bool
    title: str
    how: str


class Trainable(NamedTuple):
    allowed: int  # at most: repeats, and texts with a secret, are found only by reading
    barred: int  # by their origin
    beyond_newest: int


def trainable_counts(holdings: Mapping[str, Holding], permitted: bool) -> Trainable:
    allowed = [one.texts if permitted else one.origins[Origin.OWN] for one in holdings.values()]
    beyond = sum(max(0, count - NEWEST_TEXTS) for count in allowed)
    barred = sum(one.texts for one in holdings.values()) - sum(allowed)
    return Trainable(sum(allowed) - beyond, barred, beyond)


def checklist(engine: Engine, guild: str, holdings: Mapping[str, Holding]) -> list[Step]:
    settings, permitted = engine.settings, Permissions(engine.store).of(guild) is not None
    return [
        Step(
            settings.discord_token is not None,
            "Give the bot its token",
            "Put `DISCORD_TOKEN` in `.env`, as `docs/discord-setup.md` shows.",
        ),
        Step(
            pulse(settings.home, "bot").alive and pulse(settings.home, "worker").alive,
            "Start the bot and the worker",
            "`likeme run` starts both, and this admin.",
        ),
        Step(
            not missing(serving_models(settings), settings.cache),
            "Download the models",
            "The first rewrite does that. Try one in the Playground.",
        ),
        Step(
            any(one.texts >= MIN_TEXTS for one in holdings.values()),
            "Have members join",
            "Post `/likeme announce` on Discord, or upload an export under Data and settings.",
        ),
        Step(
            bool(Evaluations(engine.store).of(guild, "rewrites")),
            "Measure the rewrites",
            "Start an evaluation under Evaluations.",
        ),
        Step(
            trainable_counts(holdings, permitted).allowed > 0,
            "Optional: allow training",
            "Upload members' data packages, or record Discord's permission.",
        ),
        Step(
            settings.has_llm,
            "Optional: set an LLM for TICL",
            "Put `LIKEME_LLM_URL` and `LIKEME_LLM_MODEL` in `.env`.",
        ),
    ]


def training_place(settings: Settings) -> str:
    if settings.ray_address:
        return f"The Ray cluster “{settings.ray_name}”, {settings.ray_jobs} jobs at a time"
    if settings.device != "cpu" and (card := _card()):
        return f"This machine's GPU: {card}"
    if settings.device == "cuda":
        return "Nowhere: LIKEME_DEVICE is cuda, but torch sees no GPU"
    return f"This machine's CPU, with {os.cpu_count()} cores"


@cache
def _card() -> str:
    """Only torch knows whether it can use one. It is asked in a child, to keep its memory out."""
    if not shutil.which("nvidia-smi"):
        return ""
    ask = "from torch import cuda; print(cuda.get_device_name() if cuda.is_available() else '')"
    answer = subprocess.run([sys.executable, "-P", "-c", ask], capture_output=True, text=True)
    return answer.stdout.strip()
