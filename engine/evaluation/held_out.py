"""Which of a server's messages an evaluation holds out, and the drafts made from them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.evaluation.systems import MIN_TEXTS_TO_EVALUATE
from engine.insight.privacy import PrivateTexts
from engine.redact import redact
from engine.rewrite.request import Request
from engine.store import Member, Store
from engine.store.registry import Registry
from engine.store.ticl_builds import TiclBuilds
from engine.style.profiles import NEWEST_TEXTS, wording_of
from engine.text.english import looks_english, words
from engine.training.server_pairs import is_held_out
from engine.training.stiffen import Stiffener, stiff_draft

MAX_MEMBERS = 50


@dataclass
class Split:
    held_out: set[int] = field(default_factory=set)  # ids of texts that profiles must not see
    requests: list[Request] = field(default_factory=list)
    real: dict[int, str] = field(default_factory=dict)  # by id, in the order of the requests
    judge_texts: list[str] = field(default_factory=list)
    judge_authors: list[str] = field(default_factory=list)


def split(store: Store, guild: str, members: Sequence[Member], per_member: int) -> Split:
    """Each member's newest third is held out: some become drafts, and the rest teach the judge."""
    stiffener, found = Stiffener(random.Random(0)), Split()
    tuned = guild in Registry(store).live_folders()
    in_prompts = TiclBuilds(store).source_ids(guild)
    for name in (member.member for member in members):
        if len(set(found.judge_authors)) == MAX_MEMBERS:
            break
        stored = store.texts.recent(guild, name, NEWEST_TEXTS)
        distinct = {wording_of(text.text): text for text in stored}
        if len(distinct) < MIN_TEXTS_TO_EVALUATE:
            continue
        newest = dict(list(distinct.items())[: len(distinct) // 3])
        found.held_out |= {text.id for text in stored if wording_of(text.text) in newest}
        private = PrivateTexts(store, guild, name)
        # A tuned model or a TICL prompt must not have seen the answer.
        unseen = {
            text.id: redact(text.text)
            for text in newest.values()
            if (not tuned or is_held_out(text.text))
            and text.id not in in_prompts
            and text.text not in private
        }
        usable = [one for one, text in unseen.items() if _is_usable(text)]
        real = {one: unseen[one] for one in usable[: min(per_member, len(newest) // 2)]}
        found.requests += [Request(guild, name, stiff_draft(t, stiffener)) for t in real.values()]
        found.real |= real
        found.judge_texts += [redact(text.text) for text in newest.values() if text.id not in real]
        found.judge_authors += [name] * (len(newest) - len(real))
    return found


def _is_usable(text: str) -> bool:
    return 4 <= len(words(text)) <= 30 and len(text) <= 400 and looks_english(text)
