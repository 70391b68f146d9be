"""Polychoric correlations: those of the normal variables that answers on a scale are taken to be cut from.

Olsson's two steps (1979): the thresholds from each item's margin, then each pair's correlation by maximum likelihood.
"""

from dataclasses import dataclass

import numpy as np

from xlpca import parallel, progress

MOST_LEVELS = 11
"""A scale from 0 to 10. With more, answers are as good as measurements."""
_PAIRS_AT_ONCE = 2000
_MOST_STEPS = 60
_FAR = 9.0  # No normal variable is found beyond this many standard deviations.
_LOST_IN_ROUNDING = 1e-10
_LEAST_CHANCE = 1e-300
_STEEP = 1000.0
_LEAST_EIGENVALUE = 1e-10


@dataclass(frozen=True, eq=False)
class Polychoric:
    matrix: np.ndarray
    """A constant column has zeros, on the diagonal too."""
    smoothed: bool
    """Whether the pairs' correlations had to be adjusted to make a positive definite matrix."""
    perfect_pairs: list[tuple[int, int]]
    """Pairs whose answers never go opposite ways, or never the same way. They get 1 or -1, however rare the answers."""


def levels(rows: np.ndarray) -> list[int]:
    """How many different values each column has."""
    return (1 + np.count_nonzero(np.diff(np.sort(rows, axis=0), axis=0), axis=0)).tolist()


def correlations(rows: np.ndarray, weights: np.ndarray | None = None) -> Polychoric:
    """`rows` are complete. Only the order of each column's values matters."""
    codes = np.array([np.unique(column, return_inverse=True)[1] for column in rows.T])
    varying, size = np.flatnonzero(codes.any(axis=1)), int(codes.max()) + 1
    first, second = (varying[side] for side in np.triu_indices(len(varying), 1))
    scaled = codes * size

    def estimate(start: int) -> np.ndarray:
        batch = slice(start, start + _PAIRS_AT_ONCE)
        pairs = zip(first[batch].tolist(), second[batch].tolist(), strict=True)
        counts = np.array([np.bincount(scaled[i] + codes[j], weights, size**2) for i, j in pairs])
        return _estimate((counts / counts.sum(axis=1, keepdims=True)).reshape(-1, size, size))

    estimates, starts = np.empty(len(first)), range(0, len(first), _PAIRS_AT_ONCE)
    for start, found in zip(starts, parallel.in_order(estimate, starts), strict=True):
        estimates[start : start + _PAIRS_AT_ONCE] = found
        if start:
            progress.report("estimating the correlations", start / len(first))

    matrix = np.zeros((len(codes), len(codes)))
    matrix[first, second] = matrix[second, first] = estimates
    matrix[varying, varying] = 1
    among_varying = np.ix_(varying, varying)
    smoothed = bool(len(varying) and np.linalg.eigvalsh(matrix[among_varying])[0] < _LEAST_EIGENVALUE)
    if smoothed:
        matrix[among_varying] = _positive_definite(matrix[among_varying])
    perfect = np.abs(estimates) == 1
    return Polychoric(matrix, smoothed, list(zip(first[perfect].tolist(), second[perfect].tolist(), strict=True)))


def _positive_definite(matrix: np.ndarray) -> np.ndarray:
    """Raises the eigenvalues that are not positive, and scales the diagonal back to 1."""
    eigenvalues, vectors = np.linalg.eigh(matrix)
    root = vectors * np.sqrt(np.maximum(eigenvalues, _LEAST_EIGENVALUE))
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    return root @ root.T


