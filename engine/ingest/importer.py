"""Importing files: the one path that the command line and the admin share."""

from collections.abc import Callable, Iterable
from pathlib import Path

from engine.app import Engine
from engine.errors import LikemeError
from engine.ingest import limits
from engine.ingest.discovery import Discovery, Input
from engine.ingest.formats import EmptyFileError, NotTextsError
from engine.ingest.reading import BadFileError, Options, Skip
from engine.ingest.summary import Summary
from engine.store import FILES, Giver, NewText, Outcome, host_purpose

# A batch is one transaction: large enough to be fast, small enough not to keep the bot waiting.
BATCH_TEXTS = 10_000
BATCH_CHARS = 8_000_000
# Discord gives the messages of every deleted account this one author.
DELETED_ACCOUNTS = "456226577798135808"

Progress = Callable[[str, int, int], object]  # the stage, how much of it is done, and of what


def import_paths(
    engine: Engine, paths: Iterable[Path], options: Options, progress: Progress = lambda *_: None
) -> Summary:
    """Store and embed what can be read. A broken file is reported and does not stop the rest.

    Files are read where they lie. Keep uploads out of the data folder, and delete them afterwards.
    """
    writer = _Writer(engine, options)
    summary = writer.summary
    with Discovery(options) as found:
        for path in paths:
            found.add(path)
        summary.problems += map(str, found.problems)
        total, done = sum(file.source.size for file in found.inputs), 0
        for file in found.inputs:
            for _ in _read(file, writer):
                progress("Importing", done + file.source.position, total)
            done += file.source.size
            progress("Importing", done, total)
    writer.flush()
    if not summary.files_read and not summary.problems:
        summary.problems.append("No file with texts was found. `likeme import --help` lists them.")

    # Not only those who gained texts: an earlier run may have been killed before it got here.
    try:
        for done, member in enumerate(sorted(writer.stored_authors)):
            progress("Embedding", done, len(writer.stored_authors))
            engine.profiles.embed(options.guild, member)
    except LikemeError as error:
        summary.problems.append(f"The texts are stored, but not yet embedded. {error}")
    return summary


def _read(file: Input, writer: _Writer) -> Iterable[None]:
    """Pass a file's items to the writer, pausing now and then for progress to be shown."""
    summary = writer.summary
    bad_records = 0
    try:
        for number, item in enumerate(file.read(file.source)):
            if isinstance(item, BadFileError):
                summary.problems.append(str(item))
                bad_records += 1
                if bad_records == limits.BAD_RECORDS:
                    raise file.source.error(f"stopped after {bad_records} bad records.")
            else:
                writer.take(item)
            if number % 1000 == 0:
                yield
        summary.files_read += 1
    except NotTextsError as error:
        is_problem = file.named and not isinstance(error, EmptyFileError)
        (summary.problems if is_problem else summary.passed_over).append(str(error))
    except BadFileError as error:
        summary.problems.append(str(error))


class _Writer:
    def __init__(self, engine: Engine, options: Options) -> None:
        self.summary = Summary()
        self.stored_authors: set[str] = set()
        self._store = engine.store
        self._options = options
        host = engine.settings.llm_host
        self._purposes = [FILES, host_purpose(host)] if host else [FILES]
        self._anyone_forgotten = self._store.members.anyone_forgotten(options.guild)
        self._generations: dict[str, int] = {}
        self._batch: list[NewText] = []
        self._batch_chars = 0

    def take(self, item: NewText | Skip) -> None:
        if isinstance(item, Skip):
            self.summary.counts[item] += 1
        elif reason := self._reason_to_skip(item):
            self.summary.counts[reason] += 1
        else:
            self._batch.append(item)
            self._batch_chars += len(item.text) + len(item.title or "")
            if len(self._batch) >= BATCH_TEXTS or self._batch_chars >= BATCH_CHARS:
                self.flush()

    def flush(self) -> None:
        batch, self._batch, self._batch_chars = self._batch, [], 0
        with self._store.transaction():
            for member in {new.member for new in batch} - self._generations.keys():
                self._meet(member)
            outcomes = self._store.texts.add(self._options.guild, batch, FILES, self._generations)
        self.summary.counts.update(outcomes)
        for new, outcome in zip(batch, outcomes, strict=True):
            if outcome == Outcome.ADDED:
                self.summary.members.add(new.member)
            if outcome in (Outcome.ADDED, Outcome.MADE_OWN, Outcome.DUPLICATE):
                self.stored_authors.add(new.member)

    def _reason_to_skip(self, new: NewText) -> Skip | Outcome | None:
        if self._options.member not in (None, new.member):
            return Skip.OTHER_MEMBER
        if new.member == DELETED_ACCOUNTS:
            return Skip.DELETED_ACCOUNT
        if not new.text:
            return Outcome.EMPTY
        # The oldest exports give only names, and nothing ties a name to an id that was forgotten.
        if self._anyone_forgotten and new.time_is_local and not new.member.isdecimal():
            members, guild = self._store.members, self._options.guild
            known = members.current(guild, new.member) or members.generation(guild, new.member)
            return None if known else Skip.NO_AUTHOR_ID
        return None

    def _meet(self, member: str) -> None:
        """Note the generation once, so that a forget during the import holds for all of it."""
        members, guild = self._store.members, self._options.guild
        if self._options.consented:
            members.join(guild, member, self._purposes, Giver.OPERATOR)
        self._generations[member] = members.generation(guild, member)
