"""How much is read. Each limit is checked before the memory is spent."""

from xlpca.errors import PCAError

MAX_CELLS = 50_000_000
MAX_VARIABLES = 500_000
"""A report's saved model takes two of a sheet's rows for each."""
MAX_BYTES = 3_000_000_000
"""Of a file, and of the parts of a workbook once unpacked."""
MAX_PACKING = 200
"""Sheets shrink 5 to 30 times in a workbook. A large part that shrinks far more holds no real table."""
SMALL_PART = 50_000_000


def check_cells(count: int, what: str) -> None:
    if count > MAX_CELLS:
        raise PCAError(
            f"{what} spans more than {MAX_CELLS:,} cells, which is the most that can be read. "
            "Clear any stray cells far from the table, or save a copy with fewer rows or columns."
        )


def check_columns(count: int, word: str) -> None:
    """`word` is what the source calls them."""
    if count > MAX_VARIABLES:
        raise PCAError(
            f"The table has {count:,} {word}s, and at most {MAX_VARIABLES:,} can be variables. "
            f"If each {word} is a sample, use transpose={'yes' if word == 'column' else 'no'}."
        )


def check_packing(parts: list[tuple[int, int]], name: str) -> None:
    """`parts` has the size of each part of a zip file, unpacked and packed."""
    if sum(size for size, _ in parts) > MAX_BYTES:
        raise PCAError(
            f"{name} unpacks to over {MAX_BYTES / 1e9:g} GB, which is the most that can be read. "
            "Save the table in a file of its own."
        )
    if sum(size for size, packed in parts if size > MAX_PACKING * packed) > SMALL_PART:
        raise PCAError(
            f"{name} unpacks to over {MAX_PACKING} times its size, which no real table does, so it was not opened."
        )
