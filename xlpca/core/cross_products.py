"""The SVD of a large matrix X by way of X'X, which is several times as fast.

Squaring loses the digits of small singular values. They are won back from X itself.
"""

import numpy as np

from xlpca.core.decomposition import Decomposition, Whole
from xlpca.parallel import all_cores

# These are shares of the first eigenvalue of X'X.
EXACT = 1e-4
"""Eigenvalues of at least this share are good to twelve digits."""
RESOLVED = 1e-6
"""Those of at least this share have vectors good to ten."""


def count_from(share: float, eigenvalues: np.ndarray) -> int:
    """How many of them are at least that share of the first."""
    return int(np.count_nonzero(eigenvalues >= share * eigenvalues[0]))


def lengths(columns: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns)))


def decompose(matrix: np.ndarray) -> Whole:
    """There is a value for each column, so those past the number of rows are only rounding."""
    with all_cores(matrix.shape):
        eigenvalues, vectors = np.linalg.eigh(matrix.T @ matrix)
        return refined(matrix, eigenvalues[::-1], np.asfortranarray(vectors[:, ::-1]))


def refined(matrix: np.ndarray, eigenvalues: np.ndarray, vectors: np.ndarray) -> Whole:
    """From all the eigenvalues and vectors of X'X. The vectors are overwritten."""
    exact, resolved = count_from(EXACT, eigenvalues), count_from(RESOLVED, eigenvalues)
    # The length of a score is wrong only by the square of its vector's error.
    scores = matrix @ vectors[:, exact:]
    sizes = np.append(np.sqrt(eigenvalues[:exact]), lengths(scores))
    if resolved < len(eigenvalues):
        # The small components are mixed up. Cleared of the large ones, their scores are decomposed afresh.
        large, small, scores = vectors[:, :resolved], vectors[:, resolved:], scores[:, resolved - exact :]
        overlap = large.T @ (matrix.T @ scores) / eigenvalues[:resolved, None]
        correction = large @ overlap
        sizes[resolved:], turn = decompose(scores - matrix @ correction)
        large += small @ overlap.T
        small[:] = (small - correction) @ turn
    order = np.argsort(-sizes, kind="stable")
    return Whole(sizes[order], vectors[:, order])


class FromLeftVectors:
    """The SVD of a wide matrix, whose X X' is far smaller than its X'X. If X = P D U', then X'P = U D."""

    def __init__(self, matrix: np.ndarray, of_transpose: Decomposition) -> None:
        self._matrix, self._of_transpose, self.sizes = matrix, of_transpose, of_transpose.sizes

    def vectors(self, count: int) -> np.ndarray:
        left = self._of_transpose.vectors(count)[:, :count]
        exact = min(count_from(EXACT, self.sizes**2), count)
        with all_cores(self._matrix.shape):
            vectors = (left.T @ self._matrix).T
            large, small = vectors[:, :exact], vectors[:, exact:]
            large /= self.sizes[:exact]
            if exact < count:
                # A trace of a large component in a small one's left vector has been magnified, and is taken out.
                small[:] = np.linalg.qr(small - large @ (large.T @ small)).Q
        return np.asarray(vectors)
