"""How one model wants to be asked, learned from its refusals so that nobody has to configure it."""

from dataclasses import dataclass, replace
from typing import Any

import openai

from engine.llm.failures import TooLongError
from engine.llm.question import Message, Question, message_tokens

SMALLEST_WINDOW = 512
MOST_THINKING = 8192
# What a server says when it rejects a part of the request, and that part. `max_tokens` is tried
# first because Ollama would ignore its successor; OpenAI's reasoning models reject it.
COMPLAINTS = {
    "max_completion_tokens": "max_tokens",
    "temperature": "temperature",
    "seed": "seed",
    "response_format": "response_format",
    "json_schema": "response_format",
    "system role": "system",
    "'system'": "system",
}


@dataclass(frozen=True)
class Dialect:
    window: int
    thinks: bool = False
    rejected: frozenset[str] = frozenset()

    def reply_tokens(self, question: Question) -> int:
        return question.reply_tokens + self.thinks * min(self.window // 2, MOST_THINKING)

    def request(self, question: Question) -> dict[str, Any]:
        limit = self.reply_tokens(question)
        messages = question.messages(self.window - limit)
        if message_tokens(messages) + limit > self.window:
            raise TooLongError
        request: dict[str, Any] = {
            "model": question.model,
            "messages": _without_system(messages) if "system" in self.rejected else messages,
            "max_completion_tokens" if "max_tokens" in self.rejected else "max_tokens": limit,
            "temperature": question.temperature,
            "seed": question.seed,
        }
        if question.form:
            schema = question.form.model_json_schema() | {"additionalProperties": False}
            request["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": question.form.__name__, "schema": schema, "strict": True},
            }
        return {name: value for name, value in request.items() if name not in self.rejected}

    def after_complaint(self, error: openai.APIError) -> Dialect:
        if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
            return self
        said = error.message.lower()
        parts = {part for words, part in COMPLAINTS.items() if words in said}
        return replace(self, rejected=self.rejected | parts)

    def after_overflow(self, tokens: int) -> Dialect:
        return replace(self, window=max(min(self.window, tokens) * 3 // 4, SMALLEST_WINDOW))


def _without_system(messages: list[Message]) -> list[Message]:
    system, first, *rest = messages
    return [Message(role="user", content=f"{system['content']}\n\n{first['content']}"), *rest]
