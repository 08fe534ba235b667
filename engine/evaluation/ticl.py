"""The paper's evaluation: each recipe writes for held-out tasks, against the author's text."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pydantic import TypeAdapter, ValidationError

from engine.app import Engine
from engine.errors import LikemeError
from engine.evaluation.authors import Author, authors_in, members_of
from engine.evaluation.judge import Rate, contest, rate_of
from engine.llm.endpoint import Endpoint
from engine.llm.journal import Journal, Replies
from engine.llm.models import configured_explainer, configured_model
from engine.llm.question import Asker, Question
from engine.progress import progress_bars
from engine.store.files import write_whole
from engine.store.llm_usage import Usage
from engine.ticl.access import require_agreement
from engine.ticl.likeness import likeness
from engine.ticl.questions import attempt
from engine.ticl.recipes import Recipe
from engine.ticl.search import Search, best_of

REPLIES_NAME = "replies.json"


@dataclass(frozen=True)
class Result:
    wins: Rate
    likeness: float  # the score that checkpoints are chosen by, here on the test texts
    unwritten: int  # tasks with no usable reply, each of which counts as a loss
    trimmed: int  # authors whose prompt did not fit the context window whole


@dataclass(frozen=True)
class Report:
    recipes: dict[str, Result]
    judge_accuracy: Rate  # at telling the author's text from another person's
    authors: int
    used: Usage


def evaluate_ticl(
    engine: Engine,
    source: Path | str,
    recipes: Mapping[str, Recipe],
    most_authors: int,
    judge: str | None = None,
    keep: Path | None = None,
) -> Report:
    """`source` is a folder or a server. What is written to `keep` lets a run resume."""
    settings, guild = engine.settings, source if isinstance(source, str) else None
    if guild is not None and keep:
        raise LikemeError("Members' text may not be kept unencrypted. Leave out --keep.")
    model, explainer = configured_model(settings), configured_explainer(settings)
    judge = judge or explainer
    with closing(Endpoint(settings, engine.store, background=True)) as endpoint:
        replies = _kept_replies(keep)

        def asker_for(*names: str) -> Asker:
            def ask(question: Question) -> str:
                if guild is not None:
                    for name in names:
                        require_agreement(settings, engine.store, guild, name)
                return endpoint.ask(question, guild)

            return Journal(ask, replies, lambda: _keep(keep, REPLIES_NAME, json.dumps(replies)))

        if isinstance(source, Path):
            authors = authors_in(source, most_authors)
        else:
            authors = members_of(engine, source, most_authors, asker_for, explainer)
        accuracy = _judge_accuracy(asker_for, judge, authors)
        results = {}
        for name, recipe in recipes.items():
            entrants = [
                (a, Search(asker_for(a.name), model, explainer, engine.profiles.encoder, recipe))
                for a in authors
            ]
            results[name] = _compete(name, entrants, judge, settings.llm_context, keep)
        real = [{"member": a.name, "text": example.text} for a in authors for example in a.test]
        _keep_rows(keep, "author", real)
        return Report(results, accuracy, len(authors), endpoint.used)


def _compete(
    name: str, entrants: Sequence[tuple[Author, Search]], judge: str, window: int, keep: Path | None
) -> Result:
    rows, wins, scores, trimmed = [], [], [], set()
    with progress_bars() as bars:
        for author, search in bars.track(entrants, description=name):
            prompt = best_of(list(search.checkpoints(author.start, author.validation))).prompt
            samples = [example.text for example in author.start.examples]
            for real in author.test:
                if attempt(search.model, prompt, real.task).whole_tokens() > window:
                    trimmed.add(author.name)
                output = search.write(prompt, real.task)
                rows.append({"member": author.name, "text": real.task, "output": output})
                wins.append(contest(search.llm, judge, samples, output, real.text) if output else 0)
                scores.append(likeness(search.encoder, output, real.text) if output else 0)
    _keep_rows(keep, name, rows)
    unwritten = sum(not row["output"] for row in rows)
    return Result(rate_of(wins), fmean(scores), unwritten, len(trimmed))


def _judge_accuracy(asker_for: Callable[..., Asker], judge: str, authors: Sequence[Author]) -> Rate:
    """Each test text meets another author's, for the same task if there is one."""
    results = []
    with progress_bars() as bars:
        for place in bars.track(range(len(authors)), description="Testing the judge"):
            author, *others = *authors[place:], *authors[:place]
            rivals = [(other.name, example) for other in others for example in other.test]
            samples = [example.text for example in author.start.examples]
            for turn, real in enumerate(author.test if rivals else ()):
                same_task = (rival for rival in rivals if rival[1].task == real.task)
                rival_name, rival = next(same_task, rivals[turn % len(rivals)])
                llm = asker_for(author.name, rival_name)
                results.append(contest(llm, judge, samples, real.text, rival.text))
    return rate_of(results)


def _kept_replies(folder: Path | None) -> Replies:
    if folder is None or not (path := folder / REPLIES_NAME).exists():
        return {}
    try:
        return TypeAdapter(Replies).validate_json(path.read_bytes())
    except OSError, ValidationError:
        raise LikemeError(f"{path} is not from an evaluation. Keep it in another folder.") from None


def _keep_rows(folder: Path | None, name: str, rows: Sequence[Mapping[str, object]]) -> None:
    _keep(folder, f"{name}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def _keep(folder: Path | None, name: str, content: str) -> None:
    if folder is None:
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with write_whole(folder / name) as partial:
            partial.write_text(content, "utf-8")
    except OSError as error:
        raise LikemeError(f"{folder} cannot be written ({error}). Choose another.") from error
