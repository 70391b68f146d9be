"""Sheets join an openpyxl workbook that the caller has open, and will save."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

from xlpca.errors import NOT_AVAILABLE, CellError, PCAError
from xlpca.report.description import Block, Formula, Sheet, Style, Value
from xlpca.xlsx.checks import check_formula
from xlpca.xlsx.dates import counted_from_1904
from xlpca.xlsx.grafting import digit_pixels
from xlpca.xlsx.names import free_names
from xlpca.xlsx.text import spelled
from xlpca.xlsx.worksheets import add_worksheet, styled


def add_to(workbook: Workbook, sheets: Sequence[Sheet]) -> list[str]:
    if workbook.read_only or workbook.write_only:
        raise PCAError("Sheets cannot be added to a read-only or write-only workbook: open it in the ordinary way.")
    if workbook.epoch == CALENDAR_MAC_1904:
        sheets = list(map(counted_from_1904, sheets))
    names = free_names([sheet.name for sheet in sheets], workbook.sheetnames)
    first_font = workbook._fonts[0]
    digit = digit_pixels(first_font.name, first_font.size)
    try:
        for name, sheet in zip(names, sheets, strict=True):
            page = add_worksheet(workbook, name, sheet, digit)
            _put_cells(page, sheet)
            # merge_cells would make an object for every cell of a merge.
            page.merged_cells.ranges = set(map(CellRange, sheet.merged_addresses))
            _format_rows(page, sheet)
    except BaseException:
        for name in set(names) & set(workbook.sheetnames):
            del workbook[name]
        raise
    workbook.calculation.fullCalcOnLoad = True
    return names


def _put_cells(page: Worksheet, sheet: Sheet) -> None:
    # Registering a style takes far longer than copying the numbers that openpyxl then knows it by.
    registered: dict[Style, Any] = {}
    for block in sheet.blocks:
        for row, column, value, style in _cells(block):
            cell = page.cell(row + 1, column + 1)
            if style not in registered:
                registered[style] = styled(Cell(page), style)._style
            cell._style = copy(registered[style])
            _put_value(cell, value)
        if block.formula is not None:
            check_formula(block.formula, array=True)
            array = ArrayFormula(block.area.relative, f"={spelled(block.formula)}")
            page.cell(block.row + 1, block.column + 1).value = array


def _cells(block: Block) -> Iterator[tuple[int, int, Value, Style]]:
    rows = block.values.tolist() if isinstance(block.values, np.ndarray) else block.values
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            marked = block.marked is not None and block.marked[down, across]
            styles = block.marked_style if marked else block.style
            yield (
                block.row + down,
                block.column + across,
                value,
                styles if isinstance(styles, Style) else styles[across],
            )


def _put_value(cell: Cell, value: Value) -> None:
    if isinstance(value, Formula):
        check_formula(value.text, value.array)
        text = f"={spelled(value.text)}"
        cell.value = ArrayFormula(cell.coordinate, text) if value.array else text
    elif isinstance(value, CellError):
        cell.value = str(value)
    elif isinstance(value, str):
        cell.value = spelled(value)
        cell.data_type = "s"  # openpyxl would take "=1+1" for a formula, and "#N/A" for an error.
    elif isinstance(value, float | np.floating) and not math.isfinite(value):
        cell.value = str(NOT_AVAILABLE)
    else:
        cell.value = value.item() if isinstance(value, np.generic) else value


def _format_rows(page: Worksheet, sheet: Sheet) -> None:
    for row, height in sheet.row_heights.items():
        page.row_dimensions[row + 1].height = height
    for rows in sheet.hidden_rows:
        for row in rows:
            page.row_dimensions[row + 1].hidden = True
    for rows in sheet.folded_rows:
        page.row_dimensions.group(rows.start + 1, rows.stop, hidden=True)
        page.row_dimensions[rows.start].collapsed = True
