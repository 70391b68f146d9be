"""Each job from start to end."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from xlpca import progress, table
from xlpca.analysis import Analysis, Scoring, analyse, score_rows
from xlpca.errors import PCAError
from xlpca.jobs.destinations import Destination
from xlpca.jobs.saving import Written, save
from xlpca.jobs.stored import load_model, models_in
from xlpca.options import Options, names_in
from xlpca.report import build
from xlpca.report.sheets.model_sheet import check_room
from xlpca.table import Schema, Table

_WHICH_CELLS = {"sheet", "range"}


def analyze_file(source: Path, destination: Destination, options: Options) -> tuple[Analysis, Written]:
    destination.check(source)
    progress.report("reading")
    return analyze_table(table.from_file(source, options), destination, options, source)


def analyze_table(data: Table, destination: Destination, options: Options, *inputs: Path) -> tuple[Analysis, Written]:
    figures = _figures_folder(options)
    check_room(data, options)
    analysis = analyse(data, options)
    return analysis, save(build.report(analysis, stem=destination.path.stem), destination, inputs, figures)


def score_file(
    report: Path, source: Path, destination: Destination, options: Options, sheet: str | None = None
) -> tuple[Scoring, Written]:
    destination.check(report, source)
    progress.report("reading")
    model = load_model(report, sheet)
    scoring = score_rows(model, read_new_rows(source, options, model.recipe.schema, model.source, model.options))
    return scoring, save_scores(scoring, destination, options, report, source)


def save_scores(scoring: Scoring, destination: Destination, options: Options, *inputs: Path) -> Written:
    destination.check(*inputs)
    path = destination.path
    if not destination.force and path.exists() and models_in(path):
        raise PCAError(f"{path} holds a saved model, which scores must not replace: choose another name.")
    return save(build.score_report(scoring, stem=path.stem), destination, inputs, _figures_folder(options))


def read_new_rows(data: Any, options: Options, schema: Schema, fitted_source: str, fitted_options: Options) -> Table:
    """The file that the model was fitted to is read from the same cells again, unless the options say otherwise."""
    options.refuse("roles", "model", "report", "cells", because="new rows go through the model as it was saved")
    if isinstance(data, str | os.PathLike) and fitted_source.startswith(f"{Path(data).name}, "):
        told = set(options.spelled())
        if told & _WHICH_CELLS:
            told |= _WHICH_CELLS
        options = replace(options, **{name: getattr(fitted_options, name) for name in set(names_in("file")) - told})
    return table.read(data, options, schema)


def _figures_folder(options: Options) -> Path | None:
    if options.figures is None:
        return None
    from xlpca import figures

    figures.check_available()
    return Path(options.figures)
