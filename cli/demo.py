"""`likeme demo`: a first rewrite, with no token and no key."""

from pathlib import Path

import click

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


@click.command()
@click.argument("text", default=DRAFT)
@click.option("--train", is_flag=True, help="First fine-tune on that server, as a night would.")
@click.pass_obj
def demo(engine: Engine, text: str, train: bool) -> None:
    """Show one draft in the voices of a small, model-written server."""
    with engine.scratch() as scratch:
        requests = [Request(GUILD, member, text) for member in load_demo_server(scratch)]
        scratch.rewriter.warm()
        if train:
            scratch.settings.train_minutes = TRAINING_MINUTES
            run_night(scratch)
            click.echo()
        click.echo(f"{click.style('The draft', bold=True)}\n  {text}\n")
        for request in requests:
            (sample,) = scratch.profiles.get(GUILD, request.member).typical(1)
            name = click.style(request.member, bold=True)
            click.echo(name + click.style(f", who writes: {sample}", dim=True))
            click.echo(f"  {scratch.rewriter.restyle(request).text}\n")
    click.echo(NEXT_STEPS)
