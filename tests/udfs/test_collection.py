import gc

import pytest

from xlpca import udfs


@pytest.mark.parametrize("data", [[[1.0, 1], [2, 3], [3, 2]], [["not a table"]]])
@pytest.mark.parametrize("collecting", [True, False])
def test_a_formula_leaves_pythons_collector_as_it_found_it(data, collecting):
    (gc.enable if collecting else gc.disable)()
    try:
        udfs.PCA_SCORES(data)
        assert gc.isenabled() == collecting
    finally:
        gc.enable()
