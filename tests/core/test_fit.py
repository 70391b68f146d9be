import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import close, equal_correlations, planted, quick, seeds
from xlpca.core import covariance
from xlpca.core.fit import fit
from xlpca.core.imputation import Imputer, learn
from xlpca.errors import PCAError

methods = st.sampled_from(["cov", "cor"])
shapes = st.tuples(st.integers(3, 30), st.integers(2, 12))


def fitted(values, method="cov", **how):
    return fit(covariance.of_rows(np.array(values, dtype=float), **how), method)


def exact_eigenvalues(values, method):
    with mpmath.workdps(90):
        rows, columns = values.shape
        centred = mpmath.matrix(values.tolist())
        for column in range(columns):
            centred[:, column] -= mpmath.fsum(centred[:, column]) / rows
            if method == "cor":
                centred[:, column] *= mpmath.sqrt(rows - 1) / mpmath.norm(centred[:, column])
        found = mpmath.eigsy(centred.T * centred / (rows - 1), eigvals_only=True)
        return np.array(sorted(map(float, found), reverse=True))[: min(rows - 1, columns)]


@pytest.mark.parametrize("method", ["cov", "cor"])
@pytest.mark.parametrize("shape", [(20, 2), (50, 4), (60, 15), (50, 30), (10, 28)])
@pytest.mark.parametrize("trouble", ["mean", "scales"])
def test_each_eigenvalue_is_accurate_relative_to_itself(trouble, shape, method):
    values = planted(1, *shape)
    scales = np.random.default_rng(2).permutation(np.logspace(-7, 7, shape[1]))
    values = values + 1e10 if trouble == "mean" else values * scales
    np.testing.assert_allclose(fitted(values, method).eigenvalues, exact_eigenvalues(values, method), rtol=1e-12)


@pytest.mark.parametrize("variables", [2, 3, 4, 9, 30])
@pytest.mark.parametrize("seed", range(5))
def test_scores_stay_uncorrelated_when_scales_differ_hugely(variables, seed):
    values = planted(seed, 60, variables) * np.random.default_rng(seed).permutation(np.logspace(-7, 7, variables))
    model = fitted(values)
    close(np.cov((model.centre(values) @ model.scaled_vectors("w")).T), np.eye(variables), 1e-9)


@pytest.mark.parametrize("noise", [1.0, 0.15, 1e-3])
def test_long_tables_are_as_accurate_whichever_way_they_are_factored(noise):
    """Whole numbers have exact cross-products, however many rows there are."""
    whole = np.round(1e6 * planted(3, 60_000, 5, noise=noise)).astype(np.int64).astype(object)
    sums, scales = whole.sum(axis=0), 2.0 ** np.array([-20, 20, 0, 10, -10])
    products = (len(whole) * whole.T @ whole - np.outer(sums, sums)).tolist()
    with mpmath.workdps(90):
        matrix = mpmath.diag(scales) * mpmath.matrix(products) * mpmath.diag(scales) / (60_000 * 59_999)
        expected = sorted(map(float, mpmath.eigsy(matrix, eigvals_only=True)), reverse=True)
    np.testing.assert_allclose(fitted((whole.astype(float) + 1e13) * scales).eigenvalues, expected, rtol=1e-12)


def test_a_tiny_variable_survives_beside_large_ones_that_depend_on_each_other():
    random = np.random.default_rng(4)
    large = random.integers(-100, 100, size=(30, 2)) * 1e5
    values = np.column_stack([large, large.sum(axis=1), random.normal(size=30) * 1e-7])
    eigenvalues = fitted(values).eigenvalues
    np.testing.assert_allclose(eigenvalues[:3], exact_eigenvalues(values, "cov")[:3], rtol=1e-12)
    assert eigenvalues[3] == 0


def test_a_sum_saved_with_15_digits_is_still_null():
    values = planted(5, 40, 3) + 100
    saved = np.vectorize(lambda value: float(f"{value:.15g}"))(np.column_stack([values, values.sum(axis=1)]))
    assert fitted(saved, "cor").rank == fitted(saved, "cov").rank == 3


@quick
@given(seeds, shapes, methods)
def test_the_key_points_hold(seed, shape, method):
    values = planted(seed, *shape)
    model = fitted(values, method)
    matrix = np.cov(values.T) if method == "cov" else np.corrcoef(values.T)
    vectors, diagonal = model.eigenvectors, np.diag(model.eigenvalues)
    assert model.count == min(shape[0] - 1, shape[1])
    close(vectors.T @ vectors, np.eye(model.count), 1e-10)
    close(np.cov((model.centre(values) @ vectors).T), diagonal, 1e-10)
    close(vectors.T @ matrix @ vectors, diagonal, 1e-10)
    close(model.eigenvalues.sum(), np.trace(matrix), 1e-10)
    close(model.rebuild(model.centre(values)), values, 1e-10)
    if shape[0] > shape[1]:
        assert np.prod(model.eigenvalues) == pytest.approx(np.linalg.det(matrix), rel=1e-6)


