"""Telling a ready covariance or correlation matrix from rows of data, and checking one."""

import numpy as np

from xlpca.errors import PCAError
from xlpca.table import Table

_CORNER = 50  # So many rows and columns are enough to rule out nearly any large table.
_SAME = 1e-9  # As a correlation. The two halves of a computed matrix may differ in their last digits.


def completed(table: Table) -> np.ndarray:
    """The full symmetric matrix, from all of it or from one triangle."""
    values = table.values
    height, width = values.shape
    if height != width:
        raise PCAError(f"A ready matrix must be square, but this has {height:,} rows and {width:,} columns of numbers.")
    full = _mirrored(values)
    if np.isnan(full).any():
        raise PCAError(f"{table.cell(*np.argwhere(np.isnan(full))[0])} is empty, and the matrix needs a number there.")
    if (negative := np.diag(full) < 0).any():
        position = int(np.argmax(negative))
        raise PCAError(f"{table.cell(position, position)} is negative, but the diagonal holds variances.")
    if (uneven := _asymmetry(full)).any():
        row, column = np.argwhere(uneven)[0]
        raise PCAError(
            f"The matrix is not symmetric: {table.cell(row, column)} holds {full[row, column]:.10g} "
            f"and {table.cell(column, row)} holds {full[column, row]:.10g}."
        )
    if (too_large := np.abs(full) > (1 + _SAME) * _bounds(full)).any():
        row, column = np.argwhere(too_large & ~np.isnan(values))[0]
        raise PCAError(
            f"No data can have this matrix: {table.cell(row, column)} holds {full[row, column]:.10g}, "
            "which makes a correlation beyond 1."
        )
    return (full + full.T) / 2


def is_correlation(matrix: np.ndarray) -> bool:
    return bool(np.all(np.abs(np.diag(matrix) - 1) < _SAME))


def refuse_as_rows(values: np.ndarray) -> None:
    if _is_triangle(values) or _is_symmetric(values):
        raise PCAError(
            "The numbers form a symmetric square or one triangle, like a covariance or correlation matrix: "
            "use method=matrix, or as_is=yes on the numbers alone if they really are rows of data."
        )


def _is_symmetric(values: np.ndarray) -> bool:
    if not 1 < values.shape[0] == values.shape[1]:
        return False
    if len(values) > _CORNER and not _is_symmetric(values[:_CORNER, :_CORNER]):
        return False
    full = _mirrored(values)
    return not np.isnan(full).any() and not _asymmetry(full).any()


def _is_triangle(values: np.ndarray) -> bool:
    """Even without its diagonal, which leaves a row or a column empty."""
    if min(values.shape) < 2 or abs(values.shape[0] - values.shape[1]) > 1:
        return False
    if not np.isnan(values[[0, -1], [-1, 0]]).any():
        return False  # A triangle leaves one of these two corners empty.
    known = ~np.isnan(values)
    known = known[known.any(axis=1)][:, known.any(axis=0)]
    lower = np.tri(len(known), dtype=bool)
    return len(known) > 1 and (np.array_equal(known, lower) or np.array_equal(known, lower.T))


def _mirrored(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), values.T, values)


def _bounds(matrix: np.ndarray) -> np.ndarray:
    sds = np.sqrt(np.abs(np.diag(matrix)))
    return np.outer(sds, sds)


def _asymmetry(matrix: np.ndarray) -> np.ndarray:
    return np.abs(matrix - matrix.T) > _SAME * _bounds(matrix)
