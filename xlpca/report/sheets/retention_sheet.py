"""The sheet "How many": four rules side by side, on the scree plot too, and the tests."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from xlpca.analysis import Analysis, keeping, wording
from xlpca.analysis.phrases import METHODS
from xlpca.analysis.scoring import component_names
from xlpca.core.adequacy import ChiSquareTest
from xlpca.core.model import Model
from xlpca.errors import Undefined
from xlpca.report import parts, theme
from xlpca.report.charts import component_charts, framing, simple_charts
from xlpca.report.charts.framing import Frame
from xlpca.report.description import Axis, Chart, Sheet, Style, Value
from xlpca.report.layout import Page, Part, Side, words
from xlpca.report.number_styles import for_shares

_HEIGHT = 340
_FEWEST_PLOTTED = 20
_TEST_STYLES = theme.fixed(2), theme.COUNT, Style('[<0.0001]"< 0.0001";0.0000', align="right")
_WHAT_IS_KEPT = {
    keeping.PARALLEL: "Larger than in 95% of random tables of this size. It needs correlations, and n.",
    keeping.KAISER: "Larger than the average eigenvalue. On correlations that is 1, given more rows than variables.",
    keeping.STICK: "A larger share than a stick broken at random would give.",
    keeping.FRACTION: "The fewest components that reach it.",
}


def retention_sheet(analysis: Analysis, made: datetime) -> Sheet:
    page, thresholds = Page("How many", 22, 13), keeping.thresholds(analysis)
    parts.snapshot(page, "How many components to keep", analysis.data.table.source, made)
    page.text(wording.why_keep(analysis), theme.LEAD)
    chart_row = page.chart_room(_HEIGHT)
    _rules(page, analysis)
    _adequacy(page, analysis)
    _components(page, analysis, thresholds)
    frame = Frame(page.chart_width(2), _HEIGHT)
    scree = replace(component_charts.scree(page, analysis, frame, thresholds), name="rules")
    page.place_charts(chart_row, [scree, _cumulative(page, analysis, frame)])
    return page.finish()


def eigenvalue_part(model: Model, keep: int, over: str = "") -> Part:
    """Each component's eigenvalue and share of the variance, with those that are kept in bold."""
    as_share = for_shares(model.proportions)
    styles = theme.for_variances(model.eigenvalues), as_share, as_share
    return Part(
        ["Eigenvalue", "Variance", "Cumulative"],
        np.column_stack([model.eigenvalues, model.proportions, np.cumsum(model.proportions)]),
        styles,
        marked=np.repeat(np.arange(model.count)[:, None] < keep, len(styles), axis=1),
        marked_style=theme.restyled(styles, bold=True),
        over=over,
    )


def _rules(page: Page, analysis: Analysis) -> None:
    page.heading("What each rule says")
    # The rules need every eigenvalue, and of a very large table's other method only the first few are found.
    models = [model for model in analysis.compared if model.count == analysis.model.count]
    counts = [keeping.rule_counts(analysis, model) for model in models]
    table = [[parts.or_dash(by_rule[rule]) for by_rule in counts] for rule in _WHAT_IS_KEPT]
    page.table(
        Side(list(_WHAT_IS_KEPT), "Rule"),
        Part([f"On {METHODS[model.method]}" for model in models], table, theme.COUNT),
        words("Keeps those that are", list(_WHAT_IS_KEPT.values()), wrap=True),
    )


def _adequacy(page: Page, analysis: Analysis) -> None:
    page.heading("Is there structure to find?", wording.adequacy(analysis))
    kmo = analysis.kmo
    figures = [parts.or_dash(kmo if isinstance(kmo, Undefined) else kmo.overall), *_test_cells(analysis.sphericity)]
    headings = ["KMO", "Bartlett's χ²", "Degrees of freedom", "p-value"]
    page.table(Side([""]), Part(headings, [figures], (theme.UNIT, *_TEST_STYLES)))


def _components(page: Page, analysis: Analysis, thresholds: dict[str, np.ndarray]) -> None:
    model = analysis.model
    to_beat = parts.with_dashes(np.column_stack(list(thresholds.values())))
    columns = [
        eigenvalue_part(model, analysis.keep),
        Part(list(thresholds), to_beat, theme.for_variances(model.eigenvalues), over="To beat"),
    ]
    if isinstance(first := analysis.equal_remaining(model, 0), Undefined):
        reading = f"Bartlett's test of equal eigenvalues is not defined: {first}."
    else:
        reading = (
            "Bartlett's test asks whether this eigenvalue and all later ones are equal; a small p-value says they "
            "are not. It assumes normal data"
        )
        reading += ", and on correlations is only approximate." if model.method == "cor" else "."
        tests = [_test_cells(analysis.equal_remaining(model, kept)) for kept in range(model.count)]
        columns.append(Part(["χ²", "Degrees of freedom", "p-value"], tests, _TEST_STYLES, over="Equal from here on?"))
    page.heading(f"The components, on {METHODS[model.method]}", f"Kept components are in bold. {reading}")
    page.table(Side(component_names(model.count), "Component"), *columns)


def _test_cells(test: ChiSquareTest | Undefined) -> list[Value]:
    return ["–", "–", "–"] if isinstance(test, Undefined) else [test.statistic, test.freedom, test.p_value]


def _cumulative(page: Page, analysis: Analysis, frame: Frame) -> Chart:
    shares = np.cumsum(analysis.model.proportions)[: max(_FEWEST_PLOTTED, analysis.keep + 3)]
    return simple_charts.lines(
        page,
        frame,
        np.arange(1, len(shares) + 1),
        {"Cumulative": shares},
        name="cumulative",
        title="Cumulative variance",
        across=replace(framing.component_axis(len(shares)), title="Components"),
        up=Axis("Share of the variance", 0, 1, 0.1, "0%"),
        marked=(f"Kept: {analysis.keep}", analysis.keep - 1),
    )
