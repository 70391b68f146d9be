"""Workbooks of every format, through calamine: their sheets, and a sheet's cells as a Grid."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum, ZipError

from xlpca.errors import PCAError
from xlpca.table.formats.binary import Xls, Xlsb
from xlpca.table.formats.cells import grid_of
from xlpca.table.formats.ods import Ods
from xlpca.table.formats.parts import repacked
from xlpca.table.formats.python_values import plain_cell
from xlpca.table.formats.xlsx import Xlsx
from xlpca.table.grid import Grid
from xlpca.table.limits import check_packing
from xlpca.table.model import Origin

_ENDINGS = {Xlsx: (".xlsx", ".xlsm"), Xlsb: (".xlsb",), Ods: (".ods",)}
_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, struct.error, ParseError, LookupError, EOFError, ValueError


class Workbook:
    details: Xlsx | Xlsb | Ods | Xls

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.name = path.name
        file = stack.enter_context(path.open("rb"))
        if file.peek(2).startswith(b"PK"):
            self._book = self._open_zip(path, stack)
        else:
            self._book = stack.enter_context(CalamineWorkbook.from_object(path if path.suffix == ".xls" else file))
            self.details = Xls(path, self._book.sheet_names)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def _open_zip(self, path: Path, stack: ExitStack) -> CalamineWorkbook:
        archive = stack.enter_context(zipfile.ZipFile(path))
        check_packing([(part.file_size, part.compress_size) for part in archive.infolist()], path.name)
        parts = archive.namelist()
        self.details = (Ods if "content.xml" in parts else Xlsb if "xl/workbook.bin" in parts else Xlsx)(archive)
        # Given a path, calamine trusts its ending. Given the bytes, it looks.
        source = path if path.suffix in _ENDINGS[type(self.details)] else stack.enter_context(path.open("rb"))
        try:
            return stack.enter_context(CalamineWorkbook.from_object(source))
        except CalamineError as error:
            if source is path and not isinstance(error, ZipError):
                raise
            # calamine refuses a zip whose two lists of parts differ at all, as in their time stamps. Excel does not.
            return CalamineWorkbook.from_filelike(repacked(archive, {}))

    def read(self, name: str) -> Grid:
        marks = self.details.marks(name)
        if not (marks.scattered and isinstance(self.details, Xlsx)):
            return marks.put_on(_grid(self._book, name))
        copy, rows, columns = self.details.closed_up(name)
        grid = _grid(CalamineWorkbook.from_filelike(copy), name)
        return marks.put_on(replace(grid, rows=rows[grid.rows - 1], columns=columns[grid.columns - 1]))

    def cells(self, name: str) -> list[list[Any]]:
        if self.details.marks(name).scattered:
            raise PCAError(f'The sheet "{name}" of {self.name} has stray cells far from the rest. Clear them.')
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        return [list(map(plain_cell, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]


@contextmanager
def opened(path: Path) -> Iterator[Workbook]:
    try:
        with ExitStack() as stack:
            yield Workbook(path, stack)
    except PCAError:
        raise
    except BaseException as error:
        # No module exports calamine's PanicException.
        if not isinstance(error, (*_DAMAGE, RuntimeError)) and type(error).__name__ != "PanicException":
            raise
        with path.open("rb") as file:
            if isinstance(error, PasswordError) or "EncryptionInfo".encode("utf-16-le") in file.read(1 << 20):
                raise PCAError(f"{path.name} is protected by a password. Save a copy without one.") from None
        raise PCAError(
            f"{path.name} is damaged, or is not a workbook. Open it in Excel and save it again as .xlsx."
        ) from error


def _grid(book: CalamineWorkbook, name: str) -> Grid:
    """The rows that are not blank."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        return grid_of([], Origin(name))
    top, left = sheet.start
    # The rows come from the sheet's first row, but from the first column that is used.
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None)
    blank, height, numbers = [None] * sheet.width, sheet.height, []
    del sheet  # Its cells are then freed as soon as the last row is taken.

    def used(rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
        for number, row in enumerate(rows, top + 1):
            if row != blank:
                numbers.append(number)
                yield row

    grid = grid_of(used(rows), Origin(name, top, left), f'The sheet "{name}"', expected=height)
    return replace(grid, rows=np.array(numbers, int))
