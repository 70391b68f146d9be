"""A model as it is kept for later, and new rows put through it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlpca.analysis import prediction, prepare
from xlpca.analysis.monitoring import Distances, Limits, Verdicts
from xlpca.analysis.prediction import Predictions, Predictor
from xlpca.analysis.prepared import Prepared
from xlpca.analysis.recipe import Recipe
from xlpca.core import quantiles
from xlpca.core.model import Model
from xlpca.errors import PCAError, listing
from xlpca.options import Options
from xlpca.table import Table


@dataclass(frozen=True, eq=False)
class SavedModel:
    recipe: Recipe
    kept: Model
    score_weights: np.ndarray
    """Centred rows times these give the scores, as scaled or rotated."""
    limits: Limits
    options: Options
    source: str
    from_matrix: bool
    cuts: np.ndarray | None = None
    """The scores on PC1 that part the quantile classes."""
    predictor: Predictor | None = None


def component_names(count: int, rotated: bool = False) -> list[str]:
    return [f"{'RC' if rotated else 'PC'}{number}" for number in range(1, count + 1)]


def quantile_classes(kept: Model, data: Prepared, cuts: np.ndarray) -> np.ndarray:
    """For each row of the table, with NaN for one that is not used."""
    return data.in_place(quantiles.classes(Distances(kept, data).project(kept.eigenvectors[:, 0]), cuts))


@dataclass(frozen=True, eq=False)
class Scoring:
    model: SavedModel
    data: Prepared
    scores: np.ndarray
    verdicts: Verdicts
    notes: list[str]

    @property
    def score_names(self) -> list[str]:
        return component_names(self.scores.shape[1], self.model.options.rotate != "none")

    @property
    def quantile(self) -> np.ndarray | None:
        """For each row of the table."""
        return None if self.model.cuts is None else quantile_classes(self.model.kept, self.data, self.model.cuts)

    @cached_property
    def predictions(self) -> Predictions | None:
        return None if self.model.predictor is None else prediction.predict(self.model.predictor, self.verdicts)


def score_rows(model: SavedModel, table: Table) -> Scoring:
    data = prepare.for_scoring(table, model.recipe, model.kept)
    if not data.used.any():
        raise PCAError(f"None of the new rows can be scored: {_why_none(data)}.")
    distances = Distances(model.kept, data)
    notes = data.notes
    if model.from_matrix:
        state = "centred" if model.kept.method == "cov" else "standardised"
        notes.append(f"The model came from a ready matrix, so the rows were taken as already {state}.")
    scores = distances.project(model.score_weights)
    return Scoring(model, data, scores, Verdicts(distances, model.limits), notes)


def _why_none(data: Prepared) -> str:
    if with_gaps := [name for name, gaps in zip(data.names, np.isnan(data.raw).T, strict=True) if gaps.any()]:
        return f"each lacks a value in {listing(with_gaps, last='or')}"
    if data.recipe.gives_changes:
        return "the model works on changes, so include the row before the first one"
    return listing(list(data.left_out))
