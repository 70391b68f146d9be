"""The sheet "Model": a fitted model and its recipe in plain cells. `model_loading` reads it back.

Each line has a key, maybe a name, then its values. Spreadsheets save 15 digits, so the numbers stand a
second time as text, and that is what is read. What a step has learned stands as base64, after its shape and checksum.
"""

import base64
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import groupby

import numpy as np

from xlpca.address import MAX_ROWS, Area
from xlpca.analysis import SavedModel
from xlpca.analysis.monitoring import Limits
from xlpca.analysis.recipe import Recipe
from xlpca.analysis.scoring import component_names
from xlpca.errors import PCAError, Undefined
from xlpca.options import Options, names_in
from xlpca.report import theme
from xlpca.report.description import Block, Sheet, Style, Value
from xlpca.report.model_loading import FORMAT_VERSION, PACKED, TITLE, step_key
from xlpca.table import Table

_STORED_OPTIONS = ("rotate", "scores", "alpha", *names_in("file"))
_MOST_LINES_OF_A_STEP = 5_000_000
_OTHER_LINES = 40_000  # At most: those that are not for a variable.
_LONGEST_TEXT = 8_000
_MOST_PRINTED = Area(0, 0, 70, 6)
_NUMBER = Style(align="right")
_EXACT = Style("@", size=9, color=theme.GREY, align="left", indent=1)
_PACKED_LINE = theme.STRONG, _EXACT, _EXACT  # The last cell holds a space, so that the text does not spill.


class _Lines:
    def __init__(self, row: int) -> None:
        self.blocks: list[Block] = []
        self.row = row

    def words(self, key: str, *values: Value) -> None:
        self.lines_of_words(key, [values])

    def lines_of_words(self, key: str, lines: Iterable[Sequence[Value]]) -> None:
        for length, alike in groupby(lines, len):
            rows = [[key, *values] for values in alike]
            self.blocks.append(Block(self.row, 0, rows, (theme.STRONG, *[theme.LABEL] * length)))
            self.row += len(rows)

    def numbers(self, key: str, names: Sequence[str], headings: Sequence[str], values: np.ndarray) -> None:
        if not values.size:
            return
        self.row += 1
        exact = [f"{heading}, exact" for heading in headings]
        styles = (theme.SIDE_HEAD,) * 2 + (theme.COLUMN_HEAD,) * len(headings) + (theme.WORDS_HEAD,) * len(exact)
        self.blocks += [
            Block(self.row, 0, [[None, None, *headings, *exact]], styles),
            Block(self.row + 1, 0, [[key, name] for name in names], (theme.STRONG, theme.LABEL)),
            Block(self.row + 1, 2, values, _NUMBER),
            Block(self.row + 1, 2 + len(headings), [list(map(repr, row)) for row in values.tolist()], _EXACT),
        ]
        self.row += 1 + len(names)

    def packed(self, key: str, values: np.ndarray) -> None:
        """For numbers that nobody reads, and that may be very many."""
        content = values.astype(PACKED).tobytes()
        self.words(key, *map(str, (*values.shape, zlib.crc32(content))))
        text = base64.b64encode(content).decode()
        for start in range(0, len(text), _LONGEST_TEXT):
            self.blocks.append(Block(self.row, 0, [[key, text[start : start + _LONGEST_TEXT], " "]], _PACKED_LINE))
            self.row += 1

    def one_line(self, key: str, values: dict[str, float], name: str = "") -> None:
        self.numbers(key, [name], list(values), np.array([list(values.values())], dtype=float))


