import numpy as np
import pytest

import xlpca
from tests.cases import frame, planted
from tests.simulated import ONSET, dated, drifting, plant, rows_of
from workbooks import made_up
from xlpca.analysis import episodes, monitoring, outliers, wording


def analysed(table, **options):
    return xlpca.fit(table, **options)._analysis


def scored(good, new, **options):
    return xlpca.fit(good, **{"keep": 3, "alpha": 0.01} | options).score(new)._scoring


def test_an_episode_starts_at_the_fault_and_names_its_cause_not_what_it_spread_to():
    scoring = scored(*plant())
    (episode,) = episodes.of_new_rows(scoring.verdicts)
    assert (episode.first, episode.last, episode.alarms, episode.ongoing) == (ONSET, 149, 150 - ONSET, True)
    assert episode.drivers[0] == "x4"
    assert episode.cause.startswith("x4 low")
    assert "x7" in scoring.verdicts.drivers(scoring.verdicts.flagged[:1])[0]


def test_episodes_follow_the_dates_and_not_the_table():
    good, new = plant()
    (episode,) = episodes.of_new_rows(scored(good, new[::-1].reset_index(drop=True)).verdicts)
    assert (episode.first, episode.last, episode.drivers[0]) == (149 - ONSET, 0, "x4")


def test_a_bad_spell_in_the_fitted_rows_is_an_episode_only_if_they_are_dated():
    values = planted(1, 400, 10)
    values[200:212, :5] += np.random.default_rng(0).normal(0, 12, (12, 5))
    (episode,) = episodes.of_fitted_rows(analysed(dated(values), keep=2, alpha=0.01).verdicts)
    assert (episode.first, episode.last, episode.ongoing) == (200, 211, False)
    assert not episodes.of_fitted_rows(analysed(frame(values), keep=2).verdicts)


def test_years_that_many_rows_share_are_not_a_time_series():
    values = np.sort(planted(0, 90, 4), axis=0)
    table = frame(values).assign(Date=np.repeat(np.array(["2007", "2008", "2009"], dtype="datetime64[s]"), 30))
    analysis = analysed(table, keep=1)
    assert analysis.data.time_order is not None
    assert not analysis.fitted_limits.autocorrelation


def test_a_dead_sensor_hides_no_fault_elsewhere_and_is_in_the_headline():
    good, new = plant()
    new.loc[10:, "x9"] = np.nan
    new.iloc[:4, 2:] = np.nan
    scoring = scored(good, new)
    assert np.count_nonzero(scoring.verdicts.beyond[:, 1]) >= 150 - ONSET
    headline = wording.scoring_headline(scoring)
    assert headline.startswith("4 of the 150 rows could not be scored (too few values). 140 rows have gaps, in x9,")
    assert scoring.verdicts.texts()[1][20] == "has estimated values"


@pytest.mark.parametrize("method", ["cov", "cor"])
@pytest.mark.parametrize("missing", [1, 4])
def test_rows_with_gaps_cross_their_limits_as_often_as_whole_ones(method, missing):
    rates = []
    for seed in range(8):
        values = planted(seed, 2000, 12, factors=3)
        good, new = values[:1000], values[1000:]
        new[np.random.default_rng(seed).random(new.shape).argsort(axis=1) < missing] = np.nan
        rates.append(scored(frame(good), frame(new), method=method, alpha=0.05).verdicts.beyond.mean(axis=0))
    np.testing.assert_allclose(np.mean(rates, axis=0), 0.05, atol=0.013)


def test_a_gap_breaks_no_exact_relation():
    table = frame(planted(1, 60, 4) + 1000).assign(balance=lambda rows: rows.x1 + rows.x2)
    new = table[:20].assign(x1=[np.nan] * 10 + list(table.x1[10:20]), x4=list(table.x4[:10]) + [np.nan] * 10)
    assert not scored(table, new, keep=4).verdicts.beyond[:, 1].any()


@pytest.mark.parametrize(
    ("memory", "said", "unsaid"),
    [
        (0.0, "chance alone puts about 20", "autocorrelation"),
        (0.6, "come in runs", "chance alone"),
        (0.999, "=diff", "runs"),
    ],
)
def test_what_is_said_of_rows_in_time(memory, said, unsaid):
    text = " ".join(wording.row_findings(analysed(dated(drifting(0, 400, 8, memory)), keep=3)))
    assert said in text
    assert unsaid not in text


