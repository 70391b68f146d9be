"""A table that has been through the recipe: its numbers, and which of its rows are used."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from xlpca.analysis import traits
from xlpca.analysis.recipe import Recipe
from xlpca.analysis.steps import Context
from xlpca.errors import counted, listing
from xlpca.table import Table

AS_ASKED = "as asked"
"""Why a row that the option drop names is left out."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """Every array has a row for each row of the table, so that results stay beside their data."""

    table: Table
    recipe: Recipe
    columns: list[int]
    """The table's columns that are variables."""
    raw: np.ndarray
    """The variables before the steps."""
    values: np.ndarray
    used: np.ndarray
    left_out: dict[str, np.ndarray] = field(default_factory=dict)
    """The unused rows, by reason."""
    weights: np.ndarray | None = None
    filled: np.ndarray | None = None
    """The cells that were estimated."""
    supplementary: dict[str, np.ndarray] = field(default_factory=dict)
    response: np.ndarray | None = None
    """The column to predict."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.table.names[column] for column in self.columns)

    @property
    def response_name(self) -> str:
        return self.table.names[self.table.roles.index("response")]

    @property
    def weight_name(self) -> str:
        return self.table.names[self.table.roles.index("weight")]

    @cached_property
    def context(self) -> Context:
        return Context(self.table, self.columns, self.columns, self.left_out.get(AS_ASKED))

    @cached_property
    def rows(self) -> np.ndarray:
        """The values of the used rows."""
        return self.of_used(self.values)

    @cached_property
    def row_weights(self) -> np.ndarray | None:
        return None if self.weights is None else self.of_used(self.weights)

    @cached_property
    def positions(self) -> np.ndarray:
        """Where in the table each used row stands."""
        return np.flatnonzero(self.used)

    @cached_property
    def time_order(self) -> np.ndarray | None:
        """The indexes that put `rows` oldest first, or None unless each of them has a date."""
        if self.table.dates is None:
            return None
        dates = self.of_used(self.table.dates)
        return None if np.isnan(dates).any() else np.argsort(dates, kind="stable")

    @property
    def learns_from_rows(self) -> bool:
        """Whether `fold` can give anything but `rows`, when it leaves the gaps' estimates alone."""
        return any(step.learned for step in self.recipe.transforms)

    def fold(self, training: np.ndarray, gaps_too: bool = False) -> np.ndarray:
        """`rows` again, with the steps refitted on `rows[training]` alone.

        Estimating the gaps afresh is slow, so it is done only with `gaps_too`.
        """
        has_estimates = self.filled is not None and bool(self.filled.any())
        if not self.learns_from_rows and not (gaps_too and has_estimates):
            return self.rows
        values, positions = self._before_learning, self.positions[training]
        return self.of_used(
            self._from_learning.refit_and_apply(values, self.context, positions, self.weights, gaps_too)
        )

    def alone(self, rows: np.ndarray) -> np.ndarray:
        """`fold(rows)[rows]`, for a few rows of many. Where the steps allow it, the others are not gone through."""
        later = self._from_learning
        if later.gives_changes:
            return np.asarray(self.fold(rows)[rows])
        positions = self.positions[rows]
        weights = None if self.weights is None else self.weights[positions]
        context = replace(self.context, rows=positions)
        return later.refit_and_apply(self._before_learning[positions], context, slice(None), weights, gaps_too=False)

    @cached_property
    def _before_learning(self) -> np.ndarray:
        """The values that the first step that learns is given. They are the same in every fold."""
        earlier = replace(self.recipe, steps=self.recipe.steps[: self.recipe.first_to_learn])
        return earlier.stages(self.raw, self.context)[-1]

    @cached_property
    def _from_learning(self) -> Recipe:
        return replace(self.recipe, steps=self.recipe.steps[self.recipe.first_to_learn :])

    @cached_property
    def yes_no(self) -> np.ndarray:
        """Whether each variable holds only 0 and 1."""
        return traits.yes_no_columns(self.rows)

    def of_used(self, values: np.ndarray) -> np.ndarray:
        return values if len(self.positions) == len(self.used) else values[self.used]

    def in_place(self, results: np.ndarray) -> np.ndarray:
        """Results of the used rows, with NaN opposite the others."""
        if len(results) == len(self.used):
            return results
        placed = np.full((len(self.used), *results.shape[1:]), np.nan)
        placed[self.used] = results
        return placed

    def label(self, position: int) -> str:
        labels = self.table.labels
        return (labels[position] if labels is not None else "") or str(self.table.row_numbers[position])

    def mention(self, position: int) -> str:
        """A row as a sentence names it."""
        place = f"{'column' if self.table.transposed else 'row'} {self.table.row_numbers[position]}"
        labels = self.table.labels
        return f"{labels[position]} ({place})" if labels is not None and labels[position] else place

    @property
    def step_sentences(self) -> list[str]:
        """What each step did, in order."""
        return list(filter(None, (step.describe(self.context) for step in self.recipe.steps)))

    @property
    def notes(self) -> list[str]:
        described = (step.describe(self.context) for step in self.recipe.steps if not step.fills_gaps)
        notes = [*self.table.notes, *filter(None, described)]
        for reason, rows in self.left_out.items():
            positions = np.flatnonzero(rows).tolist()
            notes.append(
                f"Left out {counted(len(positions), 'row')} ({reason}): {listing(positions, 5, name=self.mention)}."
            )
        gaps = 0 if self.filled is None else int(self.filled.sum())
        for step in self.recipe.steps:
            if step.fills_gaps and gaps:
                notes.append(
                    f"Estimated {counted(gaps, 'missing value')} ({gaps / self.rows.size:.1%} of the cells). "
                    f"{step.describe(self.context)} Estimates fit the pattern better than real values would, "
                    "so the leading components look a little stronger and those rows less unusual."
                )
        return notes
