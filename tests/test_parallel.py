import threading
import time

import numpy as np
import pytest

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
    assert max(begun) < 20


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({"bootstrap": 50, "correlation": "spearman"}, lambda model: model.bootstrap.eigenvalues),
        ({"window": 20, "transform": "pareto"}, lambda model: model.rolling.eigenvectors),
        ({"group": "Site"}, lambda model: model.groups),
        ({"keep": 2}, lambda model: model.limits),
    ],
)
def test_threads_change_no_number(request, monkeypatch, options, result):
    data = frame(planted(1, 60, 5)).assign(Site=list("ABCD") * 15)
    monkeypatch.setattr(parallel, "_WORTH_A_THREAD", np.inf)
    alone = result(xlpca.fit(data, **options))
    request.getfixturevalue("with_threads")
    assert result(xlpca.fit(data, **options)).equals(alone)
