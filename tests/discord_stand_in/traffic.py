"""Members who chat, edit, delete and ask for rewrites, and what became of each request."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from simcord.backend.models import Interaction, Message

from tests.discord_stand_in.community import Community
from tests.discord_stand_in.deployment import Deployment
from tests.discord_stand_in.server import until

MEMBERS, MESSAGES_OF_EACH = 8, 40
SECONDS_BETWEEN_MESSAGES, SECONDS_BETWEEN_REQUESTS = 1, 3
ANSWERED_WITHIN = 30
MESSAGES_THAT_MAY_CHANGE = 200


@dataclass
class Asked:
    member: int
    label: str  # how its draft begins
    interaction: Interaction
    seconds: float | None = None  # until its rewrite
    cut_off: bool = False  # by the bot's death


class Traffic:
    def __init__(
        self, community: Community, texts: Iterator[str], drafts: Sequence[str], rng: random.Random
    ) -> None:
        self._community, self._texts, self._drafts, self._rng = community, texts, drafts, rng
        self.members = [
            community.add_member(islice(texts, MESSAGES_OF_EACH)) for _ in range(MEMBERS)
        ]
        self.requests: list[Asked] = []
        self.events = Counter[str]()

    def on_discord(self) -> list[Message]:
        messages = self._community.backend.messages[self._community.channel].values()
        return [message for message in messages if message.author_id in self.members]

    async def chat(self, over: asyncio.Event) -> None:
        """Discord goes on while the bot is down."""
        backend, channel, rng = self._community.backend, self._community.channel, self._rng
        while not over.is_set():
            self._community.stand_in.set_clock()
            recent = rng.choice(self.on_discord()[-MESSAGES_THAT_MAY_CHANGE:])
            (event,) = rng.choices(["messages", "edits", "deletes"], [70, 15, 15])
            if event == "messages":
                backend.create_message(channel, rng.choice(self.members), next(self._texts))
            elif event == "edits":
                backend.edit_message(channel, recent.id, {"content": next(self._texts)})
            else:
                backend.delete_message(channel, recent.id)
            self.events[event] += 1
            await asyncio.sleep(rng.uniform(0.01, 2 * SECONDS_BETWEEN_MESSAGES))

    async def keep_asking(self, deployment: Deployment, over: asyncio.Event) -> None:
        async with asyncio.TaskGroup() as waiting:
            while not over.is_set():
                await deployment.bot_is_up.wait()
                waiting.create_task(self.follow(self.ask(), deployment, deployment.bot_deaths))
                await asyncio.sleep(self._rng.uniform(0, 2 * SECONDS_BETWEEN_REQUESTS))

    def ask(self) -> Asked:
        member, label = self._rng.choice(self.members), f"Note {len(self.requests)} of today"
        draft = " ".join([f"{label}.", *self._rng.sample(self._drafts, self._rng.randint(1, 3))])
        self.requests.append(Asked(member, label, self._community.ask(member, draft)))
        return self.requests[-1]

    async def follow(self, asked: Asked, deployment: Deployment, deaths_before: int) -> None:
        started, is_rewritten = time.monotonic(), self._community.is_rewritten
        with suppress(TimeoutError):
            await until(
                lambda: is_rewritten(asked.interaction) or deployment.bot_deaths > deaths_before,
                ANSWERED_WITHIN,
            )
            if is_rewritten(asked.interaction):
                asked.seconds = time.monotonic() - started
            else:
                asked.cut_off = True

    async def is_recovered(self, asked: Asked) -> bool:
        """After a restart, the member's next command must bring back a draft that was cut off."""
        community, stand_in = self._community, self._community.stand_in

        def reminder() -> Message | None:
            messages = community.backend.messages[community.channel].values()
            return next((m for m in messages if f"kept it:\n> {asked.label}" in m.content), None)

        if community.is_rewritten(asked.interaction):
            return True
        stand_in.slash(asked.member, community.channel, "style show")
        try:
            offer = await until(reminder, ANSWERED_WITHIN)
            pressed = stand_in.click(asked.member, offer, "Show rewrite")
            return await until(lambda: community.is_rewritten(pressed), ANSWERED_WITHIN)
        except TimeoutError:
            return False
