"""The `openai` client's errors, explained.

A server's own message is matched but never repeated: it may quote the prompt or the key.
"""

import re

import openai

from engine.llm.failures import EndpointError, TooLongError, not_a_chat_api

# In the words of OpenAI and vLLM, and of llama.cpp.
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|maximum model length")


def explain(error: openai.APIError, model: str) -> EndpointError:
    if isinstance(error, openai.APITimeoutError):
        return EndpointError(
            "did not answer in time", "Raise LIKEME_LLM_TIMEOUT, or use a smaller model."
        )
    if isinstance(error, openai.APIConnectionError):
        return EndpointError(
            "could not be reached", "Check that the server is running at LIKEME_LLM_URL."
        )
    if not isinstance(error, openai.APIStatusError):
        return not_a_chat_api()
    status, said = error.status_code, error.message.lower()
    if status in (401, 403):
        return EndpointError(
            f"rejected the key (HTTP {status})",
            f"Set LIKEME_LLM_KEY to one that may use {model!r}. OPENAI_API_KEY is not read.",
        )
    if status == 402 or error.code == "insufficient_quota":
        return EndpointError("has no credit left", "Add some to the account of LIKEME_LLM_KEY.")
    if status == 429:
        return EndpointError(
            "is limiting requests (HTTP 429)", "Try again later, or lower LIKEME_LLM_CONCURRENCY."
        )
    if status == 413 or _TOO_LONG.search(said):
        return TooLongError()
    if status in (400, 404) and re.search(r"model\b.*(?:not found|not exist)", said):
        return EndpointError(
            f"has no model {model!r}", "Use a name that the server lists at /v1/models."
        )
    if status in (404, 405):
        return EndpointError(
            f"has no chat API at that address (HTTP {status})",
            "LIKEME_LLM_URL must be the API's base, which usually ends in /v1.",
        )
    if status < 400:
        return EndpointError(
            f"redirects elsewhere (HTTP {status})",
            "Members agree to one host, so set LIKEME_LLM_URL to the final address.",
        )
    return EndpointError(f"failed with HTTP {status}", "The server's own log should say why.")
