"""An openpyxl worksheet, or some of its cells, becomes a Grid. The worksheet is left as it was."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from xlpca.errors import CellError
from xlpca.table.formats.cells import grid_of, with_cells
from xlpca.table.formats.parts import Marks
from xlpca.table.formats.python_values import Formula
from xlpca.table.formats.ranges import address
from xlpca.table.formats.xlsx import Xlsx
from xlpca.table.grid import Grid
from xlpca.table.model import Origin


def grid_of_worksheet(sheet: Any) -> Grid:
    if not sheet.parent.read_only:
        # iter_rows would create every blank cell up to the farthest.
        return grid_of_cells(sheet._cells.values(), sheet)
    sheet.reset_dimensions()  # A file may declare too small a size.
    return grid_of_cells(chain.from_iterable(sheet.iter_rows()), sheet)


def grid_of_cells(cells: Iterable[Any], sheet: Any = None) -> Grid:
    filled = [cell for cell in cells if cell.value is not None]
    if not filled:
        return grid_of([], Origin(sheet and sheet.title))
    sheet = filled[0].parent
    down, across = [cell.row for cell in filled], [cell.column for cell in filled]
    grid = with_cells(grid_of([], Origin(sheet.title)), down, across, list(map(_value, filled)))
    marks = Xlsx(sheet.parent._archive).marks(sheet.title) if sheet.parent.read_only else _marks(sheet)
    return replace(marks, unstored=[]).put_on(grid)


def _value(cell: Any) -> object:
    if cell.data_type == "f":
        return Formula(getattr(cell.value, "text", cell.value) or "=")
    return CellError(cell.value) if cell.data_type == "e" else cell.value


def _marks(sheet: Any) -> Marks:
    marks = Marks(hidden_rows={row for row, style in sheet.row_dimensions.items() if style.hidden})
    for style in sheet.column_dimensions.values():
        if style.hidden:
            style.reindex()
            marks.hidden_columns.update(range(style.min, style.max + 1))
    headed = [address(table.ref) for table in sheet.tables.values() if table.headerRowCount != 0]
    marks.table_headers = {area.rows[0] for area in headed if area and area.rows}
    return marks
