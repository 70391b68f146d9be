import numpy as np
import pandas as pd
import pytest

from tests.table.samples import BODY, HEADINGS, SUMS, T, assert_clean, refusal
from xlpca.options import Options
from xlpca.table import Schema, from_frame

FRAME = pd.DataFrame(BODY, columns=HEADINGS)


def read(data, schema=None, **options):
    return from_frame(data, Options.given(options), schema)


@pytest.mark.parametrize(
    "frame",
    [FRAME, FRAME.set_index("Site"), FRAME.astype(str), FRAME.astype(object), FRAME.convert_dtypes(),
     pd.DataFrame([*BODY, ["Total", *SUMS]], columns=HEADINGS).set_index("Site")],
)  # fmt: skip
def test_frames(frame):
    before = frame.copy()
    table = read(frame)
    assert_clean(table)
    assert (table.header_row, table.label_name, table.row_numbers.tolist()) == (0, "Site", [1, 2, 3, 4, 5, 6])
    pd.testing.assert_frame_equal(frame, before)


def test_dtypes():
    frame = pd.DataFrame(
        {
            "a": pd.array([1, None, 3], "Int64"),
            2.5: [1.0, np.nan, 2.0],
            "dose": pd.Categorical([10, 20, None]),
            "wet": [True, False, True],
            "day": pd.to_datetime(["2024-01-31", None, "2024-01-02"]),
        },
        index=[7, 8, 11],
    )
    table = read(frame)
    assert (table.names, table.labels) == (("a", "2.5"), ["7", "8", "11"])
    np.testing.assert_equal(table.values, [[1, 1], [np.nan, np.nan], [3, 2]])
    assert read(frame, group="dose").groups == {"dose": ["10", "20", ""]}
    assert table.dates[0] - table.dates[2] == 29


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_an_index_of_dates(zone):
    table = read(pd.DataFrame(T, index=pd.date_range("2024-01-30", periods=4, tz=zone)))
    assert (table.labels[2], table.names, table.header_row) == ("2024-02-01", ("V1", "V2"), None)
    assert np.diff(table.dates).tolist() == [1, 1, 1]


def test_several_levels():
    pairs = pd.MultiIndex.from_tuples([("x", 1), ("x", 2)])
    table = read(pd.DataFrame(T[:2], index=pairs, columns=pairs))
    assert list(table.names) == table.labels == ["x 1", "x 2"]


def test_a_masked_cell_is_missing():
    assert np.isnan(read(np.ma.masked_equal(T, 3)).values).sum() == 2


def test_transposed():
    assert read(np.array(T).T, transpose=True).values.tolist() == T
    assert_clean(read(FRAME.set_index("Site").T, transpose=True))
    assert_clean(read(FRAME.set_index("Site").T.rename_axis("Measure").reset_index(), transpose=True))


def test_new_rows():
    model = Schema(("Load", "Depth"), True)
    assert read(FRAME, model).values[0].tolist() == [-3.25, 1.5]
    assert read(FRAME.iloc[0], model).values.tolist() == [[-3.25, 1.5]]
    assert read(np.array([1.0, 2.0]), model).names == model.names


def test_faults():
    assert 'Row 2, column 1 holds "inf"' in refusal(np.array([[1, 2], [np.inf, 3]]), read)
    assert 'Row 3, column 2 holds "x"' in refusal(pd.DataFrame({"a": [1, 2, 3], "b": [1, 2, "x"]}), read)
    assert "shape" in refusal(np.zeros(3), read)
    assert "categories=all" in refusal(np.ones((3, 2), bool), read)
