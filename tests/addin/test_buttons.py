"""The ribbon, from its callbacks through Python and back to sheets in the open workbook."""

import csv
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from pyopenvba.apps.excel import _model
from pyopenvba.interpreter import NOTHING, VBADate, VBAErrorValue
from pyopenvba.interpreter._objects import MemberSpec
from pyopenvba.interpreter._values import error

from tests.addin.excel_double import CANCEL, NO, OK, YES
from tests.addin.jackson import COR, COV, ROWS, TABLE
from xlpca import xlsx
from xlpca.addin import buttons
from xlpca.analysis import analyse
from xlpca.errors import PCAError
from xlpca.options import Options
from xlpca.report import build
from xlpca.report.build import report
from xlpca.table import from_cells
from xlpca.udfs import FUNCTIONS

SETTINGS = {"ScreenUpdating": True, "DisplayAlerts": True, "EnableEvents": True, "StatusBar": False, "Cursor": -4143}
NEW_ROWS = [["Method 2", "Method 1"], [12.5, 12.3], [7.3, 7.0]]
NEW_T2 = [8.512627, 11.410346]


@pytest.fixture
def jackson(excel):
    excel.enter("A1", TABLE)
    excel.select("B3")
    return excel


@pytest.fixture(autouse=True)
def leaves_no_file(scratch):
    yield
    assert [file for file in scratch.iterdir() if file.suffix != ".log"] == []


def eigenvalues(excel, sheet="PCA on Cov", book=None):
    return pytest.approx(np.diag(excel.sheet(sheet, workbook=book).value("EigL")).tolist(), abs=1e-6)


def covariance_eigenvalues(rows):
    return np.linalg.eigvalsh(np.cov(np.array(rows).T))[::-1].tolist()


def everything_on(excel, names):
    return [cell for name in names for row in excel.sheet(name).rows() for cell in row if cell is not None]


def said(excel, sheet="Summary"):
    return " ".join(map(str, everything_on(excel, [sheet])))


def settings(excel):
    return {name: excel.evaluate(f"Application.{name}") for name in SETTINGS}


def scored(excel, *answers):
    """Which of the new rows' known T² are on the sheets that the button adds."""
    before = len(excel.sheet_names())
    messages = excel.press("Score new rows", *answers)
    numbers = [cell for cell in everything_on(excel, excel.sheet_names()[before:]) if isinstance(cell, float)]
    return [t2 for t2 in NEW_T2 if any(abs(number - t2) < 1e-6 for number in numbers)], messages


def test_run_adds_the_report_to_an_unsaved_workbook_and_shows_its_summary(jackson):
    jackson.has_whole_reports, jackson.recalculated_sheets = True, {"PCA on Cov", "PCA on Cor"}
    assert jackson.press("Run PCA") == []
    assert jackson.sheet_names()[:2] == ["Sheet1", "Summary"]
    assert (eigenvalues(jackson), eigenvalues(jackson, "PCA on Cor")) == (COV, COR)
    assert jackson.workbooks() == [jackson.book]
    assert jackson.evaluate("ActiveSheet.Name") == "Summary"
    assert jackson.sheet("Sheet1").rows() == TABLE
    assert settings(jackson) == SETTINGS
    assert not any("PCA_" in (cell.formula or "") for s in jackson.book.sheets_ for cell in s.cells_.values())


def test_the_reports_file_goes_even_if_excel_holds_it_while_it_is_open(jackson, scratch):
    jackson.holds_templates = True
    assert (jackson.press("Run PCA"), list(scratch.iterdir())) == ([], [])


def test_a_second_run_replaces_nothing_even_in_the_cloud(jackson):
    jackson.book.path = "https://example.invalid/Shared Documents"
    jackson.book.add_sheet("SUMMARY")
    jackson.enter("A1", [["mine"]], "SUMMARY")
    jackson.press("Run PCA")
    first = jackson.sheet_names()
    jackson.select("A1:B9")
    assert jackson.press("Run PCA") == []
    added = jackson.sheet_names()[len(first) :]
    assert jackson.sheet_names()[: len(first)] == first
    assert jackson.sheet("SUMMARY").rows() == [["mine"]]
    assert eigenvalues(jackson, "PCA on Cov (2)") == COV
    [again] = [name for name in added if name.startswith("PCA on Cov")]
    assert eigenvalues(jackson, again) == covariance_eigenvalues(ROWS[:8])


