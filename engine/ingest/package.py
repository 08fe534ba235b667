"""Discord's data package: one person's messages, among much else that is never opened."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from engine.ingest import fields, table
from engine.ingest.json_stream import open_json
from engine.ingest.reading import BadFileError, Item, Options, Skip
from engine.ingest.source import Source
from engine.store import NewText, Origin

MESSAGE_FILES = ("messages.json", "messages.csv")
CHANNEL_FILE = "channel.json"
DIRECT_TYPES = ("1", "3", "DM", "GROUP_DM")

_CHANNEL_FOLDER = re.compile(r"c?\d+")


def root_of(path: PurePath) -> PurePath | None:
    """The package that holds this channel.json. Folder names are translated, so go by shape."""
    if path.name == CHANNEL_FILE and _CHANNEL_FOLDER.fullmatch(path.parent.name):
        return path.parent.parent.parent
    return None


class Package:
    def __init__(self, root: PurePath, files: list[Source], options: Options) -> None:
        self._root = root
        self._files = {source.path: source for source in files}
        self._options = options
        self._owner = self._find_owner()
        self.message_files = [
            source
            for source in files
            if source.path.name in MESSAGE_FILES
            and root_of(source.path.with_name(CHANNEL_FILE)) == root
        ]

    def read(self, source: Source) -> Iterator[Item]:
        channel = source.path.parent.name.removeprefix("c")
        skip = self._reason_to_skip(source.path.with_name(CHANNEL_FILE))

        def to_text(message: fields.Record) -> Item:
            return skip or NewText(
                member=self._owner,
                text=fields.words(message, "contents"),
                origin=self._options.origin or Origin.OWN,
                message_id=fields.required_id(message, "id"),
                time=fields.time(message, "timestamp"),
                channel=channel,
            )

        if source.suffix == ".json":
            with open_json(source) as document:
                for message in document.objects():
                    yield to_text({key.lower(): value for key, value in message.items()})
                document.finish()
        elif header := table.find_header(source.lines(), "id", "contents"):
            yield from fields.convert_rows(source, table.rows_or_errors(source, header), to_text)
        elif source.size:
            raise source.error("it has no ID and Contents columns. Download the package again.", 1)

    def _reason_to_skip(self, channel_file: PurePath) -> Skip | None:
        channel: fields.Record = {}
        if channel_file in self._files:
            with open_json(self._files[channel_file]) as document:
                channel = {name: document.value() for name in document.names()}
        if channel.get("type") in DIRECT_TYPES or "recipients" in channel:
            return Skip.DIRECT
        # A channel that names no server might be a private conversation.
        guild = fields.section(channel, "guild")
        if guild and (self._options.all_servers or guild.get("id") == self._options.guild):
            return None
        return Skip.OTHER_SERVER

    def _find_owner(self) -> str:
        stated, given = self._account_id(), self._options.member
        if stated and given and stated != given:
            raise BadFileError(
                str(self._root),
                f"this is the data package of {stated}, not of {given}. Leave out --member.",
            )
        if owner := stated or given:
            return owner
        raise BadFileError(
            str(self._root),
            "this data package has no account folder with a user.json, so it does not say whose "
            "it is. Give the member's Discord id with --member.",
        )

    def _account_id(self) -> str | None:
        for path, source in self._files.items():
            # A user.json that lies deeper is about something else.
            if path.name == "user.json" and path.parent.parent == self._root:
                with open_json(source) as document:
                    for name in document.names():
                        value = document.value()
                        if name == "id":
                            return fields.required_id({name: value}, name)
        return None
