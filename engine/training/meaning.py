"""Tune an entailment model to tell a faithful rewording from a subtly wrong one."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from engine.rewrite.facts import names
from engine.rewrite.meaning import SAME, as_read
from engine.text.english import rank
from engine.training.corpus import Judged, Rewording
from engine.training.lora import PLAIN_RUN, fast_precision, similar_length_batches, train_lora
from engine.training.recipes import Recipe, Run

RECIPE = Recipe(
    rank=8, modules=("query", "key", "value", "dense"), learning_rate=4e-4, batch_size=24
)
SECOND_CLAUSE = re.compile(r",? (?:but|and|so|because|if|unless|before|after|until|when) .{8,}\w")
PEOPLE = {"I": "you", "you": "I", "me": "you", "my": "your", "your": "my", "we": "they"}
PERSON = re.compile(r"[a-z]{3,}")
CONTENT_RANK = 250
DENIAL = re.compile(r"\b(?:\w+n't|not |never |no (?=\w))")
AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|will|should|can|did|\w+'(?:m|ll|re)|(?:it|that)'s)(?= )"
)
UNDENIED = {"can't": "can", "won't": "will", "don't": "", "not ": "", "never ": "", "no ": ""}
DENIED = {"can": "can't", "i'll": "i won't"}


def slips(row: Rewording, other: Rewording, rng: random.Random) -> Iterator[str]:
    """The mistakes that a small writer makes: a lost clause, a stray word, the wrong person."""
    good = rng.choice([row.plain, row.brief])
    tokens = good.split()

    def content(text: str) -> list[str]:
        found = [word for word in text.split() if word.isalpha() and word.islower()]
        return [word for word in found if rank(word) > CONTENT_RANK]

    if (clause := SECOND_CLAUSE.search(good)) and clause.start() > 12:
        yield good.replace(clause[0], "")
    # A word that all three versions keep is one that matters.
    vital = [word for word in content(row.stiff) if word in row.plain.split() and word in tokens]
    if vital and (strays := [word for word in content(other.plain) if word not in row.stiff]):
        lost = rng.choice(vital)
        yield " ".join(rng.choice(strays) if word == lost else word for word in tokens)
        if len(set(vital)) > 1:
            twin = rng.choice([word for word in vital if word != lost])
            yield " ".join({lost: twin, twin: lost}.get(word, word) for word in tokens)
            yield " ".join(twin if word == lost else word for word in tokens)
    if people := [word for word in tokens if word in PEOPLE and word in row.stiff.split()]:
        person = rng.choice(people)
        yield " ".join(PEOPLE[word] if word == person else word for word in tokens)


def with_people_swapped(text: str, draft: str) -> str | None:
    """Two people trade places, unless they stand together and so nothing would change."""
    people = [word for word in PERSON.findall(text) if word in names(draft)]
    if len(set(people)) != 2 or len(people) != 2 or re.search(" (?:and |or )?".join(people), text):
        return None
    trade = dict(zip(people, reversed(people), strict=True))
    return PERSON.sub(lambda word: trade.get(word[0], word[0]), text)


def negated(text: str, rng: random.Random) -> str | None:
    """With one negation taken out or, if it has none, one put in."""
    text = as_read(text)
    for pattern, flip in (
        (DENIAL, lambda word: UNDENIED.get(word, word.removesuffix("n't"))),
        (AUXILIARY, lambda word: DENIED.get(word, f"{word} not")),
    ):
        if found := list(pattern.finditer(text)):
            match = rng.choice(found)
            return f"{text[: match.start()]}{flip(match[0])}{text[match.end() :]}"
    return None


def judged_pairs(rewordings: Sequence[Rewording], rng: random.Random) -> list[Judged]:
    pairs = []
    for row in rewordings:
        other = rng.choice(rewordings)
        right = rng.choice([row.plain, row.brief, row.brief])
        rivals = [Judged(row.stiff, right, True), Judged(row.stiff, row.wrong, False)]
        if rng.random() < 0.2 and (mistakes := list(slips(row, other, rng))):
            rivals.append(Judged(row.stiff, rng.choice(mistakes), False))
            rivals.append(Judged(row.plain, row.brief, True))
        if rng.random() < (0.6 if DENIAL.search(right) else 0.2) and (flip := negated(right, rng)):
            rivals.append(Judged(row.stiff, flip, False))
        if names(row.stiff) and (swapped := with_people_swapped(right.lower(), row.stiff)):
            rivals.append(Judged(row.stiff, swapped, False))
        if rng.random() < 0.05:  # drafts of two sentences, and the loss of one
            rivals = [
                Judged(f"{draft} {other.stiff}", f"{candidate} {other.brief}", same)
                for draft, candidate, same in rivals
            ] + [Judged(f"{row.stiff} {other.stiff}", rng.choice([right, other.brief]), False)]
        pairs += [Judged(as_read(draft), as_read(text), same) for draft, text, same in rivals]
    rng.shuffle(pairs)
    return [pair for pair in pairs if pair.draft != pair.candidate]


def train_meaning(
    base: str, pairs: Sequence[Judged], output: Path, run: Run = PLAIN_RUN
) -> list[float]:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = AutoModelForSequenceClassification.from_pretrained(base).to(device)

    @fast_precision(device)
    def loss_of(batch: list[Judged]) -> Any:
        drafts, candidates, same = map(list, zip(*batch, strict=True))
        inputs = tokenizer(drafts, candidates, padding=True, return_tensors="pt").to(device)
        logits = model(**inputs).logits.float()
        others = logits[:, [label for label in range(3) if label != SAME]].logsumexp(dim=1)
        return torch.nn.functional.binary_cross_entropy_with_logits(
            logits[:, SAME] - others, torch.tensor(same, dtype=torch.float, device=device)
        )

    def length(pair: Judged) -> int:
        return len(tokenizer(pair.draft, pair.candidate).input_ids)

    batches = similar_length_batches(pairs, length, RECIPE.batch_size)
    return train_lora(model, RECIPE, batches, loss_of, output, run)
