import numpy as np
import pytest
from hypothesis import given

from tests.cases import close, planted, quick, seeds
from tests.simulated import drifting
from xlpca.core import covariance, gaps, rolling, series
from xlpca.core.fit import fit


def kept_of(values, method, count):
    return fit(covariance.of_rows(values), method).first(count)


@pytest.mark.parametrize("method", ["cov", "cor"])
def test_a_gap_gets_its_conditional_mean_and_the_shares_are_what_is_then_seen(method):
    kept = kept_of(planted(0, 300, 8), method, 2)
    noise = (kept.variances.sum() - kept.eigenvalues.sum()) / 6
    covariance = (kept.eigenvectors * (kept.eigenvalues - noise)) @ kept.eigenvectors.T + noise * np.eye(8)
    centred = np.random.default_rng(1).multivariate_normal(np.zeros(8), covariance, 20_000)
    rows = kept.means + centred * (kept.sds if method == "cor" else 1)
    rows[:, :3] = np.nan
    filled = kept.centre(gaps.fill_from_model(kept, rows))
    close(filled[:, :3], centred[:, 3:] @ np.linalg.solve(covariance[3:, 3:], covariance[3:, :3]), 1e-9)
    seen = kept.t2(filled).mean() / kept.t2(centred).mean(), kept.q(filled).mean() / kept.q(centred).mean()
    close(gaps.shares_seen(kept, np.isnan(rows[:1]))[0], seen, 0.05)


@quick
@given(seeds)
def test_a_row_is_filled_alike_whatever_comes_with_it(seed):
    values = planted(seed, 40, 11)
    kept, rows = kept_of(values, "cor", 2), np.where(np.random.default_rng(seed).random((40, 11)) < 0.2, np.nan, values)
    together = gaps.fill_from_model(kept, rows)
    close(together[:5], [gaps.fill_from_model(kept, row[None])[0] for row in rows[:5]], 1e-10)
    assert np.array_equal(together[~np.isnan(rows)], values[~np.isnan(rows)])


def test_a_row_needs_most_of_its_variables_or_plenty_for_each_component():
    known_counts = np.arange(11)[:, None] <= np.arange(10)
    values = planted(0, 50, 10)
    assert np.flatnonzero(gaps.can_be_scored(kept_of(values, "cor", 4), known_counts))[0] == 6
    assert np.flatnonzero(gaps.can_be_scored(kept_of(values, "cor", 1), known_counts))[0] == 3


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("..x.xx.x..", []),
        ("..xxx.....", [range(2, 5)]),
        ("x.xxx....x.....x", [range(2, 10)]),
        ("X.xxx", [range(5)]),
        ("X.....xxx.....xxxx", [range(6, 9), range(14, 18)]),
        ("", []),
    ],
)
def test_runs_of_alarms(pattern, expected):
    marks = np.array(list(pattern), dtype=str)
    assert series.runs(marks != ".", marks == "X") == expected


def test_autocorrelation_is_found_where_it_is_and_not_elsewhere():
    order = np.arange(2000)
    assert series.autocorrelation(drifting(0, 2000, 5, memory=0.6), order) == pytest.approx(0.6, abs=0.04)
    assert (
        np.mean([series.autocorrelation(planted(seed, 40, 3, noise=0.1), order[:40]) > 0 for seed in range(200)]) < 0.02
    )


@pytest.mark.parametrize("method", ["cov", "cor"])
@pytest.mark.parametrize("length", [4, 25])
def test_each_window_is_numpys_pca_of_its_rows(method, length, monkeypatch):
    monkeypatch.setattr(rolling, "_BATCH_CELLS", 1000)
    values, weights = planted(3, 70, 6) + 1e4, np.random.default_rng(0).uniform(1, 3, 70)
    found = rolling.fit_windows(rolling.windows_of(values, weights, length), method, 3)
    assert len(found.eigenvalues) == 71 - length
    before = None
    for start in range(71 - length):
        matrix = np.cov(values[start : start + length].T, aweights=weights[start : start + length])
        if method == "cor":
            matrix /= np.sqrt(np.outer(np.diag(matrix), np.diag(matrix)))
        eigenvalues, vectors = np.linalg.eigh(matrix)
        vectors = vectors[:, :-4:-1]
        before = vectors * np.sign(vectors.sum(axis=0) if before is None else np.sum(vectors * before, axis=0))
        close(found.eigenvalues[start], eigenvalues[::-1][: length - 1], 1e-8)
        close(found.eigenvectors[start], before, 1e-8)


def test_a_variable_that_is_constant_in_a_window_has_no_say_in_it():
    values = planted(0, 30, 3)
    values[:12, 1] = 0.1
    found = rolling.fit_windows(rolling.windows_of(values, np.ones(30), 10), "cor", 2)
    close(found.eigenvalues.sum(axis=1), [2] * 3 + [3] * 18, 1e-12)
