"""What the cells behind a chart hold. A chart keeps a copy of it, for previewers to draw."""

from operator import countOf
from typing import cast

import orjson

from xlpca.report.description import Chart
from xlpca.report.description.lookup import SheetCells, is_number
from xlpca.report.description.records import Plain

_CACHE_END = "</numCache>"


def with_points(xml: str, chart: Chart, cells: SheetCells) -> str:
    """Fills the chart's empty caches. Like the cells, the points are too many to make an object of each."""
    areas = []
    for series in chart.series:
        areas += [series.y] if cells.has_text_categories(chart, series) else [series.x, series.y]
    *heads, tail = xml.split(_CACHE_END)
    pieces = []
    for head, area in zip(heads, areas, strict=True):
        pieces += [head, *_points(cells.values(area)), _CACHE_END]
    return "".join(pieces) + tail


def _points(values: list[Plain]) -> list[str]:
    if countOf(map(type, values), float) < len(values):
        values = [float(cast(float, value)) if is_number(value) else None for value in values]
    # orjson spells numbers ten times as fast as `repr`, and what is not finite as null.
    numerals = orjson.dumps(values).decode().replace("]", ",").replace(".0,", ",")[1:-1].split(",")
    return [f'<pt idx="{index}"><v>{numeral}</v></pt>' for index, numeral in enumerate(numerals) if numeral != "null"]
