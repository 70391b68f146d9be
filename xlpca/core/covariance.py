"""The means and covariances of a table or a ready matrix, which is all that both kinds of PCA need.

They are held as a root of S, and not S itself, whose eigenvalues are found accurately only relative to the largest.
"""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlpca.core import svd
from xlpca.core.cross_products import lengths
from xlpca.core.decomposition import Decomposition, Whole, whole
from xlpca.core.svd import EPSILON, r_factor
from xlpca.errors import PCAError, Undefined

SMALLEST_SD, LARGEST_SD = 1e-140, 1e140
"""The squares of numbers between these, and sums of those, still fit in a double."""
_LARGEST_NULL = 1e-3  # However coarse the data, a standardised component with this SD is real.
_SPARE_ROWS_KEPT = 4  # For each variable.
_SAFE_CONDITION = 1000
_BLOCK_CELLS = 100_000  # A block this size stays in the processor's cache while it is factored.
_CELL_PRECISION = 5e-15  # Spreadsheets keep 15 digits, so a column of sums is exact to no more than this.


@dataclass(frozen=True, eq=False)
class Covariance:
    means: np.ndarray
    sds: np.ndarray
    """Exactly 0 for a constant column."""
    root: np.ndarray
    """Any matrix with root' root = S, the covariance matrix."""
    noise: np.ndarray
    """How much of each column's standard deviation could be rounding, as a fraction."""
    rows: float | None
    """The effective number of rows, if it is known."""
    divisor_gain: float = 1.0
    """What turns these variances into those with divisor n - 1."""

    def known_rows(self) -> float:
        if self.rows is None:
            raise Undefined("it needs the number of rows behind the matrix, given with the option n")
        return self.rows

    @functools.cached_property
    def standardised_svd(self) -> Decomposition:
        """Of the root of R, over the columns that vary, without the components that are only rounding."""
        varying = _where_true(self.sds > 0)
        sds, noise = self.sds[varying], self.noise[varying]
        found = svd.of_even_columns(self.root[:, varying] / sds)
        least_real = 16 * EPSILON * found.sizes[0]
        if found.sizes[-1] > noise.max() + least_real:
            return found
        sizes, vectors = whole(found)
        real = sizes > np.minimum(np.sqrt(noise**2 @ vectors**2) + least_real, _LARGEST_NULL)
        return Whole(sizes[real], vectors[:, real])

    @property
    def unstandardised_svd(self) -> Decomposition:
        """The same for S. Its rank is that of R, so that the rank does not depend on units."""
        varying = _where_true(self.sds > 0)
        root, sds = self.root[:, varying], self.sds[varying]
        if len(self.standardised_svd.sizes) < min(root.shape):
            sizes, vectors = whole(self.standardised_svd)
            root = (vectors * sizes).T * sds
        return svd.of_uneven_columns(root, sds)


def _where_true(mask: np.ndarray) -> np.ndarray | slice:
    """An index that makes no copy if it takes everything."""
    return slice(None) if mask.all() else mask


def is_rounding(difference: np.ndarray, size: np.ndarray) -> np.ndarray:
    return np.abs(difference) <= 8 * EPSILON * np.abs(size)


def effective_rows(weights: np.ndarray) -> float:
    """Kish's n: how many rows of equal weight would give a mean as precise."""
    shares = weights / weights.sum()
    return 1 / float(shares @ shares)


def of_rows(values: np.ndarray, weights: np.ndarray | None = None, divide_by_n: bool = False) -> Covariance:
    """`weights` are relative and positive. They give Kish's effective n, and R's `cov.wt` variances."""
    count = len(values)
    # The weights are made to average 1, so that equal ones need not be multiplied by.
    weights = None if weights is None else weights / weights.mean()
    rows = float(count) if weights is None else effective_rows(weights)
    rough_means = (np.full(count, 1 / count) if weights is None else weights / count) @ values
    reduced = _reduced(values, rough_means, None if weights is None else np.sqrt(weights))
    # The first row is what the rough means missed, so the rest is the data centred a second time.
    means = rough_means + reduced[0, 1:] / reduced[0, 0]
    bessel = rows / (rows - 1)
    root = reduced[1:, 1:]
    root *= math.sqrt((1.0 if divide_by_n else bessel) / count)
    sds = _lengths_of_any_size(root)

    for column in (sds <= 32 * EPSILON * np.abs(means)).nonzero()[0]:
        if is_rounding(np.ptp(values[:, column]), np.abs(values[:, column]).max()):
            means[column], sds[column], root[:, column] = np.median(values[:, column]), 0, 0
    noise = _CELL_PRECISION * (1 + np.abs(means) / np.where(sds > 0, sds, np.inf))
    return Covariance(means, sds, root, noise, rows, bessel if divide_by_n else 1.0)


