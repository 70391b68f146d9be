"""What a Python value is as a cell: its kind, and its number."""

import datetime as dt
import marshal
import math
from collections.abc import Sequence
from contextlib import suppress
from numbers import Number
from operator import countOf
from typing import Any

import numpy as np

from xlpca.errors import CellError
from xlpca.table import kinds as kind
from xlpca.table import numerals

# COM passes an error as 0x800A0000 plus Excel's own number for it, as a signed integer.
COM_ERROR_BASE = 0x800A0000 - 2**32
ERROR_TEXTS = {
    2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?", 2036: "#NUM!",
    2042: "#N/A", 2043: "#GETTING_DATA", 2045: "#SPILL!", 2046: "#CONNECT!", 2047: "#BLOCKED!",
    2048: "#UNKNOWN!", 2049: "#FIELD!", 2050: "#CALC!", 2051: "#BUSY!",
}  # fmt: skip
_INTEGER, _OTHER = 254, 255


class Formula(str):
    """A formula that has no stored value."""


class _KindOfType(dict[type, int]):
    def __missing__(self, _: type) -> int:
        return _OTHER


_KIND_OF_TYPE = _KindOfType(
    {float: kind.NUMBER, np.float64: kind.NUMBER, int: _INTEGER, str: kind.TEXT, type(None): kind.BLANK}
    | {bool: kind.BOOLEAN, np.bool_: kind.BOOLEAN, dt.date: kind.DATE, dt.datetime: kind.DATE, Formula: kind.UNSTORED}
)


def plain_cell(cell: Any) -> Any:
    """The error values of calamine and of COM as our own, and numpy's times as Python's."""
    if isinstance(cell, int) and 2000 <= cell - COM_ERROR_BASE < 2100:
        return CellError(ERROR_TEXTS.get(cell - COM_ERROR_BASE, "#ERROR!"))
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return cell.astype(f"{cell.dtype.kind}8[us]").item()
    return CellError(cell.value) if type(cell).__name__ == "CellError" and not isinstance(cell, str) else cell


def _unusual(cell: Any) -> tuple[int, float, object]:
    """The kind and number of a cell of a rarer type, and what to keep of it."""
    match cell := plain_cell(cell):
        case _ if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
            return kind.MISSING, math.nan, None
        case dt.date():
            return kind.DATE, math.nan, cell
        case dt.time():
            return kind.DURATION, cell.hour * 3600 + cell.minute * 60 + cell.second + cell.microsecond / 1e6, cell
        case dt.timedelta():
            return kind.DURATION, cell.total_seconds(), cell
        case CellError():
            return (kind.MISSING if cell == "#N/A" else kind.ERROR), math.nan, str(cell)
        case Number() if not isinstance(cell, complex | np.complexfloating):
            try:
                return kind.NUMBER, float(cell), cell if isinstance(cell, int) else None  # type: ignore[arg-type]
            except (OverflowError, ValueError):
                return kind.ERROR, math.nan, "#NUM!"
    return *numerals.read(str(cell)), str(cell)


def classify(cells: list[Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each cell's kind and number, the cells as an array, and where the number can stand in for the cell."""
    originals = np.fromiter(cells, object, len(cells))
    if cells and are_all(str, cells):
        kinds, numbers, plain = numerals.read_all(cells)
        return kinds, numbers, originals, plain
    types = bytearray(map(_KIND_OF_TYPE.__getitem__, map(type, cells)))
    kinds, numbers = np.frombuffer(types, np.uint8), np.full(len(cells), math.nan)
    if _INTEGER in types:  # Large ones may be identifiers, or COM's errors.
        whole = kinds == _INTEGER
        kinds[whole] = np.where(np.abs(originals[whole]) < 2e9, kind.NUMBER, _OTHER)
    plain = kinds == kind.NUMBER
    numbers[plain] = originals[plain]
    if kind.TEXT in types:
        text = kinds == kind.TEXT
        kinds[text], numbers[text], plain[text] = numerals.read_all(originals[text].tolist())
    if _OTHER in types:
        for at in np.flatnonzero(kinds == _OTHER):
            kinds[at], numbers[at], originals[at] = _unusual(cells[at])
            plain[at] = originals[at] is None
    mark_unfinite(kinds, numbers)
    return kinds, numbers, originals, plain


def are_all(wanted: type, cells: list[Any]) -> bool:
    return type(cells[-1]) is wanted and countOf(map(type, cells), wanted) == len(cells)


def as_floats(rows: Sequence[Sequence[Any]]) -> np.ndarray | None:
    """The rows as an array, if every cell is a float. numpy's own conversion is slower, and would take True for 1."""
    width = len(rows[-1])
    if not 0 < width == countOf(map(type, rows[-1]), float):
        return None
    # In version 2 of its format, marshal opens a row with its type and length, and writes a float as "g" and 8 bytes.
    layout = np.dtype([("type", "u1"), ("length", "<i4"), ("cells", [("type", "u1"), ("number", "<f8")], (width,))])
    with suppress(ValueError):  # Some cell is of a type that marshal does not know, or of another length.
        found = np.frombuffer(marshal.dumps(list(rows), 2), layout, offset=5)  # type: ignore[arg-type]
        if len(found) == len(rows) and (found["length"] == width).all() and (found["cells"]["type"] == ord("g")).all():
            return np.asarray(found["cells"]["number"])
    return None


def mark_unfinite(kinds: np.ndarray, numbers: np.ndarray) -> None:
    if not (finite := np.isfinite(numbers)).all():
        odd = ~finite & (kinds == kind.NUMBER)
        kinds[odd] = np.where(np.isnan(numbers[odd]), kind.MISSING, kind.ERROR)
