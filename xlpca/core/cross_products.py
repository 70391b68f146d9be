"""The SVD of a large matrix X by way of X'X, which is several times as fast.

Squaring loses the digits of small singular values. They are won back from X itself.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from xlpca import progress
from xlpca.core.decomposition import Decomposition, Whole
from xlpca.startup import all_cores

if TYPE_CHECKING:
    from xlpca.core.tridiagonal import Tridiagonal

ON_DEMAND_ABOVE = 1_000
"""Rows and columns. With fewer, finding every vector takes less time than importing scipy."""

# These are shares of the first eigenvalue of X'X.
_EXACT = 1e-4
"""Eigenvalues of at least this share are good to twelve digits."""
_RESOLVED = 1e-6
"""Those of at least this share have vectors good to ten."""
_CLEAR_OF_THE_LARGE = 1e-12
"""Below this share, a component's scores are spoilt by the traces of large components in its vector."""

Products = Callable[[], np.ndarray]
"""Gives a new array of X'X, where the caller has a quicker way to it than multiplying."""


def decompose(matrix: np.ndarray, products: Products | None = None) -> Decomposition:
    progress.report("finding the components")
    height, width = matrix.shape
    # With as many rows as columns, KMO will go on to need every vector.
    on_demand = ON_DEMAND_ABOVE < height < width
    if _is_wide(matrix):
        return _FromLeftVectors(matrix, _of_columns(matrix.T, None, on_demand))
    return _of_columns(matrix, products, on_demand)


def outline(matrix: np.ndarray, products: Products, leading: int) -> Whole | None:
    """All the values and the `leading` vectors. The later values are exact only relative to the first.

    None if even the leading ones would lose digits.
    """
    is_wide = _is_wide(matrix)
    tall = matrix.T if is_wide else matrix
    reduced = _reduced(tall, None if is_wide else products)
    squares = reduced.eigenvalues[: min(matrix.shape)]
    if squares[leading - 1] < _RESOLVED * squares[0]:
        return None
    vectors = reduced.vectors(0, leading)
    scores = tall @ vectors
    sizes = np.sqrt(np.maximum(squares, 0))
    sizes[:leading] = _lengths(scores)
    return Whole(sizes, scores / sizes[:leading] if is_wide else vectors)


def _is_wide(matrix: np.ndarray) -> bool:
    return matrix.shape[1] > 1.3 * len(matrix)


def _cross_products(matrix: np.ndarray, products: Products | None) -> np.ndarray:
    return matrix.T @ matrix if products is None else products()


def _reduced(matrix: np.ndarray, products: Products | None) -> "Tridiagonal":
    from xlpca.core.tridiagonal import Tridiagonal

    with all_cores(matrix.shape):
        return Tridiagonal(_cross_products(matrix, products))


def _of_columns(matrix: np.ndarray, products: Products | None, on_demand: bool) -> Decomposition:
    count = min(matrix.shape)
    if on_demand:
        reduced = _reduced(matrix, products)
        with all_cores(matrix.shape):
            if (sizes := _sizes_alone(matrix, reduced)) is not None:
                return _OnDemand(sizes[:count], matrix, reduced)
            found = _with_every_vector(matrix, reduced)
    else:
        with all_cores(matrix.shape):
            found = _at_once(matrix, products)
    return Whole(found.sizes[:count], found.all_vectors[:, :count])


def _at_once(matrix: np.ndarray, products: Products | None = None) -> Whole:
    squares, vectors = np.linalg.eigh(_cross_products(matrix, products))
    return _refined(matrix, squares[::-1], np.asfortranarray(vectors[:, ::-1]))


def _count_from(share: float, squares: np.ndarray) -> int:
    return int(np.count_nonzero(squares >= share * squares[0]))


def _lengths(columns: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns)))


def _refined(matrix: np.ndarray, squares: np.ndarray, vectors: np.ndarray) -> Whole:
    """From all the eigenvalues and vectors of X'X."""
    exact, resolved = _count_from(_EXACT, squares), _count_from(_RESOLVED, squares)
    # The length of a score is wrong only by the square of its vector's error.
    scores = matrix @ vectors[:, exact:]
    sizes = np.append(np.sqrt(squares[:exact]), _lengths(scores))
    if resolved < len(squares):
        # The small components are mixed up. Cleared of the large ones, their scores are decomposed afresh.
        large, small, scores = vectors[:, :resolved], vectors[:, resolved:], scores[:, resolved - exact :]
        overlap = large.T @ (matrix.T @ scores) / squares[:resolved, None]
        correction = large @ overlap
        sizes[resolved:], turn = _at_once(scores - matrix @ correction)
        large += small @ overlap.T
        small[:] = (small - correction) @ turn
    order = np.argsort(-sizes, kind="stable")
    return Whole(sizes[order], vectors[:, order])


def _with_every_vector(matrix: np.ndarray, reduced: "Tridiagonal") -> Whole:
    return _refined(matrix, reduced.eigenvalues, reduced.vectors(0, matrix.shape[1]))


def _sizes_alone(matrix: np.ndarray, reduced: "Tridiagonal") -> np.ndarray | None:
    """As `_refined` finds them, but without the vectors of the large ones. None if those are needed after all."""
    squares, count = reduced.eigenvalues, min(matrix.shape)
    if squares[count - 1] < _CLEAR_OF_THE_LARGE * squares[0]:
        return None
    exact, resolved = _count_from(_EXACT, squares), _count_from(_RESOLVED, squares)
    sizes = [np.sqrt(squares[:exact])]
    if exact < resolved:
        sizes.append(_lengths(matrix @ reduced.separate_vectors(exact, resolved)))
    if resolved < count:
        mixed_up = matrix @ reduced.vectors(resolved, len(squares))
        sizes.append(_at_once(mixed_up).sizes)
    return np.sort(np.concatenate(sizes))[::-1]


@dataclass(frozen=True, eq=False)
class _OnDemand:
    sizes: np.ndarray
    matrix: np.ndarray
    reduced: "Tridiagonal"

    def vectors(self, count: int) -> np.ndarray:
        with all_cores(self.matrix.shape):
            if count <= _count_from(_RESOLVED, self.reduced.eigenvalues):
                return self.reduced.vectors(0, count)
            return _with_every_vector(self.matrix, self.reduced).all_vectors[:, : len(self.sizes)]


@dataclass(frozen=True, eq=False)
class _FromLeftVectors:
    """Of a wide matrix, whose X X' is far smaller than its X'X. If X = P D U', then X'P = U D."""

    matrix: np.ndarray
    of_transpose: Decomposition

    @property
    def sizes(self) -> np.ndarray:
        return self.of_transpose.sizes

    def vectors(self, count: int) -> np.ndarray:
        left = self.of_transpose.vectors(count)[:, :count]
        exact = min(_count_from(_EXACT, self.sizes**2), count)
        with all_cores(self.matrix.shape):
            vectors = (left.T @ self.matrix).T
            large, small = vectors[:, :exact], vectors[:, exact:]
            large /= self.sizes[:exact]
            if exact < count:
                # A trace of a large component in a small one's left vector has been magnified, and is taken out.
                small[:] = np.linalg.qr(small - large @ (large.T @ small)).Q
        return np.asarray(vectors)
