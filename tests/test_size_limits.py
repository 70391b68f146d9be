"""Work that could not be finished, or written down, is refused before it is begun."""

import numpy as np
import pandas as pd
import pytest

import xlpca
from tests.cases import frame, planted, write_csv
from xlpca import PCAError
from xlpca.analysis import intervals
from xlpca.jobs import running
from xlpca.report.sheets import model_sheet
from xlpca.table import limits


def test_a_file_with_too_many_columns_may_be_read_the_other_way(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VARIABLES", 20)
    path = write_csv(tmp_path / "wide.csv", planted(0, 4, 21).tolist())
    with pytest.raises(PCAError, match=r"has 21 columns, and at most 20 can be variables\. .* transpose=yes"):
        xlpca.fit(path)
    assert len(xlpca.fit(path, transpose=True).variables) == 4


def test_a_model_too_long_for_its_sheet_is_refused_before_the_analysis(tmp_path, monkeypatch):
    monkeypatch.setattr(model_sheet, "MAX_ROWS", model_sheet._OTHER_LINES + 14)
    data = frame(planted(0, 30, 6))
    assert xlpca.analyze(data, tmp_path / "plain.xlsx").output.exists()
    monkeypatch.setattr(running, "analyse", None)
    with pytest.raises(PCAError, match="has 6 variables, and with these options a report can hold 4"):
        xlpca.analyze(data, tmp_path / "rotated.xlsx", rotate="varimax")


def test_hours_of_resampling_are_refused_with_a_number_that_is_not(monkeypatch):
    data = planted(0, 20_000, 80)
    with pytest.raises(PCAError, match=r"an hour or more: ask for bootstrap=(\d+) at most") as refusal:
        xlpca.fit(data, bootstrap=100_000, correlation="spearman").bootstrap  # noqa: B018
    most = int(str(refusal.value).split("=")[1].split()[0])
    monkeypatch.setattr(intervals, "_autocorrelation", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        xlpca.fit(data, bootstrap=most, correlation="spearman").bootstrap  # noqa: B018


def test_categories_count_towards_the_limit_on_cells_all_together(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    data = pd.DataFrame(np.random.default_rng(0).choice(list("ABCDE"), (100, 3)), columns=["p", "q", "r"])
    with pytest.raises(PCAError, match="a variable for each level of its categories, the table spans more than 1,000"):
        xlpca.fit(data, categories="all")
