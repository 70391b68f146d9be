"""The conventions that make eigenvectors unique: their signs, and a fixed basis where eigenvalues tie."""

from itertools import pairwise

import numpy as np

_TIE = 1e-9  # Relative to the eigenvalues' own size.
_ZERO = 1e-8  # For entries of unit vectors.
_PANEL = 64  # Coordinates dealt with at a time, so that most of the work is in products of matrices.


def ties(eigenvalues: np.ndarray) -> list[range]:
    """The runs of two or more equal values among eigenvalues in falling order."""
    differs = eigenvalues[1:] < eigenvalues[:-1] * (1 - _TIE)
    if differs.all():
        return []
    edges = [0, *(np.flatnonzero(differs) + 1).tolist(), len(eigenvalues)]
    return [range(start, stop) for start, stop in pairwise(edges) if stop - start > 1]


def end_of_tie(runs: list[range], count: int) -> int:
    """`count`, or more if the first so many components would split one of these ties."""
    return next((tie.stop for tie in runs if tie.start < count < tie.stop), count)


def echelon(vectors: np.ndarray) -> np.ndarray:
    """The one orthonormal basis of the same space in which each vector ends in more zeros than the next."""
    free = vectors[::-1].copy()
    found = []
    for start in range(0, len(free), _PANEL):
        # Only one new vector may use each coordinate. The ones still to come are made orthogonal to it.
        coordinates, directions = _new_directions(free[start : start + _PANEL])
        panel = free @ directions
        panel[np.arange(len(free))[:, None] < start + coordinates] = 0
        free[start:] -= panel[start:] @ directions.T
        found.append(panel)
    return np.hstack(found)[::-1, ::-1]


def _new_directions(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are independent of those before them, and as columns the direction that each adds."""
    rest, independent = rows.copy(), []
    for n, row in enumerate(rest):
        if (length := np.linalg.norm(row)) > _ZERO:
            independent.append(n)
            rest[n + 1 :] -= np.outer(rest[n + 1 :] @ row, row / length**2)
    return np.array(independent, int), np.linalg.qr(rest[independent].T).Q


def null_vectors(vectors: np.ndarray, count: int) -> np.ndarray:
    """The first `count` vectors of the echelon basis of all that is orthogonal to `vectors`."""
    # They lie within this many leading coordinates, which spares wide data a huge factorisation.
    leading = vectors[: vectors.shape[1] + count]
    directions, triangle = np.linalg.qr(leading, mode="complete")
    rank = vectors.shape[1]
    if np.abs(np.diag(triangle)).min() < 1e-6:  # Cut short, they may depend on each other, which only an SVD can tell.
        directions, sizes, _ = np.linalg.svd(leading)
        rank = int(np.count_nonzero(sizes > 1e-13))
    found = np.zeros((len(vectors), count))
    found[: len(leading)] = echelon(directions[:, rank:])[:, :count]
    # A weight that is only rounding still matters on a huge variable, so project it away.
    return found - vectors @ (vectors.T @ found)


def signs(vectors: np.ndarray, anchor: int | None = None) -> np.ndarray:
    """1 or -1 for each column: what makes its sum positive, or failing that its first non-zero entry.

    With `anchor`, that entry decides wherever it is not zero.
    """
    sizes = np.abs(vectors)
    zero = _ZERO * sizes.max(axis=0)
    deciding = vectors.sum(axis=0)
    balanced = np.abs(deciding) <= zero
    if np.count_nonzero(balanced):
        first = vectors[np.argmax(sizes > zero, axis=0), np.arange(vectors.shape[1])]
        deciding = np.where(balanced, first, deciding)
    if anchor is not None:
        deciding = np.where(sizes[anchor] > zero * _ZERO**0.5, vectors[anchor], deciding)
    return np.where(deciding < 0, -1.0, 1.0)
