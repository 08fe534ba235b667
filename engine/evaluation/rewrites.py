"""Make a server's held-out messages stiff, rewrite them, and compare with the real ones."""

import random
from collections.abc import Sequence
from dataclasses import replace

from engine.app import Engine
from engine.errors import LikemeError
from engine.evaluation.metrics import AuthorGuesser, Mean, meaning_kept, rouge
from engine.progress import progress_bars
from engine.redact import redact
from engine.rewrite.proposal import NoProposer
from engine.rewrite.request import Request
from engine.rewrite.rewriter import Rewriter
from engine.style.profiles import NEWEST_TEXTS, Profiles, wording_of
from engine.text.english import looks_english, words
from engine.training.stiffen import Stiffener, stiff_draft

MIN_TEXTS_TO_EVALUATE = 30
MAX_MEMBERS = 50
REQUESTS_TOGETHER = 48
Table = dict[str, dict[str, Mean]]


def rewrite_all(rewriter: Rewriter, requests: Sequence[Request], label: str) -> list[str]:
    outputs = []
    with progress_bars() as bars:
        for start in bars.track(range(0, len(requests), REQUESTS_TOGETHER), description=label):
            for result in rewriter.restyle_many(requests[start : start + REQUESTS_TOGETHER]):
                if isinstance(result, LikemeError):
                    raise result
                outputs.append(result.text)
    return outputs


def evaluate_rewrites(engine: Engine, guild: str, per_member: int) -> Table:
    """Each member's newest third is held out: some become drafts, and the rest teach the judge."""
    stiffener = Stiffener(random.Random(0))
    held_out: set[int] = set()
    requests, real, judge_texts = [], [], []
    judge_authors: list[str] = []
    for member in engine.store.members.list(guild):
        stored = engine.store.texts.recent(guild, member.member, NEWEST_TEXTS)
        distinct = {wording_of(text.text): redact(text.text) for text in stored}
        if len(distinct) < MIN_TEXTS_TO_EVALUATE or len(set(judge_authors)) == MAX_MEMBERS:
            continue
        newest = dict(list(distinct.items())[: len(distinct) // 3])
        held_out |= {text.id for text in stored if wording_of(text.text) in newest}
        usable = [
            text
            for text in newest.values()
            if 4 <= len(words(text)) <= 30 and len(text) <= 400 and looks_english(text)
        ][: min(per_member, len(newest) // 2)]
        requests += [Request(guild, member.member, stiff_draft(t, stiffener)) for t in usable]
        real += usable
        judge_texts += [text for text in newest.values() if text not in usable]
        judge_authors += [member.member] * (len(newest) - len(usable))

    authors, drafts = [r.member for r in requests], [r.text for r in requests]
    if len(members := sorted(set(authors))) < 2:
        raise LikemeError(
            f"An evaluation needs two members of {guild!r} with {MIN_TEXTS_TO_EVALUATE} different "
            "messages in English each. Import more, or wait for more to join."
        )
    profiles = Profiles(engine.store, engine.profiles.encoder, held_out)
    rewriter = Rewriter(engine.settings, profiles)
    neighbour = dict(zip(members, members[1:] + members[:1], strict=True))
    for_another = [replace(request, member=neighbour[request.member]) for request in requests]
    habits_alone = Rewriter(engine.settings, profiles, NoProposer())
    systems = {
        "Unchanged draft": drafts,
        "Rewrite for the wrong member": rewrite_all(rewriter, for_another, "Wrong member"),
        "Habits alone": rewrite_all(habits_alone, requests, "Habits alone"),
        "Rewrite": rewrite_all(rewriter, requests, "Rewriting"),
        "The real message": real,
    }
    guesser = AuthorGuesser(judge_texts, judge_authors)
    return {
        name: {
            "Style match": guesser.matches(outputs, authors),
            "Meaning kept": meaning_kept(drafts, outputs),
            **rouge(outputs, real),
        }
        for name, outputs in systems.items()
    }
