"""Commands that bring members' texts in, list them and forget them."""

import json
import unicodedata
from pathlib import Path

import click

from engine.app import Engine
from engine.errors import LikemeError

FILES_NAMED_IN_NOTES = 5


def _name(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not value.strip():
        raise click.BadParameter("it is empty. Give a Discord id, or a name for a corpus.")
    return value and unicodedata.normalize("NFC", value.strip())


guild_option = click.option(
    "--guild", required=True, callback=_name, help="The server's id, or any name for a corpus."
)


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@guild_option
@click.option(
    "--consented",
    is_flag=True,
    help="State that the authors agreed, also to the LLM endpoint if one is set. Without it, "
    "only members who have joined are kept.",
)
@click.option(
    "--origin",
    type=click.Choice(["own", "discord-api"]),
    help="Where the texts came from. By default, own unless an exporter made the file.",
)
@click.option(
    "--member",
    callback=_name,
    help="The author of files that name none. From other files, take only this member's texts.",
)
@click.option(
    "--all-servers", is_flag=True, help="From a data package, take other servers' channels too."
)
@click.option(
    "--author",
    "authors",
    nargs=2,
    multiple=True,
    metavar="NAME ID",
    help="The id of an author in a CSV from before September 2019, which has only names.",
)
@click.pass_obj
def import_(
    engine: Engine,
    paths: tuple[Path, ...],
    guild: str,
    consented: bool,
    origin: str | None,
    member: str | None,
    all_servers: bool,
    authors: tuple[tuple[str, str], ...],
) -> None:
    """Import texts from files, folders and ZIPs.

    Reads DiscordChatExporter's JSON and CSV, Discord's data package, JSON Lines or CSV with
    "member" and "text", and plain text with one text a line. Importing twice adds nothing.
    """
    from engine.ingest.importer import import_paths
    from engine.ingest.reading import Options
    from engine.progress import note, progress_bars
    from engine.store import Origin
    from engine.text.english import counted

    options = Options(
        guild, consented, Origin(origin) if origin else None, member, all_servers, dict(authors)
    )
    with progress_bars() as bars:
        bar = bars.add_task("Importing", total=None)
        summary = import_paths(
            engine,
            paths,
            options,
            lambda stage, done, total: bars.update(
                bar, description=stage, completed=done, total=total
            ),
        )
    click.echo(summary.describe())
    for reason in summary.passed_over[:FILES_NAMED_IN_NOTES]:
        note(f"Passed over {reason}")
    if more := len(summary.passed_over[FILES_NAMED_IN_NOTES:]):
        note(f"Passed over {counted(more, 'more file')}.")
    if summary.problems:
        advice = "What was added is kept. Fix the above and import again: nothing is added twice."
        raise LikemeError("\n".join([*summary.problems, *([advice] if summary.members else [])]))


@click.command()
@guild_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
@click.pass_obj
def members(engine: Engine, guild: str, as_json: bool) -> None:
    """List a server's members, their texts and what they agreed to."""
    store = engine.store
    joined = store.members.list(guild)
    counts = [store.texts.count(guild, member.member) for member in joined]
    if as_json:
        rows = [
            {"member": m.member, "texts": count, "paused": m.paused, "consents": m.consents}
            for m, count in zip(joined, counts, strict=True)
        ]
        click.echo(json.dumps(rows, ensure_ascii=False, indent=2))
    elif joined:
        width = max(len("member"), *(len(member.member) for member in joined))
        click.echo(f"{'member':<{width}}  {'texts':>9}  agreed to")
        for member, count in zip(joined, counts, strict=True):
            agreed = ", ".join(f"{purpose} (by {by})" for purpose, by in member.consents.items())
            paused = "; paused" if member.paused else ""
            click.echo(f"{member.member:<{width}}  {count:>9,}  {agreed}{paused}")
    if not joined:
        click.echo(f"Nobody has joined {guild}. {_other_servers(engine)}", err=True)


@click.command()
@guild_option
@click.option("--member", required=True, callback=_name, help="Their id, or name in a corpus.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.pass_obj
def forget(engine: Engine, guild: str, member: str, yes: bool) -> None:
    """Erase all of a member's data in a server, and the server's tuned weights."""
    store = engine.store
    if guild not in store.guilds.list():
        raise LikemeError(f"Nothing is stored for {guild}. {_other_servers(engine)}")
    joined = store.members.current(guild, member)
    if not yes:
        count = store.texts.count(guild, member)
        click.confirm(
            f"Forget {member} ({count:,} stored) for good? No import can bring them back.",
            abort=True,
            err=True,
        )
    count = store.erasure.forget(guild, member)
    if joined:
        click.echo(f"Forgot {member}. Texts erased: {count:,}. Earlier backups still hold them.")
    else:
        click.echo(
            f"Nothing was stored of {member}, and imports will skip them. If you meant someone "
            "else, `likeme members` lists who is stored."
        )


def _other_servers(engine: Engine) -> str:
    if guilds := engine.store.members.guilds():
        return f"Servers with members: {', '.join(guilds)}."
    return "Members join on Discord, or through `likeme import --consented`."
