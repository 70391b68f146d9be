"""Covariances or correlations: what the choice does to this data, and which preparation would suit it better."""

from xlpca.analysis import ordered_scale, traits
from xlpca.analysis.fitted import Analysis, remembered
from xlpca.analysis.phrases import METHODS, basis_of, percent
from xlpca.errors import listing

_ALIKE = 2  # The largest standard deviation over the smallest.


def which_method(analysis: Analysis) -> str:
    if analysis.options.correlation == "spearman" and analysis.method == "cor":
        return "You asked for Spearman correlations. Ranks have no units, so their covariances would tell you no more."
    if analysis.only_correlations and not analysis.from_matrix:
        return f"You asked for {basis_of(analysis.method, analysis.options)}, so there is no PCA on covariances."
    if analysis.only_correlations:
        return "A correlation matrix holds no variances, so only the PCA on correlations can be done."
    rest_on = f"The findings above, and the saved model, rest on {METHODS[analysis.method]}."
    return f"{rest_on} {_what_differs(analysis)} {_advice(analysis)}".strip()


@remembered
def better_preparation(analysis: Analysis) -> str:
    """Advice for compositions and counts of species that are analysed as they stand, or ""."""
    rows = analysis.data.rows
    if analysis.data.recipe.transforms:
        return ""
    if (composition := traits.composition(rows)) is not None:
        return _advice_on_parts(analysis, composition)
    if traits.look_like_species_counts(rows):
        return (
            "The values are whole numbers with many zeros. If they are counts of species or the like, use "
            "transform=hellinger: as they stand, two rows can look alike although they have nothing in common."
        )
    return ""


def _advice_on_parts(analysis: Analysis, composition: traits.Composition) -> str:
    if len(composition.parts) == len(analysis.names):
        subject, action = "The variables", "use"
    else:
        subject = listing([analysis.names[column] for column in composition.parts], 8)
        action = "analyse the parts alone, with"
    if analysis.data.rows[:, composition.parts].min() > 0:
        remedy = f"Log-ratios are made for such data: {action} transform=clr."
    else:
        remedy = f"Zeros rule out log-ratios, so {action} transform=hellinger, which is made for shares."
    return (
        f"{subject} add up to about {composition.whole:,} in each row, so they are parts of a whole. One part can rise "
        f"only if others fall, which by itself makes them correlated. {remedy}"
    )


def scale_on_correlations(analysis: Analysis) -> str:
    """A word on curves that were put on correlations only because that is the default, or ""."""
    by_default = analysis.options.method is None and analysis.options.correlation == "pearson"
    if not by_default or analysis.method == "cov" or not _is_along_a_scale(analysis):
        return ""
    return (
        "The variables lie along one scale, and were analysed on correlations. If they share one unit, as yields "
        "and spectra do, covariances suit them and keep the components in that unit: use method=cov."
    )


def _is_along_a_scale(analysis: Analysis) -> bool:
    return analysis.data.recipe.is_for_spectra or ordered_scale.of_names(analysis.names) is not None


def _what_differs(analysis: Analysis) -> str:
    found, names = traits.imbalance(analysis.cov_outline), analysis.names
    agree = analysis.first_components_agree
    if found.ratio < _ALIKE:
        outcome = "and the two PC1s agree, so the choice matters little" if agree else "yet the two PC1s differ"
        return f"The standard deviations are alike (the largest is {found.ratio:.2f} times the smallest), {outcome}."
    if found.takes_over:
        effect = (
            f"It holds {percent(found.share)} of the total variance, "
            "and on covariances PC1 is little more than that column"
        )
    else:
        effect = "On covariances the widest columns have the most say"
    return (
        f"The standard deviation of {names[found.widest]} is {_times(found.ratio)} times that of "
        f"{names[found.narrowest]}. {effect}; on correlations every variable has the same say."
    )


def _times(ratio: float) -> str:
    if ratio < 10:
        return f"{ratio:.1f}"
    return f"{ratio:,.0f}" if ratio < 1e9 else "over a billion"


def _advice(analysis: Analysis) -> str:
    if analysis.data.recipe.suits_covariances:
        return "Covariances suit the transform, which has set each variable's scale: correlations undo that."
    if better_preparation(analysis):
        return 'Neither may suit these values as they stand: see "Check these".'
    if _is_along_a_scale(analysis):
        return "Covariances suit variables that measure one thing, in one unit, along a scale."
    if traits.imbalance(analysis.cov_outline).ratio < _ALIKE and analysis.first_components_agree:
        return ""
    return "Choose covariances only if all the variables are in one unit, and those that vary more should count more."
