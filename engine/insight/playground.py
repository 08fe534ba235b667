"""One draft through several systems, each timed and scored."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from engine.app import Engine
from engine.errors import LikemeError
from engine.headline.profiles import TitleProfiles
from engine.insight.privacy import PrivateTexts
from engine.rewrite.request import Request, Rewrite
from engine.text.protect import protect

if TYPE_CHECKING:
    from engine.rewrite.rewriter import Rewriter

SECONDS_LOADED = 600


@dataclass(frozen=True)
class Attempt:
    rewrite: Rewrite  # with only the examples that the operator may see
    hidden_examples: int
    seconds: float
    style: float  # cosine to the member's mean style
    draft_style: float
    meaning: float | None  # the meaning model's chance that it says the same; None for a title


def _rewriter_for_a_while(engine: Engine) -> Rewriter:
    """Its models are let go again, so that the night's jobs can have their memory."""
    if "rewriter" not in vars(engine):
        timer = threading.Timer(SECONDS_LOADED, vars(engine).pop, ("rewriter", None))
        timer.daemon = True
        timer.start()
    return engine.rewriter


def try_out(
    engine: Engine, request: Request, systems: Mapping[str, Mapping[str, Any]]
) -> dict[str, Attempt | LikemeError]:
    """A system that fails does not stop the rest. Raises LikemeError if none could work."""
    who, rewriter = (request.guild, request.member), _rewriter_for_a_while(engine)
    is_title = request.task == "headline"
    profile = (TitleProfiles(engine.profiles) if is_title else engine.profiles).get(*who)
    private = PrivateTexts(engine.store, *who)
    rewriter.warm(request.task)

    def attempt(changes: Mapping[str, Any]) -> Attempt | LikemeError:
        started = time.perf_counter()
        try:
            rewrite = rewriter.restyle(replace(request, **changes))
        except LikemeError as error:
            return error
        seconds = time.perf_counter() - started
        styles = engine.profiles.encoder.encode([rewrite.text, request.text]) @ profile.mean
        pair = protect(request.text).text, protect(rewrite.text).text
        shown = tuple(example for example in rewrite.examples if example not in private)
        return Attempt(
            replace(rewrite, examples=shown),
            hidden_examples=len(rewrite.examples) - len(shown),
            seconds=seconds,
            style=float(styles[0]),
            draft_style=float(styles[1]),
            meaning=None if is_title else rewriter.meaning.sameness([pair])[0],
        )

    return {name: attempt(changes) for name, changes in systems.items()}
