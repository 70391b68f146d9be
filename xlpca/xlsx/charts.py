"""Native charts, as openpyxl's objects.

Where the file is silent, Excel assumes no axes, rounded corners, smoothed lines, a colour for each point, and titles
and legends over the plot. So all of these are spelled out.
"""

from dataclasses import replace
from functools import cache
from typing import Any

from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart.axis import ChartLines, NumericAxis, TextAxis
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumFmt, NumRef, StrData, StrRef, StrVal
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.legend import Legend, LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series as DrawnSeries
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing import text as drawn_text
from openpyxl.drawing.line import LineEndProperties, LineProperties
from openpyxl.utils import quote_sheetname

from xlpca.address import Area
from xlpca.report.description import Axis, Chart, PointLabel, Series, look
from xlpca.report.description.lookup import SheetCells, shown
from xlpca.xlsx.extensions import CopiedLabel, SeeThroughColor, TextBody, TextLabel, say_whether_titled
from xlpca.xlsx.reuse import reusable
from xlpca.xlsx.text import caption

EMU_PER_POINT = 12_700
DASHES = {"solid": "solid", "dash": "dash", "dot": "sysDot"}
SIDES = {"above": "t", "below": "b", "left": "l", "right": "r"}
UPRIGHT = -5_400_000
"""A quarter turn to the left, in 60,000ths of a degree."""


def _line(color: str | None, points: float = look.HAIRLINE) -> LineProperties:
    if color is None:
        line = LineProperties(noFill=True)
    else:
        line = LineProperties(solidFill=color[1:], w=round(points * EMU_PER_POINT))
    line.prstDash = None
    return line


@reusable
def _shape(outline: str | None, fill: str | None = None) -> GraphicalProperties:
    if fill is None:
        return GraphicalProperties(ln=_line(outline), noFill=True)
    return GraphicalProperties(ln=_line(outline), solidFill=fill[1:])


@reusable
def _rich(size: float, color: str, text: str | None = None, *, bold: bool = False, **body: Any) -> RichText:
    """Text in our font or, without `text`, the font alone."""
    font = drawn_text.CharacterProperties(sz=size * 100, b=bold, solidFill=color[1:], latin=drawn_text.Font(look.FONT))
    paragraph = drawn_text.Paragraph(drawn_text.ParagraphProperties(defRPr=font))
    paragraph.r = [] if text is None else [drawn_text.RegularTextRun(font, caption(text))]
    return RichText(TextBody(**body), drawn_text.ListStyle(), [paragraph])


def _showing(value: bool) -> dict[str, bool]:
    never = ("showLegendKey", "showCatName", "showSerName", "showPercent", "showBubbleSize")
    return dict.fromkeys(never, False) | {"showVal": value}


def _labels(chart: Chart, series: Series) -> DataLabelList | None:
    if not series.labels:
        return None
    labels = sorted(series.labels, key=lambda label: label.point)
    color = series.label_color or look.SOFT_INK
    own = [_label(label, color, chart.is_bar(series)) for label in labels if label.text != ""]
    return DataLabelList(own, spPr=_shape(None), **_showing(False))


def _label(label: PointLabel, color: str, on_bar: bool) -> TextLabel | CopiedLabel:
    if label.text is None:
        return _new_label(label, color, on_bar)
    model = _label_xml(replace(label, point=0, text="model"), color, on_bar)
    return CopiedLabel(model, label.point, caption(label.text))


@cache
def _label_xml(label: PointLabel, color: str, on_bar: bool) -> Any:
    return _new_label(label, color, on_bar).to_tree("dLbl")


