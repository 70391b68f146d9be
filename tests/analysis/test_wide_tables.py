"""Past a thousand rows and variables, a report finds only what it shows."""

import numpy as np
import pytest

from tests.cases import close, planted
from xlpca import table
from xlpca.analysis import analyse
from xlpca.cli import printout
from xlpca.core import svd
from xlpca.core.on_demand import OnDemand
from xlpca.jobs import Written
from xlpca.options import Options
from xlpca.report import build

VALUES = planted(4, 330, 1010) * np.linspace(1, 9, 1010)
CENTRED = VALUES - VALUES.mean(axis=0)
ON_COVARIANCES = np.linalg.svd(CENTRED, compute_uv=False) ** 2 / 329


def analysed(**options):
    return analyse(table.from_frame(VALUES, Options()), Options.given(options))


def cells_of(report, name):
    (sheet,) = (sheet for sheet in report.sheets if sheet.name == name)
    return [cell for block in sheet.blocks for row in block.values for cell in row]


@pytest.mark.parametrize(("options", "compared"), [({}, 3), ({"keep": 6}, 6), ({"keep": 25}, 10)])
def test_a_very_large_report_compares_the_first_components_alone(monkeypatch, options, compared):
    counts, vectors = [], OnDemand.vectors
    monkeypatch.setattr(svd, "VERY_LARGE", 300)
    monkeypatch.setattr(OnDemand, "vectors", lambda found, count: counts.append(count) or vectors(found, count))
    analysis = analysed(**options)
    report = build.report(analysis)

    assert "cov" not in vars(analysis)
    assert 0 < max(counts) < 100
    numbers = np.array([cell for cell in cells_of(report, "Summary") if isinstance(cell, float)])
    close(
        [numbers[np.argmin(abs(numbers - each))] for each in ON_COVARIANCES[:compared]],
        ON_COVARIANCES[:compared],
        1e-11,
    )
    assert {"On correlations", "On covariances"}.intersection(cells_of(report, "How many")) == {"On correlations"}
    lines = printout.of_analysis(analysis, Written("report.xlsx", [], ()))
    assert sum(line.startswith("  PC") for line in lines) == compared


def test_with_few_rows_the_rules_count_by_both_methods():
    nine_tenths = 1 + np.count_nonzero(np.cumsum(ON_COVARIANCES) < 0.9 * ON_COVARIANCES.sum())
    assert {"On covariances", nine_tenths} <= set(cells_of(build.report(analysed()), "How many"))
