"""How each control limit is set for this table: by the textbook's formula, unless the rows show that it is wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlpca.analysis.monitoring import Distances, Limits, Range, attempt, is_time_series
from xlpca.core import limits, series, tails, validation
from xlpca.core.covariance import Covariance, is_rounding
from xlpca.core.model import Model
from xlpca.core.tails import Sample
from xlpca.errors import Undefined

BETA = "(n−1)²/n · Beta(k/2, (n−k−1)/2)"
FISHER = "k(n+1)(n−1)/(n(n−k)) · F(k, n−k)"
JACKSON = "Jackson and Mudholkar"
OWN_CHI_SQUARE = "a scaled chi-square fitted to the rows' own values"
HELD_OUT_CHI_SQUARE = "a scaled chi-square fitted to cross-validated values"
OWN_QUANTILE = "from the rows' own values, less any wild ones, as the formula for normal rows does not fit them"
HELD_OUT_QUANTILE = "from cross-validated values, less any wild ones, as the formula for normal rows does not fit them"
AS_FITTED = "the limit for the fitted rows, as cross-validation gave a lower one"

_LONG_TABLE, _ROWS_A_VARIABLE = 10_000, 200
_INFLATED = 1.5  # Times a variable's standard deviation without the wild rows.
_RANGE_IN_SDS, _RANGE_MARGIN = 4, 1.25
_FEW_LEVELS = 7
_LEAST_ROWS_FOR_LEVELS, _ROWS_FOR_A_QUANTILE_OF_LEVELS = 30, 160
_ROWS_SEARCHED_FOR_LEVELS = 200
_COULD_BE_NORMAL = 1.3  # Standard errors of kurtosis.

Limit = tuple[float | Undefined, str]
"""A limit, or why there is none, and how it is found."""


@dataclass(frozen=True, eq=False)
class LimitSetter:
    """Here "own" values are the fitted rows' T² and Q; "held-out" values are what they have under cross-validation."""

    covariance: Covariance
    model: Model
    distances: Distances
    rows_only: bool = False
    """The model's matrix is not that of these rows, as with polychoric correlations, so no formula applies."""

    def of_fitted_rows(self, alpha: float) -> Limits:
        t2, t2_formula = _limit(self._fitted_t2, alpha, BETA)
        q, q_formula = _limit(self._fitted_q, alpha, JACKSON)
        return self._in_time(Limits(t2, q, t2_formula, q_formula))

    def of_new_rows(self, alpha: float) -> Limits:
        if self.rows_only:
            return self.of_fitted_rows(alpha)
        t2, t2_formula = _limit(self._new_t2, alpha, FISHER)
        if self._count < tails.LEAST_ROWS_TO_TEST and not self._has_few_levels:
            t2, t2_formula = _at_least((t2, t2_formula), _limit(self._fitted_t2, alpha, BETA))
        if self._count:
            q, q_formula = _at_least(
                _limit(self._new_q, alpha, HELD_OUT_CHI_SQUARE), _limit(self._fitted_q, alpha, JACKSON)
            )
        else:  # A ready matrix has no rows to cross-validate.
            q, q_formula = _limit(self._fitted_q, alpha, JACKSON)
        return self._in_time(Limits(t2, q, t2_formula, q_formula, q_rounding=self._rounding(), ranges=self._ranges()))

    def _in_time(self, found: Limits) -> Limits:
        lag_one = self._autocorrelation
        return replace(found, autocorrelation=lag_one, wandering=series.wanders(lag_one, self._count))

    def too_far_out(self, alpha: float) -> np.ndarray:
        """Which rows are wild or, if the others could be normal, beyond a limit at alpha / 2n (Bonferroni)."""
        far, found = alpha / (2 * self._count), self._wild.copy()
        if self.rows_only:
            return found
        t2, q = attempt(lambda: self._beta(far)), attempt(lambda: self._far_q(far))
        if not isinstance(t2, Undefined) and self._t2_kurtosis(self._own_t2.up_to(t2)) < _COULD_BE_NORMAL:
            found |= self.distances.t2 > t2
        if not isinstance(q, Undefined) and self._q_kurtosis(self._own_q.up_to(q)) < _COULD_BE_NORMAL:
            found |= self.distances.q > q
        return found

    def _far_q(self, alpha: float) -> float:
        return limits.q_grubbs(self._own_q.values, alpha) if self._is_wide else self._jackson(alpha)

    # The four limits

    def _fitted_t2(self, alpha: float) -> Limit:
        formula = self._beta(alpha)
        if self._count and (self._t2_is_unlike_normal or tails.misses_its_rate(self._own_t2.tame, formula, alpha)):
            return self._from_own_values(self._own_t2.tame, alpha)
        return formula, BETA

    def _new_t2(self, alpha: float) -> Limit:
        formula = self.covariance.divisor_gain * limits.t2_new(self.covariance.known_rows(), self._kept.rank, alpha)
        if not self._count or (self._own_t2.size < tails.LEAST_ROWS_TO_TEST and not self._t2_is_unlike_normal):
            return formula, FISHER
        held_out = attempt(lambda: self._held_out_t2.tame)
        if isinstance(held_out, Undefined):
            return formula, FISHER
        if self._t2_is_unlike_normal or tails.misses_its_rate(held_out, formula, alpha):
            return self._from_held_out_values(held_out, alpha)
        return formula, FISHER

    def _fitted_q(self, alpha: float) -> Limit:
        self._eigenvalues_left_out()
        if not self._count:
            return self._jackson(alpha), JACKSON
        own = self._own_q
        if self._is_wide:
            formula, name = tails.chi_square_limit(own, alpha), OWN_CHI_SQUARE
        else:
            formula, name = self._jackson(alpha), JACKSON
        if self._q_is_unlike_normal or tails.misses_its_rate(own, formula, alpha):
            return self._from_own_values(self._tame_q, alpha)
        return formula, name

    def _new_q(self, alpha: float) -> Limit:
        self._eigenvalues_left_out()
        held_out = self._held_out_q.tame
        formula = tails.chi_square_limit(held_out, alpha)
        if self._q_is_unlike_normal or tails.misses_its_rate(held_out, formula, alpha):
            return self._from_held_out_values(held_out, alpha)
        return formula, HELD_OUT_CHI_SQUARE

    def _from_own_values(self, sample: Sample, alpha: float) -> Limit:
        if self._is_too_few_for_a_quantile(sample):
            return tails.chi_square_limit(sample, alpha), OWN_CHI_SQUARE
        return tails.quantile_limit(sample, alpha), OWN_QUANTILE

    def _from_held_out_values(self, sample: Sample, alpha: float) -> Limit:
        if self._is_too_few_for_a_quantile(sample):
            return tails.chi_square_limit(sample, alpha), HELD_OUT_CHI_SQUARE
        return tails.quantile_limit(sample, alpha), HELD_OUT_QUANTILE

    def _is_too_few_for_a_quantile(self, sample: Sample) -> bool:
        """Answers on a short scale need more, as the curve that extends a quantile has a longer tail than theirs."""
        return sample.size < (_ROWS_FOR_A_QUANTILE_OF_LEVELS if self._has_few_levels else tails.LEAST_ROWS_TO_TEST)

    def _beta(self, alpha: float) -> float:
        return self.covariance.divisor_gain * limits.t2_fitted(self.covariance.known_rows(), self._kept.rank, alpha)

    def _jackson(self, alpha: float) -> float:
        seen = np.average(self._shares_seen, weights=self._weights) if self._count else 1.0
        return limits.q_jackson_mudholkar(self._eigenvalues_left_out() * self.covariance.divisor_gain / seen, alpha)

    # What the rows say

    @cached_property
    def _t2_is_unlike_normal(self) -> bool:
        """Wild rows cannot move the formula for T², but they can take so much of the variance that the rest shrink."""
        own = self._own_t2
        if self.rows_only or self._has_few_levels:
            return True
        if own.size < tails.LEAST_ROWS_TO_TEST:
            return self._t2_kurtosis(own.tame) > tails.SIGNIFICANT
        return own.tame.mean < 0.95 * own.mean or abs(self._t2_kurtosis(own.tame)) > tails.SIGNIFICANT

    @cached_property
    def _q_is_unlike_normal(self) -> bool:
        own = self._own_q
        return (
            self.rows_only
            or self._has_few_levels
            or bool(self._wild.any())
            or abs(self._q_kurtosis(own)) > tails.SIGNIFICANT
        )

    @cached_property
    def _has_few_levels(self) -> bool:
        """Answers on a short scale, and yes or no, are not normal, whatever a test on few rows may fail to show."""
        if self._count < _LEAST_ROWS_FOR_LEVELS:
            return False
        in_order = np.sort(self.distances.data.rows[:: 1 + self._count // _ROWS_SEARCHED_FOR_LEVELS], axis=0)
        return bool(np.count_nonzero(np.diff(in_order, axis=0), axis=0).max() < _FEW_LEVELS)

    def _t2_kurtosis(self, sample: Sample) -> float:
        rows, components = self.covariance.known_rows(), self._kept.rank
        return tails.excess_kurtosis(sample, components, 2 / components * (rows - components - 1) / (rows + 1))

    def _q_kurtosis(self, sample: Sample) -> float:
        shares = self._eigenvalues_left_out() / self._eigenvalues_left_out().sum()
        concentration = float(shares @ shares)
        # Sampling spreads the eigenvalues, which adds 1 / (n − 1) to the sum of their squared shares.
        of_normal = 2 * (concentration - 1 / (self.covariance.known_rows() - 1))
        return tails.excess_kurtosis(sample, 1 / concentration, of_normal)

    @cached_property
    def _own_t2(self) -> Sample:
        return tails.sample_of(self.distances.t2, self._weights)

    @cached_property
    def _own_q(self) -> Sample:
        return self._as_if_complete(self.distances.q, slice(None))

    @cached_property
    def _tame_q(self) -> Sample:
        """A row that is wild by T² is left out too: its Q can be large without standing out."""
        if not self._wild.any():
            return self._own_q
        tame = np.flatnonzero(~self._wild)
        return self._as_if_complete(self.distances.q[tame], tame)

    @cached_property
    def _held_out_t2(self) -> Sample:
        if self._is_long:
            return self._own_t2
        weights = None if self._weights is None else self._weights[self._held_out.rows]
        return tails.sample_of(self._held_out.t2 * self.covariance.divisor_gain, weights)

    @cached_property
    def _held_out_q(self) -> Sample:
        if self._is_long:
            return self._own_q
        gain = self.covariance.divisor_gain if self._kept.method == "cor" else 1
        return self._as_if_complete(self._held_out.q * gain, self._held_out.rows)

    @cached_property
    def _held_out(self) -> validation.HeldOut:
        rows, order = self.distances.data.rows, self._time_order
        limits.need_rows(self._count, self._kept.count, self._kept.count + 3)
        folds = validation.dealt_folds(rows, self.distances.q) if order is None else validation.contiguous_folds(order)
        # The real model has its wild rows, so every fold's model must have them too, to measure on the same scale.
        tame_folds = [tame for fold in folds if len(tame := fold[~self._wild[fold]])]
        data = self.distances.data
        prepare = data.fold if data.learns_from_rows else None
        return validation.cross_validate(
            rows, self._weights, self._kept, tame_folds, not self._autocorrelation, prepare
        )

    @property
    def _is_long(self) -> bool:
        """Whether there are so many independent rows that leaving one out changes nothing."""
        enough = max(_LONG_TABLE, _ROWS_A_VARIABLE * self.model.dimensions)
        return self.covariance.known_rows() >= enough and not self._autocorrelation

    @cached_property
    def _autocorrelation(self) -> float:
        if not self._count or self._time_order is None:
            return 0.0
        return series.autocorrelation(self.distances.data.rows, self._time_order[~self._wild[self._time_order]])

    @cached_property
    def _wild(self) -> np.ndarray:
        """Whether each row is a gross outlier, by T² or by Q."""
        wild = self.distances.t2 > self._own_t2.largest_tame
        if not isinstance(own_q := attempt(lambda: self._own_q), Undefined):
            wild |= self.distances.q > own_q.largest_tame * np.where(self._shares_seen > 0, self._shares_seen, np.inf)
        return wild

    def _ranges(self) -> tuple[Range, ...]:
        """A wild value inflates its variable's SD, and T² and Q are then deaf to that variable. So it gets a range."""
        if not self._count or not self._wild.any():
            return ()
        rows, means, sds = self.distances.data.rows, self._kept.means, self._kept.sds
        shares = np.full(self._count, 1.0) if self._weights is None else self._weights
        from_wild = shares[self._wild] @ (rows[self._wild] - means) ** 2 / shares.sum()
        ranges = []
        for variable in np.flatnonzero(from_wild > sds**2 * (1 - 1 / _INFLATED**2)).tolist():
            tame = rows[~self._wild, variable]
            mean, least = float(tame.mean()), _RANGE_IN_SDS * float(tame.std())
            below, above = (max(least, _RANGE_MARGIN * float(end)) for end in (mean - tame.min(), tame.max() - mean))
            if self._kept.varying[variable] and not is_rounding(np.ptp(tame), tame[0]):
                ranges.append(Range(variable, mean - below, mean + above))
        return tuple(ranges)

    # The table

    @property
    def _kept(self) -> Model:
        return self.distances.kept

    @property
    def _count(self) -> int:
        return len(self.distances.data.rows)

    @property
    def _is_wide(self) -> bool:
        """With fewer than two rows a variable, Jackson and Mudholkar's limit flags far fewer rows than it should."""
        return self._count < 2 * self.model.dimensions

    @property
    def _weights(self) -> np.ndarray | None:
        return self.distances.data.row_weights

    @cached_property
    def _time_order(self) -> np.ndarray | None:
        return self.distances.data.time_order if is_time_series(self.distances.data) else None

    def _eigenvalues_left_out(self) -> np.ndarray:
        """Raises Undefined if there are none, and so no Q to set a limit on."""
        if self._kept.count >= self.model.rank:
            raise Undefined("the kept components hold all the variation of the fitted rows")
        return self.model.eigenvalues[self._kept.count :]

    def _rounding(self) -> float | None:
        """Where only exact relations are left out, the largest Q of a row that obeys them."""
        if not self.model.rank <= self._kept.count < self.model.count:
            return None
        return float(self.model.variances @ (1e-7 + 100 * self.covariance.noise) ** 2)

    @cached_property
    def _shares_seen(self) -> np.ndarray:
        """An estimated cell leaves no residual, so a row with gaps shows only this share of its Q."""
        self._eigenvalues_left_out()
        data, free = self.distances.data, self.model.dimensions - self._kept.count
        if data.filled is None:
            return np.ones(self._count)
        shares = np.maximum(1 - data.of_used(data.filled)[:, self.model.varying].sum(axis=1) / free, 0)
        if np.count_nonzero(shares) < 2:
            raise Undefined("too few rows have more known values than there are components")
        return shares

    def _as_if_complete(self, q: np.ndarray, rows: np.ndarray | slice) -> Sample:
        shares = self._shares_seen[rows]
        seen = shares > 0
        return tails.sample_of(q[seen] / shares[seen], None if self._weights is None else self._weights[rows][seen])


def _limit(find: Callable[[float], Limit], alpha: float, usual_formula: str) -> Limit:
    found = attempt(lambda: find(alpha))
    return (found, usual_formula) if isinstance(found, Undefined) else found


def _at_least(new: Limit, fitted: Limit) -> Limit:
    """A model suits its own rows best, so a lower limit for new rows is an accident of which rows were called wild."""
    if isinstance(new[0], Undefined) or isinstance(fitted[0], Undefined) or new[0] >= fitted[0]:
        return new
    return fitted[0], AS_FITTED
