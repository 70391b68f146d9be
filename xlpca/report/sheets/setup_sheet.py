"""The sheet "Set-up": every decision behind the report, in cells that can be changed and run again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import repeat

import numpy as np

from xlpca.analysis import Analysis
from xlpca.analysis.prepared import Prepared
from xlpca.errors import shortened
from xlpca.options import DECLARED, names_in, spell_items, spelling
from xlpca.report import theme
from xlpca.report.description import Sheet, Style, Value
from xlpca.report.layout import Page, Part, Side, side_width, words
from xlpca.report.setup_loading import (
    CELLS,
    COLUMN_HEADINGS,
    GUESSED_GROUP,
    OPTION_HEADINGS,
    OPTIONS,
    ROLES,
    SHEET,
    TITLE,
)
from xlpca.table import Column

# The text format stops Excel from turning 1,3 into a number or 3..5 into a date.
_TO_CHANGE = Style("@", align="left", fill=theme.CREAM, rule_below=theme.RULE)
_MOST_RUNS = 100
_CELLS_AT_A_TIME = 50_000
_LONGEST_COMMAND, _LONGEST_FORMULA_TEXT = 2000, 255
_STATISTICS = "Count", "Gaps", "Minimum", "Median", "Maximum"
_OPTION_OF_ROLE = {
    "label": "label",
    "group": "group",
    "weight": "weights",
    "response": "predict",
    "category": "categories",
    "supplementary": "supplementary",
    "ignore": "exclude",
}


def setup_sheet(analysis: Analysis, made: datetime, report_name: str | None = None) -> Sheet:
    table = analysis.data.table
    names = [column.name for column in table.schema.columns]
    page = Page("Set-up", side_width(names, least=21), number_width=14, pixels=1250)
    page.title(TITLE)
    page.text(f"How {table.source or 'the table'} was read and analysed, on {made:%Y-%m-%d %H:%M}.", theme.ASIDE)
    page.text(
        "To run it again, on the same or newer data, change any shaded cell and press Run again on the PCA tab. "
        "Without Excel, save this workbook and give it to the command with --setup."
    )
    if places := {name: place for name, place in ((SHEET, table.sheet), (CELLS, table.area)) if place}:
        page.table(Side(list(places)), Part(None, [[place] for place in places.values()], theme.LABEL))
    _columns(page, analysis)
    if not analysis.from_matrix:
        _rows_left_out(page, analysis.data)
    _repeat(page, analysis, report_name)
    _options(page, analysis)
    return page.finish()


def _columns(page: Page, analysis: Analysis) -> None:
    columns = _in_the_models_order(analysis.data)
    page.heading("Columns", "What each column is for, and why. The figures are of the values as they were read.")
    found = {} if analysis.from_matrix else _statistics(analysis.data)
    figures = [found.get(column.name, [None] * len(_STATISTICS)) for column in columns]
    styles = (theme.COUNT, theme.COUNT, *[Style(align="right", indent=1)] * 3)
    roles, *_ = page.table(
        Side([column.name for column in columns], COLUMN_HEADINGS[0]),
        Part([COLUMN_HEADINGS[1]], [[column.role] for column in columns], _TO_CHANGE),
        Part(_STATISTICS, figures, styles),
        words("Why", [_why(analysis, column) for column in columns], wrap=True),
    )
    page.dropdown(roles, ROLES)


def _in_the_models_order(data: Prepared) -> list[Column]:
    """The table's order, but with the variables among themselves as columns=B,A put them, so that a rerun keeps it."""
    columns = {column.name: column for column in data.table.schema.columns}
    analysed = dict.fromkeys(map(data.table.column_of, data.columns))
    in_turn = iter(analysed)
    return [columns[next(in_turn) if name in analysed else name] for name in columns]


def _why(analysis: Analysis, column: Column) -> str:
    return GUESSED_GROUP if _is_guessed_group(analysis, column) else _sentence(column.why)


def _is_guessed_group(analysis: Analysis, column: Column) -> bool:
    options = analysis.options
    return column.role == "group" and options.group is None and (column.name, "group") not in options.roles


def _sentence(why: str) -> str:
    return why[:1].upper() + why[1:]


def _statistics(data: Prepared) -> dict[str, list[Value]]:
    """By the name of each column that is analysed. A category has a count, but no size."""
    table = data.table
    found: dict[str, list[Value]] = {}
    categories = {column.name for column in table.schema.columns if column.role == "category"}
    for position, (count, *sizes) in enumerate(_counts_and_sizes(table.values)):
        name = table.column_of(position)
        rounded = [float(f"{size:.10g}") if count and name not in categories else None for size in sizes]
        found.setdefault(name, [count, len(table.values) - count, *rounded])
    return found


def _counts_and_sizes(values: np.ndarray) -> Iterator[tuple[int, float, float, float]]:
    """For each column: how many values it has, and their minimum, median and maximum."""
    step = _CELLS_AT_A_TIME // len(values) + 1
    for start in range(0, values.shape[1], step):
        columns = np.array(values[:, start : start + step].T, order="C")  # A copy, which may be reordered.
        if np.isnan(columns).any():
            for column in columns:
                yield from _of_complete(column[None, ~np.isnan(column)])
        else:
            yield from _of_complete(columns)


def _of_complete(columns: np.ndarray) -> Iterable[tuple[int, float, float, float]]:
    if not (count := columns.shape[1]):
        return [(0, np.nan, np.nan, np.nan)]
    middle = count // 2
    columns.partition(middle)
    below_middle = columns[:, middle] if count % 2 else columns[:, :middle].max(axis=1)
    medians = below_middle / 2 + columns[:, middle] / 2
    return zip(repeat(count), columns.min(axis=1).tolist(), medians.tolist(), columns.max(axis=1).tolist())


