"""Evaluating a server as a job, and keeping what was found."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from engine.app import Engine
from engine.errors import LikemeError
from engine.evaluation import systems
from engine.jobs.pace import Pace
from engine.models import wording_model
from engine.settings import RetrieverName
from engine.store.evaluations import Evaluations, Findings, Kind, Score
from engine.store.jobs import Job, Options
from engine.store.registry import Registry
from engine.text.english import counted
from engine.ticl.access import has_agreed
from engine.training.origins import Declined
from engine.training.resources import free_memory

if TYPE_CHECKING:
    from engine.evaluation.rewrites import Table

NEEDED_BYTES = {"rewrites": 1.0e9, "headlines": 1.8e9, "judge": 0.2e9}
Samples = Mapping[int, Mapping[str, str]]


class Plan(BaseModel):
    kind: Kind = "rewrites"
    per_member: int = Field(15, ge=1)
    retrievers: list[RetrieverName] = []  # to compare, beside the one that serves
    counts: list[int] = [1]
    ticl: bool = False
    recipes: list[str] = ["few-shot", "ticl"]  # before the judge
    authors: int = 10

    def options(self) -> Options:
        return Options(task="evaluate", details=self.model_dump(exclude_defaults=True))


def perform(engine: Engine, job: Job) -> str:
    plan, evaluations = Plan.model_validate(job.options.details), Evaluations(engine.store)
    members, inputs = engine.store.members.list(job.guild), _inputs(engine, job)
    earlier = evaluations.of(job.guild, plan.kind)
    if job.night and any(one.findings.inputs == inputs for one in earlier):
        return "Not evaluated: nothing has changed."
    if (needed := NEEDED_BYTES[plan.kind]) > (free := free_memory()):
        raise Declined(
            f"This evaluation needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB "
            "is free. Free some, or raise the container's limit."
        )
    measure = {"rewrites": _rewrites, "headlines": _headlines, "judge": _judge}[plan.kind]
    try:
        findings, samples = measure(engine, job, plan)
    except LikemeError:
        # Such an error names the member, and a job's result would outlive them.
        for then in members:
            now = engine.store.members.current(then.guild, then.member, then.generation)
            if not now or has_agreed(engine.settings, now) < has_agreed(engine.settings, then):
                raise Declined("A member withdrew while it ran. Start it again.") from None
        raise
    findings.inputs = inputs
    number = evaluations.add(job.guild, plan.kind, findings, samples)
    return f"Evaluation {number}: {findings.about}"


def _inputs(engine: Engine, job: Job) -> str:
    settings, store = engine.settings, engine.store
    state = (
        [(member.row_id, member.revision) for member in store.members.list(job.guild)],
        [model.id for model in Registry(store).of(job.guild) if model.state == "live"],
        wording_model(settings).folder(settings.cache).name,
        (settings.retriever, settings.examples, settings.style_model, job.options.details),
    )
    return store.cipher.digest(repr(state)).hex()


def _scores(table: Table) -> list[Score]:
    return [
        Score(
            system=system,
            metric=metric,
            value=mean.value,
            low=mean.value - mean.margin,
            high=mean.value + mean.margin,
        )
        for system, row in table.items()
        for metric, mean in row.items()
    ]


def _rewrites(engine: Engine, job: Job, plan: Plan) -> tuple[Findings, Samples]:
    from engine.evaluation.rewrites import compare_rewrites

    variants = systems.variants(plan.retrievers, plan.counts, plan.ticl)
    found = compare_rewrites(engine, job.guild, plan.per_member, variants, Pace(engine.store, job))
    draft, rewrite = (found.table[name]["Style match"] for name in (systems.DRAFT, systems.REWRITE))
    about = (
        f"{counted(len(found.samples), 'draft')} of {counted(found.members, 'member')}. "
        f"Style match {rewrite.value:.0%}, against {draft.value:.0%} for the unchanged draft."
    )
    return Findings(scores=_scores(found.table), about=about, everyone=not plan.ticl), found.samples


def _headlines(engine: Engine, job: Job, _: Plan) -> tuple[Findings, Samples]:
    from engine.evaluation.titles import compare_servers_titles, table_of

    table = table_of(compare_servers_titles(engine, job.guild)[1])
    about = "Titles for held-out posts. “Checked” is what a member would get."
    return Findings(scores=_scores(table), about=about), {}


def _judge(engine: Engine, job: Job, plan: Plan) -> tuple[Findings, Samples]:
    from engine.evaluation.ticl import evaluate_ticl
    from engine.ticl.recipes import RECIPES

    report = evaluate_ticl(engine, job.guild, {n: RECIPES[n] for n in plan.recipes}, plan.authors)
    rates = {(name, "Wins"): result.wins for name, result in report.recipes.items()}
    rates[systems.JUDGE, "Accuracy"] = report.judge_accuracy
    scores = [
        Score(system=system, metric=metric, value=rate.value, low=rate.low, high=rate.high)
        for (system, metric), rate in rates.items()
        if rate.value is not None
    ]
    scores += [
        Score(system=n, metric="Likeness", value=r.likeness) for n, r in report.recipes.items()
    ]
    about = f"{counted(report.authors, 'author')}, in {report.used}."
    if report.judge_accuracy.low <= 0.5:
        about += " This judge is not shown to beat chance, so its wins say nothing."
    return Findings(scores=scores, about=about), {}
