"""Columns that are worked out from others. A heading that agrees leaves one out, and without it the reader asks.

Quick looks at a few rows give guesses, and each guess is then held to the digits shown."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xlpca.errors import listing
from xlpca.table import vocabulary
from xlpca.table.arithmetic import FORMULAS, compare, last_digits
from xlpca.table.findings import Findings
from xlpca.table.grid import spread_rows
from xlpca.table.roles import Roles

_ROWS_CHECKED = 200
_ROWS_GLANCED_AT = 8
_FEWEST_PARTS = 3  # A sum of two is often a feature in its own right, so it counts only under a heading that agrees.
_LONGEST_RUN = 40
_RUNS_AT_A_TIME = 2_000  # Few enough to stay in the processor's cache.
_MOST_SKIPPED = 2  # So many other summaries may stand between a total and its parts.
_WIDE = 200
_OUTER_COLUMNS = 8  # In a wide table only these are tested, with those that are headed as a statistic.
_MOST_HEADED = 20
_MOST_ROUNDING = 0.1
_SMOOTH = 3  # Rounding alone bends a curve by less than so many of its last digits.
_SPARE_ROWS = 4  # A regression needs this many more rows than columns to mean anything.
_DEPENDENT = 0.05  # A total, however rounded, leaves the correlations an eigenvalue below this.


class Derived(NamedTuple):
    column: int
    statistic: str
    parts: list[int]


@lru_cache(maxsize=64)
def _runs(count: int, tested: tuple[int, ...]) -> np.ndarray:
    """Each tested column with the start and the end of each run of columns beside it, and of the whole table."""
    runs: dict[tuple[int, int, int], None] = {}
    for column in tested:
        runs[column, 0, count] = None
        for skipped in range(_MOST_SKIPPED + 1):
            end, start = column - skipped, column + 1 + skipped
            lefts = [(column, first, end) for first in (0, *range(max(end - _LONGEST_RUN, 0), end))]
            rights = [(column, start, last) for last in (count, *range(start, min(start + _LONGEST_RUN, count)))]
            runs |= dict.fromkeys(run for run in lefts + rights if run[2] - run[1] >= 2)
    return np.array(list(runs)).T.copy()


def _of_neighbours(sample: np.ndarray, headed: list[int]) -> list[Derived]:
    """The sums and means of runs of columns that come close to a column beside them, the closest two for each."""
    count = sample.shape[1]
    outer = {*range(_OUTER_COLUMNS), *range(count - _OUTER_COLUMNS, count)}
    column, start, end = _runs(count, tuple(range(count) if count <= _WIDE else sorted({*outer, *headed[:_WIDE]})))
    inside = (start <= column) & (column < end)
    sizes = end - start - inside
    # Rows from all over the table, as a series may start with zeros.
    rows = sample[spread_rows(len(sample), _ROWS_GLANCED_AT)]
    if np.isnan(rows).any():
        fullest = np.argsort(np.isnan(sample).sum(axis=1), kind="stable")
        rows = np.nan_to_num(sample[fullest[:_ROWS_GLANCED_AT]])
    running = np.zeros((len(rows), count + 1))
    rows.cumsum(axis=1, out=running[:, 1:])
    errors = np.empty((2, len(column)))
    for first in range(0, len(column), _RUNS_AT_A_TIME):
        some = slice(first, first + _RUNS_AT_A_TIME)
        stated = rows.take(column[some], axis=1)
        sums = running.take(end[some], axis=1) - running.take(start[some], axis=1) - stated * inside[some]
        errors[:, some] = np.abs(np.array([sums, sums / sizes[some]]) - stated).max(axis=1)
    if not (near := errors < _MOST_ROUNDING * np.abs(rows).max(axis=0)[column]).any():
        return []
    digits = last_digits(rows)
    close = np.argwhere(near & (errors <= digits[column] + np.median(digits) * np.sqrt(sizes)))
    found: dict[int, list[Derived]] = {}
    for statistic, run in close[np.argsort(errors[tuple(close.T)], kind="stable")].tolist():
        if len(own := found.setdefault(int(column[run]), [])) < 2:
            parts = [other for other in range(start[run], end[run]) if other != column[run]]
            own.append(Derived(int(column[run]), ("sum", "mean")[statistic], parts))
    return [derived for own in found.values() for derived in own]


def _covariances(sample: np.ndarray) -> np.ndarray | None:
    """Of the complete rows, but for a factor. None if they are too few to show whether columns depend on others."""
    complete = sample[np.isfinite(np.add.reduce(sample, axis=1))]
    if len(complete) < sample.shape[1] + _SPARE_ROWS or sample.shape[1] > _WIDE:
        return None
    centred = complete - np.add.reduce(complete) / len(complete)
    products = centred.T @ centred
    return products if np.isfinite(products.trace()) else None


def _are_independent(covariances: np.ndarray) -> bool:
    """Whether every eigenvalue of the correlations is above `_DEPENDENT`."""
    try:
        np.linalg.cholesky(covariances - np.diag(_DEPENDENT * covariances.diagonal()))
    except np.linalg.LinAlgError:
        return False
    return True


def _by_regression(covariances: np.ndarray) -> Iterator[Derived]:
    """Sums and means whose parts lie anywhere: each column is regressed on all the others."""
    inverse = np.linalg.inv(covariances + np.diag(1e-10 * covariances.diagonal() + 1e-100))
    weights = np.eye(len(inverse)) - inverse / inverse.diagonal()[:, None]
    is_part = weights > 0.6 * weights.max(axis=1, keepdims=True)
    counts, totals = is_part.sum(axis=1), (weights * is_part).sum(axis=1)
    fits = (counts > 1) & (np.abs(np.array([totals / counts, totals]) - 1) < _MOST_ROUNDING)
    for column, statistic in np.argwhere(fits.T).tolist():
        yield Derived(column, ("sum", "mean")[statistic], np.flatnonzero(is_part[column]).tolist())


def _guesses(sample: np.ndarray, said: list[str]) -> Iterator[Derived]:
    headed = [column for column, statistic in enumerate(said) if statistic in FORMULAS]
    if not headed and len(said) <= _FEWEST_PARTS:
        return
    covariances = _covariances(sample)
    if not headed and covariances is not None and _are_independent(covariances):
        return
    yield from _of_neighbours(sample, headed)
    plain = [column for column, statistic in enumerate(said) if not statistic]
    yield from (Derived(column, said[column], plain) for column in headed[:_MOST_HEADED])
    if covariances is not None:
        yield from _by_regression(covariances)


def _lies_on_a_smooth_curve(sample: np.ndarray, column: int, digit: float) -> bool:
    """Whether a column follows from the two beside it, as in a spectrum. It is then close to many a mean."""
    start = min(max(column - 1, 0), sample.shape[1] - 3)
    bends = np.diff(sample[:, start : start + 3], n=2)
    bends = bends[np.isfinite(bends)]
    return len(bends) > 1 and bool(bends.std() < _SMOOTH * digit)


def _agrees(sample: np.ndarray, derived: Derived, is_headed: bool) -> bool:
    stated, parts = sample[:, derived.column], sample[:, derived.parts]
    given = ~np.isnan(stated)
    stated, parts = stated[given], parts[given]
    if not len(stated) or len(derived.parts) < (2 if is_headed else _FEWEST_PARTS):
        return False
    digits = last_digits(stated[:, None]), last_digits(parts[:_ROWS_GLANCED_AT, :_LONGEST_RUN]).min()
    is_unheaded_mean = derived.statistic == "mean" and not is_headed
    if is_unheaded_mean and _lies_on_a_smooth_curve(sample, derived.column, float(digits[0][0])):
        return False
    # The first few rows rule out most guesses at a small part of the cost.
    for count in (4, len(stated)):
        match = compare(derived.statistic, stated[:count], parts[:count].T, *digits)
        # Where a part is missing, the total may well have been taken before it went.
        if not (match.agrees | np.isnan(parts[:count]).any(axis=1)).all():
            return False
    is_telling = match.is_beyond_chance and np.mean(match.chances < 1) > 0.5
    return match.agrees.mean() > 0.5 and bool(is_headed or is_telling)


def _derived(sample: np.ndarray, said: list[str]) -> list[Derived]:
    """`said` is the statistic that each heading speaks of. A grand total shows once the subtotals are set aside."""
    found: dict[int, Derived] = {}
    while len(pool := [column for column in range(len(said)) if column not in found]) > 2:
        for place, statistic, parts in _guesses(sample[:, pool] if found else sample, [said[n] for n in pool]):
            guess = Derived(pool[place], statistic, [pool[part] for part in parts])
            is_new = guess.column not in found and found.keys().isdisjoint(guess.parts)
            if is_new and _agrees(sample, guess, is_headed=said[guess.column] == statistic):
                found[guess.column] = guess
        if len(found) + len(pool) == len(said):
            break
    return sorted(found.values())


def _is_feature(sample: np.ndarray, derived: Derived) -> bool:
    """Whether a mean has the range of the same columns beside it, under any heading. Together they describe a
    profile, such as a year's temperatures, and were added to be analysed."""
    beside = Derived(derived.column + 1, "range", derived.parts)
    return derived.statistic == "mean" and beside.column < sample.shape[1] and _agrees(sample, beside, is_headed=False)