def test_an_excel_table_is_taken_without_its_neighbours_or_totals(jackson):
    jackson.enter("C1", [["Other"], *[[row * row] for row in range(15)]])
    jackson.evaluate('ActiveSheet.ListObjects.Add(1, Range("A1:B16"), , 1).Name')
    jackson.book.sheets_[0].vba_get("ListObjects", [1]).vba_set("ShowTotals", True)
    assert jackson.press("Run PCA") == []
    assert eigenvalues(jackson) == COV


def test_a_click_on_a_merged_cell_takes_the_table_around_it(excel):
    excel.enter("A1", [["Two methods compared"], *TABLE])
    excel.cells("A1:B1").vba_get("Merge")
    excel.select("A1:B1")
    assert excel.press("Run PCA") == []
    assert eigenvalues(excel) == COV


def test_hidden_rows_are_asked_about_though_the_first_picked_column_is_empty_there(excel):
    excel.enter("A1", [[None if row == 4 else f"Lot {row}", "x", *pair] for row, pair in enumerate(TABLE)])
    excel.cells("5:5").vba_set("Hidden", True)
    excel.select("A:A,C:D")
    assert "1 row filtered out" in " ".join(excel.press("Run PCA", CANCEL))


def test_columns_picked_in_any_order_are_joined(excel):
    excel.enter("A1", [[first, "x", second] for first, second in TABLE])
    excel.select("C:C,A:A")
    assert excel.press("Run PCA") == []
    assert [list(row) for row in excel.sheet("PCA on Cov").value("DataX")] == ROWS


@pytest.mark.parametrize("answer", [YES, NO, CANCEL], ids=["visible", "all", "cancel"])
def test_it_asks_which_rows_when_a_filter_hides_some(jackson, answer):
    jackson.cells("A1:B16").vba_get("AutoFilter", [1, "<11"])
    [question] = jackson.press("Run PCA", answer)
    assert "3 rows filtered out or hidden" in question
    if answer is CANCEL:
        assert jackson.sheet_names() == ["Sheet1"]
    else:
        rows = [row for row in ROWS if row[0] < 11 or answer is NO]
        assert eigenvalues(jackson) == covariance_eigenvalues(rows)
        assert "3 hidden" in said(jackson)
    assert settings(jackson) == SETTINGS


def test_the_ribbons_choices_reach_the_analysis(jackson, monkeypatch, python_in_process):
    seen = []
    monkeypatch.setattr(buttons, "analyse", lambda table, options: seen.append(options) or analyse(table, options))
    jackson.enter("C1", [["Lab; site"], *[["AB"[row % 2]] for row in range(15)]])
    chosen = {
        "Method": "Covariances",
        "Keep": " 2 ",
        "Rotation": "Varimax",
        "Missing values": "Estimate",
        "Transform": "Differences of logs",
        "Group by": "Lab; site",
        "Options": "Alpha = 0.01; divisor=n",
    }
    for label, value in chosen.items():
        jackson.set(label, value)
    assert jackson.shown("Keep", "getText") == " 2 "
    assert jackson.press("Run PCA") == []
    rest = {
        "missing": "impute",
        "transform": ("log", "diff"),
        "group": "Lab; site",
        "alpha": 0.01,
        "divisor": "n",
    }
    assert seen == [Options(method="cov", keep=2, rotate="varimax", **rest)]


def test_a_ready_matrix_takes_its_n_from_the_options_box(excel):
    excel.enter("A1", [["Method 1", "Method 2", "Method 3"], [1, 0.8, 0.8], [0.8, 1, 0.8], [0.8, 0.8, 1]])
    excel.set("Method", "Ready matrix")
    excel.set("Options", "n=50; anchor=Method 1")
    assert excel.press("Run PCA") == []
    assert eigenvalues(excel, "PCA on Cor") == [2.6, 0.2, 0.2]


