"""The first component as an index: its classes of equal weight, and what each answer adds to it."""

from dataclasses import dataclass

import numpy as np

from xlpca.analysis.fitted import Analysis, remembered
from xlpca.core import quantiles
from xlpca.core.model import reciprocal


@dataclass(frozen=True, eq=False)
class Index:
    scores: np.ndarray
    """On PC1 before any rotation, with variance 1 if the options ask for that."""
    classes: np.ndarray
    """Of each used row, from 1."""
    cuts: np.ndarray
    """A score above the kth, and not above the next, is in class k + 1."""
    sizes: np.ndarray
    """The number of rows in each class. Tied scores can leave a class empty."""
    shares: np.ndarray
    """Each class's share of the weight."""
    means: np.ndarray
    """Variables by classes, with NaN for an empty class."""
    points: np.ndarray
    """What one more unit of each variable adds to the score. For a 0/1 variable, that is yes in place of no."""
    points_per_sd: np.ndarray
    constant: float
    """The score of a row of zeros."""
    yes_no: np.ndarray
    """Which variables hold only 0 and 1."""


@remembered
def index_of(analysis: Analysis) -> Index | None:
    """None unless the options ask for classes."""
    if analysis.cuts is None:
        return None
    count, data, model = len(analysis.cuts) + 1, analysis.data, analysis.model
    scores = analysis.pc1_scores
    classes = quantiles.classes(scores, analysis.cuts).astype(int)
    weights = np.ones(len(scores)) if data.row_weights is None else data.row_weights
    totals = np.bincount(classes - 1, weights, count)
    sums = np.array([np.bincount(classes - 1, weights * column, count) for column in data.rows.T])
    unit = np.sqrt(model.eigenvalues[0]) if analysis.options.scores == "unit" else 1.0
    points = model.first(1).eigenvectors[:, 0] / unit
    if model.method == "cor":
        points = points * reciprocal(model.sds)
    return Index(
        scores=scores / unit,
        classes=classes,
        cuts=analysis.cuts / unit,
        sizes=np.bincount(classes - 1, minlength=count),
        shares=totals / totals.sum(),
        means=sums / np.where(totals > 0, totals, np.nan),
        points=points,
        points_per_sd=points * model.sds,
        constant=-float(points @ model.means),
        yes_no=data.yes_no,
    )
