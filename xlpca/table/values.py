"""The cells of the variables become numbers, with a question for each kind of cell that is not one."""

import re

import numpy as np

from xlpca.errors import PCAError, counted, listing
from xlpca.options import Options, spell_items
from xlpca.table import kinds as kind
from xlpca.table import numerals
from xlpca.table.columns import Columns
from xlpca.table.findings import MOST_QUESTIONS, Findings
from xlpca.table.grid import Grid, first_cell, pick
from xlpca.table.marks import settle_marks

_ACCOUNTING = re.compile(rf"{numerals.CURRENCY}|\(|\b[A-Z]{{3}}\b|kr|zł")
_SHARE_OF_LIMIT = {"limit": 1.0, "half": 0.5, "zero": 0.0, "missing": np.nan}
_MEANING_OF_LIMIT = {"limit": "the limit", "half": "half the limit", "zero": "zero", "missing": "missing"}
_FAULTS = {kind.ERROR: "is an error value", kind.DATE: "is a date, not a number"}


def measurements(
    columns: Columns,
    chosen: list[int],
    options: Options,
    findings: Findings,
    *,
    optional: set[int],
    usual_mark: str | None = None,
) -> tuple[np.ndarray, str | None]:
    """The numbers of the `chosen` columns, and their decimal mark. An answer may leave out the `optional` ones."""
    grid = columns.grid
    kinds = pick(grid.kinds, chosen)
    numbers, mark = settle_marks(grid, chosen, options.decimal, usual_mark, findings)
    # Blanks and numbers that were never text need no more looking at.
    if grid.has_only_plain_numbers(chosen) and not pick(grid.slots, chosen).any():
        return numbers, mark
    highest = kinds.max(axis=0)
    if faulty := [chosen[place] for place in np.flatnonzero(highest >= kind.UNSTORED)]:
        _ask_about_faults(columns, faulty, optional, findings)
        numbers = np.where(kinds > kind.CENSORED, np.nan, numbers)
        numbers = _with_limits(grid, chosen, numbers, options.censored, findings)
    if timed := [place for place in np.flatnonzero(highest >= kind.DURATION) if kind.DURATION in kinds[:, place]]:
        numbers = numbers.copy()
        for place in timed:
            numbers[:, place] = _seconds(grid, chosen[place])
        findings.notes.append(f"Read the times in {listing([columns.names[chosen[n]] for n in timed])} as seconds.")
    is_money = _check_spellings(grid, chosen, numbers)
    return _with_dashes(grid, chosen, numbers, options.dash, is_money, findings), mark


def _seconds(grid: Grid, column: int) -> np.ndarray:
    """A column of durations. Beside 1:02:03 or 4:20.5, the text 59:10 is minutes and seconds."""
    seconds, timed = grid.numbers[:, column].copy(), grid.kinds[:, column] == kind.DURATION
    plain = grid.is_number[:, column] & ~timed & (seconds != 0)
    # A swimmer's 59.8 may stand beside 1:02.3.
    if plain.any() and not (seconds[timed].max() < 600 and ((seconds[plain] > 1) & (seconds[plain] < 60)).all()):
        odd, usual = sorted((timed, plain), key=np.count_nonzero)
        raise PCAError(
            f"{grid.holds(int(np.argmax(odd)), column)} but {grid.holds(int(np.argmax(usual)), column)}. "
            "Write the whole column as times, or as plain numbers."
        )
    short = np.array([bool(re.fullmatch(r"\d+:\d\d", text)) for text in grid.texts(column)])
    if (others := timed & ~short).any() and short.any():
        as_hours, usual_size = np.median(seconds[short]), np.median(seconds[others])
        seconds[short] /= 60 if as_hours > 8 * usual_size else 1
    return seconds


def _check_spellings(grid: Grid, chosen: list[int], numbers: np.ndarray) -> bool:
    """Refuses a column with a forgotten percent sign, and gives whether any is written as money."""
    slots = pick(grid.slots, chosen)
    rows = np.flatnonzero(slots.any(axis=1))
    slots, kinds = slots[rows], pick(grid.kinds, chosen)[rows]
    spelled = (slots > 0) & (kinds >= kind.DASH) & (kinds < kind.DURATION)
    texts = list(map(str, grid.originals[slots[spelled]].tolist()))
    joined = " ".join(texts)
    if "%" in joined:
        spelled[spelled] = ["%" in text for text in texts]
        for place in np.flatnonzero(spelled.any(axis=0)).tolist():
            _check_percents(grid, chosen[place], numbers[:, place], rows[spelled[:, place]])
    return bool(_ACCOUNTING.search(joined.strip("0123456789.,- ")))


def _check_percents(grid: Grid, column: int, numbers: np.ndarray, percents: np.ndarray) -> None:
    """`percents` are the rows that have the sign."""
    bare = np.abs(numbers) > max(1, 2 * np.nanmax(np.abs(numbers[percents]), initial=0))
    if bare.any():
        raise PCAError(
            f"{grid.holds(percents[0], column)} but {grid.holds(int(np.argmax(bare)), column)}, "
            "which would be a hundred times as much. Write the whole column with percent signs, or without."
        )


