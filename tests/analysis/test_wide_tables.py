"""Past a thousand rows and variables, a report finds only what it shows."""

import numpy as np
import pytest

from tests.cases import close, planted
from xlpca import table
from xlpca.analysis import analyse, traits
from xlpca.cli import printout
from xlpca.core import covariance, svd
from xlpca.core.fit import fit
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
    (summary,) = (sheet for sheet in report.sheets if sheet.name == "Summary")
    (band,) = (block for block in summary.blocks if list(block.values[0][:1]) == ["On covariances"])
    (found,) = (block for block in summary.blocks if (block.row, block.column) == (band.row + 2, band.column))
    close(found.values[:, 0], ON_COVARIANCES[:compared], 1e-11)
    close(found.values[:, 1], ON_COVARIANCES[:compared] / ON_COVARIANCES.sum(), 1e-11)
    assert any("only these components were found" in str(cell) for cell in cells_of(report, "Summary"))
    assert {"On correlations", "On covariances"}.intersection(cells_of(report, "How many")) == {"On correlations"}
    lines = printout.of_analysis(analysis, Written("report.xlsx", [], ()))
    assert sum(line.startswith("  PC") for line in lines) == compared


def test_with_few_rows_the_rules_count_by_both_methods():
    nine_tenths = 1 + np.count_nonzero(np.cumsum(ON_COVARIANCES) < 0.9 * ON_COVARIANCES.sum())
    assert {"On covariances", nine_tenths} <= set(cells_of(build.report(analysed()), "How many"))


@pytest.mark.parametrize("shape", [(200, 60), (50, 300)])
def test_the_first_vectors_judge_a_sign_as_andersons_formula_over_all_of_them_does(shape):
    agreements = []
    for seed in range(20):
        values = planted(seed, *shape, factors=4)
        eigenvalues, vectors = np.linalg.eigh(np.cov(values.T))
        model, sums = fit(covariance.of_rows(values), "cov"), vectors.sum(axis=0)
        for number in range(4):
            own, others = eigenvalues[-1 - number], np.delete(eigenvalues, -1 - number)
            variance = own * others / (own - others) ** 2 @ np.delete(sums, -1 - number) ** 2 / shape[0]
            errors = abs(sums[-1 - number]) / np.sqrt(variance)
            if abs(errors - 2) > 0.05:
                agreements.append((errors < 2, traits.sum_could_change_sign(model, number, shape[0]) == (errors < 2)))
    assert set(agreements) == {(True, True), (False, True)}
