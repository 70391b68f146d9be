"""The main jobs, beside the scripts that would do them, and the speed that we hold ourselves to."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import xlpca
from tests.benchmarks.inputs import as_rows, csv_file, measurements, with_gaps, workbook
from tests.benchmarks.timing import Cost, header, row, times
from tests.benchmarks.xlwings_peer import call_with_frame
from tests.programs import convert
from xlpca import udfs

SECONDS_FOR_A_ROW = 50


def _anew(bench, run, outputs):
    """Replacing a file costs more than writing one, and the first run would not pay for it."""

    def without_old_outputs():
        for file in bench.folder.glob(outputs):
            file.unlink()
        return run()

    return without_old_outputs


def _script(bench, peer, source):
    script, target = Path(__file__).with_name("peer_script.py"), bench.folder / f"peer{source.suffix}"
    return _anew(bench, bench.process(sys.executable, script, peer, source, target), target.name)


def _analysis(bench, source, *flags):
    return _anew(bench, bench.command("analyze", source, *flags), f"{source.stem}_pca*")


def reports(bench):
    header("Command, .xlsx in, with `working=full`", "xlpca", "Peer", "Its time", "Times", "Goal")
    for rows, variables, goals in (
        (15, 2, {"A": 4}),
        (1000, 20, {"A": ""}),
        (20_000, 20, {"A": 25}),
        (100_000, 20, {"B": 2}),
    ):
        if bench.wants(name := f"{rows:,} × {variables}"):
            source = workbook(bench.folder, "table", measurements(rows, variables))
            contenders = [_script(bench, peer.lower(), source) for peer in goals]
            full = _analysis(bench, source, "--working", "full")
            ours, *peers = bench.medians(full, *contenders, seconds=SECONDS_FOR_A_ROW)
            for (peer, goal), theirs in zip(goals.items(), peers, strict=True):
                row(name, ours, peer, theirs, times(theirs, ours), goal)


def text(bench):
    header("Command, CSV in", "xlpca", "Peer", "Its time", "Times", "Goal")
    for rows, variables, goals in (
        (1_000_000, 20, {"D": 2.5, "D with pyarrow": 1}),
        (1500, 1500, {"D": 1, "D with all components": 1}),
        (3000, 3000, {"D": 1}),
        (1500, 6000, {"D": ""}),
        (4000, 2000, {"D": ""}),
    ):
        if bench.wants(name := f"{rows:,} × {variables:,}"):
            source = csv_file(bench.folder, "table", measurements(rows, variables))
            contenders = [_script(bench, peer.lower().replace(" ", "_"), source) for peer in goals]
            ours, *peers = bench.medians(_analysis(bench, source), *contenders, seconds=SECONDS_FOR_A_ROW)
            for (peer, goal), theirs in zip(goals.items(), peers, strict=True):
                row(name, ours, peer, theirs, times(theirs, ours), goal)


def gaps(bench):
    header("Command, a tenth of the cells imputed", "Many components", "`keep=3`", "Times the cost", "Goal")
    for rows, variables, keep in ((2000, 100, 0.9), (20_000, 20, 10)):
        if bench.wants(name := f"{rows:,} × {variables}, `keep={keep}`"):
            source = csv_file(bench.folder, "gaps", with_gaps(measurements(rows, variables)))
            runs = [_analysis(bench, source, "--missing", "impute", "--keep", count) for count in (keep, 3)]
            many, few = bench.medians(*runs, seconds=12)
            row(name, many, few, times(many, few), 1.5)


def opening(bench):
    header("The default report", "Written", "Opened in LibreOffice", "Together", "Goal")
    convert(workbook(bench.folder, "first", measurements(2, 2)), bench.folder / "opened", "csv")  # Makes its profile.
    for rows, variables, goal in ((500, 12, ""), (20_000, 20, ""), (100_000, 20, "4 s")):
        if bench.wants(name := f"{rows:,} × {variables}"):
            source = workbook(bench.folder, "table", measurements(rows, variables))
            profile = f"-env:UserInstallation={(bench.folder / 'opened' / 'profile').resolve().as_uri()}"
            saving = "--headless", "--convert-to", "csv", "--outdir", bench.folder / "opened"
            opener = bench.process("soffice", profile, *saving, bench.folder / "table_pca.xlsx")
            written, opened = bench.medians(bench.command("analyze", source), opener)
            row(name, written, opened, Cost(written.seconds + opened.seconds), goal)


def _scores(frame):
    return pd.DataFrame(PCA().fit_transform(StandardScaler().fit_transform(frame))).add_prefix("PC")


def _by_lists(rows):
    scores = _scores(pd.DataFrame(rows[1:], columns=rows[0]))
    return [list(scores.columns), *scores.to_numpy().tolist()]


def cells(bench):
    header("PCA_SCORES in Python, rows in and rows out", "xlpca", "Peer", "Its time", "Times", "Goal")
    peers = {"C": partial(call_with_frame, _scores), "C without xlwings": _by_lists}
    for height, width, goals in ((30, 4, (6, "")), (10_000, 20, ("", 2))):
        if not bench.wants(name := f"{height:,} × {width}"):
            continue
        rows = as_rows(measurements(height, width))
        for peer in peers.values():  # scikit-learn divides by n, and has its own signs.
            theirs = np.abs(peer(rows)[1]) * ((height - 1) / height) ** 0.5
            np.testing.assert_allclose(np.abs(udfs.PCA_SCORES(rows)[1]), theirs, atol=1e-6)
        calls = [bench.call(partial(work, rows)) for work in (udfs.PCA_SCORES, *peers.values())]
        ours, *costs = bench.medians(*calls, seconds=1.5)
        for peer, theirs, goal in zip(peers, costs, goals, strict=True):
            row(name, ours, peer, theirs, times(theirs, ours), goal)


def fit(bench):
    header("`xlpca.fit` of an array", "xlpca", 'scikit-learn, `svd_solver="full"`', "Times")
    for rows, variables in ((30, 4), (100_000, 50), (1000, 1000)):
        if bench.wants(name := f"{rows:,} × {variables:,}"):
            values = measurements(rows, variables).to_numpy()
            ours, theirs = bench.medians(
                bench.call(lambda values=values: xlpca.fit(values).eigenvalues),
                bench.call(lambda values=values: PCA(svd_solver="full").fit(StandardScaler().fit_transform(values))),
                seconds=1,
            )
            row(name, ours, theirs, times(theirs, ours))
