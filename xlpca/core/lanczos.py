"""The first few eigenvalues and vectors of X'X for a large X, by block Lanczos, with X'X never formed.

A block of starting vectors finds every copy of a repeated eigenvalue, where a single one may miss some.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlpca.core.cross_products import EXACT, RESOLVED, lengths
from xlpca.core.decomposition import Whole
from xlpca.parallel import all_cores

_BLOCK = 16
_FEW_STEPS, _MOST_STEPS = 6, 48
_ROUNDING = 2e-14  # A residual of this share of the first eigenvalue is as small as any method leaves.
_VALUE_IS_EXACT = 1e-7  # A residual, as a share of its eigenvalue, which is wrong only by about the square of that.


class _Estimates(NamedTuple):
    """Of the first `_BLOCK` components, largest first."""

    eigenvalues: np.ndarray
    vectors: np.ndarray
    residuals: np.ndarray
    """The length of X'X u - l u."""


def is_in_range(matrix: np.ndarray) -> bool:
    """Whether the fourth powers of its values, which residuals and LAPACK's inverse iteration come to, fit a double."""
    return bool(1e-30 < np.linalg.norm(matrix) < 1e30)


def outstanding(matrix: np.ndarray) -> np.ndarray:
    """The vectors of those first components that stand so far above the rest that a few steps find them exactly."""
    eigenvalues, vectors, residuals = next(_estimates(matrix))
    is_found = (residuals <= _ROUNDING * eigenvalues[0]) & (eigenvalues >= EXACT * eigenvalues[0])
    return vectors[:, np.logical_and.accumulate(is_found)]


def first(matrix: np.ndarray, count: int) -> Whole | None:
    """So many singular values with all their digits, and their vectors with about six. None if that cannot be done."""
    if not is_in_range(matrix):
        return None
    with all_cores(matrix.shape):
        for eigenvalues, vectors, residuals in _estimates(matrix):
            if np.all(residuals[:count] <= _VALUE_IS_EXACT * eigenvalues[:count]):
                is_resolved = eigenvalues[count - 1] >= RESOLVED * eigenvalues[0]
                return Whole(lengths(matrix @ vectors[:, :count]), vectors[:, :count]) if is_resolved else None
    return None


def _estimates(matrix: np.ndarray) -> Iterator[_Estimates]:
    """Better and better ones."""
    width, steps = matrix.shape[1], min(_MOST_STEPS, min(matrix.shape) // _BLOCK - 1)
    random = np.random.RandomState(0)
    # The basis, and X'X times it, lie in rows, so that memory is spent only on the steps that are taken.
    basis, images = np.empty((2, steps * _BLOCK, width))
    block = _orthonormal(random.standard_normal((_BLOCK, width)))
    for step in range(1, steps + 1):
        size = step * _BLOCK
        image = (matrix.T @ (matrix @ block.T)).T
        basis[size - _BLOCK : size], images[size - _BLOCK : size] = block, image
        known = basis[:size]
        if step % _FEW_STEPS == 0:
            eigenvalues, turns = np.linalg.eigh(images[:size] @ known.T)
            eigenvalues, turns = eigenvalues[::-1][:_BLOCK], turns[:, ::-1][:, :_BLOCK]
            vectors = known.T @ turns
            yield _Estimates(eigenvalues, vectors, lengths(images[:size].T @ turns - vectors * eigenvalues))
        # Where X has few different eigenvalues, nothing new may be left. Noise the size of rounding then leads on.
        noise = random.standard_normal(block.shape) * (np.finfo(float).eps * np.abs(image).max())
        block = _orthonormal(image - image @ known.T @ known + noise)
        block = _orthonormal(block - block @ known.T @ known)  # Rounding may have been magnified the first time.


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.linalg.qr(rows.T).Q.T)
