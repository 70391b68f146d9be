"""The charts of an analysis that several sheets show: scree plot, biplot, scores and loadings.

Each returns its chart with a caption, and hides its cells on the page, so it comes after all that is visible there.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlpca.analysis import Analysis, groups, ordered_scale, variables
from xlpca.analysis.fitted import remembered
from xlpca.analysis.phrases import confidence
from xlpca.analysis.scoring import component_names
from xlpca.report import theme
from xlpca.report.charts import framing, plots, simple_charts
from xlpca.report.charts.framing import Frame
from xlpca.report.charts.labelling import LINE_PIXELS, LONGEST_LABEL, Labeller, text_pixels
from xlpca.report.description import Axis, Chart, Line, PointLabel, Series
from xlpca.report.layout import Page

_FEWEST_COLUMNS, _MOST_COLUMNS = 10, 40
_RULE_LOOKS: tuple[tuple[str, Line], ...] = ((theme.ORANGE, "dash"), (theme.DARK, "dot"), (theme.GREEN, "solid"))
_MOST_CURVES = 4
_NARROWEST_PANEL, _WIDEST_PANEL, _WIDEST_CURVES = 260, 380, 760
_MOST_NAMED_ROWS, _NAMED_OF_MANY = 60, 6


def scree(page: Page, analysis: Analysis, frame: Frame, thresholds: Mapping[str, np.ndarray] | None = None) -> Chart:
    """The eigenvalues as columns, those that are kept in colour.

    Each shows its share of the variance, unless there are `thresholds`: a line for each of up to three rules.
    """
    model, keep, thresholds = analysis.model, analysis.keep, thresholds or {}
    count = min(model.count, max(_FEWEST_COLUMNS, keep + 3), _MOST_COLUMNS)
    eigenvalues, is_kept = model.eigenvalues[:count], np.arange(count) < keep
    numbers = page.hide([[number] for number in range(1, count + 1)])
    rules = np.array([values[:count] for values in thresholds.values()]).reshape(-1, count)
    y = replace(framing.axis("Eigenvalue", np.append(eigenvalues, rules), 0.08, most_steps=7), gridlines=True)
    kept = f"Kept: {keep}"
    kinds = {
        kept: (is_kept, theme.PALE_BLUE if thresholds else theme.BLUE),
        "Not kept": (~is_kept, theme.RULE if thresholds else theme.PALE_GREY),
    }
    frame = frame.with_legend([kept, *thresholds], dashes=bool(thresholds))
    labels = [] if thresholds else _share_labels(model.proportions[:count], frame)
    drawn = []
    for name, (chosen, color) in kinds.items():
        if chosen.any():
            cells = page.hide(np.where(chosen, eigenvalues, np.nan)[:, None])
            own = tuple(label for label in labels if chosen[label.point])
            drawn.append(Series(name, numbers, cells, color, labels=own, in_legend=name == kept))
    for name, values, (color, line) in zip(thresholds, rules, _RULE_LOOKS, strict=False):
        drawn.append(Series(name, numbers, page.hide(values[:, None]), color, line=line, in_legend=True))
    across = "Component" if count == model.count else f"Component, the first {count} of {model.count:,}"
    return Chart(
        "column",
        "Scree plot",
        tuple(drawn),
        Axis(across, step=-(-count * 18 // frame.plot_box[2])),
        y,
        width=frame.width,
        height=frame.height,
        plot_box=frame.plot_box,
        alt_text=f"The eigenvalues, largest first. Kept: {keep}.",
        name="scree",
        stacked=True,
    )


def _share_labels(shares: np.ndarray, frame: Frame) -> list[PointLabel]:
    """With a decimal if there is room, and none at all where neighbours would touch."""
    room = frame.plot_box[2] / len(shares)
    for decimals in (1, 0):
        texts = [f"{share:.{decimals}%}" for share in shares.tolist()]
        if max(map(text_pixels, texts)) + 1 < room:
            shown = np.flatnonzero(shares >= 0.005 / 10**decimals).tolist()
            return [PointLabel(at, texts[at], "above") for at in shown]
    return []


def _rows(page: Page, analysis: Analysis, points: np.ndarray, always_ellipse: bool) -> tuple[plots.Cloud, list, str]:
    """The rows to draw, their groups' ellipses, and a caption."""
    alpha = analysis.options.alpha
    rows = plots.cloud(analysis.data, points, groups.group_column(analysis))
    if not rows.groups and not always_ellipse:
        return rows, [], rows.caption
    holders = rows.groups or {"all rows": np.ones(len(points), dtype=bool)}
    ellipses = plots.group_ellipses(page, analysis.data, points, replace(rows, groups=holders), alpha)
    holds = f"Each ellipse should hold {confidence(alpha)} of its group"
    if not rows.groups:
        holds = f"The ellipse should hold {confidence(alpha)} of the rows"
        ellipses = [(replace(series, color=theme.DARK, line="dash", shaded=False), line) for series, line in ellipses]
    if len(ellipses) < len(holders):
        holds += ", and needs four rows or more"
    return rows, ellipses, f"{rows.caption}{holds}. "


