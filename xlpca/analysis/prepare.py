"""Putting a table through the recipe: learning it from rows to fit, or applying it to new ones."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from xlpca.analysis import gap_question, row_choice, steps
from xlpca.analysis.prepared import AS_ASKED, Prepared
from xlpca.analysis.recipe import Recipe
from xlpca.analysis.steps import Context, Step
from xlpca.core.covariance import LARGEST_SD
from xlpca.core.gaps import can_be_scored, fill_from_model
from xlpca.core.model import Model
from xlpca.errors import PCAError
from xlpca.options import Options, quoted
from xlpca.table import Role, Table

INCOMPLETE = "incomplete"
TOO_FEW_VALUES = "too few values"
UNMEASURED = "nothing measured to predict"
TRIMMED = "too far out for chance"


class _RowsInUse:
    """Takes rows out of use, each for the first reason that applies to it."""

    def __init__(self, count: int) -> None:
        self.used = np.ones(count, dtype=bool)
        self.left_out: dict[str, np.ndarray] = {}

    def remove(self, reason: str, rows: np.ndarray) -> None:
        if np.count_nonzero(rows := rows & self.used):
            self.left_out[reason] = rows | self.left_out.get(reason, False)
            self.used &= ~rows

    def remove_emptied(self, step: Step, before: np.ndarray, after: np.ndarray) -> None:
        if (empty := _empty_rows(after)).any():
            self.remove(step.why_no_result, empty & ~_incomplete_rows(before))
            self.remove(INCOMPLETE, empty)


def _incomplete_rows(values: np.ndarray) -> np.ndarray:
    # The largest of some numbers is NaN if any of them is, and needs no second table of the data's size.
    if not np.isnan(np.maximum.reduce(values, axis=None, initial=0)):
        return np.zeros(len(values), bool)
    return np.asarray(np.isnan(np.maximum.reduce(values, axis=1)))


def _empty_rows(values: np.ndarray) -> np.ndarray:
    suspects = np.isnan(values[:, 0])
    if np.count_nonzero(suspects):
        suspects[suspects] = np.isnan(values[suspects]).all(axis=1)
    return np.asarray(suspects)


def having(table: Table, role: Role) -> list[int]:
    return [column for column, its_role in enumerate(table.roles) if its_role == role]


def _values_of(table: Table, columns: list[int]) -> np.ndarray:
    return table.values if columns == list(range(len(table.names))) else table.values[:, columns]


def _response(table: Table) -> np.ndarray | None:
    return next((table.values[:, column] for column in having(table, "response")), None)


def for_matrix(table: Table, matrix: np.ndarray) -> Prepared:
    """A ready matrix has variables, but no rows."""
    no_rows = matrix[:0]
    return Prepared(table, Recipe(table.schema), list(range(len(matrix))), no_rows, no_rows, np.zeros(0, dtype=bool))


def for_fitting(table: Table, options: Options, trimmed: np.ndarray | None = None) -> Prepared:
    unfitted = steps.asked_for(options)
    columns, response = having(table, "variable"), _response(table)
    if len(columns) < 2:
        found = f"only {table.names[columns[0]]}" if columns else "none"
        raise PCAError(f"PCA needs at least two columns of numbers, and this table has {found}.")

    raw, rows = _values_of(table, columns), _RowsInUse(len(table.values))
    if options.drop:
        rows.remove(AS_ASKED, dropped := row_choice.named_rows(table, options.drop))
        # A dropped row is a bad one: no step may stumble on it, or take a change from it.
        raw = np.where(dropped[:, None], np.nan, raw)
    if trimmed is not None:
        rows.remove(TRIMMED, trimmed)
    weights = _weights(table, rows)
    if response is not None:
        rows.remove(UNMEASURED, np.isnan(response))

    context = Context(table, columns, columns, rows.left_out.get(AS_ASKED))
    fitted, values, gaps = _fit_steps(unfitted, raw, context, rows, weights)
    if gaps is None:
        rows.remove(INCOMPLETE, _incomplete_rows(values))
    if options.missing is None and INCOMPLETE in rows.left_out:
        gap_question.ask_if_most_are_lost(context, rows.left_out[INCOMPLETE], rows.used, unfitted)
    _need_two_rows(rows.used)
    return Prepared(
        table=table,
        recipe=Recipe(table.schema, fitted),
        columns=columns,
        raw=raw,
        values=values,
        used=rows.used,
        left_out=rows.left_out,
        weights=weights,
        filled=gaps,
        supplementary=_supplementary(context, unfitted, rows, weights),
        response=response,
    )


def _fit_steps(
    unfitted: list[Step], values: np.ndarray, context: Context, rows: _RowsInUse, weights: np.ndarray | None
) -> tuple[tuple[Step, ...], np.ndarray, np.ndarray | None]:
    """The fitted steps, the values after them, and the cells that were estimated, if any step does that."""
    keeps_incomplete = any(step.fills_gaps for step in unfitted)
    fitted, gaps = [], None
    if not any(step.fills_empty_rows for step in unfitted):
        rows.remove("no values", _empty_rows(values))
    for step in unfitted:
        if step.fills_gaps:
            gaps = np.isnan(values) & rows.used[:, None]
            _need_two_rows(rows.used)
            _need_values_in_each_column(gaps[rows.used], context)
        if step.learned:
            training = rows.used if keeps_incomplete else rows.used & ~_incomplete_rows(values)
            if np.count_nonzero(training) < 2:
                break  # The caller says which rows are lacking, and why.
            step = step.fit(values[training], None if weights is None else weights[training])
        before, values = values, step.apply(values, context)
        rows.remove_emptied(step, before, values)
        fitted.append(step)
    return tuple(fitted), values, gaps


def for_scoring(table: Table, recipe: Recipe, kept: Model) -> Prepared:
    """New rows, read with the recipe's schema. A gap that no step fills is estimated from `kept`."""
    columns = list(range(len(recipe.schema.names)))
    raw = values = _values_of(table, columns)
    context, rows, gaps = Context(table, columns, columns), _RowsInUse(len(raw)), None
    if not any(step.fills_empty_rows for step in recipe.steps):
        rows.remove("no values", _empty_rows(values))
    for step in recipe.steps:
        if step.fills_gaps:
            gaps = np.isnan(values) & rows.used[:, None]
        before, values = values, step.apply(values, context)
        rows.remove_emptied(step, before, values)
    context.refuse(
        values, (values > LARGEST_SD) | (values < -LARGEST_SD), "is too large to square", advice="correct it"
    )
    if _incomplete_rows(values)[rows.used].any():
        rows.remove(TOO_FEW_VALUES, _incomplete_rows(values) & ~can_be_scored(kept, np.isnan(values)))
        values, gaps = fill_from_model(kept, values), np.isnan(values) & rows.used[:, None]
    return Prepared(
        table=table,
        recipe=recipe,
        columns=columns,
        raw=raw,
        values=values,
        used=rows.used,
        left_out=rows.left_out,
        filled=gaps,
        response=_response(table),
    )


