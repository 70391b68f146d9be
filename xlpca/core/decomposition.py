"""What every way of finding singular values gives."""

from typing import NamedTuple, Protocol

import numpy as np


class Decomposition(Protocol):
    @property
    def sizes(self) -> np.ndarray:
        """The singular values, largest first."""

    def vectors(self, count: int) -> np.ndarray:
        """The first `count` right singular vectors as columns, and any more that cost nothing."""


class Whole(NamedTuple):
    """A decomposition whose vectors are all known."""

    sizes: np.ndarray
    all_vectors: np.ndarray

    def vectors(self, count: int) -> np.ndarray:
        return self.all_vectors


def whole(decomposition: Decomposition) -> Whole:
    return Whole(decomposition.sizes, decomposition.vectors(len(decomposition.sizes)))
