"""How long work says where it has got to, without knowing who listens."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from xlpca.errors import PCAError

Listener = Callable[[str], None]
Watcher = Callable[[Iterator[str], Callable[[], None]], None]
"""Shows each stage that it is given. If it calls the function, the work stops at its next report."""

_SECONDS_BETWEEN_LOOKS = 0.2

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(stage: str, fraction: float | None = None) -> None:
    """`stage` is a few words in lower case, such as "resampling". This is cheap enough to call in a loop."""
    if (listener := _listener.get()) is not None:
        listener(stage if fraction is None else f"{stage}, {fraction:.0%}")


@contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def watched_by(watcher: Watcher, quiet_seconds: float) -> Iterator[None]:
    """Once the work has taken that long, `watcher` gets the latest stage again and again, in a thread of its own."""
    latest, done, stopped = "working", threading.Event(), threading.Event()

    def stages() -> Iterator[str]:
        yield latest
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            yield latest

    def watch() -> None:
        if not done.wait(quiet_seconds):
            watcher(stages(), stopped.set)

    def listen(stage: str) -> None:
        nonlocal latest
        latest = stage
        if stopped.is_set():
            raise PCAError("Stopped.")

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        with reported_to(listen):
            yield
    finally:
        done.set()
        thread.join()