@quick
@given(seeds, shapes, methods, st.booleans())
def test_row_order_and_a_common_unit_change_no_vector(seed, shape, method, dependent):
    values = planted(seed, *shape)
    if dependent:
        values = np.column_stack([values, values[:, 0] + values[:, 1], values[:, 0] * 2])
    shuffled = np.random.default_rng(seed).permutation(values) * 10
    close(fitted(shuffled, method).eigenvectors, fitted(values, method).eigenvectors, 1e-7)


@quick
@given(seeds, shapes, methods)
def test_vectors_sum_to_a_positive_number(seed, shape, method):
    assert np.all(fitted(planted(seed, *shape), method).eigenvectors.sum(axis=0) > -1e-8)


@quick
@given(seeds, shapes)
def test_whole_weights_act_as_repeated_rows(seed, shape):
    values = planted(seed, *shape)
    counts = np.random.default_rng(seed).integers(1, 4, len(values))
    weighted = fitted(values, weights=counts * 0.37, divide_by_n=True)
    repeated = np.linalg.eigvalsh(np.cov(np.repeat(values, counts, axis=0).T, bias=True))[::-1]
    close(weighted.eigenvalues, repeated[: weighted.count], 1e-10)


@pytest.mark.parametrize("size", [3, 4, 7, 40, 150, 320])
def test_equal_correlations_give_helmert_contrasts(size):
    model = fit(covariance.of_matrix(np.array(equal_correlations(0.8, size))), "cor")
    contrasts = [np.r_[np.ones(j), -j, np.zeros(size - j - 1)] / np.sqrt(j * (j + 1)) for j in range(1, size)]
    close(model.eigenvectors, np.column_stack([np.ones(size) / np.sqrt(size), *contrasts]), 1e-10)


def test_a_tie_skips_coordinates_that_add_no_constraint():
    matrix = np.diag([2.0, 5.0, 2.0, 1.0])
    close(fit(covariance.of_matrix(matrix), "cov").eigenvectors, np.eye(4)[:, [1, 0, 2, 3]])


def test_small_eigenvalues_are_not_tied_just_for_being_small():
    model = fit(covariance.of_matrix(np.diag([1e12, 1e-6, 2e-6])), "cov")
    close(model.eigenvectors, np.eye(3)[:, [0, 2, 1]])


def test_a_matrix_that_no_data_can_have_is_refused():
    with pytest.raises(PCAError, match="No data can have"):
        covariance.of_matrix(np.array([[1.0, 1, 1], [1, 1, -1], [1, -1, 1]]))


@quick
@given(seeds, st.integers(3, 12), st.integers(1, 11))
def test_a_row_is_filled_by_ridge_regression_on_its_known_values(seed, variables, components):
    values = planted(seed, 40, variables)
    model = fitted(values, "cor")
    components = min(components, variables - 1)
    noise = model.eigenvalues[components:].mean()
    rows = np.where(np.random.default_rng(seed).random(values.shape) < 0.4, np.nan, values)
    factors = model.eigenvectors[:, :components] * np.sqrt(model.eigenvalues[:components] - noise)
    for row, filled in zip(rows, Imputer(model.first(components), noise).fill(rows), strict=True):
        known = ~np.isnan(row)
        normal = factors[known].T @ factors[known] + noise * np.eye(components)
        scores = np.linalg.solve(normal, factors[known].T @ model.centre(row)[known])
        close(filled, np.where(known, row, model.means + factors @ scores * model.sds) if known.any() else row, 1e-9)


def test_many_components_settle_where_the_textbook_iteration_does():
    values = planted(9, 120, 12, factors=3)
    gaps = np.random.default_rng(10).random(values.shape) < 0.15
    rows, filled = np.where(gaps, np.nan, values), np.where(gaps, np.mean(values, axis=0, where=~gaps), values)
    for _ in range(1500):
        means, sds = filled.mean(axis=0), filled.std(axis=0, ddof=1)
        left, sizes, right = np.linalg.svd((filled - means) / sds, full_matrices=False)
        shrunk = sizes[:7] - np.mean(sizes[7:] ** 2) / sizes[:7]
        filled = np.where(gaps, left[:, :7] * shrunk @ right[:7] * sds + means, filled)
    close(learn(rows, None, lambda model: 7).fill(rows), filled, 1e-5)


def test_gaps_are_filled_with_the_mean_where_only_one_column_varies():
    rows = np.array([[1.0, 5], [2, 5], [np.nan, 5], [6, 5]])
    close(learn(rows, None, lambda model: 1).fill(rows)[2], [3, 5])
