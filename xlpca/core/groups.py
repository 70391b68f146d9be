"""Do groups of rows differ? One-way analysis of variance, PERMANOVA, and the ellipse of a mean.

`codes` give each row's group as 0, 1, 2..., with none skipped. `weights` are relative and positive.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.fft import irfft, rfft

from xlpca import parallel
from xlpca.core import distributions, limits
from xlpca.core.svd import r_factor
from xlpca.errors import Undefined

PERMUTATIONS = 999
_BATCH_CELLS = 2_000_000
_COLUMNS_IN_A_BATCH = 4, 32  # Enough to repay transforming the groups again, and few enough to share among cores.
_ROUNDING = 1e-10


@dataclass(frozen=True, eq=False)
class OneWay:
    """An entry for each column. All are NaN for a constant one, and F is infinite if no group varies inside."""

    eta2: np.ndarray
    f: np.ndarray
    freedom: tuple[int, float]

    @property
    def p(self) -> np.ndarray:
        return np.array([self.p_of(column) for column in range(len(self.f))])

    def p_of(self, column: int) -> float:
        f = float(self.f[column])
        if np.isfinite(f):
            return distributions.f_tail(f, *self.freedom)
        return 0.0 if f == np.inf else np.nan


@dataclass(frozen=True)
class Permanova:
    f: float
    r2: float
    p: float


def means(values: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A row for each group."""
    sums = np.column_stack([np.bincount(codes, weights * column) for column in values.T])
    return sums / np.bincount(codes, weights)[:, None]


