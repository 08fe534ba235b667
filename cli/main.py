"""The `likeme` command."""

import io
import sys
from typing import Any

import click

from cli import (
    admin,
    backup,
    data,
    demo,
    doctor,
    evaluate,
    headline,
    jobs,
    models,
    restyle,
    serve,
    train,
)
from engine.app import Engine
from engine.errors import LikemeError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LikemeError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="likeme")
@click.pass_context
def likeme(ctx: click.Context) -> None:
    """Rewrite drafts in a Discord member's own voice. Start with `likeme demo`."""
    from engine.settings import load_settings  # slow to import, and `--help` needs none

    ctx.obj = Engine(load_settings())
    ctx.call_on_close(ctx.obj.close)


for command in (
    demo.demo,
    serve.run,
    serve.bot,
    serve.worker,
    serve.migrate,
    *admin.COMMANDS,
    doctor.doctor,
    data.import_,
    data.members,
    data.forget,
    restyle.restyle,
    *headline.COMMANDS,
    train.train,
    jobs.nightly,
    jobs.jobs,
    models.models,
    models.rollback,
    models.permission,
    evaluate.evaluate,
    backup.backup,
    backup.restore,
):
    likeme.add_command(command)


def main() -> None:
    # Windows gives redirected output a legacy code page, which has no emoji.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    likeme()
