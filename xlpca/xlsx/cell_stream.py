"""Every cell of a sheet as XML, a few rows at a time: formula, stored value and all the digits."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import NoneType
from typing import Any

import numpy as np
import orjson

from xlpca.address import Area, column_letters
from xlpca.errors import CellError
from xlpca.report.description import Block, Formula, Sheet, Style, Value
from xlpca.xlsx.checks import check_formula
from xlpca.xlsx.text import escaped, escaped_all

CHUNK_CELLS = 65_536
"""Encoded at a time: enough to hide Python's overhead, few enough to stay in the processor's cache."""
BULK_CELLS = 100
"""From this many cells on, a block's share of a chunk is quicker in bulk than in a loop."""
ADDRESSED_CELLS = 100_000
"""A cell that follows another needs no address, and is far quicker to write without. Excel and LibreOffice
agree, but some previewers do not, so only a block larger than this goes without."""

_CELL_END = b"</v></c>"
_FLOATS = float, np.floating

Pieces = Sequence[bytes | memoryview]


def stream_rows(sheet: Sheet, style_ids: Mapping[Style, int], advance: Callable[[int], None]) -> Iterator[bytes]:
    """The content of <sheetData>. `advance` is told how many more cells are done."""
    areas = [block.area for block in sheet.blocks]
    step = min(max(CHUNK_CELLS // max((area.right for area in areas), default=1), 8), 2048)
    formats = _row_formats(sheet)

    chunks: dict[int, list[_Encoder]] = defaultdict(list, {row // step: [] for row in formats})
    for block, area in zip(sheet.blocks, areas, strict=True):
        encoder = _Encoder(block, area, style_ids)
        for chunk in range(area.row // step, (area.bottom - 1) // step + 1):
            chunks[chunk].append(encoder)

    end = max([area.bottom for area in areas] + [row + 1 for row in formats], default=0)
    for chunk, encoders in sorted(chunks.items()):
        xml, count = _chunk(range(chunk * step, min((chunk + 1) * step, end)), encoders, formats)
        yield xml
        advance(count)


def _row_formats(sheet: Sheet) -> dict[int, bytes]:
    """The attributes of each row that has any."""
    formats = {row: b' ht="%g" customHeight="1"' % height for row, height in sheet.row_heights.items()}
    folded = {row for rows in sheet.folded_rows for row in rows}
    marks = {
        b' hidden="1"': folded.union(*sheet.hidden_rows),
        b' outlineLevel="1"': folded,
        b' collapsed="1"': {rows.start - 1 for rows in sheet.folded_rows},
    }
    for attribute, rows in marks.items():
        formats |= {row: formats.get(row, b"") + attribute for row in rows}
    return formats


def _chunk(rows: range, encoders: Sequence["_Encoder"], formats: Mapping[int, bytes]) -> tuple[bytes, int]:
    """Some rows' XML, and how many cells it has. It is joined from a grid of pieces, filled by the column:
    a row has three for its own tag, three for each column at which a block starts, and one to end it."""
    numbers = [b'%d"' % (row + 1) for row in rows]
    slots = {column: 3 + 3 * rank for rank, column in enumerate(sorted({each.area.column for each in encoders}))}
    pieces: list[bytes | memoryview] = [b'<row r="', b"", b">", *[b""] * (3 * len(slots)), b"</row>"]
    width, count = len(pieces), 0
    pieces *= len(rows)
    pieces[1::width] = numbers
    for row in formats.keys() & rows:
        pieces[(row - rows.start) * width + 2] = formats[row] + b">"
    for encoder in encoders:
        area = encoder.area
        start, stop = max(rows.start, area.row), min(rows.stop, area.bottom)
        first, last = (start - rows.start) * width + slots[area.column], (stop - rows.start) * width
        pieces[first:last:width] = [f'<c r="{column_letters(area.column)}'.encode()] * (stop - start)
        pieces[first + 1 : last : width] = numbers[start - rows.start : stop - rows.start]
        pieces[first + 2 : last : width] = encoder.rows(start - area.row, stop - area.row)
        count += (stop - start) * area.width
    return b"".join(pieces), count


def _content(value: Value, computed: bool) -> str:
    """What follows a cell's address and style. `computed` marks the stored result of a formula."""
    if isinstance(value, _FLOATS):
        return f"><v>{float(value)!r}</v></c>" if math.isfinite(value) else ' t="e"><v>#N/A</v></c>'
    if value is None and not computed:
        return "/>"
    if isinstance(value, CellError):
        return f' t="e"><v>{escaped(value)}</v></c>'
    if isinstance(value, str):
        space = "" if value == " ".join(value.split()) else ' xml:space="preserve"'
        if computed:
            return f' t="str"><v{space}>{escaped(value)}</v></c>'
        return f' t="inlineStr"><is><t{space}>{escaped(value)}</t></is></c>'
    if value is None:
        return _content("", computed)
    if isinstance(value, bool | np.bool_):
        return f' t="b"><v>{int(value)}</v></c>'
    if isinstance(value, int | np.integer):
        return f"><v>{value}</v></c>"
    raise ValueError(f"A cell cannot store {value!r}")


def _formula(text: str, value: Value, array_over: str | None) -> str:
    check_formula(text, array=array_over is not None)
    kind = f' t="array" ref="{array_over}"' if array_over else ""
    return _content(value, computed=True).replace("><v", f"><f{kind}>{escaped(text)}</f><v", 1)


class _Encoder:
    """One block's cells, as a piece of XML for each row. A piece starts after its first cell's address."""

    def __init__(self, block: Block, area: Area, style_ids: Mapping[Style, int]) -> None:
        def attributes(style: Style | tuple[Style, ...]) -> list[str]:
            if isinstance(style, Style):
                return [f' s="{style_ids[style]}"'] * area.width
            if len(style) != area.width:
                raise ValueError(f"The block at {area.relative} has {len(style)} styles")
            return [f' s="{style_ids[each]}"' for each in style]

        self.block, self.area = block, area
        self.letters = list(map(column_letters, range(area.column, area.right)))
        self.addressed = area.width > 1 and area.height * area.width <= ADDRESSED_CELLS
        self.styles = attributes(block.style)
        self.marked_styles = self.styles if block.marked is None else attributes(block.marked_style)

    def rows(self, start: int, stop: int) -> Pieces:
        block = self.block
        values = block.values[start:stop]
        if (stop - start) * self.area.width >= BULK_CELLS:
            if start == 0 and block.formula is not None:
                return [*self._one_by_one(values[:1], 0), *self.rows(1, stop)]
            if isinstance(values, np.ndarray) and values.dtype.kind == "f":
                return self._numbers(np.ascontiguousarray(values, dtype=np.float64), start)
            if block.formula is None and block.marked is None and not self.addressed:
                columns: list[Any] = list(zip(*values, strict=True))
                if all(set(map(type, column)) <= {str, NoneType} for column in columns):
                    return self._texts(columns)
        return self._one_by_one(values, start)

    def _one_by_one(self, values: np.ndarray | Sequence[Sequence[Value]], start: int) -> list[bytes]:
        block, rows = self.block, []
        computed = block.formula is not None
        for index, row in enumerate(values.tolist() if isinstance(values, np.ndarray) else values, start):
            number, styles, xml = self.area.row + index + 1, self.styles, ""
            if block.marked is not None:
                choices = zip(styles, self.marked_styles, block.marked[index].tolist(), strict=True)
                styles = [marked if is_marked else usual for usual, marked, is_marked in choices]
            for letter, style, value in zip(self.letters, styles, row, strict=True):
                if block.formula is not None and index == 0 and not xml:
                    content = _formula(block.formula, value, self.area.relative)
                elif isinstance(value, Formula) and not computed:
                    content = _formula(value.text, value.value, f"{letter}{number}" if value.array else None)
                else:
                    content = _content(value, computed)
                xml += f'<c r="{letter}{number}"{style}{content}' if xml else style + content
            rows.append(xml.encode())
        return rows

    def _texts(self, columns: list[Sequence[str | None]]) -> list[bytes]:
        cells = []
        for style, column in zip(self.styles, columns, strict=True):
            start, empty = f'{style} t="inlineStr"><is><t xml:space="preserve">', f"{style}/>"
            texts = zip(column, escaped_all([text or "" for text in column]), strict=True)
            cells.append([empty if text is None else f"{start}{xml}</t></is></c>" for text, xml in texts])
        return "\0".join(map("<c".join, zip(*cells, strict=True))).encode().split(b"\0")

    def _numbers(self, values: np.ndarray, start: int) -> Pieces:
        """No Python object is made for a cell: each comma of the numbers' JSON is widened into the tags
        between two cells, with the first cell's attributes. Any other cell's own are then laid over those."""
        digits = bytearray(orjson.dumps(values.ravel(), option=orjson.OPT_SERIALIZE_NUMPY))
        digits[0] = digits[-1] = ord(",")
        finite = np.isfinite(values)
        is_usual = self.block.marked is None and not self.addressed
        if not finite.all():
            digits, is_usual = digits.replace(b"null", b"#N/A"), False
        attributes = self._usual_attributes if is_usual else self._attributes(finite, start)

        between = _CELL_END + b"<c" + attributes.flat[0] + b"><v>"
        commas = np.flatnonzero(np.frombuffer(digits, dtype=np.uint8) == ord(","))
        xml = digits.replace(b",", between)

        def attributes_of(cells: np.ndarray) -> np.ndarray:
            """Where in `xml` they start."""
            return np.asarray(commas[cells] + cells * (len(between) - 1) + len(_CELL_END + b"<c"))

        if attributes.size > 1:
            at_every_byte = np.ndarray(len(xml) - attributes.itemsize, attributes.dtype, xml, strides=(1,))
            at_every_byte[attributes_of(np.arange(values.size).reshape(values.shape))] = attributes
        edges = attributes_of(np.arange(0, len(commas), self.area.width))
        view = memoryview(xml)
        return [
            view[first:last] for first, last in zip(edges.tolist(), (edges[1:] - len(b"<c")).tolist(), strict=False)
        ]

    @cached_property
    def _usual_attributes(self) -> np.ndarray:
        """For each column, or once for all if they are alike."""
        styles = self.styles[:1] if len(set(self.styles)) == 1 else self.styles
        longest = max(map(len, styles))
        return np.array([style.ljust(longest) for style in styles], dtype="S")

    def _attributes(self, finite: np.ndarray, start: int) -> np.ndarray:
        """For each cell or, where that is enough, for each column; all of one length."""
        area, stop = self.area, start + len(finite)
        attributes = np.array(self.styles, dtype="S")
        if self.block.marked is not None:
            marked = np.array(self.marked_styles, dtype="S")
            attributes = np.where(self.block.marked[start:stop], marked, attributes)
        if not finite.all():
            attributes = np.strings.add(attributes, np.where(finite, b"", b' t="e"'))
        if self.addressed:
            columns = np.array([f' r="{letter}' for letter in self.letters], dtype="S")
            numbers = np.array([b'%d"' % (area.row + index + 1) for index in range(start, stop)])
            addresses = np.strings.add(columns, numbers[:, np.newaxis])
            addresses[:, 0] = b""
            attributes = np.strings.add(addresses, attributes)
        # numpy pads its strings with zero bytes, which become spaces.
        codes = np.ascontiguousarray(attributes).view(np.uint8)
        return np.maximum(codes, ord(" ")).view(attributes.dtype)
