"""Recognising the bot's own output when a member pastes it into a channel."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

# The share of a message's words that must come from one rewrite, in order.
ECHO_SHARE = 0.7
# Fewer words than this are in some rewrite by chance.
FEWEST_WORDS = 4


def bare(text: str) -> str:
    """Without the case, spacing and punctuation that get touched up in pasting."""
    return " ".join(re.findall(r"\w+", text.casefold())) or text.strip()


def resembles(text: str, rewrites: Iterable[str]) -> bool:
    """Whether the text is mostly one of the rewrites, or a part of one."""
    words = bare(text).split()
    needed = max(FEWEST_WORDS, ECHO_SHARE * len(words))
    for rewrite in rewrites:
        theirs = bare(rewrite).split()
        vocabulary = set(theirs)
        if sum(word in vocabulary for word in words) < needed:
            continue
        blocks = SequenceMatcher(None, words, theirs, autojunk=False).get_matching_blocks()
        # Single words match all over a long rewrite, so only runs count.
        if sum(block.size for block in blocks if block.size > 1) >= needed:
            return True
    return False
