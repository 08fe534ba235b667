"""Building a server's TICL prompts as a job."""

from collections import Counter

from engine.app import Engine
from engine.jobs.pace import Pace
from engine.store.jobs import Job, Jobs
from engine.text.english import counted
from engine.ticl.access import has_agreed
from engine.ticl.building import Outcome, build_prompts
from engine.ticl.search import best_of


def perform(engine: Engine, job: Job) -> str:
    agreed = sum(has_agreed(engine.settings, m) for m in engine.store.members.list(job.guild))
    pace, states = Pace(engine.store, job), Counter[str]()
    reached: set[str] = set()

    def report(outcome: Outcome) -> None:
        states[outcome.state] += 1
        reached.add(outcome.member)
        pace(len(reached) / max(agreed, len(reached)))
        # By number: a job's lines are not encrypted, and outlive a member who is forgotten.
        line = f"Member {len(reached)} of {agreed}, {outcome.task}: {outcome.state}"
        if outcome.checkpoints:
            first, best = outcome.checkpoints[0], best_of(outcome.checkpoints)
            line += f", likeness {first.score:.3f} to {best.score:.3f}"
        Jobs(engine.store).log(job.id, f"{line}. {outcome.reason}".strip())

    outcomes = build_prompts(engine, job.guild, minutes=job.options.minutes, report=report)
    tally = ", ".join(f"{count} {state}" for state, count in states.items())
    calls = sum(outcome.used.calls for outcome in outcomes)
    return f"TICL prompts: {tally}, in {counted(calls, 'call')}."
