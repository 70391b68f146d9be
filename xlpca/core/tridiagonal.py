"""All the eigenvalues of a large symmetric matrix, and only those of its eigenvectors that are asked for.

LAPACK's eigensolvers first reduce the matrix to three diagonals. That is a third of their work, and all that the
eigenvalues need. Here the reduction is kept, so that vectors can be found from it later.
"""

import numpy as np
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal, lapack

_WORKSPACE = 64  # Numbers for each row, which lets LAPACK work in blocks.
_FEW = 0.1  # Of the vectors. More than this are quicker to find with all the rest.
_BATCH = 8


class Tridiagonal:
    def __init__(self, symmetric: np.ndarray) -> None:
        """The matrix is overwritten."""
        by_columns = symmetric if symmetric.flags.f_contiguous else symmetric.T
        reduced, self._diagonal, self._beside, self._scales, _ = lapack.dsytrd(
            by_columns, lower=True, lwork=_WORKSPACE * len(symmetric), overwrite_a=True
        )
        self._reflections = np.asfortranarray(reduced[1:, :-1])
        self.eigenvalues: np.ndarray = eigvalsh_tridiagonal(self._diagonal, self._beside, lapack_driver="sterf")[::-1]
        """Largest first, as the vectors are."""

    def vectors(self, start: int, stop: int) -> np.ndarray:
        if stop - start > _FEW * len(self.eigenvalues):
            return self._among_all(start, stop)
        return self._by_inverse_iteration(start, stop, together=stop - start)

    def separate_vectors(self, start: int, stop: int) -> np.ndarray:
        """Quick however many there are, as the vectors of all but equal eigenvalues are not made orthogonal."""
        return self._by_inverse_iteration(start, stop, together=_BATCH)

    def _among_all(self, start: int, stop: int) -> np.ndarray:
        _, rising = eigh_tridiagonal(self._diagonal, self._beside)
        return self._reflected(rising[:, ::-1][:, start:stop])

    def _by_inverse_iteration(self, start: int, stop: int, together: int) -> np.ndarray:
        size, rising = len(self.eigenvalues), self.eigenvalues[start:stop][::-1]
        in_one_block = np.ones(size, int), np.full(size, size)
        found = np.empty((size, len(rising)), order="F")
        for first in range(0, len(rising), together):
            batch = slice(first, first + together)
            found[:, batch], failures = lapack.dstein(self._diagonal, self._beside, rising[batch], *in_one_block)
            if failures:
                return self._among_all(start, stop)
        return self._reflected(found[:, ::-1])

    def _reflected(self, vectors: np.ndarray) -> np.ndarray:
        """From the three diagonals' vectors to the matrix's own. The reflections leave the first row alone."""
        workspace = _WORKSPACE * (vectors.shape[1] + 2 * _WORKSPACE)
        vectors[1:] = lapack.dormqr("L", "N", self._reflections, self._scales, vectors[1:], workspace)[0]
        return np.asfortranarray(vectors)
