"""What each component means, and what a high score on it says about a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from xlpca.analysis import keeping, ordered_scale, traits
from xlpca.analysis.fitted import Analysis
from xlpca.errors import listing, shortened

_SHAPES = ("level", "slope", "curvature")
_MOST_NAMES, _MOST_BANDS = 5, 3
_WORDS = {  # For a positive weight, a negative one, and one side against the other.
    "amounts": ("high", "low", "relative to"),
    "bands": ("high values at", "low values at", "relative to"),
    "answers": ("having", "not having", "rather than"),
}
_FELT = 0.3  # A correlation between a variable and a component.


class Meaning(NamedTuple):
    name: str
    share: float
    text: str


@dataclass(frozen=True, eq=False)
class _Variables:
    """How sentences name the variables."""

    names: Sequence[str]
    yes_no: np.ndarray
    order: np.ndarray | None
    """Their order along a scale, if they lie on one. They are then named in bands."""
    opposites: dict[int, str]
    """For a variable that stands for one of a category's two levels, the name of the other level."""

    def without_negatives(self, weights: np.ndarray) -> tuple["_Variables", np.ndarray]:
        """The same component, with "Tenure=Rents" in place of "not having Tenure=Owns"."""
        names, turned = list(self.names), weights.copy()
        for column, opposite in self.opposites.items():
            if weights[column] < 0:
                names[column], turned[column] = opposite, -weights[column]
        return replace(self, names=names), turned

    def listed(self, columns: list[int], weights: np.ndarray, most: int = _MOST_NAMES) -> str:
        if self.order is None:
            return listing([self.names[column] for column in columns], most)
        texts = [self._band(run) for run in traits.bands(columns, self.order, weights)]
        if len(texts) > _MOST_BANDS + 1:
            return f"{', '.join(texts[:_MOST_BANDS])} and {len(texts) - _MOST_BANDS} weaker bands"
        return listing(texts)

    def _band(self, run: list[int]) -> str:
        first, last = self.names[run[0]], self.names[run[-1]]
        if len(run) == 1:
            return first
        unit = last.rpartition(" ")[2]
        return f"{first.removesuffix(' ' + unit)} to {last}"

    def high_end(self, sides: traits.Sides, weights: np.ndarray, loadings: np.ndarray) -> str:
        """What a row with a high score is like, such as "high Murder, and low Income"."""
        answers = self.yes_no[sides.high + sides.low]
        if answers.any() and not answers.all():
            return self._of_both_kinds(sides, weights)
        more, less, against = _WORDS["answers" if answers.all() else "amounts" if self.order is None else "bands"]
        if not sides.low:
            return f"{more} {self.listed(sides.high, weights)}"
        if not sides.high:
            return f"{less} {self.listed(sides.low, weights)}"
        # A small component hardly moves the variables themselves, only the balance between them.
        is_felt = min(np.abs(loadings[sides.high]).max(), np.abs(loadings[sides.low]).max()) >= _FELT
        link = f"and {less}" if is_felt else against
        return f"{more} {self.listed(sides.high, weights)}, {link} {self.listed(sides.low, weights)}"

    def _of_both_kinds(self, sides: traits.Sides, weights: np.ndarray) -> str:
        groups = {
            "high": [column for column in sides.high if not self.yes_no[column]],
            "low": [column for column in sides.low if not self.yes_no[column]],
            "having": [column for column in sides.high if self.yes_no[column]],
            "not having": [column for column in sides.low if self.yes_no[column]],
        }
        phrases = [f"{word} {self.listed(columns, weights, most=3)}" for word, columns in groups.items() if columns]
        return f"{'; '.join(phrases[:-1])}; and {phrases[-1]}"


def high_end_of_pc1(analysis: Analysis) -> str:
    """What a row with a high score on PC1 is like, before any rotation."""
    first = analysis.model.first(1)
    variables, weights = _variables(analysis).without_negatives(first.eigenvectors[:, 0])
    return variables.high_end(traits.sides(weights), weights, first.loadings[:, 0])


def meanings(analysis: Analysis, most: int | None = None) -> list[Meaning]:
    """Of the components that tables list, or the first `most` of them."""
    variables, rotation = _variables(analysis), analysis.rotation
    if rotation is not None:
        shares = rotation.proportions[:most]
        texts = [_meaning(column, column, variables, rotated=True) for column in rotation.loadings.T[:most]]
    else:
        model = analysis.shown
        shares, loadings = model.proportions[:most], model.loadings
        texts = [
            _meaning(vector, loadings[:, number], variables, shape=_shape(number, vector, variables.order))
            if number < model.rank
            else _exact_relation(vector, variables)
            for number, vector in enumerate(model.eigenvectors.T[:most])
        ]
    return list(map(Meaning, analysis.score_names(len(texts)), shares.tolist(), texts))


