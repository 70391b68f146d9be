"""Columns of words or codes as groups, and as 0/1 variables."""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from xlpca.errors import PCAError, counted, listing
from xlpca.table import kinds as kind
from xlpca.table import numerals
from xlpca.table.findings import Findings
from xlpca.table.grid import Grid
from xlpca.table.limits import check_cells
from xlpca.table.vocabulary import level_key

_MOST_LEVELS = 200


class Coded(NamedTuple):
    """A column in which a few texts come many times over."""

    texts: list[str]
    """Each as its level is first spelled, and "" for a missing one. Several may be the same."""
    codes: np.ndarray
    """For each row, a place in `texts`."""


def coded(grid: Grid, column: int) -> Coded:
    texts, codes = grid.distinct_texts(column)
    kinds = grid.kinds[:, column]
    gaps = {texts[code] for code in set(codes[(kinds == kind.MISSING) | (kinds == kind.DASH)].tolist())}
    # None is a dose and Na is sodium. NA is a region only beside others.
    gaps -= {"None", "none", "NONE", "Na", "" if {"EU", "EMEA", "APAC"}.isdisjoint(texts) else "NA"}
    first: dict[str, str] = {}
    return Coded(["" if text in gaps else first.setdefault(level_key(text), text) for text in texts], codes)


def without(column: Coded, rows: np.ndarray) -> Coded:
    """With the rows of a mask missing, and without the texts that only they had."""
    if not rows.any():
        return column
    used, codes = np.unique(np.where(rows, len(column.texts), column.codes), return_inverse=True)
    texts = [*column.texts, ""]
    return Coded([texts[code] for code in used.tolist()], codes)


def texts_and_gaps(grid: Grid, column: int) -> list[str]:
    """A column's levels, each as it is first spelled, with "" for a missing one."""
    texts, codes = coded(grid, column)
    return list(np.array(texts, object)[codes].tolist())


def is_yes_or_no(texts: list[str] | tuple[str, ...]) -> bool:
    return set(map(level_key, set(texts))) - {""} == {"yes", "no"}


def levels_of(column: Coded, name: str) -> tuple[str, ...]:
    """In order. Of two, the second is the one that counts as 1."""
    levels = set(column.texts) - {""}
    if len(levels) > _MOST_LEVELS:
        raise PCAError(f'"{name}" has {len(levels):,} different values, and a category can have {_MOST_LEVELS}.')
    check_cells(len(column.codes) * len(levels), f'"{name}" as a category')
    return tuple(sorted(levels, key=lambda text: (_as_number(text), level_key(text))))


def _as_number(text: str) -> float:
    """Words come after numbers."""
    number = numerals.read(text)[1]
    return math.inf if math.isnan(number) else number


def variable_names(name: str, levels: tuple[str, ...]) -> list[str]:
    if is_yes_or_no(levels):
        return [name]
    return [f"{name}={level}" for level in (levels[1:] if len(levels) == 2 else levels)]


def indicators(column: Coded, name: str, levels: tuple[str, ...], findings: Findings) -> np.ndarray:
    """A 0/1 column for each of `variable_names`. A row with no level, or with one that is not known, has gaps."""
    places = {level_key(level): place for place, level in enumerate(levels)}
    of_texts = np.array([places.get(level_key(text), -1) for text in column.texts])
    which = of_texts[column.codes]
    is_unknown = np.array([bool(text) and place < 0 for text, place in zip(column.texts, of_texts, strict=True)])
    if unknown := list(dict.fromkeys(compress(column.texts, is_unknown))):
        rows = counted(int(np.count_nonzero(is_unknown[column.codes])), "row")
        shown, known = (listing([f'"{level}"' for level in some]) for some in (unknown, levels))
        sentence = f'"{name}" holds {shown} in {rows}, but the model knows only {known}.'
        if (which < 0).all():
            raise PCAError(sentence)
        findings.notes.append(f"{sentence} There it counts as missing.")
    values = (which == np.arange(len(levels))[:, None]).astype(float).T
    values[which < 0] = np.nan
    return values[:, 1:] if len(levels) == 2 else values
