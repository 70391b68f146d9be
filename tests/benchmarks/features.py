"""Each feature through each interface, small and large, beside the package that does the same."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import xlpca
from tests.benchmarks.inputs import as_range, csv_file, formula, measurements, press, with_gaps, with_labels
from tests.benchmarks.timing import Cost, header, row, times

SPECTRA = (60, 40), (2000, 200)


@dataclass(frozen=True)
class Feature:
    options: str
    sizes: tuple
    peer_name: str
    peer: Callable | str | None
    """A function of the DataFrame, or a name in peers.R."""
    shaped: Callable = lambda data: data
    function: str | None = "PCA_SCORES"
    result: str | None = "scores"
    """The attribute of `xlpca.fit`'s result that holds what the peer gives."""


def _step(options, prepare, peer_name="numpy, scikit-learn"):
    return Feature(options, SPECTRA, peer_name, lambda data: PCA().fit_transform(prepare(data.to_numpy())))


def _msc(values):
    slopes, intercepts = np.polyfit(values.mean(axis=0), values.T, 1)
    return scale((values - intercepts[:, None]) / slopes[:, None])


def _as_spectra(data):
    return data + 300 * np.sin(np.linspace(0, 3, data.shape[1]))


def _as_answers(data):
    return np.ceil(5 * data.rank(pct=True) ** 1.3)


def _as_categories(data):
    return _as_answers(data).apply(lambda answers: np.array(list("ABCDE"))[answers.to_numpy(int) - 1])


def _with_response(data):
    return data.assign(y=data.x1 + np.random.default_rng(5).normal(size=len(data)))


def _with_dates(data):
    return pd.concat([pd.Series(pd.date_range("2005-01-01", periods=len(data)).astype(str), name="Date"), data], axis=1)


def _index(data):
    return pd.qcut(PCA(1).fit_transform(scale(pd.get_dummies(data, dtype=float)))[:, 0], 5)


def _windows(data):
    values = data.drop(columns="Date").to_numpy()
    return [np.linalg.eigh(np.corrcoef(values[end - 60 : end].T)) for end in range(60, len(values) + 1)]


STEPS = (
    _step("transform=log1p", lambda values: scale(np.log1p(values))),
    _step("transform=diff", lambda values: scale(np.diff(values, axis=0))),
    _step("transform=pareto; method=cov", lambda values: values / np.sqrt(values.std(axis=0))),
    _step("transform=snv", lambda values: scale(scale(values, axis=1))),
    Feature(
        "transform=msc",
        SPECTRA,
        "numpy, scikit-learn",
        lambda data: PCA().fit_transform(_msc(data.to_numpy())),
        _as_spectra,
    ),
    _step("transform=savgol:11:2:1", lambda values: scale(savgol_filter(values, 11, 2, 1)), "scipy, scikit-learn"),
    Feature("transform=clr", SPECTRA, "vegan, prcomp", "clr"),
    Feature("transform=hellinger", SPECTRA, "vegan, prcomp", "hellinger"),
)
METHODS = (
    Feature(
        "correlation=spearman",
        ((50, 6), (20_000, 20)),
        "pandas, numpy",
        lambda data: np.linalg.eigh(data.corr("spearman")),
        function="PCA_EIGVAL",
        result="eigenvalues",
    ),
    Feature(
        "correlation=polychoric",
        ((200, 8), (3000, 25)),
        "psych",
        "polychoric",
        _as_answers,
        function="PCA_EIGVAL",
        result="eigenvalues",
    ),
    Feature(
        "rotate=oblimin; keep=3",
        ((200, 8), (5000, 60)),
        "GPArotation",
        "oblimin",
        function="PCA_LOADINGS",
        result="loadings",
    ),
    Feature(
        "group=Site",
        ((150, 4), (400, 20)),
        "vegan's adonis2",
        "permanova",
        with_labels,
        function="PCA_GROUPS",
        result="groups",
    ),
    Feature("bootstrap=1000", ((50, 4), (2000, 20)), "boot, prcomp", "bootstrap", function=None, result="bootstrap"),
    Feature(
        "predict=y; keep=10", SPECTRA, "pls", "prediction", _with_response, function="PCA_PREDICT", result="prediction"
    ),
    Feature("window=60", ((250, 8), (5000, 12)), "numpy", _windows, _with_dates, function=None, result="rolling"),
    Feature(
        "categories=all; quantiles=5",
        ((200, 6), (20_000, 10)),
        "pandas, scikit-learn",
        _index,
        _as_categories,
        result="quantile",
    ),
    Feature("trim=yes", ((100, 6), (20_000, 20)), "none", None),
)