def test_live_formulas_follow_an_edit(excel):
    # With fewer variables, a working sheet follows edits without the add-in.
    rows = np.random.default_rng(0).normal(size=(16, 13))
    excel.enter("A1", rows.tolist())
    excel.book.add_sheet("PCA on Cov")
    excel.has_whole_reports, excel.recalculated_sheets = True, {"PCA on Cov (2)"}
    excel.select("A1")
    excel.set("Method", "Covariances")
    assert excel.shown("Live formulas", "getPressed") is False
    excel.set("Live formulas", True)
    assert excel.press("Run PCA") == []
    [name] = [name for name in excel.sheet_names()[2:] if name.startswith("PCA on Cov")]
    rows[0, 0] = 20.0
    excel.cells("DataX", name).vba_get("Cells", [1, 1]).vba_set("Value", 20.0)
    assert eigenvalues(excel, name) == covariance_eigenvalues(rows)


def fault_in_python(_, monkeypatch):
    monkeypatch.setattr(buttons, "analyse", lambda *_: 1 / 0)


def disk_full(_, monkeypatch):
    def write(path, sheets):
        raise OSError(28, "No space left on device", str(path))

    monkeypatch.setattr(xlsx, "write", write)


def failing(owner, name, number, text):
    def fail(*_):
        raise error(number, text)

    spec = MemberSpec(name, "method", fail, parameters=("After",))
    return lambda _, monkeypatch: monkeypatch.setitem(owner._vba_members, name.lower(), spec)


PROBLEMS = {
    "keep cannot be": lambda excel, _: excel.set("Keep", "many"),
    "Did you mean rotate": lambda excel, _: excel.set("Options", "rotat=varimax"),
    "is for files": lambda excel, _: excel.set("Options", "range=A1:B5"),
    "set keep differently": lambda excel, _: (excel.set("Options", "keep=1"), excel.set("Keep", "2")),
    "same rows": lambda excel, _: excel.select("A1:A9,B1:B16"),
    "select the whole table": lambda excel, _: excel.book.sheets_[0].vba_get("Protect"),
    "every cell is empty": lambda excel, _: excel.select("H30"),
    "xlpca doctor": lambda excel, _: setattr(excel, "start_failure", "Python process exited"),
    "fault of its own": fault_in_python,
    "No space left": disk_full,
    "could not open the report": failing(_model.Workbooks, "Add", 1004, "The file is blocked."),
    "User interrupt": failing(_model.Range, "Areas", 18, "User interrupt occurred"),
}


@pytest.mark.parametrize("expected", PROBLEMS)
def test_a_problem_is_one_plain_message_and_changes_nothing(jackson, monkeypatch, python_in_process, expected):
    mine = {**SETTINGS, "EnableEvents": False, "StatusBar": "Mine"}
    for name, value in mine.items():
        jackson.application.vba_set(name, value)
    PROBLEMS[expected](jackson, monkeypatch)
    [message] = [said for said in jackson.press("Run PCA", OK) if "old settings" not in said]
    assert expected in message
    assert "\n" not in message and "Traceback" not in message
    assert (jackson.workbooks(), jackson.sheet_names(), settings(jackson)) == (
        [jackson.book],
        ["Sheet1"],
        mine,
    )


def test_a_stray_text_is_asked_about_by_its_address(jackson):
    jackson.enter("B5", [["12 kg"]])
    [question] = jackson.press("Run PCA", CANCEL)
    assert "Sheet1!B5" in question and jackson.sheet_names() == ["Sheet1"]


def test_with_no_workbook_open(excel):
    excel.book.Close(False)
    assert excel.press("Run PCA") == ["Open a workbook with your data, and enable editing."]


@pytest.mark.parametrize("obstacle", ["protected", "precision as displayed", "fewer rows", "CSV", "1904"])
def test_where_sheets_cannot_be_added_the_report_stays_open_by_itself(jackson, monkeypatch, obstacle):
    if obstacle == "protected":
        jackson.book.vba_get("Protect", [], {"Structure": True})
    elif obstacle == "CSV":
        jackson.book.vba_set("FileFormat", 62)
    elif obstacle == "1904":
        jackson.book.vba_set("Date1904", True)
    elif obstacle == "fewer rows":
        failing(_model.Sheets, "Copy", 1004, "The destination has fewer rows.")(jackson, monkeypatch)
    else:
        jackson.book.vba_set("PrecisionAsDisplayed", True)
    [message] = jackson.press("Run PCA")
    assert "new workbook" in message and obstacle in message
    assert jackson.sheet_names() == ["Sheet1"]
    assert eigenvalues(jackson, book=jackson.workbooks()[1]) == COV


