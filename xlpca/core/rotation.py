"""Rotating the kept components. Varimax, quartimax and equamax keep them uncorrelated; promax and oblimin do not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlpca.core import basis
from xlpca.core.model import Model

OBLIQUE = ("promax", "oblimin")
_PROMAX_POWER = 4
_MOST_SWEEPS = 5000
_MOST_STEPS = 5000
_MOST_HALVINGS = 40


@dataclass(frozen=True, eq=False)
class Rotation:
    loadings: np.ndarray
    """After an oblique rotation these are the pattern: regression weights, not correlations."""
    score_weights: np.ndarray
    """Centred rows times these give the rotated scores, with variance 1."""
    correlations: np.ndarray
    """Between the rotated components."""
    proportions: np.ndarray
    oblique: bool

    @property
    def structure(self) -> np.ndarray:
        """The correlations between the variables and the rotated components."""
        return self.loadings @ self.correlations


def rotate(kept: Model, method: str, anchor: int | None = None) -> Rotation:
    """The rotated components come largest first, and are signed by the same rule as eigenvectors."""
    kept = kept.first(kept.rank)
    loadings, vectors = kept.loadings, kept.scaled_vectors("v")
    turn = rotation_matrix(loadings, method)
    pattern = vectors @ turn
    proportions = np.diag(np.linalg.solve(turn.T @ turn, pattern.T @ pattern)) / kept.variances.sum()

    # Equal variances go by where their largest loading stands, so that rounding cannot swap them.
    leaders = np.argmax(np.round(np.abs(loadings @ turn), 6), axis=0)
    order = np.lexsort((leaders, -np.round(proportions, 7)))
    turn = turn[:, order] * basis.signs(loadings @ turn[:, order], anchor)
    inverse = np.linalg.inv(turn)
    return Rotation(
        loadings=loadings @ turn,
        score_weights=kept.scaled_vectors("w") @ inverse.T,
        correlations=inverse @ inverse.T,
        proportions=proportions[order],
        oblique=method in OBLIQUE,
    )


def rotation_matrix(loadings: np.ndarray, method: str, precision: float = 1e-11) -> np.ndarray:
    """What the loadings are multiplied by. Kaiser's normalisation gives every variable an equal say in it."""
    lengths = np.linalg.norm(loadings, axis=1)
    shared = lengths > 1e-10
    normalised = loadings[shared] / lengths[shared, None]
    gamma = {"quartimax": 0.0, "equamax": loadings.shape[1] / 2}.get(method, 1.0)
    turn = _orthomax(normalised, gamma, precision)
    if method == "promax":
        return turn @ _promax(loadings @ turn)
    if method == "oblimin":
        return _oblimin(normalised, turn, precision)
    return turn


def _orthomax(loadings: np.ndarray, gamma: float, precision: float) -> np.ndarray:
    """Kaiser's plane rotations. Each goes to its plane's best angle, so none stalls at a saddle.

    `gamma` says how much to favour components of equal size: 0 is quartimax, 1 varimax, and half their number equamax.
    """
    variables, count = loadings.shape
    # The identity is turned along with the loadings, and so becomes the rotation matrix.
    stack = np.vstack([loadings, np.eye(count)])
    rounds = list(_disjoint_pairs(count))
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for first, second in rounds:
            # With a pair of columns as complex numbers, a rotation is a product.
            plane = stack[:, first] + 1j * stack[:, second]
            squares = plane[:variables] ** 2
            pull = np.sum(squares**2, axis=0) - gamma * np.sum(squares, axis=0) ** 2 / variables
            angles = np.where(np.abs(pull) > 1e-12, np.angle(pull) / 4, 0)
            plane *= np.exp(-1j * angles)
            stack[:, first], stack[:, second] = plane.real, plane.imag
            largest = max(largest, np.abs(angles).max())
        if largest < precision:
            break
    return stack[variables:]


def _disjoint_pairs(count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Every pair once, in rounds whose pairs share no column and so can turn together."""
    first, second = np.triu_indices(count, 1)
    for total in range(count):
        chosen = (first + second) % count == total
        if chosen.any():
            yield first[chosen], second[chosen]


def _promax(varimax: np.ndarray) -> np.ndarray:
    """Hendrickson and White's step, as in R's stats::promax: aim at the loadings raised to a power."""
    turn = np.linalg.lstsq(varimax, varimax * np.abs(varimax) ** (_PROMAX_POWER - 1))[0]
    return turn * np.linalg.norm(np.linalg.inv(turn), axis=1)


@dataclass(frozen=True, eq=False)
class _Axes:
    """Oblique axes of length 1, with their quartimin criterion and its slope along the ways that keep that length."""

    directions: np.ndarray
    criterion: float
    slope: np.ndarray


def _oblimin(loadings: np.ndarray, varimax: np.ndarray, precision: float) -> np.ndarray:
    """Direct oblimin with delta 0. It can have several minima, so the better of two starts is taken."""
    ends = [_descend(loadings, start, precision) for start in (varimax, np.eye(len(varimax)))]
    best = ends[1] if ends[1].criterion < ends[0].criterion - 1e-9 else ends[0]
    return np.linalg.inv(best.directions).T


def _quartimin(loadings: np.ndarray, directions: np.ndarray) -> _Axes:
    """The criterion is small when each variable loads on one component alone."""
    directions = directions / np.linalg.norm(directions, axis=0)
    inverse = np.linalg.inv(directions)
    pattern = inverse @ loadings.T  # Transposed, as numpy is quickest along long rows.
    squares = pattern**2
    elsewhere = squares.sum(axis=0) - squares
    gradient = -(pattern @ (pattern * elsewhere).T @ inverse).T / len(loadings)
    slope = gradient - directions * np.sum(directions * gradient, axis=0)
    return _Axes(directions, float(np.vdot(squares, elsewhere)) / (4 * len(loadings)), slope)


def _descend(loadings: np.ndarray, start: np.ndarray, precision: float) -> _Axes:
    """Jennrich's gradient projection (2002), with Barzilai and Borwein's length of step."""
    axes, step = _quartimin(loadings, start), 1.0
    for _ in range(_MOST_STEPS):
        steepness = float(np.vdot(axes.slope, axes.slope))
        if steepness < precision**2:
            break
        step = min(step, 0.3 / steepness**0.5)  # A long jump could land by another minimum.
        for _ in range(_MOST_HALVINGS):
            tried = _quartimin(loadings, axes.directions - step * axes.slope)
            # Close to the minimum the criterion changes by less than its rounding, while the slope still guides.
            if tried.criterion <= axes.criterion - 1e-4 * step * steepness + 1e-15:
                break
            step /= 2
        moved, bent = tried.directions - axes.directions, tried.slope - axes.slope
        curvature = float(np.vdot(moved, bent))
        step = curvature / float(np.vdot(bent, bent)) if curvature > 0 else 2 * step
        axes = tried
    return axes
