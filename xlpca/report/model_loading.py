"""Reading a saved model back from the cells of its sheet, in any format that was ever released."""

import base64
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, get_args

import numpy as np

from xlpca.analysis import SavedModel, steps
from xlpca.analysis.monitoring import Limits, Range
from xlpca.analysis.prediction import Predictor
from xlpca.analysis.recipe import Recipe
from xlpca.core.model import Method, Model
from xlpca.core.regression import Regression
from xlpca.errors import PCAError, Undefined
from xlpca.options import Options
from xlpca.table import Column, Reading, Role, Schema

FORMAT_VERSION = 2
TITLE = "xlpca model"
PACKED = np.dtype("<f8")
_OPTIONS_IN_FORMAT_1 = 9

Cells = Sequence[Sequence[Any]]


def step_key(number: int, array: str) -> str:
    return f"Step {number}: {array}"


def is_model_name(sheet: str) -> bool:
    """Ours, or ours with the number that a taken name gets."""
    return re.fullmatch(r"model\W*\d*\W*", sheet, re.IGNORECASE) is not None


def holds_model(cells: Cells) -> bool:
    return any(len(row) and row[0] == TITLE for row in cells)


class _Edited(PCAError):
    def __init__(self, how: str) -> None:
        super().__init__(
            f"The sheet Model was edited after it was saved ({how}): undo that, or run the analysis again."
        )


class _Lines:
    """The cells after each key in column A."""

    def __init__(self, cells: Cells) -> None:
        self._lines: dict[str, list[Sequence[Any]]] = defaultdict(list)
        self.count = 0
        """How many keys stand between the title's two lines and the last key, which says how many there should be."""
        for row in cells:
            if len(row) and isinstance(row[0], str) and row[0]:
                self._lines[row[0]].append(row[1:])
                if self.has("Format version") and not self.has("Lines"):
                    self.count += 1

    def has(self, key: str) -> bool:
        return bool(self._lines.get(key))

    def word(self, key: str) -> str:
        return str(next(iter(self._lines[key][0]), None) or "")

    def whole_number(self, key: str) -> int:
        return int(self._lines[key][0][0])

    def names(self, key: str) -> tuple[str, ...]:
        return tuple(str(line[0]) for line in self._lines[key])

    def texts(self, key: str) -> list[tuple[str, tuple[str, ...]]]:
        """Each line's name, and the words after it."""
        return [(str(line[0]), tuple(map(str, _filled(line[1:])))) for line in self._lines[key]]

    def numbers(self, key: str) -> np.ndarray:
        """The exact values, checked against the numbers beside them so that an edit to either is noticed."""
        rows = []
        for line in self._lines[key]:
            cells = _filled(line[1:])
            shown, exact = cells[: len(cells) // 2], [float(text) for text in cells[len(cells) // 2 :]]
            if not all(math.isclose(a, b, rel_tol=1e-12, abs_tol=1e-19) for a, b in zip(shown, exact, strict=True)):
                raise _Edited(f'a number under "{key}" differs from its exact copy')
            rows.append(exact)
        return np.array(rows)

    def packed(self, key: str) -> np.ndarray:
        height, width, checksum = map(int, self._lines[key][0][:3])
        content = base64.b64decode("".join(self.names(key)[1:]))
        if zlib.crc32(content) != checksum:
            raise _Edited(f'the text under "{key}" has changed')
        return np.frombuffer(content, PACKED).reshape(height, width)

    def by_variable(self, key: str) -> np.ndarray:
        if self.names(key) != self.names("Variable"):
            raise _Edited(f'its "{key}" lines no longer match the variables')
        return self.numbers(key)


def _filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if cell not in (None, "")]


def load(cells: Cells) -> SavedModel:
    """From the sheet's rows, starting at A1."""
    if not holds_model(cells):
        raise PCAError("The sheet does not hold a model saved by xlpca.")
    lines = _Lines(cells)
    try:
        version = lines.whole_number("Format version")
        if version <= FORMAT_VERSION:
            return _saved_model(lines, version)
    except _Edited:
        raise
    except (ValueError, LookupError, TypeError):
        raise _Edited("some of its cells are missing or changed") from None
    raise PCAError(f"The model has format {version}, from a later xlpca than this one: upgrade xlpca.")


