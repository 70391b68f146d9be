"""Results that are too long for a sheet, as CSV that a spreadsheet opens properly."""

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeGuard

import numpy as np
import orjson

from xlpca import progress
from xlpca.errors import PCAError
from xlpca.xlsx.files import StrPath, check_writable, replacing

CHUNK_CELLS = 65_536

Column = np.ndarray | Sequence[str]

_FORMULA_SIGNS = "=+-@＝＋－＠"
_SIGN = f"[{re.escape(_FORMULA_SIGNS)}]"
# A plain signed number is no formula, and an apostrophe would spoil it.
_RUNS_AS_FORMULA = re.compile(rf"(?![+-]\d*\.?\d+(?:[eE][+-]?\d+)?\Z)(?:\s*{_SIGN}|[\t\r])", re.ASCII)
# Excel splits a line at semicolons wherever the comma is the decimal mark, and then ignores our quotes.
_STARTS_FORMULA_INSIDE = re.compile(r'([;\t\r\n]["\s]*)(?=[=+\-@])')
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_MAY_START_FORMULA = re.compile(rf'[\0;]["\s]*{_SIGN}|[\t\r\n]')
_UNUSUAL = re.compile(rf'[",;\t\r\n]|\0\s*{_SIGN}')


def write_csv(path: StrPath, header: Sequence[str], columns: Sequence[Column], *, force: bool = False) -> None:
    """All or nothing. A column is text, or numbers of one or two dimensions: all digits, NaN as a blank."""
    path = Path(path)
    check_writable(path)
    if not force and os.path.exists(path):
        raise PCAError(
            f"{path} already exists, and may hold someone's work. Choose another name, or overwrite it with force=yes."
        )
    columns = [each[:, np.newaxis] if _is_numbers(each) and each.ndim == 1 else each for each in columns]
    width = sum(each.shape[1] if _is_numbers(each) else 1 for each in columns)
    if width != len(header) or len(set(map(len, columns))) != 1:
        raise ValueError("The columns must be equally long, and as many as the headings")
    columns = [each for each in columns if not _is_numbers(each) or each.shape[1]]
    step = max(CHUNK_CELLS // width, 1)
    with replacing(path) as file:
        file.write(codecs.BOM_UTF8 + b",".join(_texts(header)) + b"\r\n")
        for start in range(0, len(columns[0]), step):
            progress.report(f"writing {path.name}", start / len(columns[0]))
            chunks = [each[start : start + step] for each in columns]
            fields = [_numbers(chunk) if _is_numbers(chunk) else _texts(list(chunk)) for chunk in chunks]
            file.write(_lines(fields))


def _lines(columns: list[list[bytes]]) -> bytes:
    """One join of all the pieces is twice as fast as a join for each line."""
    width = 2 * len(columns)
    pieces = [*[b","] * (width - 1), b"\r\n"] * len(columns[0])
    for place, fields in enumerate(columns):
        pieces[2 * place :: width] = fields
    return b"".join(pieces)


def _is_numbers(column: Column) -> TypeGuard[np.ndarray]:
    return isinstance(column, np.ndarray) and column.dtype.kind in "fiu"


def _numbers(values: np.ndarray) -> list[bytes]:
    """For each row, its numbers with commas between."""
    values = np.ascontiguousarray(values, dtype=np.float64 if values.dtype.kind == "f" else np.int64)
    values = values.ravel() if values.shape[1] == 1 else values
    digits = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)
    if not np.isfinite(values).all():
        digits = digits.replace(b"null", b"")
    return digits[1:-1].split(b",") if values.ndim == 1 else digits[2:-2].split(b"],[")


def _texts(texts: Sequence[str]) -> list[bytes]:
    distinct = set(texts)  # A column of verdicts says a few things many times over.
    if _UNUSUAL.search(joined := "\0" + "\0".join(distinct)):
        # The pattern is slow, and most texts have none of the characters that it needs.
        may_run = any(sign in joined for sign in _FORMULA_SIGNS + "\t\r\n") and _MAY_START_FORMULA.search(joined)
        as_field = _field if may_run else _quoted
        fields = {text: as_field(text).encode(errors="replace") for text in distinct}
        return list(map(fields.__getitem__, texts))
    return "\n".join(texts).encode(errors="replace").split(b"\n")


def _field(text: str) -> str:
    text = _STARTS_FORMULA_INSIDE.sub(r"\1'", "'" + text if _RUNS_AS_FORMULA.match(text) else text)
    return _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
