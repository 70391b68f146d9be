"""What words suggest. A word may confirm what the numbers show, and never overrules them. Where a word is not known
here, the reader asks, so these lists need not be complete."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from xlpca.table.numerals import tidy


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


YEARS = _set("year yr annee jahr ano anno jaar")
MONTHS = _set("month mois monat mes")
QUARTERS = _set("quarter qtr")
WEEKS = _set("week wk")
DAYS = _set("day jour dia")
DATES = _set("date dates datum fecha datetime timestamp")
TIMES = YEARS | MONTHS | QUARTERS | WEEKS | DAYS | DATES | _set("time period")
_NUMBER_WORDS = _set("no nr num number code")
CLASSES = _set("group class label treatment species")
_NUMBERED = (
    _NUMBER_WORDS
    | CLASSES
    | _set(
        "id index idx order obs observation sample batch plot lot case subject participant patient respondent specimen "
        "wafer record row serial name site station run trial replicate rep individual subgroup quadrat transect "
        "item part customer account employee student block session"
    )
)
_IDENTIFIER = re.compile(
    r"No\.|no\.|NO\.|[Nn][°º]|№|#|Unnamed: \d+|\.\.\.1"
    r"|(?i:u?id|identifier|nr\.?|row ?names?|zip|(?:zip|post|postal)[ _]?code|s[lr]?[. ]+no\.?)"
)

_STATISTICS = {
    "sum": "total totals subtotal sum sums somme totaux summe gesamt gesamtergebnis insgesamt totale totaal suma soma "
    "summa razem итого всего сумма 合计 合計 总计 합계 σ ∑",
    "mean": "mean means average averages avg moyenne mittelwert durchschnitt media promedio gemiddelde среднее 平均",
    "sd": "sd std stdev stddev stdevp stdevs deviation ecart standardabweichung stabw desviacion",
    "variance": "variance var varianz",
    "error": "se sem stderr error",
    "cv": "cv rsd",
    "median": "median mediane",
    "min": "min minimum",
    "max": "max maximum",
    "range": "range",
    "count": "count n",
    "benchmark": "usl lsl nominal tolerance tol spec specification limit cpk ppk skew skewness kurtosis",
    # These also name a university and a shop, so they count only where the numbers or the next row bear them out.
    "bound": "ucl lcl target cp",
}
_STATISTIC_OF = {word: name for name, spellings in _STATISTICS.items() for word in spellings.split()}
_FILLERS = _set("grand sub overall all row column col standard st dev type general of the upper lower control value")
SUBTOTAL_STEMS = ("tota", "sum", "somme", "gesamt", "mean", "average", "avg", "moyenne", "mittelwert")

_YES_OR_NO = dict.fromkeys(_set("yes y true oui ja si sí sim"), "yes") | dict.fromkeys(
    _set("no n false non nein nee não"), "no"
)
_UNIT = re.compile(
    r"[(\[{].*[)\]}]|.*[/%‰°²³µμ$€£¥].*|[-–—]"
    r"|(?:[kmcdnu]?(?:m|g|l|s|mol|pa|w|wh|j|v|hz|bar|cal)|ft|in|lbs?|oz|t|ha)\^?[23]?"
    r"|pp[mbt]|h|hrs?|min|sec|y|yrs?|deg ?[cf]?|mmhg|psi|rpm|bpm|usd|eur|gbp|pct|percent|none|a\.?u\.?"
    r"|(?:hour|minute|second|day|week|month|year|count|unit|point)s?"
    r"|continuous|discrete|numeric|number|int(?:eger)?\d*|float\d*|double|string",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[#*†‡©`]+(?!\d)|.*[^\W\d] ?[:=]|(?i:notes?|sources?|exported|generated|printed|page|end of)\b")
_QUANTITY = re.compile(
    r"[-+−~≈]?\d[\d.,]*(?<=\d)(?: ?± ?[\d.,]+|\*+| [^\d\s]{1,8}\d?)|[-+−]?\d*[.,]\d+[^\d\s.,]{1,8}\d?"
    r"|\d+(?:[kmc]?[gml]|°[CF]?)"
)
_CALENDAR = re.compile(r"[\d ](?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Month|Mo\b|Year|Yr|Y$)")
_CAMELS_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+|[#∑]")
_MOST_REMEMBERED = 32_768  # Each rule goes through all the headings in turn, so a wide table's must all fit.

Hint = Literal["identifier", "time", "numbering", ""]


@lru_cache(maxsize=_MOST_REMEMBERED)
def key(text: str) -> str:
    """Text without what may differ between two typings of it."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


@lru_cache(maxsize=_MOST_REMEMBERED)
def words(text: str) -> tuple[str, ...]:
    """In lower case and without accents. CamelCase is taken apart."""
    text = _CAMELS_HUMP.sub(" ", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))
    return tuple(_WORD.findall(text.casefold()))


@lru_cache(maxsize=_MOST_REMEMBERED)
def hint(heading: str) -> Hint:
    """Whether a heading can only be an identifier, or could be a time or a numbering as well as a measurement."""
    parts = words(re.sub(r"[(\[].*", "", heading))
    if not parts:
        return "identifier" if _IDENTIFIER.fullmatch(heading) else ""
    stem = re.sub(r"(?:id|no|nr|num|number|code|#)$", "", "".join(parts))
    numbered = stem != "".join(parts) and stem in _NUMBERED | {"resp", "subj", "user", "person"}
    if numbered or parts[-1] in ("id", "nr") or _IDENTIFIER.fullmatch(heading):
        return "identifier"
    if TIMES.intersection(parts) and (TIMES | _NUMBER_WORDS).issuperset(parts):
        return "time"
    return "numbering" if _NUMBERED.issuperset(parts) or parts[0] == "id" or parts[-1] in ("no", "#") else ""


@lru_cache(maxsize=_MOST_REMEMBERED)
def mentions(heading: str, known: frozenset[str]) -> bool:
    return not known.isdisjoint(words(heading))


class Statistic(NamedTuple):
    name: str = ""
    alone: bool = False
    """Whether the label says nothing else: "Total", not "Total fat"."""


@lru_cache(maxsize=_MOST_REMEMBERED)
def statistic(label: str) -> Statistic:
    """The statistic that a label speaks of, if any."""
    parts = words(label)
    if "".join(parts) in _STATISTIC_OF:
        parts = ("".join(parts),)
    named = [_STATISTIC_OF[part] for part in parts if part in _STATISTIC_OF]
    if not named or len(parts) > 6:
        return Statistic()
    name = next((name for name in ("benchmark", "bound", "error") if name in named), named[0])
    return Statistic(name, alone=all(part in _STATISTIC_OF or part in _FILLERS for part in parts))


def level_key(text: str) -> str:
    """What makes two answers the same. Every way of saying yes gives "yes", and 0.50 gives "0.5"."""
    if re.fullmatch(r"-?\d+[.,]\d+", text):
        return f"{float(text.replace(',', '.')):.15g}"
    # The case of one or two letters may be all that matters, as in the genotypes AA and Aa.
    return _YES_OR_NO.get(key(text), key(text) if len(text) > 2 else text)


def count_quantities(texts: list[str]) -> int:
    """How many are a number with a unit or a mark after it, and no name such as 5 Jan or 10 Year."""
    return sum(not _CALENDAR.search(text) for text in filter(_QUANTITY.fullmatch, texts))


def is_unit(text: str) -> bool:
    """Whether text is a unit or the name of a type, as a line under the headings may give."""
    return bool(_UNIT.fullmatch(text))


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))
