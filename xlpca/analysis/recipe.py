"""The recipe: the one record of how a table becomes the numbers that are fitted.

Fitting, new rows, cross-validation, rolling windows, the saved model and the Set-up sheet all use it.
"""

from dataclasses import dataclass

import numpy as np

from xlpca.analysis.steps import Context, Step
from xlpca.table import Schema


@dataclass(frozen=True, eq=False)
class Recipe:
    schema: Schema
    """Each column's role, and how the cells were read."""
    steps: tuple[Step, ...] = ()
    """Fitted, and in order."""

    @property
    def transforms(self) -> tuple[Step, ...]:
        """The steps that change known values."""
        return tuple(step for step in self.steps if step.changes_known_values)

    @property
    def suits_covariances(self) -> bool:
        return any(step.suits_covariances for step in self.steps)

    @property
    def gives_changes(self) -> bool:
        return any(step.gives_changes for step in self.steps)

    @property
    def is_for_spectra(self) -> bool:
        return any(step.is_for_spectra for step in self.steps)

    @property
    def first_to_learn(self) -> int:
        """How many steps come before any that learns from the rows."""
        return next((number for number, step in enumerate(self.steps) if step.learned), len(self.steps))

    def stages(self, values: np.ndarray, context: Context) -> list[np.ndarray]:
        """The values before each step, and after the last."""
        stages = [values]
        for step in self.steps:
            stages.append(step.apply(stages[-1], context))
        return stages

    @property
    def first_undoable(self) -> int:
        """The earliest stage that results can be taken back to. It is 0, the data's own units, if all can be undone."""
        return max((number for number, step in enumerate(self.steps, 1) if not step.can_be_undone), default=0)

    def undo(self, prepared: np.ndarray, stages: list[np.ndarray]) -> np.ndarray:
        """Back to the stage `first_undoable`. `stages` are those of the same rows."""
        for position in reversed(range(self.first_undoable, len(self.steps))):
            prepared = self.steps[position].undo(prepared, stages[position])
        return prepared

    def refit_and_apply(
        self,
        values: np.ndarray,
        context: Context,
        training: np.ndarray | slice,
        weights: np.ndarray | None,
        gaps_too: bool,
    ) -> np.ndarray:
        """All the values, put through the steps as the `training` rows alone would teach them."""
        for step in self.steps:
            if step.learned and (gaps_too or not step.fills_gaps):
                step = step.fit(values[training], None if weights is None else weights[training])
            values = step.apply(values, context)
        return values
