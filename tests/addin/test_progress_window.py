"""The dialog that shows a button's progress on Windows, read and pressed as a window on the screen."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.addin.excel_double import OK
from tests.cases import planted
from xlpca import progress
from xlpca.addin import progress_window
from xlpca.errors import PCAError


def visible_dialogs(process):
    """Those of one process, as other tests may be showing theirs. Each comes with its parts, by their texts."""
    import win32gui
    import win32process

    windows = []
    win32gui.EnumWindows(lambda window, _: windows.append(window) or True, None)
    for window in filter(win32gui.IsWindowVisible, windows):
        is_its_own = win32process.GetWindowThreadProcessId(window)[1] == process
        if is_its_own and win32gui.GetWindowText(window) == progress_window.TITLE:
            yield window, parts_of(window)


def parts_of(dialog):
    import win32gui

    parts = []
    with suppress(win32gui.error):  # It may have closed just now.
        win32gui.EnumChildWindows(dialog, lambda part, _: parts.append(part) or True, None)
    return {win32gui.GetWindowText(part): part for part in parts}


def press_cancel_once_it_says(words, process, seconds=120):
    import win32con
    import win32gui

    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for dialog, parts in visible_dialogs(process):
            if any(text.startswith(words) for text in parts):
                win32gui.PostMessage(dialog, win32con.WM_COMMAND, win32con.IDCANCEL, parts["Cancel"])
                return dialog
        time.sleep(0.05)
    raise AssertionError(f"No dialog said {words}")


def test_a_long_run_shows_its_stage_and_can_be_cancelled(windows, excel, tmp_path):
    excel.formula("=PCA_EIGVAL({1,1;2,3;3,2;4,4})")  # This starts Python.
    excel.server.call(
        "Exec", f"import os, pathlib; pathlib.Path({str(tmp_path / 'id')!r}).write_text(str(os.getpid()))"
    )
    process = int((tmp_path / "id").read_text())
    excel.enter("A1", planted(0, 40, 8).round(3).tolist())
    excel.select("A1")
    excel.set("Options", "bootstrap=100000")
    with ThreadPoolExecutor(1) as user:
        pressing = user.submit(press_cancel_once_it_says, "Resampling, ", process)
        assert excel.press("Run PCA", OK) == ["Stopped."]
    assert excel.sheet_names() == ["Sheet1"]
    assert pressing.result() not in dict(visible_dialogs(process))


def test_a_watcher_is_given_the_latest_stage_and_can_stop_the_work():
    def stop_at_a_half(stages, stop):
        if "resampling, 50%" in stages:
            stop()

    with pytest.raises(PCAError, match=r"^Stopped\.$"), progress.watched_by(stop_at_a_half, quiet_seconds=0):
        for _ in range(3000):
            progress.report("resampling", 0.5)
            time.sleep(0.01)


def test_quick_work_is_never_shown():
    shown = []
    with progress.watched_by(lambda stages, _: shown.extend(stages), quiet_seconds=60):
        progress.report("reading")
    assert not shown
