"""A questionnaire's scales: the items that load most on each kept component, and how reliable their sum is."""

from dataclasses import dataclass

import numpy as np

from xlpca.analysis.fitted import Analysis, remembered
from xlpca.core import reliability
from xlpca.core.reliability import Reliability
from xlpca.errors import listing

SMALL_LOADING = 0.3
"""Below this a loading is left blank or dimmed."""
_ACCEPTABLE_ALPHA = 0.7
_MOST_UNLIKE = 4  # The largest standard deviation over the smallest.


@dataclass(frozen=True, eq=False)
class Scale:
    component: str
    positions: list[int]
    """Of its items among the variables, the strongest first. A component may have none."""
    items: list[str]
    reversed: list[str]
    """The items that load negatively, which count backwards in the sum."""
    reliability: Reliability

    @property
    def alpha(self) -> float | None:
        return None if np.isnan(self.reliability.alpha) else self.reliability.alpha


def are_wanted(analysis: Analysis) -> bool:
    """Whether the options are those of someone who is building scales."""
    options = analysis.options
    return options.rotate != "none" or options.correlation == "polychoric" or bool(options.answers)


def can_be_summed(analysis: Analysis) -> bool:
    """Whether they are wanted, and the variables are alike enough in size for a sum of them to mean anything."""
    if not are_wanted(analysis):
        return False
    sds = analysis.covariance.sds[analysis.covariance.sds > 0]
    return analysis.options.correlation == "polychoric" or bool(sds.max() <= _MOST_UNLIKE * sds.min())


def kept_loadings(analysis: Analysis) -> np.ndarray:
    return analysis.kept.loadings if analysis.rotation is None else analysis.rotation.loadings


@remembered
def scales(analysis: Analysis) -> list[Scale]:
    """One for each rotated component or, with no rotation, each kept one."""
    loadings = kept_loadings(analysis)
    sizes = np.round(np.abs(loadings), 6)  # So that rounding in a rotation cannot decide between equals.
    strongest_first = np.argsort(-sizes.max(axis=1), kind="stable")
    home = np.where(sizes.any(axis=1), sizes.argmax(axis=1), -1)
    found = []
    for component, name in enumerate(analysis.score_names(loadings.shape[1])):
        positions = strongest_first[home[strongest_first] == component].tolist()
        signs = np.sign(loadings[positions, component])
        items = [analysis.names[position] for position in positions]
        found.append(
            Scale(
                component=name,
                positions=positions,
                items=items,
                reversed=[item for item, sign in zip(items, signs, strict=True) if sign < 0],
                reliability=reliability.of_covariances(_covariances(analysis, positions) * np.outer(signs, signs)),
            )
        )
    return found


def _covariances(analysis: Analysis, positions: list[int]) -> np.ndarray:
    """Of the answers as they were given, since those are what a scale adds up: not ranks, and not estimates."""
    if analysis.from_matrix:
        return analysis.matrix(analysis.model)[np.ix_(positions, positions)]
    data = analysis.data
    return reliability.pairwise_covariances(data.of_used(data.raw[:, positions]), data.row_weights)


def sentence(found: list[Scale]) -> str:
    """The scales' reliabilities in words, or nothing if no scale has two items."""
    alphas = {scale.component: scale.alpha for scale in found if scale.alpha is not None}
    if not alphas:
        return ""
    each = listing([f"{alpha:z.2f} for {name}" for name, alpha in alphas.items()], 12)
    text = f"Cronbach's alpha of the items that load most on a component is {each}."
    if low := [name for name, alpha in alphas.items() if round(alpha, 2) < _ACCEPTABLE_ALPHA]:
        text += f" For {listing(low)} that is under the {_ACCEPTABLE_ALPHA} usually asked of a scale."
    return text
