"""How much the components owe to the luck of the sample: refit on resampled rows, and match each refit to the fit."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from xlpca.core import cross_products, rotation
from xlpca.core.covariance import is_rounding
from xlpca.core.model import Method, Model, reciprocal
from xlpca.core.rotation import Rotation

SPARE_COMPONENTS = 3
"""A resample may put a component this many places lower, so it is fitted with this many more."""
_REACHED_BY = 0.9
_LEAST_LOADING = 1e-6
_BLOCK_CELLS = 60_000  # A block this size stays in the processor's cache.


@dataclass(frozen=True, eq=False)
class Bounds:
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Stability:
    """An entry for each component."""

    congruence: np.ndarray
    """Tucker's congruence with the fit's component, that nine resamples in ten reach."""
    moved: np.ndarray
    """The share of resamples in which the component came in another place."""
    ranked: bool
    """Whether that place matters. It is what defines a principal component, but only names a rotated one."""


@dataclass(frozen=True, eq=False)
class Bootstrap:
    eigenvalues: Bounds
    proportions: Bounds
    stability: Stability
    loadings: Bounds
    """Of the rotated components, if there are any."""
    rotated_stability: Stability | None


def resamples(rows: int, count: int, seed: int, block: int = 1) -> Iterator[np.ndarray]:
    """The positions of each resample's rows, drawn in runs of `block` that wrap round the end."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        starts = random.integers(rows, size=(math.ceil(rows / block), 1))
        yield starts.ravel() if block == 1 else (starts + np.arange(block)).ravel()[:rows] % rows