def unmeasured_rows(data: Prepared, kept: Model) -> Prepared:
    """The same table, using just the rows that lack a value of the response, with any gaps filled as in new rows."""
    gaps = np.isnan(data.values)
    lacking = data.left_out.get(UNMEASURED, np.zeros(len(gaps), dtype=bool))
    used = lacking & (can_be_scored(kept, gaps) | ~gaps.any(axis=1))
    values = data.values.copy()
    values[used] = fill_from_model(kept, values[used])
    return replace(data, values=values, used=used, left_out={}, weights=None, filled=gaps & used[:, None])


def _supplementary(
    context: Context, unfitted: Iterable[Step], rows: _RowsInUse, weights: np.ndarray | None
) -> dict[str, np.ndarray]:
    table = context.table
    if not (columns := having(table, "supplementary")):
        return {}
    recipe = Recipe(table.schema, tuple(step for step in unfitted if step.suits_supplementary))
    values = table.values[:, columns]
    if context.dropped is not None:
        values[context.dropped] = np.nan
    values = recipe.refit_and_apply(values, replace(context, columns=columns), rows.used, weights, gaps_too=False)
    return {table.names[column]: values[:, position] for position, column in enumerate(columns)}


def _weights(table: Table, rows: _RowsInUse) -> np.ndarray | None:
    if not (columns := having(table, "weight")):
        return None
    weights = table.values[:, columns[0]]
    if (negative := (weights < 0) & rows.used).any():
        raise PCAError(f"{table.cell(int(np.argmax(negative)), columns[0])} holds a negative weight.")
    rows.remove("no weight", ~(weights > 0))
    used = np.where(rows.used, weights, 0)
    if np.count_nonzero(used) > 1 and used.max() > (1 - 1e-9) * used.sum():
        raise PCAError(f"{table.cell(int(np.argmax(used)), columns[0])} holds a weight that swamps all the others.")
    return weights


def _need_two_rows(used: np.ndarray) -> None:
    if (count := np.count_nonzero(used)) < 2:
        raise PCAError(f"PCA needs at least two complete rows, and this table has {'only one' if count else 'none'}.")


def _need_values_in_each_column(gaps: np.ndarray, context: Context) -> None:
    if (unknown := gaps.all(axis=0)).any():
        name = context.table.column_of(context.columns[int(np.argmax(unknown))])
        raise PCAError(f"{name} has no value in the rows that are used: leave it out with exclude={quoted(name)}.")
