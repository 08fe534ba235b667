"""The Discord client, and all of the bot's wiring."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import discord
from discord import app_commands
from discord.ext import commands

from bot.command_sync import sync_if_changed
from bot.commands import headline, manage, restyle, style
from bot.errors import report
from bot.markup import plain
from bot.missed import tell_what_was_missed
from bot.replies import Interaction
from bot.rewrite_queue import RewriteQueue
from bot.routes import route
from bot.sync.history import History
from bot.sync.live import LiveMessages
from bot.sync.servers import ServerWatch
from engine.app import Engine
from engine.chat.collector import Collector
from engine.chat.desk import Desk

log = logging.getLogger(__name__)


class LikemeBot(commands.AutoShardedBot):
    def __init__(self, engine: Engine, *, message_content: bool) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(
                guilds=True, guild_messages=True, message_content=message_content
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,  # the cache would hold messages of people who have not joined
        )
        self.engine = engine
        self.desk = Desk(engine.store)
        self.collector = Collector(engine.store, self.desk)
        self.queue = RewriteQueue(engine)
        self.history = History(self)
        self.servers = ServerWatch(self)
        # By server and member: requests in hand, which are late rather than missed.
        self.attending: Counter[tuple[str, str]] = Counter()
        self._writing = asyncio.Lock()
        self.tree.error(report)
        self.tree.add_command(restyle.restyle)
        self.tree.add_command(restyle.restyle_message)
        self.tree.add_command(headline.headline)
        self.tree.add_command(headline.title_message)
        self.tree.add_command(style.group)
        self.tree.add_command(manage.group)

    @property
    def operator(self) -> str:
        """Whoever owns the application, as members can find them on Discord."""
        assert self.application
        team = self.application.team
        return f"**{plain(((team and team.owner) or self.application.owner).name)}**"

    async def write[**Parameters, Result](
        self,
        function: Callable[Parameters, Result],
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result:
        """Run store writes off the event loop, one at a time and in the order asked."""
        async with self._writing:
            return await asyncio.to_thread(function, *args, **kwargs)

    @contextmanager
    def attend(self, guild: str, member: str) -> Iterator[None]:
        self.attending[guild, member] += 1
        try:
            yield
        finally:
            self.attending -= Counter([(guild, member)])

    async def setup_hook(self) -> None:
        await self.add_cog(LiveMessages(self))
        await self.add_cog(self.servers)
        await sync_if_changed(self.tree, self.engine.settings.home)

    async def close(self) -> None:
        await self.history.stop()
        await super().close()

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d server(s).", self.user, len(self.guilds))

    async def on_message(self, message: discord.Message) -> None:
        """There are no prefix commands to look for."""

    async def on_interaction(self, interaction: Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await route(interaction)

    async def on_app_command_completion(self, interaction: Interaction, _: object) -> None:
        await tell_what_was_missed(interaction)
