"""Each further analysis gives the same numbers in Python, in the command's JSON and in formulas."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xlpca
from tests.cases import JACKSON, ROOT, close, frame, planted, write_csv
from tests.report.books import block, opened
from xlpca import udfs
from xlpca.cli import main

PENGUINS = pd.read_csv(ROOT / "workbooks" / "penguins.csv").iloc[:, [0, 2, 3, 4, 5]].dropna()
NUMBERS = frame(planted(4, 60, 6).round(4))


def cells(data):
    return [list(data), *data.to_numpy().tolist()]


@pytest.fixture
def printed(tmp_path, capsys):
    def as_json(data, *flags):
        assert main(["analyze", str(write_csv(tmp_path / "data.csv", cells(data))), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    return as_json


def test_groups(printed):
    """The figures are those of R's anova and vegan's adonis2."""
    eta2, f = [0.879298, 0.339093, 0.415840], 412.7087
    found = printed(PENGUINS, "--group", "species", "--keep", "3")
    close([*found["groups"]["eta2"], found["groups"]["permanova"]["f"]], [*eta2, f])
    assert [column["role"] for column in found["columns"]] == ["group", *["variable"] * 4]
    table = xlpca.fit(PENGUINS, group="species", keep=3).groups
    close([*table.eta2[:3], table.f.iloc[-1]], [*eta2, f])
    _, *rows = udfs.PCA_GROUPS(cells(PENGUINS), "cor", 3, "group=species")
    close([*(row[1] for row in rows[:3]), rows[-1][2]], [*eta2, f])


def test_quantiles(printed, tmp_path):
    model = xlpca.fit(NUMBERS, quantiles=4, keep=1)
    expected = pd.qcut(model.scores.PC1, 4, labels=False) + 1
    assert list(model.quantile) == list(expected) == printed(NUMBERS, "--quantiles", "4")["quantile"]
    assert [row[-1] for row in udfs.PCA_SCORES(cells(NUMBERS), "cor", 1, None, "quantiles=4")] == ["Class", *expected]
    assert list(xlpca.score(tmp_path / "data_pca.xlsx", NUMBERS[:7]).quantile) == list(expected[:7])


def test_rolling(printed):
    expected = [np.linalg.eigvalsh(NUMBERS[start : start + 50].cov())[::-1] for start in range(11)]
    rolling = xlpca.fit(NUMBERS, "cov", window=50, keep=2).rolling
    close(rolling.eigenvalues, expected, 1e-10)
    assert list(rolling.eigenvalues.index) == list(range(49, 60))
    last = np.linalg.eigh(NUMBERS[10:].cov())[1][:, -2]
    close(abs(rolling.eigenvectors["PC2"].iloc[-1] @ last), 1, 1e-10)
    found = printed(NUMBERS, "--method", "cov", "--window", "50")["rolling"]
    close(found["eigenvalues"], expected, 1e-10)
    close(np.array(found["eigenvectors"])[:, :, 1], rolling.eigenvectors["PC2"], 1e-12)
    close(udfs.PCA_EIGVAL(cells(NUMBERS), "cov", None, "window=50"), expected, 1e-10)
    close(udfs.PCA_EIGVEC(cells(NUMBERS), "cov", 2, "window=50"), rolling.eigenvectors[["PC1", "PC2"]], 1e-12)


def test_bootstrap(printed):
    found = xlpca.fit(NUMBERS, keep=2, bootstrap=100).bootstrap
    eigenvalues = found.eigenvalues[:2]
    close(eigenvalues.estimate, np.linalg.eigvalsh(NUMBERS.corr())[:-3:-1], 1e-10)
    assert (eigenvalues.lower < eigenvalues.estimate).all()
    assert (eigenvalues.estimate < eigenvalues.upper).all()
    close(udfs.PCA_EIGVAL(cells(NUMBERS), "cor", 2, "bootstrap=100"), eigenvalues, 1e-12)
    upper = udfs.PCA_LOADINGS(cells(NUMBERS), "cor", 2, "bootstrap=100; show=upper")
    close(upper, found.loadings["upper"].iloc[:, :2], 1e-12)
    close(
        printed(NUMBERS, "--keep", "2", "--bootstrap", "100")["bootstrap"]["loadings"]["lower"], found.loadings["lower"]
    )


def test_scales_and_the_structure_matrix(printed):
    model = xlpca.fit(NUMBERS, keep=2, rotate="oblimin")
    close(model.structure, np.corrcoef(NUMBERS.T, model.scores.T)[:6, 6:], 1e-10)
    close(udfs.PCA_LOADINGS(cells(NUMBERS), "cor", 2, "rotate=oblimin; show=structure"), model.structure, 1e-12)
    first = printed(NUMBERS, "--keep", "2", "--rotate", "oblimin")["scales"][0]
    items = NUMBERS[first["items"]] * [-1 if item in first["reversed"] else 1 for item in first["items"]]
    count = items.shape[1]
    alpha = count / (count - 1) * (1 - items.var().sum() / items.sum(axis=1).var())
    tests = {row[0]: row[1] for row in udfs.PCA_TESTS(cells(NUMBERS), "cor", 2, "rotate=oblimin")}
    close([first["alpha"], model.scales.alpha["RC1"], tests["Alpha of RC1"]], [alpha] * 3, 1e-10)


def test_a_plain_table_gains_no_further_sheet(tmp_path):
    sheets = opened(xlpca.analyze(NUMBERS, tmp_path / "r.xlsx").output).sheetnames
    assert sheets == ["Summary", "PCA on Cov", "PCA on Cor", "How many", "Variables", "Rows", "Set-up", "Model"]


def test_an_open_workbook_is_data_and_takes_the_report(tmp_path):
    book = openpyxl.Workbook()
    for row in JACKSON:
        book.active.append(row)
    model = xlpca.analyze(book.active, into=book, method="cov")
    close(model.eigenvalues, [1.446474, 0.086383])
    close(xlpca.fit(book.active["A1:B16"], "cov").eigenvalues, [1.446474, 0.086383])
    book.save(tmp_path / "book.xlsx")
    assert book.sheetnames[:2] == ["Sheet", "Summary"]
    close(np.ravel(block(opened(tmp_path / "book.xlsx")["Rows"], "RowScores"))[::2], model.scores.PC1, 1e-12)
    close(xlpca.score(tmp_path / "book.xlsx", book.active).t2, model.t2, 1e-12)


def test_figures_from_python_and_the_command(printed, tmp_path):
    model = xlpca.fit(JACKSON, "cov")
    close(
        [bar.get_height() for bar in model.plot("scree").axes[0].patches if bar.get_height() > 0], [1.446474, 0.086383]
    )
    with pytest.raises(xlpca.PCAError, match="scree"):
        model.plot("scream")
    printed(NUMBERS[["x1", "x2"]], "--figures", str(tmp_path / "figures"))
    assert {"data_pca_scree.png", "data_pca_biplot.svg"} <= {path.name for path in (tmp_path / "figures").iterdir()}


def test_a_notebook_shows_the_summary_with_headings_as_text():
    shown = xlpca.fit(NUMBERS.rename(columns={"x1": "<b>x1"}))._repr_html_()
    assert "&lt;b&gt;x1" in shown
    assert "<b>" not in shown
    assert f"{np.linalg.eigvalsh(NUMBERS.corr())[-1]:.4g}" in shown


def test_help_shows_each_option_and_its_type():
    assert "keep: float" in xlpca.fit.__doc__
    assert "figures: str" in xlpca.analyze.__doc__
    assert "keep:" not in xlpca.score.__doc__


@pytest.mark.parametrize("given", [lambda a: a, lambda a: a[:, :3], lambda a: pd.DataFrame(a, copy=False)])
def test_a_model_is_not_changed_by_later_changes_to_its_data(given):
    values = np.random.default_rng(0).normal(size=(30, 4))
    centred = np.asarray(given(values - values.mean(axis=0)))
    model = xlpca.fit(given(values), "cov")
    values[:] = 0
    close(model.centered, centred, 1e-12)
