"""Cross-validation: the T² and Q that rows have under a model, means and scales included, fitted without them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xlpca import parallel, progress
from xlpca.core import covariance, svd
from xlpca.core.cross_products import lengths
from xlpca.core.model import Model, reciprocal
from xlpca.errors import Undefined
from xlpca.parallel import all_cores

_LEAVE_ONE_OUT_UP_TO = 40
_FOLDS = 10
_EXACT_UP_TO = 100  # Rows or variables, whichever are fewer.
_ENOUGH_HELD_OUT = 400
_SPARE_DIRECTIONS = 10
_POWER_STEPS = 2
_MOST_CELLS_SHARED = 2_000_000  # Each fold at work in a thread holds a copy of the table.
_SKETCH_PAYS_BELOW = 0.25  # Of the components that exist.


@dataclass(frozen=True, eq=False)
class HeldOut:
    rows: np.ndarray
    """Which rows were held out: all of them, unless each fit is costly."""
    t2: np.ndarray
    q: np.ndarray


@dataclass(frozen=True, eq=False)
class _Summary:
    """All that a fit needs of one fold's rows."""

    weight: float
    squared_weight: float
    means: np.ndarray
    root: np.ndarray
    """root' root is the weighted sum of squares and products about `means`."""


def contiguous_folds(time_order: np.ndarray) -> list[np.ndarray]:
    """Neighbours in time resemble each other, so they are held out together."""
    return np.array_split(time_order, _fold_count(len(time_order)))


def dealt_folds(values: np.ndarray, own_q: np.ndarray) -> list[np.ndarray]:
    """Dealing the rows out in order of their own Q makes the folds alike, whatever the order of the table."""
    # Single precision lets values that differ only by rounding tie, and the data then settles it.
    coarse = (own_q / (own_q.max() or 1)).astype(np.float32)
    order = np.lexsort((values[:, -1], values[:, 0], coarse))
    count = _fold_count(len(order))
    return [order[start::count] for start in range(count)]


def _fold_count(rows: int) -> int:
    return rows if rows <= _LEAVE_ONE_OUT_UP_TO else _FOLDS


def cross_validate(
    values: np.ndarray,
    weights: np.ndarray | None,
    kept: Model,
    folds: Sequence[np.ndarray],
    alike: bool,
    prepare: Callable[[np.ndarray], np.ndarray] | None = None,
) -> HeldOut:
    """Rows in no fold are in every fit. Where folds are `alike` and each fit is costly, a few speak for the rest.

    If the values came from steps that learn, `prepare` gives them all afresh from a fold's training rows.
    """
    weights = np.ones(len(values)) if weights is None else weights / weights.mean()
    never_out = np.flatnonzero(np.bincount(np.concatenate(folds), minlength=len(values)) == 0)
    parts = [*folds, never_out] if len(never_out) else list(folds)
    # A fold with many more rows than variables is summarised once, and then adds only a few rows to each fit.
    is_long = len(folds[0]) > 2 * values.shape[1] and not prepare
    summaries = [_shortened(values, weights, part, kept.means) for part in parts] if is_long else []

    def held_out(number: int) -> tuple[np.ndarray, np.ndarray]:
        training = np.concatenate(parts[:number] + parts[number + 1 :])
        own = prepare(training) if prepare else values
        if prepare:
            others = _shortened(own, weights, training, kept.means)
        elif is_long:
            others = _joined(summaries[:number] + summaries[number + 1 :])
        else:
            others = _summary(own, weights, training, kept.means)
        model = _fit(others, kept)
        centred = model.centre(own[folds[number]])
        return model.t2(centred), model.q(centred)

    numbers = _folds_to_try(folds, values.shape, kept.count, alike)
    results = parallel.in_order(held_out, numbers) if values.size <= _MOST_CELLS_SHARED else map(held_out, numbers)
    found = []
    for result in results:
        found.append(result)
        progress.report("cross-validating the limits", len(found) / len(numbers))
    t2, q = map(np.concatenate, zip(*found, strict=True))
    return HeldOut(np.concatenate([folds[number] for number in numbers]), t2, q)


