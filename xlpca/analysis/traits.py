"""What kind of data a table holds and what shape its components have: the facts behind the Summary's sentences."""

from dataclasses import dataclass

import numpy as np

from xlpca.core.model import Model

_NOTABLE = 0.4  # Of a component's largest weight.
_SIDE = 0.25  # Of the sum of its weights.
_NEGLIGIBLE = 0.05  # Of its largest weight.
_NEAR_COMPONENTS = 20
_WHOLES = (1, 100, 1000, 1_000_000)
_MOST_SEARCHED_COLUMNS, _MOST_SEARCHED_ROWS = 100, 2000


@dataclass(frozen=True)
class Sides:
    """The variables that weigh most in a component, heaviest first."""

    high: list[int]
    low: list[int]


@dataclass(frozen=True)
class Composition:
    parts: list[int]
    whole: int


@dataclass(frozen=True)
class Imbalance:
    """How unequal the variables' standard deviations are."""

    widest: int
    narrowest: int
    ratio: float
    share: float
    """The widest variable's share of the total variance."""
    takes_over: bool
    """Whether PC1 on covariances is little more than the widest variable."""


def sides(weights: np.ndarray, rotated: bool = False) -> Sides:
    sizes = np.round(np.abs(weights) / np.abs(weights).max(), 9)

    def side(sign: int) -> list[int]:
        own = np.where(sign * weights > 0, sizes, 0)
        if rotated:  # Rotated weights are loadings, and small ones are only what simple structure left over.
            least = min(_NOTABLE / np.abs(weights).max(), 1)
        elif own.sum() > _SIDE * sizes.sum():  # Many small weights make a side too, named by the larger of them.
            least = np.clip(_SIDE, _NOTABLE * own.max(), 2 * _NOTABLE * own.max())
        else:
            least = _NOTABLE
        return [int(column) for column in np.argsort(-own, kind="stable") if own[column] >= least]

    return Sides(high=side(1), low=side(-1))


