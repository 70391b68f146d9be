"""Text files: their encoding, their separator, and their lines as a Grid."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from xlpca import progress
from xlpca.errors import OptionError, PCAError
from xlpca.table import kinds as kind
from xlpca.table import numerals
from xlpca.table.formats.cells import GridBuilder
from xlpca.table.grid import Grid
from xlpca.table.limits import check_cells
from xlpca.table.model import Origin

# What spreadsheets and instruments write. Left to choose among all, chardet errs on short files.
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 "
    "cp932 gb18030 cp949 big5"
)
_SEPARATORS = "\t;,| "
_BLOCK = 1 << 18
"""Characters read at a time. The arrays made from so many stay in the processor's cache."""


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        # Plain ASCII says nothing of the encoding, and may be all there is.
        blocks = iter(lambda: file.read(_BLOCK // 4) + file.readline(_BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii() or _is_wide(block)), None)
    if sample is None:
        return "utf-8"
    if sample.count(0) <= len(sample) // 100:  # Lines of plain numbers would drown the few accents.
        sample = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    import chardet

    encoding = chardet.detect(sample, include_encodings=_ENCODINGS.split(), prefer_superset=True)["encoding"]
    if encoding is None:
        raise PCAError(f"{path.name} is neither a workbook nor a text file. Save it as .xlsx or .csv.")
    return encoding


def _is_wide(block: bytes) -> bool:
    """Whether it looks like ASCII in two or four bytes a character."""
    return 0 in block and block.count(0) > len(block) // 4


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str]) -> str:
    """The one that sets the most characters apart as numbers. Titles and decimal commas do not sway it."""

    def score(separator: str) -> int:
        # Each line is read alone: it may have been cut short within quotes, which would swallow the next.
        rows = [next(_reader([line], separator)) for line in lines if separator in line]
        cells = [cell for row in rows if len(row) > 1 for cell in row[:40]]
        kinds = numerals.read_all(cells)[0]
        numeric = (kind.is_number(kinds) | (kinds == kind.DURATION)).tolist()
        return sum(len(cell.strip()) for cell, number in zip(cells, numeric, strict=True) if number)

    scores = {separator: score(separator) for separator in _SEPARATORS}
    # Spaces are in labels and dates too, so they must be clearly ahead.
    scores[" "] //= 2
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else ","


def split_evenly(lines: str, separator: str) -> tuple[bytes, int, int] | None:
    """The fields that the csv module would give, joined for `numerals`, and the rows and columns that they make.

    None unless the lines all have as many fields, and any quotes do no more than enclose a field.
    """
    text, mark = lines.encode(), separator.encode()
    if mark == b" " or len(mark) > 1 or not text.endswith(b"\n"):
        return None
    marks = text.translate(None, bytes(set(range(256)) - set(mark + b'"\n' + numerals.SEPARATOR)))
    ends = marks.replace(b'""', b"")
    height, width = ends.count(b"\n"), ends.index(b"\n") + 1
    if width == 1 or ends != (mark * (width - 1) + b"\n") * height:
        return None
    joined = numerals.replaced(text, mark + b"\n", numerals.SEPARATOR)
    if _count_starting_with(b" ", joined):
        return None
    if quotes := len(marks) - len(ends):
        if quotes != 2 * _count_starting_with(b'"', joined):
            return None
        joined = joined.replace(b'"', b"")
    return joined, height, width


def _count_starting_with(character: bytes, joined: bytes) -> int:
    """Of the fields. This is ten times as fast as a search for the two bytes."""
    if character not in joined:
        return 0
    codes = np.frombuffer(numerals.SEPARATOR + joined, np.uint8)
    return int(np.count_nonzero((codes[:-1] == ord(numerals.SEPARATOR)) & (codes[1:] == ord(character))))


def _split(lines: str, file: TextIO, separator: str, rows_before: int, name: str) -> list[list[str]]:
    """The rows of these lines. The last may run on into the file, within quotes."""
    own = io.StringIO(lines).readlines()
    reader, rows = _reader(chain(own, file), separator), []
    runs_on = re.compile(rf"\n.*\d{re.escape(separator)}-?\d[^a-z]*\n").search
    while (line := reader.line_num) < len(own):
        rows.append(next(reader))
        if reader.line_num > line + 1 and any(map(runs_on, rows[-1])):
            raise PCAError(
                f"Row {rows_before + len(rows)} of {name} opens a quote that runs on over other rows. "
                "Close or remove it."
            )
    return rows


def _read(file: TextIO, name: str, line_count: int) -> Grid:
    lines = (file.read(2 * _BLOCK) + file.readline()).removeprefix("\ufeff")
    if re.match(r"\s*<(?:[!?]|html|table|meta|head|style|div)|MIME-Version", lines, re.IGNORECASE):
        raise PCAError(f"{name} is a web page or XML, whatever its name. Open it in Excel and save it as .xlsx.")
    if hint := re.match(r'"?sep=([^"\n])"?[ \t]*(?=\n)', lines):
        separator, lines = hint[1], lines[hint.end() :]
    else:
        head = lines.split("\n", 1000)[:1000]
        separator = _separator([line[:2000] for line in head[:40] + head[40:][-80:]])
    builder, lengths = GridBuilder(name, expected=line_count + 1), [np.zeros(0, int)]
    while lines:
        # The first block always goes through the csv module, which keeps the spelling of headings such as 0.50.
        if builder.height and (fields := split_evenly(lines, separator)):
            joined, height, width = fields
            builder.add_joined(joined, height, width)
            lengths.append(np.full(height, width))
        else:
            rows = _split(lines, file, separator, builder.height, name)
            for block in filter(None, (rows[:8], rows[8:])):
                builder.add(block)
            lengths.append(np.fromiter(map(len, rows), int))
        if lines := file.read(_BLOCK) + file.readline():
            check_cells(line_count * builder.width, name)
            progress.report("reading", builder.height / max(line_count, builder.height))
    return replace(builder.finish(Origin()), separator=separator, lengths=np.concatenate(lengths))


def _line_count(path: Path) -> int:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK), b"")
        return sum(int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) for block in blocks)


def read_text(path: Path, encoding: str | None) -> Grid:
    encoding = encoding or _encoding(path)
    try:
        with path.open(encoding=encoding) as file:
            return _read(file, path.name, _line_count(path))
    except UnicodeError:
        raise PCAError(f"{path.name} is not all in {encoding}. Name its encoding, such as encoding=cp1252.") from None
    except LookupError:
        raise OptionError(f'encoding cannot be "{encoding}". It takes a name such as utf-8 or cp1252.') from None
    except csv.Error:
        raise PCAError(
            f"{path.name} has a field too long to be a cell. Look for a quote that is never closed."
        ) from None
