import threading
import time
from itertools import islice
from unittest import mock

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import xlpca
from tests.cases import frame, planted
from xlpca import parallel


@pytest.fixture
def with_threads(monkeypatch):
    monkeypatch.setattr(parallel.os, "cpu_count", lambda: 3)
    monkeypatch.setattr(parallel, "_WORTH_A_THREAD", 0)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 40])
def test_results_keep_their_order_whichever_is_done_first(with_threads, count):
    def slowly(number):
        time.sleep(0.003 * (number % 3 == 0))
        return number, threading.current_thread()

    found = list(parallel.in_order(slowly, range(count)))
    assert [number for number, _ in found] == list(range(count))
    assert sum(thread is not threading.main_thread() for _, thread in found) == max(count - 2, 0)


def test_a_failure_is_raised_and_the_rest_is_not_begun(with_threads):
    begun = []
    with pytest.raises(ZeroDivisionError):
        list(parallel.in_order(lambda number: begun.append(number) or 1 / (number - 5), range(1000)))
    assert max(begun) < 25


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({"bootstrap": 50, "correlation": "spearman"}, lambda model: model.bootstrap.eigenvalues),
        ({"window": 20, "transform": "pareto"}, lambda model: model.rolling.eigenvectors),
        ({"group": "Site", "keep": 2}, lambda model: model.groups),
        ({"keep": 2}, lambda model: model.limits),
    ],
)
def test_threads_change_no_number(request, monkeypatch, options, result):
    rows, variables = (1200, 100) if "group" in options else (60, 5)
    data = frame(planted(1, rows, variables)).assign(Site=list("ABCD") * (rows // 4))
    monkeypatch.setattr(parallel, "_WORTH_A_THREAD", np.inf)
    alone = result(xlpca.fit(data, **options))
    request.getfixturevalue("with_threads")
    shared = mock.Mock(wraps=parallel._shared)
    monkeypatch.setattr(parallel, "_shared", shared)
    assert result(xlpca.fit(data, **options)).equals(alone)
    assert shared.called


def threads_of_numpy():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_numpy_is_held_to_one_thread_only_while_pieces_are_at_work(with_threads):
    with threadpool_limits(2, "blas"):
        before, run = threads_of_numpy(), parallel.in_order(lambda _: threads_of_numpy(), range(6))
        *_, in_a_piece = islice(run, 3)
        assert min(in_a_piece) == 1
        assert threads_of_numpy() == before


def test_pieces_within_a_piece_start_no_more_threads(with_threads):
    def threads_within(_):
        return set(parallel.in_order(lambda _: threading.current_thread(), range(8)))

    assert list(map(len, parallel.in_order(threads_within, range(6))))[2:] == [1] * 4
