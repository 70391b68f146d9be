"""The eigenvalues that chance alone gives a correlation matrix: the thresholds of parallel analysis."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np

_NORMAL_95 = 1.6448536269514722
_MOST_SIMULATED_CELLS = 2_500
_FEWEST_APPROXIMATED = 8


@lru_cache(maxsize=64)
def percentiles_95(freedom: int, variables: int, seed: int) -> np.ndarray:
    """Of each eigenvalue, largest first, for `freedom` + 1 rows of unrelated normal variables."""
    count = min(freedom, variables)
    if count >= _FEWEST_APPROXIMATED and count * variables > _MOST_SIMULATED_CELLS:
        return _approximate(freedom, variables)
    return _simulate(freedom, variables, seed)


def _simulate(freedom: int, variables: int, seed: int) -> np.ndarray:
    """Bartlett's decomposition draws the triangular factor of a random table, whatever its length."""
    height = min(freedom, variables)
    # Large tables need fewer draws, as their eigenvalues vary less.
    draws = int(np.clip(200_000 // (height * variables), 20, 1000))
    random = np.random.RandomState(seed % 2**32)  # The one generator whose stream numpy never changes.
    diagonal = np.arange(height)
    upper = np.triu(np.ones((height, variables), dtype=bool), 1)
    batch = max(1, min(draws, 2_000_000 // upper.size))
    eigenvalues = []
    for _ in range(0, draws, batch):
        factors = np.zeros((batch, height, variables))
        factors[:, upper] = random.standard_normal((batch, np.count_nonzero(upper)))
        factors[:, diagonal, diagonal] = np.sqrt(random.chisquare(freedom - diagonal, (batch, height)))
        factors /= np.linalg.norm(factors, axis=1, keepdims=True)
        eigenvalues.append(np.linalg.eigvalsh(factors @ factors.transpose(0, 2, 1)))
    ordered = np.sort(np.vstack(eigenvalues), axis=0)
    return ordered[int(0.95 * (len(ordered) - 1) + 0.5), ::-1]


def _approximate(freedom: int, variables: int) -> np.ndarray:
    """Marchenko and Pastur's law places each eigenvalue, and each scatters by a known part of the gap to the next."""
    count = min(freedom, variables)
    # Half a row and half a column less is the usual correction for a table of finite size.
    short, long = count - 0.5, max(freedom, variables) - 0.5
    angles = np.linspace(0, np.pi, 20 * count + 2001)
    values = short + long + 2 * np.sqrt(short * long) * np.cos(angles)
    middles = (angles[1:] + angles[:-1]) / 2
    density = np.sin(middles) ** 2 / (short + long + 2 * np.sqrt(short * long) * np.cos(middles))
    above = short * np.append(0, np.cumsum(density)) / density.sum()

    # On average k - 3/4 eigenvalues lie above the mean of the kth. The variance of that count grows as its
    # logarithm; the constant makes the first eigenvalue's scatter that of Tracy and Widom's law.
    ranks = np.arange(count) + 0.25
    means = np.interp(ranks, above, values)
    gaps = (np.interp(ranks - 0.01, above, values) - np.interp(ranks + 0.01, above, values)) / 0.02
    scatter = gaps * np.sqrt(np.log(np.minimum(ranks, ranks[::-1])) / np.pi**2 + 0.32)

    # So far these are the eigenvalues of sums of squares. Those of correlations have a fixed sum, which takes away
    # the scatter that they all share.
    relative_scatter = np.sqrt(np.maximum((scatter / means) ** 2 - 2 / (freedom * variables), 0))
    means = _as_correlations(means, relative_scatter, freedom, variables)
    return np.asarray(means * (1 + _NORMAL_95 * relative_scatter))


def _as_correlations(means: np.ndarray, relative_scatter: np.ndarray, freedom: int, variables: int) -> np.ndarray:
    """Raises the means to the power near 1 that gives them the known sum of squares of random correlations."""
    expected_squares = variables + variables * (variables - 1) / freedom
    powers = np.linspace(0.8, 1.1, 301)

    def raised(power: float) -> np.ndarray:
        values = (means / means.mean()) ** power
        return np.asarray(values * (variables / values.sum()))

    def excess(power: float) -> float:
        return float(raised(power) ** 2 @ (1 + relative_scatter**2)) - expected_squares

    # The sum of squares grows with the power.
    above = bisect_left(powers.tolist(), 0.0, key=excess)
    return raised(min(powers[max(above - 1, 0) : above + 1].tolist(), key=lambda power: abs(excess(power))))