def effective_sizes(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Kish's n of each group: how many equal rows would give its mean the same precision."""
    return np.bincount(codes, weights) ** 2 / np.bincount(codes, weights**2)


def one_way(values: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> OneWay:
    freedom = _freedom(codes, weights)
    between, within = _sums_of_squares(values, codes, _test_weights(codes, weights))
    explained, unexplained = _sums_of_squares(values, codes, weights)
    with np.errstate(divide="ignore", invalid="ignore"):
        f = (between / freedom[0]) / (within / freedom[1])
        return OneWay(explained / (explained + unexplained), f, freedom)


def share_between(rows: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> float:
    """Of the sum of squares of all the columns together. 0 if the rows are all the same."""
    between, within = (part.sum() for part in _sums_of_squares(rows, codes, weights))
    return float(between / (between + within)) if between else 0.0


def permanova(rows: np.ndarray, codes: np.ndarray, weights: np.ndarray, seed: int) -> Permanova:
    """Anderson's test on Euclidean distances, whose sums of squares follow from the groups' means alone."""
    freedom = _freedom(codes, weights)
    # A fixed order makes the seeded permutations, and so p, independent of how the table was sorted.
    order = np.lexsort((weights, rows @ np.cos(np.arange(rows.shape[1])), codes))
    rows, codes, weights = rows[order], codes[order], weights[order]
    test_weights = _test_weights(codes, weights)
    r2 = share_between(rows, codes, weights)
    between, within = (part.sum() for part in _sums_of_squares(rows, codes, test_weights))
    if between + within == 0:
        raise Undefined("the rows of these groups are all the same")

    rows = rows - rows.mean(axis=0)
    if rows.shape[1] > len(rows):
        rows = r_factor(rows.T).T  # The same distances, in no more columns than there are rows.
    random = np.random.RandomState(seed % 2**32)  # The one generator whose stream numpy never changes.
    permute = _shares_when_shifted if len(rows) > PERMUTATIONS else _shares_when_shuffled
    shares = permute(rows, codes, test_weights, random)
    as_large = np.count_nonzero(shares >= between / (between + within) * (1 - _ROUNDING))
    return Permanova(
        f=float((between / freedom[0]) / (within / freedom[1])) if within else np.inf,
        r2=r2,
        p=(1 + int(as_large)) / (1 + PERMUTATIONS),
    )


def smallest_p(sizes: np.ndarray) -> float:
    """One over the number of ways to deal the rows into groups of these sizes: no permutation test can go lower."""
    alike = np.unique(sizes, return_counts=True)[1]  # Groups of one size can swap places to no effect.
    return math.exp(sum(math.lgamma(count + 1) for count in (*sizes, *alike)) - math.lgamma(sizes.sum() + 1))


def holm(p_values: np.ndarray, others: int = 0) -> np.ndarray:
    """Holm's adjustment, which holds the chance of any false finding. `others` more tests gave larger p-values."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * (others + np.arange(len(order), 0, -1)))
    return np.minimum(adjusted, 1)


def mean_ellipse(points: np.ndarray, weights: np.ndarray, alpha: float) -> np.ndarray:
    """The outline of Hotelling's confidence region for the mean of points in a plane."""
    size = float(effective_sizes(np.zeros(len(points), dtype=int), weights)[0])
    if size < 4 - _ROUNDING:  # With three it exists, but reaches 16 standard deviations and dwarfs any plot.
        raise Undefined("it needs four rows")
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights) / size)
    t2 = 2 * (size - 1) / (size - 2) * distributions.f_above(alpha, 2, size - 2)
    outline = (limits.unit_circle() * np.sqrt(t2 * np.maximum(variances, 0))) @ directions.T
    return np.asarray(np.average(points, axis=0, weights=weights) + outline)


def _freedom(codes: np.ndarray, weights: np.ndarray) -> tuple[int, float]:
    sizes = effective_sizes(codes, weights)
    if len(sizes) < 2:
        raise Undefined("all the rows are in one group")
    if sizes.sum() - len(sizes) < _ROUNDING:
        raise Undefined("no group has more than one row")
    return len(sizes) - 1, float(sizes.sum() - len(sizes))


def _test_weights(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Scaled to total each group's effective n. A heavily weighted group is not thereby better known."""
    return np.asarray(weights * (effective_sizes(codes, weights) / np.bincount(codes, weights))[codes])


def _sums_of_squares(values: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Between the groups and within them, for each column."""
    values = values - values[0]  # This makes a constant column exactly 0.
    centres, totals = means(values, codes, weights), np.bincount(codes, weights)
    between = totals @ (centres - totals @ centres / totals.sum()) ** 2
    within = weights @ (values - centres[codes]) ** 2
    return between, np.where(within < 1e-20 * between, 0, within)


def _shares_when_shuffled(
    rows: np.ndarray, codes: np.ndarray, weights: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    """The share of the sum of squares that lies between the groups, with the rows dealt to them at random."""
    totals, lengths = np.bincount(codes, weights), np.sum(rows**2, axis=1)
    members = (codes == np.arange(len(totals))[:, None]) * weights
    orders = np.argsort(random.random_sample((PERMUTATIONS, len(rows))), axis=1)
    shares = []
    for batch in np.array_split(orders, min(1 + PERMUTATIONS * members.size // _BATCH_CELLS, PERMUTATIONS)):
        sums = (members[:, batch].reshape(-1, len(rows)) @ rows).reshape(len(totals), len(batch), -1)
        of_groups = (1 / totals) @ np.sum(sums**2, axis=2)
        of_all = np.sum(sums.sum(axis=0) ** 2, axis=1) / totals.sum()
        shares.append((of_groups - of_all) / (weights[batch] @ lengths - of_all))
    return np.concatenate(shares)


def _shares_when_shifted(
    rows: np.ndarray, codes: np.ndarray, weights: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    """The same for a long table: the rows stand in a ring in random order, and the groups move round it.

    The turns of a ring form a group of permutations, so the test is still exact. One Fourier transform gives a
    column's sums for every turn at once.
    """
    count, totals = len(rows), np.bincount(codes, weights)
    ring = random.permutation(count)
    rows, codes, weights = rows[ring], codes[ring], weights[ring]
    turns = 1 + random.permutation(count - 1)[:PERMUTATIONS]
    step = 2 ** (count.bit_length() - 2)
    length = step * math.ceil(2 * count / step)  # Room for two rings, in a length with only small factors.

    def sums_at_each_turn(spectrum: np.ndarray, multipliers: np.ndarray) -> np.ndarray:
        products = irfft(spectrum * multipliers, length)
        return np.asarray(products[..., turns] + products[..., turns - count])  # The second part went round the end.

    # With equal weights the centred columns sum to 0 at every turn, so the last group has what the others leave.
    are_equal = np.ptp(weights) <= _ROUNDING * weights[0]
    transformed = range(len(totals) - 1 if are_equal else len(totals))

    def between_groups(columns: np.ndarray) -> np.ndarray:
        spectrum = rfft(columns, length)
        members = (np.where(codes == group, weights, 0) for group in transformed)
        sums = [sums_at_each_turn(spectrum, np.conj(rfft(each, length))) for each in members]
        if are_equal:
            sums.append(-np.sum(sums, axis=0))
        of_groups, overall = (1 / totals) @ np.sum(np.square(sums), axis=1), np.sum(sums, axis=0)
        return np.array([of_groups, np.sum(overall**2, axis=0) / totals.sum()])

    batches = np.array_split(rows.T, math.ceil(rows.shape[1] / np.clip(_BATCH_CELLS // length, *_COLUMNS_IN_A_BATCH)))
    of_groups, of_all = np.sum(list(parallel.in_order(between_groups, batches)), axis=0)
    squares = sums_at_each_turn(rfft(np.sum(rows**2, axis=1), length), np.conj(rfft(weights, length)))
    return np.asarray((of_groups - of_all) / (squares - of_all))
