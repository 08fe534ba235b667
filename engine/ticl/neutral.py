"""A chat message has no task, so its neutral version becomes one."""

from contextlib import suppress

from engine.llm.failures import UnusableReplyError
from engine.llm.question import Asker
from engine.llm.replies import read_text
from engine.rewrite.facts import changed_fact
from engine.text.canonical import canonical
from engine.text.english import words
from engine.text.protect import protect
from engine.ticl import questions
from engine.ticl.examples import by_rule
from engine.ticl.prompt import Example

LEAST_SHARED_WORDS = 0.3


def with_task(llm: Asker, model: str, text: str) -> Example:
    """The model's version if it is faithful: a wrong one would teach the prompt to change facts."""
    with suppress(UnusableReplyError):
        neutral = read_text(llm.ask(questions.neutral_version(model, text)), text)
        if neutral != text and "\n" not in neutral and _is_faithful(text, neutral):
            return Example(task=neutral, text=text)
    return by_rule(text)


def _is_faithful(text: str, neutral: str) -> bool:
    protected = protect(text)
    reworded = protected.protect_rewording(neutral)
    before, after = (set(words(canonical(one))) for one in (protected.text, reworded))
    is_related = len(before & after) >= LEAST_SHARED_WORDS * max(len(before), len(after))
    return is_related and changed_fact(protected.text, reworded) is None