def _dots(page: Page, rows: plots.Cloud, labeller: Labeller) -> list[Series]:
    """A crowd of one colour is pale, so that the lines over it stand out."""
    dots = plots.dots(page, rows, labeller, may_move=True)
    if len(rows.rows) > plots.MANY_ROWS and not rows.groups:
        dots[0] = replace(dots[0], color=theme.PALE_BLUE)
    return dots


def scores(page: Page, analysis: Analysis, frame: Frame) -> tuple[Chart, str]:
    """The rows on two components, at equal scales, with an ellipse for each group or for all."""
    plane = plots.plane(analysis, analysis.options.scores == "unit")
    rows, ellipses, caption = _rows(page, analysis, analysis.project(plane.score_weights), always_ellipse=True)
    frame = frame.with_legend(rows.groups)
    x, y = framing.equal_scales(plane.titles, np.vstack([rows.points, *(line for _, line in ellipses)]), frame)
    labeller = Labeller(frame, x, y, rows.points)
    for _, line in ellipses:
        labeller.avoid_line(line)
    drawn = plots.layered(_dots(page, rows, labeller), [series for series, _ in ellipses])
    return plots.scatter("Scores", frame, x, y, drawn, "Each row's scores on two components.", "scores"), caption


def biplot(page: Page, analysis: Analysis, frame: Frame) -> tuple[Chart, str]:
    """Rows as scores of variance 1, and variables as V: the correlation biplot. A ready matrix has only arrows."""
    plane, count = plots.plane(analysis, unit_scores=True), len(analysis.names)
    related = variables.relate(analysis, analysis.shown, rotated=plane.rotated)
    loadings = np.nan_to_num(plots.in_plane(related.loadings, analysis.plotted))
    if analysis.from_matrix:
        chart = plots.loading_plot(page, frame, plane.titles, loadings, related.names)
        meaning = "An arrow that reaches the circle is fully shown by these two components. "
        return replace(chart, name="biplot"), meaning + plots.arrows_caption(loadings)

    rows, ellipses, rows_caption = _rows(page, analysis, _biplot_points(analysis), always_ellipse=False)
    frame = frame.with_legend(rows.groups)
    tips = loadings[:count] * np.sqrt(analysis.model.variances)[:, None]
    longest = float(np.linalg.norm(tips, axis=1).max()) or 1.0
    tips = np.vstack([tips, longest * loadings[count:]])
    extent = np.vstack([rows.points, *(line for _, line in ellipses)])
    frame = _narrowed(frame, extent).with_legend(rows.groups)
    stretch, x, y = _fit_arrows(plane.titles, extent, tips, related.names, frame)
    tips = stretch * tips

    labeller = Labeller(frame, x, y, rows.points)
    for _, line in ellipses:
        labeller.avoid_line(line)
    labeller.avoid_arrows(tips[count:])
    arrows = plots.arrows(page, tips[:count], analysis.names, labeller, theme.DARK)
    arrows += plots.arrows(page, tips[count:], related.names[count:], labeller, theme.ORANGE)
    named = rows.labels
    if len(rows.rows) > _MOST_NAMED_ROWS:  # Bare row numbers are left to the score plot.
        named = [] if analysis.data.table.labels is None else named[:_NAMED_OF_MANY]
    dots = _dots(page, replace(rows, labels=named), labeller)
    drawn = plots.layered(dots, [series for series, _ in ellipses] + arrows)
    chart = plots.scatter("Biplot", frame, x, y, drawn, "Rows and variables on two components.", "biplot")
    caption = _biplot_caption(analysis, plane, stretch) + rows_caption + plots.arrows_caption(tips[:count])
    if sum(len(series.labels) for series in arrows) < len(framing.spread_out(tips[:count])):
        caption += "Pale arrows are too short or too crowded to name. "
    return chart, caption


@remembered
def _biplot_points(analysis: Analysis) -> np.ndarray:
    return analysis.project(plots.plane(analysis, unit_scores=True).score_weights)


def _narrowed(frame: Frame, extent: np.ndarray) -> Frame:
    """At equal scales a round cloud would leave the sides of a wide frame empty."""
    (across, up), (width, height) = np.ptp(extent, axis=0), frame.plot_box[2:]
    wanted = 1.15 * height * max(across / up, 1) if up else width
    return replace(frame, width=frame.width - max(int(width - wanted), 0))