def _saved_model(lines: _Lines, version: int) -> SavedModel:
    if len(lines.names("Variable")) != lines.whole_number("Variables"):
        raise _Edited("it has gained or lost a variable")
    if version > 1 and lines.count != lines.whole_number("Lines"):
        raise _Edited("it has gained or lost a line")
    options = _options(lines.texts("Option"))
    kept = _components(lines)
    if options.rotate == "none":
        score_weights = kept.scaled_vectors("w" if options.scores == "unit" else "u")
    else:
        score_weights = lines.by_variable("Score weights")
    return SavedModel(
        recipe=_recipe_of_format_1(lines, options) if version == 1 else _recipe(lines),
        kept=kept,
        score_weights=score_weights,
        limits=_limits(lines),
        options=options,
        source=lines.word("Source"),
        from_matrix=lines.word("Fitted to") == "a matrix",
        cuts=lines.numbers("Class ends at")[:, 0] if lines.has("Class ends at") else None,
        predictor=_predictor(lines) if lines.has("Response") else None,
    )


def _options(stored: list[tuple[str, tuple[str, ...]]]) -> Options:
    defaults = Options()
    return Options.given(
        (name, words if isinstance(getattr(defaults, name, None), tuple) else words[0])
        for name, words in stored
        if words
    )


def _components(lines: _Lines) -> Model:
    methods: tuple[Method, ...] = get_args(Method)
    table = lines.numbers("Variable")
    return Model(
        method=methods[methods.index(lines.word("Method"))],
        means=table[:, 0],
        sds=table[:, 1],
        eigenvalues=lines.numbers("Eigenvalues").reshape(table.shape[1] - 2),
        vectors=np.ascontiguousarray(table[:, 2:]),
    )


def _limits(lines: _Lines) -> Limits:
    def limit(name: str) -> float | Undefined:
        if lines.has(f"{name} has no limit"):
            return Undefined(lines.word(f"{name} has no limit"))
        return float(lines.numbers(f"{name} limit").item())

    return Limits(
        t2=limit("T²"),
        q=limit("Q"),
        t2_formula=lines.word("T² formula"),
        q_formula=lines.word("Q formula"),
        q_rounding=lines.numbers("Q from rounding").item() if lines.has("Q from rounding") else None,
        autocorrelation=lines.numbers("Autocorrelation").item() if lines.has("Autocorrelation") else 0.0,
        wandering=lines.has("Series wander"),
        ranges=tuple(Range(int(number) - 1, low, high) for number, low, high in lines.numbers("Usual range").tolist()),
    )


def _predictor(lines: _Lines) -> Predictor:
    mean, error, lowest, highest = lines.numbers("Response")[0].tolist()
    regression = Regression(mean, lines.by_variable("Slope")[:, 0])
    return Predictor(lines.word("Response"), regression, error=error, lowest=lowest, highest=highest)


def _schema(lines: _Lines, columns: Sequence[Column], conventions: Options) -> Schema:
    reading = Reading(**{field.name: getattr(conventions, field.name) for field in fields(Reading)})
    by_name = lines.word("Columns match by") == "name"
    return Schema(names=lines.names("Variable"), by_name=by_name, columns=tuple(columns), reading=reading)


def _column(name: str, role: str, levels: Sequence[str] = ()) -> Column:
    roles: tuple[Role, ...] = get_args(Role)
    return Column(name, roles[roles.index(role)], why="as in the saved model", levels=tuple(levels))


def _recipe(lines: _Lines) -> Recipe:
    columns = [_column(name, words[0], words[1:]) for name, words in lines.texts("Column")]
    fitted = []
    for number, spelling in enumerate(lines.names("Step"), 1):
        step = steps.from_spelling(spelling)
        fitted.append(step.with_arrays({name: lines.packed(step_key(number, name)) for name in step.learned}))
    return Recipe(_schema(lines, columns, _options(lines.texts("Reading"))), tuple(fitted))


def _recipe_of_format_1(lines: _Lines, options: Options) -> Recipe:
    """Format 1 held some options in place of a recipe, and the estimates of gaps under keys of their own."""
    if len(lines.names("Option")) != _OPTIONS_IN_FORMAT_1:
        raise _Edited("it has gained or lost a line")
    columns = [_column(name, "variable") for name in lines.names("Variable")]
    if options.label is not None:
        columns.append(_column(options.label, "label"))
    fitted = steps.asked_for(options)
    if options.missing == "impute":
        arrays = {
            "variables": lines.by_variable("Gaps: Variable"),
            "eigenvalues": lines.numbers("Gaps: Eigenvalues"),
            "noise": lines.numbers("Gaps: Noise"),
        }
        fitted[-1] = fitted[-1].with_arrays(arrays)
    return Recipe(_schema(lines, columns, options), tuple(fitted))
