"""Remembering replies, so that work resumes by running again and pays for nothing twice."""

import hashlib
import json
from collections.abc import Callable

from engine.llm.failures import EndpointError, UnusableReplyError
from engine.llm.question import Question

MOST_UNUSABLE_IN_A_ROW = 8
Replies = dict[str, str | None]  # by a hash of the question; None where the reply was unusable


class Journal:
    def __init__(
        self, ask: Callable[[Question], str], replies: Replies, save: Callable[[], None]
    ) -> None:
        """Adds to `replies`, and calls `save` after each change."""
        self._ask, self._replies, self._save = ask, replies, save
        self._unusable: list[str] = []

    def ask(self, question: Question) -> str:
        asked = [question.model, question.whole(), question.seed]
        key = hashlib.sha256(json.dumps(asked).encode()).hexdigest()
        if key not in self._replies:
            try:
                self._record(key, question)
            finally:
                self._save()
        if (reply := self._replies[key]) is None:
            raise UnusableReplyError("gave no usable reply", "Try another model.")
        return reply

    def _record(self, key: str, question: Question) -> None:
        try:
            self._replies[key] = self._ask(question)
            self._unusable.clear()
        except UnusableReplyError as error:
            self._replies[key] = None
            self._unusable.append(key)
            if len(self._unusable) == MOST_UNUSABLE_IN_A_ROW:
                # The set-up is at fault, so these are asked again once it is mended.
                while self._unusable:
                    del self._replies[self._unusable.pop()]
                cause = f"{error.cause}, and {MOST_UNUSABLE_IN_A_ROW} calls in a row were no use"
                raise EndpointError(cause, error.remedy) from None
