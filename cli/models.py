"""`likeme models`, `likeme rollback` and `likeme permission`."""

import json
from typing import get_args

import click

from cli.data import guild_option
from cli.jobs import require_server
from engine.app import Engine
from engine.rewrite.request import Task


@click.command()
@guild_option
@click.option("--json", "as_json", is_flag=True, help="With each one's data, settings and scores.")
@click.pass_obj
def models(engine: Engine, guild: str, as_json: bool) -> None:
    """List a server's tuned models, newest first."""
    from engine.jobs.nightly import local_time
    from engine.store.registry import Registry

    require_server(engine, guild)
    found = Registry(engine.store).of(guild)
    if as_json:
        click.echo(
            json.dumps(
                [{"model": m.id, "task": m.task, "state": m.state, **dict(m.card)} for m in found]
            )
        )
        return
    for model in found:
        made = local_time(engine.settings, model.created_at)
        click.echo(
            f"{model.id:4}  {made:%Y-%m-%d %H:%M}  {model.task:8}  "
            f"{model.state:11}  {model.card.verdict}"
        )
    if all(model.state != "live" for model in found):
        click.echo("The shared model serves this server.")


@click.command()
@guild_option
@click.option("--task", type=click.Choice(get_args(Task)), default="restyle", show_default=True)
@click.pass_obj
def rollback(engine: Engine, guild: str, task: Task) -> None:
    """Go back to the model that served before the live one."""
    from engine.store.registry import Registry

    require_server(engine, guild)
    number = Registry(engine.store).roll_back(guild, task)
    click.echo(f"{f'Model {number}' if number else 'The shared model'} serves this server now.")


@click.command()
@guild_option
@click.option("--record", metavar="REFERENCE", help="Where Discord gave it, as a ticket's number.")
@click.option("--withdraw", is_flag=True, help="This also deletes the server's tuned models.")
@click.pass_obj
def permission(engine: Engine, guild: str, record: str | None, withdraw: bool) -> None:
    """Show or record Discord's permission to train on a server's messages."""
    from engine.store.permissions import Permissions

    if record is not None and (withdraw or not record.strip()):
        raise click.UsageError("Give either --record with a reference, or --withdraw.")
    require_server(engine, guild)
    permissions = Permissions(engine.store)
    if record:
        permissions.record(guild, record)
    elif withdraw:
        permissions.withdraw(guild)
    if reference := permissions.of(guild):
        click.echo(f"Discord's permission is on record ({reference}). All texts may train weights.")
    else:
        click.echo("No permission is on record. Only texts of origin `own` may train weights.")
