"""From the paths that were given to the files to read: folders, ZIPs and data packages."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from engine.ingest import formats
from engine.ingest.archive import ZIP_SIGNATURES, Archive
from engine.ingest.package import Package, root_of
from engine.ingest.reading import BadFileError, Item, Options
from engine.ingest.source import Source, unreadable


@dataclass(frozen=True)
class Input:
    source: Source
    read: Callable[[Source], Iterator[Item]]
    named: bool = False  # by the user, rather than found in a folder


class Discovery(ExitStack):
    """Keeps the ZIPs open until its `with` block ends."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self._options = options
        self.inputs: list[Input] = []
        self.problems: list[BadFileError] = []

    def add(self, path: Path) -> None:
        if path.is_dir():
            self._add_tree(path, self._files_under(path))
        elif path.is_file():
            self._add_file(Source.on_disk(path), named=True)
        else:
            self.problems.append(BadFileError(str(path), "no such file or folder. Check the path."))

    def _files_under(self, folder: Path) -> Iterator[Source]:
        def report(error: OSError) -> None:
            self.problems.append(unreadable(Path(error.filename), error))

        for parent, folders, names in os.walk(folder, onerror=report):
            folders.sort()
            paths = (Path(parent, name) for name in sorted(names))
            yield from (Source.on_disk(path) for path in paths if path.is_file())

    def _add_tree(self, top: PurePath, files: Iterable[Source]) -> None:
        wanted = [source for source in files if not _is_clutter(source.path.relative_to(top))]
        roots = {root for source in wanted if (root := root_of(source.path))}
        packages: dict[PurePath, list[Source]] = {root: [] for root in sorted(roots)}
        for source in wanted:
            root = next((folder for folder in source.path.parents if folder in roots), None)
            # A package's data lies in its subfolders: beside them may be the user's other files.
            if root is None or (source.path.parent == root and source.path.stem != "README"):
                self._add_file(source)
            else:
                packages[root].append(source)
        for root, sources in packages.items():
            try:
                package = Package(root, sources, self._options)
                self.inputs += [Input(source, package.read) for source in package.message_files]
            except BadFileError as error:
                self.problems.append(error)

    def _add_file(self, source: Source, named: bool = False) -> None:
        try:
            if isinstance(source.path, Path) and _is_zip(source):
                archive = self.enter_context(closing(Archive(source.path)))
                self._add_tree(source.path, archive.sources())
            else:
                read = partial(formats.read, options=self._options)
                self.inputs.append(Input(source, read, named))
        except BadFileError as error:
            self.problems.append(error)


def _is_zip(source: Source) -> bool:
    with source.binary() as stream:
        return stream.read(4) in ZIP_SIGNATURES and source.suffix not in formats.OFFICE_SUFFIXES


def _is_clutter(path: PurePath) -> bool:
    """Hidden files, and the attachments that the exporter saves beside an export."""
    return any(
        part.startswith(".") or part == "__MACOSX" or part.endswith("_Files") for part in path.parts
    )
