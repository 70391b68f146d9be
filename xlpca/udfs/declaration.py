"""How a plain function becomes a worksheet function: its arguments, its help, and how it fails."""

import gc
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from xlpca.analysis import Analysis, analyse, prediction, prepare
from xlpca.analysis.monitoring import Distances, Verdicts
from xlpca.analysis.prediction import Predictions, Predictor
from xlpca.analysis.prepared import Prepared
from xlpca.core.model import Model
from xlpca.errors import BAD_VALUE, NOT_AVAILABLE, OptionError, PCAError, Undefined
from xlpca.options import Options
from xlpca.table import Origin, Schema, SplitCells, Table, from_cells

Cells = list[list[Any]]


@dataclass(frozen=True)
class Range:
    """Cells that know where they stand, so that a message can give their real address."""

    cells: Sequence[Sequence[Any]] | SplitCells
    origin: Origin


@dataclass(frozen=True)
class Argument:
    name: str
    help: str
    optional: bool = True
    is_range: bool = False


@dataclass(frozen=True)
class WorksheetFunction:
    name: str
    help: str
    example: str
    arguments: tuple[Argument, ...]
    call: Callable[..., Cells]


_DATA = Argument("data", "The table: a column for each variable, with or without a header and labels.", False, True)
_METHOD = Argument(
    "method", '"cor" for correlations (the default), "cov" for covariances, or "matrix" for a ready one.'
)
_K = Argument("k", "How many components: a count or, below 1, the fraction of the variance to reach.")
_ROWS = Argument("rows", "Other rows to put through the model of data. Without them, data's own.", is_range=True)
_OPTIONS = Argument("options", 'Further choices with semicolons between them, such as "labels; rotate=varimax".')
_MODEL_ARGUMENTS = _DATA, _METHOD, _K, _OPTIONS
_ROW_ARGUMENTS = _DATA, _METHOD, _K, _ROWS, _OPTIONS

NO_ROWS = "A ready matrix has no rows of its own, so a function of rows needs some as its fourth argument."

_NOTHING_SAID = Options()

DECLARED: list[WorksheetFunction] = []


class Call:
    """One formula's arguments, read and analysed as far as the function asks."""

    def __init__(self, data: Any, method: Any, k: Any, rows: Any, options: Any) -> None:
        self._data, self._rows = data, None if _is_blank(rows) else rows
        self._settings = options, method, k

    @cached_property
    def options(self) -> Options:
        text, method, k = self._settings
        parts = [str(part) for part in _flattened(text) if not _is_blank(part)]
        if isinstance(keep := _single(k, "k"), bool):
            raise OptionError("k takes a number, not TRUE or FALSE.")
        return _options_of(";".join(parts), _single(method, "method"), keep)

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(_read(self._data, self.options), self.options)

    @property
    def model(self) -> Model:
        return self.analysis.requested

    @cached_property
    def rows(self) -> Prepared:
        analysis = self.analysis
        if self._rows is not None:
            table = _read(self._rows, _NOTHING_SAID, analysis.data.recipe.schema)
            return prepare.for_scoring(table, analysis.data.recipe, analysis.kept)
        if analysis.from_matrix:
            raise PCAError(NO_ROWS)
        return analysis.data

    @property
    def has_other_rows(self) -> bool:
        return self._rows is not None

    @property
    def centred(self) -> np.ndarray:
        return self.analysis.model.centre(self.rows.rows)

    @property
    def distances(self) -> Distances:
        return self.analysis.distances if self._rows is None else Distances(self.analysis.kept, self.rows)

    @property
    def predictor(self) -> Predictor:
        if self.analysis.predictor is None:
            raise OptionError("Name the column to predict in the options, as with predict=Fat.")
        return self.analysis.predictor

    @property
    def predictions(self) -> Predictions:
        predictor, own = self.predictor, None if self.has_other_rows else self.analysis.predictions
        return own or prediction.predict(predictor, Verdicts(self.distances, self.analysis.new_limits))

    def imputing(self) -> "Call":
        if self.options.missing != "zero":
            self.options = replace(self.options, missing="impute")
        return self

    def grid(self, values: np.ndarray, side: Sequence[Any], top: Sequence[str]) -> Cells:
        """Numbers alone, so that they nest in other formulas, unless labels were asked for."""
        cells = _numbers(values)
        if not self.options.labels:
            return cells
        return [["", *top], *([name, *row] for name, row in zip(side, cells, strict=True))]

    def beside_rows(self, values: np.ndarray, top: Sequence[str]) -> Cells:
        """Results of the used rows, lined up with the range that they came from."""
        return self.lined_up(_numbers(values.reshape(len(values), len(top))), self.rows.positions, list(top))

    def lined_up(self, cells: Cells, positions: np.ndarray, top: list[str]) -> Cells:
        """`cells` has a row for each of these positions in the table. The other rows get #N/A."""
        data, table = self.rows, self.rows.table
        origin = getattr(self._data if self._rows is None else self._rows, "origin", Origin())
        first = 1 + (origin.column if table.transposed else origin.row)
        if self.options.labels:
            cells = [[data.label(position), *row] for position, row in zip(positions, cells, strict=True)]
            top = [table.label_name or "", *top]
        places = table.row_numbers[positions] - first
        height = int(table.row_numbers[-1]) - first + 1
        if len(places) and places[0] + len(places) == height:
            cells[:0] = [[NOT_AVAILABLE] * len(top) for _ in range(places[0])]
        else:
            found = dict(zip(places.tolist(), cells, strict=True))
            cells = [found.get(place) or [NOT_AVAILABLE] * len(top) for place in range(height)]
        if table.header_row is not None:
            cells[table.header_row - first] = top
        return [list(column) for column in zip(*cells, strict=True)] if table.transposed else cells


