"""Discord's message search, as its API description and its documentation give it."""

from typing import Any
from weakref import WeakKeyDictionary

from simcord.backend import Backend, errors, serializers
from simcord.backend.access import channel_accessible
from simcord.http.router import RequestContext, route

SEARCH = "/guilds/*/messages/search"
INDEX_NOT_READY = 110000

_scripts: WeakKeyDictionary[Backend, list[dict[str, Any]]] = WeakKeyDictionary()


def answer_next_with(backend: Backend, *answers: dict[str, Any]) -> None:
    """In place of any answers that are still waiting."""
    _scripts[backend] = list(answers)


def not_indexed(retry_after: int) -> dict[str, Any]:
    return {
        "message": "Index not yet available. Try again later",
        "code": INDEX_NOT_READY,
        "documents_indexed": 0,
        "retry_after": retry_after,
    }


def no_hits(total: int = 0, *, deep_indexing: bool = False) -> dict[str, Any]:
    return {"messages": [], "total_results": total, "doing_deep_historical_index": deep_indexing}


@route("GET", "/guilds/{guild_id}/messages/search")
def search(context: RequestContext) -> dict[str, Any]:
    backend, query = context.backend, context.params
    if not context.message_content_access:
        raise errors.missing_access()
    if script := _scripts.get(backend):
        return script.pop(0)
    limit, offset = int(query["limit"]), int(query["offset"])
    if not (1 <= limit <= 25 and 0 <= offset <= 9975):
        raise errors.invalid_form_body("limit or offset is out of range")
    guild = backend.get_guild(context.int_arg("guild_id"))
    author, before = int(query["author_id"]), int(query.get("max_id", 2**64))
    hits = [
        message
        for channel in (*guild.channel_ids, *guild.thread_ids)
        if channel_accessible(backend, channel, backend.bot_user.id, history=True)
        for message in backend.messages[channel].values()
        if message.author_id == author and message.id < before
    ]
    hits.sort(key=lambda message: message.id, reverse=True)
    page = hits[offset : offset + limit - 1]  # Discord's pages may come short
    channels = [backend.channels[channel] for channel in {message.channel_id for message in page}]
    return {
        **no_hits(len(hits)),
        "messages": [[serializers.message_payload(backend, message)] for message in page],
        "threads": [serializers.thread_payload(backend, one) for one in channels if one.is_thread],
    }
