"""Commands that copy the data out and bring it back."""

from datetime import datetime
from pathlib import Path

import click

from engine.app import Engine
from engine.errors import LikemeError


@click.command()
@click.argument("target", type=click.Path(path_type=Path), default=".")
@click.pass_obj
def backup(engine: Engine, target: Path) -> None:
    """Write the database and tuned weights to TARGET, a new file or a folder.

    Everything may keep running. The key is not included: keep a copy of it too.
    """
    from engine.progress import note, progress_bars
    from engine.store.backups import back_up
    from engine.store.store import DATABASE_NAME

    if not (engine.settings.home / DATABASE_NAME).exists():
        raise LikemeError(f"There is no data in {engine.settings.home}. Check LIKEME_HOME.")
    if target.is_dir():
        target /= f"likeme-{datetime.now().astimezone():%Y-%m-%d-%H%M%S}.zip"
    with progress_bars() as bars:
        bars.add_task("Backing up", total=None)
        back_up(engine.store, target)
    click.echo(target)
    note(
        f"The backup cannot be read without the key, which is not in it. Keep a copy of "
        f"{engine.settings.key_file} too, in another place."
    )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Replace existing data without asking.")
@click.pass_obj
def restore(engine: Engine, file: Path, yes: bool) -> None:
    """Replace the data with that of a backup. Its key must be in place first."""
    from engine.progress import note, progress_bars
    from engine.store import restoring
    from engine.store.store import DATABASE_NAME

    home = engine.settings.home
    if (home / DATABASE_NAME).exists() and not yes:
        click.confirm(
            f"Replace the data in {home}? What was added since the backup will be lost.",
            abort=True,
            err=True,
        )
    with progress_bars() as bars:
        bars.add_task("Restoring", total=None)
        restored = restoring.restore(file, home, engine.settings.key_file)
    click.echo(f"Restored into {home}. Members: {restored.members:,}.")
    if restored.left_out:
        note(
            f"Left out, because they were forgotten after the backup: {restored.left_out:,}. "
            "So were their servers' tuned weights."
        )
    # Even a folder with data may be a new machine's, so this is always said.
    note(
        "Forgets recorded in this folder still hold. Any made after the backup in another folder "
        "or on another machine are missing: run `likeme forget` again for those members."
    )
