"""The fit: the eigenvalues l and eigenvectors u of S or R, such that S u = l u."""

import numpy as np

from xlpca.core import basis, lanczos, svd
from xlpca.core.covariance import Covariance
from xlpca.core.decomposition import Decomposition
from xlpca.core.model import Method, Model

_FOUND_TOGETHER = 32  # Vectors. The first few are asked for one after another, and cost little more than one.


def fit(covariance: Covariance, method: Method, anchor: int | None = None) -> Model:
    """`anchor` is a variable that is to weigh positively on every component."""
    # If X is the centred data over the root of n - 1, then S = X'X, and X = P D U' gives S = U D² U'.
    # Working on X keeps the digits that forming S would lose. With each column over its SD, the same gives R.
    found = covariance.standardised_svd if method == "cor" else covariance.unstandardised_svd

    # There are min(n - 1, p) components. Those beyond the data's rank have no variance.
    varying = covariance.sds > 0
    eigenvalues = np.zeros(min(len(covariance.root), int(np.count_nonzero(varying))))
    eigenvalues[: len(found.sizes)] = found.sizes**2
    return Model(method, covariance.means, covariance.sds, eigenvalues, _Eigenvectors(found, varying, anchor))


class _Eigenvectors:
    """Gives the first so many, under the conventions that make them unique."""

    def __init__(self, decomposition: Decomposition, varying: np.ndarray, anchor: int | None) -> None:
        self._svd, self._varying, self._anchor = decomposition, varying, anchor
        self._found = np.zeros((len(varying), 0))

    def __call__(self, count: int) -> np.ndarray:
        if count > self._found.shape[1]:
            self._found = self._at_least(count)
        return self._found[:, :count]

    def _at_least(self, count: int) -> np.ndarray:
        rank, ties = len(self._svd.sizes), basis.ties(self._svd.sizes**2)
        wanted = max(count, _FOUND_TOGETHER, 2 * self._found.shape[1])
        vectors = self._svd.vectors(basis.end_of_tie(ties, min(wanted, rank)))
        if ties:  # Where eigenvalues are equal, any rotation of their vectors would do, so a convention picks one.
            vectors = vectors.copy()
            for tie in (tie for tie in ties if tie.stop <= vectors.shape[1]):
                vectors[:, tie] = basis.echelon(vectors[:, tie])
        if count > rank:
            vectors = np.hstack([vectors, basis.null_vectors(vectors, count - rank)])

        # A constant column has no weight in any component.
        eigenvectors = np.zeros((len(self._varying), vectors.shape[1]))
        eigenvectors[self._varying] = vectors
        eigenvectors *= basis.signs(eigenvectors, self._anchor)
        eigenvectors += 0.0  # This turns -0 into 0.
        return eigenvectors


def outline_on_covariances(covariance: Covariance, count: int) -> Model | None:
    """Enough of a very large table's PCA on covariances to set beside that on correlations, or None if `fit` must do.

    It has only the first `count` components, which are at most ten, and their vectors are rough.
    """
    if min(covariance.root.shape) <= svd.VERY_LARGE or (found := lanczos.first(covariance.root, count)) is None:
        return None
    sizes, vectors = found
    if basis.ties(sizes[:2] ** 2):
        return None
    return Model("cov", covariance.means, covariance.sds, sizes**2, vectors * basis.signs(vectors))
