"""Registering the commands with Discord, which limits how often that may be done."""

import hashlib
import json
import logging
from asyncio import to_thread
from pathlib import Path

from discord import app_commands

DIGEST_NAME = "commands.sha256"

log = logging.getLogger(__name__)


async def sync_if_changed(tree: app_commands.CommandTree, home: Path) -> None:
    commands = tree.get_commands()
    described = [tree.client.application_id, *(command.to_dict(tree) for command in commands)]
    digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest().encode()
    file = home / DIGEST_NAME
    # Another program that used this token may have replaced the commands since.
    registered = {command.name for command in await tree.fetch_commands()}
    if registered == {command.name for command in commands} and digest == await to_thread(
        lambda: file.read_bytes() if file.exists() else b""
    ):
        return
    await tree.sync()
    await to_thread(file.write_bytes, digest)
    log.info("Registered the commands with Discord.")
