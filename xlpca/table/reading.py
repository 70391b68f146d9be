"""A Grid becomes a Table: the rules, in the order in which they apply.

1. `layout` finds the header and the body among the other cells.
2. `columns` and `numbering` say what each column holds, and `roles` what it is for.
3. `summary_rows` and `summary_columns` find totals, and `doubts` asks about the other columns.
4. `values` reads the numbers, and `assembly` puts the Table together.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlpca.errors import PCAError, Questions, counted
from xlpca.options import Options
from xlpca.table import checks, codes, doubts, limits, new_rows
from xlpca.table.assembly import assemble
from xlpca.table.codes import MissingCodes
from xlpca.table.columns import MEASURED, NUMBERING, describe
from xlpca.table.findings import Findings
from xlpca.table.grid import Grid
from xlpca.table.layout import Layout, locate, locate_words
from xlpca.table.marks import settle_marks
from xlpca.table.matrix import locate_matrix, read_matrix, without_stars
from xlpca.table.model import Schema, Table
from xlpca.table.new_rows import transposed
from xlpca.table.outline import no_numbers
from xlpca.table.roles import Roles, by_rules, choose_label_and_group
from xlpca.table.summary_columns import settle_summary_columns
from xlpca.table.summary_rows import Summaries, find_labels, find_summaries
from xlpca.table.vocabulary import level_key

__all__ = ["read_grid", "read_headed", "transposed"]


# The rules may meet 1e308, empty columns and columns with no spread, and then simply do not apply.
@np.errstate(all="ignore")
def read_grid(grid: Grid, options: Options, schema: Schema | None) -> Table:
    """Finds the table among any cells. With a model's `schema`, reads them as new rows for it."""
    findings = Findings()
    if new_rows.is_grid_transposed(grid, options, schema):
        grid = grid.flipped()
    limits.check_columns(len(grid.columns), grid.column_word)
    grid, options = _decoded(grid.filled_rows(), options, schema)
    if not grid.kinds.size:
        raise no_numbers(grid)
    if options.method == "matrix" and schema is None:
        return read_matrix(locate_matrix(without_stars(grid), options, findings), options, findings)
    if options.as_is:
        layout = Layout(grid)
    elif not grid.is_number.any() and (schema or _has_categories(grid, options)):
        layout = locate_words(grid, options, findings)
    else:
        layout = locate(grid, options, schema, findings)
    if findings.orientation_is_open:
        # Read as it stands, the table shows what else there is to ask. A refusal may be due to its orientation.
        with suppress(PCAError):
            _read_body(layout, options, schema, findings)
        raise Questions(findings.whichever_way_it_runs())
    return _read_body(layout, options, schema, findings)


@np.errstate(all="ignore")
def read_headed(grid: Grid, headings: Sequence[str] | None, options: Options, schema: Schema | None) -> Table:
    """Reads the cells of a DataFrame or an array, whose header is known."""
    grid, options = _decoded(grid, options, schema)
    layout = Layout(grid) if headings is None else Layout(grid, list(headings), header_row=0)
    if options.method == "matrix" and schema is None:
        return read_matrix(replace(layout, body=without_stars(grid)), options, Findings())
    return _read_body(layout, options, schema, Findings())


def _has_categories(grid: Grid, options: Options) -> bool:
    """Whether the options name any, or the last row holds yes or no more than once."""
    if options.categories or any(role == "category" for _, role in options.roles):
        return True
    return len(grid.rows) > 2 and sum(level_key(text) in ("yes", "no") for text in grid.row_texts(-1)) >= 2


def _decoded(grid: Grid, options: Options, schema: Schema | None) -> tuple[Grid, Options]:
    if schema:
        options = new_rows.with_conventions(options, schema, grid)
    return codes.with_text_codes(codes.with_answers(grid, options.answers), options.missing_codes), options


def _read_body(layout: Layout, options: Options, schema: Schema | None, findings: Findings) -> Table:
    roles, missing = _assign(layout, options, schema)
    kept = _rows_of_data(roles, missing, options, schema, findings)
    if not kept.all():
        if not kept.any():
            raise PCAError(f"No {layout.body.row_word} of data is left to analyse.")
        layout = replace(layout, body=layout.body.keep(kept))
        roles, missing = _assign(layout, options, schema)
    choose_label_and_group(roles)
    if schema is None and not options.as_is:
        doubts.ask_about_columns(roles, options, findings)
        if options.totals != "keep":
            measured = _measured(roles)
            values = _provisional(roles, measured, missing, options.decimal)
            settle_summary_columns(roles, measured, values, options.totals == "drop", findings)
        checks.check_columns(roles, findings)
    if not roles.having("variable", "category"):
        findings.raise_questions()
        raise doubts.no_variables(roles.columns)
    checks.note_columns(roles, findings, for_model=schema is not None)
    return assemble(layout, roles, missing, options, schema, findings)


