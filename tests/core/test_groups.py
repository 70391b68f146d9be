from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

from tests.cases import close, planted, quick, seeds
from xlpca.core import groups, quantiles
from xlpca.errors import Undefined


def no_difference(seed, sizes, kind):
    random = np.random.default_rng(seed)
    codes = np.repeat(np.arange(len(sizes)), sizes)
    rows = planted(seed, len(codes), 3)
    if kind == "skewed":
        rows = np.exp(rows / 2)
    # Weights that differ between the groups as well as inside them, as in a stratified survey.
    weights = random.uniform(1, 4, len(codes)) * 5.0**codes if kind == "weighted" else np.ones(len(codes))
    return rows, codes, weights


@pytest.mark.parametrize("kind", ["normal", "skewed", "weighted"])
def test_the_tests_hold_their_five_percent(kind):
    tables = [no_difference(seed, (5, 9, 14), kind) for seed in range(600)]
    assert 0.03 < np.mean([groups.permanova(*table, seed=0).p <= 0.05 for table in tables]) < 0.07
    assert 0.03 < np.mean([groups.one_way(*table).p <= 0.05 for table in tables]) < 0.07


def test_permanova_holds_its_five_percent_on_long_tables_with_a_tiny_group():
    p = np.array([groups.permanova(*no_difference(seed, (3, 400, 620), "skewed"), seed=0).p for seed in range(600)])
    assert 0.03 < np.mean(p <= 0.05) < 0.07
    assert 0.45 < np.mean(p <= 0.5) < 0.55


@pytest.mark.parametrize("kind", ["normal", "weighted"])
def test_on_a_long_table_with_one_variable_permanova_is_the_f_test(kind):
    rows, codes, weights = no_difference(4, (2000, 1500, 1501), kind)
    rows = rows[:, :1] + 0.06 * codes[:, None]
    by_f, by_permutation = groups.one_way(rows, codes, weights), groups.permanova(rows, codes, weights, 0)
    assert 0.005 < by_f.p[0] < 0.9
    assert by_permutation.p == pytest.approx(by_f.p[0], abs=0.04)
    assert by_permutation.f == pytest.approx(by_f.f[0])


def test_p_is_near_the_share_of_all_possible_splits_even_on_wide_rows():
    rows = planted(3, 9, 40)

    def within(first):
        return sum(
            np.sum((part - part.mean(axis=0)) ** 2) for part in (rows[list(first)], np.delete(rows, first, axis=0))
        )

    exact = np.mean([within(first) <= within((0, 1, 2, 3)) for first in combinations(range(9), 4)])
    assert groups.permanova(rows, np.repeat([0, 1], [4, 5]), np.ones(9), 0).p == pytest.approx(exact, abs=0.04)


def test_groups_that_do_not_vary_inside_and_a_constant_column():
    codes = np.array([0, 0, 0, 1, 1, 1])
    tests = groups.one_way(np.column_stack([0.1 * codes + 0.7, np.full(6, 0.7)]), codes, np.ones(6))
    close(tests.eta2, [1, np.nan])
    close(tests.p, [0, np.nan])


def test_groups_of_single_rows_cannot_be_tested():
    with pytest.raises(Undefined, match="more than one row"):
        groups.permanova(planted(0, 4, 2), np.arange(4), np.ones(4), 0)


def test_the_ellipse_of_a_mean_covers_it_as_often_as_stated():
    random, covered = np.random.default_rng(0), []
    for _ in range(1500):
        outline = groups.mean_ellipse(random.normal(size=(6, 2)) @ [[2, 1], [0, 0.5]], np.ones(6), 0.05)
        turns = outline[:-1, 0] * outline[1:, 1] - outline[:-1, 1] * outline[1:, 0]
        covered.append(np.all(turns >= 0) or np.all(turns <= 0))  # The outline goes right round the origin.
    assert 0.935 < np.mean(covered) < 0.965


@quick
@given(seeds)
def test_whole_weights_cut_classes_as_repeated_rows_do(seed):
    random = np.random.default_rng(seed)
    scores, weights = random.integers(0, 12, 30) / 7, random.integers(1, 6, 30)
    borders = np.quantile(np.repeat(scores, weights), [0.25, 0.5, 0.75], method="inverted_cdf")
    expected = 1 + np.sum(scores[:, None] > borders, axis=1)
    jittered = scores + 1e-15 * random.normal(size=30)  # Equal rows can get scores that differ by rounding.
    close(quantiles.classes(jittered, quantiles.cut_points(jittered, weights, 4)), expected)


def test_a_row_without_a_score_has_no_class():
    close(quantiles.classes(np.array([-9, np.nan, 0.5, 9]), np.array([0.0, 1.0])), [1, np.nan, 2, 3])


@pytest.mark.parametrize("weighted", [False, True])
def test_each_turn_of_the_ring_gives_the_share_that_moving_the_rows_would(weighted):
    random = np.random.default_rng(3)
    rows, codes = random.normal(size=(1200, 9)), random.integers(4, size=1200)
    rows -= rows.mean(axis=0)
    weights = random.uniform(1, 3, 1200) if weighted else np.ones(1200)
    found = groups._shares_when_shifted(rows, codes, weights, np.random.RandomState(0))

    same_draws = np.random.RandomState(0)
    ring, turns = same_draws.permutation(1200), 1 + same_draws.permutation(1199)
    expected = [groups.share_between(np.roll(rows[ring], -turn, 0), codes[ring], weights[ring]) for turn in turns[:5]]
    np.testing.assert_allclose(found[:5], expected, rtol=1e-9)
