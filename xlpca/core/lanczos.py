"""The first few eigenvalues and vectors of X'X for a large X, by block Lanczos, with X'X never formed.

A block of starting vectors finds every copy of a repeated eigenvalue, where a single one may miss some.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlpca.core.cross_products import EXACT, RESOLVED, lengths
from xlpca.core.decomposition import Whole
from xlpca.startup import all_cores

_BLOCK = 16
_FEW_STEPS, _MOST_STEPS = 6, 48
_ROUNDING = 1e-14  # A residual of this share of the first eigenvalue is as small as any method leaves.
_VALUE_IS_EXACT = 1e-7  # A residual, as a share of its eigenvalue, which is wrong only by about the square of that.


class _Estimates(NamedTuple):
    """Of the first `_BLOCK` components, largest first."""

    eigenvalues: np.ndarray
    vectors: np.ndarray
    residuals: np.ndarray
    """The length of X'X u - l u."""


def outstanding(matrix: np.ndarray) -> np.ndarray:
    """The vectors of those first components that stand so far above the rest that a few steps find them exactly."""
    eigenvalues, vectors, residuals = next(_estimates(matrix))
    is_found = (residuals <= _ROUNDING * eigenvalues[0]) & (eigenvalues >= EXACT * eigenvalues[0])
    return vectors[:, np.logical_and.accumulate(is_found)]


def first(matrix: np.ndarray, count: int) -> Whole | None:
    """So many singular values with all their digits, and their vectors with about six. None if that cannot be done."""
    with all_cores(matrix.shape):
        for eigenvalues, vectors, residuals in _estimates(matrix):
            if np.all(residuals[:count] <= _VALUE_IS_EXACT * eigenvalues[:count]):
                is_resolved = eigenvalues[count - 1] >= RESOLVED * eigenvalues[0]
                return Whole(lengths(matrix @ vectors[:, :count]), vectors[:, :count]) if is_resolved else None
    return None


def _estimates(matrix: np.ndarray) -> Iterator[_Estimates]:
    """Better and better ones."""
    width, steps = matrix.shape[1], min(_MOST_STEPS, min(matrix.shape) // _BLOCK - 1)
    # The basis lies in rows, so that memory is spent only on the steps that are taken.
    basis, projected = np.empty((steps * _BLOCK, width)), np.zeros((steps * _BLOCK, steps * _BLOCK))
    block = _orthonormal(np.random.RandomState(0).standard_normal((_BLOCK, width)))
    for step in range(1, steps + 1):
        size = step * _BLOCK
        basis[size - _BLOCK : size] = block
        known, image = basis[:size], (matrix.T @ (matrix @ block.T)).T
        projected[size - _BLOCK : size, :size] = overlaps = image @ known.T
        new = image - overlaps @ known
        # Where little is new, the rounding that is left has been magnified, so it is cleared a second time.
        block = _orthonormal(new)
        block = _orthonormal(block - block @ known.T @ known)
        if step % _FEW_STEPS == 0:
            eigenvalues, turns = np.linalg.eigh(projected[:size, :size])
            eigenvalues, turns = eigenvalues[::-1][:_BLOCK], turns[:, ::-1][:, :_BLOCK].T
            yield _Estimates(eigenvalues, (turns @ known).T, np.linalg.norm(turns[:, -_BLOCK:] @ new, axis=1))


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.linalg.qr(rows.T).Q.T)