def _lengths_of_any_size(columns: np.ndarray) -> np.ndarray:
    found = lengths(columns)
    if found.min() > SMALLEST_SD and found.max() < LARGEST_SD:
        return found
    return np.asarray(np.hypot.reduce(columns, axis=0, initial=0.0))  # This is slow, but it squares nothing.


def _reduced(values: np.ndarray, means: np.ndarray, row_scales: np.ndarray | None) -> np.ndarray:
    """The weighted [1, X - means], turned so that its first column is zero below the top, in few rows."""
    count, width = values.shape
    step = max(_BLOCK_CELLS // width, 8 * width)

    def block_of(rows: slice) -> np.ndarray:
        block = np.empty_like(values, float, shape=(len(values[rows]), width + 1))
        block[:, 0] = 1
        np.subtract(values[rows], means, out=block[:, 1:])
        if row_scales is not None:
            block *= row_scales[rows, None]
        return block

    def blocks() -> Iterator[np.ndarray]:
        return (block_of(slice(start, start + step)) for start in range(0, count, step))

    # With no rows to spare, one Householder reflection is all that is needed. With thousands of variables, a few
    # spare rows cost less to keep than to get rid of.
    if count <= (_SPARE_ROWS_KEPT * width if width > svd.VERY_LARGE else width + 1):
        block = block_of(slice(None))
        mirror = block[:, 0] / math.sqrt(count)
        mirror[0] += 1
        _subtract_outer(block, mirror, mirror @ block / mirror[0])
        return block
    if count > step:
        products = functools.reduce(np.add, (block.T @ block for block in blocks()))
        if _loses_no_digits(products):
            return np.linalg.cholesky(products).T
    triangles = [r_factor(block) for block in blocks()]
    return triangles[0] if len(triangles) == 1 else r_factor(np.vstack(triangles))


def _subtract_outer(matrix: np.ndarray, down: np.ndarray, across: np.ndarray) -> None:
    """In place and a few lines at a time, as a second matrix of that size takes longer to get than to fill."""
    if not matrix.flags.c_contiguous:
        matrix, down, across = matrix.T, across, down
    step = _BLOCK_CELLS // len(across) + 1
    for start in range(0, len(down), step):
        matrix[start : start + step] -= np.outer(down[start : start + step], across)


def _loses_no_digits(products: np.ndarray) -> bool:
    """Cholesky gives the same R several times faster, with a relative error of epsilon times this condition number."""
    sizes = np.sqrt(np.diag(products))
    if not np.all((sizes > SMALLEST_SD) & (sizes < LARGEST_SD)):
        return False
    eigenvalues = np.linalg.eigvalsh(products / np.outer(sizes, sizes))
    return bool(eigenvalues[-1] < _SAFE_CONDITION * eigenvalues[0])


def of_matrix(matrix: np.ndarray, rows: float | None = None) -> Covariance:
    """From a symmetric covariance or correlation matrix whose diagonal is not negative."""
    sds = np.sqrt(np.diag(matrix))
    safe_sds = np.where(sds > 0, sds, 1)
    eigenvalues, vectors = np.linalg.eigh(matrix / np.outer(safe_sds, safe_sds))
    if eigenvalues[0] < -1e-10 * max(eigenvalues[-1], 1):
        raise PCAError(
            f"No data can have this matrix: its correlations have a negative eigenvalue ({eigenvalues[0]:.3g}), "
            "so look for a mistyped or heavily rounded entry, or analyse the rows themselves."
        )
    eigenvalues[eigenvalues < 10 * _CELL_PRECISION * eigenvalues[-1]] = 0
    root = (vectors * np.sqrt(eigenvalues)).T[::-1] * sds
    if rows is not None:
        if (rank := np.count_nonzero(eigenvalues)) >= rows:
            raise PCAError(f"This matrix has {rank} components, so it cannot come from as few as {rows:g} rows.")
        root = root[: int(rows) - 1]
    return Covariance(np.zeros(len(sds)), sds, root, np.full(len(sds), _CELL_PRECISION), rows)


def matrix_of(covariance: Covariance, standardised: bool) -> np.ndarray:
    """S, or R. A constant column has zeros in both, as its Z is 0."""
    if not standardised:
        return covariance.root.T @ covariance.root
    root = covariance.root / np.where(covariance.sds > 0, covariance.sds, 1)
    correlations = np.clip(root.T @ root, -1, 1)
    np.fill_diagonal(correlations, covariance.sds > 0)
    return correlations
