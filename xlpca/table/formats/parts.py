"""What the workbook formats share: the parts of a zip file, and what calamine does not tell about a sheet."""

import io
import posixpath
import struct
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from xml.etree import ElementTree

from xlpca.table.formats.cells import with_cells
from xlpca.table.formats.python_values import Formula
from xlpca.table.grid import Grid

try:
    from isal import isal_zlib as zlib
except ImportError:  # There is no isal for Windows on Arm.
    import zlib  # type: ignore[no-redef]

PIECE = 1 << 19


class Name(NamedTuple):
    """An Excel table or a defined name."""

    title: str
    private_to: str | None
    reference: str


@dataclass
class Marks:
    """Rows and columns count from 1."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    table_headers: set[int] = field(default_factory=set)
    unstored: list[tuple[int, int]] = field(default_factory=list)
    """Formulas that have no value."""
    scattered: bool = False
    """Whether stray cells lie so far out that calamine, which lays a sheet out densely, would take gigabytes."""

    def put_on(self, grid: Grid) -> Grid:
        places = [place for place in self.unstored if all(place)]
        down, across = [row for row, _ in places], [column for _, column in places]
        return replace(
            with_cells(grid, down, across, [Formula()] * len(places)),
            hidden_rows=frozenset(self.hidden_rows),
            hidden_columns=frozenset(self.hidden_columns),
            table_headers=frozenset(self.table_headers),
        )


class Package:
    """An .xlsx or .xlsb file's parts, and the links between them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self.book = next((part for part in self.linked("").values() if "workbook" in part.lower()), "xl/workbook.xml")

    def tree(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.archive.read(part))

    def linked(self, part: str) -> dict[str, str]:
        """The parts that this one refers to, by the links' ids."""
        folder, name = posixpath.split(part.lower().replace("\\", "/"))
        links = self._parts.get(posixpath.join(folder, "_rels", name + ".rels"))
        targets = {link.get("Id", ""): link.get("Target", "").lower() for link in (self.tree(links) if links else ())}
        paths = {link: posixpath.normpath(posixpath.join("/", folder, target)) for link, target in targets.items()}
        return {link: self._parts.get(path.lstrip("/"), "") for link, path in paths.items()}

    def pieces(self, part: str) -> Iterator[bytes]:
        """A part's bytes. isal unpacks them three times as fast as zipfile does."""
        info, file = self.archive.getinfo(part), self.archive.fp
        if info.compress_type != zipfile.ZIP_DEFLATED or file is None:
            with self.archive.open(part) as stream:
                yield from iter(lambda: stream.read(PIECE), b"")
            return
        file.seek(info.header_offset + 26)
        file.seek(sum(struct.unpack("<HH", file.read(4))), io.SEEK_CUR)
        inflater, size = zlib.decompressobj(-15), 0
        while not inflater.eof:
            packed = inflater.unconsumed_tail or file.read(PIECE // 4)
            try:
                piece = inflater.decompress(packed, PIECE)
            except zlib.error as error:  # type: ignore[misc]
                raise zipfile.BadZipFile(part) from error
            size += len(piece)
            if size > info.file_size or not (packed or piece):
                raise zipfile.BadZipFile(part)
            yield piece


def repacked(archive: zipfile.ZipFile, changed: Mapping[str, Iterable[bytes]]) -> io.BytesIO:
    """A copy in memory, with new contents for some parts."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for part in archive.namelist():
            with target.open(part, "w", force_zip64=True) as stream:
                stream.writelines(changed[part] if part in changed else [archive.read(part)])
    copy.seek(0)
    return copy
