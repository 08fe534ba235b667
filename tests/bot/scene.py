"""A server on simcord, with the real client and the real engine behind it."""

import json
from itertools import count

import discord
from simcord.backend.models import Overwrite
from simcord.backend.serializers import channel_payload, guild_create_payload
from simcord.builders import RoleHandle
from simcord.components import walk_components
from simcord.enums import OverwriteType

from bot.client import LikemeBot
from engine.rewrite.request import Rewrite
from engine.store import FILES, Giver, NewText, Origin
from tests.discord_stand_in.samples import CHAT, DRAFT
from tests.discord_stand_in.search import SEARCH

HIDDEN = discord.PermissionOverwrite(view_channel=False)


def words(*messages):
    """Everything readable in these messages."""
    parts = [[one.content, [embed.to_dict() for embed in one.embeds]] for one in messages]
    return json.dumps(parts, ensure_ascii=False)


def said(result):
    return words(*filter(None, [result.response]), *result.followups)


def buttons(message):
    """By label, with whether each can be pressed."""
    found = [one for one in walk_components(message.components) if one["type"] == 2]
    return {button["label"]: not button.get("disabled") for button in found}


def fields(message):
    return {field.name: field.value for field in message.embeds[0].fields}


def newest_first(store, guild, member):
    """By id, since simcord sends many messages in one millisecond."""
    texts = store.texts.recent(str(guild), str(member))
    return [text.text for text in sorted(texts, key=lambda text: -int(text.message_id or 0))]


class Scene:
    def __init__(self, env, engine):
        self.env, self.backend, self.engine, self.store = env, env.backend, engine, engine.store
        self.guild = env.create_guild("Game night")
        self.general = self.guild.create_text_channel("general")
        self.ana, self.ben = self.add_member("ana"), self.add_member("ben")
        managers = self.guild.create_role(
            "Mods", permissions=discord.Permissions(manage_guild=True)
        )
        self.manager = self.add_member("mo", roles=[managers])
        self.requests = []  # what reached the rewriter
        restyle_many = engine.rewriter.restyle_many

        def recording(requests):
            self.requests += requests
            return restyle_many(requests)

        engine.rewriter.restyle_many = recording

    def propose(self, *wordings):
        """Script the rewriter, for a test that has to know the exact wordings."""
        self.engine.rewriter.restyle_many = lambda requests: (
            self.requests.extend(requests) or [Rewrite(wordings[0], wordings[1:]) for _ in requests]
        )

    @property
    def bot(self):
        return self.env.bot

    def add_member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name), **options)

    def ids(self, actor):
        return str(actor.guild.id), str(actor.id)

    def wrote(self, actor, channel, *texts):
        """Messages that the bot did not see arrive."""
        create = self.backend.create_message
        return [create(channel.id, actor.id, text, broadcast=False) for text in texts]

    def thread(self, parent, *, private=False, archived=False):
        kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
        thread = self.backend.create_thread(
            parent.id, "a thread", self.ana.id, type=kind.value, broadcast=False
        )
        thread.thread_metadata.archived = archived
        if not archived:
            self.backend.announce_thread_create(thread)
        (handle,) = [one for one in parent.threads if one.id == thread.id]
        return handle

    def staff_channel(self):
        """Hidden from everyone, but not from Ana, the manager or the bot."""
        visible = discord.PermissionOverwrite(view_channel=True)
        staff = (self.ana, self.manager, self.bot.user)
        overwrites = {self.guild.default_role: HIDDEN, **dict.fromkeys(staff, visible)}
        return self.guild.create_text_channel("staff", overwrites=overwrites)

    def stored(self, actor):
        return newest_first(self.store, *self.ids(actor))

    def import_texts(self, actor, texts=CHAT, **where):
        """As `likeme import --consented` does."""
        guild, member = self.ids(actor)
        self.store.members.join(guild, member, [FILES], Giver.OPERATOR)
        self.store.texts.add(guild, [NewText(member, t, Origin.OWN, **where) for t in texts], FILES)

    def rows_about_members(self):
        tables = [name for (name,) in self.store.query("SELECT name FROM sqlite_master")]
        return {
            table: rows
            for table in tables
            if self.store.query(
                "SELECT 1 FROM pragma_table_info(?) WHERE name LIKE 'member%'", [table]
            )
            and (rows := self.store.query(f"SELECT count(*) FROM {table}")[0][0])
        }

    def without_search(self):
        self.env.inject_error("GET", SEARCH, status=403, code=50001, times=None)

    def calls(self, method, ending):
        return [c for c in self.env.http_requests if c.method == method and c.path.endswith(ending)]

    async def join(self, actor, channel=None):
        invitation = await actor.slash(channel or self.general, "style show")
        return await actor.click([invitation.response, *invitation.followups][-1], label="Join")

    async def joined(self, actor=None):
        """Ana, unless another is named, with enough history for a rewrite."""
        actor = actor or self.ana
        self.wrote(actor, self.general, *CHAT)
        await self.join(actor)
        return actor

    async def restyle(self, actor, text=DRAFT, **options):
        return await actor.slash(self.general, "restyle", text=text, **options)

    async def manage(self, command, **options):
        return await self.manager.slash(self.general, f"likeme {command}", **options)

    async def restart(self, meanwhile=lambda: None, message_content=True):
        """`meanwhile` happens on Discord with no bot listening."""
        await self.env.settle()
        listeners, self.backend.subscribers[:] = list(self.backend.subscribers), []
        meanwhile()
        self.backend.subscribers[:] = listeners
        if not message_content:
            self.env.approved_intents = discord.Intents.default()
        await self.env.restart_bot(LikemeBot(self.engine, message_content=message_content))
        # simcord becomes ready at once, so discord.py never announces the first GUILD_CREATEs.
        for guild in self.backend.guilds.values():
            self.backend.emit("GUILD_CREATE", guild_create_payload(self.backend, guild))
        await self.env.settle()

    def deny(self, channel, target, permissions):
        kind = OverwriteType.ROLE if isinstance(target, RoleHandle) else OverwriteType.MEMBER
        self.backend.set_overwrite(channel.id, Overwrite(target.id, kind, deny=permissions.value))

    def age_restrict(self, channel):
        """simcord's channels have no such flag, so only the bot's cache gets it."""
        payload = channel_payload(self.backend, self.backend.get_channel(channel.id))
        self.backend.emit("CHANNEL_UPDATE", {**payload, "nsfw": True})

    def before_search(self, number, action):
        """Run `action` as the bot makes its search of that number, counted from now."""
        request, searches = self.bot.http.request, count(1)

        async def intercepted(route, **options):
            if route.path.endswith("/search") and next(searches) == number:
                action()
            return await request(route, **options)

        self.bot.http.request = intercepted
