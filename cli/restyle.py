"""`likeme restyle`."""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import click

from cli.data import guild_option
from engine.app import Engine
from engine.errors import LikemeError
from engine.progress import note, progress_bars
from engine.rewrite.request import Method, Request, Rewrite, Strength

ROWS_TOGETHER = 24
Row = tuple[int, dict[str, Any]]
Answer = tuple[Row, Rewrite | LikemeError]


def draft_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--method", type=click.Choice(get_args(Method)), default="rag", show_default=True
        ),
        click.option(
            "--batch",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help='JSON Lines of {"member", "text"}; each is printed with "output" added.',
        ),
        click.option("--member", help="Whose voice. The draft is TEXT, or standard input."),
        guild_option,
        click.argument("text", required=False),
    ):
        command = option(command)
    return command


@click.command()
@draft_options
@click.option(
    "--strength", type=click.Choice(get_args(Strength)), default="normal", show_default=True
)
@click.option(
    "--alternatives", type=click.IntRange(0, 3), default=0, help="Look for this many more."
)
@click.pass_obj
def restyle(engine: Engine, **options: Any) -> None:
    """Rewrite a draft in a member's voice."""
    answer_drafts(engine, **options)


def answer_drafts(
    engine: Engine, text: str | None, member: str | None, batch: Path | None, **options: Any
) -> None:
    """`options` are those of a Request."""
    from engine.ingest.fields import clean

    if batch and not member and text is None:
        restyle_batch(engine, batch, options)
    elif member and not batch:
        if text is None and sys.stdin.isatty():
            note("Type the draft, then Ctrl-D (on Windows, Ctrl-Z and Enter).")
        draft = read_standard_input() if text is None else text
        rewrite = engine.rewriter.restyle(Request(member=clean(member), text=draft, **options))
        print(rewrite.text, *rewrite.alternatives, sep="\n" if "task" in options else "\n\n")
        for notice in rewrite.notices:
            note(notice)
    else:
        raise click.UsageError("Give either --member with a draft, or --batch with a file.")


def read_standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise LikemeError("The draft is not UTF-8 text. Save it again as UTF-8.") from error


def restyle_batch(engine: Engine, path: Path, options: dict[str, Any]) -> None:
    """A row that fails keeps its place, with an "error", so that the output lines up."""
    from engine.ingest.jsonl import read_rows
    from engine.ingest.source import Source

    failures = 0
    with progress_bars() as bars:
        total = sum(1 for _ in read_rows(path))  # also finds a broken line before any work
        # Read as plain JSON, so that a row's other fields are printed with their own types.
        lines = enumerate(Source.on_disk(path).lines(), 1)
        rows = ((number, json.loads(line.strip())) for number, line in lines if not line.isspace())
        answers = answer_rows(engine, rows, options)
        for (line, row), result in bars.track(answers, total, description="Writing"):
            if isinstance(result, LikemeError):
                failures += 1
                note(f"{path}, line {line}: {result}")
                row |= {"output": None, "error": str(result)}
            else:
                row["output"] = result.text
                if options["alternatives"]:
                    row["alternatives"] = result.alternatives
            print(json.dumps(row, ensure_ascii=False))
    if failures:
        raise LikemeError(f"{failures} of {total} rows have no output. The reasons are above.")


def answer_rows(engine: Engine, rows: Iterable[Row], options: dict[str, Any]) -> Iterator[Answer]:
    """In order. Several chunks are in flight, so that Python's work overlaps the models'."""
    from engine.device import WORKERS
    from engine.ingest.fields import clean

    rewriter = engine.rewriter

    def request_of(row: dict[str, Any]) -> Request | LikemeError:
        if not all(type(row.get(key)) in (str, int) for key in ("member", "text")):
            return LikemeError('Each row needs a "member" and a "text".')
        try:
            return Request(member=clean(str(row["member"])), text=str(row["text"]), **options)
        except LikemeError as error:
            return error

    def answer(chunk: list[Row]) -> list[Answer]:
        asked = [request_of(row) for _, row in chunk]
        results = iter(rewriter.restyle_many([one for one in asked if isinstance(one, Request)]))
        return [
            (row, next(results) if isinstance(one, Request) else one)
            for row, one in zip(chunk, asked, strict=True)
        ]

    remaining, flying = iter(rows), deque[Future[list[Answer]]]()
    with ThreadPoolExecutor(WORKERS) as pool:
        while chunk := list(islice(remaining, ROWS_TOGETHER)):
            flying.append(pool.submit(answer, chunk))
            if len(flying) > WORKERS:
                yield from flying.popleft().result()
        for future in flying:
            yield from future.result()
