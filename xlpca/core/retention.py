"""Rules for how many components to keep. Each gives its own count, which may be 0."""

import numpy as np

from xlpca.core import basis, chance
from xlpca.core.model import Model

DEFAULT_FRACTION = 0.9
CURVE_FRACTION = 0.95
FEWEST_FOR_A_CURVE = 3
_ROUNDING = 1e-9


def by_fraction(model: Model, fraction: float) -> int:
    return min(int(np.searchsorted(np.cumsum(model.proportions), fraction - 1e-12)) + 1, model.rank)


def by_kaiser(model: Model) -> int:
    return _leading(model.eigenvalues, average_eigenvalue(model))


def by_broken_stick(model: Model) -> int:
    return _leading(model.proportions, broken_stick(model.count))


def by_parallel_analysis(model: Model, rows: float, seed: int) -> int:
    return _leading(model.eigenvalues, chance_eigenvalues(model, rows, seed))


def for_a_curve(model: Model) -> int:
    """A curve's level dwarfs its slope and curvature, which the other rules would throw away."""
    return max(by_fraction(model, CURVE_FRACTION), min(FEWEST_FOR_A_CURVE, model.rank))


def suggested(model: Model, rows: float | None, seed: int) -> int:
    if model.method == "cov":
        return whole(model, by_fraction(model, DEFAULT_FRACTION))
    return whole(model, by_kaiser(model) if rows is None else by_parallel_analysis(model, rows, seed))


def asked(model: Model, keep: float) -> int:
    """`keep` is a count, which is obeyed even inside a tie, or a fraction of the variance."""
    return int(keep) if keep >= 1 else whole(model, by_fraction(model, keep))


def whole(model: Model, count: int) -> int:
    """At least one, and never part of a tie."""
    return basis.end_of_tie(basis.ties(model.eigenvalues), max(count, 1))


def average_eigenvalue(model: Model) -> float:
    """Of the components that exist. On correlations it is 1, unless there are no more rows than variables."""
    return float(model.variances.sum()) / model.count


def broken_stick(pieces: int) -> np.ndarray:
    """The expected shares of a stick broken at random, longest first."""
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces


def chance_eigenvalues(model: Model, rows: float, seed: int) -> np.ndarray:
    """The 95th percentile of each correlation eigenvalue of unrelated normal variables."""
    known = chance.percentiles_95(max(round(rows) - 1, 1), model.dimensions, seed)[: model.count]
    # Weights can leave fewer effective rows than components. Chance gives no guide to those beyond.
    return np.append(known, np.full(model.count - len(known), np.nan))


def _leading(values: np.ndarray, thresholds: np.ndarray | float) -> int:
    """How many values in a row, from the first, beat their thresholds."""
    return int(np.cumprod(values > thresholds * (1 + _ROUNDING)).sum())