def block_length(autocorrelation: float, rows: int) -> int:
    """The best length for the variance of a mean of a first-order autoregression (Politis and White, 2004)."""
    if autocorrelation <= 2 / math.sqrt(rows):
        return 1
    best = (6 * rows) ** (1 / 3) * (autocorrelation / max(1 - autocorrelation**2, 1e-9)) ** (2 / 3)
    return max(min(math.ceil(best), rows // 8), 1)


def quick_fit(
    columns: np.ndarray, weights: np.ndarray | None, picks: np.ndarray, method: Method, count: int, divide_by_n: bool
) -> Model:
    """The leading components of a resample, without the care for tiny eigenvalues that makes `fit.fit` slower.

    `columns` is the table transposed. A row that is picked twice goes in once, with twice its weight.
    """
    width, height = columns.shape
    times = np.bincount(picks, minlength=height)
    amounts = times if weights is None else times * weights
    shares = amounts / amounts.sum()
    means, drawn = columns @ shares, np.flatnonzero(times > 0)
    shares = shares[drawn]
    gain = 1.0 if divide_by_n else 1 / (1 - float(shares @ (shares / times[drawn])))
    row_scales = np.sqrt(gain * shares)

    def root_of(rows: slice) -> np.ndarray:
        root = columns.take(drawn[rows], axis=1)
        root -= means[:, None]
        root *= row_scales[rows]
        return np.asarray(root)

    def sds_and_scales(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sds = np.where(is_rounding(lengths / math.sqrt(height), means), 0, lengths)
        return sds, reciprocal(sds) if method == "cor" else (sds > 0).astype(float)

    if len(drawn) >= width:
        step = max(_BLOCK_CELLS // width, width)
        roots = (root_of(slice(start, start + step)) for start in range(0, len(drawn), step))
        products = reduce(np.add, (root @ root.T for root in roots))
        sds, scales = sds_and_scales(np.sqrt(products.diagonal()))
        return leading(products * np.outer(scales, scales), method, sds, count)
    root = root_of(slice(None))
    sds, scales = sds_and_scales(cross_products.lengths(root.T))
    root *= scales[:, None]
    # There is to be an answer for each component, however few rows were drawn.
    if (lacking := min(count, width) - len(drawn)) > 0:
        root = np.hstack([root, np.zeros((width, lacking))])
    eigenvalues, left = _largest(root.T @ root, count)
    return Model(method, np.zeros(width), sds, eigenvalues, root @ left * reciprocal(np.sqrt(eigenvalues)))


def leading(matrix: np.ndarray, method: Method, sds: np.ndarray, count: int) -> Model:
    return Model(method, np.zeros(len(sds)), sds, *_largest(matrix, count))


def _largest(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    eigenvalues, vectors = np.linalg.eigh(matrix)
    return np.maximum(eigenvalues[::-1][:count], 0), vectors[:, ::-1][:, :count]


class _Matches:
    """Collects the loadings of each resample, in the order and with the signs that come nearest to the fit's."""

    def __init__(self, loadings: np.ndarray, variances: np.ndarray) -> None:
        self._fitted, self._directions = loadings, _directions(loadings, variances)
        self._loadings: list[np.ndarray] = []
        self._congruences: list[np.ndarray] = []
        self._orders: list[np.ndarray] = []

    def add(self, loadings: np.ndarray, variances: np.ndarray) -> np.ndarray:
        """Returns which of the resample's components answers to each of the fit's."""
        congruences = self._directions.T @ _directions(loadings, variances)
        order = _pair_off(np.abs(congruences))
        matched = congruences[np.arange(len(order)), order]
        self._loadings.append(loadings[:, order] * np.where(matched < 0, -1, 1))
        self._congruences.append(np.abs(matched))
        self._orders.append(order)
        return order

    def bounds(self, alpha: float) -> Bounds:
        """Percentile intervals, widened to hold the fit's own value in the rare case that they do not."""
        low, high = np.quantile(np.array(self._loadings), [alpha / 2, 1 - alpha / 2], axis=0, method="weibull")
        return Bounds(self._fitted, np.minimum(low, self._fitted), np.maximum(high, self._fitted))

    def stability(self, ranked: bool) -> Stability:
        moved = np.array(self._orders) != np.arange(self._fitted.shape[1])
        return Stability(np.quantile(self._congruences, 1 - _REACHED_BY, axis=0), moved.mean(axis=0), ranked)


def _directions(loadings: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Of length 1, or 0 for a component that is only rounding, which could otherwise resemble a real one by chance."""
    vectors = loadings * np.sqrt(variances)[:, None] * (np.abs(loadings).max(axis=0) > _LEAST_LOADING)
    return vectors * reciprocal(np.linalg.norm(vectors, axis=0))


def _pair_off(likeness: np.ndarray) -> np.ndarray:
    """A different column for each row, with the greatest likeness in all."""
    order = likeness.argmax(axis=1)
    if len(set(order.tolist())) == len(order):
        return order
    from scipy.optimize import linear_sum_assignment

    return np.asarray(linear_sum_assignment(likeness, maximize=True)[1])


def summarise(
    fitted: Model, refits: Iterable[Model], alpha: float, rotated: tuple[Rotation, str] | None = None
) -> Bootstrap:
    """`rotated` is the fit's rotation and its method, by which each resample is then rotated afresh."""
    plain = _Matches(fitted.loadings, fitted.variances)
    turned = None if rotated is None else _Matches(rotated[0].loadings, fitted.variances)
    eigenvalues, totals = [], []
    for refit in refits:
        eigenvalues.append(refit.eigenvalues[plain.add(refit.loadings, refit.variances)])
        totals.append(refit.variances.sum())
        if rotated is not None and turned is not None:
            turned.add(_rotated_loadings(refit, *rotated), refit.variances)
    shares = np.array(eigenvalues) * reciprocal(np.array(totals))[:, None]
    proportions = _share_bounds(fitted.proportions, shares, alpha)
    if fitted.method == "cor":  # The total is fixed, so an eigenvalue is as sure as its share.
        sizes = Bounds(fitted.eigenvalues, proportions.low * fitted.dimensions, proportions.high * fitted.dimensions)
    else:
        factors = _factors(np.array(eigenvalues), alpha)
        sizes = Bounds(fitted.eigenvalues, fitted.eigenvalues / factors, fitted.eigenvalues * factors)
    return Bootstrap(
        eigenvalues=sizes,
        proportions=proportions,
        stability=plain.stability(ranked=True),
        loadings=(turned or plain).bounds(alpha),
        rotated_stability=None if turned is None else turned.stability(ranked=False),
    )


def _rotated_loadings(refit: Model, fitted: Rotation, method: str) -> np.ndarray:
    """A resample of very few rows may have fewer components than the fit. Those that it lacks get zeros."""
    count = len(fitted.proportions)
    real = refit.first(min(count, int(np.sum(refit.eigenvalues > 1e-12 * refit.eigenvalues[0]))))
    loadings = np.zeros_like(fitted.loadings)
    if real.count:
        loadings[:, : real.count] = real.loadings @ rotation.rotation_matrix(real.loadings, method, precision=1e-5)
    return loadings


def _factors(samples: np.ndarray, alpha: float) -> np.ndarray:
    """What to divide and multiply a positive estimate by: the percentile interval of its logarithm, centred on it.

    Resampling pushes the leading eigenvalues up, as sampling did, so plain percentiles would be biased twice over.
    """
    low, high = np.quantile(np.log(np.maximum(samples, 1e-300)), [alpha / 2, 1 - alpha / 2], axis=0, method="weibull")
    return np.exp(np.minimum((high - low) / 2, 30))


def _share_bounds(estimate: np.ndarray, samples: np.ndarray, alpha: float) -> Bounds:
    """By way of the odds, which keeps them between 0 and 1."""
    factors = _factors(samples / np.maximum(1 - samples, 1e-15), alpha)
    rest = np.maximum(1 - estimate, 0)
    return Bounds(estimate, estimate / (estimate + rest * factors), estimate / (estimate + rest / factors))
