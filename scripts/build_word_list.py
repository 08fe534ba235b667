"""Rebuild the list of common English words from chat corpora and the model-written rewordings."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import click
from tokenizers import Tokenizer

from engine.models import MEANING
from engine.style.formality import phrase_table
from engine.style.plain_phrases import load_table
from engine.text.english import PAIR_LIST, WORD, WORD_LIST, words
from engine.text.protect import protect, straighten
from engine.text.sentences import split_sentences
from engine.training.corpus import read_authors, read_rewordings, rewording_pairs

# A word that few people use is a name, a typo or a private matter.
MIN_AUTHORS = 12
# Chat writes names in lower case too, so a modest share of capitals marks one.
NAME_SHARE = 0.3
PAIRED_WORDS = 500
PAIRS_OF_A_WORD = 12


def inner_words(texts: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """All words in lower case, and those past a sentence's start as they were written."""
    everywhere, inside = Counter[str](), Counter[str]()
    for text in texts:
        for sentence in split_sentences(straighten(protect(text).text)):
            found = [word for word in WORD.findall(sentence.body) if word.isascii()]
            everywhere.update(word.lower() for word in found)
            inside.update(found[1:])
    return everywhere, inside


def short_names() -> set[str]:
    """From a tokenizer's vocabulary. A sign-off is told from "sam" or "raj" by these."""
    vocabulary = Tokenizer.from_pretrained(MEANING.base).get_vocab()
    return {token[1:] for token in vocabulary if re.fullmatch("Ġ[A-Z][a-z]{1,3}", token)}


def rarer_words(listed: list[str]) -> list[str]:
    """From the other pairs and the table. Unlisted, they would pass for names or garbled words."""
    _, inside = inner_words(text for pair in rewording_pairs() for text in pair)
    taught = {word for word in inside if inside[word] > 3 * inside[word.capitalize()]}
    taught -= {word.lower() for word in listed}  # "Rose" stays a name
    taught.update(word for plain in load_table()[1].values() for word in WORD.findall(plain))
    return sorted(word for word in taught - {*listed} if word.islower() and len(word) > 2)


def typical_pairs(texts: Iterable[str], commonest: list[str]) -> set[str]:
    around: dict[str, Counter[str]] = {word: Counter() for word in commonest}
    for text in texts:
        for pair in pairwise(words(text)):
            for word in filter(around.__contains__, pair):
                around[word][" ".join(pair)] += 1
    return {pair for pairs in around.values() for pair, _ in pairs.most_common(PAIRS_OF_A_WORD)}


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(corpora: tuple[Path, ...]) -> None:
    written, written_inside = inner_words(
        [text for row in [*read_rewordings(), *phrase_table()] for text in row]
    )
    chat, chat_inside, users = Counter[str](), Counter[str](), Counter[str]()
    for texts in read_authors(corpora).values():
        everywhere, inside = inner_words(texts)
        chat.update(everywhere)
        chat_inside.update(inside)
        users.update(everywhere.keys())

    def as_listed(word: str) -> str:
        name = word.capitalize()
        if word == "i" or word.startswith("i'") or written_inside[word] > written_inside[name]:
            return word
        is_name = written_inside[name] or chat_inside[name] > NAME_SHARE * (chat_inside[word] + 3)
        return name if is_name else word

    def frequency(word: str) -> float:
        return written[word] / written_total + chat[word] / chat_total

    written_total, chat_total = written.total(), chat.total()
    kept = sorted({*written, *(word for word in users if users[word] >= MIN_AUTHORS)})
    kept.sort(key=frequency, reverse=True)
    listed = [
        *map(as_listed, kept),
        *sorted(
            n for n in short_names() if n.lower() not in written and users[n.lower()] < MIN_AUTHORS
        ),
    ]
    listed += rarer_words(listed)
    WORD_LIST.write_text("".join(f"{word}\n" for word in listed), "utf-8")
    pairs = typical_pairs((row.plain for row in read_rewordings()), kept[:PAIRED_WORDS])
    PAIR_LIST.write_text("".join(f"{pair}\n" for pair in sorted(pairs)), "utf-8")
    click.echo(f"{len(listed):,} words written to {WORD_LIST}")


if __name__ == "__main__":
    main()
