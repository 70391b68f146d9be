"""A PCA of each run of consecutive rows, with signs that carry on from one run to the next."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xlpca import parallel
from xlpca.core import basis
from xlpca.core.covariance import is_rounding
from xlpca.core.model import Method, reciprocal

_BATCH_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Rolling:
    eigenvalues: np.ndarray
    """Windows by components, oldest window first. All the components that a window can have."""
    eigenvectors: np.ndarray
    """Windows by variables by the leading components."""

    @property
    def proportions(self) -> np.ndarray:
        return np.asarray(self.eigenvalues * reciprocal(self.eigenvalues.sum(axis=1, keepdims=True)))


class Batch(NamedTuple):
    rows: np.ndarray
    """Windows by rows by variables."""
    weights: np.ndarray
    """Windows by rows."""


def windows_of(rows: np.ndarray, weights: np.ndarray, length: int) -> Iterator[Batch]:
    windows = sliding_window_view(rows, length, axis=0).transpose(0, 2, 1)
    of_weights, step = sliding_window_view(weights, length), max(1, _BATCH_CELLS // windows[0].size)
    for start in range(0, len(windows), step):
        yield Batch(windows[start : start + step], of_weights[start : start + step])


def fit_windows(
    batches: Iterable[Batch], method: Method, components: int, *, anchor: int | None = None, divide_by_n: bool = False
) -> Rolling:
    """The first window takes the usual signs."""

    def fit(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        _, length, width = batch.rows.shape
        roots, existing = _roots(*batch, method, divide_by_n), min(length - 1, width)
        if width > length:  # LAPACK is quicker on a tall matrix than on a wide one.
            directions, sizes, _ = np.linalg.svd(roots.mT, full_matrices=False)
        else:
            _, sizes, right = np.linalg.svd(np.linalg.qr(roots, mode="r") if length > 2 * width else roots, False)
            directions = right.mT
        return sizes[:, :existing] ** 2, directions[:, :, : min(components, existing)].copy()

    eigenvalues, eigenvectors = zip(*parallel.in_order(fit, batches), strict=True)
    vectors = np.concatenate(eigenvectors)
    turns = np.where(np.einsum("wjk,wjk->wk", vectors[1:], vectors[:-1]) < 0, -1.0, 1.0)
    signs = np.cumprod(np.vstack([basis.signs(vectors[0], anchor), turns]), axis=0)
    return Rolling(np.concatenate(eigenvalues), vectors * signs[:, None, :] + 0.0)


def _roots(windows: np.ndarray, weights: np.ndarray, method: Method, divide_by_n: bool) -> np.ndarray:
    """For each window, a matrix whose cross-product is its S or R."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    # Taking off the first row keeps the digits of data with a large mean, and leaves a constant exactly 0.
    roots = windows - windows[:, :1]
    roots -= shares[:, None, :] @ roots
    roots *= np.sqrt(shares)[:, :, None]
    sds = np.sqrt(np.einsum("wij,wij->wj", roots, roots))[:, None, :]
    if method == "cor":
        return np.asarray(roots * reciprocal(np.where(is_rounding(sds, windows[:, :1]), 0, sds)))
    return roots if divide_by_n else roots / np.sqrt(1 - np.sum(shares**2, axis=1))[:, None, None]
