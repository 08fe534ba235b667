"""What can go wrong at the endpoint, with the remedy."""

from engine.errors import LikemeError


class EndpointError(LikemeError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"The LLM endpoint {cause}. {remedy}")
        self.cause = cause  # for a member, who can apply no remedy
        self.remedy = remedy


class UnusableReplyError(EndpointError):
    """This question got no answer, but the next one may."""


class CutOffError(UnusableReplyError):
    def __init__(self, *, thinking: bool) -> None:
        super().__init__(
            "was cut off while reasoning" if thinking else "was cut off in mid-reply",
            "Raise LIKEME_LLM_CONTEXT, or set another LIKEME_LLM_MODEL.",
        )
        self.thinking = thinking


class TooLongError(UnusableReplyError):
    def __init__(self) -> None:
        super().__init__(
            "has too small a context window for this text",
            "Give the server a larger one, and set LIKEME_LLM_CONTEXT to match.",
        )


class CapReachedError(EndpointError):
    def __init__(self, tokens: int) -> None:
        super().__init__(
            "has reached its daily cap",
            f"This work may bring the day's total to {tokens:,} tokens. The count starts again at "
            "midnight UTC; or raise LIKEME_LLM_DAILY_TOKENS.",
        )


def not_a_chat_api() -> EndpointError:
    return EndpointError(
        "answered with something other than a chat completion",
        "LIKEME_LLM_URL must be the base of an OpenAI-compatible API, which usually ends in /v1.",
    )
