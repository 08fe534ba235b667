"""Articles from JSON Lines, in likeme's own form or the News Category Dataset's."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.articles.article import Article, cleaned, distinct
from engine.ingest import fields
from engine.ingest.jsonl import read_rows
from engine.ingest.reading import BadFileError, BadRecordError

# The keys of the author, the text and the title.
FORMS = (("member", "text", "title"), ("authors", "short_description", "headline"))
NO_TITLES = (
    'no line has a text with a title. Write {"title": …, "text": …} on each line, or '
    '{"headline": …, "short_description": …} as the News Category Dataset does.'
)


def read_articles(paths: Iterable[Path]) -> list[Article]:
    """Raises LikemeError for a broken line, or a file with no article."""
    articles = []
    for path in paths:
        if not (found := distinct(_articles(path))):
            raise BadFileError(str(path), NO_TITLES)
        articles += found
    return distinct(articles)


def _articles(path: Path) -> Iterator[Article]:
    for line, row in read_rows(path):
        for author, text, title in (form for form in FORMS if form[-1] in row):
            try:
                written = cleaned(fields.words(row, text)), cleaned(fields.words(row, title))
                # An author is no member, even with the same name.
                yield Article(f"by {fields.optional(row, author) or 'anyone'}", *written)
            except BadRecordError as error:
                raise BadFileError(str(path), error, line) from error
