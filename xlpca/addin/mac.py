"""The Python process behind Excel for Mac: `python -E -P -m xlpca.addin.mac FILE`.

The file holds one request, of a formula or a button, and is given the reply in its place. Both are streams of
doubles, in which each value is its VarType and then its content. MacPython.cls is the other side.
"""

import sys
from array import array
from pathlib import Path
from typing import Any

from xlpca import startup
from xlpca.days import SECONDS_A_DAY, moment_after

# The numbers that VBA's VarType gives.
_EMPTY = 0
_LONG = 3
_DATE = 7
_TEXT = 8
_ERROR = 10
_BOOLEAN = 11
_ARRAY = 8192
_NUMBER_ARRAY = 8197


class _Request:
    def __init__(self, content: bytes) -> None:
        self._stream = memoryview(content).cast("d")
        self._position = 0

    def _take(self, count: float) -> Any:
        start, self._position = self._position, self._position + int(count)
        return self._stream[start : self._position]

    def next_value(self) -> Any:
        """One value, as it would have come through COM on Windows."""
        kind, content = self._take(2)
        if kind == _NUMBER_ARRAY:
            return self._take(content)
        if kind == _ARRAY:
            return tuple(self.next_value() for _ in range(int(content)))
        if kind == _TEXT:
            # VBA's AscW gives the upper half of the code units as negative numbers.
            units = array("H", (int(unit) & 0xFFFF for unit in self._take(content)))
            return units.tobytes().decode("utf-16-le", "replace")
        return _scalar(kind, content)


def _scalar(kind: float, content: float) -> Any:
    if kind == _DATE:
        return moment_after(round(content * SECONDS_A_DAY, 3))
    if kind == _ERROR:
        from xlpca.table.formats.python_values import COM_ERROR_BASE

        return COM_ERROR_BASE + int(content)
    if kind == _BOOLEAN:
        return bool(content)
    return None if kind == _EMPTY else content


def _append(field: Any, stream: "array[float]") -> None:
    if isinstance(field, str):
        units = memoryview(field.encode("utf-16-le", "surrogatepass")).cast("H")
        stream.extend([_TEXT, len(units), *units])
    elif isinstance(field, list):
        stream.extend([_ARRAY, len(field)])
        for item in field:
            _append(item, stream)
    elif isinstance(field, int):
        stream.extend([_LONG, field])
    else:
        stream.extend([_NUMBER_ARRAY, len(field.numbers)])
        stream.extend(field.numbers)


def answer(path: Path) -> None:
    request = _Request(path.read_bytes())
    name, arguments = request.next_value(), request.next_value()
    # Every call starts Python afresh, so each loads only what it needs.
    if name == "press":
        from xlpca.addin import buttons

        action, answers, details = arguments
        # The report goes beside the request, where Excel's sandbox lets it be opened.
        reply = buttons.answer(action, answers, details, path.parent)
    else:
        from xlpca.addin import formulas

        reply = formulas.answer(name, arguments)
    stream = array("d")
    _append(reply, stream)
    path.write_bytes(stream.tobytes())


if __name__ == "__main__":
    startup.tune()
    answer(Path(sys.argv[1]))
    sys.stdout.write("ok")
