"""Make a server's held-out messages stiff, rewrite them, and compare with the real ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from engine.app import Engine
from engine.errors import LikemeError
from engine.evaluation.held_out import Split, split
from engine.evaluation.metrics import AuthorGuesser, Mean, meaning_kept, rouge
from engine.evaluation.systems import DRAFT, HABITS, MIN_TEXTS_TO_EVALUATE, REAL, REWRITE, WRONG
from engine.llm.endpoint import BACKGROUND_SHARE
from engine.progress import progress_bars
from engine.rewrite.proposal import NoProposer
from engine.rewrite.request import Request
from engine.rewrite.rewriter import Rewriter
from engine.style.profiles import Profiles
from engine.ticl.access import has_agreed
from engine.ticl.proposer import WENT_LOCAL
from engine.training.origins import Declined

REQUESTS_TOGETHER = 48
MOST_SHARE_GONE_LOCAL = 0.1
Table = dict[str, dict[str, Mean]]


@dataclass(frozen=True)
class Comparison:
    table: Table
    members: int
    samples: dict[int, dict[str, str]]  # each system's output, by the id of the real text


def rewrite_all(
    rewriter: Rewriter,
    requests: Sequence[Request],
    label: str,
    advance: Callable[[], object] = lambda: None,
) -> list[str]:
    outputs, gone_local = [], 0
    with progress_bars() as bars:
        for start in bars.track(range(0, len(requests), REQUESTS_TOGETHER), description=label):
            for result in rewriter.restyle_many(requests[start : start + REQUESTS_TOGETHER]):
                if isinstance(result, LikemeError):
                    raise result
                outputs.append(result.text)
                local = [n for n in result.notices if n.startswith(WENT_LOCAL.partition("{")[0])]
                if (gone_local := gone_local + bool(local)) > MOST_SHARE_GONE_LOCAL * len(requests):
                    raise LikemeError(
                        "TICL cannot be measured: too many drafts fell back to Flan-T5. Check "
                        f"the LLM endpoint, and start again. The last one said: {local[0]}"
                    )
                advance()
    return outputs


def compare_rewrites(
    engine: Engine,
    guild: str,
    per_member: int,
    variants: Mapping[str, Mapping[str, Any]],
    progress: Callable[[float], object] = lambda _: None,
) -> Comparison:
    """`variants` are further systems, each by the fields in which its requests differ."""
    settings, joined = engine.settings, engine.store.members.list(guild)
    if with_ticl := any(changes.get("method") == "ticl" for changes in variants.values()):
        joined = [member for member in joined if has_agreed(settings, member)]
    data = split(engine.store, guild, joined, per_member)
    requests, real = data.requests, list(data.real.values())
    authors, drafts = [r.member for r in requests], [r.text for r in requests]
    if len(members := sorted(set(authors))) < 2:
        raise Declined(
            f"An evaluation needs two members of {guild!r} with {MIN_TEXTS_TO_EVALUATE} different "
            f"messages in English each{', who agreed to the LLM endpoint' * with_ticl}. Import "
            "more, or wait for more to join."
        )
    written = _written(engine, data, variants, progress)
    systems = {DRAFT: drafts, **written, REAL: real}
    guesser = AuthorGuesser(data.judge_texts, data.judge_authors)
    table = {
        name: {
            "Style match": guesser.matches(outputs, authors),
            "Meaning kept": meaning_kept(drafts, outputs),
            **rouge(outputs, real),
        }
        for name, outputs in systems.items()
    }
    # Not the wrong member's: those hold the habits of someone whom the sample does not go with.
    samples = {
        text_id: {name: outputs[place] for name, outputs in systems.items() if name != WRONG}
        for place, text_id in enumerate(data.real)
    }
    return Comparison(table, len(members), samples)


def _written(
    engine: Engine,
    data: Split,
    variants: Mapping[str, Mapping[str, Any]],
    progress: Callable[[float], object],
) -> dict[str, list[str]]:
    """Apart, so that its models are freed before the metrics load theirs."""
    settings, requests = engine.settings, data.requests
    members = sorted({request.member for request in requests})
    profiles = Profiles(engine.store, engine.profiles.encoder, data.held_out)
    cap = int(BACKGROUND_SHARE * settings.llm_daily_tokens)
    rewriter = Rewriter(settings.model_copy(update={"llm_daily_tokens": cap}), profiles)
    neighbour = dict(zip(members, members[1:] + members[:1], strict=True))
    plans = {
        WRONG: (rewriter, [replace(r, member=neighbour[r.member]) for r in requests]),
        HABITS: (Rewriter(settings, profiles, NoProposer()), requests),
        **{
            name: (rewriter, [replace(r, **changes) for r in requests])
            for name, changes in {REWRITE: {}, **variants}.items()
        },
    }
    done, total = count(1), len(plans) * len(requests)
    return {
        name: rewrite_all(*plan, name, lambda: progress(next(done) / total))
        for name, plan in plans.items()
    }