def _new_label(label: PointLabel, color: str, on_bar: bool) -> TextLabel:
    # Excel repairs a file in which a bar has a label on one of a point's sides.
    side = "outEnd" if on_bar else SIDES[label.side]
    ground = _shape(None, "#FFFFFF" if label.boxed else None)
    common = {"idx": label.point, "dLblPos": side, "spPr": ground, **_showing(True)}
    insets: dict[str, Any] = {"lIns": EMU_PER_POINT, "rIns": EMU_PER_POINT, "tIns": 0, "bIns": 0} if label.boxed else {}
    words = _rich(look.LABEL_SIZE, color, label.text, wrap="none", **insets)
    if label.text is None:
        return TextLabel(txPr=words, numFmt=NumFmt(label.number_format), **common)
    return TextLabel(Text(rich=words), **common)


@reusable
def _marker(symbol: str | None, size: int, color: str, opacity: float) -> Marker:
    if symbol is None:
        marker = Marker("none")
        marker.spPr = None
        return marker
    if opacity < 1:
        shape = GraphicalProperties(ln=_line(None), solidFill=SeeThroughColor(color[1:], opacity))
    else:
        shape = _shape(color, color)
    return Marker(symbol, size, shape)


@reusable
def _stroke(
    color: str | None, points: float = look.HAIRLINE, dash: str | None = None, arrow: bool = False
) -> GraphicalProperties:
    line = _line(color, points)
    line.prstDash = None if dash is None else DASHES[dash]
    if arrow:
        line.tailEnd = LineEndProperties("triangle", "med", "med")
    return GraphicalProperties(ln=line)


def _look(chart: Chart, series: Series) -> dict[str, Any]:
    if chart.is_bar(series):
        return {"spPr": _shape(None, series.color), "invertIfNegative": False}
    stroke = _stroke(series.color, series.line_width, series.line, series.arrow) if series.line else _stroke(None)
    marker = _marker(series.marker, series.marker_size, series.color, series.opacity)
    return {"spPr": stroke, "marker": marker, "smooth": False}


def _empty_chart(chart: Chart) -> Any:
    if chart.kind == "scatter":
        return ScatterChart("lineMarker", varyColors=False)
    if chart.kind == "line":
        return LineChart(varyColors=False, marker=True)
    return BarChart(
        barDir="bar" if chart.kind == "bar" else "col",
        grouping="clustered",
        overlap=100 if chart.stacked else None,
        gapWidth=round(100 * look.BAR_GAP),
        varyColors=False,
    )


def _legend(chart: Chart) -> Legend | None:
    unlisted = [LegendEntry(index, delete=True) for index, series in enumerate(chart.series) if not series.in_legend]
    if len(unlisted) == len(chart.series):
        return None
    return Legend("b", unlisted, overlay=False, txPr=_rich(look.AXIS_TITLE_SIZE, look.SOFT_INK))


