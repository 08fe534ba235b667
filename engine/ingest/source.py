"""One input, on disk or in a ZIP, gzipped or not, as a stream of text."""

import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, cast

from engine.ingest import limits
from engine.ingest.reading import BadFileError

GZIP_SIGNATURE = b"\x1f\x8b"
DAMAGE: tuple[type[Exception], ...] = (gzip.BadGzipFile, zipfile.BadZipFile, EOFError)
DAMAGE += (zlib.error, lzma.LZMAError)
with suppress(ImportError):  # Python may be built without it
    from compression.zstd import ZstdError

    DAMAGE += (ZstdError,)


@dataclass
class Source:
    path: PurePath  # an entry's is that of its ZIP, followed by its own
    size: int
    opener: Callable[[], IO[bytes]]
    _raw: IO[bytes] | None = None

    @classmethod
    def on_disk(cls, path: Path) -> Source:
        try:
            return cls(path, path.stat().st_size, lambda: path.open("rb"))
        except OSError as error:
            raise unreadable(path, error) from error

    @property
    def suffix(self) -> str:
        return PurePath(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def position(self) -> int:
        """How much of `size` has been read, for a progress bar."""
        return self._raw.tell() if self._raw and not self._raw.closed else 0

    def error(self, problem: object, line: int | None = None) -> BadFileError:
        return BadFileError(str(self.path), problem, line)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as raw:
                self._raw = raw
                gzipped = raw.read(len(GZIP_SIGNATURE)) == GZIP_SIGNATURE
                raw.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw, mode="rb")) if gzipped else raw
        except DAMAGE as error:
            raise damaged(self.path, error) from error
        except OSError as error:
            raise unreadable(self.path, error) from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        try:
            with self.binary() as stream, io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
                yield text
        except UnicodeDecodeError as error:
            raise self.error(
                'this is not UTF-8 text. Save the file again as UTF-8 (in Excel, "CSV UTF-8").',
                self._undecodable_line(),
            ) from error

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            next_line = partial(text.readline, limits.RECORD_CHARS + 2)
            for number, line in enumerate(iter(next_line, ""), 1):
                if len(line) > limits.RECORD_CHARS + 1:
                    raise self.error(limits.TOO_LONG, number)
                yield line

    def _undecodable_line(self) -> int:
        """Decoding runs ahead of the reader, so the reader's own line number would mislead."""
        line = 1
        with self.binary() as stream, suppress(UnicodeDecodeError):
            pieces = iter(partial(stream.readline, limits.RECORD_CHARS), b"")
            for piece in codecs.iterdecode(pieces, "utf-8"):
                line += piece.endswith("\n")
        return line


def unreadable(path: PurePath, error: OSError) -> BadFileError:
    return BadFileError(
        str(path), f"cannot be read ({error.strerror or error}). Check its name and permissions."
    )


def damaged(path: PurePath, error: Exception) -> BadFileError:
    return BadFileError(
        str(path), f"the archive is damaged or cut short ({error}). Download or copy it again."
    )
