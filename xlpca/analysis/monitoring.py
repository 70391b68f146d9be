"""Which rows are odd: T² and Q against their limits, and the variables that drive them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from xlpca.analysis.prepared import Prepared
from xlpca.core import gaps
from xlpca.core.model import Model
from xlpca.errors import Undefined, listing, shortened

T = TypeVar("T")
_ESTIMATED = "has estimated values"
_T2, _Q, _CONSTANT, _RANGE = 1, 2, 4, 8  # A row's flag is the sum of its alarms.
_ALARMS = {_T2: "T²", _Q: "Q", _CONSTANT: "constant", _RANGE: "range"}
_LEAST_SHARE_SEEN = 0.05
_MANY_DATES = 50
_DRIVERS = 3
_DRIVER_SHARE = 0.1
_CHUNK_CELLS = 40_000  # Rows go through in chunks that stay in the processor's cache.
_LEAST_ROWS_IN_A_CHUNK = 128


def _flag(number: int) -> str:
    text = listing([name for bit, name in _ALARMS.items() if number & bit])
    return text[:1].upper() + text[1:]


FLAGS = tuple(map(_flag, range(sum(_ALARMS) + 1)))
"""The text of each sum of alarms, such as "T² and Q"."""


def is_time_series(data: Prepared) -> bool:
    """Whether the rows have dates that tell them apart. A few years, each shared by many rows, are only groups."""
    if data.time_order is None or data.table.dates is None:
        return False
    distinct = 1 + np.count_nonzero(np.diff(data.of_used(data.table.dates)[data.time_order]))
    return bool(distinct >= min(len(data.rows) / 2, _MANY_DATES))


def attempt(statistic: Callable[[], T]) -> T | Undefined:
    """The statistic, or why this data does not have it."""
    try:
        return statistic()
    except Undefined as reason:
        return reason.with_traceback(None)  # Its frames would keep the whole analysis alive for as long as it is kept.


class Range(NamedTuple):
    """Where new values of a variable should lie, for one whose SD a wild fitted row has inflated."""

    variable: int
    low: float
    high: float


@dataclass(frozen=True)
class Limits:
    t2: float | Undefined
    q: float | Undefined
    t2_formula: str
    q_formula: str
    q_rounding: float | None = None
    """Where Q has no limit because the fitted rows obey exact relations: a row with more than this breaks one."""
    autocorrelation: float = 0.0
    """Between one fitted row and the next in time. 0 if they are not dated, or it could be chance."""
    ranges: tuple[Range, ...] = ()
    wandering: bool = False
    """Whether the fitted series keep to no level, so that no limit can hold for later rows."""


@dataclass(frozen=True, eq=False)
class Distances:
    """Of the used rows of `data`, from the kept components."""

    kept: Model
    data: Prepared
    exact: bool = False
    """The rows are known to lie in the model, so any Q would be rounding."""

    @cached_property
    def t2(self) -> np.ndarray:
        return self.by_chunks(self.kept.t2)

    def project(self, weights: np.ndarray) -> np.ndarray:
        """The centred rows times `weights`: their scores, if those are eigenvectors."""
        return self.by_chunks(lambda centred: centred @ weights)

    @cached_property
    def q(self) -> np.ndarray:
        return np.zeros(len(self.data.rows)) if self.exact else self.by_chunks(self.kept.q)

    def parts(self, statistic: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Signed values by variable, whose squares sum to each row's "t2" or "q"."""
        centred = self.kept.centre(self.data.rows[rows])
        if statistic == "t2":
            return self.kept.t2_parts(centred)
        return np.zeros(centred.shape) if self.exact else self.kept.residuals(centred)

    def by_chunks(self, measure: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """`measure` of the centred rows, worked out a chunk of rows at a time."""
        rows = self.data.rows
        step = max(_CHUNK_CELLS // rows.shape[1], _LEAST_ROWS_IN_A_CHUNK)
        first = measure(self.kept.centre(rows[:step]))
        if len(rows) <= step:
            return first
        results = np.empty((len(rows), *first.shape[1:]), order="F")
        results[:step] = first
        for start in range(step, len(rows), step):
            results[start : start + step] = measure(self.kept.centre(rows[start : start + step]))
        return results


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Rows set against limits: which are flagged, how badly, and through which variables."""

    distances: Distances
    limits: Limits

    @cached_property
    def has_gaps(self) -> np.ndarray:
        data = self.distances.data
        if data.filled is None:
            return np.zeros(len(data.rows), dtype=bool)
        return np.asarray(data.of_used(data.filled).any(axis=1))

    @cached_property
    def _averages(self) -> np.ndarray:
        """The T² and Q of an average complete row, kept short of their limits."""
        kept = self.distances.kept
        averages = np.array([kept.rank, kept.variances.sum() - kept.eigenvalues.sum()])
        return np.asarray(np.clip(averages, 0, 0.9 * self._complete_limits))

    @cached_property
    def _complete_limits(self) -> np.ndarray:
        both = self.limits.t2, self.limits.q_rounding or self.limits.q
        return np.array([np.inf if isinstance(limit, Undefined) else limit for limit in both])

    @cached_property
    def _shares_seen(self) -> np.ndarray:
        """How much of a complete row's T² and Q each row can be expected to show. One line if none has gaps."""
        data, kept = self.distances.data, self.distances.kept
        if data.filled is None or not self.has_gaps.any():
            return np.ones((1, 2))
        missing = data.of_used(data.filled)
        shares = np.maximum(gaps.shares_seen(kept, missing), _LEAST_SHARE_SEEN)
        # A row with no more values than components can always be fitted, so its Q means nothing.
        shares[np.count_nonzero(~missing[:, kept.varying], axis=1) <= kept.count, 1] = 1
        if self.limits.q_rounding:  # That limit is for rounding errors, which gaps do not shrink.
            shares[:, 1] = 1
        return shares

    @property
    def row_limits(self) -> np.ndarray:
        """Each row's limits for T² and Q, infinite where there is none."""
        return np.broadcast_to(self._limits_by_share_seen, (len(self.distances.t2), 2))

    @cached_property
    def _limits_by_share_seen(self) -> np.ndarray:
        """A row with gaps sums fewer squares. Its mean falls with their number, and its scatter with their root."""
        margins = self._complete_limits - self._averages
        limits = self._shares_seen * self._averages + np.sqrt(self._shares_seen) * margins
        return np.where(self._shares_seen < 1, limits, self._complete_limits)

    @cached_property
    def severity(self) -> np.ndarray:
        """T² and Q in two columns, on one scale: 0 for an average row and 1 at the limit. 0 where there is none."""
        averages = self._shares_seen * self._averages
        found = np.array([self.distances.t2, self.distances.q]).T  # Long columns are quickest when they lie unbroken.
        found -= averages
        found /= self._limits_by_share_seen - averages
        return found

    @cached_property
    def beyond(self) -> np.ndarray:
        """Whether each row is beyond the limit of T², and of Q."""
        return self.severity > 1

    @property
    def constant_variables(self) -> np.ndarray:
        return np.flatnonzero(~self.distances.kept.varying)

    @property
    def ranged_variables(self) -> np.ndarray:
        return np.array([each.variable for each in self.limits.ranges], dtype=int)

    @cached_property
    def departures(self) -> np.ndarray:
        """Rows by `constant_variables`: whether the row has another value there."""
        return self.distances.kept.departures(self.distances.data.rows)

    @cached_property
    def out_of_range(self) -> np.ndarray:
        """Rows by `ranged_variables`: whether the row is outside the variable's usual range."""
        ranges = self.limits.ranges
        values = self.distances.data.rows[:, self.ranged_variables]
        return np.asarray((values < [each.low for each in ranges]) | (values > [each.high for each in ranges]))

    @cached_property
    def flags(self) -> np.ndarray:
        """For each row, a position in FLAGS."""
        alarms = *self.beyond.T, self.departures.any(axis=1), self.out_of_range.any(axis=1)
        return np.asarray(sum(alarm * np.int8(bit) for alarm, bit in zip(alarms, _ALARMS, strict=True)))

    @cached_property
    def flagged(self) -> np.ndarray:
        """The flagged rows, worst first."""
        rows = np.flatnonzero(self.flags)
        severity = np.where(self.flags[rows] & _CONSTANT, np.inf, self.severity[rows].max(axis=1))
        return rows[np.argsort(-severity, kind="stable")]

    def signed_shares(self, statistic: str, rows: np.ndarray) -> np.ndarray:
        """Each variable's share of each row's "t2" or "q", negative where the variable is low.

        For Q, low means below what the model expects; for T², below the mean.
        """
        distances = self.distances
        parts = distances.parts(statistic, rows)
        shares = parts**2 / np.maximum(np.sum(parts**2, axis=1, keepdims=True), np.finfo(float).tiny)
        return np.copysign(shares, parts if statistic == "q" else distances.data.rows[rows] - distances.kept.means)

    def sides_outside(self, rows: np.ndarray) -> np.ndarray:
        """These rows by variables: 1 above a constant value or a range, -1 below it, and otherwise 0."""
        kept, values = self.distances.kept, self.distances.data.rows[rows]
        found, centres = np.zeros(values.shape), kept.means.copy()
        found[:, ~kept.varying] = self.departures[rows]
        for number, each in enumerate(self.limits.ranges):
            found[:, each.variable] = self.out_of_range[rows, number]
            centres[each.variable] = (each.low + each.high) / 2
        return np.asarray(found * np.sign(values - centres))

    def drivers(self, rows: np.ndarray) -> list[str]:
        """For each flagged row, what is wrong with it."""
        names = [shortened(name) for name in self.distances.data.names]
        texts = self._leading_shares(rows, names)
        for position in np.flatnonzero(self.flags[rows] & (_CONSTANT | _RANGE)).tolist():
            row = rows[position]
            findings = (
                (self.constant_variables[self.departures[row]], "differs from its constant value"),
                (self.ranged_variables[self.out_of_range[row]], "is outside its usual range"),
            )
            reasons = [
                f"{', '.join(names[column] for column in columns[:_DRIVERS])} {finding}"
                for columns, finding in findings
                if len(columns)
            ]
            if self.beyond[row].any():
                reasons.append(texts[position])
            texts[position] = "; ".join(reasons)
        return texts

    def _leading_shares(self, rows: np.ndarray, names: list[str]) -> list[str]:
        """For each row, the variables with the largest shares of the statistic that is furthest out."""
        by_q = self.severity[rows, 1] > self.severity[rows, 0]
        shares = np.empty((len(rows), len(names)))
        shares[by_q], shares[~by_q] = self.signed_shares("q", rows[by_q]), self.signed_shares("t2", rows[~by_q])
        return list(np.array(["T²: ", "Q: "], dtype=object)[by_q.astype(int)] + describe_shares(names, shares))

    def texts(self) -> tuple[list[str], list[str]]:
        """For each row of the table: its flag, and what drives it or why the row was left out."""
        data = self.distances.data
        flags, details = [""] * len(data.used), [""] * len(data.used)
        flagged = np.flatnonzero(self.flags)
        found = zip(data.positions[flagged].tolist(), self.flags[flagged].tolist(), self.drivers(flagged), strict=True)
        for position, flag, drivers in found:
            flags[position], details[position] = FLAGS[flag], drivers
        for reason, rows in data.left_out.items():
            for position in np.flatnonzero(rows).tolist():
                flags[position], details[position] = "Left out", reason
        for position in data.positions[self.has_gaps].tolist():
            details[position] = f"{details[position]}; {_ESTIMATED}" if details[position] else _ESTIMATED
        return flags, details


def leading_variables(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of signed shares: the columns of the largest few, largest first, and which are worth naming."""
    sizes = np.round(np.abs(shares), 10)
    rows, count = np.arange(len(sizes)), min(_DRIVERS, sizes.shape[1])
    leaders, leading = np.empty((len(rows), count), int), np.empty((len(rows), count))
    for place in range(count):
        leaders[:, place] = largest = sizes.argmax(axis=1)
        leading[:, place], sizes[rows, largest] = sizes[rows, largest], -1
    return leaders, leading >= np.minimum(_DRIVER_SHARE, leading[:, :1] / 2)


def describe_shares(names: Sequence[str], shares: np.ndarray) -> np.ndarray:
    """For each row, a text such as "Flow high (62%), Level low (20%)". Whole columns are joined at once, for speed."""
    leaders, notable = leading_variables(shares)
    leading = np.take_along_axis(shares, leaders, axis=1)
    directions = np.array([[f"{name} low", f"{name} high"] for name in names], dtype=object)
    percents = np.array([" (under 1%)", *(f" ({percent}%)" for percent in range(1, 101))], dtype=object)
    each = directions[leaders, (leading > 0).astype(int)] + percents[np.rint(100 * np.abs(leading)).astype(int)]
    texts = each[:, 0]
    for place in range(1, each.shape[1]):
        texts[notable[:, place]] += ", " + each[notable[:, place], place]
    return np.asarray(texts)
