"""Is there structure to find? KMO and Bartlett's two tests."""

from dataclasses import dataclass

import numpy as np

from xlpca.core import distributions
from xlpca.core.model import Model
from xlpca.errors import Undefined
from xlpca.parallel import all_cores


@dataclass(frozen=True)
class ChiSquareTest:
    statistic: float
    freedom: int
    p_value: float


@dataclass(frozen=True, eq=False)
class KMO:
    overall: float
    by_variable: np.ndarray
    """NaN for a variable that is constant, or correlated with no other."""


def kmo(cor: Model) -> KMO:
    """Squared correlations as a share of squared correlations and squared partial correlations."""
    _need_full_rank(cor)
    v, w = (cor.scaled_vectors(scaling)[cor.varying] for scaling in "vw")
    with all_cores(v.shape):
        correlations, inverse = v @ v.T, w @ w.T
    partials = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    for matrix in (correlations, partials):
        np.fill_diagonal(matrix, 0)
    plain, partial = np.sum(correlations**2, axis=0), np.sum(partials**2, axis=0)
    related = plain > 1e-24
    if not related.any():
        raise Undefined("the variables are uncorrelated")
    by_variable = np.full(len(cor.sds), np.nan)
    by_variable[cor.varying] = plain / np.where(related, plain + partial, np.nan)
    return KMO(float(plain.sum() / (plain.sum() + partial.sum())), by_variable)


def sphericity(cor: Model, rows: float) -> ChiSquareTest:
    """Bartlett's test that all correlations are zero."""
    _need_full_rank(cor)
    p = cor.count
    return _test(rows - 1 - (2 * p + 5) / 6, -np.log(cor.eigenvalues).sum(), p * (p - 1) // 2)


def equal_remaining(model: Model, rows: float, kept: int) -> ChiSquareTest:
    """Bartlett's test that the eigenvalues after the first `kept` are equal. Approximate on correlations."""
    _need_full_rank(model)
    rest = model.eigenvalues[kept:]
    q = len(rest)
    if q < 2:
        raise Undefined("fewer than two eigenvalues remain")
    multiplier = rows - 1 - kept - (2 * q + 1 + 2 / q) / 6
    return _test(multiplier, (np.log(rest.mean()) - np.log(rest)).sum(), (q - 1) * (q + 2) // 2)


def _test(multiplier: float, log_ratio: float, freedom: int) -> ChiSquareTest:
    if multiplier <= 0:
        raise Undefined("there are too few rows")
    statistic = max(float(multiplier * log_ratio), 0.0)
    return ChiSquareTest(statistic, freedom, distributions.chi_square_tail(statistic, freedom))


def _need_full_rank(model: Model) -> None:
    if model.dimensions < 2:
        raise Undefined("only one variable varies")
    if model.count < model.dimensions:
        raise Undefined("the matrix is singular, as there are no more rows than variables")
    if model.rank < model.dimensions:
        raise Undefined("the matrix is singular, as some variables are exact combinations of others")
