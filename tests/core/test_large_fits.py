"""Large tables go by way of their cross-products, and must lose nothing by it."""

import pickle

import numpy as np
import pytest
from scipy.linalg import hadamard, lapack

from tests.cases import close, planted
from xlpca.core import covariance, svd, tridiagonal
from xlpca.core.fit import fit, outline_on_covariances


def fitted(values, method="cov"):
    return fit(covariance.of_rows(values), method)


@pytest.fixture
def on_demand(monkeypatch):
    """Tables of a few hundred variables then take the way of those with thousands."""
    monkeypatch.setattr(svd, "VERY_LARGE", 300)


@pytest.fixture(params=["all at once", "on demand"])
def either_way(request):
    if request.param == "on demand":
        request.getfixturevalue("on_demand")


def jacobi(values, method):
    """LAPACK's one-sided Jacobi SVD, which is slow, and accurate whatever the columns' sizes."""
    centred = values - values.mean(axis=0)
    root = centred / (np.linalg.norm(centred, axis=0) if method == "cor" else np.sqrt(len(values) - 1))
    wide = len(root) < root.shape[1]
    sizes, left, right, scale, _, _ = lapack.dgejsv(root.T if wide else root, joba=2, jobp=1)
    count = min(len(root) - 1, root.shape[1])
    return (sizes[:count] * scale[0] / scale[1]) ** 2, (left if wide else right)[:, :count]


def assert_same_directions(actual, expected, tolerance):
    close(actual, expected * np.sign(np.sum(expected * actual, axis=0)), tolerance)


def assert_are_eigenvectors(model, values):
    vectors, largest = model.eigenvectors, model.eigenvalues[0]
    close(vectors.T @ vectors, np.eye(model.count), 1e-11)
    close(np.cov(values.T) @ vectors / largest, vectors * model.eigenvalues / largest, 1e-11)


@pytest.mark.parametrize("shape", [(310, 310), (500, 305), (305, 380), (305, 450)])
@pytest.mark.parametrize(("method", "decades"), [("cor", 0), ("cov", 0), ("cov", 1.4), ("cov", 2), ("cov", 7)])
def test_large_tables_lose_no_digits(either_way, shape, method, decades):
    values = planted(6, *shape) * np.random.default_rng(7).permutation(np.logspace(-decades, decades, shape[1]))
    model, (eigenvalues, vectors) = fitted(values, method), jacobi(values, method)
    np.testing.assert_allclose(model.eigenvalues, eigenvalues, rtol=1e-11)
    assert_same_directions(model.first(3).eigenvectors, vectors[:, :3], 1e-10)
    assert_same_directions(model.eigenvectors, vectors, 1e-8)


@pytest.mark.parametrize("shape", [(310, 320), (310, 600)])
@pytest.mark.parametrize("noise", [1e-2, 1e-3, 1e-4])
def test_faint_noise_keeps_its_digits_beside_strong_factors(either_way, shape, noise):
    values = planted(4, *shape, factors=4, noise=noise)
    model, (eigenvalues, _) = fitted(values, "cor"), jacobi(values, "cor")
    # The table's own numbers are rounded, which limits how well a faint component can be known.
    np.testing.assert_allclose(model.eigenvalues, eigenvalues, rtol=1e-13 / noise)
    close(model.eigenvectors.T @ model.eigenvectors, np.eye(model.count), 1e-10)


@pytest.mark.parametrize("method", ["cov", "cor"])
@pytest.mark.parametrize("shape", [(400, 320), (320, 330), (310, 500)])
@pytest.mark.parametrize("rank", [5, 303])
def test_large_tables_of_low_rank(either_way, shape, method, rank):
    values = planted(8, *shape, factors=rank, noise=0)
    model = fitted(values, method)
    assert (model.rank, model.count) == (rank, min(shape[0] - 1, shape[1]))
    close(model.eigenvectors.T @ model.eigenvectors, np.eye(model.count), 1e-10)
    close(model.first(rank).rebuild(model.centre(values)), values, 1e-9)


def with_eigenvalues(eigenvalues, variables):
    """512 rows, whose covariance matrix has exactly these eigenvalues."""
    directions = np.linalg.qr(np.random.default_rng(1).normal(size=(variables, len(eigenvalues)))).Q
    return hadamard(512)[:, 1 : len(eigenvalues) + 1] * np.sqrt(eigenvalues * 511 / 512) @ directions.T