@pytest.mark.parametrize("file_format", [6, -4158, 9], ids=["CSV", "text", "DIF"])
def test_no_format_that_saves_one_sheet_is_given_another(jackson, file_format):
    jackson.book.vba_set("FileFormat", file_format)
    assert "in place of your data" in jackson.press("Run PCA")[0]
    assert jackson.sheet_names() == ["Sheet1"]


def test_every_window_shows_the_settings_that_would_run(jackson):
    first, second = jackson.book, jackson.add_workbook()
    assert jackson.shown("Transform", "getSelectedItemID") == "transform_default"
    jackson.switch_to(first)
    jackson.set("Transform", "Logs")
    jackson.switch_to(second)
    assert jackson.shown("Transform", "getSelectedItemID") == "transform_log"


@pytest.mark.parametrize("cause", ["reset", "events off"])
def test_where_the_tab_cannot_be_kept_true_the_settings_are_shown_first(jackson, cause):
    jackson.set("Transform", "Logs")
    if cause == "reset":
        jackson.interpreter.run("PcaLoaded", [NOTHING])
    else:
        jackson.application.vba_set("EnableEvents", False)
    [shown] = jackson.press("Run PCA", CANCEL)
    assert shown.endswith("transform: log") and jackson.sheet_names() == ["Sheet1"]
    jackson.press("Run PCA", OK)
    assert eigenvalues(jackson) == covariance_eigenvalues(np.log(ROWS))


def test_the_status_bar_and_pointer_show_that_python_is_working(jackson, monkeypatch, python_in_process):
    seen = {}
    monkeypatch.setattr(buttons, "analyse", lambda *given: seen.update(settings(jackson)) or analyse(*given))
    jackson.press("Run PCA")
    assert seen["StatusBar"].startswith("PCA: analysing") and seen["Cursor"] == 2


def test_a_run_that_is_stopped_leaves_no_folder_of_long_results(jackson, monkeypatch, tmp_path, python_in_process):
    def stop(*_, **__):
        raise PCAError("Stopped.")

    monkeypatch.setattr(build, "MOST_ROWS", 10)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr("xlpca.xlsx.write", stop)
    assert jackson.press("Run PCA", OK) == ["Stopped."]
    assert not list((tmp_path / buttons.LONG_RESULTS).iterdir())


def test_results_too_long_for_the_sheets_are_kept_as_files(jackson, monkeypatch, tmp_path, python_in_process):
    monkeypatch.setattr(build, "MOST_ROWS", 10)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    jackson.set("Method", "Covariances")
    [message] = jackson.press("Run PCA")
    [rows] = (tmp_path / "xlpca results").glob("*/*_rows.csv")
    assert str(rows.parent) in message and rows.name in said(jackson)
    listed = list(csv.DictReader(rows.read_text("utf-8-sig").splitlines()))
    assert (len(listed), float(listed[0]["PC1"])) == (15, pytest.approx(0.483136, abs=1e-6))


def with_models(excel, *selections):
    excel.set("Keep", "2")
    for selection in selections:
        excel.select(selection)
        assert excel.press("Run PCA") == []
    excel.enter("E1", NEW_ROWS)
    excel.select("E2")


def test_scoring_uses_the_workbooks_model_and_matches_columns_by_name(jackson):
    with_models(jackson, "A1")
    jackson.sheet("Model").sheet.vba_set("Name", "Good batches")
    jackson.book.add_sheet("Model")
    assert scored(jackson) == (NEW_T2, [])
    jackson.enter("E1", [["Method 3"]])
    jackson.select("E2")
    found, [message] = scored(jackson)
    assert found == [] and "Method 2" in message


def test_choices_left_on_the_ribbon_from_the_fit_do_not_hinder_scoring(jackson):
    extra = [["Lab", "Other", "Weight"], *[["AB"[row % 2], row % 4, 1] for row in range(15)]]
    jackson.enter("A20", [row + more for row, more in zip(TABLE, extra, strict=True)])
    jackson.set("Group by", "Lab")
    jackson.set("Options", "exclude=Other; weights=Weight")
    with_models(jackson, "A20")
    assert scored(jackson) == (NEW_T2, [])


def test_scoring_asks_which_of_several_models(jackson):
    with_models(jackson, "A1", "A1:B9")
    assert scored(jackson, "")[0] == []
    assert scored(jackson, "3", "")[1][-1].startswith('"3" is not a number from 1 to 2.')
    found, [question] = scored(jackson, " 1")
    assert found == NEW_T2 and "1   Model" in question