def _assign(layout: Layout, options: Options, schema: Schema | None) -> tuple[Roles, MissingCodes]:
    columns = describe(layout, options.as_is)
    missing = codes.missing_codes(options.missing_codes, columns, strict=schema is None)
    if (grid := codes.with_column_codes(layout.body, missing)) is not layout.body:
        columns = describe(replace(layout, body=grid), options.as_is)
    if schema is None:
        return by_rules(columns, options), missing
    roles = new_rows.for_model(columns, options, schema)
    if options.missing_codes:
        # A model keeps its codes under its own names for the columns, which new rows may lack.
        as_in_the_model = replace(columns, headings=list(map(roles.name, range(len(columns.names)))))
        missing = codes.missing_codes(options.missing_codes, as_in_the_model, strict=False)
    return roles, missing


def _measured(roles: Roles) -> list[int]:
    """The columns that a total would cover, whether or not this run uses them."""
    aside = roles.having("weight", "label", "group", "category")
    return [column for column in roles.columns.holding(*MEASURED) if column not in aside]


def _provisional(roles: Roles, chosen: list[int], missing: MissingCodes | None, mark: str | None) -> np.ndarray:
    """Numbers good enough to find totals by, before any question about the cells is answered."""
    values = settle_marks(roles.columns.grid, chosen, mark, None)[0]
    return np.where(missing.gaps(values, chosen), np.nan, values) if missing and missing.spelled else values


def _rows_of_data(
    roles: Roles, missing: MissingCodes, options: Options, schema: Schema | None, findings: Findings
) -> np.ndarray:
    columns, grid = roles.columns, roles.columns.grid
    kept = np.ones(len(grid.rows), bool)
    shown = ~np.isin(grid.rows, list(grid.hidden_rows)) if grid.hidden_rows else kept.copy()
    if not options.as_is and options.totals != "keep":
        kept[_summary_rows(roles, missing, shown, options, schema, findings)] = False
    if scraps := [column for column in columns.holding("scrap") if roles.of[column][0] == "ignore"]:
        kept &= np.delete(grid.kinds, scraps, axis=1).any(axis=1)
    if grid.hidden_rows and len(hidden := np.flatnonzero(kept & ~shown)):
        rows = counted(len(hidden), f"hidden or filtered-out {grid.row_word}")
        if options.hidden == "skip":
            findings.leave_out(grid, hidden, "hidden or filtered out")
            findings.notes[-1] = f"Left out {rows}."
            return kept & shown
        findings.notes.append(f"Read {rows} with the rest; hidden=skip leaves such {grid.row_word}s out.")
    return kept


def _summary_rows(
    roles: Roles, missing: MissingCodes, shown: np.ndarray, options: Options, schema: Schema | None, findings: Findings
) -> list[int]:
    columns, grid = roles.columns, roles.columns.grid
    if not (variables := sorted(roles.having("variable"))):
        return []
    # A label may stand just outside the table. Further to the right it captions something else.
    labels = find_labels(grid, max(columns.holding(*MEASURED, *NUMBERING, "text"), default=0) + 1)
    mark = options.decimal or (schema.reading.decimal if schema else None)
    found = find_summaries(grid, _provisional(roles, variables, None, mark), labels, shown)
    if missing.spelled and not found.certain:
        # A sheet's own formulas count the missing codes, and a statistics package's do not.
        without = find_summaries(grid, _provisional(roles, variables, missing, mark), labels, shown)
        found = without if without.certain or not found.doubtful else found
    if found.certain:
        texts = [grid.text(row, labels[row].column) for row in found.certain]
        findings.leave_out(grid, found.certain, f"worked out from the other {grid.row_word}s", texts)
    if not found.doubtful or (schema and options.totals != "drop"):
        return found.certain
    if options.totals != "drop":
        _ask_about_rows(grid, found, findings)
    texts = [_opening_text(grid, row) for row in found.doubtful]
    findings.leave_out(grid, found.doubtful, "as a summary and not data", texts)
    return found.certain + found.doubtful


def _opening_text(grid: Grid, row: int) -> str:
    column = int(np.argmax(grid.kinds[row] > 0))
    return "" if grid.is_number[row, column] else grid.text(row, column)


def _ask_about_rows(grid: Grid, found: Summaries, findings: Findings) -> None:
    first, rows = found.doubtful[0], grid.name_rows(found.doubtful)
    where, text = grid.name_rows([first]), _opening_text(grid, first)
    where = where[0].upper() + where[1:]
    subject = rows if len(found.doubtful) > 1 else "it"
    what = f"{where}{f' ({text})' if text else ''} {found.doubt}, so {subject} may not be data."
    keep = f"Analyse {rows}, and {grid.name_rows(found.certain)} too" if found.certain else f"Analyse {rows}"
    findings.ask_either(where, what, "totals", drop=f"Leave out {rows}", keep=keep)
