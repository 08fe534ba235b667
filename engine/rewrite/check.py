"""Which candidates may be shown: those that keep the facts and the meaning, and copy nothing."""

from collections.abc import Sequence
from functools import lru_cache

from engine.rewrite.facts import changed_fact, negations_differ
from engine.rewrite.meaning import MeaningModel
from engine.style.plain_phrases import put_plainly
from engine.style.profiles import Profile
from engine.text.canonical import canonical, standardise
from engine.text.english import is_common, rank, words
from engine.text.sentences import split_sentences

MIN_SAMENESS = 0.25
# Where a negation came or went with the wording, as in "no problems" and "all good".
MIN_SAMENESS_IN_DOUBT = 0.65
MOST_SAMENESS = 0.95  # the model is seldom surer, so a wording that needs more is refused unread
COPIED_RUN = 6
# Six words this common ("let me know if you need") are nobody's secret.
STOCK_RANK = 200
BORROWABLE_RANK = 400
OWN_WORD_USES = 3


def meaning_faults(
    model: MeaningModel, pairs: Sequence[tuple[str, str]], least: Sequence[float] = ()
) -> list[str | None]:
    """For each (draft, candidate) of protected text, what changed, or None if nothing did.

    `least` raises the sameness that each pair needs.
    """
    faults = [changed_fact(*pair) for pair in pairs]
    undecided = [
        place
        for place, (draft, candidate) in enumerate(pairs)
        if faults[place] is None and plain_form(draft) != plain_form(candidate)
    ]
    asked = [place for place in undecided if not least or least[place] <= MOST_SAMENESS]
    chances = dict(zip(asked, model.sameness([pairs[place] for place in asked]), strict=True))
    for place in undecided:
        in_doubt = negations_differ(*map(canonical, pairs[place]))
        usual = MIN_SAMENESS_IN_DOUBT if in_doubt else MIN_SAMENESS
        if chances.get(place, 0) < max(usual, least[place] if least else 0):
            faults[place] = "the meaning"
    return faults


@lru_cache(maxsize=64)
def plain_form(protected: str) -> list[str]:
    """The same for texts that differ only in spelling and stock phrases, which need no model."""
    return [put_plainly(standardise(one), lambda _: False) for one in split_sentences(protected)]


def runs(text: str) -> set[tuple[str, ...]]:
    found = words(text)
    return set(zip(*(found[offset:] for offset in range(COPIED_RUN)), strict=False))


def copies_history(draft: str, candidate: str, profile: Profile) -> bool:
    return any(
        max(map(rank, run)) > STOCK_RANK and profile.has_written(list(run))
        for run in runs(candidate) - runs(draft)
    )


def has_stray_word(draft: str, candidate: str, examples: Sequence[str], profile: Profile) -> bool:
    """A word lifted from the prompt's examples, or a garbled one. Their usual words are neither."""
    shown = set(words(" ".join(examples)))
    had = set(words(f"{draft} {canonical(draft)}"))
    return any(
        profile.habits.tally["word"][word] < OWN_WORD_USES
        and (not is_common(word) or (word in shown and rank(word) > BORROWABLE_RANK))
        for word in set(words(canonical(candidate))) - had
        if word.removesuffix("'s") not in had
    )