def bands(columns: list[int], order: np.ndarray, weights: np.ndarray) -> list[list[int]]:
    """These columns as runs along a scale, the run with the most weight first. A run may span a slight dip."""
    places = np.flatnonzero(np.isin(order, columns))
    changes_so_far = np.append(0, np.cumsum(np.diff(np.sign(weights[order])) != 0))
    ends = (np.diff(places) > 1 + len(order) // 100) | (np.diff(changes_so_far[places]) > 0)
    runs = [order[run].tolist() for run in np.split(places, np.flatnonzero(ends) + 1)]
    return sorted(runs, key=lambda run: -np.sum(weights[run] ** 2))


def sign_changes(weights: np.ndarray) -> int:
    """Along the variables, ignoring weights that are next to nothing."""
    signs = np.sign(weights[np.abs(weights) > _NEGLIGIBLE * np.abs(weights).max()])
    return int(np.count_nonzero(np.diff(signs)))


def is_curve(model: Model) -> bool:
    """Whether the first three vectors change sign 0, 1 and 2 times along the columns, as a yield curve's do."""
    if model.dimensions < 5 or model.rank < 3:
        return False
    if np.any(model.eigenvalues[1:3] < 1.5 * np.append(model.eigenvalues, 0)[2:4]):
        return False  # Vectors of nearly equal eigenvalues take any shape by chance.
    signs = np.sign(model.first(3).eigenvectors[model.varying])
    return np.count_nonzero(np.diff(signs, axis=0), axis=0).tolist() == [0, 1, 2]


def sign_is_fragile(weights: np.ndarray, anchor: int | None) -> bool:
    """Whether a little other data could reverse the component, because what settles its sign is so near zero."""
    sizes = np.abs(weights)
    if anchor is None and abs(weights.sum()) < 1e-8 * sizes.max():
        anchor = int(np.argmax(sizes > 1e-8 * sizes.max()))  # Weights that always cancel go by the first of them.
    if anchor is not None:
        return bool(sizes[anchor] < 2 * _NEGLIGIBLE * sizes.max())
    return bool(abs(weights.sum()) < _SIDE * sizes.sum())


def sum_could_change_sign(model: Model, number: int, rows: float) -> bool:
    """Whether the sum of a component's weights is within two standard errors of 0, by Anderson's formula."""
    near = model.first(number + _NEAR_COMPONENTS)
    squared_sums, own = near.eigenvectors.sum(axis=0) ** 2, model.eigenvalues[number]
    if far := model.count - near.count:
        # Over a whole basis the squared sums total its size. Far components count for little, and share what is left.
        average = max(model.dimensions - squared_sums.sum(), 0) / (model.dimensions - near.count)
        squared_sums = np.append(squared_sums, np.full(far, average))
    others = np.delete(model.eigenvalues, number)
    gaps = np.maximum(np.abs(own - others), 1e-9 * own)
    variance = np.sum(own / gaps * others / gaps * np.delete(squared_sums, number)) / rows
    # Under some transforms the weights always cancel, and then both are mere rounding.
    return bool(squared_sums[number] <= 4 * variance + 1e-16)


def imbalance(cov: Model) -> Imbalance:
    sds = cov.sds
    # Rounding settles a tie by the variables' order, and so alike on every machine.
    sizes = np.round(np.log(np.where(cov.varying, sds, np.nan)), 9)
    widest, narrowest = int(np.nanargmax(sizes)), int(np.nanargmin(sizes))
    return Imbalance(
        widest=widest,
        narrowest=narrowest,
        ratio=float(sds[widest] / sds[narrowest]),
        share=float(sds[widest] ** 2 / np.sum(sds**2)),
        takes_over=bool(cov.first(1).eigenvectors[widest, 0] ** 2 > 0.9),
    )


def yes_no_columns(rows: np.ndarray) -> np.ndarray:
    """Whether each column holds only 0 and 1. A ready matrix has no rows, and so no such columns."""
    found = np.all((rows[:100] == 0) | (rows[:100] == 1), axis=0) & (len(rows) > 0)
    if found.any():
        suspects = rows if found.all() else rows[:, found]
        found[found] = np.all((suspects == 0) | (suspects == 1), axis=0)
    return np.asarray(found)


def composition(rows: np.ndarray) -> Composition | None:
    """All the columns, or most of them, if they are shares of 1, percentages or parts per million."""
    if len(rows) < 3:
        return None
    candidates = [np.arange(rows.shape[1])]
    if rows.shape[1] <= min(_MOST_SEARCHED_COLUMNS, len(rows) / 2):
        # In the combination of columns that comes nearest to a constant, the parts weigh alike and the rest nothing.
        sample = rows[:: 1 + len(rows) // _MOST_SEARCHED_ROWS]
        weights = np.linalg.lstsq(sample, np.ones(len(sample)))[0]
        candidates.append(np.flatnonzero(np.abs(weights - np.median(weights)) < 0.5 * np.median(weights)))
    for parts in candidates:
        if 2 * len(parts) > rows.shape[1] and (whole := _whole(rows, parts)) is not None:
            return Composition(parts.tolist(), whole)
    return None


def _whole(rows: np.ndarray, parts: np.ndarray) -> int | None:
    totals = rows @ np.isin(np.arange(rows.shape[1]), parts)
    whole = next((whole for whole in _WHOLES if np.mean(np.abs(totals / whole - 1) < 0.03) >= 0.95), None)
    if whole is None or len(parts) < 3:
        return None
    rows = rows[:, parts]
    # Columns that barely vary could add up to 100 by accident, but then their total varies as much as they do.
    is_constrained = totals.var() < 0.1 * rows.var(axis=0).sum()
    return whole if is_constrained and rows.min() >= 0 and not yes_no_columns(rows).all() else None


def have_one_total(rows: np.ndarray) -> bool:
    """Whether every row adds up to the same, as after clr or SNV."""
    return bool(len(rows) and np.ptp(rows.sum(axis=1)) <= 1e-9 * np.abs(rows).max())


def look_like_species_counts(rows: np.ndarray) -> bool:
    """Many columns of whole numbers, each of them zero in many rows, and not on a short scale of answers."""
    if not len(rows) or rows.shape[1] < 8 or np.any(rows[0] % 1) or rows.min() < 0 or rows.max() < 6:
        return False
    zeros = np.mean(rows == 0, axis=0)
    return bool(np.median(zeros) >= 0.4 and np.mean(yes_no_columns(rows)) < 0.5 and np.all(rows == np.round(rows)))
