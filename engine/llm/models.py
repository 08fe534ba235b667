"""Which models are set. Apart from the client, whose import takes a second."""

from engine.errors import LikemeError
from engine.settings import Settings


def configured_model(settings: Settings) -> str:
    if not settings.has_llm:
        missing = "LIKEME_LLM_MODEL" if settings.llm_url else "LIKEME_LLM_URL"
        raise LikemeError(
            f"The ticl method needs an LLM endpoint, and {missing} is not set. Whoever runs likeme "
            "can set LIKEME_LLM_URL (for Ollama, http://localhost:11434/v1), LIKEME_LLM_MODEL and, "
            "if the service needs one, LIKEME_LLM_KEY in .env. The rag method needs none."
        )
    assert settings.llm_model is not None
    return settings.llm_model


def configured_explainer(settings: Settings) -> str:
    return settings.llm_explainer or configured_model(settings)
