import numpy as np

from tests.cases import planted
from xlpca import table
from xlpca.analysis import analyse, keeping
from xlpca.options import Options
from xlpca.report import build


def test_a_wide_report_compares_the_methods_without_the_whole_fit_on_covariances():
    values = planted(4, 1010, 1010) * np.linspace(1, 9, 1010)
    analysis = analyse(table.from_cells(values.tolist(), Options()), Options())
    build.report(analysis)
    assert "cov" not in vars(analysis)
    assert keeping.rule_counts(analysis, analysis.cov_outline)[keeping.FRACTION] == _count_for_nine_tenths(values)


def _count_for_nine_tenths(values):
    squares = np.linalg.svd(values - values.mean(axis=0), compute_uv=False) ** 2
    return 1 + np.count_nonzero(np.cumsum(squares) < 0.9 * squares.sum())