def _fit_arrows(
    titles: list[str], extent: np.ndarray, tips: np.ndarray, names: list[str], frame: Frame
) -> tuple[float, Axis, Axis]:
    """A round factor for the arrows, and axes: the arrows and their names fill the frame that the rows need."""
    shown = framing.spread_out(tips)
    tips, lengths = tips[shown], np.linalg.norm(tips[shown], axis=1, keepdims=True)
    sizes = np.array([[text_pixels(names[at][:LONGEST_LABEL]), LINE_PIXELS] for at in shown]).reshape(-1, 2)
    name_pixels = (sizes + 10) * tips / lengths
    x, y = framing.equal_scales(titles, extent, frame)
    low, high = np.array([[x.minimum, y.minimum], [x.maximum, y.maximum]], dtype=float)
    pixel = (high - low)[0] / frame.plot_box[2]
    room = np.where(tips < 0, -low, high) - pixel * (np.abs(name_pixels) + 12)
    longest = lengths.max(initial=0) or 1
    filling = np.min(room / np.maximum(np.abs(tips), 1e-9 * longest), initial=np.inf)
    # Scores have variance 1, so an arrow of length 2 reaches the outer rows, and none need pass the furthest.
    furthest = max(np.linalg.norm(extent, axis=1).max(), 2)
    stretch = float(f"{0.97 * np.clip(filling, 2 / longest, furthest / longest):.2g}")
    for _ in range(2):  # The names' room depends on the scale, and the scale on that room.
        x, y = framing.equal_scales(titles, np.vstack([extent, stretch * tips + pixel * name_pixels]), frame)
        pixel = ((x.maximum or 0) - (x.minimum or 0)) / frame.plot_box[2]
    return stretch, x, y


def _biplot_caption(analysis: Analysis, plane: plots.Plane, stretch: float) -> str:
    vectors = "Jackson's V, rotated," if plane.rotated else "Jackson's V"
    caption = (
        "Arrows that point the same way are correlated, and a row far along an arrow is high in that variable. "
        f"Biplot scaling: rows are scores with variance 1, and arrows are {vectors} times {stretch:g}. "
    )
    if analysis.data.supplementary:
        caption += "Orange arrows are supplementary, and show correlations. "
    return caption


def loadings(page: Page, analysis: Analysis, frame: Frame, rows: int = 1) -> tuple[list[Chart], str]:
    """Charts to stand side by side in the frame: curves over an ordered scale, or else bars for each component.

    With more `rows` there may be that many times more bar charts, for the caller to place in rows of this frame.
    """
    related, count = variables.relate(analysis, analysis.shown), len(analysis.names)
    scale = ordered_scale.of_names(analysis.names)
    if scale is not None:
        return _curves(page, analysis, replace(frame, width=min(frame.width, _WIDEST_CURVES)), related, scale)
    most_in_a_row = max(frame.width // _NARROWEST_PANEL, 1)
    panels = min(related.loadings.shape[1], max(analysis.keep, 2), rows * most_in_a_row)
    in_a_row = math.ceil(panels / math.ceil(panels / most_in_a_row))
    panel = Frame(min((frame.width + 8) // in_a_row - 8, _WIDEST_PANEL), frame.height)
    values = related.loadings[:count, :panels]
    bound = max(1.0, float(np.ceil(2 * np.abs(values).max() - 1e-9) / 2))
    axis = Axis("Loading", -bound, bound, 0.5, "0.0")
    charts = [
        simple_charts.bars(page, panel, analysis.names, column, name="loadings", title=component, scale=axis)
        for component, column in zip(related.components, values.T, strict=False)
    ]
    return charts, "The bars are the variables' loadings on each component, sorted. "


def _curves(
    page: Page, analysis: Analysis, frame: Frame, related: variables.Relations, scale: ordered_scale.OrderedScale
) -> tuple[list[Chart], str]:
    """On covariances the eigenvectors, and not the correlations, are the shapes that analysts of curves know."""
    if analysis.method == "cov" and analysis.rotation is None:
        values, names, kind = analysis.shown.eigenvectors, component_names(analysis.shown.count), "Eigenvector"
    else:
        values, names, kind = related.loadings[: len(analysis.names)], related.components, "Loading"
    curves = dict(zip(names[:_MOST_CURVES], values.T, strict=False))
    up = "Weight" if kind == "Eigenvector" else kind
    chart = simple_charts.lines(
        page, frame, scale.positions, curves, name="loadings", title=f"{kind}s", across=scale.title, up=up
    )
    return [chart], f"The curves are the {kind.lower()}s, over the scale that the variables' names give. "
