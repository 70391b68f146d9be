"""Text becomes numbers: one cell by pattern, and plain numerals many thousands at a time."""

import math
import re
import struct
import unicodedata
from collections.abc import Callable
from functools import reduce
from itertools import compress
from operator import add, itemgetter
from typing import Any

import numpy as np

from xlpca.table import kinds as kind

CURRENCY = r"(?:US|AU|NZ|HK|CA|[ACRS])?\$|[¢-¥₠-₿฿￠￡￥￦]"
_MONEY = rf"(?:{CURRENCY}|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)(?![^\W\d]))"
_DASHES = "−–—‐‑‒－-"  # The hyphen is last, where it makes no range in a pattern.
_MARKER = r"(?i:#?n[/.]?a\.?|#n/a n/a|#nv|#n/[db]|<na>|-?nan|null|none|nat|missing|\.{1,3}|…|\?)"
_ERROR = r"#(?:[^\W\d][\w/¡¿]{1,14}[!?]|[¡¿][\w/]+[!?]|GETTING_DATA|#+)|Err:\d{3}"
_NUMERAL = re.compile(
    rf"(?P<bound>[<>≤≥]=?)? ?(?P<before>(?:[(+{_DASHES}] ?|{_MONEY} ?){{0,3}})"
    r"(?P<digits>\d[\d.,'’ ]*(?<=[\d.])|[.,]\d+)(?:[eE](?P<power>[-+−]?\d{1,4}))?"
    rf"(?P<after>(?: ?[)%{_DASHES}]| ?{_MONEY}){{0,3}})"
)
_WORD = re.compile(
    rf"(?P<missing>{_MARKER})|(?P<dash>(?:{_MONEY} ?)?[{_DASHES}]{{1,3}}(?: ?{_MONEY})?)|(?P<error>{_ERROR})"
)
_DURATION = re.compile(
    r"(?P<minus>[-−])?(?:(?P<days>\d{1,6}) days?,? )?(?P<clock>\d{1,6}(?::[0-5]\d){1,2})"
    r"(?:[.,](?P<fraction>\d+))?(?: ?(?P<half>[AaPp])\.?[Mm]\.?)?"
)
_WORDED_ANSWER = re.compile(r"(-?\d{1,2}) ?= ?[^\W\d].*")
# A quick look that lets ordinary labels and dates by with no call to `read`.
_WORTH_READING = re.compile(
    rf"(?![A-Za-z]{{8}}|\d{{1,4}}[-/]\d)[\s\x00]*(?:[\W\d]|$|{_MARKER}[\s\x00]*$|{_MONEY}|Err:)"
).match
_WORD_KINDS = {"missing": kind.MISSING, "dash": kind.DASH, "error": kind.ERROR}
_TYPED_ALIKE = str.maketrans(
    {0xFF01 + n: 0x21 + n for n in range(94)} | dict.fromkeys("\0\ufeff\u200b\u200e\u200f")  # type: ignore[arg-type]
)
_UNSURE = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# The last form of the first pattern is the Indian 12,34,567.
_WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?")
_WITH_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,(\d+))?")
_NO_GROUPING = str.maketrans("", "", ".,'’ ")
_NOT_A_NUMBER = (kind.TEXT, math.nan)
SEPARATOR = b"\x1f"
"""Ends each cell where many are joined."""
_FEW = 40
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789" + SEPARATOR))
_ALL_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


def tidy(text: str) -> str:
    """Text with its accents composed and its spacing, line breaks included, reduced to single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").replace("\ufeff", "").split())


def packed(numbers: list[float]) -> np.ndarray:
    """A list as an array, three times as fast as numpy makes it."""
    return np.frombuffer(bytearray(struct.Struct(f"{len(numbers)}d").pack(*numbers)))


def replaced(text: bytes, these: bytes, by: bytes) -> bytes:
    """Each of `these` bytes replaced by one other, several times as fast as `bytes.translate` does it."""
    codes = np.frombuffer(text, np.uint8)
    for code in filter(text.__contains__, these):
        codes = codes + (codes == code).view(np.uint8) * np.uint8((ord(by) - code) % 256)
    return codes.tobytes()


def read(text: str) -> tuple[int, float]:
    """A cell's kind and value."""
    text = " ".join((text if text.isascii() else text.translate(_TYPED_ALIKE)).split()).strip("\0")
    if not text:
        return kind.BLANK, math.nan
    if numeral := _NUMERAL.fullmatch(text[2:-1] if text[:2] + text[-1] == '=""' else text.removeprefix("'")):
        found, value = _value(numeral)
        return (kind.CENSORED if numeral["bound"] and math.isfinite(value) else found), value
    if duration := _DURATION.fullmatch(text):
        return kind.DURATION, _seconds(duration)
    if answer := _WORDED_ANSWER.fullmatch(text):
        return kind.NUMBER, int(answer[1]) + 0.0
    word = _WORD.fullmatch(text)
    return (_WORD_KINDS[str(word.lastgroup)], math.nan) if word else _NOT_A_NUMBER


