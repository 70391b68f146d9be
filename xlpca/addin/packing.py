"""Cells as they cross between VBA and Python, where CellReader.cls is the other side.

They cross as a block: (height, width, numbers), and then (places, others) if some cells hold no number. The numbers
run row after row, `places` are positions among them, and `others` are the cells that stand there instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from types import NoneType
from typing import Any

import numpy as np

from xlpca.errors import BAD_VALUE, CellError, PCAError, shortened
from xlpca.table import Origin, SplitCells
from xlpca.table.formats.python_values import ERROR_TEXTS

Rows = Sequence[Sequence[Any]]

EXPLAINS = "PCA_CHECK"
"""The function that answers a failure with its reason, where the others give an error value."""
_ERROR_NUMBERS = {text: number for number, text in ERROR_TEXTS.items()}
_LONGEST_TEXT_IN_AN_ARRAY = 255  # Longer text would turn the whole array into #VALUE!.


@dataclass(frozen=True)
class Doubles:
    """Numbers that reach VBA as a Double(), which crosses about three times as fast as Variants do."""

    numbers: Sequence[float]


@dataclass(frozen=True)
class _Area:
    row: int
    column: int
    height: int
    """As selected. `cells` may be shorter, since they end where the sheet's do."""
    cells: SplitCells

    @property
    def width(self) -> int:
        return self.cells.numbers.shape[1]


def unpack_value(value: Any) -> Rows:
    """Excel gives one cell as a scalar, and an array of one row with one dimension."""
    if not isinstance(value, tuple):
        return ((value,),)
    return value if isinstance(value[0], tuple) else (value,)


def unpack_range(packed: Sequence[Any], in_sheet_order: bool = False) -> tuple[SplitCells, Origin]:
    """A reference's cells, and where they start. It is packed as ("range", sheet, area, area, ...)."""
    _, sheet, *packed_areas = packed
    areas = [_unpack_area(*area) for area in packed_areas]
    if in_sheet_order:
        areas.sort(key=lambda area: area.column)
    first = areas[0]
    if len(areas) == 1:
        return first.cells, Origin(sheet, first.row, first.column)
    return _joined(areas, sheet)


def _unpack_area(row: float, column: float, height: float, block: Sequence[Any]) -> _Area:
    # Excel counts rows and columns from 1.
    return _Area(row=int(row) - 1, column=int(column) - 1, height=int(height), cells=_split_cells(*block))


def _split_cells(
    height: float, width: float, numbers: Sequence[float], places: Sequence[float] = (), others: Sequence[Any] = ()
) -> SplitCells:
    return SplitCells(np.array(numbers, float).reshape(int(height), int(width)), np.array(places, np.intp), others)


def as_rows(cells: SplitCells) -> Rows:
    everything = cells.numbers.astype(object)
    everything.flat[cells.places] = np.fromiter(cells.others, object)
    return everything.tolist()


def _joined(areas: list[_Area], sheet: str) -> tuple[SplitCells, Origin]:
    first = areas[0]
    columns = [column for area in areas for column in range(area.column, area.column + area.width)]
    cover_the_same_rows = all((area.row, area.height) == (first.row, first.height) for area in areas)
    overlap = len(set(columns)) < len(columns)
    if overlap or not cover_the_same_rows:
        raise PCAError(
            "Several areas can be joined only if they cover the same rows and do not overlap. "
            "Select the same rows in each, or one block."
        )
    if columns == sorted(columns):
        # The gaps become empty columns, which the reader ignores, so that a message names the right cell.
        starts = [area.column - first.column for area in areas]
        return _side_by_side(areas, starts), Origin(sheet, first.row, first.column)
    starts = [columns.index(area.column) for area in areas]
    return _side_by_side(areas, starts), Origin("the joined areas", first.row, 0)


def _side_by_side(areas: list[_Area], starts: list[int]) -> SplitCells:
    """Each area from its column in `starts`, with empty cells in any gaps."""
    width = starts[-1] + areas[-1].width
    numbers = np.zeros((len(areas[0].cells.numbers), width))
    is_gap = np.ones(numbers.shape, bool)
    places: list[np.ndarray] = []
    others: list[Any] = []
    for area, start in zip(areas, starts, strict=True):
        numbers[:, start : start + area.width] = area.cells.numbers
        is_gap[:, start : start + area.width] = False
        down, across = np.divmod(area.cells.places, area.width)
        places.append(down * width + start + across)
        others += area.cells.others
    gaps = np.flatnonzero(is_gap)
    return SplitCells(numbers, np.concatenate([*places, gaps]), others + [None] * len(gaps))


def block_of(rows: Rows) -> list[Any]:
    """A result as a block, for VBA."""
    width = len(rows[0])
    cells: list[Any] = []
    for row in rows:
        cells += row
    places = [
        place
        for position, row in enumerate(rows)
        if not _all_numbers(row)
        for place, cell in enumerate(row, position * width)
        if isinstance(cell, (str, NoneType)) or not isfinite(cell)
    ]
    others = [_for_vba(cells[place]) for place in places]
    for place in places:
        cells[place] = 0.0
    block = [len(rows), width, Doubles(cells)]
    return [*block, Doubles(places), others] if places else block


def _all_numbers(row: Sequence[Any]) -> bool:
    # This is one pass in C, where testing each cell would cost as much as the fit.
    try:
        return isfinite(sum(row))
    except TypeError:
        return False


def _for_vba(cell: str | float | None) -> str | int:
    """Text stays text, an error value becomes the number that VBA's CVErr takes, and an empty cell becomes 0."""
    if isinstance(cell, CellError):
        return _ERROR_NUMBERS.get(cell, _ERROR_NUMBERS[BAD_VALUE])
    if isinstance(cell, str):
        return shortened(cell, _LONGEST_TEXT_IN_AN_ARRAY)
    return 0 if cell is None else _ERROR_NUMBERS["#NUM!"]
