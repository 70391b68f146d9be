"""The worksheet functions whose results line up with rows. A docstring is the help, as in `of_models`."""

import numpy as np

from xlpca.analysis import rebuilding
from xlpca.analysis.monitoring import Distances
from xlpca.analysis.scoring import component_names, quantile_classes
from xlpca.udfs.declaration import Call, Cells, of_rows


@of_rows('A1:B16,"cov"')
def PCA_SCORES(call: Call) -> Cells:
    """The scores Y, lined up with the rows. With scores=unit, or when rotated, they have variance 1.
    With quantiles, a last column gives each row's class.
    """
    analysis, weights = call.analysis, call.analysis.score_weights(call.model)
    scores, headings = Distances(analysis.model, call.rows).project(weights), analysis.score_names(weights.shape[1])
    if analysis.cuts is None:
        return call.beside_rows(scores, headings)
    classes = call.rows.of_used(quantile_classes(analysis.kept, call.rows, analysis.cuts))
    return call.beside_rows(np.column_stack([scores, classes]), [*headings, "Class"])


@of_rows('A1:B16,"cor"')
def PCA_CENTERED(call: Call) -> Cells:
    """The rows minus their means (CentX), and on correlations divided by their standard deviations too (Z)."""
    return call.beside_rows(call.centred, call.analysis.names)


@of_rows('A1:B16,"cov",1')
def PCA_RECONSTRUCT(call: Call) -> Cells:
    """The rows rebuilt from k components, in the data's units."""
    return call.beside_rows(rebuilding.rebuilt(call.distances), call.analysis.names)


@of_rows('A1:B16,"cov",1')
def PCA_RESIDUALS(call: Call) -> Cells:
    """What k components leave of each row, in the data's units."""
    return call.beside_rows(rebuilding.residuals(call.distances), call.analysis.names)


@of_rows('A1:B16,"cov",2,D1:E5')
def PCA_T2(call: Call) -> Cells:
    """Hotelling's T² for each row: how far it lies from the centre, within the model of k components."""
    return call.beside_rows(call.distances.t2, ["T²"])


@of_rows('A1:B16,"cov",1,D1:E5')
def PCA_Q(call: Call) -> Cells:
    """Q for each row: its squared distance from the model of k components."""
    return call.beside_rows(call.distances.q, ["Q"])


@of_rows('A1:B16,"cov",1,D1:E5,"of=q"')
def PCA_CONTRIB(call: Call) -> Cells:
    """Each variable's part of a row's T², or of its Q with of=q; a row's parts add up to it. With of=pc,
    each row's percent of a component's variance.
    """
    if call.options.of == "pc":
        percents = call.analysis.row_contributions(call.model, call.rows)
        return call.beside_rows(percents, component_names(call.model.count))
    return call.beside_rows(call.distances.parts(call.options.of) ** 2, call.analysis.names)


@of_rows('G1:H16,"cor",1')
def PCA_IMPUTE(call: Call) -> Cells:
    """The variables with their gaps filled, by regularised iterative PCA on k components."""
    return call.beside_rows(rebuilding.observed(call.imputing().rows), call.analysis.names)


@of_rows('J1:M16,"cor",1,,"predict=Mass"')
def PCA_PREDICT(call: Call) -> Cells:
    """Each row's prediction of the column that the option predict names, and beside it any reason not to trust it.
    Left out, k is chosen by cross-validation.
    """
    predictions = call.predictions
    positions = np.flatnonzero(~np.isnan(predictions.values))
    cells: Cells = [[float(predictions.values[row]), predictions.doubts[row]] for row in positions.tolist()]
    return call.lined_up(cells, positions, [predictions.predictor.response, "Doubt"])
