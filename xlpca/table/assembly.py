"""Once every column has its role and every row is data, the Table is put together, with the schema for new rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np

from xlpca.errors import Question, counted
from xlpca.options import Options
from xlpca.table import categories
from xlpca.table.codes import MissingCodes, ask_about_codes
from xlpca.table.columns import MEASURED, NUMBERING, unique
from xlpca.table.dates import Dates
from xlpca.table.findings import Findings
from xlpca.table.gaps import question_about_gaps
from xlpca.table.labels import label_rows
from xlpca.table.layout import Layout
from xlpca.table.limits import check_cells
from xlpca.table.model import Column, Reading, Role, Schema, Table
from xlpca.table.roles import NUMERIC, Roles
from xlpca.table.values import measurements

_CONVENTIONS = [convention.name for convention in fields(Reading)]


@dataclass
class _Block:
    """The table's values, with the name of each of their columns and the column of the grid that it comes from."""

    values: np.ndarray
    names: list[str]
    origins: list[int]
    levels: dict[int, tuple[str, ...]] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)

    def roles(self, roles: Roles) -> tuple[Role, ...]:
        return tuple("variable" if column in self.levels else roles.of[column][0] for column in self.origins)


def assemble(
    layout: Layout, roles: Roles, missing: MissingCodes, options: Options, schema: Schema | None, findings: Findings
) -> Table:
    columns, grid = roles.columns, roles.columns.grid
    usual = schema.reading if schema else Reading(decimal=options.usual_decimal, dates=options.usual_dates)
    chosen = roles.having(*NUMERIC)
    optional = set() if schema or options.as_is else set(roles.having("variable"))
    values, mark = measurements(columns, chosen, options, findings, usual_mark=usual.decimal, optional=optional)
    values = _without_codes(values, chosen, roles, missing, findings)
    if optional:
        values = ask_about_codes(values, chosen, roles, missing, findings)
    labels, dates = label_rows(roles, options.dates, usual.dates)
    if findings.questions:
        findings.questions += _questions_to_come(values, chosen, roles, dates, options, for_model=schema is not None)
        findings.raise_questions()

    block = _Block(values, list(map(roles.name, chosen)), chosen)
    if roles.having("category"):
        block = _with_categories(block, roles, missing, schema, findings)
    label = roles.single("label")
    worked_out = {"transpose": grid.transposed, "decimal": mark, "dates": options.dates or dates.order}
    reading = reading_of(options, missing_codes=missing.spelled, **worked_out)
    return Table(
        names=tuple(block.names),
        values=block.values,
        row_numbers=grid.rows,
        column_numbers=tuple(grid.columns[block.origins].tolist()),
        header_row=layout.header_row,
        labels=labels,
        label_name=None if label is None else columns.headings[label] or None,
        dates=dates.times,
        dates_are_days=dates.suit_an_axis,
        dates_problem=dates.problem,
        groups={roles.name(column): categories.texts_and_gaps(grid, column) for column in roles.having("group")},
        source=layout.source(columns.holding(*MEASURED, *NUMBERING, "text") + block.origins),
        file_name=grid.file_name,
        sheet=grid.sheet,
        area=layout.area(list(roles.of)),
        transposed=grid.transposed,
        notes=tuple(findings.notes),
        schema=_schema(block, roles, layout, reading),
        roles=block.roles(roles),
        categories=block.categories,
        checks=tuple(findings.checks),
        left_out=tuple(sorted(findings.left_out, key=attrgetter("number"))),
    )


def _questions_to_come(
    values: np.ndarray, chosen: list[int], roles: Roles, dates: Dates, options: Options, for_model: bool
) -> Iterator[Question]:
    """What the analysis would go on to ask, so that it need not come in a second round."""
    if dates.problem and dates.problem.answers and (options.transform or options.window):
        yield dates.problem
    if for_model or options.missing is not None:
        return
    variables = [place for place, column in enumerate(chosen) if roles.of[column][0] == "variable"]
    gaps = np.isnan(values[:, variables])
    gaps = gaps[~gaps.all(axis=1)]
    # A column with no number in it is already being asked about.
    filled = ~gaps.all(axis=0)
    names = [roles.columns.reference(chosen[place]) for place in compress(variables, filled)]
    gaps = gaps[:, filled]
    # Some steps cannot follow an estimate of the gaps.
    if question := question_about_gaps(gaps, gaps.sum(axis=0), names, can_estimate=not options.transform):
        yield question


def _schema(block: _Block, roles: Roles, layout: Layout, reading: Reading) -> Schema:
    return Schema(
        names=tuple(name for name, role in zip(block.names, block.roles(roles), strict=True) if role == "variable"),
        by_name=layout.header_row is not None,
        columns=tuple(Column(roles.name(n), *roles.of[n], block.levels.get(n, ())) for n in sorted(roles.of)),
        reading=reading,
    )


def reading_of(options: Options, **worked_out: Any) -> Reading:
    return Reading(**{name: getattr(options, name) for name in _CONVENTIONS} | worked_out)


def _without_codes(
    values: np.ndarray, chosen: list[int], roles: Roles, missing: MissingCodes, findings: Findings
) -> np.ndarray:
    if missing.spelled and (gaps := missing.gaps(values, chosen, roles.single("weight"))).any():
        findings.notes.append(f"Took {counted(int(gaps.sum()), 'cell')} with a missing code as missing.")
        return np.where(gaps, np.nan, values)
    # Products of matrices are quick only if the rows, or else the columns, lie unbroken in memory.
    return values if values.itemsize in values.strides else values.copy()


def _with_categories(
    block: _Block, roles: Roles, missing: MissingCodes, schema: Schema | None, findings: Findings
) -> _Block:
    """Each category's 0/1 variables go where its column stands."""
    grid, result = roles.columns.grid, _Block(block.values, [], [])
    known = {column.name: column.levels for column in schema.columns} if schema else {}
    pieces = dict(zip(block.origins, block.values.T[:, :, None], strict=True))
    order = roles.having("category", *NUMERIC)
    for column in order:
        name = roles.name(column)
        names = [name]
        if column not in pieces:
            gaps = missing.gaps(grid.numbers[:, [column]], [column])[:, 0]
            coded = categories.without(categories.coded(grid, column), gaps)
            result.levels[column] = levels = known.get(name) or categories.levels_of(coded, name)
            pieces[column] = categories.indicators(coded, name, levels, findings)
            names = categories.variable_names(name, levels)
            result.categories |= dict.fromkeys(names, name)
        result.names += names
        check_cells(len(result.names) * len(grid.rows), "With a variable for each level of its categories, the table")
        result.origins += [column] * len(names)
    result.values, result.names = np.hstack([pieces[column] for column in order]), unique(result.names)
    return result