def test_scoring_asks_for_a_file_where_there_is_no_model(excel, tmp_path):
    options = Options(keep=2)
    xlsx.write(tmp_path / "report.xlsx", report(analyse(from_cells(TABLE, options), options)).sheets)
    with_models(excel)
    assert scored(excel)[0] == []
    excel.picked_file = str(tmp_path / "report.xlsx")
    assert scored(excel)[0] == NEW_T2


def test_scoring_asks_which_of_a_files_models_and_names_a_file_with_none(excel, tmp_path):
    options = Options(keep=2)
    few, whole = (report(analyse(from_cells(rows, options), options)).sheets for rows in (TABLE[:9], TABLE))
    xlsx.write(tmp_path / "two.xlsx", [few[-1], replace(whole[-1], name="Model (2)")])
    xlsx.write(tmp_path / "none.xlsx", [replace(few[0], name="Model")])
    with_models(excel)
    excel.picked_file = str(tmp_path / "none.xlsx")
    assert "none.xlsx has no Model sheet" in scored(excel)[1][-1]
    excel.picked_file = str(tmp_path / "two.xlsx")
    assert scored(excel, OK, "2")[0] == NEW_T2


def test_scoring_offers_the_model_of_another_open_workbook_but_never_takes_it_unasked(jackson):
    jackson.book.vba_set("FileFormat", 6)
    jackson.set("Keep", "2")
    jackson.press("Run PCA")
    jackson.book.vba_set("FileFormat", 51)
    with_models(jackson)
    found, [question] = scored(jackson, "1")
    assert found == NEW_T2 and "1   Model in PCA-" in question


def test_help_gives_examples_with_the_users_list_separator(excel):
    excel.list_separator = ";"
    excel.press("Help")
    examples = {row[0]: row[2] for row in excel.sheet("PCA help").rows()}
    assert examples["PCA_LOADINGS"] == '=PCA_LOADINGS(A1:B16;"cor";2;"labels; rotate=varimax")'
    assert "figures" not in examples


def test_the_example_is_ready_to_run(excel):
    assert excel.press("Example") == []
    assert excel.press("Run PCA") == []
    assert eigenvalues(excel) == COV
    assert excel.sheet_names() == ["Sheet1"]


def test_help_lists_every_function_as_text_without_python(excel):
    excel.has_dll = False
    assert excel.press("Help") == []
    rows = excel.sheet("PCA help").rows()
    assert all([function.name, function.help, function.example] in rows for function in FUNCTIONS)
    assert "missing_codes" in [row[0] for row in rows]


def test_on_a_mac_the_button_runs_through_the_script_with_every_digit_and_letter(mac_excel):
    rows = [[first / 3, second * 1e-7] for first, second in ROWS]
    taken = [VBADate.from_datetime(datetime(2024, 1, day)) for day in range(1, 16)]
    mac_excel.enter("A1", [["Taken", "Größe ’", "重さ"], *[[day, *row] for day, row in zip(taken, rows, strict=True)]])
    assert mac_excel.press("Run PCA") == []
    assert [list(row) for row in mac_excel.sheet("PCA on Cov").value("DataX")] == rows
    assert all(text in said(mac_excel, "PCA on Cov") for text in ("Größe ’", "重さ", "2024-01-15"))


@pytest.mark.parametrize("stray", [True, VBAErrorValue(2007)])
def test_on_a_mac_what_is_no_measurement_is_named(mac_excel, stray):
    mac_excel.runs_the_shell = False
    mac_excel.enter("A1", TABLE)
    mac_excel.enter("B5", [[stray]])
    assert "Sheet1!B5" in mac_excel.press("Run PCA")[0]


def test_on_a_mac_a_missing_script_or_python_is_told(mac_excel, tmp_path):
    mac_excel.enter("A1", TABLE)
    script, mac_excel.script = mac_excel.script, tmp_path / "xlpca.applescript"
    assert "xlpca.applescript did not run" in mac_excel.press("Run PCA")[0]
    mac_excel.script.write_text(script.read_text().replace("id {", "id {120, "))  # xcd is no command.
    [message] = mac_excel.press("Run PCA")
    assert "xlpca doctor" in message and "Python stopped" in message
