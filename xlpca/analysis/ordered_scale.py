"""Whether the variables' names are places on one scale, such as maturities or wavelengths."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

_FEWEST_WITH_UNIT, _FEWEST_BARE, _FEWEST_AFTER_WORD = 4, 5, 10
_FEWEST_CONSECUTIVE_CHANNELS = 50
_NUMBER_THEN_REST = re.compile(r"(\d+(?:[.,]\d+)?)(.*)")
_YEARS_IN = {
    r"d|days?": 1 / 365,
    r"w|wks?|weeks?": 7 / 365,
    r"m|mos?|mths?|months?": 1 / 12,
    r"y|yrs?|years?": 1.0,
}
_OTHER_UNIT = re.compile(r"[nµμucmk]m|cm.?[-⁻][1¹]|1/cm|[km]?hz|k?ev|ppm|°c?|m?s|min|h|hrs?|hours?")


@dataclass(frozen=True, eq=False)
class OrderedScale:
    positions: np.ndarray
    """Each variable's place on the scale, in the order of the columns. No two are equal."""
    unit: str
    """As the headings spell it, or "" if they give none. Maturities in mixed units are in "years"."""

    @property
    def order(self) -> np.ndarray:
        """The variables, from the lowest position to the highest."""
        return np.argsort(self.positions)

    @property
    def title(self) -> str:
        """For the axis of a chart."""
        if self.unit in ("nm", "years"):
            return {"nm": "Wavelength (nm)", "years": "Years"}[self.unit]
        return f"Position ({self.unit})" if self.unit else "Position"


def of_names(names: Sequence[str]) -> OrderedScale | None:
    """The scale of "1 Mo, 6 Mo, 2 Yr, 10 Yr" or "900, 902, 904...". Q1 to Q25 merely number their columns."""
    return _of_names(tuple(names))


@lru_cache(maxsize=8)
def _of_names(names: tuple[str, ...]) -> OrderedScale | None:
    if len(names) < _FEWEST_WITH_UNIT:
        return None
    prefix = re.sub(r"(\d+[.,]?)?\d*$", "", os.path.commonprefix(list(names)))  # noqa: RUF071
    matches = [match for name in names if (match := _NUMBER_THEN_REST.fullmatch(name[len(prefix) :]))]
    if len(matches) < len(names):
        return None
    numbers = np.array([float(match[1].replace(",", ".")) for match in matches])
    endings = [match[2].strip(" ._-()[]") for match in matches]
    scale = _with_unit(numbers, endings, prefix) or _without_unit(numbers, endings, prefix)
    return scale if scale is not None and len(set(scale.positions.tolist())) == len(names) else None


def _with_unit(numbers: np.ndarray, endings: list[str], prefix: str) -> OrderedScale | None:
    """A unit shows that the numbers measure something, in whatever order the columns stand."""
    lengths = [_years_in(ending) for ending in endings]
    if len(set(endings)) == 1:
        if lengths[0] == 1:
            return OrderedScale(numbers, "years")
        is_unit = lengths[0] is not None or _OTHER_UNIT.fullmatch(endings[0].lower())
        # Q1d, Q2d, Q3d are the fourth parts of three questions, and not days.
        numbered_parts = len(endings[0]) == 1 and prefix and _is_numbering(numbers)
        return OrderedScale(numbers, endings[0]) if is_unit and not numbered_parts else None
    # Where the short maturities name their unit, as in DGS3MO, DGS6MO, DGS1, DGS2, the others are years.
    lengths = [length if ending else 1.0 for length, ending in zip(lengths, endings, strict=True)]
    if None in lengths or ("" in endings and not _is_in_order(numbers * np.array(lengths))):
        return None
    return OrderedScale(numbers * np.array(lengths), "years")


def _without_unit(numbers: np.ndarray, endings: list[str], prefix: str) -> OrderedScale | None:
    if len(set(endings)) > 1 or not _is_in_order(numbers):
        return None
    # R puts an X before a heading that is a number.
    if prefix in ("", "X") and not endings[0]:
        is_scale = len(numbers) >= _FEWEST_BARE and not _is_numbering(numbers)
    else:
        is_scale = _is_grid_of_channels(numbers)
    return OrderedScale(numbers, "") if is_scale else None


@lru_cache(maxsize=64)
def _years_in(unit: str) -> float | None:
    return next((years for pattern, years in _YEARS_IN.items() if re.fullmatch(pattern, unit.lower())), None)


def _is_in_order(numbers: np.ndarray) -> bool:
    steps = np.diff(numbers)
    return bool(np.all(steps > 0) or np.all(steps < 0))


def _is_numbering(numbers: np.ndarray) -> bool:
    """Small whole numbers that mostly go up by one, as the items of a test do when a few are left out."""
    whole = np.all(numbers == np.round(numbers))
    return bool(whole and numbers.min() < 100 and np.ptp(numbers) < 2 * len(numbers) - 2)


def _is_grid_of_channels(numbers: np.ndarray) -> bool:
    """After a word, numbers are usually codes (hv206, TI105, Q1.1), so only a long, even grid counts."""
    steps = np.abs(np.diff(numbers))
    step = float(np.median(steps))
    is_even = np.mean(np.abs(steps - step) <= 0.2 * step) >= 0.9
    if not is_even or len(numbers) < _FEWEST_AFTER_WORD:
        return False
    # Every second item of a test, or items 1.1 to 1.9, start within a few steps of zero. A spectrum does not.
    starts_far_out = numbers.min() >= max(100, 10 * step)
    return bool(starts_far_out and (step != 1 or len(numbers) >= _FEWEST_CONSECUTIVE_CHANNELS))
