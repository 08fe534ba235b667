"""Building members' prompts: within a budget, and resuming where the last run stopped."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import BaseModel

from engine.app import Engine
from engine.articles.article import titled_by
from engine.errors import LikemeError
from engine.headline.profiles import NEWEST_TITLES, title_profile
from engine.llm.endpoint import Endpoint
from engine.llm.journal import Journal, Replies
from engine.llm.models import configured_explainer, configured_model
from engine.llm.question import Question
from engine.redact import redact
from engine.rewrite.request import Task
from engine.store import Member
from engine.store.llm_usage import Usage
from engine.store.ticl_builds import Build, TiclBuilds
from engine.style.profiles import TEXTS_SEARCHED, TooFewTexts
from engine.ticl.access import has_agreed, prompt_owner, require_agreement
from engine.ticl.examples import EXAMPLES, choose
from engine.ticl.neutral import with_task
from engine.ticl.prompt import Example, Prompt
from engine.ticl.recipes import CALLS, Recipe
from engine.ticl.search import Checkpoint, Search, best_of
from engine.ticl.titles import title_example

VALIDATION = 3
FEWEST_TEXTS = 5
State = Literal["built", "up to date", "paused", "skipped"]


@dataclass
class Outcome:
    member: str
    task: Task = "restyle"
    state: State = "built"
    reason: str = ""  # why it was paused or skipped
    checkpoints: list[Checkpoint] = field(default_factory=list)
    used: Usage = field(default_factory=Usage)  # in this run


class Work(BaseModel):
    texts: list[str]
    titled: list[Example] = []  # these come with their tasks
    replies: Replies = {}


class _StopError(Exception):
    def __init__(self, state: State, reason: str = "") -> None:
        self.state, self.reason = state, reason


def build_prompts(
    engine: Engine,
    guild: str,
    member: str | None = None,
    *,
    calls: int = CALLS,
    minutes: float | None = None,
    passes: int = Recipe.passes,
    again: bool = False,
    report: Callable[[Outcome], None] = lambda _: None,
) -> list[Outcome]:
    """For one member, or all who agreed to the host. `minutes` is for all.

    A member with enough titles gets a second prompt, for headlines. `calls` is for each prompt.

    Raises LikemeError if the endpoint fails or reaches its cap. The work done is kept.
    """
    deadline = time.monotonic() + (math.inf if minutes is None else 60 * minutes)
    outcomes = []
    with closing(Endpoint(engine.settings, engine.store, background=True)) as endpoint:
        for one in _members(engine, guild, member):
            titled = engine.store.texts.recent(guild, one.member, FEWEST_TEXTS, titled=True)
            tasks: list[Task] = ["restyle", "headline"]
            for task in tasks if len(titled) == FEWEST_TEXTS else tasks[:1]:
                builder = _Builder(engine, endpoint, one, task, calls, deadline)
                outcomes.append(builder.run(passes, again))
                report(outcomes[-1])
    return outcomes


def _members(engine: Engine, guild: str, member: str | None) -> list[Member]:
    if member is not None:
        if engine.store.members.current(guild, member):
            return [require_agreement(engine.settings, engine.store, guild, member)]
    elif agreed := [m for m in engine.store.members.list(guild) if has_agreed(engine.settings, m)]:
        return agreed
    who = "Nobody" if member is None else f"Nobody named {member!r}"
    raise LikemeError(
        f"{who} in server {guild!r} has agreed to their text going to {engine.settings.llm_host}. "
        "`likeme members --guild` lists who is known. Members agree by choosing the ticl method "
        "in /restyle; `likeme import --consented` covers the endpoint that is set at the time."
    )


class _Builder:
    def __init__(
        self,
        engine: Engine,
        endpoint: Endpoint,
        member: Member,
        task: Task,
        calls: int,
        deadline: float,
    ) -> None:
        self._engine, self._endpoint, self._member = engine, endpoint, member
        self._calls_left, self._deadline = calls, deadline
        self._builds, self._task = TiclBuilds(engine.store), task

    def run(self, passes: int, again: bool) -> Outcome:
        outcome = Outcome(self._member.member, self._task)
        self._endpoint.used = Usage()
        try:
            self._search(self._open(again), Recipe(passes), outcome.checkpoints)
        except _StopError as stop:
            outcome.state, outcome.reason = stop.state, stop.reason
        except TooFewTexts as error:
            outcome.state, outcome.reason = "skipped", str(error)
        return replace(outcome, used=self._endpoint.used)

    def _open(self, again: bool) -> Build:
        who, owner = (self._member.guild, self._member.member), prompt_owner(self._engine.settings)
        if not again and (build := self._builds.of(*who, owner, self._task)):
            return build
        self._check_allowed()  # before the prompt that they have is thrown away
        work, ids = self._titles(*who) if self._task == "headline" else self._messages(*who)
        build = self._builds.start(self._member, owner, work.model_dump_json(), ids, self._task)
        if build is None:
            raise _StopError("paused", "their messages changed meanwhile")
        return build

    def _titles(self, guild: str, member: str) -> tuple[Work, list[int]]:
        stored = self._engine.store.texts.recent(guild, member, NEWEST_TITLES, titled=True)
        profile = title_profile(titled_by(member, [], stored), self._engine.profiles.encoder)
        chosen = {profile.posts[title]: title for title in profile.typical(EXAMPLES + VALIDATION)}
        if len(chosen) < FEWEST_TEXTS:
            raise TooFewTexts(f"A prompt for headlines needs {FEWEST_TEXTS} different titles.")
        work = Work(texts=[], titled=[title_example(*pair) for pair in chosen.items()])
        return work, [one.id for one in stored if one.text in chosen]

    def _messages(self, guild: str, member: str) -> tuple[Work, list[int]]:
        stored = self._engine.store.texts.recent(guild, member, TEXTS_SEARCHED)
        ids = {redact(text.text): text.id for text in reversed(stored)}
        chosen = choose(self._engine.profiles.get(guild, member), EXAMPLES + VALIDATION)
        chosen = [one for one in chosen if one.source in ids]
        if len(chosen) < FEWEST_TEXTS:
            raise TooFewTexts(
                f"A prompt needs {FEWEST_TEXTS} messages in English that are more than links, code "
                f"or quotations, and there are {len(chosen)}. Add some with `likeme import`."
            )
        return Work(texts=[one.text for one in chosen]), [ids[one.source] for one in chosen]

    def _search(self, build: Build, recipe: Recipe, checkpoints: list[Checkpoint]) -> None:
        if build.work is None:
            raise _StopError("up to date")
        settings, work = self._engine.settings, Work.model_validate_json(build.work)
        llm = Journal(
            lambda question: self._ask(build, question),
            work.replies,
            lambda: self._builds.save_work(build.id, work.model_dump_json()),
        )
        model, explainer = configured_model(settings), configured_explainer(settings)
        examples = work.titled or [with_task(llm, explainer, text) for text in work.texts]
        # Interleaved, since the choice runs from typical to unusual.
        validation = examples[2::3][:VALIDATION]
        start = Prompt(kind="title" if work.titled else "rewrite")
        start = start.having(*(e for e in examples if e not in validation))
        search = Search(llm, model, explainer, self._engine.profiles.encoder, recipe)
        for checkpoint in search.checkpoints(start, validation):
            checkpoints.append(checkpoint)
            self._builds.save_prompt(build.id, best_of(checkpoints).prompt.model_dump_json())
        self._builds.save_work(build.id, None)

    def _ask(self, build: Build, question: Question) -> str:
        self._check_allowed()
        if not self._builds.exists(build.id):
            raise _StopError("paused", "one of its messages was deleted, so it starts again")
        self._calls_left -= 1
        return self._endpoint.ask(question, self._member.guild)

    def _check_allowed(self) -> None:
        then = self._member
        now = self._engine.store.members.current(then.guild, then.member, then.generation)
        if now is None or not has_agreed(self._engine.settings, now):
            raise _StopError("skipped", "They no longer agree to this host.")
        if self._calls_left <= 0:
            raise _StopError("paused", "its budget of calls is spent")
        if time.monotonic() >= self._deadline:
            raise _StopError("paused", "the time is up")
