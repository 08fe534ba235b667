"""An `openai` client that talks to the configured host alone, and tells it nothing else."""

from typing import Any
from urllib.parse import urlsplit

import openai

from engine.errors import LikemeError
from engine.llm.models import configured_model
from engine.settings import Settings

CONNECT_SECONDS = 5
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The client would add this machine's details, and OPENAI_* headers meant for another service.
HEADERS_SENT = {
    *("accept", "accept-encoding", "authorization", "connection"),
    *("content-length", "content-type", "host", "user-agent"),
}


def base_url(url: str) -> str:
    """OpenAI, Ollama, llama.cpp and vLLM all serve under /v1, which is often left out."""
    parts = urlsplit(url.strip())
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts._replace(path=path if parts.path.strip("/") else "/v1").geturl()


def connect(settings: Settings, retries: int) -> openai.OpenAI:
    configured_model(settings)
    url = base_url(settings.llm_url or "")
    # Never empty: the client would then take OPENAI_API_KEY.
    key = (settings.llm_key.get_secret_value().strip() if settings.llm_key else "") or "none"
    if not (key.isascii() and key.isprintable()):
        raise LikemeError("LIKEME_LLM_KEY holds a character that no key has. Copy it again.")
    return openai.OpenAI(
        base_url=url,
        api_key=key,
        default_headers={"Authorization": f"Bearer {key}"},
        timeout=openai.Timeout(settings.llm_timeout, connect=CONNECT_SECONDS),
        max_retries=retries,
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=urlsplit(url).hostname not in LOOPBACK,  # or a proxy would get local text
            event_hooks={"request": [_drop_other_headers]},
        ),
    )


def _drop_other_headers(request: Any) -> None:
    for name in set(request.headers) - HEADERS_SENT:
        del request.headers[name]
