"""Steps that treat each column by itself."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np

from xlpca.analysis.steps.base import Context, Step
from xlpca.core import covariance


def logarithms(step: Step, values: np.ndarray, offset: float, context: Context, for_counts: str) -> np.ndarray:
    """Of the values plus `offset`. A zero gets advice that keeps its column: `for_counts`, if they are counts."""
    shifted = values + offset if offset else values
    context.refuse(values, shifted < 0, "has no logarithm")
    if (zeros := shifted == 0).any():
        positive = values[values > 0]
        are_counts = bool(np.all(positive % 1 == 0))
        instead = for_counts if are_counts else f"{step.name}:{positive.min() / 2:.1g}"
        advice = f"to keep the column, add a little to each value, with transform={instead} in place of {step.spelling}"
        context.refuse(values, zeros, "has no logarithm", advice)
    return np.log(shifted)


def _empty() -> np.ndarray:
    return np.empty((0, 0))


@dataclass(frozen=True, eq=False)
class Log(Step):
    name, phrase, settings = "log", "logarithms", ("offset",)
    suits_supplementary = True

    offset: float = 0

    def apply(self, values: np.ndarray, context: Context) -> np.ndarray:
        return logarithms(self, values, self.offset, context, for_counts=Log1p.name)

    def undo(self, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        return np.exp(after) - self.offset

    def describe(self, context: Context) -> str:
        added = f", after adding {self.offset:g}" if self.offset else ""
        return f"The values were replaced by their natural logarithms{added}."


@dataclass(frozen=True, eq=False)
class Log1p(Step):
    name, phrase = "log1p", "logarithms of 1 + x"
    suits_supplementary = True

    def apply(self, values: np.ndarray, context: Context) -> np.ndarray:
        context.refuse(values, values <= -1, "has no logarithm even after 1 is added")
        return np.log1p(values)

    def undo(self, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        return np.expm1(after)

    def describe(self, context: Context) -> str:
        return "Each value was replaced by the natural logarithm of 1 plus that value."


@dataclass(frozen=True, eq=False)
class Diff(Step):
    name, phrase = "diff", "changes"
    suits_supplementary = gives_changes = True
    can_be_undone = False  # A row of changes has no level.
    why_no_result = "no earlier value"

    def apply(self, values: np.ndarray, context: Context) -> np.ndarray:
        changes = np.full(values.shape, np.nan)
        changes[context.time_order[1:]] = np.diff(values[context.time_order], axis=0)
        return changes

    def describe(self, context: Context) -> str:
        order = "in date order" if context.table.dates is not None else "from top to bottom, as no dates were found"
        return f"Each row was replaced by its change from the one before, {order}. The earliest has none."


@dataclass(frozen=True, eq=False)
class Pareto(Step):
    name, phrase, learned = "pareto", "Pareto scaling", ("means", "divisors")
    suits_covariances = True

    means: np.ndarray = field(default_factory=_empty)
    divisors: np.ndarray = field(default_factory=_empty)

    def fit(self, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        means, sds = _means_and_sds(rows, weights)
        return replace(self, means=means[:, None], divisors=np.sqrt(np.where(sds > 0, sds, 1))[:, None])

    def apply(self, values: np.ndarray, context: Context) -> np.ndarray:
        return (values - self.means.T) / self.divisors.T

    def undo(self, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        return after * self.divisors.T + self.means.T

    def describe(self, context: Context) -> str:
        return "Each variable was centred, and divided by the square root of its standard deviation (Pareto scaling)."


def _means_and_sds(rows: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Of each column's known values."""
    weights = np.ones(len(rows)) if weights is None else weights / weights.mean()
    gaps = np.isnan(rows)
    has_gaps = gaps.any()
    known = ~gaps if has_gaps else np.ones((len(rows), 1))
    totals = np.maximum(weights @ known, np.finfo(float).tiny)
    means = weights @ (np.where(gaps, 0, rows) if has_gaps else rows) / totals
    deviations = rows - means
    deviations[gaps] = 0
    variances = np.einsum("i,ij,ij->j", weights, deviations, deviations) / totals
    sds = np.sqrt(variances / np.maximum(1 - weights**2 @ known / totals / totals, covariance.EPSILON))
    return means, np.where(covariance.is_rounding(sds, means), 0, sds)


@dataclass(frozen=True, eq=False)
class Ranks(Step):
    """Spearman's correlations are Pearson's, of ranks. A new value gets a rank between its neighbours'."""

    name, phrase, learned = "ranks", "ranks", ("ladder",)
    suits_supplementary = True

    ladder: np.ndarray = field(default_factory=_empty)
    """A line for each distinct value of each column: the column's number from 1, the value and its rank."""

    def fit(self, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        ordered, totals = _in_order_with_totals(rows, weights)
        is_last_of_its_value = ~np.isnan(ordered)
        is_last_of_its_value[:, :-1] &= ordered[:, :-1] != ordered[:, 1:]
        numbers = np.repeat(np.arange(1, len(ordered) + 1), np.count_nonzero(is_last_of_its_value, axis=1))
        # Equal values share the mean of their places, which run from just past the value below to their own total.
        up_to = totals[is_last_of_its_value]
        is_lowest_of_its_column = np.diff(numbers, prepend=0) > 0
        below = np.where(is_lowest_of_its_column, 0, np.roll(up_to, 1))
        return replace(self, ladder=np.array([numbers, ordered[is_last_of_its_value], (below + 1 + up_to) / 2]).T)

    def apply(self, values: np.ndarray, context: Context) -> np.ndarray:
        return self._looked_up(values, given=1, wanted=2)

    def undo(self, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        return self._looked_up(after, given=2, wanted=1)

    def _looked_up(self, values: np.ndarray, given: int, wanted: int) -> np.ndarray:
        starts = np.searchsorted(self.ladder[:, 0], np.arange(1, values.shape[1] + 2)).tolist()
        found = np.full(values.shape, np.nan, order="F")
        for column, results, (start, stop) in zip(values.T, found.T, pairwise(starts), strict=True):
            if start < stop:
                # Values in order are found several times as fast.
                order, lines = column.argsort(), self.ladder[start:stop]
                results[order] = np.interp(column[order], lines[:, given], lines[:, wanted])
        found[np.isnan(values)] = np.nan
        return found

    def describe(self, context: Context) -> str:
        return "Each variable was replaced by its ranks, so the correlations are Spearman's."


def _in_order_with_totals(rows: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """A line for each column: its values in order with gaps last, and how many rows they come to so far."""
    ordered = np.array(rows.T, order="C")
    if weights is None:
        totals = np.broadcast_to(np.arange(1.0, len(rows) + 1), ordered.shape)
    else:
        totals = np.cumsum((weights / weights.mean())[ordered.argsort()], axis=1)
    ordered.sort()
    return ordered, totals