def _with_dashes(
    grid: Grid, chosen: list[int], numbers: np.ndarray, told: str | None, is_money: bool, findings: Findings
) -> np.ndarray:
    if not (dashes := pick(grid.kinds, chosen) == kind.DASH).any():
        return numbers
    if told is None and is_money:
        cell = first_cell(dashes, chosen)
        what = f"{grid.holds(*cell)}, which among amounts of money could mean zero or missing."
        findings.ask_either(grid.address(*cell), what, "dash", zero="It is zero", missing="It is missing")
    findings.notes.append(f"Took {counted(int(dashes.sum()), 'cell')} with a dash as {told or 'missing'}.")
    return np.where(dashes, 0.0, numbers) if told == "zero" else numbers


def _with_limits(
    grid: Grid, chosen: list[int], numbers: np.ndarray, told: str | None, findings: Findings
) -> np.ndarray:
    """Changes `numbers` in place."""
    if not (censored := pick(grid.kinds, chosen) == kind.CENSORED).any():
        return numbers
    if told is None:
        cell = first_cell(censored, chosen)
        meanings = {value: f"Count it as {meaning}" for value, meaning in _MEANING_OF_LIMIT.items()}
        what = f"{grid.holds(*cell)}, which is a limit and not a number."
        findings.ask_either(grid.address(*cell), what, "censored", **meanings)
        return numbers
    texts = grid.originals[pick(grid.slots, chosen)[censored]]
    upper = np.array([text.strip()[0] in ">≥＞" and told != "missing" for text in texts])
    numbers[censored] *= np.where(upper, 1.0, _SHARE_OF_LIMIT[told])
    above = "; those above a limit count as the limit" if upper.any() and told != "limit" else ""
    findings.notes.append(f"Took {counted(len(upper), 'reading')} beyond a limit as {_MEANING_OF_LIMIT[told]}{above}.")
    return numbers


def _ask_about_faults(columns: Columns, faulty: list[int], optional: set[int], findings: Findings) -> None:
    """One question for each set of columns that hold the same faulty texts."""
    grid = columns.grid
    if (unstored := pick(grid.kinds, faulty) == kind.UNSTORED).any():
        raise _no_stored_value(grid, *first_cell(unstored, faulty))
    alike: dict[frozenset[str], list[int]] = {}
    for column in faulty:
        if len(rows := np.flatnonzero(grid.kinds[:, column] > kind.CENSORED)):
            alike.setdefault(frozenset(grid.texts(column, rows)), []).append(column)
    if len(alike) > MOST_QUESTIONS:
        alike = {frozenset().union(*alike): sorted(column for found in alike.values() for column in found)}
    # Whichever answers are chosen, a PCA needs two columns.
    leaves_enough = len(optional.difference(*alike.values())) >= 2
    for texts, found in alike.items():
        cell = first_cell(pick(grid.kinds, found) > kind.CENSORED, found)
        what = _fault(columns, cell, found)
        offers_header = cell[0] == 0 and optional and not any(columns.headings) and grid.kinds[cell] == kind.TEXT
        can_be_left_out = leaves_enough and optional.issuperset(found)
        answers = _ways_on(columns, sorted(texts), found, can_be_left_out, may_be_empty=not optional)
        if not answers and not offers_header:
            raise PCAError(what)
        if offers_header:
            answers[f"Take that {grid.row_word} as headings"] = {"header": "yes"}
        findings.ask(grid.address(*cell), what, answers)


def _fault(columns: Columns, cell: tuple[int, int], found: list[int]) -> str:
    grid = columns.grid
    fault = (
        "is not a finite number" if np.isinf(grid.numbers[cell]) else _FAULTS.get(grid.kinds[cell], "is not a number")
    )
    others = [columns.names[column] for column in found if column != cell[1]]
    sentences = [f"{grid.holds(*cell)}, which {fault}."]
    if others:
        sentences.append(f"There are such cells in {listing(others)} too.")
    if re.fullmatch(r"[-−]?0?[.,]\d+\*+", grid.text(*cell)):
        sentences.append("A table of correlations is read with method=matrix.")
    return " ".join([*sentences, "Correct it if it is a slip."])


def _ways_on(
    columns: Columns, texts: list[str], found: list[int], optional: bool, may_be_empty: bool
) -> dict[str, dict[str, str]]:
    """A column of new rows may be empty, as when a sensor is dead. One that is to be fitted may not."""
    answers = {}
    has_numbers = pick(columns.grid.is_number, found).any(axis=0).all()
    # Text with digits in it is a number gone wrong, which it would be a pity to lose.
    are_words = all(len(text) <= 30 and not re.search(r"^[^#]*\d|.:", text) for text in texts)
    if are_words and len(texts) <= 12 and (has_numbers or may_be_empty):
        answers["Count such cells as missing"] = {"missing_codes": spell_items(texts)}
    if optional:
        answers[f"Leave out the {columns.grid.column_word}"] = {"exclude": columns.spelled(*found)}
    return answers


def _no_stored_value(grid: Grid, row: int, column: int) -> PCAError:
    advice = "Open the workbook in Excel or LibreOffice, let it calculate, and save it."
    if grid.text(row, column).startswith("="):
        advice = "Load the workbook with data_only=True, once Excel or LibreOffice has calculated and saved it."
    return PCAError(f"{grid.address(row, column)} holds a formula with no stored value. {advice}")