def how_to_read_meanings(analysis: Analysis) -> str:
    sentences = ["Each is described by the variables that weigh most in it."]
    if analysis.rotation is not None:
        sentences.insert(0, f"After {analysis.options.rotate} rotation.")
    if steps := [step.phrase for step in analysis.data.recipe.transforms]:
        sentences.append(f'"High" and "low" speak of the transformed values ({", then ".join(steps)}).')
    if keeping.rule_counts(analysis, analysis.model)[keeping.PARALLEL] == 0:
        sentences.append("None is larger than unrelated variables give by chance, so these patterns may be accidents.")
    return " ".join(sentences)


def fragile_signs(analysis: Analysis, most: int | None = None) -> str:
    """A warning about those of the first `most` kept components that could easily point the other way, or ""."""
    rotation, kept = analysis.rotation, analysis.kept
    vectors = (kept.eigenvectors[:, : kept.rank] if rotation is None else rotation.loadings).T[:most]
    names = analysis.score_names(len(vectors))
    fragile = [number for number, vector in enumerate(vectors) if _could_reverse(analysis, number, vector)]
    if not fragile:
        return ""
    which, them = listing([names[number] for number in fragile]), "it" if len(fragile) == 1 else "them"
    if analysis.anchor is not None:
        anchor = analysis.names[analysis.anchor]
        return (
            f"The anchor, {anchor}, weighs almost nothing in {which}, so slightly different data could reverse {them}."
        )
    return (
        f"The weights of {which} nearly cancel, so which end counts as high hangs by a thread: other data could "
        f"reverse {them}. To fix the direction, name a variable that should count as high with the option anchor."
    )


def _could_reverse(analysis: Analysis, number: int, weights: np.ndarray) -> bool:
    if not traits.sign_is_fragile(weights, analysis.anchor):
        return False
    # Which answer of a yes/no column counts as 1 is arbitrary, so no number of rows can settle such a sign.
    rows, is_plain = analysis.covariance.rows, analysis.rotation is None and analysis.anchor is None
    if rows is None or not is_plain or analysis.data.yes_no.any():
        return True
    return traits.sum_could_change_sign(analysis.model, number, rows)


def _variables(analysis: Analysis) -> _Variables:
    order: np.ndarray | None
    if (scale := ordered_scale.of_names(analysis.names)) is not None:
        order = scale.order
    else:
        is_curve = analysis.data.recipe.is_for_spectra or traits.is_curve(analysis.model)
        order = np.arange(len(analysis.names)) if is_curve else None
    return _Variables(
        names=list(map(shortened, analysis.names)),
        yes_no=analysis.data.yes_no,
        order=order,
        opposites=_opposites(analysis),
    )


def _opposites(analysis: Analysis) -> dict[int, str]:
    pairs = (column for column in analysis.data.recipe.schema.columns if len(column.levels) == 2)
    other_level = {f"{column.name}={column.levels[1]}": f"{column.name}={column.levels[0]}" for column in pairs}
    return {column: shortened(other_level[name]) for column, name in enumerate(analysis.names) if name in other_level}


def _shape(number: int, weights: np.ndarray, order: np.ndarray | None) -> str | None:
    """The usual name of a curve's first, second or third component, if it does have that shape."""
    if order is None or number >= len(_SHAPES) or traits.sign_changes(weights[order]) != number:
        return None
    # A peak in one part of a spectrum does not change sign either, but it is no level.
    if number == 0 and np.mean(np.abs(weights) > 0.2 * np.abs(weights).max()) < 0.75:
        return None
    # A slope or a curvature whose other side is too slight to name would be a puzzle.
    sides = traits.sides(weights)
    if number > 0 and not (sides.high and sides.low):
        return None
    return f"The {_SHAPES[number]} of the curve"


def _meaning(
    weights: np.ndarray, loadings: np.ndarray, variables: _Variables, shape: str | None = None, rotated: bool = False
) -> str:
    variables, weights = variables.without_negatives(weights)
    sides = traits.sides(weights, rotated)
    notable = sides.high + sides.low
    high_end = variables.high_end(sides, weights, loadings)
    if sides.high and sides.low:
        kind = "A contrast"
    elif len(notable) == 1:
        alone = weights[notable[0]] ** 2 > 0.95 * (weights @ weights)
        kind = "Almost entirely one variable" if alone else "Mainly one variable"
    elif len(notable) == np.count_nonzero(weights) and not variables.opposites:
        kind, high_end = "A shared level", _every_variable(sides)
    elif variables.order is not None:
        kind = "One part of the curve"
    else:
        kind = "A shared level" if 2 * len(notable) > len(weights) else "Some of the variables together"
    return f"{shape or kind}: a high score means {high_end}."


def _every_variable(sides: traits.Sides) -> str:
    every = "both variables" if len(sides.high + sides.low) == 2 else "all the variables"
    return f"{'high' if sides.high else 'low'} values of {every}"


def _exact_relation(weights: np.ndarray, variables: _Variables) -> str:
    sizes = np.abs(weights)
    involved = [variables.names[column] for column in np.flatnonzero(sizes > 1e-8 * sizes.max()).tolist()]
    return f"Does not vary: every row scores 0, because of an exact relation among {listing(involved, _MOST_NAMES)}."
