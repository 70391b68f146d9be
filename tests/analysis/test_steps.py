"""Each step against R or scipy, and what every step promises."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import savgol_filter
from scipy.stats import rankdata

import xlpca
from tests.cases import REFERENCE, ROOT, T, close, dataset, frame, planted, quick, seeds
from xlpca.analysis.steps.by_column import Ranks
from xlpca.errors import OptionError, PCAError, Questions

R = json.loads((REFERENCE / "prediction.json").read_text(encoding="utf-8"))
ARRESTS = dataset("usarrests").iloc[:, 1:5]
MEAT, NEW_MEAT = (pd.read_csv(ROOT / "workbooks" / name).iloc[:, 2:] for name in ("meat.csv", "new_meat.csv"))


def prepared(model, rows=None):
    """On covariances, the centred rows plus the means are the values after the steps."""
    return (model if rows is None else model.score(rows)).centered + model.means


@pytest.mark.parametrize(
    ("transform", "key", "method"),
    [("clr", "clr", "cov"), ("clr:1", "clr_plus_1", "cov"), ("pareto", "pareto", "cov"), ("log1p", "log1p", "cor")],
)
def test_eigenvalues_are_rs(transform, key, method):
    model = xlpca.fit(ARRESTS, transform=transform)
    assert model.method == method
    close(model.eigenvalues, R[key], 1e-10)


def test_spearman_is_rs_and_ignores_any_rising_change_of_scale():
    close(xlpca.fit(ARRESTS, correlation="spearman").matrix, R["spearman"], 1e-10)
    close(xlpca.fit(ARRESTS**3, correlation="spearman").matrix, R["spearman"], 1e-10)


def test_a_new_value_is_ranked_between_its_neighbours():
    model = xlpca.fit([["a", "b"], [1, 10], [2, 30], [4, 20], [8, 40]], correlation="spearman")
    ranks = model.score([[3, 25], [100, 0]]).centered * model.sds + model.means
    close(ranks, [[2.5, 2.5], [4, 1]], 1e-12)


def test_snv_standardises_each_row():
    expected = MEAT.sub(MEAT.mean(axis=1), axis=0).div(MEAT.std(axis=1), axis=0)
    close(prepared(xlpca.fit(MEAT, "cov", transform="snv")), expected, 1e-10)


def test_msc_corrects_new_rows_by_the_fitted_mean_spectrum():
    close(prepared(xlpca.fit(MEAT, "cov", transform="msc"), NEW_MEAT[:2]), R["msc"], 1e-10)


@pytest.mark.parametrize(("window", "order", "derivative"), [(11, 2, 0), (11, 2, 1), (15, 3, 2), (5, 4, 3), (21, 0, 0)])
def test_savitzky_golay_is_scipys(window, order, derivative):
    model = xlpca.fit(MEAT, "cov", transform=f"savgol:{window}:{order}:{derivative}")
    close(prepared(model), savgol_filter(MEAT, window, order, derivative), 1e-10)


def test_steps_apply_in_the_order_given():
    def snv(rows):
        return (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, ddof=1, keepdims=True)

    spectra = MEAT.to_numpy()
    close(prepared(xlpca.fit(MEAT, "cov", transform="snv,savgol:9:2:1")), savgol_filter(snv(spectra), 9, 2, 1), 1e-10)
    close(prepared(xlpca.fit(MEAT, "cov", transform="savgol:9:2:1,snv")), snv(savgol_filter(spectra, 9, 2, 1)), 1e-9)


@quick
@given(seeds, st.sampled_from(["log", "log:2", "log1p", "hellinger", "clr", "clr:1", "pareto", "snv", "log,pareto"]))
def test_all_the_components_rebuild_the_data_in_its_own_units(seed, transform):
    data = frame(np.exp(planted(seed, 12, 4) / 3))
    model = xlpca.fit(data, "cov", transform=transform, keep=4)
    close(model.reconstructed, data, 1e-9)


def test_msc_and_ranks_are_undone_too():
    close(xlpca.fit(ARRESTS, "cov", transform="msc", keep=4).reconstructed, ARRESTS, 1e-9)
    close(xlpca.fit(ARRESTS, correlation="spearman", keep=4).reconstructed, ARRESTS, 1e-9)


@pytest.mark.parametrize("transform", ["pareto", "msc", "log,pareto"])
def test_a_step_learns_nothing_from_a_row_that_is_left_out(transform):
    spoilt = pd.concat([ARRESTS, pd.DataFrame([[900, np.nan, 5, 5], [-1, 7000, 0, 1]], columns=ARRESTS.columns)])
    model = xlpca.fit(spoilt.reset_index(drop=True), transform=transform, drop=52)
    close(model.eigenvalues, xlpca.fit(ARRESTS, transform=transform).eigenvalues, 1e-10)


@pytest.mark.parametrize("transform", ["log", "clr"])
@pytest.mark.parametrize("unit", [1, 0.03])
def test_the_advice_for_a_zero_keeps_the_column(transform, unit):
    rows = [["a", "b", "c"], *(np.array([[1, 1, 4], [2, 3, 9], [3, 2, 1], [4, 4, 2], [5, 0, 7]]) * unit).tolist()]
    with pytest.raises(xlpca.PCAError, match="B6 holds 0") as refusal:
        xlpca.fit(rows, transform=transform)
    advised = re.search(r"transform=(\S+) in place of", str(refusal.value))[1]
    assert xlpca.fit(rows, transform=advised).variables == ["a", "b", "c"]


@pytest.mark.parametrize(
    "options",
    [
        {"transform": "log,clr"},
        {"transform": "snv", "missing": "impute"},
        {"transform": "pareto", "method": "cor"},
        {"transform": "savgol:4:2:0"},
        {"transform": "savgol:5:2:3"},
        {"transform": "snv:3"},
        {"transform": "log", "correlation": "polychoric"},
        {"correlation": "spearman", "method": "cov"},
    ],
    ids=str,
)
def test_steps_that_make_no_sense_are_refused(options):
    with pytest.raises(OptionError):
        xlpca.fit(T, **options)


def test_a_flat_spectrum_is_left_out_and_named():
    model = xlpca.fit(pd.concat([MEAT[:20], MEAT[:1] * 0 + 0.7], ignore_index=True), transform="snv")
    assert model.flags.why.iloc[-1] == "a flat spectrum"


@quick
@given(seeds, st.sampled_from(["none", "hellinger", "diff"]))
def test_every_answer_to_the_question_on_gaps_works(seed, transform):
    random = np.random.default_rng(seed)
    values = np.exp(planted(seed, 40, 7) / 3)
    values[random.random(values.shape) < [0, 0, 0.02, 0.1, 0.3, 0.5, 0.6]] = np.nan
    with pytest.raises(Questions) as asked:
        xlpca.fit(frame(values), transform=transform)
    (question,) = asked.value.questions
    assert "x6" in question.what
    assert "x7" in question.what
    for answer in question.answers:
        assert len(xlpca.fit(frame(values), transform=transform, **answer.options).variables) >= 2


def test_missing_drop_is_obeyed_when_asked_for():
    rows = [*T, *([number, None] for number in (7, 3, 9, 2, 6))]
    close(xlpca.fit(rows, "cov", missing="drop").eigenvalues, [3, 1 / 3])


def hourly():
    times = pd.date_range("2024-02-28", periods=24 * 9, freq="h")
    return frame(planted(5, len(times), 3)).assign(Time=times)[["Time", "x1", "x2", "x3"]]


@pytest.mark.parametrize(
    ("drop", "first", "last"),
    [
        ("2024-03-01..2024-03-05", "2024-03-01 00:00", "2024-03-05 23:00"),
        ("2024-03-05..2024-03-01", "2024-03-01 00:00", "2024-03-05 23:00"),
        ("2024-03-01 10:00..2024-03-01T15:00", "2024-03-01 10:00", "2024-03-01 15:00"),
        ("2024-03-01 09:30..2024-03-01 12:30", "2024-03-01 10:00", "2024-03-01 12:00"),
        ("2024-03-01 20:00..2024-03-01", "2024-03-01 20:00", "2024-03-01 23:00"),
        ("2024-03-02", "2024-03-02 00:00", "2024-03-02 23:00"),
        ("2024-02", "2024-02-28 00:00", "2024-02-29 23:00"),
        ("3..5", "2024-02-28 02:00", "2024-02-28 04:00"),
    ],
)
def test_a_period_can_be_dropped(drop, first, last):
    data = hourly()
    assert list(xlpca.fit(data, drop=drop).t2.isna()) == list(data.Time.between(first, last))


def test_rows_can_be_dropped_by_a_range_of_labels_or_by_group():
    data = dataset("usarrests")
    assert list(data.State[xlpca.fit(data, drop="idaho..Iowa").t2.isna()]) == ["Idaho", "Illinois", "Indiana", "Iowa"]
    assert list(xlpca.fit(data, drop="West").t2.isna()) == list(data.Region == "West")


def test_a_mistyped_number_of_a_label_does_not_drop_the_row_of_that_number():
    data = frame(planted(1, 30, 3)).assign(Batch=np.arange(101, 131))
    with pytest.raises(xlpca.PCAError, match='"11"'):
        xlpca.fit(data, label="Batch", drop=11)


def test_trim_leaves_out_wild_rows_even_one_that_another_hides():
    good = frame(planted(7, 120, 5))
    spoilt = good.copy()
    spoilt.loc[10, "x2"], spoilt.loc[60, "x2"] = 4000, 25
    model = xlpca.fit(spoilt, trim=True, keep=2)
    assert list(np.flatnonzero(model.t2.isna())) == [10, 60]
    close(model.eigenvalues, xlpca.fit(good.drop(index=[10, 60]), keep=2).eigenvalues, 1e-10)
    assert "too far out for chance" in " ".join(model.notes)


def test_polychoric_asks_once_about_all_the_columns_that_are_not_on_a_scale():
    random = np.random.default_rng(0)
    items = frame(np.clip(planted(0, 80, 5).round(), -2, 2) + 3)
    data = items.assign(sex=random.integers(1, 3, 80), age=random.integers(18, 70, 80), pay=random.normal(50, 9, 80))
    with pytest.raises(Questions, match="age and pay") as asked:
        xlpca.fit(data, correlation="polychoric")
    (question,) = asked.value.questions
    found = [
        xlpca.fit(data, **{"correlation": "polychoric", **answer.options}).variables for answer in question.answers
    ]
    assert found == [list(items), [*items, "sex"], list(data)]


def test_a_range_of_numbered_labels_goes_by_their_values():
    data = frame(planted(1, 30, 3)).assign(ID=np.random.default_rng(0).permutation(30) + 101)
    assert sorted(data.ID[xlpca.fit(data, label="ID", drop="101..103").t2.isna()]) == [101, 102, 103]


def test_a_period_can_be_dropped_when_another_column_labels_the_rows():
    data = hourly().assign(Name=[f"S{number}" for number in range(216)])
    model = xlpca.fit(data, label="Name", drop="2024-03-01 22:00..2024-03-02")
    assert list(model.t2.isna()) == list(data.Time.between("2024-03-01 22:00", "2024-03-02 23:00"))


def test_a_step_may_be_taken_twice():
    data = frame(planted(2, 30, 3))
    close(xlpca.fit(data, "cov", transform="diff,diff").matrix, data.diff().diff().cov(), 1e-10)


def test_no_step_stumbles_on_a_dropped_row():
    data = hourly()[:30]
    twice = pd.concat([data[:6], data[5:6].assign(x1=50.0), data[6:]], ignore_index=True)
    close(xlpca.fit(twice, "cov", transform="diff", drop=7).matrix, data.iloc[:, 1:].diff().cov(), 1e-10)
    positive = np.exp(data.iloc[:, 1:])
    with_a_gap = positive.mask(positive == positive.iloc[3, 0])
    model = xlpca.fit(with_a_gap, "cov", transform="log", missing="zero", drop=4)
    close(model.matrix, data.iloc[:, 1:].drop(index=3).cov(), 1e-10)


@pytest.mark.parametrize(
    "options", [{"predict": "x4", "weights": "x4"}, {"supplementary": "x4", "weights": "x4"}], ids=str
)
def test_a_column_cannot_have_two_roles(options):
    with pytest.raises(OptionError, match='both name "x4"'):
        xlpca.fit(frame(planted(0, 20, 4) ** 2), **options)


@quick
@given(seeds, st.booleans())
def test_ranks_are_scipys_with_ties_gaps_and_rows_repeated_by_their_weights(seed, weighted):
    random = np.random.default_rng(seed)
    rows = np.where(random.random((12, 4)) < [0, 0.2, 1, 0.5], np.nan, random.integers(5, size=(12, 4)))
    weights = random.integers(1, 4, 12) if weighted else np.ones(12, int)
    ranks = Ranks().fit(rows, weights.astype(float) if weighted else None).apply(rows, None)
    of_repeats = rankdata(np.repeat(rows, weights, axis=0), axis=0, nan_policy="omit")[np.cumsum(weights) - 1]
    close(ranks, (of_repeats - 0.5) / weights.mean() + 0.5, 1e-12)


@pytest.mark.parametrize(
    "options",
    [
        {"transform": "log,pareto", "weights": "x5"},
        {"transform": "msc,log"},
        {"transform": "diff,pareto"},
        {"transform": "pareto,diff"},
    ],
)
def test_a_window_is_the_analysis_of_its_rows_alone(options):
    data = frame(planted(2, 40, 5) + np.linspace(30, 90, 5))
    found = xlpca.fit(data, window=15, **options).rolling.eigenvalues
    rows = data.tail(16 if "diff" in options.get("transform", "") else 15).reset_index(drop=True)
    # Pareto scaling before the changes learns from the rows that have a change, and not from the one before.
    if options.get("transform") == "pareto,diff":
        rows, options = (rows / np.sqrt(rows[1:].std())).diff()[1:], {"method": "cov"}
    alone = xlpca.fit(rows, **options).eigenvalues
    close(found.iloc[-1][:3], alone[:3], 1e-9)


def test_a_fault_in_one_window_names_the_tables_own_cell():
    data = frame(10 + 0.01 * planted(2, 60, 2))
    # Beside the whole table's mean and SD, this is a small step. In a quiet window it is a long way down.
    data["x1"] = np.append(np.random.default_rng(0).normal(10, 0.01, 59), 15)
    data.loc[39, "x1"] = 9.4
    model = xlpca.fit(data, transform="pareto,log1p", window=20, missing_codes="none")
    with pytest.raises(PCAError, match=r"^A40 has become -1\.\d+ through the steps before"):
        model.rolling  # noqa: B018
