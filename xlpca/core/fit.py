"""The fit: the eigenvalues l and eigenvectors u of S or R, such that S u = l u."""

import numpy as np

from xlpca.core import basis, cross_products
from xlpca.core.covariance import Covariance
from xlpca.core.decomposition import Decomposition
from xlpca.core.model import Method, Model

_FOUND_TOGETHER = 32  # Vectors. The first few are asked for one after another, and cost little more than one.


def fit(covariance: Covariance, method: Method, anchor: int | None = None) -> Model:
    """`anchor` is a variable that is to weigh positively on every component."""
    # If X is the centred data over the root of n - 1, then S = X'X, and X = P D U' gives S = U D² U'.
    # Working on X keeps the digits that forming S would lose. With each column over its SD, the same gives R.
    svd = covariance.standardised_svd if method == "cor" else covariance.unstandardised_svd
    eigenvectors = _Eigenvectors(svd, covariance.sds > 0, anchor)
    return Model(method, covariance.means, covariance.sds, _eigenvalues(covariance, svd.sizes), eigenvectors)


def _eigenvalues(covariance: Covariance, sizes: np.ndarray) -> np.ndarray:
    """There are min(n - 1, p) components. Those beyond the data's rank have no variance."""
    eigenvalues = np.zeros(min(len(covariance.root), int(np.count_nonzero(covariance.sds))))
    eigenvalues[: len(sizes)] = sizes**2
    return eigenvalues


class _Eigenvectors:
    """Gives the first so many, under the conventions that make them unique."""

    def __init__(self, svd: Decomposition, varying: np.ndarray, anchor: int | None) -> None:
        self._svd, self._varying, self._anchor = svd, varying, anchor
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


def outline_on_covariances(covariance: Covariance, leading: int) -> Model | None:
    """Enough of a large table's PCA on covariances to set beside that on correlations, or None if `fit` must do.

    It has only the first eigenvector. The eigenvalues after the `leading` ones are exact only relative to the first,
    which is enough for the rules that count components.
    """
    if min(covariance.root.shape) <= cross_products.ON_DEMAND_ABOVE:
        return None
    rank = len(covariance.standardised_svd.sizes)
    found = cross_products.outline(covariance.root, covariance.matrix, leading) if rank >= leading else None
    if found is None or basis.ties(found.sizes[:2] ** 2):
        return None
    eigenvalues, first = _eigenvalues(covariance, found.sizes[:rank]), found.all_vectors[:, :1]
    return Model("cov", covariance.means, covariance.sds, eigenvalues, first * basis.signs(first))
