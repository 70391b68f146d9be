"""Settings for a process that is ours alone: the command, or the server behind Excel or Calc."""

import gc
import os

held_to_one_thread = False
"""Whether it was `tune` that took numpy's threads away, and not the user."""


def tune() -> None:
    """Call before numpy is imported."""
    global held_to_one_thread
    # Small matrices gain little from threads, which on a busy machine wait on each other for seconds.
    if "OPENBLAS_NUM_THREADS" not in os.environ:
        os.environ["OPENBLAS_NUM_THREADS"], held_to_one_thread = "1", True
    # We make millions of cells and almost no cycles, so frequent collections find nothing.
    gc.set_threshold(1_000_000)