def _rows_left_out(page: Page, data: Prepared) -> None:
    table = data.table
    runs = [(row.number, str(row.number), row.label, row.why) for row in table.left_out]
    for why, rows in data.left_out.items():
        edges = np.flatnonzero(np.diff(rows, prepend=False, append=False))
        for first, last in zip(edges[::2][: _MOST_RUNS + 1].tolist(), (edges[1::2] - 1).tolist(), strict=False):
            ends = dict.fromkeys([first, last])
            numbers = " to ".join(str(table.row_numbers[end]) for end in ends)
            labels = "" if table.labels is None else " to ".join(shortened(table.labels[end], 30) for end in ends)
            runs.append((int(table.row_numbers[first]), numbers, labels, why))
    count = len(table.left_out) + int(np.count_nonzero(~data.used))
    if not count:
        page.heading("Rows left out", "None.")
        return
    more = f" The first {_MOST_RUNS} runs of them follow; the results of the rows mark them all."
    page.heading("Rows left out", f"{count:,} in all.{more if len(runs) > _MOST_RUNS else ''}")
    listed = sorted(runs)[:_MOST_RUNS]
    reasons = [f"{label}: {why}" if label else _sentence(why) for _, _, label, why in listed]
    side = Side([numbers for _, numbers, _, _ in listed], "Column" if table.transposed else "Row")
    page.table(side, words("Why", reasons, wrap=True))


def _options(page: Page, analysis: Analysis) -> None:
    page.heading("Options", "An empty cell leaves the choice to xlpca. Beside it stands what xlpca chose this time.")
    told, chosen = analysis.options.spelled(), _chosen(analysis)
    values, *_ = page.table(
        Side(OPTIONS, OPTION_HEADINGS[0]),
        Part([OPTION_HEADINGS[1]], [[told.get(name)] for name in OPTIONS], _TO_CHANGE),
        words("Chosen", [" " if name in told else chosen.get(name, " ") for name in OPTIONS]),
        words("Meaning", [DECLARED[name].metadata["help"] for name in OPTIONS], wrap=True),
    )
    for position, name in enumerate(OPTIONS):
        if choices := DECLARED[name].metadata["kind"].choices:
            page.dropdown(values.cell(position), choices)


def _chosen(analysis: Analysis) -> dict[str, str]:
    """What the data or a default decided."""
    decided = {name: DECLARED[name].default for name in OPTIONS}
    decided |= vars(analysis.data.table.schema.reading) | {"method": analysis.method, "keep": analysis.keep}
    return {
        name: DECLARED[name].metadata["kind"].spell(decided[name])
        for name in OPTIONS
        if decided[name] not in (None, ())
    }


def _repeat(page: Page, analysis: Analysis, report_name: str | None) -> None:
    page.heading("To repeat this run", "These follow from the run itself, and not from changes to this sheet.")
    options = _as_options(analysis)
    lines = [_command(analysis, options, report_name)]
    if formula := _formula(analysis, options):
        lines.append(formula)
    page.table(Side(["Command", "Formula"][: len(lines)]), replace(words("", lines, wrap=True), headings=None))


def _as_options(analysis: Analysis) -> dict[str, str]:
    """The options that were given, with the roles spelled as options if they came from a Set-up sheet."""
    options = {name: text for name, text in analysis.options.spelled().items() if name not in names_in("paths")}
    if not analysis.options.roles:
        return options
    columns = [column for column in _in_the_models_order(analysis.data) if not _is_guessed_group(analysis, column)]
    for name in ("columns", "include", *_OPTION_OF_ROLE.values()):
        options.pop(name, None)
    for role, option in {"variable": "columns", **_OPTION_OF_ROLE}.items():
        if names := [column.name for column in columns if column.role == role]:
            options[option] = spell_items(names)
    return options


def _command(analysis: Analysis, options: dict[str, str], report_name: str | None) -> str:
    """Where a heading could mean something to a shell, the command takes the options from this sheet instead."""

    def file(name: str | None, stand_in: str) -> str:
        return (spelling.for_any_shell(name) if name and not name.startswith("-") else None) or stand_in

    start = f"xlpca analyze {file(analysis.data.table.file_name, 'DATA')}"
    arguments = [spelling.for_any_shell(word) for word in spelling.command_words(options)]
    command = " ".join([start, *filter(None, arguments)])
    if None in arguments or len(command) > _LONGEST_COMMAND:
        return f"{start} --setup {file(report_name, 'REPORT')}"
    return command


def _formula(analysis: Analysis, options: dict[str, str]) -> str | None:
    table = analysis.data.table
    in_text = {name: text for name, text in options.items() if name not in names_in("file", "report")}
    method = in_text.pop("method", analysis.method)
    keep = in_text.pop("keep", "")
    text = spelling.formula_text(in_text)
    if not table.area or len(text) > _LONGEST_FORMULA_TEXT or options.get("hidden") == "skip":
        return None
    sheet = table.sheet or ""
    prefix = sheet if re.fullmatch(r"[A-Za-z]{4,}\d*", sheet) else "'" + sheet.replace("'", "''") + "'"
    arguments = [f"{prefix}!{table.area}" if sheet else table.area, f'"{method}"', keep, text if in_text else ""]
    return f"=PCA_SUMMARY({','.join(arguments).rstrip(',')})"
