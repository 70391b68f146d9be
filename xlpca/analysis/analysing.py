"""From a table and the options to an Analysis."""

from dataclasses import replace

import numpy as np

from xlpca import progress
from xlpca.analysis import matrix, outliers, prepare
from xlpca.analysis.fitted import Analysis
from xlpca.analysis.prepared import Prepared
from xlpca.core import covariance
from xlpca.core.covariance import Covariance
from xlpca.core.model import Method
from xlpca.errors import PCAError
from xlpca.options import Options
from xlpca.table import Table

_MOST_TRIMMED = 0.25  # Of the rows. More than this are a second kind of row, not strays.
_MOST_TRIMMING_ROUNDS = 10


def analyse(table: Table, options: Options) -> Analysis:
    progress.report("analysing")
    if options.method == "matrix":
        return _of_matrix(table, options)
    if not options.as_is:
        matrix.refuse_as_rows(table.values)
    analysis = _of_rows(prepare.for_fitting(table, options), options)
    return _trimmed(analysis) if options.trim else analysis


def _trimmed(analysis: Analysis) -> Analysis:
    """A wild row can hide a lesser one, so the test is repeated on each refit."""
    table, options = analysis.data.table, analysis.options
    trimmed, most = np.zeros(len(table.values), dtype=bool), int(_MOST_TRIMMED * len(analysis.data.rows))
    for _ in range(_MOST_TRIMMING_ROUNDS):
        too_far = outliers.too_far_out(analysis)[: most - np.count_nonzero(trimmed)]
        if not len(too_far):
            break
        trimmed[analysis.data.positions[too_far]] = True
        analysis = _of_rows(prepare.for_fitting(table, options, trimmed), options)
    return analysis


def _of_matrix(table: Table, options: Options) -> Analysis:
    ready = matrix.completed(table)
    if len(ready) < 2:
        raise PCAError("A ready matrix needs at least two variables.")
    method: Method = "cor" if matrix.is_correlation(ready) else "cov"
    return _checked(prepare.for_matrix(table, ready), covariance.of_matrix(ready, options.n), method, options)


def _of_rows(data: Prepared, options: Options) -> Analysis:
    with np.errstate(over="ignore", invalid="ignore"):
        summary = covariance.of_rows(data.rows, data.row_weights, options.divisor == "n")
    by_default = options.method is None and options.correlation == "pearson" and data.recipe.suits_covariances
    analysis = _checked(data, summary, "cov" if options.method == "cov" or by_default else "cor", options)
    if options.correlation != "polychoric":
        return analysis
    from xlpca.analysis import polychoric

    estimated = polychoric.estimate(data)
    return replace(
        analysis,
        covariance=polychoric.in_place_of_pearson(summary, estimated),
        notes_on_matrix=polychoric.notes(estimated, data.names),
        matrix_was_adjusted=estimated.smoothed,
    )


def _checked(data: Prepared, summary: Covariance, method: Method, options: Options) -> Analysis:
    sds = summary.sds
    if not sds.any():
        raise PCAError("Every column is constant, so there is no variation to analyse.")
    unsafe = ~(sds < covariance.LARGEST_SD) | ((sds > 0) & (sds < covariance.SMALLEST_SD))
    if unsafe.any():
        name = data.names[int(np.argmax(unsafe))]
        raise PCAError(f"The numbers in {name} are too large or too small to square: give them in other units.")
    return Analysis(options=options, data=data, covariance=summary, method=method, anchor=_anchor(data, options.anchor))


def _anchor(data: Prepared, name: str | None) -> int | None:
    if name is None:
        return None
    if (column := data.table.find(name, "anchor")) not in data.columns:
        raise PCAError(f"The anchor must be one of the variables, and {name} is not.")
    return data.columns.index(column)
