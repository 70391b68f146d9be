"""All the eigenvalues of a large X'X, and only those of its eigenvectors that are asked for.

LAPACK's eigensolvers first reduce the matrix to three diagonals. That is a third of their work, and all that the
eigenvalues need. Here the reduction is kept, so that vectors can be found from it later.
"""

import numpy as np
from scipy.linalg import blas, eigh_tridiagonal, eigvalsh_tridiagonal, lapack

_WORKSPACE = 64  # Numbers for each row, which lets LAPACK work in blocks.
_FEW = 0.1  # Of the vectors. More than this are quicker to find with all the rest.
_BATCH = 8


class Tridiagonal:
    def __init__(self, matrix: np.ndarray) -> None:
        """Of X'X, for this X."""
        size = matrix.shape[1]
        # The reduction leaves its reflections where X'X was. Behind a spare column, they lie as QR would leave them.
        room = np.zeros((size, size + 1), order="F")
        by_columns = matrix.flags.f_contiguous
        products = blas.dsyrk(
            1, matrix if by_columns else matrix.T, c=room[:, 1:], trans=by_columns, lower=True, overwrite_c=True
        )
        reduced, self._diagonal, self._beside, scales, _ = lapack.dsytrd(
            products, lower=True, lwork=_WORKSPACE * size, overwrite_a=True
        )
        room[:, 1:] = reduced  # This copies nothing, unless LAPACK was given a copy.
        self._reflections, self._scales = room[:, :-1], np.append(0, scales)
        self.eigenvalues: np.ndarray = eigvalsh_tridiagonal(self._diagonal, self._beside, lapack_driver="sterf")[::-1]
        """Largest first, as the vectors are."""

    def vectors(self, start: int, stop: int) -> np.ndarray:
        if stop - start > _FEW * len(self.eigenvalues):
            return self._among_all(start, stop)
        return self._by_inverse_iteration(start, stop, together=stop - start)

    def separate_vectors(self, start: int, stop: int) -> np.ndarray:
        """Quick however many there are, but where eigenvalues all but tie, their vectors may not be orthogonal."""
        return self._by_inverse_iteration(start, stop, together=_BATCH)

    def _among_all(self, start: int, stop: int) -> np.ndarray:
        try:
            _, rising = eigh_tridiagonal(self._diagonal, self._beside)
        except np.linalg.LinAlgError:  # The method of scipy before 1.16 can fail where hundreds of eigenvalues tie.
            _, rising = np.linalg.eigh(np.diag(self._diagonal) + np.diag(self._beside, -1))
        return self._reflected(rising[:, ::-1][:, start:stop])

    def _by_inverse_iteration(self, start: int, stop: int, together: int) -> np.ndarray:
        size, rising = len(self.eigenvalues), self.eigenvalues[start:stop][::-1]
        in_one_block = np.ones(size, int), np.full(size, size)
        found = np.empty((size, len(rising)), order="F")
        for first in range(0, len(rising), together):
            batch = slice(first, first + together)
            found[:, batch], failures = lapack.dstein(self._diagonal, self._beside, rising[batch], *in_one_block)
            if failures or not np.isfinite(found[:, batch]).all():
                return self._among_all(start, stop)
        return self._reflected(found[:, ::-1])

    def _reflected(self, vectors: np.ndarray) -> np.ndarray:
        """From the three diagonals' vectors to those of X'X."""
        workspace = _WORKSPACE * (vectors.shape[1] + 2 * _WORKSPACE)
        return np.asarray(lapack.dormqr("L", "N", self._reflections, self._scales, vectors, workspace)[0])