Body = Callable[[Call], Cells]


def of_model(example: str) -> Callable[[Body], Callable[..., Cells]]:
    def declare(body: Body) -> Callable[..., Cells]:
        def function(data: Any, method: Any = None, k: Any = None, options: Any = None) -> Cells:
            return _answer(body, Call(data, method, k, None, options))

        return _register(body, function, _MODEL_ARGUMENTS, example)

    return declare


def of_rows(example: str) -> Callable[[Body], Callable[..., Cells]]:
    def declare(body: Body) -> Callable[..., Cells]:
        def function(data: Any, method: Any = None, k: Any = None, rows: Any = None, options: Any = None) -> Cells:
            return _answer(body, Call(data, method, k, rows, options))

        return _register(body, function, _ROW_ARGUMENTS, example)

    return declare


def of_any_call(example: str) -> Callable[[Body], Callable[..., Cells]]:
    """Like `of_model`, but it can be given the other functions' `rows` too, last."""

    def declare(body: Body) -> Callable[..., Cells]:
        def function(data: Any, method: Any = None, k: Any = None, options: Any = None, rows: Any = None) -> Cells:
            return _answer(body, Call(data, method, k, rows, options))

        return _register(body, function, (*_MODEL_ARGUMENTS, _ROWS), example)

    return declare


def _register(
    body: Body, function: Callable[..., Cells], arguments: tuple[Argument, ...], example: str
) -> Callable[..., Cells]:
    function.__name__ = function.__qualname__ = body.__name__
    function.__doc__ = help = " ".join((inspect.getdoc(body) or "").split())
    function.__module__ = body.__module__
    DECLARED.append(WorksheetFunction(body.__name__, help, f"={body.__name__}({example})", arguments, function))
    return function


def _answer(body: Body, call: Call) -> Cells:
    # A long result is many small lists. Python would search them for cycles again and again while they are made.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return body(call)
    except Undefined:
        return [[NOT_AVAILABLE]]
    except PCAError:
        return [[BAD_VALUE]]
    finally:
        if was_collecting:
            gc.enable()


@lru_cache(maxsize=256)
def _options_of(text: str, method: object, keep: object) -> Options:
    options = Options.from_text(text, method, keep)
    options.refuse("file", "paths", "report", because="a formula reads the cells that it is given, and makes no report")
    return options


def _read(data: Any, options: Options, schema: Schema | None = None) -> Table:
    cells, origin = (data.cells, data.origin) if isinstance(data, Range) else (data, Origin())
    if isinstance(cells, SplitCells):
        return from_cells(cells, options, origin, schema)
    if isinstance(cells, np.ndarray):
        cells = cells.tolist()
    if not isinstance(cells, list | tuple):
        cells = [[cells]]
    elif cells and not isinstance(cells[0], list | tuple):
        cells = [cells]
    return from_cells(cells, options, origin, schema)


def _numbers(values: np.ndarray) -> Cells:
    finite = np.isfinite(values)
    cells: Cells = values.tolist()
    if not finite.all():
        for row, column in np.argwhere(~finite):
            cells[row][column] = NOT_AVAILABLE
    return cells


def _flattened(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [cell for item in value for cell in _flattened(item)]
    return [value]


def _single(value: Any, name: str) -> Any:
    cells = _flattened(value)
    if len(cells) > 1:
        raise OptionError(f"{name} takes one value, not a range.")
    return None if not cells or _is_blank(cells[0]) else cells[0]


def _is_blank(value: Any) -> bool:
    if isinstance(value, Range):
        value = value.cells
    while isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    return value is None or (isinstance(value, str) and not value.strip())
