"""DataFrames and arrays become a Grid and their headings. Rows are numbered by position, from 1."""

from dataclasses import replace
from typing import Any

import numpy as np

from xlpca.table import kinds as kind
from xlpca.table.formats.cells import GridBuilder, grid_of, grid_of_floats, unfilled
from xlpca.table.formats.python_values import mark_unfinite
from xlpca.table.grid import Grid, spell
from xlpca.table.limits import check_cells
from xlpca.table.model import Origin
from xlpca.table.numerals import tidy


def grid_of_array(array: np.ndarray) -> Grid:
    if array.dtype.kind in "fiu":
        # It is copied because results are worked out later, by when its owner may have changed it.
        numbers = np.ma.filled(array.astype(float), np.nan) if hasattr(array, "filled") else np.array(array, float)
        return replace(grid_of_floats(numbers, Origin()), lettered=False)
    as_python = {"M": "datetime64[us]", "m": "timedelta64[us]", "S": "str"}.get(array.dtype.kind, array.dtype)
    return replace(grid_of(array.astype(as_python).tolist(), Origin()), lettered=False)


def turned(frame: Any) -> Any:
    """The frame transposed. A first column of text gives the headings, if the index does not."""
    if _is_default(frame.index) and frame.dtypes.iloc[0].kind == "O":
        frame = frame.set_index(frame.columns[0])
    return frame.T.infer_objects()


def grid_of_frame(frame: Any, as_is: bool) -> tuple[Grid, list[str] | None]:
    """An index that is more than 0, 1, 2... becomes the grid's first column."""
    headings = None if as_is or _is_default(frame.columns) else [tidy(spell(name)) for name in _cells(frame.columns)]
    numeric = all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in set(frame.dtypes))
    if as_is or _is_default(frame.index):
        return grid_of_array(frame.to_numpy(float)) if numeric else _by_columns(frame, []), headings
    title = " ".join(spell(name) for name in frame.index.names if name is not None)
    if headings or title:
        headings = [title, *(headings or [""] * frame.shape[1])]
    return replace(_by_columns(frame, [frame.index]), index=0), headings


def _is_default(index: Any) -> bool:
    return index.name is None and index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _by_columns(frame: Any, index: list[Any]) -> Grid:
    check_cells(frame.size, "The data")
    height, width = shape = len(frame), len(index) + frame.shape[1]
    kinds, numbers, slots = unfilled(shape)
    kinds[:], builder = kind.NUMBER, GridBuilder()
    numeric = np.array([dtype.kind in "fiu" for dtype in frame.dtypes])
    numbers[:, len(index) + np.flatnonzero(numeric)] = frame.iloc[:, numeric].to_numpy(float, na_value=np.nan)
    others = {len(index) + n: frame.iloc[:, n] for n in np.flatnonzero(~numeric).tolist()}
    for n, column in [*enumerate(index), *others.items()]:
        is_category = column.dtype.name == "category"
        kinds[:, n], numbers[:, n], slots[:, n] = builder.read(_cells(column), keep_all=is_category)
        if is_category:  # The user has said that these are not amounts.
            counted = kind.is_number(kinds[:, n])
            kinds[counted, n], numbers[counted, n] = kind.BOOLEAN, np.nan
    mark_unfinite(kinds, numbers)
    rows, columns = np.arange(1, height + 1), np.arange(1, width + 1) - len(index)
    return Grid(kinds, numbers, slots, builder.originals, rows, columns, lettered=False)


def _cells(column: Any) -> list[object]:
    if getattr(column, "nlevels", 1) > 1:
        return [" ".join(filter(None, map(spell, names))) for names in column.tolist()]
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":
        return column.to_numpy().astype(f"{column.dtype.kind}8[us]").tolist()
    cells = column.to_numpy(object, copy=True)
    cells[np.asarray(column.isna())] = None
    return cells.tolist()
