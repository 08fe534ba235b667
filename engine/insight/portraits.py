"""Members' styles, for reading. Always by the shipped encoder, which needs no torch."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from cachetools import TTLCache, cached

from engine.app import Engine
from engine.evaluation.lexical import SIGNIFICANT_Z, Phrase, fightin_words
from engine.insight.privacy import PrivateTexts
from engine.redact import redact
from engine.rewrite.request import Task
from engine.store import Member, Store
from engine.store.ticl_builds import TiclBuilds
from engine.style.encoder import load_encoder
from engine.style.profiles import MIN_TEXTS, SECONDS_KEPT, wording_of
from engine.ticl.access import prompt_owner
from engine.ticl.prompt import Example, Prompt
from engine.training.server_pairs import profile_of

TEXTS_READ = 500
TEXTS_FOR_THE_MAP = 40
MOST_ON_THE_MAP = 2000
OTHERS_COMPARED = 50
PHRASES_SHOWN = 12


@dataclass(frozen=True)
class Portrait:
    habits: list[str]
    typical: list[str]
    phrases: list[Phrase]  # that they use more than the others do


@dataclass(frozen=True)
class BuiltPrompt:
    finished: bool
    examples: list[Example]
    hidden: int  # examples made from their edits


def _texts(store: Store, member: Member, most: int) -> list[str]:
    private = PrivateTexts(store, member.guild, member.member)
    stored = store.texts.recent(member.guild, member.member, most)
    distinct = {wording_of(one.text): one.text for one in stored if one.text not in private}
    return [redact(text) for text in distinct.values()]


def portrait(store: Store, member: Member) -> Portrait | None:
    """None with too few texts. Not cached, so that nothing of theirs outlasts a forget."""
    if len(texts := _texts(store, member, TEXTS_READ)) < MIN_TEXTS:
        return None
    others = [other for other in store.members.list(member.guild) if other != member]
    others = others[:: len(others) // OTHERS_COMPARED + 1]
    theirs = [text for one in others for text in _texts(store, one, TEXTS_READ // len(others))]
    phrases = fightin_words(texts, theirs) if theirs else []
    profile = profile_of(texts, load_encoder(None))
    return Portrait(
        profile.habits.describe(),
        profile.typical(3),
        [phrase for phrase in phrases[:PHRASES_SHOWN] if phrase.z >= SIGNIFICANT_Z],
    )


@cached(
    TTLCache(2 * MOST_ON_THE_MAP, SECONDS_KEPT),
    key=lambda store, member: (store.home, member.row_id, member.revision),
    lock=threading.Lock(),
)
def _mean_style(store: Store, member: Member) -> np.ndarray | None:
    if len(texts := _texts(store, member, TEXTS_FOR_THE_MAP)) < MIN_TEXTS:
        return None
    mean = load_encoder(None).encode(texts).mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))


def style_map(store: Store, members: Sequence[Member]) -> pd.DataFrame:
    """Member, x and y: the first two principal components. Empty with under three members."""
    means = {m.member: _mean_style(store, m) for m in members[:MOST_ON_THE_MAP]}
    known = {name: mean for name, mean in means.items() if mean is not None}
    if len(known) < 3:
        return pd.DataFrame(columns=["Member", "x", "y"])
    centred = np.array(list(known.values()))
    centred -= centred.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:2]
    # An axis has no sign of its own, and the map should not flip from one visit to the next.
    x, y = (axes * np.sign(axes.sum(axis=1, keepdims=True))) @ centred.T
    return pd.DataFrame({"Member": list(known), "x": x, "y": y})


def built_prompt(engine: Engine, member: Member, task: Task) -> BuiltPrompt | None:
    """Their TICL prompt for the endpoint that is set. Their corrections are never in it."""
    who = member.guild, member.member
    build = TiclBuilds(engine.store).of(*who, prompt_owner(engine.settings), task)
    if not (build and build.prompt):
        return None
    private, prompt = PrivateTexts(engine.store, *who), Prompt.model_validate_json(build.prompt)
    hidden = [example for example in prompt.examples if example.text in private]
    for example in hidden:
        prompt = prompt.leaving_out(example)
    return BuiltPrompt(build.work is None, list(prompt.examples), len(hidden))