def check_room(table: Table, options: Options) -> None:
    """A table whose model no sheet could hold is refused before it is analysed."""
    lines_for_each = 2 + (options.rotate != "none") + ("response" in table.roles)
    if len(table.names) > (most := (MAX_ROWS - _OTHER_LINES) // lines_for_each):
        raise PCAError(
            f"The table has {len(table.names):,} variables, and with these options a report can hold {most:,}: "
            "leave some out."
        )


def model_sheet(saved: SavedModel, made: datetime) -> Sheet:
    names, lines = saved.recipe.schema.names, _Lines(row=3)
    purpose = (
        f"A snapshot, taken {made:%Y-%m-%d %H:%M}, that scores new rows: xlpca score, or the ribbon. Leave it as it is."
    )
    lines.blocks += [Block(0, 0, [[TITLE]], theme.TITLE), Block(1, 0, [[purpose]], Style(size=9, color=theme.GREY))]
    lines.words("Format version", FORMAT_VERSION)
    lines.words("Source", saved.source)
    lines.words("Method", saved.kept.method)
    lines.words("Fitted to", "a matrix" if saved.from_matrix else "rows")
    lines.words("Variables", len(names))
    for option in _STORED_OPTIONS:
        lines.words("Option", option, *_texts(getattr(saved.options, option)))
    _write_recipe(lines, saved.recipe)
    _write_limits(lines, saved.limits)
    _write_components(lines, saved)
    _write_uses(lines, saved)
    lines.row += 1
    lines.words("Lines", sum(len(block.values) for block in lines.blocks[2:] if _has_keys(block)))

    right = max(block.area.right for block in lines.blocks)
    widths = [(0, 0, 19.0), (1, 1, min(max(20, *map(len, names)), 44)), (2, max(right - 1, 2), 21.0)]
    return Sheet(
        "Model",
        lines.blocks,
        column_widths=widths,
        row_heights={0: 32},
        print_area=Area(0, 0, min(lines.row, _MOST_PRINTED.height), min(right, _MOST_PRINTED.width)),
        landscape=False,
        footnote="This sheet is printed only in part.",
        tab_color=theme.PALE_GREY,
    )


def _has_keys(block: Block) -> bool:
    return block.column == 0 and block.values[0][0] is not None


def _texts(value: object) -> list[str]:
    if isinstance(value, tuple):
        return list(map(str, value))
    if value is True:
        return ["yes"]
    return [str(value)] if value else []


def _write_recipe(lines: _Lines, recipe: Recipe) -> None:
    schema = recipe.schema
    lines.words("Columns match by", "name" if schema.by_name else "position")
    for convention, value in asdict(schema.reading).items():
        lines.words("Reading", convention, *_texts(value))
    lines.lines_of_words("Column", ((column.name, column.role, *column.levels) for column in schema.columns))
    for step in recipe.steps:
        lines.words("Step", step.spelling)
    for number, step in enumerate(recipe.steps, 1):
        for name, values in step.arrays().items():
            if len(values) > _MOST_LINES_OF_A_STEP:
                raise PCAError(
                    f"A report can save {_MOST_LINES_OF_A_STEP:,} different values for {step.phrase}, and this table "
                    f"has {len(values):,}: round the values, or use fewer rows."
                )
            lines.packed(step_key(number, name), values)


def _write_limits(lines: _Lines, limits: Limits) -> None:
    lines.row += 1
    lines.words("T² formula", limits.t2_formula)
    lines.words("Q formula", limits.q_formula)
    for name, limit in (("T²", limits.t2), ("Q", limits.q)):
        if isinstance(limit, Undefined):
            lines.words(f"{name} has no limit", str(limit))
        else:
            lines.one_line(f"{name} limit", {"New rows": limit})
    if limits.q_rounding:
        lines.one_line("Q from rounding", {"At most": limits.q_rounding})
    if limits.autocorrelation:
        lines.one_line("Autocorrelation", {"At lag 1": limits.autocorrelation})
    if limits.wandering:
        lines.words("Series wander", "yes")
    ranges = np.array([[each.variable + 1, each.low, each.high] for each in limits.ranges], dtype=float)
    lines.numbers("Usual range", [""] * len(ranges), ["Variable", "Low", "High"], ranges)


def _write_components(lines: _Lines, saved: SavedModel) -> None:
    kept, names = saved.kept, saved.recipe.schema.names
    components = component_names(kept.count)
    lines.numbers("Eigenvalues", [""], components, kept.eigenvalues[None])
    by_variable = np.column_stack([kept.means, kept.sds, kept.eigenvectors])
    lines.numbers("Variable", names, ["Mean", "SD", *components], by_variable)
    if saved.options.rotate != "none":
        rotated = component_names(saved.score_weights.shape[1], rotated=True)
        lines.numbers("Score weights", names, rotated, saved.score_weights)


def _write_uses(lines: _Lines, saved: SavedModel) -> None:
    if saved.cuts is not None:
        classes = [f"Class {number}" for number in range(1, len(saved.cuts) + 1)]
        lines.numbers("Class ends at", classes, ["Score"], saved.cuts[:, None])
    if (predictor := saved.predictor) is not None:
        about = {
            "Mean": predictor.regression.mean,
            "Error": predictor.error,
            "Lowest": predictor.lowest,
            "Highest": predictor.highest,
        }
        lines.one_line("Response", about, predictor.response)
        lines.numbers("Slope", saved.recipe.schema.names, ["When centred"], predictor.regression.slopes[:, None])
