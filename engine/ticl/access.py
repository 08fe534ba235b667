"""Whose text may go to the endpoint, and which prompts belong to it."""

from engine.errors import LikemeError
from engine.llm.models import configured_model
from engine.settings import Settings
from engine.store import Member, Store, host_purpose


class NotAgreedError(LikemeError):
    pass


def has_agreed(settings: Settings, member: Member) -> bool:
    return settings.llm_host is not None and member.allows(host_purpose(settings.llm_host))


def require_agreement(settings: Settings, store: Store, guild: str, member: str) -> Member:
    configured_model(settings)
    found = store.members.current(guild, member)
    if found is None or not has_agreed(settings, found):
        raise NotAgreedError(
            f"{member!r} in server {guild!r} has not agreed to their text going to "
            f"{settings.llm_host}. They can agree by choosing the ticl method in /restyle. For "
            "imported writing, ask them, then run `likeme import --consented` with this endpoint "
            "set."
        )
    return found


def prompt_owner(settings: Settings) -> str:
    """A prompt holds one model's failures, and the same name may be another model elsewhere."""
    return f"{configured_model(settings)} at {settings.llm_host}"
