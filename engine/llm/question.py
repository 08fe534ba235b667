"""What is asked of an LLM, and how members' words are kept apart from instructions."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypedDict

from pydantic import BaseModel

TOKENS_A_MESSAGE = 8
# Our tags, and chat templates' own (<|im_end|>, </s>, [INST]), which local servers obey in text.
_OPENS_MARKUP = re.compile(r"<(?=[|｜]|/?[A-Za-z_]+\s*>)|\[(?=/?[A-Z_]{4,}\])")
_PIECE = re.compile(r"[A-Za-z]{1,5}|[^ ]")


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Question:
    model: str
    messages: Callable[[int], list[Message]]  # trimmed to that many tokens, as far as they can be
    reply_tokens: int
    temperature: float = 0.0
    seed: int = 0
    form: type[BaseModel] | None = None  # of a reply in JSON

    def whole(self) -> list[Message]:
        return self.messages(sys.maxsize)

    def whole_tokens(self) -> int:
        return message_tokens(self.whole()) + self.reply_tokens


class Asker(Protocol):
    def ask(self, question: Question) -> str:
        """The reply without its reasoning. Raises EndpointError."""


def inert(text: str) -> str:
    return _OPENS_MARKUP.sub(lambda found: {"<": "‹", "[": "("}[found[0]], text)


def tagged(tag: str, text: str) -> str:
    return f"<{tag}>{inert(text)}</{tag}>"


def text_tokens(text: str) -> int:
    """An estimate on the high side, since the endpoint's tokenizer is unknown."""
    return sum(1 if piece.isascii() else len(piece.encode()) - 1 for piece in _PIECE.findall(text))


def message_tokens(messages: Sequence[Message]) -> int:
    return sum(text_tokens(message["content"]) + TOKENS_A_MESSAGE for message in messages)


def clip(text: str, tokens: int) -> str:
    """The start of a text, cut after a word."""
    if text_tokens(text) <= tokens:
        return text
    end = 0
    for word in re.finditer(r"\s*\S{1,20}", text):
        tokens -= text_tokens(word[0])
        if tokens < 0:
            break
        end = word.end()
    return text[:end]
