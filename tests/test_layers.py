"""Data flows one way: a layer imports only those before it."""

import ast
import sys

import pytest

from tests.cases import ROOT

LAYERS = ["version", "installation", "startup", "parallel", "errors", "progress", "failures", "address", "days"]
LAYERS += ["options", "core", "table"]
LAYERS += ["analysis", "udfs", "report", "xlsx", "figures", "jobs", "api", "addin", "cli", "__main__", "__init__"]
MODULES = sorted((ROOT / "xlpca").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would escape this check"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(path):
    return path.relative_to(ROOT / "xlpca").parts[0].removesuffix(".py")


def imported_by(name):
    return {(path.name, module) for path in MODULES if layer(path) == name for module in imports(path)}


@pytest.mark.parametrize("name", sorted(set(map(layer, MODULES))))
def test_imports_point_one_way(name):
    later = LAYERS[LAYERS.index(name) + 1 :]
    assert not [
        found for found in imported_by(name) if found[1].startswith("xlpca.") and found[1].split(".")[1] in later
    ]


def test_the_writer_knows_only_descriptions():
    allowed = ("xlpca.xlsx", "xlpca.report.description", "xlpca.address", "xlpca.errors", "xlpca.version")
    allowed += ("xlpca.progress", "xlpca.installation")
    assert not [
        found for found in imported_by("xlsx") if found[1].startswith("xlpca") and not found[1].startswith(allowed)
    ]


@pytest.mark.parametrize("name", ["core", "analysis", "udfs", "report"])
def test_the_statistics_need_only_numpy_and_scipy(name):
    allowed = {"xlpca", "numpy", "scipy", *sys.stdlib_module_names}
    assert {module.split(".")[0] for _, module in imported_by(name)} <= allowed


def test_nothing_needs_a_paid_key_or_scipy_stats():
    assert not [
        module for path in MODULES for module in imports(path) if module.startswith(("xlwings.pro", "scipy.stats"))
    ]
