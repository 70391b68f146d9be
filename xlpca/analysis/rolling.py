"""The option `window`: how the explained variance and the components' shapes change through time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlpca import progress
from xlpca.analysis.episodes import in_order
from xlpca.analysis.fitted import Analysis
from xlpca.analysis.prepared import Prepared
from xlpca.core import rolling
from xlpca.core.rolling import Batch
from xlpca.errors import PCAError, counted

_MOST_WORK = 2e10  # Windows x rows x variables x the fewer of those two: under a minute.
_MOST_RESULTS = 10_000_000
SAME_SHAPE = 0.9  # The cosine between two eigenvectors.


@dataclass(frozen=True, eq=False)
class Windows:
    length: int
    ends: np.ndarray
    """The latest row of each window, as a position among the used rows. The oldest window comes first."""
    eigenvalues: np.ndarray
    proportions: np.ndarray
    eigenvectors: np.ndarray
    """Windows by variables by the components that the report shows."""


def windows(analysis: Analysis) -> Windows:
    length, data = analysis.options.window, analysis.data
    if length is None:
        raise PCAError("Rolling results need the number of rows in a window, such as window=250.")
    data.table.need_clear_dates()
    _check_size(length, len(data.rows), len(data.names), analysis.shown.count)
    order = in_order(data)
    fitted = rolling.fit_windows(
        _with_progress(_prepared_windows(data, order, length), len(order) - length + 1),
        analysis.method,
        analysis.shown.count,
        anchor=analysis.anchor,
        divide_by_n=analysis.options.divisor == "n",
    )
    return Windows(length, order[length - 1 :], fitted.eigenvalues, fitted.proportions, fitted.eigenvectors)


def _prepared_windows(data: Prepared, order: np.ndarray, length: int) -> Iterator[Batch]:
    """A step that learns from the rows must learn from each window alone, or the window would see its future."""
    weights = np.ones(len(order)) if data.row_weights is None else data.row_weights
    if not data.learns_from_rows:
        return rolling.windows_of(data.rows[order], weights[order], length)
    runs = (order[start : start + length] for start in range(len(order) - length + 1))
    return (Batch(data.alone(run)[None], weights[None, run]) for run in runs)


def _with_progress(batches: Iterator[Batch], windows: int) -> Iterator[Batch]:
    done = 0
    for batch in batches:
        progress.report("fitting each window", done / windows)
        done += len(batch.rows)
        yield batch


def _check_size(length: int, rows: int, variables: int, components: int) -> None:
    if length > rows:
        raise PCAError(f"window={length} is longer than the {counted(rows, 'row')} used: choose a shorter one.")
    count = rows - length + 1
    work = count * length * variables * min(length, variables)
    if work > _MOST_WORK or count * variables * components > _MOST_RESULTS:
        raise PCAError(
            f"{count:,} windows of {length:,} rows and {variables:,} variables are too many to fit: "
            "use a shorter stretch of the table, or fewer rows, such as one a week."
        )


def shares_with_the_same_shape(analysis: Analysis, fitted: Windows, most: int) -> list[float]:
    """For each of the first components, the share of windows in which it has the whole table's shape."""
    count = min(fitted.eigenvectors.shape[2], most)
    cosines = np.einsum("wjk,jk->wk", fitted.eigenvectors[:, :, :count], analysis.model.first(count).eigenvectors)
    return [float(share) for share in np.mean(np.abs(cosines) > SAME_SHAPE, axis=0)]