@pytest.mark.parametrize("variables", [520, 800])
def test_ties_get_the_same_vectors_however_many_are_asked_for(on_demand, variables):
    eigenvalues = np.concatenate([[90, 50, 50], np.linspace(40, 30, 25), np.full(10, 20.0), np.full(473, 1e-3)])
    values = with_eigenvalues(eigenvalues, variables)
    few, every = fitted(values).first(30), fitted(values)
    np.testing.assert_allclose(every.eigenvalues, eigenvalues, rtol=1e-11)
    close(few.eigenvectors, every.eigenvectors[:, :30], 1e-9)
    assert_are_eigenvectors(few, values)


def test_a_model_can_be_pickled_before_its_vectors_are_found(on_demand):
    values = planted(2, 310, 320)
    assert_are_eigenvectors(pickle.loads(pickle.dumps(fitted(values))).first(2), values)


@pytest.mark.parametrize("sizes", [np.repeat([1, 2, 3, 50.0], 80), np.repeat([1000.0, 1], [20, 300])])
def test_a_table_with_only_a_few_different_eigenvalues(on_demand, sizes):
    values = np.hstack([np.diag(sizes), np.eye(320)])
    model = fitted(values)
    np.testing.assert_allclose(model.eigenvalues, jacobi(values, "cov")[0], rtol=1e-11)
    assert_are_eigenvectors(model.first(3), values)
    assert_are_eigenvectors(model, values)


@pytest.mark.parametrize("unit", [1e-120, 1e-90, 1e-25, 1e25, 1e80, 1e120])
def test_the_unit_makes_no_difference(on_demand, unit):
    values = planted(5, 310, 390)
    (eigenvalues, vectors), summary = jacobi(values, "cov"), covariance.of_rows(unit * values)
    model = fit(summary, "cov")
    for each in (model, outline_on_covariances(summary, 3) or model):
        np.testing.assert_allclose(each.eigenvalues / unit**2, eigenvalues[: each.count], rtol=1e-11)
    assert_same_directions(model.first(3).eigenvectors, vectors[:, :3], 1e-9)


def test_where_lapacks_quick_ways_fail_the_vectors_are_still_found(on_demand, monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(tridiagonal, "eigh_tridiagonal", fail)
    monkeypatch.setattr(tridiagonal.lapack, "dstein", lambda *_: (0, 1))
    values = planted(2, 310, 320)
    model = fitted(values)
    np.testing.assert_allclose(model.eigenvalues, jacobi(values, "cov")[0], rtol=1e-11)
    assert_are_eigenvectors(model.first(5), values)


@pytest.mark.parametrize("shape", [(400, 320), (320, 320), (320, 700)])
@pytest.mark.parametrize(("noise", "count"), [(1, 3), (1, 10), (0.03, 10)])
def test_an_outline_has_the_first_eigenvalues_and_the_first_vector(on_demand, shape, noise, count):
    values = planted(3, *shape, noise=noise) * np.linspace(1, 9, shape[1])
    eigenvalues, vectors = jacobi(values, "cov")
    outline = outline_on_covariances(covariance.of_rows(values), count)
    np.testing.assert_allclose(outline.eigenvalues, eigenvalues[:count], rtol=1e-12)
    close(outline.proportions, eigenvalues[:count] / eigenvalues.sum(), 1e-12)
    assert_same_directions(outline.first(1).eigenvectors, vectors[:, :1], 1e-6)


@pytest.mark.parametrize("copies", [2, 9, 25])
def test_no_copy_of_a_repeated_eigenvalue_is_missed(on_demand, copies):
    eigenvalues = np.concatenate([[900], np.full(copies, 500.0), np.linspace(2, 1, 510 - copies)])
    summary = covariance.of_rows(with_eigenvalues(eigenvalues, 520))
    np.testing.assert_allclose(outline_on_covariances(summary, 10).eigenvalues, eigenvalues[:10], rtol=1e-12)
    model = fit(summary, "cov")
    np.testing.assert_allclose(model.eigenvalues, eigenvalues, rtol=1e-12)
    close(model.eigenvectors.T @ model.eigenvectors, np.eye(511), 1e-10)


def test_there_is_no_outline_where_it_would_lose_digits(on_demand):
    one_huge_column = planted(3, 400, 320) * np.append(1e6, np.ones(319))
    assert outline_on_covariances(covariance.of_rows(one_huge_column), 10) is None
    tied = np.vstack([np.eye(320), -np.eye(320)])
    assert outline_on_covariances(covariance.of_rows(tied), 10) is None
    of_rank_two = planted(3, 400, 320, noise=0)
    assert outline_on_covariances(covariance.of_rows(of_rank_two), 3) is None
