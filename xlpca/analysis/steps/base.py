"""What every step can do: be fitted, applied, undone, described and saved."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from xlpca.errors import PCAError
from xlpca.options import quoted
from xlpca.table import Table


@dataclass(frozen=True, eq=False)
class Context:
    """Where the values came from, so that a step can name a cell, or put the rows in order."""

    table: Table
    variables: Sequence[int]
    """The table's columns that are the model's variables."""
    columns: Sequence[int]
    """The table's columns that the values stand for: the variables, or the supplementary ones."""
    dropped: np.ndarray | None = None
    """The rows that the user has dropped, on which no step may stumble."""
    rows: np.ndarray | None = None
    """The table's rows that the values stand for, if not all. A step that gives changes always gets all."""

    @cached_property
    def time_order(self) -> np.ndarray:
        """The rows that have values, oldest first. A change then spans a holiday instead of being lost to it."""
        table = self.table
        rows = np.flatnonzero(~np.isnan(table.values[:, self.variables]).all(axis=1))
        table.need_clear_dates()
        if table.dates is None:
            return rows
        if self.dropped is not None:
            # A dropped row keeps its place, so that no change is taken across it, unless it has no place of its own.
            _, which, counts = np.unique(table.dates[rows], return_inverse=True, return_counts=True)
            rows = rows[~(self.dropped[rows] & (np.isnan(table.dates[rows]) | (counts[which] > 1)))]
        if (undated := np.isnan(table.dates[rows])).any():
            raise PCAError(f"Row {table.row_numbers[rows[undated][0]]} has no date, so its change cannot be taken.")
        rows = rows[np.argsort(table.dates[rows], kind="stable")]
        if len(repeats := np.flatnonzero(np.diff(table.dates[rows]) == 0)):
            first, second = table.row_numbers[rows[repeats[0] : repeats[0] + 2]]
            raise PCAError(f"Rows {first} and {second} have the same date, so the order of the changes is not clear.")
        return rows

    def refuse(self, values: np.ndarray, faulty: np.ndarray, fault: str, advice: str = "") -> None:
        """Names the first faulty cell, if there is one."""
        if not faulty.any():
            return
        row, position = np.argwhere(faulty)[0]
        now, column = values[row, position], self.columns[position]
        row = row if self.rows is None else self.rows[row]
        read = self.table.values[row, column]
        holds = f"holds {now:g}" if read == now else f"has become {now:g} through the steps before"
        advice = advice or f"correct it, or leave out the column with exclude={quoted(self.table.column_of(column))}"
        raise PCAError(f"{self.table.cell(row, column)} {holds}, which {fault}: {advice}.")


@dataclass(frozen=True, eq=False)
class Step(ABC):
    """A row keeps its place through every step, and is NaN where it has no result."""

    name: ClassVar[str]
    phrase: ClassVar[str]
    """A few words for a chart's title or a list, such as "logarithms"."""
    settings: ClassVar[tuple[str, ...]] = ()
    """The fields that a user can set, as numbers after colons."""
    learned: ClassVar[tuple[str, ...]] = ()
    """The fields that `fit` fills, each with a two-dimensional array."""

    needs_whole_rows: ClassVar[bool] = False
    suits_covariances: ClassVar[bool] = False
    """It puts the variables on one scale, which correlations would undo."""
    suits_supplementary: ClassVar[bool] = False
    """It also makes sense for a column that is a measurement of another kind."""
    is_for_spectra: ClassVar[bool] = False
    gives_changes: ClassVar[bool] = False
    changes_known_values: ClassVar[bool] = True
    fills_gaps: ClassVar[bool] = False
    """With estimates, which the results must mark."""
    fills_empty_rows: ClassVar[bool] = False
    can_be_undone: ClassVar[bool] = True
    why_no_result: ClassVar[str] = "no result"
    """Why a complete row can come out empty."""

    @property
    def spelling(self) -> str:
        """As the option transform takes it, and as a saved model names it."""
        values = [getattr(self, setting) for setting in self.settings]
        return ":".join([self.name, *(f"{value:.15g}" for value in values)]) if any(values) else self.name

    def fit(self, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """With whatever it must learn from the training rows, which may have gaps."""
        return self

    @abstractmethod
    def apply(self, values: np.ndarray, context: Context) -> np.ndarray:
        """It never changes `values`."""

    def undo(self, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        """Rows like those that the step gave, in the units of the rows `before` it."""
        return after

    @abstractmethod
    def describe(self, context: Context) -> str:
        """What it did, in a sentence."""

    def arrays(self) -> dict[str, np.ndarray]:
        """What a saved model must hold."""
        return {field: getattr(self, field) for field in self.learned}

    def with_arrays(self, arrays: Mapping[str, np.ndarray]) -> Self:
        return replace(self, **{field: arrays[field] for field in self.learned})
