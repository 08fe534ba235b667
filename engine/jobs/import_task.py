"""Importing uploaded files."""

import os
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO

from pydantic import BaseModel

from engine.app import Engine
from engine.errors import LikemeError
from engine.ingest import reading
from engine.ingest.fields import clean
from engine.ingest.importer import import_paths
from engine.jobs.pace import Pace
from engine.store import Origin, Store
from engine.store.jobs import Job, Jobs, Options
from engine.store.uploads import Uploads
from engine.text.english import counted

MOST_MEGABYTES = 200
MOST_NOTES = 50
# Stored with the files, since a job's own options are not encrypted and must name no member.
CHOICES_NAME = "choices.json"
GONE = "The upload was deleted, because someone in this server was forgotten. Upload it again."


class Choices(BaseModel):
    consented: bool = False
    origin: Origin | None = None
    member: str | None = None
    all_servers: bool = False


def queue_import(
    store: Store, guild: str, files: Sequence[tuple[str, IO[bytes]]], choices: Choices
) -> int:
    """Returns the job's number. The server is made if it is new."""
    sizes = [file.seek(0, os.SEEK_END) for _, file in files]
    if not (guild := clean(guild)):
        raise LikemeError("The server's name is empty. Give its id, or a name for a corpus.")
    if not any(sizes):
        raise LikemeError("There is nothing to import. Choose a file that is not empty.")
    if sum(sizes) > MOST_MEGABYTES * 2**20:
        raise LikemeError(
            f"These files come to {sum(sizes) / 2**20:.0f} MB, and the limit is {MOST_MEGABYTES}. "
            "Upload fewer at a time, or use `likeme import`, which has no limit."
        )
    named: dict[str, IO[bytes]] = {CHOICES_NAME: BytesIO(choices.model_dump_json().encode())}
    for place, (name, file) in enumerate(files):
        file.seek(0)
        named[f"{place}/{_safe(name)}"] = file
    with store.transaction():
        store.guilds.add(guild)
        # The token keeps two uploads from being taken for one job.
        options = Options(task="import", details={"upload": secrets.token_hex(8)})
        number = Jobs(store).add(guild, options)
        Uploads(store).add(number, named)
    return number


def _safe(name: str) -> str:
    """The browser's name for a file, with nothing left that could leave a folder."""
    kept = "".join(c if c.isalnum() or c in " .-_()[]" else "_" for c in name)
    return kept[-60:].strip(". ") or "upload"


def perform(engine: Engine, job: Job) -> str:
    uploads, folder = Uploads(engine.store), engine.store.scratch_folder(job.guild, job.id)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        paths = _unpack(uploads, job.id, folder)
        choices = Choices.model_validate_json(paths.pop(0).read_bytes())
        pace = Pace(engine.store, job)

        def progress(stage: str, done: int, total: int) -> None:
            pace((done / max(total, 1) + (stage != "Importing")) / 2)

        options = reading.Options(job.guild, **dict(choices))
        summary = import_paths(engine, paths, options, progress)
        if not uploads.waiting(job.id):
            raise LikemeError(f"{GONE} Nothing is added twice.")
    finally:
        shutil.rmtree(folder, ignore_errors=True)

    notes = [*summary.problems, *(f"Passed over {reason}" for reason in summary.passed_over)]
    text = "\n".join(notes[:MOST_NOTES])
    for path in paths:
        text = text.replace(f"{path.parent}{os.sep}", "")
    uploads.leave_notes(job.id, text)
    if summary.problems:
        raise LikemeError(
            f"{summary.describe()}\nFound {counted(len(summary.problems), 'problem')}. What "
            "was added is kept. Fix the files and upload them again: nothing is added twice."
        )
    return summary.describe()


def _unpack(uploads: Uploads, job: int, folder: Path) -> list[Path]:
    paths: dict[Path, None] = {}
    with suppress(FileNotFoundError):  # forgetting deletes the folder
        for name, piece in uploads.pieces(job):
            path = folder / name
            if path.parent != folder:
                path.parent.mkdir(exist_ok=True)
            with path.open("ab") as file:
                file.write(piece)
            paths[path] = None
    if not (paths and uploads.waiting(job)):
        raise LikemeError(GONE)
    return list(paths)