def _seconds(duration: re.Match[str]) -> float:
    """As in Excel, 4:20 is hours and minutes, and 4:20.0 is minutes and seconds."""
    parts = list(map(int, duration["clock"].split(":")))
    if len(parts) == 2:
        parts = [0, *parts] if duration["fraction"] else [*parts, 0]
    hours, minutes, seconds = parts
    if duration["half"]:
        hours = hours % 12 + (12 if duration["half"] in "Pp" else 0)
    whole = ((int(duration["days"] or 0) * 24 + hours) * 60 + minutes) * 60 + seconds
    size = float(f"{whole}.{duration['fraction'] or 0}")
    return -size if duration["minus"] else size


def _value(numeral: re.Match[str]) -> tuple[int, float]:
    signs = numeral["before"] + numeral["after"]
    negations, percents = sum(map(signs.count, _DASHES + "(")), signs.count("%")
    if negations + signs.count("+") > 1 or signs.count("(") != signs.count(")") or percents > 1:
        return _NOT_A_NUMBER
    found, decimal = _as_decimal(numeral["digits"], has_power=bool(numeral["power"]))
    if found == kind.TEXT:
        return _NOT_A_NUMBER
    size = float(f"{decimal}e{int((numeral['power'] or '0').replace('−', '-')) - 2 * percents}")
    if math.isinf(size):
        return kind.ERROR, math.nan
    return found, 0.0 - size if negations else size


def _as_decimal(digits: str, has_power: bool) -> tuple[int, str]:
    """What the marks among the digits show, and the digits with a decimal point and no grouping."""
    if not has_power and _UNSURE.fullmatch(digits):
        return kind.UNSURE_POINT if "." in digits else kind.UNSURE_COMMA, digits.replace(",", ".")
    # Nobody groups thousands before an exponent, so a comma there is the decimal mark.
    if not (has_power and "," in digits) and (parts := _WITH_POINT.fullmatch(digits)):
        found = kind.POINT if "." in digits or "," in digits else kind.NUMBER
    elif parts := _WITH_COMMA.fullmatch(digits):
        found = kind.COMMA
    else:
        return kind.TEXT, ""
    return found, f"{parts[1].translate(_NO_GROUPING)}.{parts[2] or ''}"


def are_words(texts: list[str]) -> bool:
    return all(read(text)[0] == kind.TEXT for text in filter(_WORTH_READING, texts))


