"""Singular values and right singular vectors, by the quickest method that keeps each value's own digits."""

import numpy as np

from xlpca import progress
from xlpca.core import cross_products
from xlpca.core.decomposition import Decomposition, Whole, whole
from xlpca.parallel import all_cores

EPSILON = float(np.finfo(float).eps)
_LARGE = 300
"""Rows and columns, beyond which it pays to go by way of the cross-products."""
VERY_LARGE = 1_000
"""Beyond this it pays to find only what is needed. With fewer, finding everything is quicker than importing scipy."""
_LAPACK_DIVIDES_ABOVE = 25


def r_factor(matrix: np.ndarray) -> np.ndarray:
    with all_cores(matrix.shape):
        return np.asarray(np.linalg.qr(matrix, mode="r"))


def of_even_columns(matrix: np.ndarray) -> Decomposition:
    """Of a matrix whose columns are of one size."""
    if _is_large(matrix):
        return _of_large(matrix)
    if matrix.shape[1] > 2 * len(matrix):  # LAPACK is much quicker on a tall matrix than on a wide one.
        left, sizes, _ = np.linalg.svd(matrix.T, full_matrices=False)
        return Whole(sizes, left)
    return _by_lapack(matrix)


def of_uneven_columns(matrix: np.ndarray, lengths: np.ndarray) -> Decomposition:
    """Of a matrix whose columns, of these lengths, may differ hugely in size."""
    is_graded = lengths.max() > 1e3 * lengths.min()
    if _is_large(matrix) and not is_graded:
        return _of_large(matrix)
    order = np.argsort(-lengths, kind="stable")
    triangle = r_factor(matrix[:, order])
    # What is left of a large column that depends on others is rounding, and could swamp a small column.
    triangle[np.abs(triangle) < 16 * EPSILON * lengths[order]] = 0
    if len(triangle) > _LARGE:
        sizes, vectors = whole(_of_large(triangle))
    elif is_graded and len(triangle) > _LAPACK_DIVIDES_ABOVE:
        # From this size numpy's SVD divides and conquers, which is accurate only relative to the largest value.
        from scipy.linalg import svd

        _, sizes, right = svd(triangle, full_matrices=False, lapack_driver="gesvd")
        vectors = right.T
    else:
        sizes, vectors = _by_lapack(triangle)
    return Whole(sizes, vectors[np.argsort(order)])


def _is_large(matrix: np.ndarray) -> bool:
    """Whether its SVD is more work than that of `_LARGE` rows and columns, as it can be for a wide one with fewer."""
    return matrix.size * min(matrix.shape) > _LARGE**3


def _of_large(matrix: np.ndarray) -> Decomposition:
    progress.report("finding the components")
    height, width = matrix.shape
    is_wide = width > 1.3 * height
    found: Decomposition | None = None
    if VERY_LARGE < height < width:  # With as many rows as columns, KMO will go on to need every vector.
        from xlpca.core import on_demand

        found = on_demand.decompose(matrix.T if is_wide else matrix)
    if found is None:
        sizes, vectors = cross_products.decompose(matrix.T if is_wide else matrix)
        found = Whole(sizes[:height], vectors[:, :height])
    return cross_products.FromLeftVectors(matrix, found) if is_wide else found


def _by_lapack(matrix: np.ndarray) -> Whole:
    _, sizes, right = np.linalg.svd(matrix, full_matrices=False)
    return Whole(sizes, right.T)
