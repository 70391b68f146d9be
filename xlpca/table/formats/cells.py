"""Python values become a Grid, a block of rows at a time, with no Python loop over plain numbers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import islice, takewhile
from operator import countOf, eq, iadd, length_hint
from typing import Any, Literal

import numpy as np

from xlpca.table import kinds as kind
from xlpca.table import numerals
from xlpca.table.formats.python_values import are_all, as_floats, classify, mark_unfinite
from xlpca.table.grid import Grid
from xlpca.table.limits import MAX_CELLS, check_cells
from xlpca.table.model import Origin

Rows = Sequence[Sequence[Any]]
Places = list[int] | np.ndarray
Arrays = tuple[np.ndarray, ...]
"""The kinds, numbers and slots of some cells."""

_BLOCK_CELLS = 40_000  # Few enough to stay in the processor's cache.
_MOST_SPELLINGS = 100_000
_NO_CELLS = np.zeros((0, 0), np.uint8), np.zeros((0, 0)), np.zeros((0, 0), np.int32)
_LONG = 10  # Rows to a column.
_FEW_CELLS = 500
_HEAD = 8
"""Rows in the first block, which takes the titles and headings so that the next can be all numbers."""


@dataclass(frozen=True, eq=False)
class SplitCells:
    """Cells as Excel's add-in sends them: the numbers in an array, and the few other cells apart."""

    numbers: np.ndarray
    places: np.ndarray
    """Where the others belong in `numbers.ravel()`."""
    others: Sequence[Any]


def _flattened(rows: Iterable[Sequence[Any]]) -> list[Any]:
    return reduce(iadd, rows, [])


