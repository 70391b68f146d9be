"""Using several cores: numpy's own threads for one large matrix, or ours for many pieces such as resamples."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from xlpca import startup

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_NUMPYS_THREADS = 1000  # Rows and columns.
_MOST_OF_NUMPYS_THREADS = 8
_MOST_THREADS = 4  # Each holds its own piece in memory.
_WORTH_A_THREAD = 0.002
"""Seconds. A quicker piece is mostly Python's own work, which only one thread can do at a time."""
_PIECES_FOR_A_THREAD = 6  # In one round, at whose end the threads wait for each other.

_sharing = threading.Lock()
"""Held during a round. numpy's number of threads is the whole process's, so only one caller at a time may set it."""


def all_cores(shape: tuple[int, ...]) -> AbstractContextManager[object]:
    """Gives numpy back the threads that `startup.tune` took, for work on a matrix large enough to gain by them."""
    if min(shape) < _WORTH_NUMPYS_THREADS or not startup.held_to_one_thread or _sharing.locked():
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(min(os.cpu_count() or 1, _MOST_OF_NUMPYS_THREADS), "blas")


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. The first pieces are done here, and show whether threads would pay.

    A thread does not inherit the caller's `np.errstate`, nor its listener for progress.
    """
    items, threads, quickest = iter(items), min(os.cpu_count() or 1, _MOST_THREADS), float("inf")
    for item in islice(items, 2):
        start = time.perf_counter()
        result = work(item)
        quickest = min(quickest, time.perf_counter() - start)
        yield result
    yield from map(work, items) if threads < 2 or quickest < _WORTH_A_THREAD else _shared(work, items, threads)


def _shared(work: Callable[[Item], Result], items: Iterator[Item], threads: int) -> Iterator[Result]:
    while pieces := list(islice(items, _PIECES_FOR_A_THREAD * threads)):
        yield from _one_round(work, pieces, threads)


def _one_round(work: Callable[[Item], Result], pieces: list[Item], threads: int) -> list[Result]:
    from concurrent.futures import ThreadPoolExecutor

    if not _sharing.acquire(blocking=False):  # The cores are taken already, maybe by the piece that this is part of.
        return list(map(work, pieces))
    try:
        # numpy's own threads would only fight with ours.
        with _numpys_threads().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, pieces))
    finally:
        _sharing.release()


@cache
def _numpys_threads() -> Any:
    """Finding them takes as long as a small round."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
