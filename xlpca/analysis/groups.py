"""Do the groups of an analysis differ, on which components, and in which variables?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from xlpca import parallel, progress
from xlpca.analysis.fitted import Analysis, remembered
from xlpca.analysis.monitoring import attempt, is_time_series
from xlpca.core import groups
from xlpca.core.groups import OneWay, Permanova
from xlpca.core.model import reciprocal
from xlpca.errors import Undefined

MOST_GROUPS = 100
MOST_PAIRED = 8
_MOST_UNASKED, _FEWEST_ROWS_UNASKED = 8, 5
_LEAST_SHARE_UNASKED, _LARGEST_P_UNASKED = 0.3, 0.01
_MOST_CELLS_UNASKED = 200_000  # Past this, the tests would slow a report noticeably.


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    test: Permanova
    adjusted_p: float


@dataclass(frozen=True, eq=False)
class Comparison:
    column: str
    names: list[str]
    """Of the groups, in the order in which they first appear."""
    known: np.ndarray
    """Which of the used rows have a group. The arrays below hold only those."""
    codes: np.ndarray
    weights: np.ndarray
    values: np.ndarray
    """The variables after any transform."""
    scales: np.ndarray
    """What the PCA multiplies each centred variable by."""
    scores: np.ndarray
    component_names: list[str]
    """Of the kept components."""
    seed: int

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.codes)

    def means(self, values: np.ndarray) -> np.ndarray:
        return groups.means(values, self.codes, self.weights)

    @cached_property
    def components(self) -> OneWay:
        return groups.one_way(self.scores, self.codes, self.weights)

    @cached_property
    def variables(self) -> OneWay:
        return groups.one_way(self.values, self.codes, self.weights)

    @property
    def telling_variables(self) -> np.ndarray:
        """The variables that are not constant, those that tell the groups apart best first."""
        eta2 = self.variables.eta2
        return np.argsort(-np.round(eta2, 12), kind="stable")[: np.count_nonzero(~np.isnan(eta2))]

    @cached_property
    def scatter(self) -> np.ndarray:
        """Each group's root mean square distance from its own mean, with n - 1. NaN for a single row."""
        distances = (self.values - self.means(self.values)[self.codes]) ** 2 @ self.scales**2
        sizes = groups.effective_sizes(self.codes, self.weights)
        bessel = sizes / np.where(self.sizes > 1, sizes - 1, np.nan)
        return np.asarray(np.sqrt(self.means(distances[:, None])[:, 0] * bessel))

    @property
    def share_between(self) -> float:
        """PERMANOVA's R², without the cost of its permutations."""
        return groups.share_between(self.values * self.scales, self.codes, self.weights)

    @property
    def times_chance(self) -> float:
        """The spread of the groups' means over what their own scatters, however unequal, would give by chance."""
        totals = np.bincount(self.codes, self.weights)
        shares, means = totals / totals.sum(), self.means(self.values) * self.scales
        between = shares @ np.sum((means - shares @ means) ** 2, axis=1)
        by_chance = np.nansum(
            shares * (1 - shares) * self.scatter**2 / groups.effective_sizes(self.codes, self.weights)
        )
        return float(between / by_chance) if by_chance else np.inf

    @cached_property
    def permanova(self) -> Permanova:
        return self._test(range(len(self.names)))

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every two groups that can be compared, where there are more than two and not too many."""
        pairs = list(combinations(range(len(self.names)), 2)) if 2 < len(self.names) <= MOST_PAIRED else []
        found = parallel.in_order(lambda pair: attempt(lambda: self._test(pair)), pairs)
        # Two single rows, or two groups of the same rows, leave nothing to test.
        tests = {pair: test for pair, test in zip(pairs, found, strict=True) if not isinstance(test, Undefined)}
        adjusted = groups.holm(np.array([test.p for test in tests.values()]))
        return [
            Pair(self.names[first], self.names[second], test, p)
            for ((first, second), test), p in zip(tests.items(), adjusted.tolist(), strict=True)
        ]

    def _test(self, compared: Sequence[int]) -> Permanova:
        progress.report("comparing the groups")
        # Numbered by name, the groups get the same permutations however the table is sorted.
        numbers = np.full(len(self.names), -1)
        numbers[sorted(compared, key=self.names.__getitem__)] = np.arange(len(compared))
        codes = numbers[self.codes]
        chosen = codes >= 0
        return groups.permanova(self.values[chosen] * self.scales, codes[chosen], self.weights[chosen], self.seed)


def compare(analysis: Analysis) -> Comparison | Undefined | None:
    """For a report: None unless a group column was named, or the data plainly calls for a comparison."""
    column = group_column(analysis)
    if column is None:
        return None
    if _was_named(analysis, column):
        return _tested(analysis, column)
    # The test takes rows to be independent, which those of a time series are not.
    if analysis.data.rows.size > _MOST_CELLS_UNASKED or is_time_series(analysis.data):
        return None
    found = _comparison(analysis, column)
    if isinstance(found, Undefined) or found.share_between < _LEAST_SHARE_UNASKED:
        return None
    found = _tested(analysis, column)
    return found if isinstance(found, Comparison) and found.permanova.p <= _LARGEST_P_UNASKED else None


def required(analysis: Analysis) -> Comparison:
    """For a formula or an attribute that asks for the comparison outright."""
    column = group_column(analysis)
    if column is None:
        raise Undefined("No column sorts the rows into a few groups: name one with the option group.")
    if isinstance(found := _tested(analysis, column), Undefined):
        raise Undefined(str(found))
    return found


def group_column(analysis: Analysis) -> str | None:
    """The one that was named. One that reading chose counts only if it puts the rows in a few groups of some size."""
    column = next((column.name for column in analysis.data.table.schema.columns if column.role == "group"), None)
    if analysis.from_matrix or column is None:
        return None
    if _was_named(analysis, column):
        return column
    sizes = Counter(_labels(analysis, column))
    few_blanks = sizes.pop("", 0) < 0.1 * len(analysis.data.rows)
    few_groups = 2 <= len(sizes) <= _MOST_UNASKED
    return column if few_blanks and few_groups and min(sizes.values()) >= _FEWEST_ROWS_UNASKED else None


def table(comparison: Comparison) -> list[list[str | float]]:
    """The tests, with headings, as a formula shows them."""
    each, overall = comparison.components, comparison.permanova
    figures = np.column_stack([each.eta2, each.f, each.p]).tolist()
    return [
        [comparison.column, "Share between groups", "F", "p-value"],
        *([name, *row] for name, row in zip(comparison.component_names, figures, strict=True)),
        ["All variables (PERMANOVA)", overall.r2, overall.f, overall.p],
    ]


def _was_named(analysis: Analysis, column: str) -> bool:
    return analysis.options.group is not None or (column, "group") in analysis.options.roles


def _labels(analysis: Analysis, column: str) -> Sequence[str]:
    """The group of each used row."""
    data, labels = analysis.data, analysis.data.table.groups[column]
    return labels if len(data.rows) == len(labels) else [labels[position] for position in data.positions.tolist()]


def _tested(analysis: Analysis, column: str) -> Comparison | Undefined:
    """Whatever rules out the overall test rules out the rest, so it is found out here."""
    found = _comparison(analysis, column)
    failure = found if isinstance(found, Undefined) else attempt(lambda: found.permanova)
    return (
        Undefined(f"The groups of {column} cannot be compared: {failure}.") if isinstance(failure, Undefined) else found
    )


@remembered
def _comparison(analysis: Analysis, column: str) -> Comparison | Undefined:
    return attempt(lambda: _grouped(analysis, column))


def _grouped(analysis: Analysis, column: str) -> Comparison:
    data, labels = analysis.data, _labels(analysis, column)
    names = [name for name in dict.fromkeys(labels) if name]
    if len(names) < 2:
        raise Undefined("there are fewer than two of them among the rows that are used")
    if len(names) > MOST_GROUPS:
        raise Undefined(f"there are {len(names):,} of them, and the most is {MOST_GROUPS}")
    numbers = {name: number for number, name in enumerate(names)}
    codes = np.array([numbers.get(label, -1) for label in labels])
    known = codes >= 0
    scores = analysis.project(analysis.score_weights(analysis.kept))
    return Comparison(
        column=column,
        names=names,
        known=known,
        codes=codes[known],
        weights=np.ones(np.count_nonzero(known)) if data.row_weights is None else data.row_weights[known],
        values=data.rows if known.all() else data.rows[known],
        scales=reciprocal(analysis.model.sds) if analysis.method == "cor" else np.ones(len(analysis.names)),
        scores=scores[known],
        component_names=analysis.score_names(scores.shape[1]),
        seed=analysis.options.seed,
    )