def _measure(bench, feature, rows, variables):
    data = feature.shaped(measurements(rows, variables, seed=rows))
    source, packed = csv_file(bench.folder, "feature", data), as_range(data)
    options = dict(option.split("=") for option in feature.options.split("; "))
    flags = [f"--{name}" if value == "yes" else f"--{name}={value}" for name, value in options.items()]
    contenders = {
        "ribbon": bench.call(lambda: press(packed, bench.folder, feature.options)),
        "command": bench.command("analyze", source, *flags),
        "python": bench.call(lambda: attrgetter(feature.result)(xlpca.fit(data, **options))),
    }
    if feature.function:
        contenders["cells"] = bench.call(lambda: formula(feature.function, packed, feature.options))
    if isinstance(feature.peer, str):
        contenders["peer"] = bench.in_r(feature.peer, source)
    elif feature.peer:
        contenders["peer"] = bench.call(lambda: feature.peer(data))
    return dict(zip(contenders, bench.medians(*contenders.values()), strict=True))


def _warm_up(bench):
    """Work that takes long is run only once, and should not pay for imports."""
    data = measurements(20, 3)
    press(as_range(data), bench.folder)
    xlpca.analyze(data, bench.folder / "first.xlsx")


def _table(bench, title, features):
    _warm_up(bench)
    header(title, "Size", "Cells", "Ribbon", "Command", "Python", "Peer", "Its time", "Times")
    for feature in filter(lambda feature: bench.wants(feature.options), features):
        for rows, variables in feature.sizes:
            costs = _measure(bench, feature, rows, variables)
            ours = [
                Cost(costs[way].seconds) if way in costs else "" for way in ("cells", "ribbon", "command", "python")
            ]
            theirs = (costs["peer"], times(costs["peer"], costs["python"])) if "peer" in costs else ("", "")
            row(f"`{feature.options}`", f"{rows:,} × {variables}", *ours, feature.peer_name, *theirs)


def steps(bench):
    _table(bench, "Step", STEPS)


def methods(bench):
    _table(bench, "Method", METHODS)


def _hourly(data):
    return pd.concat(
        [pd.Series(pd.date_range("2005", periods=len(data), freq="h").astype(str), name="At"), data], axis=1
    )


LONGER, WIDER = ((15_000, 16), (150_000, 16)), ((120, 1500), (120, 15_000))
GROWTH = (
    ("", lambda data: data, (LONGER, WIDER)),
    ("--transform snv,savgol:11:2:1", _as_spectra, (LONGER, WIDER)),
    ("--missing impute", with_gaps, (LONGER, WIDER)),
    ("--correlation spearman", lambda data: data, (LONGER, WIDER)),
    ("--correlation polychoric", _as_answers, (LONGER,)),
    ("--group Site", with_labels, (LONGER, WIDER)),
    ("--bootstrap 1000", lambda data: data, (LONGER, WIDER)),
    ("--predict y", _with_response, (LONGER, WIDER)),
    ("--window 60", _hourly, (LONGER, WIDER)),
    ("--categories all --quantiles 5", _as_categories, (LONGER,)),
)


def growth(bench):
    header("Command, CSV in", "Size", "xlpca", "Ten times the size", "xlpca")
    for flags, shaped, pairs in GROWTH:
        for sizes in pairs if bench.wants(flags) else ():
            cells = []
            for rows, variables in sizes:
                source = csv_file(bench.folder, f"{rows}", shaped(measurements(rows, variables, seed=7)))
                (cost,) = bench.medians(bench.command("analyze", source, *flags.split()))
                cells += [f"{rows:,} × {variables:,}", cost]
            row(f"`{flags}`" if flags else "No options", *cells)


def output(bench):
    """Figures and live sheets have no worksheet function."""
    _warm_up(bench)
    import_module("matplotlib.figure")
    header("Output", "Size", "Ribbon", "Command", "Python", "Peer", "Its time", "Times")
    for rows, variables in ((50, 4), (3000, 12)):
        data, size = measurements(rows, variables, seed=rows), f"{rows:,} × {variables}"
        source, packed = csv_file(bench.folder, "output", data), as_range(data)
        folder, report = bench.folder / "figures", bench.folder / "python.xlsx"
        if bench.wants(name := "A report with live working sheets"):
            costs = bench.medians(
                bench.call(lambda packed=packed: press(packed, bench.folder, live=True)),
                bench.command("analyze", source),
                bench.call(lambda data=data, report=report: xlpca.analyze(data, report)),
            )
            row(name, size, *(Cost(cost.seconds) for cost in costs), "none", "", "")
        if bench.wants("A report and its figures"):
            shutil.rmtree(folder, ignore_errors=True)
            command, python, peer = bench.medians(
                bench.command("analyze", source, "--figures", folder),
                bench.call(lambda data=data, report=report, folder=folder: xlpca.analyze(data, report, figures=folder)),
                bench.in_r("figures", source),
            )
            count = len(list(folder.glob("*.png")))
            each = times(Cost(peer.seconds / 3), Cost(python.seconds / max(count, 1)))
            row(
                f"A report and its {count} figures",
                size,
                "",
                Cost(command.seconds),
                python,
                "factoextra, 3 figures",
                peer,
                f"{each} a figure",
            )