class ChartMaker:
    """Makes the charts of one sheet. Their copies of the numbers are left empty, for `points.with_points`."""

    def __init__(self, sheet_name: str, cells: SheetCells) -> None:
        self._sheet = quote_sheetname(sheet_name)
        self._cells = cells

    def make(self, chart: Chart) -> Any:
        made = _empty_chart(chart)
        drawn = [self._series(chart, series, number) for number, series in enumerate(chart.series)]
        bars = sum(map(chart.is_bar, chart.series))
        made.series = drawn[:bars] or drawn
        if 0 < bars < len(drawn):
            made += LineChart(varyColors=False, marker=True, ser=drawn[bars:])
        made.title = self._title(chart.title, look.TITLE_SIZE, look.INK, bold=True)
        say_whether_titled(made)
        self._axes(chart, made.x_axis, made.y_axis)
        made.legend = _legend(chart)
        made.roundedCorners = made.visible_cells_only = False
        made.graphical_properties = _shape(look.FRAME_COLOR, "#FFFFFF")
        made.plot_area.spPr = _shape(look.FRAME_COLOR if chart.kind == "scatter" else None)
        if chart.plot_box:
            left, top, width, height = chart.plot_box
            across, down = chart.width, chart.height
            box = {"x": left / across, "y": top / down, "w": width / across, "h": height / down}
            made.layout = Layout(ManualLayout(layoutTarget="inner", xMode="edge", yMode="edge", **box))
        return made

    def _texts(self, area: Area) -> StrRef:
        texts = [caption(shown(value)) for value in self._cells.values(area)]
        held = [StrVal(index, text) for index, text in enumerate(texts) if text]
        return StrRef(f"{self._sheet}!{area}", StrData(len(texts), held))

    def _numbers(self, area: Area) -> NumRef:
        return NumRef(f"{self._sheet}!{area}", NumData("General", area.height))

    def _title(self, text: str | Area, size: float, color: str, **more: Any) -> Title | None:
        if isinstance(text, Area):
            return Title(Text(strRef=self._texts(text)), overlay=False, txPr=_rich(size, color, **more))
        return Title(Text(rich=_rich(size, color, text, **more)), overlay=False) if text else None

    def _series(self, chart: Chart, series: Series, number: int) -> DrawnSeries:
        kind = XYSeries if chart.kind == "scatter" else DrawnSeries
        name = SeriesLabel(self._texts(series.name_cell)) if series.name_cell else SeriesLabel(v=caption(series.name))
        drawn = kind(number, number, name, dLbls=_labels(chart, series), **_look(chart, series))
        if self._cells.has_text_categories(chart, series):
            x = AxDataSource(strRef=self._texts(series.x))
        else:
            x = AxDataSource(numRef=self._numbers(series.x))
        y = NumDataSource(self._numbers(series.y))
        if chart.kind == "scatter":
            drawn.xVal, drawn.yVal = x, y
        else:
            drawn.cat, drawn.val = x, y
        return drawn

    def _axes(self, chart: Chart, x: NumericAxis | TextAxis, y: NumericAxis) -> None:
        lying = chart.kind == "bar"
        self._axis(x, chart.x_axis, crossed=chart.y_axis, position="l" if lying else "b")
        self._axis(y, chart.y_axis, crossed=chart.x_axis, position="b" if lying else "l")
        _scale(y, chart.y_axis)
        if chart.kind == "scatter":
            _scale(x, chart.x_axis)
            x.crossBetween = y.crossBetween = "midCat"
            return
        y.crossBetween = "between"
        x.auto, x.lblAlgn, x.noMultiLvlLbl = False, "ctr", True
        x.tickLblSkip = None if chart.x_axis.step is None else max(round(chart.x_axis.step), 1)
        if lying:  # The first category goes to the top, and the scale stays at the foot.
            x.scaling.orientation = "maxMin"
            y.crosses, y.tickLblPos = "max", "nextTo"

    def _axis(self, made: NumericAxis | TextAxis, axis: Axis, crossed: Axis, position: str) -> None:
        turn = {"rot": UPRIGHT, "vert": "horz"} if position == "l" else {}
        made.title = self._title(axis.title, look.AXIS_TITLE_SIZE, look.SOFT_INK, **turn)
        # Where the step was chosen to suit the room, labels are not to be tilted.
        level: dict[str, Any] = {} if axis.step is None else {"rot": 0, "vert": "horz"}
        made.txPr, made.numFmt = _rich(look.LABEL_SIZE, look.SOFT_INK, **level), NumFmt(axis.number_format)
        made.delete, made.axPos, made.tickLblPos = False, position, "low"
        made.majorTickMark = made.minorTickMark = "none"
        made.scaling.orientation = "minMax"
        made.crosses = "min" if crossed.log else "autoZero"
        made.spPr = _stroke(look.AXIS_COLOR)
        made.majorGridlines = ChartLines(_stroke(look.GRID_COLOR)) if axis.gridlines else None


def _scale(made: NumericAxis, axis: Axis) -> None:
    made.scaling.min, made.scaling.max, made.majorUnit = axis.minimum, axis.maximum, axis.step
    made.scaling.logBase = 10 if axis.log else None