def _estimate(tables: np.ndarray) -> np.ndarray:
    """For each table of shares, the correlation at which the slope of the log-likelihood is 0."""
    from scipy.special import ndtri

    down, across = (
        np.clip(ndtri(np.minimum(np.cumsum(tables.sum(axis=axis), axis=1)[:, :-1], 1)), -_FAR, _FAR) for axis in (2, 1)
    )
    estimates = _never_opposed(tables).astype(float) - _never_opposed(tables[:, ::-1])
    pairs = np.flatnonzero(estimates == 0)
    # The secant method, kept within bounds that hold the root. The first step takes the curvature to be 1.
    low, high = np.full(len(pairs), -1.0), np.full(len(pairs), 1.0)
    now, curvature = np.zeros(len(pairs)), np.ones(len(pairs))
    slope = _likelihood_slopes(tables[pairs], down[pairs], across[pairs], now)
    for _ in range(_MOST_STEPS):
        low, high = np.where(slope > 0, now, low), np.where(slope < 0, now, high)
        aim = now + slope / np.where(curvature > 0, curvature, np.nan)
        estimates[pairs] = aim = np.where((low <= aim) & (aim <= high) & (np.abs(aim) < 1), aim, (low + high) / 2)
        moving = np.abs(aim - now) > 1e-9
        if not moving.any():
            break
        pairs, low, high, before, now, earlier = (each[moving] for each in (pairs, low, high, now, aim, slope))
        slope = _likelihood_slopes(tables[pairs], down[pairs], across[pairs], now)
        curvature = (earlier - slope) / (now - before)
    return estimates


def _never_opposed(tables: np.ndarray) -> np.ndarray:
    """Whether no filled cell has another below it and to its left. A correlation of 1 then fits the table exactly."""
    filled = tables > 0
    at_or_below = np.logical_or.accumulate(filled[:, ::-1], axis=1)[:, ::-1]
    and_to_the_left = np.logical_or.accumulate(at_or_below, axis=2)
    return np.asarray(~np.any(filled[:, :-1, 1:] & and_to_the_left[:, 1:, :-1], axis=(1, 2)))


def _likelihood_slopes(tables: np.ndarray, down: np.ndarray, across: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    h, k, r = down[:, :, None], across[:, None, :], correlation[:, None, None]
    independent = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True)
    chances = independent + _by_cell(_dependence(h, k, r))
    stray = (tables > 0) & (chances < _LOST_IN_ROUNDING) & (r != 0)
    if (pairs := stray.any(axis=(1, 2))).any():
        chances[stray] = _far_chances(h[pairs], k[pairs], r[pairs])[stray[pairs]]
    slopes = np.where(tables > 0, _chance_slopes(h, k, r), 0) / np.maximum(chances, _LEAST_CHANCE)
    # A correlation that makes a given answer impossible is too strong.
    too_strong = np.any(stray & (chances < _LEAST_CHANCE), axis=(1, 2))
    return np.where(too_strong, -_STEEP * np.sign(correlation), np.sum(tables * slopes, axis=(1, 2)))


def _chance_slopes(h: np.ndarray, k: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The derivative of the bivariate normal distribution with respect to its correlation is its density."""
    return _by_cell(np.exp(-(h * h - 2 * r * h * k + k * k) / (2 * (1 - r * r))) / (2 * np.pi * np.sqrt(1 - r * r)))


def _far_chances(h: np.ndarray, k: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The tiny chances of cells far from the diagonal. They are 0 at a perfect correlation, so integrate from there."""
    nodes, weights = np.polynomial.legendre.leggauss(48)
    half = (np.sign(r) - r) / 2
    terms = (weight * _chance_slopes(h, k, r + half * (node + 1)) for node, weight in zip(nodes, weights, strict=True))
    return -half * sum(terms)


def _dependence(h: np.ndarray, k: np.ndarray, r: np.ndarray) -> np.ndarray:
    """P(X < h, Y < k) at correlation r, less what it is at 0. By Owen's T function (1956)."""
    from scipy.special import ndtr, owens_t

    h, k = (np.where(threshold == 0, 1e-15, threshold) for threshold in (h, k))
    root = np.sqrt(1 - r * r)
    joint = (ndtr(h) + ndtr(k)) / 2 - owens_t(h, (k - r * h) / (h * root)) - owens_t(k, (h - r * k) / (k * root))
    return np.asarray(joint - np.where(h * k < 0, 0.5, 0) - ndtr(h) * ndtr(k))


def _by_cell(at_corners: np.ndarray) -> np.ndarray:
    """From a function's values at the inner corners of a table to its mass in each cell. It is 0 along the edges."""
    return np.diff(np.diff(at_corners, axis=1, prepend=0, append=0), axis=2, prepend=0, append=0)
