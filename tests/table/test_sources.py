"""Whatever Python or the add-in may pass."""

import datetime as dt
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.worksheet.table import Table

from tests.cases import quick, seeds
from tests.table.samples import BODY, CLEAN, HEADINGS, assert_clean, changed, refusal
from xlpca import table
from xlpca.errors import PCAError
from xlpca.options import Options
from xlpca.table import Origin, SplitCells, find_sheet
from xlpca.table import kinds as kind
from xlpca.table.formats import cells as reader
from xlpca.table.formats.cells import grid_of, grid_of_range
from xlpca.table.formats.python_values import COM_ERROR_BASE
from xlpca.table.formats.worksheets import grid_of_worksheet


def read(data, **options):
    return table.read(data, Options.given(options))


def worksheet(rows=CLEAN):
    """The table starts at B3."""
    sheet = openpyxl.Workbook().active
    sheet.title = "Data"
    for row in [[], [], *[[None, *row] for row in rows]]:
        sheet.append(row)
    return sheet


def test_rows_of_any_kind():
    for data in (CLEAN, tuple(map(tuple, CLEAN)), iter(CLEAN), np.array(CLEAN, object), worksheet().values):
        assert_clean(read(data))
    assert_clean(read(pd.DataFrame(BODY, columns=HEADINGS)))


@pytest.mark.parametrize("data", [5, None, {"a": [1, 2]}, openpyxl.Workbook()])
def test_anything_else_is_named(data):
    assert f"not {type(data).__name__}." in refusal(data, read)


@pytest.mark.parametrize("address", [None, "B3:E9", "B:E", "3:9"])
def test_a_worksheet_or_its_cells(address):
    sheet = worksheet()
    found = read(sheet[address] if address else sheet)
    assert_clean(found)
    assert found.cell(0, 0) == "Data!C4"


def test_a_worksheet_takes_an_address_and_is_left_as_it_was():
    sheet = worksheet()
    sheet["XFD1048576"] = 1
    before = len(sheet._cells)
    assert read(sheet, range="D:E").names == ("Flow", "Load")
    assert len(sheet._cells) == before
    assert "must be an address" in refusal(sheet, read, range="Rivers")


@pytest.mark.parametrize("read_only", [None, False, True])
def test_a_worksheet_tells_what_its_file_would(tmp_path, read_only):
    sheet = worksheet()
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["D"].hidden = True
    sheet.add_table(Table(displayName="Rivers", ref="B3:E9"))
    if read_only is not None:
        sheet.parent.save(tmp_path / "data.xlsx")
        sheet = openpyxl.load_workbook(tmp_path / "data.xlsx", read_only=read_only).active
    grid = grid_of_worksheet(sheet)
    sheet.parent.close()
    assert (grid.hidden_rows, grid.hidden_columns, grid.table_headers) == ({5}, {4}, {3})
    assert grid.numbers[1, 1:].tolist() == BODY[0][1:]


def test_formulas_and_errors_in_a_worksheet():
    assert "Data!C5 holds a formula with no stored value" in refusal(worksheet(changed(2, 1, "=1+1")), read)
    assert 'Data!C5 holds "#DIV/0!"' in refusal(worksheet(changed(2, 1, "#DIV/0!")), read)
    assert "empty" in refusal(worksheet([]), read)


others = st.sampled_from(
    [None, "", "x", "2,5", True, 3, 10**400, np.nan, np.inf, dt.datetime(2024, 1, 5), dt.time(1), COM_ERROR_BASE + 2007]
)


def contents(grid):
    return grid.kinds, grid.numbers, [grid.texts(column) for column in range(len(grid.columns))]


@quick
@given(seeds, st.sampled_from([(3, 2), (200, 4), (12, 90)]), st.lists(others, max_size=6))
def test_a_cell_is_the_same_alone_in_rows_and_split(seed, shape, cells):
    random = np.random.default_rng(seed)
    numbers = random.normal(size=shape)
    places = random.choice(numbers.size - 1, len(cells[:5]), replace=False)
    rows = numbers.astype(object)
    rows.put(places, np.array(cells[:5], object))
    grid = grid_of_range(rows.tolist(), Origin())
    split = grid_of_range(SplitCells(numbers, places, cells[:5]), Origin())
    np.testing.assert_equal(contents(split), contents(grid))
    assert np.count_nonzero(grid.numbers == numbers) == numbers.size - len(places)
    for place, cell in zip(places, cells, strict=False):
        assert grid.kinds.flat[place] == grid_of([[cell]], Origin()).kinds.item()


@pytest.mark.parametrize(
    "cell", [dt.timedelta(seconds=90), dt.time(0, 1, 30), np.timedelta64(90, "s"), pd.Timedelta("90s")]
)
def test_durations_are_seconds(cell):
    grid = grid_of([[cell]], Origin())
    assert (grid.kinds.item(), grid.numbers.item()) == (kind.DURATION, 90)


def test_finding_a_sheet():
    sheets = ["My  data", "my data", "Model"]
    assert [find_sheet(sheets, name, "a.xlsx") for name in ("MY DATA", "my data", " model")] == sheets
    with pytest.raises(PCAError, match=r'no sheet "Data"\. It has "My  data", "my data" and "Model"'):
        find_sheet(sheets, "Data", "a.xlsx")


@quick
@given(seeds, st.sampled_from([0, 5, 10_000]))
def test_ragged_rows_keep_their_places_however_many_were_expected(seed, expected):
    random = np.random.default_rng(seed)
    runs = [(int(random.integers(1, 400)), int(random.integers(0, 7))) for _ in range(6)]
    rows = [row for shape in runs for row in random.normal(size=shape).tolist()] + [["end", 1.5]]
    padded = np.array([[*row, *[np.nan] * 6][:6] for row in rows[:-1]])
    with mock.patch.object(reader, "_BLOCK_CELLS", 50):
        grid = grid_of((row for row in rows), Origin(), expected=expected)
    width = max(2, *map(len, rows))
    np.testing.assert_equal(grid.numbers[:-1], padded[:, :width])
    np.testing.assert_equal(grid.kinds[:-1] == kind.BLANK, np.isnan(padded[:, :width]))
    assert grid.row_texts(-1)[:2] == ["end", "1.5"]
