"""Collecting articles on chosen themes into a file that training can read."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from engine.articles.article import Article, cleaned, distinct
from engine.articles.files import read_articles
from engine.articles.services import Found, Service, search
from engine.errors import LikemeError
from engine.settings import Settings
from engine.style.profiles import wording_of

FEWEST_WORDS = 8


class Collector:
    """Adds to the file as it goes, so that a spent quota loses nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        known = read_articles([path]) if path.exists() and path.stat().st_size else []
        self._known = {wording_of(part) for one in known for part in (one.text, one.title)}
        self.counts = Counter[str]()

    def collect(
        self, service: Service, settings: Settings, themes: Sequence[str], most: int
    ) -> None:
        """Looks at up to `most` articles for each theme."""
        if not (key := getattr(settings, service.setting)):
            raise LikemeError(
                f"{service.name} needs a key. Get one on its site, and set "
                f"LIKEME_{service.setting.upper()} in .env."
            )
        for theme in themes:
            for row in islice(search(service, key.get_secret_value(), theme), most):
                self.counts[self._add(row | {"theme": theme})] += 1

    def _add(self, row: Found) -> str:
        title = cleaned(row["title"])
        for mark in (" - ", " | "):  # many sites sign their titles
            title = title.removesuffix(f"{mark}{row['member']}")
        article = Article(row["member"], cleaned(row["text"]), title)
        if not distinct([article]) or len(article.text.split()) < FEWEST_WORDS:
            return "too short"
        wordings = {wording_of(article.text), wording_of(title)}
        if wordings & self._known:
            return "repeated"
        self._known |= wordings
        row |= {"title": title, "text": article.text, "split": article.split}
        with self._path.open("a", encoding="utf-8", errors="replace") as file:
            print(json.dumps(row, ensure_ascii=False), file=file)
        return f"added to {article.split}"