def _folds_to_try(folds: Sequence[np.ndarray], shape: tuple[int, ...], components: int, alike: bool) -> list[int]:
    count = len(folds)
    if alike and min(shape) > _EXACT_UP_TO:
        enough = _ENOUGH_HELD_OUT if components <= _EXACT_UP_TO else _ENOUGH_HELD_OUT / 2
        count = min(max(math.ceil(enough / len(folds[0])), 2), count)
    return [int((number + 0.5) * len(folds) / count) for number in range(count)]


def _summary(values: np.ndarray, weights: np.ndarray, chosen: np.ndarray, origin: np.ndarray) -> _Summary:
    """Of the `chosen` rows, with their means measured from `origin`."""
    rows, weights = values[chosen], weights[chosen]
    rows -= origin
    means = weights @ rows / weights.sum()
    rows -= means
    if (weights != 1).any():
        rows *= np.sqrt(weights)[:, None]
    return _Summary(float(weights.sum()), float(weights @ weights), means, rows)


def _shortened(values: np.ndarray, weights: np.ndarray, chosen: np.ndarray, origin: np.ndarray) -> _Summary:
    """The same, in no more rows than there are variables, where that is worth while."""
    weight, squared_weight = float(weights[chosen].sum()), float(weights[chosen] @ weights[chosen])
    if len(chosen) <= 2 * values.shape[1] or weight**2 <= 2 * squared_weight:
        return _summary(values, weights, chosen, origin)
    reduced = covariance.of_rows(values[chosen] - origin, weights[chosen], divide_by_n=True)
    return _Summary(weight, squared_weight, reduced.means, reduced.root * math.sqrt(weight))


def _joined(summaries: Sequence[_Summary]) -> _Summary:
    """The scatter of several folds together is that within them plus that between them."""
    weights = np.array([summary.weight for summary in summaries])
    fold_means = np.array([summary.means for summary in summaries])
    means = weights @ fold_means / weights.sum()
    root = np.vstack([*(summary.root for summary in summaries), (fold_means - means) * np.sqrt(weights)[:, None]])
    return _Summary(float(weights.sum()), sum(summary.squared_weight for summary in summaries), means, root)


def _fit(summary: _Summary, kept: Model) -> Model:
    """The leading components. The summary's root is overwritten."""
    root, means, divisor = summary.root, summary.means, summary.weight - summary.squared_weight / summary.weight
    sds = lengths(root) / math.sqrt(divisor)
    sds[(sds < 1e-12 * kept.sds) | ~kept.varying] = 0
    if not sds.any():
        raise Undefined("all the rows but one are the same")
    root *= (reciprocal(sds) if kept.method == "cor" else sds > 0) / math.sqrt(divisor)
    sizes, directions = _leading_directions(root, kept.count)
    real = sizes > 1e-14 * sizes[0]
    return Model(kept.method, kept.means + means, sds, sizes[real] ** 2, directions[real].T)


def _leading_directions(root: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Singular values and right vectors. A few of many are found by Halko, Martinsson and Tropp's random sketch."""
    width = count + _SPARE_DIRECTIONS
    if min(root.shape) > max(_EXACT_UP_TO, width / _SKETCH_PAYS_BELOW):
        # Starting from the whole table's components would be quicker, but they have seen the held-out rows.
        with all_cores(root.shape):
            sketch = root @ np.random.RandomState(0).standard_normal((root.shape[1], width))
            for _ in range(_POWER_STEPS):
                sketch = root @ np.linalg.qr(root.T @ sketch)[0]
            root = np.linalg.qr(sketch)[0].T @ root
    found = svd.of_even_columns(root)
    return found.sizes[:count], found.vectors(min(count, len(found.sizes)))[:, :count].T
