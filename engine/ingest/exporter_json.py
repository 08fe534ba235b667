"""DiscordChatExporter's JSON: one channel's messages, by every author."""

from collections.abc import Iterator

from engine.ingest import fields
from engine.ingest.json_stream import open_json
from engine.ingest.reading import Item, Options, Skip
from engine.ingest.source import Source
from engine.store import NewText, Origin

TYPED_BY_PEOPLE = ("default", "reply")
DIRECT_MESSAGES_GUILD = "0"


def read(source: Source, options: Options) -> Iterator[Item]:
    guild, channel = _guild_and_channel(source)
    direct = guild == DIRECT_MESSAGES_GUILD or str(channel.get("type")).startswith("Direct")
    # A corpus has a name, not an id, and may gather any server's exports.
    if options.guild.isdecimal() and guild != options.guild and not direct:
        raise source.error(
            f"this is an export of server {guild}, not of {options.guild}, and servers are kept "
            f"apart. Import it with --guild {guild}."
        )
    with open_json(source) as document:
        # For a thread, the exporter gives its channel as the category.
        in_thread = "Thread" in str(channel.get("type"))
        parent = fields.optional_id(channel, "categoryId") if in_thread else None
        for key in document.names():
            if key != "messages":
                document.value()
                continue
            for message in document.objects():
                yield Skip.DIRECT if direct else _to_text(message, channel, parent)
        document.finish()


def _guild_and_channel(source: Source) -> tuple[str, fields.Record]:
    head = {}
    with open_json(source) as document:
        for key in document.names():
            if key == "messages":
                # They come first only where another tool has reordered the keys.
                for _ in document.objects():
                    pass
            else:
                head[key] = document.value()
            if "guild" in head and "channel" in head:
                guild = fields.required_id(fields.section(head, "guild"), "id")
                return guild, fields.section(head, "channel")
    raise source.error(
        'it has "messages" but no "guild" and "channel". Export it with DiscordChatExporter, or '
        'write one {"member": …, "text": …} a line.'
    )


def _to_text(message: fields.Record, channel: fields.Record, parent: str | None) -> Item:
    author = fields.section(message, "author")
    if fields.required_id(message, "type").lower() not in TYPED_BY_PEOPLE:
        return Skip.NOTICE
    if author.get("isBot"):
        return Skip.BOT
    reference = fields.section(message, "reference")
    if message.get("forwardedMessage") or reference.get("type") == "Forward":
        return Skip.FORWARD
    message_id, channel_id = fields.required_id(message, "id"), fields.optional_id(channel, "id")
    return NewText(
        member=fields.required_id(author, "id"),
        text=fields.words(message, "content"),
        origin=Origin.DISCORD_API,
        message_id=message_id,
        time=fields.time(message, "timestamp"),
        channel=channel_id,
        parent_channel=parent,
        # A forum post's first message has the id of its thread.
        title=fields.optional(channel, "name") if parent and message_id == channel_id else None,
    )
