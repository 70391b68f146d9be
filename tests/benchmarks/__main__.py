"""uv run --group benchmark python -m tests.benchmarks [PART...] prints the tables of docs/performance.md."""

import argparse
import compileall
import io
import os
import platform
import re
import sys
import tempfile
import time
from contextlib import redirect_stdout
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks import features, files, targets
from tests.benchmarks.timing import Bench, header, row
from tests.cases import ROOT

PAGE = ROOT / "docs" / "performance.md"


def machine(bench):
    header("Times are", "System", "Cores", "Python", "numpy", "pandas", "scikit-learn")
    system = f"{platform.system()} {platform.machine()}"
    clock = "CPU time" if bench.cpu else "wall time"
    row(clock, system, os.cpu_count(), platform.python_version(), *map(version, ("numpy", "pandas", "scikit-learn")))


def put_in_page(name, table):
    """Each table follows a comment with its part's name."""
    page, found = re.subn(rf"(?<=<!-- {name} -->\n)\n(\|.*\n)+", lambda _: table, PAGE.read_text(encoding="utf-8"))
    assert found == 1, f"{PAGE.name} has no table for {name}"
    PAGE.write_text(page, encoding="utf-8")


PARTS = {
    part.__name__: part
    for part in (
        *(machine, targets.reports, targets.text, targets.gaps, targets.opening, targets.cells, targets.fit),
        *(files.files, files.formulas, features.steps, features.methods, features.output, features.growth),
    )
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of {', '.join(PARTS)}. Default: all.")
parser.add_argument("--cpu", action="store_true", help="Give CPU time, which a busy machine affects less.")
either = parser.add_mutually_exclusive_group()
either.add_argument("--only", default="", metavar="TEXT", help="Only the rows whose first cell holds this text.")
either.add_argument("--write", action="store_true", help=f"Also put the tables into docs/{PAGE.name}.")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
# An installed package is compiled, and so are the libraries once they have run.
compileall.compile_dir(ROOT / "xlpca", quiet=1)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
failures = []
for name in arguments.parts or PARTS:
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as table:
        PARTS[name](Bench(Path(folder), arguments.only, arguments.cpu, failures))
    print(table.getvalue(), end="", flush=True)
    print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if arguments.write:
        put_in_page(name, table.getvalue())
sys.exit(1 if failures else 0)
