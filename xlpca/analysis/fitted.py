"""The analysis of one table. A result is worked out when first asked for, so a formula pays only for its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

import numpy as np

from xlpca.analysis import intervals, keeping, prediction, prepare, traits
from xlpca.analysis.cross_validation import CrossValidation, cross_validate
from xlpca.analysis.intervals import Intervals
from xlpca.analysis.limit_setting import LimitSetter
from xlpca.analysis.monitoring import Distances, Limits, Verdicts, attempt
from xlpca.analysis.prediction import Predictions, Predictor
from xlpca.analysis.prepared import Prepared
from xlpca.analysis.scoring import SavedModel, component_names, quantile_classes
from xlpca.core import adequacy, basis, covariance, limits, quantiles, retention, rotation
from xlpca.core.adequacy import KMO, ChiSquareTest
from xlpca.core.covariance import Covariance
from xlpca.core.fit import fit, outline_on_covariances
from xlpca.core.model import Method, Model, reciprocal
from xlpca.core.rotation import Rotation
from xlpca.errors import PCAError, Undefined, counted, listing
from xlpca.options import Options

if TYPE_CHECKING:
    from xlpca.analysis.rolling import Windows

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MOST_COMPARED = 10
"""The components whose eigenvalues on covariances and on correlations are shown side by side."""
_LEAST_SHOWN = 3
_OUTLINED_ABOVE = 1_000
"""Variables. Up to here a report has working sheets, which need the whole of both fits anyway."""
_ADJUSTED = Undefined("R had to be made positive definite")


@dataclass(frozen=True, eq=False)
class Analysis:
    options: Options
    data: Prepared
    covariance: Covariance
    method: Method
    """The one that rotation, rows, limits and the saved model rest on."""
    anchor: int | None
    notes_on_matrix: Sequence[str] = ()
    matrix_was_adjusted: bool = False
    """To make it positive definite, which leaves the tests of R without meaning."""

    @cached_property
    def results(self) -> dict[object, object]:
        """What `remembered` keeps."""
        return {}

    @property
    def names(self) -> tuple[str, ...]:
        return self.data.names

    @property
    def from_matrix(self) -> bool:
        return self.options.method == "matrix"

    @cached_property
    def cov(self) -> Model:
        return fit(self.covariance, "cov", self.anchor)

    @cached_property
    def cor(self) -> Model:
        return fit(self.covariance, "cor", self.anchor)

    @property
    def model(self) -> Model:
        return self.cov if self.method == "cov" else self.cor

    @property
    def only_correlations(self) -> bool:
        """A matrix of correlations, ready or polychoric, says nothing of the covariances."""
        return (self.from_matrix and self.method == "cor") or self.options.correlation == "polychoric"

    @property
    def models(self) -> tuple[Model, ...]:
        return (self.cor,) if self.only_correlations else (self.cov, self.cor)

    @cached_property
    def cov_outline(self) -> Model:
        """`cov` or, where all of it would take long, its first few components."""
        if self.method == "cov" or len(self.names) <= _OUTLINED_ABOVE:
            return self.cov
        return outline_on_covariances(self.covariance, min(self.shown.count, MOST_COMPARED)) or self.cov

    @property
    def compared(self) -> tuple[Model, ...]:
        """`models`, as far as setting them side by side needs."""
        return (self.cor,) if self.only_correlations else (self.cov_outline, self.cor)

    def matrix(self, model: Model) -> np.ndarray:
        return covariance.matrix_of(self.covariance, model.method == "cor")

    @property
    def first_components_agree(self) -> bool:
        """Whether the PC1 scores of the two methods are correlated beyond 0.95."""
        on_cov, on_cor = (model.first(1).scaled_vectors("w")[:, 0] for model in (self.cov_outline, self.cor))
        root = self.covariance.root
        return bool(abs((root @ on_cov) @ (root @ (on_cor * reciprocal(self.covariance.sds)))) > 0.95)

    @property
    def rows(self) -> float:
        """The effective n."""
        return self.covariance.known_rows()

    # How many components

    def keep_of(self, model: Model) -> int:
        asked = self.options.keep
        if asked is None and self.data.response is not None and model is self.model:
            return retention.whole(model, self.cross_validation.fewest_as_good_as_the_best)
        if asked is None:
            return keeping.default_keep(self, model)
        if asked > self.model.count:
            raise PCAError(f"{asked:g} components were asked for, but this data has only {self.model.count}.")
        return retention.asked(model, asked)

    @cached_property
    def keep(self) -> int:
        return self.keep_of(self.model)

    @cached_property
    def kept(self) -> Model:
        return self.model.first(self.keep)

    @property
    def requested(self) -> Model:
        """All the components, unless the user said how many."""
        return self.model if self.options.keep is None else self.kept

    @property
    def plotted(self) -> tuple[int, ...]:
        """The components on the plots' axes, from 0. Only one where there is no second."""
        if self.options.plot == (1, 2):
            return (0, 1)[: self.model.count]
        if max(self.options.plot) > self.model.count:
            raise PCAError(f"plot names PC{max(self.options.plot)}, but this data has only {self.model.count}.")
        return tuple(number - 1 for number in self.options.plot)

    @property
    def shown(self) -> Model:
        """The components that tables list."""
        return self.model.first(max(self.keep, _LEAST_SHOWN, max(self.plotted) + 1))

    # Tests

    @cached_property
    def kmo(self) -> KMO | Undefined:
        return _ADJUSTED if self.matrix_was_adjusted else attempt(lambda: adequacy.kmo(self.cor))

    @property
    def sphericity(self) -> ChiSquareTest | Undefined:
        return _ADJUSTED if self.matrix_was_adjusted else attempt(lambda: adequacy.sphericity(self.cor, self.rows))

    def equal_remaining(self, model: Model, kept: int) -> ChiSquareTest | Undefined:
        if self.matrix_was_adjusted:
            return _ADJUSTED
        return attempt(lambda: adequacy.equal_remaining(model, self.rows, kept))

    # Scores and loadings

    @cached_property
    def rotation(self) -> Rotation | None:
        if self.options.rotate == "none":
            return None
        return rotation.rotate(self.kept, self.options.rotate, self.anchor)

    def score_weights(self, model: Model) -> np.ndarray:
        """What turns centred rows into scores as the options want them. A rotation settles how many."""
        if self.rotation is not None:
            return self.rotation.score_weights
        return model.scaled_vectors("w" if self.options.scores == "unit" else "u")

    def component_correlations(self, count: int) -> np.ndarray:
        return np.eye(count) if self.rotation is None else self.rotation.correlations

    def score_names(self, count: int) -> list[str]:
        return component_names(count, self.options.rotate != "none")

    def project(self, weights: np.ndarray) -> np.ndarray:
        return Distances(self.model, self.data).project(weights)

    @cached_property
    def pc1_scores(self) -> np.ndarray:
        """Unrotated and unscaled."""
        return self.project(self.model.first(1).eigenvectors[:, 0])

    def row_contributions(self, model: Model, rows: Prepared) -> np.ndarray:
        """Each row's percent of each component's variance. Those of the fitted rows total 100."""
        if rows is not self.data:
            raise PCAError("New rows did not shape the components, so they make no contribution to them.")
        weights = self.data.row_weights
        squares = self.project(model.scaled_vectors("w")) ** 2 * (1 if weights is None else weights[:, None])
        return 100 * squares * reciprocal(squares.sum(axis=0))

    # Rows and their limits

    @cached_property
    def distances(self) -> Distances:
        return Distances(self.kept, self.data, exact=self.keep >= self.model.rank)

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.distances, self.fitted_limits)

    @cached_property
    def fitted_limits(self) -> Limits:
        return self.limit_setter.of_fitted_rows(self.options.alpha)

    @cached_property
    def new_limits(self) -> Limits:
        return self.limit_setter.of_new_rows(self.options.alpha)

    @cached_property
    def limit_setter(self) -> LimitSetter:
        return LimitSetter(
            self.covariance, self.model, self.distances, rows_only=self.options.correlation == "polychoric"
        )

    @property
    def ellipse_t2(self) -> float | Undefined:
        """The T² on the score ellipse, whose semi-axes are the roots of this times the eigenvalues."""
        if len(self.plotted) < 2:
            return Undefined("there is only one component")
        return attempt(lambda: self.covariance.divisor_gain * limits.t2_fitted(self.rows, 2, self.options.alpha))

    def ellipse(self, variances: np.ndarray) -> np.ndarray:
        """Around a pair of uncorrelated scores that have these variances."""
        if isinstance(t2 := self.ellipse_t2, Undefined):
            raise Undefined(f"The ellipse is not defined: {t2}.")
        return limits.unit_circle() * np.sqrt(t2 * variances)

    # The further analyses

    @cached_property
    def cuts(self) -> np.ndarray | None:
        """The scores on PC1 that part the quantile classes."""
        if (count := self.options.quantiles) is None:
            return None
        scores, weights = self.pc1_scores, self.data.row_weights
        if len(scores) < count:
            raise PCAError(f"{len(scores):,} rows cannot be cut into {count} classes.")
        return quantiles.cut_points(scores, np.ones(len(scores)) if weights is None else weights, count)

    @property
    def quantile(self) -> np.ndarray | None:
        """The class of each row of the table."""
        return None if self.cuts is None else quantile_classes(self.kept, self.data, self.cuts)

    @cached_property
    def cross_validation(self) -> CrossValidation:
        """Of the prediction, so there must be a response."""
        return cross_validate(self.data, self.model, at_least=0 if self.options.keep is None else self.keep)

    @cached_property
    def predictor(self) -> Predictor | None:
        return None if self.data.response is None else prediction.learn(self.data, self.kept, self.cross_validation)

    @cached_property
    def predictions(self) -> Predictions | None:
        """Rows whose response was not measured took no part in the fit, so they are judged as new rows are."""
        if self.predictor is None:
            return None
        unmeasured = Verdicts(Distances(self.kept, prepare.unmeasured_rows(self.data, self.kept)), self.new_limits)
        return prediction.predict(self.predictor, self.verdicts, unmeasured)

    @cached_property
    def intervals(self) -> Intervals | None:
        return None if self.options.bootstrap is None else intervals.intervals(self)

    @cached_property
    def windows(self) -> "Windows":
        from xlpca.analysis import rolling  # It imports this module.

        return rolling.windows(self)

    @cached_property
    def saved(self) -> SavedModel:
        return SavedModel(
            recipe=self.data.recipe,
            kept=self.kept,
            score_weights=self.score_weights(self.kept),
            limits=self.new_limits,
            options=self.options,
            source=self.data.table.source,
            from_matrix=self.from_matrix,
            cuts=self.cuts,
            predictor=self.predictor,
        )

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed, and what is special about this data."""
        notes = [*self.data.notes, *self.notes_on_matrix]
        if constant := [name for name, sd in zip(self.names, self.covariance.sds, strict=True) if not sd]:
            verb = "is constant, and has" if len(constant) == 1 else "are constant, and have"
            notes.append(f"{listing(constant)} {verb} no weight in any component.")
        if self.data.weights is not None:
            notes.append(f"Rows are weighted by {self.data.weight_name}; tests use the effective n, {self.rows:,.1f}.")
        if self.options.divisor == "n":
            notes.append("Variances are divided by n, not n − 1.")
        nulls = self.model.count - self.model.rank
        # Steps such as clr and SNV give every row the same total, so one null component is only to be expected.
        is_expected = nulls == 1 and self.data.recipe.transforms and traits.have_one_total(self.data.rows)
        if nulls and not is_expected:
            notes.append(
                f"The variance of the last {counted(nulls, 'component').removeprefix('1 ')} is exactly 0: "
                "some variables are exact combinations of others, or some rows are."
            )
        ties = basis.ties(self.model.eigenvalues[: self.model.rank])
        if any(tie.start < self.keep < tie.stop for tie in ties):
            notes.append("The number kept splits tied components, so T² and Q depend on an arbitrary choice.")
        return notes + describe_ties(self.model)


def remembered(
    work: Callable[Concatenate[Analysis, Arguments], Result],
) -> Callable[Concatenate[Analysis, Arguments], Result]:
    """For a result that is declared in another module, and that the Summary, a sheet and the JSON all ask for."""

    @wraps(work)
    def once(analysis: Analysis, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        key = work.__module__, work.__name__, arguments, *keywords.items()
        if key not in analysis.results:
            analysis.results[key] = work(analysis, *arguments, **keywords)
        return cast(Result, analysis.results[key])

    return once


def describe_ties(model: Model) -> list[str]:
    return [
        f"PC{tie.start + 1} {'and' if len(tie) == 2 else 'to'} PC{tie.stop} are tied, with equal eigenvalues, "
        "so their directions are not unique: those shown are one choice among many."
        for tie in basis.ties(model.eigenvalues[: model.rank])[:3]
    ]
