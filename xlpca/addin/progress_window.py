"""Windows' own progress dialog, for a button's long work. Excel waits for Python's answer, and can show nothing.

pywin32 has no wrapper for the dialog's interface, IProgressDialog, so its methods are called by their places in it.
"""

import ctypes
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from xlpca import progress

TITLE = "PCA"
_QUIET_SECONDS = 1.0

_CLASS, _INTERFACE = "f8383852-fcd3-11d1-a6b9-006097df5bd4", "ebbc7c04-315e-11d2-b62f-006097df5bd4"
_RELEASE, _START, _STOP, _SET_TITLE, _HAS_USER_CANCELLED, _SET_LINE = 2, 3, 4, 5, 7, 10
_IN_THIS_PROCESS = 1
_NO_TIME_LEFT, _NO_MINIMISING, _MOVING_BAR = 0x4, 0x8, 0x20
_WITH_CAPTION, _SHOW_AS_STARTED = 0x00C00000, 10


def showing_progress() -> AbstractContextManager[None]:
    """Cancel in the dialog stops the work at its next report of progress."""
    return progress.watched_by(_show, _QUIET_SECONDS) if sys.platform == "win32" else nullcontext()


def _show(stages: Iterator[str], stop: Callable[[], None]) -> None:
    windows: Any = ctypes.windll  # type: ignore[attr-defined]
    dialog = ctypes.c_void_p()
    kind, interface = (uuid.UUID(each).bytes_le for each in (_CLASS, _INTERFACE))
    windows.ole32.CoInitialize(None)
    try:
        if windows.ole32.CoCreateInstance(kind, None, _IN_THIS_PROCESS, interface, ctypes.byref(dialog)):
            return  # The work goes on without it.
        _use_up_the_order_to_hide(windows.user32)
        _call(dialog, _SET_TITLE, TITLE)
        _call(dialog, _START, None, None, _NO_TIME_LEFT | _NO_MINIMISING | _MOVING_BAR, None)
        for stage in stages:
            _call(dialog, _SET_LINE, 1, stage[:1].upper() + stage[1:], False, None)
            if _call(dialog, _HAS_USER_CANCELLED):
                stop()
    finally:
        if dialog:
            _call(dialog, _STOP)
            _call(dialog, _RELEASE)
        windows.ole32.CoUninitialize()


def _call(dialog: ctypes.c_void_p, place: int, *arguments: object) -> int:
    methods = ctypes.cast(dialog, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
    kinds = [ctypes.c_wchar_p if isinstance(argument, str) else ctypes.c_void_p for argument in arguments]
    method = ctypes.WINFUNCTYPE(ctypes.c_long, ctypes.c_void_p, *kinds)(methods[place])  # type: ignore[attr-defined]
    return int(method(dialog, *arguments))


def _use_up_the_order_to_hide(user32: Any) -> None:
    """xlwings starts Python hidden, which Windows applies to the first window that is shown. So that is a spare one."""
    spare = user32.CreateWindowExW(0, "STATIC", "", _WITH_CAPTION, -32_000, -32_000, 0, 0, None, None, None, None)
    user32.ShowWindow(spare, _SHOW_AS_STARTED)
    user32.DestroyWindow(spare)
