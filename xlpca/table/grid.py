"""A rectangle of cells as arrays, so that every rule can look at a million rows at once."""

import datetime as dt
import math
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from xlpca.address import column_letters
from xlpca.errors import listing, shortened
from xlpca.table import kinds as kind
from xlpca.table.numerals import tidy

Index = np.ndarray | slice


@cache
def column_number(letters: str) -> int:
    """From 1."""
    return 26 * column_number(letters[:-1]) + ord(letters[-1]) - 64 if letters else 0


def spell(cell: object) -> str:
    """A cell as a user would type it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool | np.bool_):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        if math.isnan(cell):
            return ""
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e17 else f"{cell:.15g}"
    if isinstance(cell, dt.datetime):
        return cell.date().isoformat() if cell.time() == dt.time() else cell.replace(tzinfo=None).isoformat(" ")
    return "" if cell is None else str(cell)


def _texts_of(cells: list[object]) -> list[str]:
    texts: list[str] = cells if set(map(type, cells)) == {str} else list(map(spell, cells))  # type: ignore[assignment]
    joined = "".join(texts)
    if "\0" in joined or not joined.isascii():
        texts = [unicodedata.normalize("NFC", text).replace("\xa0", " ").strip("\0") for text in texts]
    return list(map(str.strip, texts))


def pick(array: np.ndarray, columns: list[int]) -> np.ndarray:
    """Some columns of an array, with no copy if they lie side by side."""
    if columns and columns == list(range(columns[0], columns[0] + len(columns))):
        return array[:, columns[0] : columns[-1] + 1]
    return array[:, columns]


def first_cell(mask: np.ndarray, columns: list[int]) -> tuple[int, int]:
    """The row and the column of the first cell of a mask that covers those `columns`."""
    row, place = np.unravel_index(np.argmax(mask), mask.shape)
    return int(row), columns[place]


def spread_rows(count: int, most: int) -> slice:
    """At most so many rows, spread evenly down the table."""
    return slice(None, None, max(-(-count // most), 1))


@dataclass(frozen=True, eq=False)
class Grid:
    kinds: np.ndarray
    numbers: np.ndarray
    """NaN where a cell holds no number."""
    slots: np.ndarray
    """Where in `originals` each cell is kept as it came. 0 if its number says it all."""
    originals: np.ndarray
    rows: np.ndarray
    """The source's number for each row, from 1."""
    columns: np.ndarray
    sheet: str | None = None
    file_name: str = ""
    transposed: bool = False
    lettered: bool = True
    """False for a DataFrame or an array, whose cells have no A1 address."""
    separator: str | None = None
    lengths: np.ndarray | None = None
    """How many fields each line of a text file has."""
    hidden_rows: frozenset[int] = frozenset()
    """The source's numbers, as in `rows`."""
    hidden_columns: frozenset[int] = frozenset()
    table_headers: frozenset[int] = frozenset()
    """The numbers of the rows that head an Excel table."""
    index: int | None = None
    """The column that holds a DataFrame's index."""

    @cached_property
    def is_number(self) -> np.ndarray:
        return kind.is_number(self.kinds)

    @cached_property
    def highest_kinds(self) -> list[int]:
        """For each column. A rule about text, times or faulty cells need look no further if this is below them."""
        return np.maximum.reduce(self.kinds, initial=kind.BLANK).tolist()

    def has_only_plain_numbers(self, columns: list[int]) -> bool:
        """Gaps do not count against it."""
        return max(map(self.highest_kinds.__getitem__, columns), default=kind.BLANK) <= kind.NUMBER

    def take(self, rows: Index = slice(None), columns: Index = slice(None)) -> "Grid":
        return replace(
            self,
            kinds=self.kinds[rows][:, columns],
            numbers=self.numbers[rows][:, columns],
            slots=self.slots[rows][:, columns],
            rows=self.rows[rows],
            columns=self.columns[columns],
            lengths=None if self.lengths is None else self.lengths[rows],
        )

    def filled_rows(self) -> "Grid":
        filled = np.logical_or.reduce(self.kinds, axis=1)
        return self if filled.all() else self.keep(filled)

    def keep(self, rows: np.ndarray) -> "Grid":
        """The rows where the mask is true, with no copy if they are one run."""
        at = rows.nonzero()[0]
        return self.take(slice(at[0], at[-1] + 1) if len(at) and at[-1] - at[0] < len(at) else at)

    def flipped(self) -> "Grid":
        return replace(
            self,
            kinds=self.kinds.T,
            numbers=self.numbers.T,
            slots=self.slots.T,
            rows=self.columns,
            columns=self.rows,
            transposed=not self.transposed,
            lengths=None,
            hidden_rows=self.hidden_columns,
            hidden_columns=self.hidden_rows,
            table_headers=frozenset(),
        )

    def text(self, row: int, column: int) -> str:
        slot = self.slots[row, column]
        return tidy(spell(self.originals[slot] if slot else float(self.numbers[row, column])))

    def row_texts(self, row: int) -> list[str]:
        slots = self.slots[row]
        cells = np.where(slots, self.originals[slots], self.numbers[row]).tolist()
        return [tidy(spell(cell)) if found else "" for cell, found in zip(cells, self.kinds[row].tolist(), strict=True)]

    def cells(self, column: int, rows: Index = slice(None)) -> list[object]:
        slots = self.slots[rows, column]
        cells = self.originals[slots]
        if not slots.all():
            bare, kinds = slots == 0, self.kinds[rows, column]
            # A long file keeps the spelling of only its first numerals. 0.50 there and 0.5 below are one value.
            if kind.is_number(kinds[bare]).any():
                bare |= (kinds >= kind.POINT) & (kinds <= kind.UNSURE_COMMA)
            cells[bare] = self.numbers[rows, column][bare]
        return cells.tolist()

    def texts(self, column: int, rows: Index = slice(None)) -> list[str]:
        return _texts_of(self.cells(column, rows))

    def distinct_texts(self, column: int) -> tuple[list[str], np.ndarray]:
        """`texts`, for a column with few of them: each way that a cell is written, and which of those each row has."""
        cells = self.cells(column)
        if set(map(type, distinct := dict.fromkeys(cells))) != {str}:  # TRUE equals 1, and one NaN equals no other.
            distinct = dict.fromkeys(cells := list(map(spell, cells)))
        places = {cell: place for place, cell in enumerate(distinct)}
        return _texts_of(list(distinct)), np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))

    @property
    def row_word(self) -> str:
        return "column" if self.transposed else "row"

    @property
    def column_word(self) -> str:
        return "row" if self.transposed else "column"

    def _name(self, number: int, across: bool) -> str:
        return column_letters(int(number) - 1) if across and self.lettered else str(number)

    def column_name(self, column: int) -> str:
        """What the source calls it: its letter, or a row's number when transposed."""
        return self._name(self.columns[column], not self.transposed)

    def name_rows(self, rows: np.ndarray | list[int]) -> str:
        """Such as "rows 1 and 2"."""
        names = listing(self.rows[rows].tolist(), name=lambda number: self._name(number, self.transposed))
        return f"{self.row_word}s {names}" if len(rows) > 1 else f"{self.row_word} {names}"

    def _address(self, row_number: int, column: int) -> str:
        down, across = row_number, self.columns[column]
        if self.transposed:
            down, across = across, down
        return f"{self._name(across, across=True)}{down}" if self.lettered else f"Row {down}, column {across}"

    def address(self, row: int, column: int) -> str:
        return f"{self.sheet + '!' if self.sheet else ''}{self._address(self.rows[row], column)}"

    def area(self, top_number: int, left: int, bottom_number: int, right: int) -> str:
        """Its rows go by their numbers in the source, as a header is not in the grid of its table's body."""
        return f"{self._address(top_number, left)}:{self._address(bottom_number, right)}"

    def holds(self, row: int, column: int) -> str:
        """The opening of a message about a cell."""
        return f'{self.address(row, column)} holds "{shortened(self.text(row, column))}"'
