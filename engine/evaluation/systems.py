"""The names of what evaluations compare and measure. Light, for whoever only reads results."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from engine.settings import RetrieverName
from engine.store import Store

MIN_TEXTS_TO_EVALUATE = 30

DRAFT = "Unchanged draft"
WRONG = "Rewrite for the wrong member"
HABITS = "Habits alone"
REWRITE = "Rewrite"  # as the bot would make it
TICL = "TICL"
REAL = "The real message"
JUDGE = "The judge, on real texts"

# A gate's verdict opens with one of these, and the admin finds a night's outcome by them.
PROMOTED = "Promoted."
REJECTED = "Rejected:"

METRICS = {
    "Style match": "How often a classifier that is blind to topic names the right author.",
    "Meaning kept": "How often the text stays close to the draft, with every number and day.",
    "ROUGE-1": "Words shared with what the member really wrote, from 0 to 1.",
    "ROUGE-L": "The longest sequence of words shared with what they really wrote, from 0 to 1.",
    "Adjectives": "Adjectives in a title. Nearer the real titles' number is better.",
    "POS match": "The share of parts of speech that a title has in common with the real one.",
    "Diversity": "Distinct words among a title's words. 1 means that none is repeated.",
    "Sentiment": "A title's polarity less the real one's. Nearer 0 is better.",
    "Human": "A detector's chance that a person wrote it. PPO is paid for this, and can game it.",
    "Faithful": "How often a title passes the check against its post.",
    "Reward": "What PPO maximises: Human, with some faithfulness and style added.",
    "KL": "How far PPO moved the model from its start. 0 for one that had no PPO.",
    "Wins": "How often an LLM takes the model's text, and not the real one, for the author's.",
    "Likeness": "Closeness to the real text in style embedding and character trigrams.",
    "Accuracy": "How often the judge tells the author from someone else. 0.5 is chance.",
}


def ruling(objection: str | None) -> str:
    return f"{REJECTED} {objection}." if objection else PROMOTED


def can_evaluate(store: Store, guild: str) -> bool:
    counts = (store.texts.count(guild, member.member) for member in store.members.list(guild))
    enough = (count for count in counts if count >= MIN_TEXTS_TO_EVALUATE)
    return len(list(islice(enough, 2))) == 2


def variants(
    retrievers: Sequence[RetrieverName], counts: Sequence[int], ticl: bool
) -> dict[str, dict[str, Any]]:
    """Each system's name, with the fields in which its requests differ from the bot's."""
    found: dict[str, dict[str, Any]] = {}
    for name in retrievers:
        for k in counts:
            label = "Flan-T5, no examples" if name == "none" else f"Flan-T5, {name}, k = {k}"
            found[label] = {"retriever": name, "k": k}
    return found | ({TICL: {"method": "ticl"}} if ticl else {})