class GridBuilder:
    """Cells go straight to their place in arrays that have room for the `expected` rows, and that grow if need be."""

    def __init__(self, what: str = "The range", expected: int = 0) -> None:
        self._what, self._expected = what, expected
        self._kinds, self._numbers, self._slots = _NO_CELLS
        self._originals = [np.array([None])]
        self._kept = 1
        self.height = self.width = 0

    def add(self, rows: Rows) -> None:
        if self.height and (floats := as_floats(rows)) is not None:
            kinds, numbers, _ = self._next_rows(*floats.shape)
            kinds[:], numbers[:] = kind.NUMBER, floats
            mark_unfinite(kinds, numbers)
            return
        widths = set(map(len, rows))
        height, width = len(rows), max(*widths, 1)
        places = self._next_rows(height, width)
        if widths != {width}:
            rows = [row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows]
        if height * width <= _FEW_CELLS or height <= _HEAD or float not in map(type, rows[-1]):
            _put(places, self.read(_flattened(rows)))
        else:
            self._read_by_columns(_flattened(rows), *places)

    def _read_by_columns(self, cells: list[Any], kinds: np.ndarray, numbers: np.ndarray, slots: np.ndarray) -> None:
        """Only the columns that hold more than floats need each cell looked at."""
        height, width = kinds.shape
        mixed = [n for n in range(width) if not are_all(float, cells[n::width])]
        found = self.read(_flattened(cells[n::width] for n in mixed))
        for n in mixed:
            cells[n::width] = [0.0] * height
        kinds[:], numbers[:] = kind.NUMBER, numerals.packed(cells).reshape(height, width)
        kinds[:, mixed], numbers[:, mixed], slots[:, mixed] = (part.reshape(-1, height).T for part in found)
        mark_unfinite(kinds, numbers)

    def add_joined(self, joined: bytes, height: int, width: int) -> None:
        """Whole rows of text in UTF-8, each cell ended by `numerals.SEPARATOR`."""
        places = self._next_rows(height, width)
        kinds, numbers, plain, others = numerals.read_plain(joined)
        slots = np.zeros(len(kinds), np.int32)
        if others:
            texts = others[:-1].decode().split(numerals.SEPARATOR.decode())
            kinds[~plain], numbers[~plain], slots[~plain] = self.read(texts)
        _put(places, (kinds, numbers, slots))

    def _next_rows(self, height: int, width: int) -> Arrays:
        """Where their kinds, numbers and slots go."""
        top, bottom, widest = self.height, self.height + height, max(self.width, width)
        check_cells(bottom * widest, self._what)
        if bottom > len(self._kinds) or widest > self.width:
            self._make_room(self._expected if bottom <= self._expected else bottom + top, widest)
        self.height, self.width = bottom, widest
        if width < widest:
            self._numbers[top:bottom, width:] = math.nan
        place = np.s_[top:bottom, :width]
        return self._kinds[place], self._numbers[place], self._slots[place]

    def _make_room(self, height: int, width: int) -> None:
        kinds, numbers, slots = unfilled((min(height, MAX_CELLS // width), width))
        if self.height:
            filled = np.s_[: self.height, : self.width]
            _put((kinds[filled], numbers[filled], slots[filled]), self._filled())
            numbers[: self.height, self.width :] = math.nan
        self._kinds, self._numbers, self._slots = kinds, numbers, slots

    def _filled(self) -> Arrays:
        return self._kinds[: self.height], self._numbers[: self.height], self._slots[: self.height]

    def read(self, cells: list[Any], keep_all: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Kinds, numbers and slots. The spelling of plain numerals is kept only while that costs little."""
        kinds, numbers, originals, plain = classify(cells)
        kept = kinds != kind.BLANK
        is_cheap = self._kept + len(cells) <= _MOST_SPELLINGS and countOf(map(type, cells), str) == len(cells)
        if not (keep_all or is_cheap):
            kept &= ~plain
        self._originals.append(originals[kept])
        slots = np.zeros(len(cells), np.int32)
        slots[kept] = np.arange(self._kept, self._kept + len(self._originals[-1]))
        self._kept += len(self._originals[-1])
        return kinds, numbers, slots

    @property
    def originals(self) -> np.ndarray:
        return np.concatenate(self._originals)

    def finish(self, origin: Origin) -> Grid:
        kinds, numbers, slots = self._filled()
        return Grid(kinds, numbers, slots, self.originals, *_numbering(kinds.shape, origin), sheet=origin.sheet)


def _put(places: Arrays, found: Arrays) -> None:
    kinds, numbers, slots = places
    kinds[:], numbers[:] = found[0].reshape(kinds.shape), found[1].reshape(kinds.shape)
    # Zeros that are never written take no memory, so a long table of numbers spends none on slots.
    if np.count_nonzero(found[2]):
        slots[:] = found[2].reshape(kinds.shape)


def unfilled(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Kinds, numbers and slots. A long table is scanned several times as fast if it lies by columns."""
    order: Literal["C", "F"] = "F" if shape[0] > _LONG * shape[1] else "C"
    return np.zeros(shape, np.uint8, order), np.empty(shape, float, order), np.zeros(shape, np.int32, order)


def _numbering(shape: tuple[int, ...], origin: Origin) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(shape[0]) + (origin.row + 1), np.arange(shape[1]) + (origin.column + 1)


def _blocks(rows: Iterable[Sequence[Any]]) -> Iterator[Rows]:
    remaining = iter(rows)
    block = list(islice(remaining, _HEAD))
    block += islice(remaining, max(_FEW_CELLS // max([1, *map(len, block)]) - _HEAD, 0))
    while block:
        yield block
        width = max(*map(len, block[-_HEAD:]), 1)
        block = list(islice(remaining, min(max(_BLOCK_CELLS // width, 32), 16_384)))


def grid_of(rows: Iterable[Sequence[Any]], origin: Origin, what: str = "The range", expected: int = 0) -> Grid:
    builder = GridBuilder(what, length_hint(rows, expected))
    for block in _blocks(rows):
        builder.add(block)
    return builder.finish(origin)


def grid_of_floats(numbers: np.ndarray, origin: Origin) -> Grid:
    """The array is not copied."""
    check_cells(numbers.size, "The data")
    kinds, slots = np.full(numbers.shape, kind.NUMBER, np.uint8, "F"), np.broadcast_to(np.int32(0), numbers.shape)
    mark_unfinite(kinds, numbers)
    return Grid(kinds, numbers, slots, np.array([None]), *_numbering(numbers.shape, origin), sheet=origin.sheet)


def with_cells(grid: Grid, down: Places, across: Places, cells: Sequence[Any]) -> Grid:
    """The grid with these cells put in at the source's rows and columns. It grows if they lie outside it."""
    if not len(cells):
        return grid
    rows, columns = _including(grid.rows, down), _including(grid.columns, across)
    shape = len(rows), len(columns)
    check_cells(math.prod(shape), f'The sheet "{grid.sheet}"')
    kinds, numbers, slots = unfilled(shape)
    old: Any = ...
    if shape != grid.kinds.shape:
        numbers[:], old = math.nan, np.ix_(np.searchsorted(rows, grid.rows), np.searchsorted(columns, grid.columns))
    kinds[old], numbers[old], slots[old] = grid.kinds, grid.numbers, grid.slots
    builder, new = GridBuilder(), (np.searchsorted(rows, down), np.searchsorted(columns, across))
    kinds[new], numbers[new], found = builder.read(list(cells))
    slots[new] = np.where(found, found + len(grid.originals), 0)
    originals = np.concatenate([grid.originals, builder.originals])
    return replace(grid, kinds=kinds, numbers=numbers, slots=slots, originals=originals, rows=rows, columns=columns)


def _including(numbers: np.ndarray, more: Places) -> np.ndarray:
    used = np.zeros(max(numbers.max(initial=0), np.max(more)) + 1, bool)
    used[numbers] = used[more] = True
    return np.flatnonzero(used)


def grid_of_range(cells: Rows | SplitCells, origin: Origin) -> Grid:
    if not isinstance(cells, SplitCells):
        return grid_of(_without_blank_end(cells), origin)
    grid = grid_of_floats(cells.numbers, origin)
    down, across = np.divmod(cells.places, len(grid.columns))
    return with_cells(grid, grid.rows[down], grid.columns[across], cells.others)


def _without_blank_end(rows: Rows) -> Rows:
    """A reference to whole columns ends in a million equal blank rows."""
    if not rows or not all(cell is None or (type(cell) is str and not cell) for cell in rows[-1]):
        return rows
    blanks = takewhile(partial(eq, rows[-1]), reversed(rows))
    return rows[: len(rows) - len(list(blanks))] if isinstance(rows[-1], list | tuple) else rows
