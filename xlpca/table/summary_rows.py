"""Rows that sum up the others. Arithmetic with a label that agrees leaves one out, and either alone may ask."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from xlpca.table import kinds as kind
from xlpca.table import vocabulary
from xlpca.table.arithmetic import FORMULAS, Comparison, compare, last_digits
from xlpca.table.grid import Grid, spread_rows

_EDGE = 14
"""How many rows at each end are searched for any label. Between them, only subtotals and means are."""
_FIRST, _LAST = 3, 6
"""How many rows at each end are searched for a statistic that has no label."""
_LABEL_COLUMNS = 2  # A label such as "North total" is looked for in this many columns of text.
_CELLS_AT_ONCE = 2_000_000
_ROWS_COMPARED = 5000
_COLUMNS_GLANCED_AT = 4
_CLOSE = 0.2  # In standard deviations.
_EDITED = 0.15  # The share by which an edit to the data may have changed a total.


class Label(NamedTuple):
    statistic: str
    alone: bool
    """Whether it says nothing else: "Total", not "Total fat"."""
    column: int


@dataclass(frozen=True)
class Summaries:
    certain: list[int]
    doubtful: list[int]
    doubt: str = ""
    """Why the first of the doubtful rows may not be data."""


def find_labels(grid: Grid, last_column: int) -> dict[int, Label]:
    """The rows whose text, up to that column, speaks of a statistic."""
    found: dict[int, Label] = {}
    worded = [column for column, highest in enumerate(grid.highest_kinds[: last_column + 1]) if highest >= kind.TEXT]
    for place, column in enumerate(worded):
        rows = (grid.kinds[:, column] == kind.TEXT).nonzero()[0]
        texts = grid.originals[grid.slots[rows, column]].tolist()
        for n in _worth_a_look(texts):
            name, alone = vocabulary.statistic(texts[n])
            is_subtotal = name in ("sum", "mean", "sd") and place < _LABEL_COLUMNS
            if alone or (is_subtotal and int(rows[n]) not in found):
                found[int(rows[n])] = Label(name, alone, column)
    return dict(sorted(found.items()))


def _worth_a_look(texts: list[str]) -> set[int]:
    places = {*range(len(texts))[:_EDGE], *range(len(texts))[-_EDGE:]}
    joined = " ".join(texts).lower()
    if stems := [stem for stem in vocabulary.SUBTOTAL_STEMS if stem in joined]:
        places |= {n for n, text in enumerate(texts) if any(stem in text.lower() for stem in stems)}
    return places


def _compare(name: str, values: np.ndarray, row: int, parts: np.ndarray) -> Comparison | None:
    """The comparison of a row with the rows `parts`, if every number in it agrees."""
    given = np.flatnonzero(~np.isnan(values[row]))
    if not len(given) or len(parts) < (1 if name == "sum" else 2):
        return None
    results = []
    for columns in np.array_split(given, min(len(given), len(given) * len(parts) // _CELLS_AT_ONCE + 1)):
        stated, block = values[row, columns], values[np.ix_(parts, columns)]
        digits = last_digits(stated[None]), last_digits(block)
        results.append(compare(name, stated, block, *digits))
        agrees = results[-1].agrees
        if name == "sum" and agrees.any():
            # A row of totals may average its prices and count its entries.
            agrees = agrees | compare("mean", stated, block, *digits).agrees | (stated == FORMULAS["count"](block)[0])
            if results[-1].agrees.mean() >= 0.5 and results[-1].is_beyond_chance:
                # It may also work out a rate from its own figures, which then lies among the other rows' rates.
                agrees |= (np.fmin.reduce(block) <= stated) & (stated <= np.fmax.reduce(block))
        if not agrees.all():
            return None
    return Comparison(*map(np.concatenate, zip(*results, strict=True)))


class _Search:
    """Holds each labelled row against the sets of rows that it could sum up."""

    def __init__(self, values: np.ndarray, labels: dict[int, Label], shown: np.ndarray) -> None:
        self.values, self.labels, self.shown, self.labelled = values, labels, shown, list(labels)
        self.unlabelled = ~np.isnan(values).all(axis=1)
        self.unlabelled[self.labelled] = False
        # A label that only mentions a total may be on an ordinary row, which is then part of the real total.
        self.ordinary = self.unlabelled.copy()
        self.ordinary[[row for row, label in labels.items() if not label.alone]] = True
        self.inner = np.flatnonzero(self.unlabelled if self.unlabelled.any() else self.ordinary)
        self.found: dict[int, Comparison] = {}

    def at_an_end(self, row: int) -> bool:
        return not self.inner[0] < row < self.inner[-1]

    def run(self) -> list[int]:
        for place, (row, label) in enumerate(self.labels.items()):
            for parts in self._candidates(place, row) if label.statistic in FORMULAS else ():
                # A subtotal of one row is believed only once another summary has been found.
                if (self.found or len(parts) > 1) and (match := _compare(label.statistic, self.values, row, parts)):
                    self.found[row], self.ordinary[row] = match, False
                    break
        # On its own and in whole numbers, Max may be the best in everything, and SD may be South Dakota.
        return list(self.found) if len(self.found) > 1 or any(map(self._is_convincing, self.found)) else []

    def _is_convincing(self, row: int) -> bool:
        return self.labels[row].statistic in ("sum", "mean") or self.found[row].is_beyond_chance

    def _candidates(self, place: int, row: int) -> Iterator[np.ndarray]:
        """The sets of rows that the label at that place among the labels could stand for."""
        labelled = self.labelled
        if self.at_an_end(row) and min(place, len(labelled) - place) <= _EDGE:
            yield from self._whole_table(row)
        near_end = [other for other in labelled[-_EDGE:] if len(self.values) - _EDGE <= other <= row]
        if closing := [other for other in near_end if self.labels[other].alone]:
            yield np.arange(closing[0])
        if self.labels[row].statistic in ("sum", "mean") or row - 1 in self.found:
            yield from self._sections(place, row)

    def _sections(self, place: int, row: int) -> Iterator[np.ndarray]:
        """The rows that a subtotal covers: up to the label above, past any other summaries, or down to the next."""
        labelled, top = self.labelled, place
        while (
            top > max(place - _EDGE, 0) and labelled[top - 1] == labelled[top] - 1 and labelled[top - 1] in self.found
        ):
            top -= 1
        yield np.arange(labelled[top - 1] + 1 if top else 0, labelled[top])
        yield np.arange(row + 1, labelled[place + 1] if place + 1 < len(labelled) else len(self.values))

    def _whole_table(self, row: int) -> Iterator[np.ndarray]:
        others = self.ordinary.copy()
        others[row] = False
        yield np.flatnonzero(others)
        if (others != self.unlabelled).any():
            yield self.inner
        if not self.shown.all():
            # Excel's SUBTOTAL follows the filter.
            yield np.flatnonzero(others & self.shown)


def find_summaries(grid: Grid, values: np.ndarray, labels: dict[int, Label], shown: np.ndarray) -> Summaries:
    certain: list[int] = []
    doubts: dict[int, str] = {}
    if labels and len((search := _Search(values, labels, shown)).inner):
        certain = search.run()
        doubts = _labelled_doubts(grid, search, certain) | _after_the_total(grid, search, certain)
    rest = np.arange(len(values))
    if certain or doubts:
        rest = np.delete(rest, [*certain, *doubts])
    doubts |= _unlabelled(values, rest)
    return Summaries(certain, sorted(doubts), doubts[min(doubts)] if doubts else "")


def _labelled_doubts(grid: Grid, search: _Search, certain: list[int]) -> dict[int, str]:
    """Rows with only a statistic or a specification for a label, and with numbers or neighbours that bear it out."""
    sure, values = set(certain), search.values
    left = [row for row, label in search.labels.items() if label.alone and row not in sure]
    left = [row for row in left if not np.isnan(values[row]).all()]
    # A word that repeats is a group, as in nominal and real bonds.
    texts = {column: Counter(grid.texts(column)) for column in {search.labels[row].column for row in left}}
    once = [row for row in left if texts[search.labels[row].column][grid.text(row, search.labels[row].column)] <= 1]
    at_ends = set(filter(search.at_an_end, once))
    data = values[search.inner[spread_rows(len(search.inner), _ROWS_COMPARED)]]

    def is_doubtful(row: int) -> bool:
        label = search.labels[row]
        if row not in at_ends:
            return label.statistic == "sum" and _is_like_a_total(values[row], data)
        in_company = any(other in at_ends or other in sure for other in (row - 1, row + 1))
        is_unmistakable = label.statistic == "benchmark" or "grand" in vocabulary.words(grid.text(row, label.column))
        return in_company or is_unmistakable or _stands_out(label.statistic, values[row], data)

    why = "is labelled as a summary or a specification, but the other numbers do not confirm it"
    return dict.fromkeys(filter(is_doubtful, left), why)


def _is_like_a_total(stated: np.ndarray, data: np.ndarray) -> bool:
    """Whether most of a row is far above the data, or close to its sum, as a total is after an edit."""
    is_far = np.abs(stated) > 1.5 * np.fmax.reduce(np.abs(data))
    return bool(np.mean(is_far | (np.abs(stated / np.nansum(data, axis=0) - 1) < _EDITED)) > 0.5)


def _stands_out(statistic: str, stated: np.ndarray, data: np.ndarray) -> bool:
    """Whether a row lies where such a statistic would: a total above the data, a mean amid it, a limit outside it."""
    low, high = np.fmin.reduce(data), np.fmax.reduce(data)
    if statistic == "bound":
        return bool(max(np.mean(stated > high), np.mean(stated < low)) > 0.75)
    if statistic == "sum" and _is_like_a_total(stated, data):
        return True
    complete = data[~np.isnan(data).any(axis=1)]
    if statistic not in ("sum", "mean") or len(complete) < 3:
        return False
    return bool((np.abs(stated - complete.mean(axis=0)) <= 0.25 * complete.std(axis=0)).all())


def _after_the_total(grid: Grid, search: _Search, certain: list[int]) -> dict[int, str]:
    """The few other rows, such as quartiles or shares, that follow a total or a mean of everything above."""
    values, labels = search.values, search.labels
    if not certain or (top := certain[0]) < len(values) - _EDGE or not labels[top].alone:
        return {}
    below = [row for row in range(top, len(values)) if row not in certain and not np.isnan(values[row]).all()]
    if not 0 < len(below) < top or "sub" in grid.text(top, labels[top].column).lower():
        return {}
    closes = all(_compare(labels[row].statistic, values, row, np.arange(top)) for row in certain)
    return dict.fromkeys(below, "follows the summary of the table") if closes else {}


@cache
def _cuts(first: int, last: int) -> np.ndarray:
    """Each way to cut a block from one end of the table, or one row near an end, as a mask of the rows at both ends
    that stay."""
    places = np.arange(first + last)
    blocks = [places < first + n for n in range(last)] + [places > n for n in range(first)]
    return np.array(blocks + [places != n for n in places[1:-1]])


def _unlabelled(values: np.ndarray, rows: np.ndarray) -> dict[int, str]:
    """The rows at one end of `rows`, if one of them is the sum, the mean or the SD of all the rest."""
    first, last = min(_FIRST, len(rows) // 3), min(_LAST, len(rows) // 2)
    if not first:
        return {}
    sample = values[:, spread_rows(values.shape[1], _COLUMNS_GLANCED_AT)]
    if not (guesses := _near_misses(sample if len(rows) == len(values) else sample[rows], first, last)):
        return {}
    ends, stays = np.concatenate([rows[:first], rows[-last:]]), _cuts(first, last)
    blocks = [(ends[~stays[cut]].tolist(), int(ends[end]), name) for name, cut, end in guesses]
    found: dict[int, str] = {}
    # In a long table one row more or less hardly changes a mean, so the smallest block that fits is the one.
    for block, row, name in sorted(blocks, key=lambda guess: len(guess[0])):
        if row not in found and _is_beyond_chance(name, values, row, _without(rows, block)):
            what = "is" if row == block[0] else "starts a block that holds"
            found |= dict.fromkeys(block, f"{what} the {'SD' if name == 'sd' else name} of the others")
    return _with_other_statistics(values, rows, found) if found else {}


def _without(rows: np.ndarray, some: list[int]) -> np.ndarray:
    """`rows` are in order."""
    return np.delete(rows, rows.searchsorted(some))


def _is_beyond_chance(name: str, values: np.ndarray, row: int, parts: np.ndarray) -> bool:
    if (match := _compare(name, values, row, parts)) is None:
        return False
    if name == "mean":
        # Where columns rise and fall together, a row that is average in one is likely to be so in the others.
        own = _unexplained(values[np.ix_(parts[:_ROWS_COMPARED], ~np.isnan(values[row]))])
        match = match._replace(chances=np.fmin(match.chances / own, 1))
    return match.is_beyond_chance


def _unexplained(block: np.ndarray) -> np.ndarray:
    """For each column after the first, the share of its SD that the first does not account for."""
    centred = np.nan_to_num(block - np.nansum(block, axis=0) / FORMULAS["count"](block)[0])
    sizes = np.linalg.norm(centred, axis=0)
    correlations = np.nan_to_num(centred[:, 0] @ centred / (sizes[0] * sizes))
    correlations[0] = 0
    return np.sqrt(np.abs(1 - correlations**2))


def _with_other_statistics(values: np.ndarray, rows: np.ndarray, found: dict[int, str]) -> dict[int, str]:
    """Adds the rows that join a block of summaries and are themselves a statistic, such as the minimum."""
    rest = _without(rows, list(found))
    row, others = (rest[0], rest[1:]) if rest[0] > min(found) else (rest[-1], rest[:-1])
    for name in FORMULAS:
        if len(others) > 2 and _is_beyond_chance(name, values, row, others):
            return _with_other_statistics(values, rows, found | {int(row): f"is the {name} of the others"})
    return found


def _near_misses(sample: np.ndarray, first: int, last: int) -> list[tuple[str, int, int]]:
    """A quick look at a few columns, for every cut at once: the statistics, cuts and rows that come close."""
    # Squares are taken about a value of each column, so that a large offset costs no digits.
    origin = np.fmax.reduce(sample[:100])
    shifted = sample - origin
    known = ~np.isnan(shifted)
    shifted[~known] = 0
    at_ends, stays = np.array([*range(first), *range(-last, 0)]), _cuts(first, last)
    inner, ends = shifted[first:-last], shifted[at_ends]
    count, total, squares = stays @ np.array([known[at_ends], ends, ends * ends])
    count += np.add.reduce(known[first:-last])
    total += np.add.reduce(inner)
    squares += np.einsum("ij,ij->j", inner, inner)
    mean = total / count
    sd = np.sqrt(np.abs(squares - total * mean) / (count - 1))
    total += count * origin
    expected = np.array([total, mean + origin, sd])
    # A sum may be of rounded numbers, and an SD may be the population's.
    allowed = _CLOSE * sd + np.array([0.01 * np.abs(total), 0 * sd, 0.6 * sd / count])
    cuts, tried = (~stays).nonzero()
    distances = np.abs(expected.take(cuts, axis=1) - sample[at_ends[tried]])
    misses = np.add.reduce(distances > allowed.take(cuts, axis=1), axis=2)
    # A row of totals may hold rates or means as well.
    misses[0] -= sample.shape[1] // 2
    close = zip(*(misses <= 0).nonzero(), strict=True)
    return [(("sum", "mean", "sd")[name], cuts[n], tried[n]) for name, n in close if known[at_ends[tried[n]]].any()]
