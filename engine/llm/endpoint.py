"""Asking the LLM endpoint, within the limits on time, concurrency and tokens."""

import json
import threading
from dataclasses import replace
from typing import Any

import openai

from engine.llm.connection import connect
from engine.llm.dialect import Dialect
from engine.llm.failures import CapReachedError, CutOffError, TooLongError, not_a_chat_api
from engine.llm.http_errors import explain
from engine.llm.question import Question, message_tokens, text_tokens
from engine.llm.replies import content_of
from engine.settings import Settings
from engine.store import Store
from engine.store.llm_usage import LlmUsage, Usage

# Work that nobody waits for leaves the rest of the day's tokens to members' rewrites.
BACKGROUND_SHARE = 0.8


class Endpoint:
    """Safe to share between threads."""

    def __init__(self, settings: Settings, store: Store, *, background: bool = False) -> None:
        self._client = connect(settings, retries=3 if background else 1)
        self._slots = threading.BoundedSemaphore(settings.llm_concurrency)
        self._ledger = LlmUsage(store)
        self._cap = int(settings.llm_daily_tokens * (BACKGROUND_SHARE if background else 1))
        self._first_dialect = Dialect(settings.llm_context)
        self._dialects: dict[str, Dialect] = {}
        self._counting = threading.Lock()
        self.used = Usage()

    def close(self) -> None:
        self._client.close()

    def ask(self, question: Question, guild: str | None = None) -> str:
        """The reply without its reasoning, counted against `guild`. Raises EndpointError."""
        dialect = self._dialects.get(question.model, self._first_dialect)
        # Each turn gives up something for good, so the loop ends.
        while True:
            request = dialect.request(question)
            most = Usage(1, message_tokens(request["messages"]), dialect.reply_tokens(question))
            try:
                completion = self._complete(request, most, guild)
                reply = content_of(completion, may_be_cut=question.form is not None)
            except CutOffError as error:
                if dialect.thinks or not error.thinking:
                    raise
                dialect = replace(dialect, thinks=True)
            except openai.APIError as error:
                failure = explain(error, question.model)
                adapted = (
                    dialect.after_overflow(most.tokens)
                    if isinstance(failure, TooLongError)
                    else dialect.after_complaint(error)
                )
                if adapted == dialect:
                    raise failure from None  # a logged traceback must not hold the server's words
                dialect = adapted
            else:
                self._dialects[question.model] = dialect
                return reply

    def _complete(self, request: dict[str, Any], most: Usage, guild: str | None) -> Any:
        with self._slots:
            reservation = self._ledger.reserve(guild, most, self._cap)
            if reservation is None:
                raise CapReachedError(self._cap)
            used = most  # what a call that timed out may have cost
            try:
                completion = self._client.chat.completions.create(**request)
                used = _usage_of(completion, most)
            except json.JSONDecodeError:
                raise not_a_chat_api() from None
            except openai.APIError as error:
                used = most if isinstance(error, openai.APITimeoutError) else Usage(calls=1)
                raise
            finally:
                self._ledger.settle(reservation, used)
                with self._counting:
                    self.used = self.used.plus(used)
            return completion


def _usage_of(completion: Any, most: Usage) -> Usage:
    """The server's count, or an estimate where it gives none."""
    try:
        return Usage(
            1, int(completion.usage.prompt_tokens), int(completion.usage.completion_tokens)
        )
    except AttributeError, TypeError, ValueError:
        try:
            return most._replace(tokens_out=text_tokens(completion.choices[0].message.content))
        except AttributeError, LookupError, TypeError:
            return most