def test_wild_rows_are_told_from_chance():
    values = planted(2, 200, 5)
    assert wording.beyond_chance(analysed(frame(values), keep=2)).startswith("None")
    values[17, 3] += 12
    values[90, 1] -= 40
    assert sorted(outliers.too_far_out(analysed(frame(values), keep=2))) == [17, 90]


@pytest.mark.parametrize(
    ("kind", "shape"), [("normal", (12, 8)), ("normal", (25, 94)), ("normal", (200, 6)), ("heavy-tailed", (600, 8))]
)
def test_good_tables_are_seldom_said_to_hold_a_row_beyond_chance(kind, shape):
    named = [len(outliers.too_far_out(analysed(frame(rows_of(kind, seed, *shape)), keep=3))) for seed in range(50)]
    assert np.count_nonzero(named) <= 5


def test_a_small_share_is_not_called_0_percent():
    assert monitoring.describe_shares(["a", "b"], np.array([[0.004, -0.001], [-0.3, 0.7]])).tolist() == [
        "a high (under 1%)",
        "b high (70%), a low (30%)",
    ]


def test_unrelated_rows_make_no_episode_but_a_long_run_of_undated_ones_does():
    values = planted(3, 3400, 8)
    scoring = scored(frame(values[:400]), frame(values[400:]), alpha=0.1)
    assert (np.convolve(scoring.verdicts.flags > 0, [1, 1, 1]) == 3).any()
    assert not episodes.of_new_rows(scoring.verdicts)
    good, new = (table.drop(columns="Time") for table in plant())
    text = " ".join(wording.scoring_findings(scored(good, new)))
    assert f"If the rows stand in time order, one episode of alarms began at row {ONSET + 1}" in text


def test_a_short_weak_run_is_put_down_to_chance_and_a_fault_is_not():
    values = planted(3, 1400, 8)
    calm = scored(dated(values[:400]), dated(values[400:]), alpha=0.1)
    assert any(episode.could_be_chance for episode in episodes.of_new_rows(calm.verdicts))
    assert "could be chance" not in " ".join(wording.scoring_findings(scored(*plant())))


def test_scoring_warns_of_series_that_wander_as_fitting_does(tmp_path):
    walks = dated(np.cumsum(np.random.default_rng(0).normal(size=(200, 5)), axis=0))
    assert xlpca.analyze(walks[:100], tmp_path / "model.xlsx")._analysis.new_limits.autocorrelation < 0.98
    scoring = xlpca.score(tmp_path / "model.xlsx", walks[100:])._scoring
    assert "series wander" in " ".join(wording.scoring_findings(scoring))


def test_new_rows_are_counted_by_class():
    values = frame(planted(0, 100, 5))
    text = " ".join(wording.scoring_findings(scored(values, values, quantiles=4)))
    assert "from 1 (lowest) to 4 (highest): 25, 25, 25 and 25." in text


def test_the_example_reactor_has_one_episode_that_starts_with_the_coolant():
    model = xlpca.fit(made_up.reactor_good(), trim=True, alpha=0.01)
    scoring = model.score(made_up.reactor_new())._scoring
    (episode,) = episodes.of_new_rows(scoring.verdicts)
    began, ended = scoring.data.label(episode.first), scoring.data.label(episode.last)
    assert (began[5:16], ended[5:16], episode.drivers) == ("03-18 09:00", "03-18 20:30", ["Coolant flow"])
    assert scoring.verdicts.drivers(scoring.verdicts.flagged[:1])[0].startswith("Q: Reactor temp high")


@pytest.mark.parametrize("usual", [0.0, 0.1, 150.5, 1e6 / 3])
def test_a_column_that_is_constant_but_for_a_wild_row_has_no_usual_range(usual):
    values = planted(0, 300, 5)
    values[:, 0], values[1, 0] = usual, usual + 1
    flags = xlpca.fit(values, as_is=True, keep=2).score(values[:2]).flags
    assert flags["flag"].iloc[1] == "T²"
