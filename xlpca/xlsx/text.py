"""Any text at all, made fit for a workbook's XML without changing what it says."""

import re
from collections.abc import Sequence

from xlpca.errors import shortened

CELL_LIMIT = 32_767
CAPTION_LIMIT = 255

_SPECIAL = re.compile(r'[&<>"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})')
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
_HALF_LETTERS = re.compile(r"[\ud800-\udfff]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def _spelled(match: re.Match[str]) -> str:
    character = match[0]
    if "\ud800" <= character <= "\udfff":
        return "\ufffd"
    # Excel spells what XML forbids as _xHHHH_, so an underscore that starts such text is spelled likewise.
    return _ENTITIES.get(character) or f"_x{ord(character):04X}_"


def _is_plain(text: str) -> bool:
    """If so, `_SPECIAL` finds nothing in it. This is many times quicker to tell."""
    return text.isprintable() and not ("&" in text or "<" in text or ">" in text or '"' in text or "_x" in text)


def escaped(text: str) -> str:
    if 2 * len(text) <= CELL_LIMIT and _is_plain(text):
        return text
    return _SPECIAL.sub(_spelled, shortened(text, CELL_LIMIT))


def escaped_all(texts: Sequence[str]) -> Sequence[str]:
    """Labels seldom hold anything special, and one look at them all is far quicker than a look at each."""
    if 2 * max(map(len, texts)) <= CELL_LIMIT and _is_plain("".join(texts)):
        return texts
    return list(map(escaped, texts))


def spelled(text: str) -> str:
    """For openpyxl, which escapes XML's own characters and nothing else."""
    whole = shortened(text, CELL_LIMIT)
    return _SPECIAL.sub(lambda match: match[0] if match[0] in _ENTITIES else _spelled(match), whole)


def printable(text: str) -> str:
    """For a chart, which cannot show control characters."""
    return _HALF_LETTERS.sub("\ufffd", shortened(_CONTROLS.sub(" ", text), CAPTION_LIMIT))


def caption(text: str) -> str:
    return spelled(printable(text))
