"""Searching GNews and The News API, a page at a time."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import httpx2

from engine.errors import LikemeError

TIMEOUT_SECONDS = 30
TRIES = 4
Found = dict[str, Any]  # a row in likeme's own form


@dataclass(frozen=True)
class Service:
    name: str
    url: str
    setting: str
    parameters: Callable[[str, str], dict[str, str | int]]  # from the key and the theme
    read: Callable[[Any], tuple[int, list[Found]]]  # how many match, and this page's
    quota_status: int
    deepest: int  # it pages no further than this many articles
    pause: float  # seconds between requests
    first_wait: float  # seconds after a refusal, doubled each time


def _row(source: str, item: Mapping[str, Any], texts: tuple[str, str], when: str) -> Found:
    return {
        "member": source,
        "title": item["title"] or "",
        "text": next(filter(None, map(item.get, texts)), ""),
        "time": item.get(when),
        "url": item.get("url"),
    }


def _read_gnews(page: Any) -> tuple[int, list[Found]]:
    return page["totalArticles"], [
        _row(item["source"]["name"], item, ("description", "content"), "publishedAt")
        for item in page["articles"]
    ]


def _read_the_news_api(page: Any) -> tuple[int, list[Found]]:
    return page["meta"]["found"], [
        _row(item["source"], item, ("description", "snippet"), "published_at")
        for item in page["data"]
    ]


SERVICES = {
    "gnews": Service(
        "GNews",
        "https://gnews.io/api/v4/search",
        "gnews_key",
        # A plan with smaller pages sends fewer.
        lambda key, theme: {"apikey": key, "q": theme, "lang": "en", "max": 100},
        _read_gnews,
        quota_status=403,
        deepest=1000,
        pause=1.1,  # the free plan allows a request a second
        first_wait=2,
    ),
    "thenewsapi": Service(
        "The News API",
        "https://api.thenewsapi.com/v1/news/all",
        "thenewsapi_key",
        # Without a limit, a page is as large as the plan allows.
        lambda key, theme: {"api_token": key, "search": theme, "language": "en"},
        _read_the_news_api,
        quota_status=402,
        deepest=20_000,
        pause=0.2,
        first_wait=10,  # it counts requests over 60 seconds
    ),
}


def search(service: Service, key: str, theme: str) -> Iterator[Found]:
    """Raises LikemeError, which never holds the key, once the service cannot go on."""
    previous, seen = None, 0
    with httpx2.Client(timeout=TIMEOUT_SECONDS) as client:
        for page in count(1):
            response = _get(client, service, service.parameters(key, theme) | {"page": page})
            try:
                total, rows = service.read(response.json())
            except (ValueError, KeyError, TypeError) as error:
                raise LikemeError(
                    f"{service.name} answered in a form that likeme does not know. Check for a "
                    "proxy or a sign-in page in between, and try again."
                ) from error
            if rows == previous:  # a plan without paging
                return
            yield from rows
            previous, seen = rows, seen + len(rows)
            if not rows or seen >= min(total, service.deepest):
                return


def _get(client: httpx2.Client, service: Service, query: dict[str, str | int]) -> httpx2.Response:
    for attempt in range(TRIES):
        time.sleep(service.first_wait * 2 ** (attempt - 1) if attempt else service.pause)
        try:
            response = client.get(service.url, params=query)
        except httpx2.TransportError as error:
            trouble = f"cannot be reached ({type(error).__name__}). Check the connection"
            continue
        status = response.status_code
        if response.is_success:
            return response
        if status != 429 and status < 500:
            raise LikemeError(f"{service.name} {_refusal(service, status)}")
        trouble = f"is busy or down (HTTP {status}). Wait a few minutes"
    raise LikemeError(f"{service.name} {trouble}, then run this again.")


def _refusal(service: Service, status: int) -> str:
    if status == service.quota_status:
        return "says that the plan's quota is spent. Run this again once it has reset."
    if status == 400:
        return "cannot read that theme. Use plain words, or put them in double quotes."
    setting = f"LIKEME_{service.setting.upper()}"
    return f"refused the request (HTTP {status}). Check {setting}, and what its plan includes."
