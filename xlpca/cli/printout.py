"""What the command prints about a run."""

from xlpca.analysis import Analysis, Scoring, episodes, wording
from xlpca.analysis.fitted import MOST_COMPARED
from xlpca.analysis.phrases import basis_of, percent_in_a_table
from xlpca.cli.terminal import with_flags
from xlpca.errors import listing
from xlpca.jobs import Written

_MOST_ROWS = 5


def of_analysis(analysis: Analysis, written: Written, brief: bool = False) -> list[str]:
    lines = [*_check_these(wording.checks(analysis)), wording.what_was_read(analysis), *analysis.notes]
    lines = [*map(with_flags, lines), *written.notes]
    if brief:
        return [*lines, wording.headline(analysis), _where(written)]
    return [*lines, "", *_eigenvalues(analysis), "", *map(with_flags, wording.findings(analysis)), _where(written)]


def _check_these(checks: list[str]) -> list[str]:
    return ["Check these:", *(f"- {check}" for check in checks), ""] if checks else []


def _eigenvalues(analysis: Analysis) -> list[str]:
    models = analysis.compared
    count = min(MOST_COMPARED, *(model.count for model in models))
    lines = [
        "      " + "".join(f"{'On ' + basis_of(model.method, analysis.options):>37}" for model in models),
        "      " + "".join(f"{'Eigenvalue':>16}{'Percent':>9}{'Cumulative':>12}" for _ in models),
    ]
    for number in range(count):
        cells = (
            f"{model.eigenvalues[number]:16.7g}{percent_in_a_table(model.proportions[number]):>9}"
            f"{percent_in_a_table(model.proportions[: number + 1].sum()):>12}"
            for model in models
        )
        lines.append(f"  PC{number + 1:<2}{''.join(cells)}")
    if analysis.model.count > count:
        lines.append(f"  and {analysis.model.count - count:,} more")
    return lines


def of_scoring(scoring: Scoring, written: Written) -> list[str]:
    lines = [wording.what_was_scored(scoring), *map(with_flags, scoring.notes), *written.notes]
    lines += map(with_flags, wording.scoring_findings(scoring))
    # Within an episode, the worst rows blame whatever the fault has spread to by then.
    if not episodes.of_new_rows(scoring.verdicts):
        lines += _worst_rows(scoring)
    return [*lines, _where(written)]


def _worst_rows(scoring: Scoring) -> list[str]:
    verdicts, data = scoring.verdicts, scoring.data
    worst = verdicts.flagged[:_MOST_ROWS]
    lines = [
        f"  {data.mention(position)}: {why}"
        for position, why in zip(data.positions[worst], verdicts.drivers(worst), strict=True)
    ]
    if len(verdicts.flagged) > _MOST_ROWS:
        lines.append(f"  and {len(verdicts.flagged) - _MOST_ROWS:,} more")
    return lines


def _where(written: Written) -> str:
    return f"Added {listing(written.sheets, 16)} to {written.path}" if written.added else f"Wrote {written.path}"
