"""The buttons' Python side: cells and choices in, a report's file or a block of scores out.

Commands.cls does the rest. Nothing is kept between requests, because on a Mac each one starts Python afresh.
"""

import json
import re
import shutil
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from xlpca import jobs, xlsx
from xlpca.addin.beside import lined_up
from xlpca.addin.menu import job_labelled
from xlpca.addin.packing import Rows, block_of
from xlpca.addin.progress_window import showing_progress
from xlpca.addin.selection import (
    ALL_ROWS,
    Choices,
    Selection,
    ask_about_new_columns,
    options_of,
    require_heading,
    table_of,
)
from xlpca.analysis import Scoring, analyse, score_rows
from xlpca.errors import PCAError, Question, Questions
from xlpca.failures import plain_failures
from xlpca.options import Options
from xlpca.report import model_loading, setup_loading
from xlpca.report.build import Report, report, score_report
from xlpca.table import Schema, Table, sheet_cells

Model = tuple[Rows | str, str]
"""A Model sheet's cells or the path of its workbook, and the sheet's name."""

LONG_RESULTS = "xlpca results"
"""The folder, in the user's own, for results that are too long for a report's sheets."""
_IS_OF_KIND = {"model": model_loading.holds_model, "setup": setup_loading.holds_setup}


def answer(action: str, answers: str, details: Sequence[Any], folder: Path) -> list[Any]:
    """The fields of a reply: "ok" and the results, "questions" and what to ask, or "problem" and a sentence.

    `answers` holds the code of each answer that the user has chosen so far, one to a line.
    """
    try:
        with plain_failures(), showing_progress():
            chosen = [json.loads(line) for line in answers.splitlines()]
            answered: list[tuple[str, str]] = []
            for options in chosen:
                if options != ALL_ROWS:
                    answered += options.items()
            press = _Press(answered, all_rows=ALL_ROWS in chosen, folder=folder)
            return ["ok", *_ACTIONS[action](press, *details)]
    except Questions as asked:
        return ["questions", *(field for question in asked.questions for field in _fields(question))]
    except PCAError as problem:
        return ["problem", " ".join(str(problem).split())]


def _fields(question: Question) -> list[Any]:
    fields: list[Any] = [question.what, len(question.answers)]
    for offered in question.answers:
        fields += [offered.meaning, json.dumps(dict(offered.options))]
    return fields


@dataclass(frozen=True)
class _Press:
    """One press of a button. Each public method answers one request of Commands.cls or SheetFinder.cls."""

    answered: list[tuple[str, str]]
    """The options that the user's answers have set."""
    all_rows: bool
    """Whether the user has said to use hidden rows too."""
    folder: Path
    """Where a report waits for Excel to open it."""

    def analyse(
        self, selection: Selection, choices: Choices, taken: Sequence[str], live: bool, job_label: str, given: str
    ) -> list[Any]:
        job = job_labelled(job_label)
        options = job.applied_to(options_of(choices), given).plus(self.answered)
        table = self._table(selection, options)
        if job.needs == "heading":
            require_heading(table, given)
        return self._written(partial(report, analyse(table, options), live=live), taken)

    def place(self, cells: Rows) -> list[Any]:
        """The sheet and the address that a Set-up sheet gives for its data, each "" if it gives none."""
        setup = setup_loading.load(cells)
        is_address = re.fullmatch(r"[A-Z]{1,3}\d+:[A-Z]{1,3}\d+", str(setup.area))
        return [str(setup.sheet or ""), setup.area if is_address else ""]

    def again(self, selection: Selection, cells: Rows, taken: Sequence[str], live: bool) -> list[Any]:
        written = setup_loading.load(cells).options
        # The cells are already found, so of the options for files only `hidden` applies.
        hidden = {"hidden": written.hidden} if written.hidden == "skip" else {}
        options = written.without("file").plus(hidden).plus(self.answered)
        table = self._table(selection, options)
        ask_about_new_columns(table, options)
        return self._written(partial(report, analyse(table, options), live=live), taken)

    def score(self, selection: Selection, choices: Choices, taken: Sequence[str], model: Model) -> list[Any]:
        return self._written(partial(score_report, self._scoring(selection, choices, model)), taken)

    def beside(self, selection: Selection, choices: Choices, model: Model) -> list[Any]:
        """The number of the first row to write in, the block to write, and a remark."""
        scoring = self._scoring(selection, choices, model)
        first_row, rows = lined_up(scoring)
        return [first_row, block_of(rows), " ".join(scoring.notes)]

    def sheets(self, kind: str, corners: Sequence[Rows]) -> list[Any]:
        """The positions, from 1, of the sheets of that kind."""
        return [position for position, corner in enumerate(corners, 1) if _IS_OF_KIND[kind](corner)]

    def models_in_file(self, path: str) -> list[Any]:
        if not (found := list(jobs.models_in(path))):
            raise PCAError(f"{Path(path).name} has no Model sheet from xlpca. Choose a workbook with a PCA report.")
        return found

    def _table(self, selection: Selection, options: Options, schema: Schema | None = None) -> Table:
        return table_of(selection, options, schema, all_rows=self.all_rows)

    def _scoring(self, selection: Selection, choices: Choices, model: Model) -> Scoring:
        source, sheet = model
        saved = model_loading.load(sheet_cells(source, sheet) if isinstance(source, str) else source)
        options = options_of(choices).plus(self.answered)
        return score_rows(saved, self._table(selection, options, saved.recipe.schema))

    def _written(self, build: Callable[..., Report], taken: Sequence[str]) -> list[Any]:
        """Writes a report for Excel to open, with sheet names that are not `taken` in the user's workbook.

        It gives the file's path, a remark, and then each live formula's sheet, address and text.
        """
        result = build()
        stem = f"PCA {datetime.now():%Y-%m-%d %H.%M.%S}"
        if result.long_results:
            # The long results will be CSV files, so the sheets are made again to give those files' names.
            result = build(stem=stem)
        wanted = [sheet.name for sheet in result.sheets]
        names = dict(zip(wanted, xlsx.free_names(wanted, taken), strict=True))
        result = replace(result, sheets=tuple(replace(sheet, name=names[sheet.name]) for sheet in result.sheets))
        path, remark = self.folder / f"PCA-{uuid.uuid4().hex[:8]}.xlsx", ""
        if result.long_results:
            kept = _saved_in_a_new_folder(result, Path.home() / LONG_RESULTS / stem)
            shutil.copyfile(kept, path)
            remark = f"Some results are too long for the sheets. They are CSV files in the folder {kept.parent}."
        else:
            xlsx.write(path, result.sheets)
        fields = [str(path), remark]
        for live in result.live_formulas:
            fields += [names[live.sheet], live.address, "=" + live.formula.removeprefix("=")]
        return fields


def _saved_in_a_new_folder(result: Report, folder: Path) -> Path:
    """A run that fails or is cancelled leaves no folder of half its results."""
    is_new = not folder.exists()
    try:
        return jobs.save(result, jobs.Destination(folder / f"{folder.name}.xlsx")).path
    except BaseException:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise


_ACTIONS: dict[str, Callable[..., list[Any]]] = {
    "analyse": _Press.analyse,
    "place": _Press.place,
    "again": _Press.again,
    "score": _Press.score,
    "beside": _Press.beside,
    "sheets": _Press.sheets,
    "models in file": _Press.models_in_file,
}
