"""Settings for a process that is ours alone: the command, or the server behind Excel or Calc."""

import gc
import os
from contextlib import AbstractContextManager, nullcontext

_WORTH_THREADS = 1000  # Rows and columns.

_held_to_one_thread = False


def tune() -> None:
    """Call before numpy is imported."""
    global _held_to_one_thread
    # Small matrices gain little from threads, which on a busy machine wait on each other for seconds.
    if "OPENBLAS_NUM_THREADS" not in os.environ:
        os.environ["OPENBLAS_NUM_THREADS"], _held_to_one_thread = "1", True
    # We make millions of cells and almost no cycles, so frequent collections find nothing.
    gc.set_threshold(1_000_000)


def all_cores(shape: tuple[int, ...]) -> AbstractContextManager[object]:
    """Gives numpy back the threads that `tune` took, if the work is on a matrix large enough to gain by them."""
    if min(shape) < _WORTH_THREADS or not _held_to_one_thread:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(min(os.cpu_count() or 1, 8), "blas")
