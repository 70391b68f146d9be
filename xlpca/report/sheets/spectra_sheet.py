"""The sheet "Spectra": the rows as curves, before and after the steps."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from xlpca.analysis import Analysis, ordered_scale
from xlpca.errors import listing
from xlpca.report import parts, theme
from xlpca.report.charts import framing, simple_charts
from xlpca.report.charts.framing import Frame
from xlpca.report.description import Chart, Sheet
from xlpca.report.layout import Page

_HEIGHT = 340
_MOST_CURVES = 30
_MOST_POINTS = 1000
_LIGHTEST, _DARKEST = np.array([168, 206, 232]), np.array([8, 48, 107])


def spectra_sheet(analysis: Analysis, made: datetime) -> Sheet:
    data = analysis.data
    page = Page("Spectra")
    parts.snapshot(page, "The spectra, before and after", data.table.source, made)
    page.text(" ".join(data.step_sentences), theme.LEAD)
    chart_rows = page.chart_room(_HEIGHT), page.chart_room(_HEIGHT)

    if data.response is None:
        shade, by = analysis.pc1_scores, "PC1"
    else:
        shade, by = data.of_used(data.response), data.response_name
    ranks = np.linspace(0, len(shade) - 1, min(len(shade), _MOST_CURVES)).round().astype(int)
    shown = data.positions[np.argsort(shade, kind="stable")[ranks]]
    some = f"{len(shown)} of the {len(shade):,} rows are drawn, evenly by {by}. " if len(shown) < len(shade) else ""
    page.text(f"{some}The darker the curve, the higher its {by}.", theme.ASIDE)

    after = f"After {listing([step.phrase for step in data.recipe.transforms])}"
    stages = ("spectra_before", "As measured", data.raw), ("spectra_after", after, data.values)
    for row, (name, title, values) in zip(chart_rows, stages, strict=True):
        curves = {data.mention(position): values[position] for position in shown.tolist()}
        page.place_charts(row, [_chart(page, analysis, curves, name, title)])
    return page.finish()


def _chart(page: Page, analysis: Analysis, curves: dict[str, np.ndarray], name: str, title: str) -> Chart:
    scale = ordered_scale.of_names(analysis.names)
    positions = np.arange(1.0, len(analysis.names) + 1) if scale is None else scale.positions
    every = slice(None, None, -(-len(positions) // _MOST_POINTS))
    chart = simple_charts.lines(
        page,
        Frame(page.chart_width(1), _HEIGHT),
        positions[every],
        {label: curve[every] for label, curve in curves.items()},
        name=name,
        title=title,
        across="Column" if scale is None else scale.unit or "Wavelength or position",
        up=framing.axis("Value", np.array(list(curves.values())), 0.03, from_zero=False),
    )
    shaded = (
        replace(series, color=_shade(depth), marker=None, line="solid", line_width=0.75, in_legend=False)
        for series, depth in zip(chart.series, np.linspace(0, 1, len(curves)).tolist(), strict=True)
    )
    return replace(chart, series=tuple(shaded), plot_box=None)


def _shade(depth: float) -> str:
    red, green, blue = np.rint(_LIGHTEST + depth * (_DARKEST - _LIGHTEST)).astype(int).tolist()
    return f"#{red:02X}{green:02X}{blue:02X}"
