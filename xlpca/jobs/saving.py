"""Writing a report: its workbook, the CSV files beside it, and its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlpca import xlsx
from xlpca.errors import PCAError, counted
from xlpca.jobs.destinations import Destination, refuse_input
from xlpca.report.build import Report


@dataclass(frozen=True)
class Written:
    path: Path
    sheets: list[str]
    notes: tuple[str, ...]
    added: bool = False


def save(report: Report, destination: Destination, inputs: Sequence[Path] = (), figures: Path | None = None) -> Written:
    path = destination.path
    companions = [path.with_name(result.file_name(path.stem)) for result in report.long_results]
    for companion in filter(Path.exists, companions):
        refuse_input(companion, inputs)
        if not destination.force and not xlsx.vouched_for(path, companion):
            raise PCAError(f"{companion} already exists: move it, or overwrite it with force=yes.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise PCAError(f"The folder {path.parent} cannot be made: {problem.strerror}.") from None

    # Sheets that are added to one workbook may come from several tables, whose figures must not share names.
    stem = inputs[0].stem if destination.into and inputs else path.stem
    drawn = () if figures is None else (draw(report, figures, f"{stem}_", destination.force),)
    outdated = [] if destination.into else _outdated(path, companions, inputs)
    for result, companion in zip(report.long_results, companions, strict=True):
        xlsx.write_csv(companion, result.header, result.columns, force=True)
    if destination.into:
        names = xlsx.add_sheets(path, report.sheets, companions=companions)
    else:
        xlsx.write(path, report.sheets, force=destination.force, companions=companions, tag=destination.tag)
        names = [sheet.name for sheet in report.sheets]
    for file in outdated:
        file.unlink(missing_ok=True)
    return Written(path, names, (*report.size_notes, *drawn), added=destination.into)


def _outdated(path: Path, companions: list[Path], inputs: Sequence[Path]) -> list[Path]:
    """CSV files that the report being replaced wrote, that nobody has changed, and that the new one does not write."""
    kept = {file.resolve() for file in (*companions, *inputs)}
    return [file for file in xlsx.companions_of(path) if file.resolve() not in kept]


def draw(report: Report, folder: Path, prefix: str = "", force: bool = False) -> str:
    from xlpca import figures

    files = figures.write(report.sheets, folder, prefix, force=force)
    return f"Drew {counted(len({file.stem for file in files}), 'chart')} in {folder}, as PNG and SVG."
