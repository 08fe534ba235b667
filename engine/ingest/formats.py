"""Recognising a file from its first bytes, and choosing its reader."""

import re
from collections.abc import Iterator

from engine.ingest import exporter_csv, exporter_json, native, table
from engine.ingest.archive import ZIP_SIGNATURES
from engine.ingest.reading import BadFileError, Item, Options
from engine.ingest.source import Source
from engine.store import Origin

HEAD_BYTES = 65_536
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv")
TEXT_SUFFIXES = (".txt", ".text", ".md", "")
# Documents that are ZIPs inside.
OFFICE_SUFFIXES = (".xlsx", ".ods", ".docx", ".odt", ".pptx", ".epub")

_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_NATIVE_ROW = re.compile(r'\s*\{.*"member"\s*:')
_EXPORTER_JSON = re.compile(r'\A\s*\{\s*"guild"\s*:\s*\{|"messages"\s*:\s*\[')
_JSON_ARRAY = re.compile(r'\s*\[\s*(\{\s*"|\]\s*\Z)')
_HTML = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)
_EXPORTER_TEXT = re.compile(r"\s*={20,}\s+Guild: ")
_EXPORT_AS_JSON = "In DiscordChatExporter, export as JSON (on its command line, -f Json)."


class NotTextsError(BadFileError):
    """A file that holds no texts. It is an error only if it was named, not found in a folder."""


class EmptyFileError(NotTextsError):
    """Never an error: the exporter leaves these for empty channels, and a shell's * names them."""


def read(source: Source, options: Options) -> Iterator[Item]:
    with source.binary() as stream:
        start = stream.read(HEAD_BYTES)
    head = start.decode("utf-8-sig", errors="replace")
    lines = head.splitlines()

    if source.suffix in OFFICE_SUFFIXES:
        raise NotTextsError(str(source.path), "save this document as UTF-8 CSV or plain text.")
    if start.startswith(ZIP_SIGNATURES):
        raise source.error("this is a ZIP inside another archive. Unpack the outer one first.")
    if _JSON_OBJECT.match(head):
        if _NATIVE_ROW.match(head) or not _EXPORTER_JSON.search(head):
            return native.read_jsonl(source, options)
        _refuse_as_own(source, options)
        return exporter_json.read(source, options)
    if _HTML.match(head):
        raise source.error(f"an HTML export cannot be imported. {_EXPORT_AS_JSON}")
    if _EXPORTER_TEXT.match(head):
        raise source.error(f"a plain text export does not give its authors' ids. {_EXPORT_AS_JSON}")
    if '"Contents"' in head and _JSON_ARRAY.match(head):
        raise _part_of_package(source)
    if _JSON_ARRAY.match(head):
        raise source.error(
            'this is one JSON array. Write one {"member": …, "text": …} a line instead, as '
            "`jq -c '.[]'` does.",
            1,
        )
    if header := table.find_header(lines, *exporter_csv.COLUMNS):
        _refuse_as_own(source, options)
        return exporter_csv.read(source, options, header)
    if header := table.find_header(lines, "member", "text"):
        return native.read_csv(source, options, header)
    if table.find_header(lines, "id", "timestamp", "contents"):
        raise _part_of_package(source)
    return _read_unmarked(source, options, head)


def _read_unmarked(source: Source, options: Options, head: str) -> Iterator[Item]:
    """Anything could pass for plain text, so here the name counts: a broken CSV must not."""
    name = str(source.path)
    if not head.strip() and len(head) < HEAD_BYTES // 2:
        raise EmptyFileError(name, "it is empty.")
    if source.suffix in JSON_SUFFIXES:
        return native.read_jsonl(source, options)
    if "\0" in head:
        problem = 'it has NUL bytes, so is not UTF-8 text. Save it as UTF-8 (Excel: "CSV UTF-8").'
        is_meant_as_text = source.suffix in (*TABLE_SUFFIXES, ".txt")
        raise source.error(problem) if is_meant_as_text else NotTextsError(name, problem)
    if source.suffix in TABLE_SUFFIXES:
        if options.member and (header := table.find_header(head.splitlines(), "text")):
            return native.read_csv(source, options, header)
        raise source.error(
            'no header names the columns "member" and "text". Add one, or rename the columns.', 1
        )
    if source.suffix not in TEXT_SUFFIXES:
        raise NotTextsError(name, "its format is unknown. If it is plain text, name it .txt.")
    if options.member is None:
        raise NotTextsError(name, "plain text does not say who wrote it. Add --member.")
    return native.read_text(source, options, options.member)


def _refuse_as_own(source: Source, options: Options) -> None:
    if options.origin == Origin.OWN:
        raise source.error(
            "an exporter's messages came through Discord's API and cannot be declared own. "
            "Leave out --origin. To make them own, import the member's data package."
        )


def _part_of_package(source: Source) -> BadFileError:
    return source.error(
        "this is one file of a Discord data package, and does not name its author or server. "
        "Import the package's whole ZIP or folder."
    )
