"""Getting the answer out of whatever a model wraps it in."""

import re
from typing import Any

import json_repair
from pydantic import BaseModel, ValidationError

from engine.llm.failures import CutOffError, UnusableReplyError, not_a_chat_api

ANOTHER_MODEL = "If that keeps happening, set another LIKEME_LLM_MODEL."

# Some templates put the opening tag in the prompt, so a reply may have only the closing one.
_THOUGHT = re.compile(r"(?is)\A.*</think(?:ing)?>")
_OPEN_THOUGHT = re.compile(r"(?i)\s*<think(?:ing)?>")
_REFUSAL = re.compile(
    r"(?i)(?:(?:i(?:['’]m| am) )?sorry|i apologi[sz]e)?[,.]? ?(?:but )?(?:as an ai\b"
    r"|i(?: can['’]?t| cannot| won['’]t|(?: am|['’]m) (?:unable|not able) to) "
    r"(?:help|assist|comply|fulfil+|rewrite|provide|generate)\b)"
)
_PREAMBLE = re.compile(
    r"(?i)(?:(?:sure|certainly|of course|okay|absolutely)[,.!]? *)?"
    r"(?:here(?:['’]s| is| are)\b[^:\n]{0,80}?\b(?:rewrit|version|draft|style|voice|author)[^:\n]*"
    r"|\**(?:rewrite|rewritten(?: \w+)?|output|answer))\**:\**\s*"
)
_WRAPPED = re.compile(
    r"(?s)```(?:\w*\n)?(.*?)```|<(?:draft|attempt|text|message|rewrite|instruction)>(.*?)</\w+>"
    r'|"([^"]*)"|“([^“”]*)”'
)
# More than this after a quoted line is an essay under its title.
_COMMENT = re.compile(r"(?s)(?:\n.{0,300})?")


def content_of(completion: Any, *, may_be_cut: bool) -> str:
    """The client validates nothing, so any field may be missing."""
    try:
        choice = completion.choices[0]
        content, refusal = choice.message.content or "", choice.message.refusal
        answer = _THOUGHT.sub("", content).strip()
    except AttributeError, LookupError, TypeError:
        raise not_a_chat_api() from None
    if _OPEN_THOUGHT.match(answer):
        raise CutOffError(thinking=True)
    if choice.finish_reason == "length":
        reasoned = _THOUGHT.match(content) or any(
            getattr(choice.message, field, None) for field in ("reasoning", "reasoning_content")
        )
        if reasoned or not answer:
            raise CutOffError(thinking=True)
        if not may_be_cut:
            raise CutOffError(thinking=False)
    if refusal or choice.finish_reason == "content_filter":
        raise UnusableReplyError("declined to answer", ANOTHER_MODEL)
    if not answer:
        raise UnusableReplyError("sent an empty reply", ANOTHER_MODEL)
    # JSON can carry half a surrogate pair, which could be neither stored nor sent.
    return answer.encode(errors="ignore").decode()


def read_text(reply: str, source: str = "") -> str:
    """Without a preamble or wrapping, unless the `source` that it rewrites has the like."""
    if _REFUSAL.match(reply) and not re.search(
        r"(?i)\b(?:can.?t|cannot|won.?t|able|unable)\b", source
    ):
        raise UnusableReplyError("declined to answer", ANOTHER_MODEL)
    if (preamble := _PREAMBLE.match(reply)) and not _PREAMBLE.match(source):
        is_own_line = "\n" in preamble[0] or ":" not in source
        reply = reply[preamble.end() :] if is_own_line else reply
    wrapped = _WRAPPED.match(reply)
    if wrapped and _COMMENT.fullmatch(reply, wrapped.end()) and not _WRAPPED.match(source):
        reply = "".join(wrapped.groups(""))
    if not reply.strip():
        raise UnusableReplyError("sent an empty reply", ANOTHER_MODEL)
    return reply.strip()


def read_form[Form: BaseModel](reply: str, form: type[Form]) -> Form:
    """The last object of that form, in JSON that may be fenced, broken or among prose."""
    try:
        found = json_repair.loads(reply)
    except ValueError, RecursionError:
        found = []
    for candidate in reversed(found if isinstance(found, list) else [found]):
        try:
            return form.model_validate(candidate)
        except ValidationError:
            continue
    raise UnusableReplyError("did not answer in the JSON that was asked for", ANOTHER_MODEL)
