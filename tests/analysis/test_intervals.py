"""The bootstrap: against R on the same resamples, against theory, and by simulation. And its sheet."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlpca
from tests.cases import REFERENCE, close, dataset, equal_correlations, frame, planted, quick, seeds
from tests.interval_coverage import EIGHT, analysed, coverage, sample
from tests.report.described import MADE, Seen
from xlpca.analysis.intervals import intervals, sentence, verdicts
from xlpca.core import bootstrap, covariance
from xlpca.core.fit import fit
from xlpca.errors import PCAError
from xlpca.report.sheets.intervals_sheet import intervals_sheet

R = json.loads((REFERENCE / "bootstrap.json").read_text(encoding="utf-8"))
ARRESTS = dataset("usarrests")[["Murder", "Assault", "UrbanPop", "Rape"]].to_numpy(float)


@pytest.mark.parametrize("method", ["cov", "cor"])
def test_the_same_resamples_give_rs_intervals(method):
    refits = (
        bootstrap.quick_fit(ARRESTS.T, None, np.array(picks), method, 4, divide_by_n=False) for picks in R["picks"]
    )
    found = bootstrap.summarise(fit(covariance.of_rows(ARRESTS), method).first(3), refits, alpha=0.05)
    expected = R[method]
    close([found.eigenvalues.low, found.eigenvalues.high], expected["eigenvalues"], 1e-8)
    close([found.proportions.low, found.proportions.high], expected["shares"], 1e-8)
    close([found.loadings.low, found.loadings.high], expected["loadings"], 1e-8)
    close(found.stability.congruence, expected["congruence"], 1e-8)
    close(found.stability.moved, expected["moved"], 1e-8)


@quick
@given(seeds, st.sampled_from([(30, 5), (6, 20)]), st.sampled_from(["cov", "cor"]), st.booleans(), st.booleans())
def test_the_quick_fit_is_the_careful_one(seed, shape, method, weighted, by_n):
    rows = np.column_stack([planted(seed, *shape) + 1e4, np.full(shape[0], 0.7)])
    weights = np.linspace(1, 4, len(rows)) if weighted else None
    # Every row is drawn at least once, so that there are three components.
    picks = np.append(np.arange(len(rows)), np.random.default_rng(seed).integers(len(rows) // 2, size=len(rows)))
    found = bootstrap.quick_fit(rows.T, weights, picks, method, 3, divide_by_n=by_n)
    expected = fit(covariance.of_rows(rows[picks], weights[picks] if weighted else None, by_n), method).first(3)
    close(found.proportions, expected.proportions, 1e-9)
    close(found.eigenvalues, expected.eigenvalues, 1e-9)
    close(found.loadings * np.sign(np.sum(found.loadings * expected.loadings, axis=0)), expected.loadings, 1e-7)


def test_for_normal_rows_the_width_is_andersons():
    rows = np.random.default_rng(0).normal(size=(2000, 3)) * [9, 3, 1]
    bounds = intervals(analysed(rows, method="cov", bootstrap=600)).found.eigenvalues
    np.testing.assert_allclose(np.log(bounds.high / bounds.estimate), 1.96 * np.sqrt(2 / 2000), rtol=0.15)


def test_the_intervals_cover_about_as_stated():
    for share in coverage(EIGHT, keep=2, rows=100, samples=100, resamples=79):
        assert 0.91 <= share <= 0.98


def twins(rows=300):
    """Two clusters of equal strength: their plane is sure, and the two principal axes in it are not."""
    uncorrelated = np.linalg.qr(np.random.default_rng(1).normal(size=(rows, 10)))[0]
    return np.repeat(uncorrelated[:, :2], 4, axis=1) + 0.5 * uncorrelated[:, 2:]


def test_components_of_equal_size_are_not_stable_until_they_are_rotated():
    plain = intervals(analysed(twins(), keep=2, bootstrap=100))
    assert sentence(plain).startswith("PC1 and PC2 are not stable")
    assert plain.stability.moved[0] > 0.1
    turned = intervals(analysed(twins(), keep=2, rotate="varimax", bootstrap=100))
    assert sentence(turned).startswith("RC1 and RC2 are stable")
    assert verdicts(turned.found.stability)[:2] == ["Not stable"] * 2
    # Without matching, a loading would run from near 0 to near 1 as the two changed places.
    assert np.max(turned.found.loadings.high - turned.found.loadings.low) < 0.2


@pytest.mark.parametrize("correlation", ["spearman", "polychoric"])
def test_each_resample_gets_the_same_kind_of_correlation(correlation):
    """Answers of 0, 1 and 20 have Pearson correlations far below these."""
    hidden = sample(np.random.default_rng(0), np.array(equal_correlations(0.5, 5)), 1000, freedom=None, memory=None)
    answers = np.array([0.0, 1, 20])[np.digitize(hidden, [0, 1.5])]
    loadings = intervals(analysed(answers, as_is=True, correlation=correlation, bootstrap=50)).found.loadings
    middle = np.mean(loadings.low[:, 0] + loadings.high[:, 0]) / 2
    pearson = analysed(answers, as_is=True).model.loadings[:, 0].mean()
    assert abs(middle - loadings.estimate[:, 0].mean()) < abs(middle - pearson) / 3


def test_the_seed_settles_the_result():
    first, again, other = (
        intervals(analysed(ARRESTS, bootstrap=50, seed=seed)).found.loadings.low for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_dated_rows_that_follow_each_other_are_drawn_in_runs():
    drifting = sample(np.random.default_rng(0), EIGHT, 400, freedom=None, memory=0.8)
    in_runs, singly = (
        intervals(analysed(data, method="cov", bootstrap=100)) for data in (drifting, drifting.iloc[:, 1:])
    )
    assert "consecutive rows" in in_runs.method
    assert "consecutive rows" not in singly.method
    widths = [np.log(each.found.eigenvalues.high / each.found.eigenvalues.low).mean() for each in (in_runs, singly)]
    assert widths[0] > 1.4 * widths[1]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [(ARRESTS[:9], {}, "at least 10 rows"), (np.array(equal_correlations()), {"method": "matrix"}, "matrix")],
)
def test_what_cannot_be_resampled_is_refused(data, options, message):
    with pytest.raises(PCAError, match=message):
        intervals(analysed(data, bootstrap=50, **options))


@settings(quick, max_examples=12)
@given(seeds, st.integers(2, 14), st.sampled_from(["cov", "cor"]), st.sampled_from(["none", "varimax", "promax"]))
def test_awkward_tables_get_finite_intervals_around_the_estimate(seed, variables, method, rotate):
    rows = planted(seed, 10, variables)
    rows = np.column_stack([rows, np.arange(10) == 3, 2 * rows[:, 0]])
    analysis = analysed(rows, as_is=True, method=method, rotate=rotate, keep=min(variables, 8), bootstrap=50)
    found = intervals(analysis)
    for bounds in (found.found.eigenvalues, found.found.proportions, found.found.loadings):
        assert np.all(np.isfinite([bounds.low, bounds.high]))
        assert np.all((bounds.low <= bounds.estimate + 1e-12) & (bounds.estimate <= bounds.high + 1e-12))
    assert "too narrow" in found.cautions[0]
    assert intervals_sheet(analysis, found, MADE).charts


def test_the_sheet_and_its_charts_hold_the_intervals():
    analysis = analysed(frame(ARRESTS), bootstrap=100, alpha=0.1, keep=2)
    found = intervals(analysis)
    seen, values, loadings = Seen(intervals_sheet(analysis, found, MADE)), found.found.eigenvalues, found.found.loadings
    assert "Loadings, with 90% intervals" in seen.texts
    assert seen.under("Verdict") == verdicts(found.stability)
    close(seen.beside("PC2", 1)[:3], [values.estimate[1], values.low[1], values.high[1]])
    close(seen.beside("x3")[3:6], [loadings.estimate[2, 1], loadings.low[2, 1], loadings.high[2, 1]])
    clear = [place in seen.bold for place in seen.places_under("PC2", 2)]
    assert clear == (loadings.low[:, 1] * loadings.high[:, 1] > 0).tolist()

    whiskers = seen.points(seen.series("eigenvalue_intervals", "Interval"))
    close(whiskers[3:5], [[2, values.low[1]], [2, values.high[1]]])
    [chart] = [chart for chart in seen.sheet.charts if chart.title.startswith("PC2")]
    whiskers, dots, names = chart.series
    for label in names.labels:
        variable, height = analysis.names.index(label.text), seen.points(names)[label.point, 1]
        close(seen.points(dots)[label.point], [loadings.estimate[variable, 1], height])
        ends = seen.points(whiskers)[3 * label.point :][:2]
        close(ends, [[loadings.low[variable, 1], height], [loadings.high[variable, 1], height]])


def test_a_resample_of_very_few_rows_has_components_of_no_variance():
    rows = planted(1, 10, 30)
    found = bootstrap.quick_fit(rows.T, None, np.repeat([2, 7], 5), "cov", 5, divide_by_n=True)
    close(found.eigenvalues, [np.sum((rows[2] - rows[7]) ** 2) / 4, 0, 0, 0, 0], 1e-12)


@pytest.mark.parametrize("seed", range(12, 18))
def test_a_constant_column_leaves_the_intervals_as_they_are_without_it(seed):
    values = planted(seed, 25, 4)
    with_constant, without = (
        xlpca.fit(rows, as_is=True, bootstrap=100, keep=2).bootstrap.eigenvalues
        for rows in (np.insert(values, 1, 7, axis=1), values)
    )
    close(with_constant, without, 1e-9)
