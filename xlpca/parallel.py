"""Independent pieces of numpy's work, such as resamples or windows, shared among the cores."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4  # Each holds its own piece in memory.
_WORTH_A_THREAD = 0.002
"""Seconds. A quicker piece is mostly Python's own work, which only one thread can do at a time."""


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
    if not (first := list(islice(items, 2 * threads))):
        return
    from concurrent.futures import ThreadPoolExecutor

    from threadpoolctl import threadpool_limits

    # numpy's own threads would only fight with these.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        waiting = deque(pool.submit(work, item) for item in first)
        try:
            while waiting:
                result = waiting.popleft().result()
                waiting.extend(pool.submit(work, item) for item in islice(items, 1))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
