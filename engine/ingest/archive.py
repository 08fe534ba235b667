"""The entries of a ZIP, read in place: nothing is unpacked, and most are never opened."""

import zipfile
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from engine.ingest import limits
from engine.ingest.reading import BadFileError
from engine.ingest.source import Source, damaged

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


class Archive:
    def __init__(self, path: Path) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except zipfile.BadZipFile as error:
            raise damaged(path, error) from error
        self._path = path
        self._room = max(limits.ZIP_FREE_BYTES, limits.ZIP_EXPANSION * path.stat().st_size)
        self._counted: set[zipfile.ZipInfo] = set()

    def sources(self) -> list[Source]:
        # Windows PowerShell writes the names with backslashes.
        named = {entry.filename.replace("\\", "/"): entry for entry in self._zip.infolist()}
        return [
            Source(
                PurePath(self._path, name.lstrip("/")), entry.file_size, partial(self._open, entry)
            )
            for name, entry in sorted(named.items())
            if not name.endswith("/")
        ]

    def close(self) -> None:
        self._zip.close()

    def _open(self, entry: zipfile.ZipInfo) -> IO[bytes]:
        # zipfile never yields more than an entry's stated size, so that size can be trusted.
        if entry not in self._counted:
            if entry.file_size > self._room:
                raise BadFileError(
                    str(self._path),
                    f"{entry.filename} takes it over the limit of {limits.ZIP_EXPANSION} times "
                    "its own size. If you trust the ZIP, unpack it and import the folder.",
                )
            self._room -= entry.file_size
            self._counted.add(entry)
        try:
            return self._zip.open(entry)
        except RuntimeError as error:
            raise BadFileError(
                str(self._path),
                "it has a password or an unusual compression. Unpack it and import the folder.",
            ) from error
