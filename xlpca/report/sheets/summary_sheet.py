"""The Summary: the findings in plain words, the components first."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from xlpca.analysis import Analysis, wording
from xlpca.analysis.fitted import MOST_COMPARED
from xlpca.analysis.phrases import basis_of
from xlpca.analysis.scoring import component_names
from xlpca.report import parts, theme
from xlpca.report.charts import component_charts
from xlpca.report.charts.framing import Frame
from xlpca.report.description import Sheet
from xlpca.report.layout import Page, Part, Side, side_width, words
from xlpca.report.number_styles import for_shares
from xlpca.report.sheets.retention_sheet import eigenvalue_part
from xlpca.report.sheets.row_tables import worst_rows

_MOST_COMPONENTS = 10
_MOST_SIGNS = 3
_MOST_ROWS = 5
_ONLY_THE_FIRST = (
    "Of so large a table, only these components were found on covariances, where more may be worth keeping. "
    "method=cov finds them all."
)
_CHART_HEIGHT, _SCREE_WIDTH, _BETWEEN_CHARTS = 480, 380, 16


def summary_sheet(analysis: Analysis, made: datetime, size_notes: Sequence[str]) -> Sheet:
    page = Page("Summary", side_width(analysis.data.table.labels), pixels=960)
    parts.snapshot(page, "Principal component analysis", analysis.data.table.source, made)
    page.text(wording.headline(analysis), theme.LEAD)
    _section(page, "Check these", wording.checks(analysis))
    page.gap()
    chart_row, caption_row = page.chart_room(_CHART_HEIGHT), page.skip(1)

    _meanings(page, analysis)
    for heading, finding in wording.further_findings(analysis).items():
        page.heading(heading, finding)
    how_many = [wording.why_keep(analysis), wording.what_is_left(analysis), wording.adequacy(analysis)]
    _section(page, "How many components", how_many)
    _section(page, "What was read", [wording.what_was_read(analysis), *analysis.notes, *size_notes])
    if not analysis.from_matrix:
        _rows(page, analysis)
    _both_methods(page, analysis)
    page.heading("Methods, to paste into a paper", wording.methods_paragraph(analysis))

    scree = component_charts.scree(page, analysis, Frame(_SCREE_WIDTH, _CHART_HEIGHT))
    biplot_frame = Frame(page.pixels - _SCREE_WIDTH - _BETWEEN_CHARTS, _CHART_HEIGHT)
    biplot, caption = component_charts.biplot(page, analysis, biplot_frame)
    page.place_charts(chart_row, [scree, biplot])
    page.text(caption.strip(), theme.ASIDE, caption_row)
    return page.finish(theme.ORANGE)


def _section(page: Page, heading: str, paragraphs: Sequence[str]) -> None:
    if paragraphs:
        page.heading(heading)
    for paragraph in paragraphs:
        page.text(paragraph)


def _meanings(page: Page, analysis: Analysis) -> None:
    explanation = wording.how_to_read_meanings(analysis)
    if analysis.keep > _MOST_COMPONENTS:
        explanation += f" These are the first {_MOST_COMPONENTS}."
    page.heading("What the components mean", explanation)
    names, shares, texts = zip(*wording.meanings(analysis, _MOST_COMPONENTS), strict=True)
    labels = [name if number < analysis.keep else f"{name} (not kept)" for number, name in enumerate(names)]
    shares_part = Part(["Variance"], np.array(shares)[:, None], for_shares(np.array(shares)))
    page.table(Side(labels, "Component"), shares_part, words("Meaning", texts, wrap=True))
    if warning := wording.fragile_signs(analysis, _MOST_SIGNS):
        page.text(warning)


def _rows(page: Page, analysis: Analysis) -> None:
    _section(page, "Rows to look at", wording.row_findings(analysis))
    if len(analysis.verdicts.flagged):
        page.text(wording.T2_AND_Q)
        worst_rows(page, analysis.verdicts, _MOST_ROWS)


def _both_methods(page: Page, analysis: Analysis) -> None:
    page.heading("Covariances or correlations?", wording.which_method(analysis))
    count = min(max(analysis.shown.count, *map(analysis.keep_of, analysis.compared)), MOST_COMPARED)
    columns = [
        eigenvalue_part(
            model.first(count), analysis.keep_of(model), over=f"On {basis_of(model.method, analysis.options)}"
        )
        for model in analysis.compared
    ]
    page.table(Side(component_names(count), "Kept in bold"), *columns)
    if any(model.count < analysis.model.count for model in analysis.compared):
        page.text(_ONLY_THE_FIRST, theme.ASIDE)
