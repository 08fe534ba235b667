from tests.scripted_llm import llm, settings

__all__ = ["llm", "settings"]
