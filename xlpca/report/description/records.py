"""The records that describe a sheet, its cells and its charts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from xlpca.address import Area
from xlpca.report.description.look import INK

Marker = Literal["circle", "square", "diamond", "triangle"]
Line = Literal["solid", "dash", "dot"]
LabelSide = Literal["left", "right", "above", "below"]

DIGIT_PIXELS = 7


def column_pixels(characters: float) -> int:
    return int(DIGIT_PIXELS * characters + 5)


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    size: float = 10
    bold: bool = False
    italic: bool = False
    underline: bool = False
    color: str = INK
    fill: str | None = None
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "center", "bottom"] = "center"
    wrap: bool = False
    indent: int = 0
    rule_below: str | None = None


Plain = float | int | bool | str | None
"""A str is always text, whatever it holds, unless it is a `CellError`. None is an empty, styled cell."""


@dataclass(frozen=True)
class Formula:
    """One cell's formula, as in the file (English, commas, no leading =), with the value to store."""

    text: str
    value: Plain
    array: bool = False


Value = Plain | Formula


@dataclass(frozen=True, eq=False)
class Block:
    """A rectangle of cells. Blocks never overlap, but many may stand side by side over the same rows.

    `values` is a two-dimensional float array, which is the fast path, or rows of values. A number that
    is not finite is written as #N/A. With `formula`, the whole block is that one array formula and
    `values` are its stored results.
    """

    row: int
    column: int
    values: np.ndarray | Sequence[Sequence[Value]]
    style: Style | tuple[Style, ...] = Style()
    """One for the block, or one for each of its columns."""
    formula: str | None = None
    name: str | None = None
    """A name for the block's cells, scoped to its sheet."""
    marked: np.ndarray | None = None
    """Booleans in the shape of `values`: the cells that take `marked_style` instead."""
    marked_style: Style | tuple[Style, ...] = Style()
    dates: bool = False
    """The values are an array of Excel's day numbers, which a workbook that counts from 1904 must shift."""

    @cached_property
    def area(self) -> Area:
        return Area(self.row, self.column, len(self.values), len(self.values[0]))


@dataclass(frozen=True)
class Highlight:
    """A conditional format. `when` is a formula, relative to the area's first cell."""

    area: Area
    when: str
    color: str | None = None
    fill: str | None = None
    bold: bool = False


@dataclass(frozen=True)
class Dropdown:
    """Cells that offer a list. The choices hold no comma, and 255 characters in all."""

    area: Area
    choices: tuple[str, ...]


@dataclass(frozen=True)
class PointLabel:
    """A label on one point of a series (from 0): fixed text or, with None, the point's own height.

    On a bar, a label stands beyond the end whatever its side.
    """

    point: int
    text: str | None
    side: LabelSide = "right"
    number_format: str = "General"
    boxed: bool = False
    """On a white ground, which hides whatever lies under it."""


@dataclass(frozen=True)
class Series:
    """Points whose coordinates stand in one column each of the sheet, maybe in hidden rows."""

    name: str
    x: Area
    y: Area
    color: str
    marker: Marker | None = None
    marker_size: int = 5
    line: Line | None = None
    line_width: float = 1.25
    arrow: bool = False
    """An arrowhead at the line's last point."""
    labels: tuple[PointLabel, ...] = ()
    label_color: str | None = None
    in_legend: bool = False
    opacity: float = 1
    """Of the markers, so that a crowd of points shows where it is dense."""
    name_cell: Area | None = None
    """A cell that holds `name`, and that the legend follows. LibreOffice does not follow a cell in a title."""
    shaded: bool = False
    """The line is closed, and a tint may fill it. A spreadsheet's scatter chart cannot, and draws the line alone."""


@dataclass(frozen=True)
class Axis:
    title: str | Area
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = None
    number_format: str = "General"
    gridlines: bool = False
    log: bool = False
    """Powers of ten at even steps."""
    dates: bool = False
    """The values are Excel's day numbers, in blocks that say so too. `number_format` says how to show them."""


@dataclass(frozen=True)
class Chart:
    """A native chart whose size does not follow the cells under it. Sizes are in pixels.

    "scatter" has numbers on both axes, which cross at zero with their tick labels at the plot's edge.
    The other kinds take the cells of `Series.x` as categories, along `x_axis`. "column" stands its bars upright,
    and "bar" lays them down, with the first category at the top and `y_axis` along the foot.
    Among columns, the last series may have a `line`, and are then drawn as lines. An empty cell is a gap.
    There is a legend, at the bottom, if any series asks.
    """

    kind: Literal["scatter", "line", "bar", "column"]
    title: str | Area
    series: tuple[Series, ...]
    x_axis: Axis
    y_axis: Axis
    row: int = 0
    column: int = 0
    offset: int = 0
    """From the left edge of `column`; it may reach past that column."""
    width: int = 400
    height: int = 400
    plot_box: tuple[int, int, int, int] | None = None
    """Left, top, width and height of the inner plot area. Equal sides keep a circle round."""
    alt_text: str = ""
    name: str = ""
    """Short and stable, such as "scree": what `model.plot` takes, and what a picture's file is called."""
    stacked: bool = False
    """The series' bars share one place in a category, each from zero. That gives bars of several colours."""

    def is_bar(self, series: Series) -> bool:
        return self.kind == "bar" or (self.kind == "column" and series.line is None)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Shown without gridlines; printed one page wide."""

    name: str
    blocks: Sequence[Block]
    charts: Sequence[Chart] = ()
    highlights: Sequence[Highlight] = ()
    merges: Sequence[Area] = ()
    column_widths: Sequence[tuple[int, int, float]] = ()
    """First column, last column, and width in characters."""
    row_heights: Mapping[int, float] = field(default_factory=dict)
    """In points. Other rows are 15 points (20 pixels) high."""
    hidden_rows: Sequence[range] = ()
    print_area: Area | None = None
    page_breaks: Sequence[int] = ()
    """Rows that start a new page."""
    landscape: bool = True
    footnote: str = ""
    """At the foot of each printed page."""
    tab_color: str | None = None
    dropdowns: Sequence[Dropdown] = ()
    folded_rows: Sequence[range] = ()
    """Hidden in a group that the reader can open with the + beside the row above it."""

    @property
    def merged_addresses(self) -> list[str]:
        """A merge of a single cell is none, and is left out."""
        return [area.relative for area in self.merges if area.height * area.width > 1]
