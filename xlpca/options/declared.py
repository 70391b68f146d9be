"""The options, each with its scope, its kind of value and its help."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Literal

from xlpca.errors import Answer, OptionError
from xlpca.options import kinds
from xlpca.options.kinds import COLUMN, COLUMNS, FLAG, Kind, choice, items, whole_number

Scope = Literal["file", "reading", "roles", "model", "report", "paths", "cells"]
"""What an option steers: finding cells in a file, reading them, what each column is for, the analysis, the report,
other files to read or write, or a formula's result."""

Given = Mapping[str, object] | Iterable[tuple[str, object]]

FEWEST_RESAMPLES = 50
_NEED_ROWS = (
    *("missing", "drop", "trim", "weights", "divisor", "transform", "supplementary", "group", "residuals"),
    *("categories", "answers", "correlation", "predict", "quantiles", "window", "bootstrap"),
)


def _option(scope: Scope, kind: Kind, help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"scope": scope, "kind": kind, "help": help})


@dataclass(frozen=True)
class Options:
    """None means "not said": the data or another option decides."""

    sheet: str | None = _option(
        "file", kinds.text("a sheet's name", "S"), "The sheet to read. Default: the first visible one with a table."
    )
    range: str | None = _option(
        "file",
        kinds.text("an address, table or name", "A1:D20|TABLE|NAME"),
        "The cells to read: an address, an Excel table or a defined name.",
    )
    encoding: str | None = _option(
        "file", kinds.text("an encoding's name", "NAME"), "A text file's encoding, such as cp1250, if it is misread."
    )
    hidden: str = _option("file", choice("read", "skip"), "Read or skip hidden and filtered-out rows.", "read")

    header: str | None = _option("reading", kinds.YES_NO, "Whether the first row holds headings.")
    transpose: bool = _option("reading", FLAG, "The variables are in rows, not columns.", False)
    decimal: str | None = _option("reading", choice("point", "comma"), "The decimal mark, where 1,234 could be either.")
    dates: str | None = _option(
        "reading", choice("dmy", "mdy"), "Day or month first, where 01/02/2024 could be either."
    )
    dash: str | None = _option("reading", choice("zero", "missing"), "What a lone dash among numbers means.")
    censored: str | None = _option(
        "reading",
        choice("limit", "half", "zero", "missing"),
        "What a reading such as <0.01 counts as: the limit, half of it, zero, or missing.",
    )
    totals: str | None = _option(
        "reading", choice("drop", "keep"), "What to do with rows and columns that sum or average the others."
    )
    missing_codes: tuple[str, ...] = _option(
        "reading",
        items("codes", "99,Age:999"),
        "Your own codes for a missing value: for every column, or for some, as in Q1..Q25:99. "
        "none says that such values are real.",
        (),
    )
    label: str | None = _option("reading", COLUMN, "The column that names the rows.")

    columns: tuple[str, ...] = _option("roles", COLUMNS, "Use just these columns as variables.", ())
    include: tuple[str, ...] = _option("roles", COLUMNS, "Use these columns as variables too.", ())
    exclude: tuple[str, ...] = _option("roles", COLUMNS, "Leave out these columns.", ())
    group: str | None = _option("roles", COLUMN, "The column of groups, to colour the plots and to compare.")
    categories: tuple[str, ...] = _option(
        "roles", COLUMNS, "Analyse these columns of text or codes, or all of them, as 0/1 variables.", ()
    )
    answers: tuple[str, ...] = _option(
        "roles", items("words", "Never,Rarely,Often"), "Number these words 1, 2, 3 wherever they stand.", ()
    )
    weights: str | None = _option("roles", COLUMN, "The column of relative row weights.")
    supplementary: tuple[str, ...] = _option(
        "roles", COLUMNS, "Columns to relate to the components without shaping them.", ()
    )
    predict: str | None = _option("roles", COLUMN, "The column to predict from the components.")
    as_is: bool = _option(
        "roles", FLAG, "Every cell is a measurement: look for no header, labels, totals or ready matrix.", False
    )

    method: str | None = _option(
        "model",
        choice("cor", "cov", "matrix", correlation="cor", corr="cor", covariance="cov"),
        "PCA on correlations (the default), on covariances, or from a ready matrix.",
    )
    keep: float | None = _option(
        "model",
        kinds.COUNT_OR_FRACTION,
        "Components to keep: a count or, below 1, the fraction of the variance to reach.",
    )
    n: int | None = _option("model", whole_number(2), "The number of rows behind a ready matrix.")
    missing: str | None = _option(
        "model",
        choice("drop", "impute", "zero"),
        "Leave out incomplete rows, estimate their gaps, or count gaps as 0. "
        "Default: leave them out, but ask if that is most of the rows.",
    )
    drop: tuple[str, ...] = _option(
        "model",
        items("labels", "LABEL,FIRST..LAST"),
        "Leave these rows out of the fit: their labels, groups, dates or row numbers.",
        (),
    )
    trim: bool = _option("model", FLAG, "Refit without the rows that are too far out for chance.", False)
    divisor: str = _option("model", choice("n-1", "n"), "The divisor of variances.", "n-1")
    transform: tuple[str, ...] = _option(
        "model", kinds.STEPS, "Steps that prepare the values, in the order given, such as log,diff.", ()
    )
    correlation: str = _option(
        "model",
        choice("pearson", "spearman", "polychoric"),
        "The correlations of the values, of their ranks, or of what lies behind answers on a scale.",
        "pearson",
    )
    anchor: str | None = _option("model", COLUMN, "Turn each component so that this variable is positive in it.")
    rotate: str = _option(
        "model",
        choice("none", "varimax", "quartimax", "equamax", "promax", "oblimin"),
        "Rotate the kept components.",
        "none",
    )
    scaling: str = _option(
        "model",
        choice("u", "v", "w"),
        "Vectors of unit length (u), or Jackson's v (times the root of the eigenvalue) or w (divided by it).",
        "u",
    )
    scores: str = _option(
        "model", choice("natural", "unit"), "Scores with the eigenvalues as variances, or variance 1.", "natural"
    )
    alpha: float = _option("model", kinds.ALPHA, "The share of good rows that a limit flags.", 0.05)
    plot: tuple[int, int] = _option("model", kinds.PAIR, "The components to plot.", (1, 2))
    quantiles: int | None = _option(
        "model", whole_number(2, 100), "Cut PC1 into this many classes of equal weight, 1 the lowest."
    )
    window: int | None = _option("model", whole_number(3), "Refit on each run of this many rows, in date order.")
    bootstrap: int | None = _option(
        "model",
        whole_number(FEWEST_RESAMPLES, 100_000),
        "Give intervals for eigenvalues and loadings, from this many resamples.",
    )
    seed: int = _option("model", whole_number(0), "The seed of everything that draws random numbers.", 0)

    residuals: bool = _option("report", FLAG, "Add a sheet of the rebuilt rows and their residuals.", False)
    working: str | None = _option(
        "report",
        choice("full", "matrix"),
        "Whether the working sheets start from the rows or from the matrix. Default: the rows, up to 500,000 cells.",
    )

    setup: str | None = _option(
        "paths",
        kinds.path("a report", "REPORT"),
        "Take roles and options from the Set-up sheet of this report. Options given beside it win.",
    )
    figures: str | None = _option(
        "paths", kinds.path("a folder", "FOLDER"), "Also write each chart to this folder, as PNG and SVG."
    )

    show: str = _option(
        "cells",
        choice("loadings", "structure", "cos2", "contributions", "communalities", "coefficients", "lower", "upper"),
        "What PCA_LOADINGS gives: loadings, the structure matrix, its squares, each variable's percent of a "
        "component, communalities, the coefficients of a prediction, or an end of the loadings' bootstrap intervals.",
        "loadings",
    )
    labels: bool = _option("cells", FLAG, "Add headings and names to the result.", False)
    of: str = _option(
        "cells",
        choice("t2", "q", "pc"),
        "What PCA_CONTRIB shares out: a row's T², its Q, or each component's variance over the rows.",
        "t2",
    )

    roles: tuple[tuple[str, str], ...] = ()
    """Each column's name and role on a Set-up sheet. They overrule the reading rules, and yield to the options."""
    usual_decimal: str | None = None
    usual_dates: str | None = None
    """What was worked out in the run that a Set-up sheet records. They hold where the cells leave it open."""
    told: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The options that the user gave, even at their default values, as transpose=no may be."""

    def __post_init__(self) -> None:
        if self.method == "matrix":
            for name in _NEED_ROWS:
                if getattr(self, name) != DECLARED[name].default and (name, self.missing) != ("missing", "drop"):
                    raise OptionError(f"The option {name} works on rows of data, and a ready matrix has none.")
        elif self.n is not None:
            raise OptionError("The option n is for a ready matrix; with rows of data, they are counted.")
        if self.correlation != "pearson" and self.method == "cov":
            raise OptionError(f"correlation={self.correlation} gives correlations, so it does not go with method=cov.")
        if self.correlation != "pearson" and self.window is not None:
            raise OptionError(f"Rolling windows use Pearson's correlations, so not correlation={self.correlation}.")

    @staticmethod
    def given(values: Given) -> "Options":
        """Checks values as a user gave them, typed or as text. None leaves an option at its default."""
        return _DEFAULTS.plus(values)

    @staticmethod
    def from_text(text: str, method: object = None, keep: object = None) -> "Options":
        """Reads formula text such as "labels; rotate=varimax". `method` and `keep` overrule it."""
        return Options.given([*_pairs_in(text), ("method", method), ("keep", keep)])

    def plus(self, values: Given) -> "Options":
        """With these options too. A list gains the new items, and any other option takes the new value."""
        checked: dict[str, Any] = {}
        for spelling, value in values.items() if isinstance(values, Mapping) else values:
            name = _declared_name(spelling)
            if value is None:
                continue
            parsed = _parsed(name, value)
            if DECLARED[name].metadata["kind"].adds_up:
                earlier = checked.get(name, getattr(self, name))
                parsed = (*earlier, *(item for item in parsed if item not in earlier))
            checked[name] = parsed
        return replace(self, **checked, told=self.told.union(checked))

    def answered(self, *answers: Answer) -> "Options":
        return self.plus(pair for answer in answers for pair in answer.options.items())

    def spelled(self) -> dict[str, str]:
        """Each option that was given or is not at its default, as text that `given` reads back."""
        values = {name: getattr(self, name) for name in DECLARED}
        return {
            name: DECLARED[name].metadata["kind"].spell(value)
            for name, value in values.items()
            if value not in (None, ()) and (name in self.told or value != DECLARED[name].default)
        }

    def without(self, *scopes: Scope) -> "Options":
        defaults = {name: getattr(_DEFAULTS, name) for name in names_in(*scopes)}
        return replace(self, **defaults, told=self.told.difference(defaults))

    def refuse(self, *scopes: Scope, because: str) -> None:
        """An option that cannot apply is never ignored. `because` ends the sentence that says so."""
        for name in names_in(*scopes):
            if name in self.told or getattr(self, name) != DECLARED[name].default:
                raise OptionError(f"The option {name} does not apply here, as {because}.")


DECLARED = {option.name: option for option in fields(Options) if option.metadata}
_DEFAULTS = Options()


@lru_cache
def names_in(*scopes: Scope) -> tuple[str, ...]:
    return tuple(name for name, option in DECLARED.items() if option.metadata["scope"] in scopes)


def _declared_name(spelling: str) -> str:
    name = re.sub(r"[\s-]+", "_", spelling.strip().lower())
    if name not in DECLARED:
        close = get_close_matches(name, DECLARED, 1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise OptionError(f'"{spelling}" is not an option.{hint} The options: {", ".join(DECLARED)}.')
    return name


def _parsed(name: str, value: object) -> Any:
    kind = DECLARED[name].metadata["kind"]
    try:
        return kind.parse(value)
    except ValueError:
        raise OptionError(f'{name} cannot be "{value}". It takes {kind.allowed}.') from None


def _pairs_in(text: str) -> Iterable[tuple[str, object]]:
    # A semicolon ends an option, except inside quotes that open a value or an item of a list.
    for part in re.findall(r'(?:[=,]\s*"(?:[^"]|"")*"|[^;])+', text):
        if not part.strip():
            continue
        spelling, equals, value = part.partition("=")
        name = _declared_name(spelling.strip())
        kind = DECLARED[name].metadata["kind"]
        if not equals and kind is not FLAG:
            raise OptionError(f"{name} needs a value after =. It takes {kind.allowed}.")
        yield name, value.strip() if equals else True
