"""What a sample of T² or Q says about its own upper tail: which values are wild, and where a limit belongs.

Squared distances of normal rows follow a scaled chi-square, and those of heavy-tailed rows a scaled F. The curve is
fitted to the sample's quantiles, short of the top, so that a few wild values have no say in it.

A value is "wild" if it is a gross outlier, which that curve cannot explain. The others are "tame".
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from xlpca.core import distributions
from xlpca.errors import Undefined

LEAST_ROWS_TO_TEST = 50
_LEAST_ROWS_FOR_KURTOSIS = 25
SIGNIFICANT = 2.6  # Standard errors: a two-sided test at 1%.
_LEAST_ROWS_TO_FIT = 10
_CHI_SQUARE = 1e6  # An F with so many degrees of freedom in its denominator is a chi-square.
_NUMERATORS = np.geomspace(0.7, 20_000, 70)
_DENOMINATORS = np.array([_CHI_SQUARE, 400, 200, 100, 60, 40, 28, 20, 15, 11, 8, 6, 5, 4, 3, 2.5, 2])
_SHARES_ABOVE = np.array([0.75, 0.6, 0.45, 0.3, 0.2, 0.14, 0.1, 0.07, 0.05, 0.035, 0.025, 0.015, 0.01])
_EVIDENCE_OF_HEAVY_TAIL = 0.7  # In log likelihood.
_FALSE_DISCOVERIES = 0.05
_MARGIN = 1.25
_HEAVY_INDEX, _CHANCE_OF_A_LEAP, _LEAST_LEAP = 1.5, 0.01, 2.5
_TAILS_WORKED_OUT = 30
_ROWS_FOR_A_QUANTILE = 8


@dataclass(frozen=True)
class Curve:
    """scale · F(numerator, denominator)."""

    scale: float
    numerator: float
    denominator: float

    def above(self, share: float) -> float:
        return self.scale * distributions.f_above(share, self.numerator, self.denominator)

    def share_above(self, values: np.ndarray) -> np.ndarray:
        """For values in falling order. Of many, a few are worked out and the rest are interpolated."""
        known = values[np.unique(np.geomspace(1, len(values), _TAILS_WORKED_OUT).round().astype(int) - 1)][::-1]
        shares = [distributions.f_tail(value / self.scale, self.numerator, self.denominator) for value in known]
        return np.asarray(np.exp(np.interp(np.log(values), np.log(known), np.log(np.maximum(shares, 1e-300)))))


@dataclass(frozen=True, eq=False)
class Sample:
    values: np.ndarray
    """In rising order."""
    shares: np.ndarray
    """Each value's weight. They total 1."""

    @cached_property
    def size(self) -> float:
        """The effective number of values."""
        return round(1 / float(self.shares @ self.shares), 6) if len(self.shares) else 0.0

    @cached_property
    def mean(self) -> float:
        return float(self.shares @ self.values)

    @cached_property
    def relative_variance(self) -> float:
        """The variance over the squared mean."""
        if self.mean <= 0 or self.size <= 1:
            return 0.0
        return float(self.shares @ (self.values / self.mean - 1) ** 2) * self.size / (self.size - 1)

    @cached_property
    def _ranks(self) -> np.ndarray:
        """The chance that one more value falls below each of these: i / (n + 1) without weights."""
        return (np.cumsum(self.shares) - self.shares / 2 + 0.5 / self.size) / (1 + 1 / self.size)

    def above(self, shares: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.interp(1 - shares, self._ranks, self.values))

    def share_above(self, limit: float) -> float:
        return float(self.shares[np.searchsorted(self.values, limit, side="right") :].sum())

    def up_to(self, largest: float) -> "Sample":
        count = np.searchsorted(self.values, largest, side="right")
        if count == len(self.values):
            return self
        return Sample(self.values[:count], self.shares[:count] / self.shares[:count].sum())

    @cached_property
    def largest_tame(self) -> float:
        """Anything larger is wild. The first pass ignores the top tenth, so that a spell of bad rows cannot hide."""
        largest_plausible = min(_largest_tame(self, fit_curve(self, 0.1, heaviest=True)), _foot_of_a_leap(self.values))
        return _largest_tame(self, fit_curve(self.up_to(largest_plausible), 0.025))

    @cached_property
    def tame(self) -> "Sample":
        return self.up_to(self.largest_tame)


def sample_of(values: np.ndarray, weights: np.ndarray | None = None) -> Sample:
    if weights is None:
        return Sample(np.sort(values), np.full(len(values), 1 / len(values)))
    order = np.argsort(values)
    return Sample(values[order], weights[order] / weights.sum())


def fit_curve(sample: Sample, ignored: float, heaviest: bool = False) -> Curve | None:
    """Fits all but the top share `ignored`. None if the values are too few, or too tied, to have a shape.

    The gaps between log quantiles do not depend on the scale, and are nearly independent gamma variables. So every
    shape on a grid has a likelihood. The chi-square is preferred unless the evidence is against it; with `heaviest`,
    it is the heaviest tail that the evidence allows.
    """
    count = np.count_nonzero(max(ignored, 2.5 / (sample.size + 1)) <= _SHARES_ABOVE)
    shares, quantiles = _SHARES_ABOVE[:count], sample.above(_SHARES_ABOVE[:count])
    if sample.size < _LEAST_ROWS_TO_FIT or quantiles[0] <= 0 or quantiles[-1] < quantiles[0] * (1 + 1e-6):
        return None
    expected = _log_quantiles()[:, :, :count]
    gaps, rows_between = np.diff(expected), -np.diff(shares) * min(sample.size, 2000)
    likelihoods = -(np.log(gaps) + np.diff(np.log(quantiles)) / gaps) @ rows_between
    by_tail = likelihoods.max(axis=1)
    tail = int(np.argmax(by_tail))
    if heaviest:
        tail = int(np.flatnonzero(by_tail > by_tail[tail] - 2 * _EVIDENCE_OF_HEAVY_TAIL)[-1])
    elif by_tail[tail] < by_tail[0] + _EVIDENCE_OF_HEAVY_TAIL:
        tail = 0
    body = int(np.argmax(likelihoods[tail]))
    scale = math.exp(np.mean(np.log(quantiles) - expected[tail, body]))
    return Curve(scale, float(_NUMERATORS[body]), float(_DENOMINATORS[tail]))