def read_all(texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each text's kind and value, and whether it is a plain numeral, which its value can stand in for."""
    # A column of words need not be searched for numerals.
    sample = texts[-_FEW:] + texts[:: len(texts) // _FEW + 1] if len(texts) > _FEW else []
    if any(map(_WORTH_READING, sample)) and (joined := _joined(texts)):
        kinds, values, plain, _ = read_plain(joined)
        texts = list(compress(texts, (~plain).tolist()))
    else:
        kinds, values = np.full(len(texts), kind.TEXT, np.uint8), np.full(len(texts), math.nan)
        plain = np.zeros(len(texts), bool)
    if worth_reading := set(filter(_WORTH_READING, set(texts))):
        worth = list(map(worth_reading.__contains__, texts))
        at = np.flatnonzero(~plain)[worth]
        kinds[at], values[at] = _read_by_shape(list(compress(texts, worth)))
    return kinds, values, plain


def _joined(texts: list[str]) -> bytes | None:
    """None if they are too few to gain by it, or could not be told apart again."""
    joined = SEPARATOR.decode().join([*texts, ""]).encode(errors="replace") if len(texts) > _FEW else None
    return joined if joined and joined.count(SEPARATOR) == len(texts) else None


def _read_by_shape(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """$1,234.50 and $9,876.00 differ only in their digits, so `read` need see just one of each shape."""
    kinds, values, left = np.zeros(len(texts), np.uint8), np.zeros(len(texts)), np.ones(len(texts), bool)
    if joined := _joined(texts):
        digits = joined[:-1].translate(None, _NOT_DIGITS).split(SEPARATOR)
        shapes = list(map(add, joined[:-1].translate(_ALL_ONES).split(SEPARATOR), map(itemgetter(slice(1)), digits)))
        kinds, divisors = _once_each(_kind_and_divisor, shapes)
        left = divisors == 0
        # Both are whole numbers that a double holds exactly, so the quotient is correctly rounded.
        values[~left] = np.fromiter(map(float, compress(digits, divisors.tolist())), float) / divisors[~left] + 0.0
    if left.any():
        kinds[left], values[left] = _once_each(read, list(compress(texts, left.tolist())))
    return kinds, values


def _once_each(work: Callable[[Any], tuple[int, float]], items: list[Any]) -> list[np.ndarray]:
    numbering = {item: n for n, item in enumerate(set(items))}
    which = np.fromiter(map(numbering.__getitem__, items), int)
    return [np.array(column)[which] for column in zip(*map(work, numbering), strict=True)]


def _kind_and_divisor(shape: bytes) -> tuple[int, float]:
    """A shape has 1 for each digit, and then its true first digit. The divisor is 0 if the shape tells too little."""
    if not 0 < shape[:-1].count(b"1") <= 15 or re.search(rb"[1.][eE][-+1\xe2]", shape[:-1]):
        return kind.BLANK, 0.0
    sample = shape[:-1].replace(b"1", shape[-1:], 1).decode()
    digits = "".join(filter(str.isdecimal, sample))
    found, value = read(sample)
    if not abs(value) > 0 or not digits.isascii() or _NUMERAL.fullmatch(sample) is None:
        return kind.BLANK, 0.0
    return found, math.copysign(10 ** round(math.log10(int(digits) / abs(value))), value)


def read_plain(joined: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray, bytes]:
    """`read` for cells such as -12.5, 12,5 or 1e-3, with no Python object made for their text.

    It gives the kinds, the values, which cells are plain, and the others, still joined and as yet of kind TEXT.
    """
    kinds, lengths, three_decimals = _plain_kinds(b"".join([SEPARATOR * 2, joined, SEPARATOR]))
    plain, others = kinds != kind.TEXT, b""
    if plain.all():
        values = _parsed(joined)
    else:
        codes, chosen = np.frombuffer(joined, np.uint8), np.repeat(plain, lengths)
        values = np.full(len(kinds), math.nan)
        values[plain], others = _parsed(codes[chosen].tobytes()), codes[~chosen].tobytes()
    sizes = np.abs(values)
    kinds += (three_decimals & (sizes >= 1) & (sizes < 1000)) * np.uint8(kind.UNSURE_POINT - kind.POINT)
    return kinds, values, plain, others


def _plain_kinds(padded: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cell's kind if it is a plain numeral, its length with the separator, and whether it ends as 1.234 does."""
    codes = np.frombuffer(padded, np.uint8)
    digit, end = codes - np.uint8(ord("0")) <= 9, codes == ord(SEPARATOR)
    mark, power, sign = (_any_of(these, padded) for these in (b".,", b"eE", b"-+"))
    earlier, before, here, after = np.s_[:-3], np.s_[1:-2], np.s_[2:-1], np.s_[3:]
    # 007 is an identifier, whose spelling matters.
    leading_zero = (codes[here] == ord("0")) & (end[before] | (sign[before] & end[earlier])) & digit[after]
    fits = (digit[here] ^ leading_zero) | ((end[here] | power[here]) & digit[before]) | (mark[here] & digit[after])
    fits |= sign[here] & (end[before] | power[before])

    # A cell may have one mark and one exponent, in that order.
    at = np.flatnonzero(end | mark | power)[1:-1]
    found = codes.take(at)
    is_end, is_power = found == ord(SEPARATOR), found | 32 == ord("e")
    out_of_order = ~is_end[1:] & ~is_end[:-1] & (is_power[:-1] | ~is_power[1:])
    bounds = np.flatnonzero(is_end)
    ends = at.take(bounds)
    first, has_power, lengths = found[1:].take(bounds[:-1]), is_power.take(bounds[1:] - 1), np.diff(ends)
    kinds = np.uint8(kind.NUMBER) + (first == ord(".")) * np.uint8(kind.POINT - kind.NUMBER)
    kinds += (first == ord(",")) * np.uint8(kind.COMMA - kind.NUMBER)
    if not fits.all() or out_of_order.any():
        faults = np.concatenate([np.flatnonzero(~fits) + 2, at[1:][out_of_order]])
        kinds[np.searchsorted(ends, faults) - 1] = kind.TEXT

    # What a double might not hold is left to `read`: a long whole number, or an exponent of three digits.
    kinds[(lengths > 99) | ((lengths > 16) & (first == ord(SEPARATOR)))] = kind.TEXT
    powered = np.flatnonzero(has_power)
    kinds[powered[digit[ends[powered + 1] - 2] & digit[ends[powered + 1] - 3]]] = kind.TEXT
    return kinds, lengths, mark.take(ends[1:] - 4) & (lengths > 4) & ~has_power


def _any_of(these: bytes, text: bytes) -> np.ndarray:
    """Where `text` has one of `these` bytes. Most files lack most of them, which a search tells at once."""
    codes = np.frombuffer(text, np.uint8)
    masks = [codes == code for code in these if code in text]
    return reduce(np.logical_or, masks) if masks else np.zeros(len(codes), bool)


def _parsed(joined: bytes) -> np.ndarray:
    """orjson rounds as exactly as `float` does, in half the time, but takes neither .5 nor +1."""
    import orjson

    with_commas = replaced(replaced(joined[:-1], b",", b"."), SEPARATOR, b",")
    try:
        numbers = orjson.loads(b"[%b]" % with_commas)
    except orjson.JSONDecodeError:
        numbers = list(map(float, with_commas.split(b",")))
    return packed(numbers) + 0.0
