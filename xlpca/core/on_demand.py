"""The SVD of a matrix with thousands of rows and columns: every value now, and the vectors when they are asked for.

A report looks at a few of the vectors, and finding them all would take three times as long.
"""

from dataclasses import dataclass

import numpy as np

from xlpca.core import cross_products, lanczos
from xlpca.core.cross_products import EXACT, RESOLVED, count_from, lengths
from xlpca.core.tridiagonal import Tridiagonal
from xlpca.parallel import all_cores

_CLEAR_OF_THE_LARGE = 1e-12
"""Below this share of the first eigenvalue, a component's scores are spoilt by traces of the large components."""


@dataclass(frozen=True, eq=False)
class OnDemand:
    sizes: np.ndarray
    leading: np.ndarray
    """The vectors of the components that were taken out first."""
    rest: np.ndarray
    """The matrix without those components."""
    reduced: Tridiagonal

    def vectors(self, count: int) -> np.ndarray:
        if (more := count - self.leading.shape[1]) <= 0:
            return self.leading
        reduced = self.reduced
        with all_cores(self.rest.shape):
            if more <= count_from(RESOLVED, reduced.eigenvalues):
                found = reduced.vectors(0, more)
            else:
                every = reduced.vectors(0, self.rest.shape[1])
                found = cross_products.refined(self.rest, reduced.eigenvalues, every).all_vectors[:, :more]
            found -= self.leading @ (self.leading.T @ found)
        return np.hstack([self.leading, found])


def decompose(matrix: np.ndarray) -> OnDemand | None:
    """None if some value is so small that only all the vectors together can tell it from rounding."""
    if not lanczos.is_in_range(matrix):
        return None
    with all_cores(matrix.shape):
        # Squaring loses digits relative to the first eigenvalue. Without the few largest, few values need mending.
        leading = lanczos.outstanding(matrix)
        scores = matrix @ leading
        rest = np.matmul(scores, leading.T, out=np.empty_like(matrix))
        np.subtract(matrix, rest, out=rest)
        reduced, count = Tridiagonal(rest), min(matrix.shape) - leading.shape[1]
        largest = max(lengths(scores).max(initial=0) ** 2, reduced.eigenvalues[0])
        if reduced.eigenvalues[count - 1] <= _CLEAR_OF_THE_LARGE * largest:
            return None
        return OnDemand(np.append(lengths(scores), _sizes(rest, reduced, count)), leading, rest, reduced)


def _sizes(matrix: np.ndarray, reduced: Tridiagonal, count: int) -> np.ndarray:
    """The first `count`, as `cross_products.refined` finds them, but without the vectors of the large ones."""
    eigenvalues = reduced.eigenvalues
    exact, resolved = count_from(EXACT, eigenvalues), count_from(RESOLVED, eigenvalues)
    sizes = [np.sqrt(eigenvalues[:exact])]
    if exact < resolved:
        sizes.append(lengths(matrix @ reduced.separate_vectors(exact, resolved)))
    if resolved < count:
        sizes.append(cross_products.decompose(matrix @ reduced.vectors(resolved, len(eigenvalues))).sizes)
    return np.sort(np.concatenate(sizes))[::-1][:count]
