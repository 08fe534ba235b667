"""`likeme demo`: a first rewrite, with no token and no key."""

from pathlib import Path

import click

from cli.admin import port_option, serve_admin
from cli.jobs import run_night
from engine.app import Engine
from engine.rewrite.request import Request

GUILD = "demo"
TRAINING_MINUTES = 3
SERVER = Path(__file__).with_name("demo.jsonl")
DRAFT = (
    "I would like to apologize for the delay in getting back to you. "
    "Are you going to attend the game night tomorrow at 8?"
)
NEXT_STEPS = """\
Next:
  Your own draft     scripts/run demo "Any text that you like"
  Your own writing   scripts/run import my-writing.txt --guild me --member me --consented
                     scripts/run restyle --guild me --member me "Any text that you like"
  The admin          scripts/run demo --admin
  On Discord         follow docs/discord-setup.md, then: scripts/run run"""


def load_demo_server(engine: Engine) -> list[str]:
    """Returns its members."""
    from engine.ingest.jsonl import read_rows
    from engine.store import FILES, Giver, NewText, Origin

    texts = [NewText(row["member"], row["text"], Origin.OWN) for _, row in read_rows(SERVER)]
    members = list(dict.fromkeys(text.member for text in texts))
    for member in members:
        engine.store.members.join(GUILD, member, [FILES], Giver.OPERATOR)
    engine.store.texts.add(GUILD, texts, FILES)
    return members


def show_admin(engine: Engine, train: bool, port: int | None) -> None:
    """Its pages fill as the jobs that are queued here finish."""
    from engine.jobs.evaluate_task import Plan
    from engine.jobs.nightly import start_night
    from engine.store.jobs import Jobs

    Jobs(engine.store).add(GUILD, Plan(retrievers=["bm25", "none"]).options())
    if train:
        start_night(engine)
    click.echo("The demo server is model-written. It is deleted when you stop this with Ctrl+C.")
    serve_admin(engine, port)


@click.command()
@click.argument("text", default=DRAFT)
@click.option("--train", is_flag=True, help="First fine-tune on that server, as a night would.")
@click.option("--admin", is_flag=True, help="Open the admin on that server instead.")
@port_option
@click.pass_obj
def demo(engine: Engine, text: str, train: bool, admin: bool, port: int | None) -> None:
    """Show one draft in the voices of a small, model-written server."""
    with engine.scratch() as scratch:
        requests = [Request(GUILD, member, text) for member in load_demo_server(scratch)]
        scratch.settings.train_minutes = TRAINING_MINUTES
        if admin:
            show_admin(scratch, train, port)
            return
        scratch.rewriter.warm()
        if train:
            run_night(scratch)
            click.echo()
        click.echo(f"{click.style('The draft', bold=True)}\n  {text}\n")
        for request in requests:
            (sample,) = scratch.profiles.get(GUILD, request.member).typical(1)
            name = click.style(request.member, bold=True)
            click.echo(name + click.style(f", who writes: {sample}", dim=True))
            click.echo(f"  {scratch.rewriter.restyle(request).text}\n")
    click.echo(NEXT_STEPS)
