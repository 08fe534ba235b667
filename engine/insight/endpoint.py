"""Whether the LLM endpoint answers."""

import time
from contextlib import closing

from engine.app import Engine
from engine.llm.models import configured_model
from engine.llm.question import Message, Question


def seconds_to_answer(engine: Engine) -> float:
    """One short question, with no member's text. Raises LikemeError with the remedy."""
    from engine.llm.endpoint import Endpoint  # its client takes a second to import

    greeting = [Message(role="user", content="Reply with the word OK.")]
    with closing(Endpoint(engine.settings, engine.store)) as endpoint:
        started = time.perf_counter()
        endpoint.ask(Question(configured_model(engine.settings), lambda _: greeting, 50))
        return time.perf_counter() - started
