"""The option `bootstrap`: intervals for eigenvalues and loadings, and a word on each component's stability."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from xlpca import parallel, progress
from xlpca.analysis.phrases import confidence
from xlpca.analysis.scoring import component_names
from xlpca.core import bootstrap, polychoric
from xlpca.core.bootstrap import Bootstrap, Stability
from xlpca.core.model import Model
from xlpca.errors import PCAError, listing
from xlpca.options import FEWEST_RESAMPLES

if TYPE_CHECKING:
    from xlpca.analysis.fitted import Analysis

STABLE, FAIRLY_STABLE, NOT_STABLE = "Stable", "Fairly stable", "Not stable"
# Lorenzo-Seva and ten Berge (2006): at 0.95 two components can be taken as equal, and at 0.85 as fairly similar.
EQUAL, SIMILAR = 0.95, 0.85
RARELY, OFTEN = 0.025, 0.1
"""Shares of the resamples in which a component swaps places with another."""

_FEWEST_ROWS, _ENOUGH_ROWS, _ROWS_TO_A_VARIABLE = 10, 50, 3
_MOST_LOADINGS = 50_000_000
_MOST_SECONDS = 3600
_DRIFTING = 0.9


@dataclass(frozen=True, eq=False)
class Intervals:
    found: Bootstrap
    components: list[str]
    """Of the eigenvalues."""
    loading_components: list[str]
    """Of the loadings: the rotated components, if there are any."""
    method: str
    """A sentence on how the intervals were made."""
    cautions: list[str]
    """Reasons to think them too narrow."""
    keep: int

    @property
    def stability(self) -> Stability:
        """Of the components whose loadings are given."""
        return self.found.rotated_stability or self.found.stability


def intervals(analysis: "Analysis") -> Intervals:
    options, model = analysis.options, analysis.shown.first(analysis.model.rank)
    count = options.bootstrap or 0
    _check(analysis, count * model.eigenvectors.size)
    autocorrelation = _autocorrelation(analysis, model)
    block = bootstrap.block_length(autocorrelation, len(analysis.data.rows))
    rotated = None if analysis.rotation is None else (analysis.rotation, options.rotate)
    refits = _refits(analysis, count, block, model.count + bootstrap.SPARE_COMPONENTS)
    found = bootstrap.summarise(model, refits, options.alpha, rotated)
    return Intervals(
        found=found,
        components=component_names(model.count),
        loading_components=analysis.score_names(found.loadings.estimate.shape[1]),
        method=_method(analysis, count, block),
        cautions=_cautions(analysis, autocorrelation),
        keep=analysis.keep,
    )


def _check(analysis: "Analysis", loadings: int) -> None:
    if analysis.from_matrix:
        raise PCAError("bootstrap resamples the rows, so it does not go with a ready matrix.")
    if (rows := len(analysis.data.rows)) < _FEWEST_ROWS:
        raise PCAError(f"bootstrap needs at least {_FEWEST_ROWS} rows to resample, and this table has {rows}.")
    most = int(_MOST_SECONDS / _seconds_for_a_resample(analysis))
    if (analysis.options.bootstrap or 0) > most:
        advice = f"ask for bootstrap={most} at most" if most >= FEWEST_RESAMPLES else "use fewer rows or variables"
        raise PCAError(f"Resampling a table this large so many times would take an hour or more: {advice}.")
    if loadings > _MOST_LOADINGS:
        most = (analysis.options.bootstrap or 0) * _MOST_LOADINGS // loadings
        raise PCAError(
            f"That is too many loadings to hold: keep fewer components, or ask for bootstrap={most} at most."
        )


def _seconds_for_a_resample(analysis: "Analysis") -> float:
    """Roughly, as measured on two cores. It is a formula, so that every machine refuses the same tables."""
    rows, variables = analysis.data.rows.shape
    if analysis.options.correlation == "polychoric":
        return variables**2 * (1e-5 + 1e-9 * rows)
    for_each_cell = 3e-8 if analysis.data.learns_from_rows else 2e-9
    fewer = min(rows, variables)
    return rows * variables * (for_each_cell + 1e-11 * fewer) + 2e-11 * fewer**3


def _autocorrelation(analysis: "Analysis", model: Model) -> float:
    """Of dated rows: how far squared scores, whose mean is an eigenvalue, follow those of the row before."""
    if (order := analysis.data.time_order) is None:
        return 0.0
    squares = analysis.project(model.scaled_vectors("w"))[order] ** 2
    squares -= squares.mean(axis=0)
    return float(np.max(np.sum(squares[1:] * squares[:-1], axis=0) / np.maximum(np.sum(squares**2, axis=0), 1e-9)))


def _refits(analysis: "Analysis", count: int, block: int, components: int) -> Iterator[Model]:
    """Steps that learn from the rows, such as ranking, learn again from each resample."""
    data, options = analysis.data, analysis.options
    columns = None if data.learns_from_rows else np.ascontiguousarray(data.rows.T)

    def refit(picks: np.ndarray) -> Model:
        if options.correlation == "polychoric":
            weights = None if data.row_weights is None else data.row_weights[picks]
            matrix = polychoric.correlations(data.rows[picks], weights).matrix
            return bootstrap.leading(matrix, "cor", np.diag(matrix), components)
        own = np.ascontiguousarray(data.fold(picks).T) if columns is None else columns
        return bootstrap.quick_fit(own, data.row_weights, picks, analysis.method, components, options.divisor == "n")

    draws = bootstrap.resamples(len(data.rows), count, options.seed, block)
    if data.time_order is not None:
        draws = map(data.time_order.take, draws)
    for done, model in enumerate(parallel.in_order(refit, draws)):
        progress.report("resampling", done / count)
        yield model


def _method(analysis: "Analysis", count: int, block: int) -> str:
    drawn = "the rows" if block == 1 else f"runs of {block} consecutive rows"
    treated = "matched" if analysis.rotation is None else "rotated afresh and matched"
    return (
        f"The {confidence(analysis.options.alpha)} intervals come from {count:,} bootstrap resamples of {drawn} "
        f"(seed {analysis.options.seed}), each {treated} to the fit for the order and signs of its components."
    )


def _cautions(analysis: "Analysis", autocorrelation: float) -> list[str]:
    data, cautions = analysis.data, []
    if analysis.rows < _ENOUGH_ROWS:
        cautions.append(f"With fewer than {_ENOUGH_ROWS} rows, the intervals tend to be too narrow.")
    if analysis.rows < _ROWS_TO_A_VARIABLE * analysis.model.dimensions:
        cautions.append(
            "With so few rows for each variable, the eigenvalues of weak components and their intervals run high."
        )
    if autocorrelation > _DRIFTING:
        cautions.append(
            "Each row is very like the one before, so there is less evidence than the number of rows suggests, and "
            "the intervals are too narrow. Analyse the changes instead, with transform=diff."
        )
    if data.filled is not None and data.filled.any():
        cautions.append("Estimated values were resampled as if they were real, which narrows the intervals a little.")
    return cautions


def verdicts(stability: Stability) -> list[str]:
    congruence = np.round(stability.congruence, 2)
    swapped = stability.moved if stability.ranked else np.zeros(len(congruence))
    unstable, doubtful = (congruence < SIMILAR) | (swapped > OFTEN), (congruence < EQUAL) | (swapped > RARELY)
    return np.select([unstable, doubtful], [NOT_STABLE, FAIRLY_STABLE], STABLE).tolist()


def sentence(found: Intervals) -> str:
    """Which of the kept components another sample would show again."""
    kept = list(zip(found.loading_components, verdicts(found.stability), strict=True))[: found.keep]
    meanings = {
        STABLE: "stable: another sample like this one would show much the same loadings.",
        FAIRLY_STABLE: "fairly stable: trust the largest loadings, and not the detail or the order.",
        NOT_STABLE: "not stable: another sample could give quite different loadings, so read no meaning into them.",
    }
    sentences = []
    for verdict, meaning in meanings.items():
        if names := [name for name, own in kept if own == verdict]:
            sentences.append(f"{listing(names, 12)} {'is' if len(names) == 1 else 'are'} {meaning}")
    return " ".join(sentences)