def settle_summary_columns(
    roles: Roles, measured: list[int], values: np.ndarray, drop: bool, findings: Findings
) -> None:
    """`values` are those of the `measured` columns, whether or not this run uses them all."""
    columns, open_to_doubt = roles.columns, set(roles.guessed("variable"))
    said = [vocabulary.statistic(columns.headings[column]).name for column in measured]
    sample = values[spread_rows(len(values), _ROWS_CHECKED)]
    found = _derived(sample, said) if open_to_doubt else []
    # A lone Min, Max or Range beside its parts is a feature that someone chose to add.
    if all(derived.statistic not in ("sum", "mean", "sd") for derived in found):
        return
    for derived in found:
        if (column := measured[derived.column]) not in open_to_doubt:
            continue
        name, spelled, place = columns.names[column], columns.spelled(column), columns.place(column)
        what = f"the {derived.statistic} of {listing([columns.names[measured[part]] for part in derived.parts], 3)}"
        if drop or said[derived.column] == derived.statistic:
            roles.of[column] = ("ignore", f"It is {what}.")
            findings.notes.append(f"Left out {name}, worked out from the other variables as {what}.")
        elif _is_feature(sample, derived):
            findings.check(f'Analysed "{name}", though it is {what}.', columns.quoted(column))
        else:
            answers = {"Leave it out": {"exclude": spelled}, "Analyse it": {"include": spelled}}
            findings.ask(place, f"{place} is {what}, so they would count twice.", answers)
