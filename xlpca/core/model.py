"""A fitted PCA, and all that follows from it by plain algebra."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from xlpca.core.covariance import is_rounding

Method = Literal["cov", "cor"]


def reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / x, but 0 for 0: a constant column or a null component then takes no part in what follows."""
    return 1 / np.where(values == 0, np.inf, values)


@dataclass(frozen=True, eq=False)
class Model:
    """`rows` are in the data's units; `centred` rows are CentX on covariances and Z on correlations."""

    method: Method
    means: np.ndarray
    sds: np.ndarray
    eigenvalues: np.ndarray
    vectors: np.ndarray | Callable[[int], np.ndarray]
    """The eigenvectors, or what gives the first so many. Of a wide table's thousands, few are ever looked at."""

    @cached_property
    def eigenvectors(self) -> np.ndarray:
        return self.vectors(self.count) if callable(self.vectors) else self.vectors[:, : self.count]

    @property
    def count(self) -> int:
        return len(self.eigenvalues)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.eigenvalues))

    @property
    def varying(self) -> np.ndarray:
        return self.sds > 0

    @property
    def dimensions(self) -> int:
        return int(np.count_nonzero(self.sds))

    @property
    def variances(self) -> np.ndarray:
        """The diagonal of S or R."""
        return self.sds**2 if self.method == "cov" else self.varying.astype(float)

    @property
    def proportions(self) -> np.ndarray:
        return self.eigenvalues / self.variances.sum()

    @property
    def loadings(self) -> np.ndarray:
        """The correlations between variables and components."""
        return self.scaled_vectors("v") * reciprocal(np.sqrt(self.variances))[:, None]

    @cached_property
    def _per_sd(self) -> np.ndarray:
        return reciprocal(self.sds)

    @cached_property
    def _w(self) -> np.ndarray:
        return self.scaled_vectors("w")

    def first(self, count: int) -> "Model":
        return Model(self.method, self.means, self.sds, self.eigenvalues[:count], self.vectors)

    def scaled_vectors(self, scaling: str) -> np.ndarray:
        """Jackson's U (unit length), V (V'V = L) or W (scores of variance 1)."""
        if scaling == "u":
            return self.eigenvectors.copy()
        roots = np.sqrt(self.eigenvalues)
        return self.eigenvectors * (roots if scaling == "v" else reciprocal(roots)) + 0.0

    def centre(self, rows: np.ndarray) -> np.ndarray:
        centred = rows - self.means
        if self.method == "cor":
            centred *= self._per_sd
        return centred

    def rebuild(self, centred: np.ndarray) -> np.ndarray:
        """The rows as these components see them, in the data's units."""
        fitted = centred @ self.eigenvectors @ self.eigenvectors.T
        return self.means + (fitted * self.sds if self.method == "cor" else fitted)

    def residuals(self, centred: np.ndarray) -> np.ndarray:
        """What these components leave of the centred rows."""
        if self.count == self.dimensions:  # Nothing is left but a departure from a constant.
            return centred * ~self.varying
        left = np.matmul(centred @ self.eigenvectors, self.eigenvectors.T, out=np.empty_like(centred))
        return np.subtract(centred, left, out=left)

    def t2(self, centred: np.ndarray) -> np.ndarray:
        return _squared_lengths(centred @ self._w)

    def q(self, centred: np.ndarray) -> np.ndarray:
        return _squared_lengths(self.residuals(centred))

    def t2_parts(self, centred: np.ndarray) -> np.ndarray:
        """A signed value for each variable, whose squares sum to the row's T², as the residuals' do to Q."""
        return centred @ self._w @ self.eigenvectors.T

    def departures(self, rows: np.ndarray) -> np.ndarray:
        """Rows by constant columns: whether the row has another value there."""
        constants, values = self.means[~self.varying], rows[:, ~self.varying]
        return ~is_rounding(values - constants, constants) & ~np.isnan(values)


def _squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
