"""One draft through several systems, each timed and scored."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.app import Engine
from engine.errors import LikemeError
from engine.insight.privacy import PrivateTexts
from engine.rewrite.request import Request, Rewrite
from engine.text.protect import protect


@dataclass(frozen=True)
class Attempt:
    rewrite: Rewrite  # with only the examples that the operator may see
    hidden_examples: int
    seconds: float
    style: float  # cosine to the member's mean style
    style_gain: float  # over the draft's
    meaning: float  # the meaning model's chance that it says the same


def try_out(
    engine: Engine, request: Request, systems: Mapping[str, Mapping[str, Any]]
) -> dict[str, Attempt | LikemeError]:
    """A system that fails does not stop the rest. Raises LikemeError if none could work."""
    profile = engine.profiles.get(request.guild, request.member)
    engine.rewriter.warm()
    private = PrivateTexts(engine.store, request.guild, request.member)

    def attempt(changes: Mapping[str, Any]) -> Attempt | LikemeError:
        started = time.perf_counter()
        try:
            rewrite = engine.rewriter.restyle(replace(request, **changes))
        except LikemeError as error:
            return error
        seconds = time.perf_counter() - started
        pair = request.text, rewrite.text
        before, after = (engine.profiles.encoder.encode(pair) @ profile.mean).tolist()
        [meaning] = engine.rewriter.meaning.sameness(
            [(protect(pair[0]).text, protect(pair[1]).text)]
        )
        shown = tuple(example for example in rewrite.examples if example not in private)
        hidden = len(rewrite.examples) - len(shown)
        return Attempt(
            replace(rewrite, examples=shown), hidden, seconds, after, after - before, meaning
        )

    return {name: attempt(changes) for name, changes in systems.items()}