@lru_cache(maxsize=1)
def _log_quantiles() -> np.ndarray:
    """Of each F on the grid: denominators by numerators by shares."""
    return np.array([_log_quantiles_with(denominator) for denominator in _DENOMINATORS.tolist()])


def _log_quantiles_with(denominator: float) -> np.ndarray:
    """They come from summing the density of log F."""
    a, b = _NUMERATORS[:, None] / 2, denominator / 2
    steps = np.linspace(-3.6, 3.6, 161)
    # The points lie close together near the mode, and reach out to 18 standard deviations.
    sds = np.sqrt(1 / a + 1 / b)
    logs = sds * np.sinh(steps)
    density = np.exp(a * logs - (a + b) * np.log1p(np.expm1(logs) * (a / (a + b)))) * np.cosh(steps)
    below = np.cumsum(density, axis=1) - density / 2
    # Each curve rises from 0 to 1. Set one above another, they make a single curve, which is read in one go.
    floors = 2 * np.arange(len(a))[:, None]
    stacked = floors + below / below[:, -1:]
    return np.asarray(sds * np.sinh(np.interp(floors + 1 - _SHARES_ABOVE, stacked.ravel(), np.tile(steps, len(a)))))


def _largest_tame(sample: Sample, curve: Curve | None) -> float:
    """Benjamini and Hochberg's rule: a value is wild if the curve explains hardly any of those that are so large."""
    if curve is None:
        return math.inf
    count = min(len(sample.values) // 8 + 1, int(np.count_nonzero(sample.values > curve.above(0.01))))
    if not count:
        return math.inf
    falling, seen = sample.values[::-1][:count], np.cumsum(sample.shares[::-1][:count])
    # The curve is only an estimate, so each value is first drawn in towards the median, the more so for few rows.
    median = float(sample.above(0.5))
    drawn_in = median + (falling - median) / (_MARGIN + 25 / sample.size)
    wild = np.flatnonzero(curve.share_above(drawn_in) < _FALSE_DISCOVERIES * seen)
    return float(np.nextafter(falling[wild[-1]], 0)) if len(wild) else math.inf


def _foot_of_a_leap(rising: np.ndarray) -> float:
    """The value below the lowest leap, in the top tenth, that not even a heavy tail would make. Infinite if none.

    In a Pareto tail of index a, the kth largest value is r times the next with a chance of r to the power -ak.
    """
    falling = rising[::-1][: len(rising) // 10 + 1]
    if len(falling) < 2 or falling[-1] <= 0:
        return math.inf
    ratios, ranks = falling[:-1] / falling[1:], np.arange(1, len(falling))
    leaps = np.flatnonzero(ratios > np.maximum(_CHANCE_OF_A_LEAP ** (-1 / (_HEAVY_INDEX * ranks)), _LEAST_LEAP))
    return float(falling[leaps[-1] + 1]) if len(leaps) else math.inf


def chi_square_limit(sample: Sample, alpha: float) -> float:
    """Box's g chi-square(h), with the sample's mean and variance."""
    if sample.relative_variance < 1e-18:
        raise Undefined("every row is equally far from the model")
    # No sum of squared normals has under one degree of freedom.
    freedom = max(2 / sample.relative_variance, 1.0)
    return sample.mean * distributions.chi_square_above(alpha, freedom) / freedom


def quantile_limit(sample: Sample, alpha: float) -> float:
    """The sample's own quantile. Where too few values lie beyond that, the fitted curve extends a lower one."""
    anchor = max(alpha, _ROWS_FOR_A_QUANTILE / sample.size)
    # Rows that tie at the limit must all stay inside it, whatever their rounding.
    limit = float(sample.above(anchor)) * (1 + 1e-9)
    if limit <= 1e-9 * sample.mean:
        return chi_square_limit(sample, alpha)
    if anchor == alpha:
        return limit
    curve = fit_curve(sample, 0.01)
    return chi_square_limit(sample, alpha) if curve is None else limit * curve.above(alpha) / curve.above(anchor)


def misses_its_rate(sample: Sample, limit: float, alpha: float) -> bool:
    """Whether the share of values beyond the limit is further from alpha than chance allows."""
    share = min(sample.share_above(limit), 1)
    if sample.size < LEAST_ROWS_TO_TEST or abs(share - alpha) * sample.size <= 4:
        return False
    # The arcsine of a share's root has a standard error of 1 / (2 root n), whatever the share.
    difference = math.asin(math.sqrt(share)) - math.asin(math.sqrt(alpha))
    return abs(difference) * 2 * math.sqrt(sample.size) > SIGNIFICANT


def excess_kurtosis(sample: Sample, freedom: float, relative_variance: float) -> float:
    """Mardia's test: by how many standard errors fitted rows' squared distances vary more than normal rows' would."""
    if sample.size < _LEAST_ROWS_FOR_KURTOSIS or min(sample.relative_variance, relative_variance) <= 0:
        return 0.0
    return math.log(sample.relative_variance / relative_variance) / math.sqrt((2 + 4 / freedom) / sample.size)
