"""Timing contenders in turn, so that a change in the machine's load falls on all alike."""

import gc
import math
import statistics
import subprocess
import sys
import time
import traceback
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

MOST_ROUNDS = 5

# A child inherits its parent's peak memory, so a small process does the starting.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0

    def __str__(self):
        if math.isnan(self.seconds):
            return "failed"
        duration = f"{self.seconds:.2f} s" if self.seconds >= 0.1 else f"{1000 * self.seconds:.3g} ms"
        return f"{duration}, {self.megabytes:,.0f} MB" if self.megabytes else duration


@dataclass
class Bench:
    """A contender is a function that does its work once and gives the Cost."""

    folder: Path
    only: str = ""
    cpu: bool = False
    failures: list = field(default_factory=list)

    def wants(self, name):
        return self.only.lower() in name.lower()

    def process(self, *command):
        def run():
            wall, cpu, peak = _numbers_from(sys.executable, "-S", "-c", _LAUNCHER, *command)
            return Cost(cpu if self.cpu else wall, peak / (2**20 if sys.platform == "darwin" else 2**10))

        return run

    def command(self, *arguments):
        return self.process(Path(sys.executable).with_name("xlpca"), *arguments)

    def call(self, function):
        """Quick work is repeated for a twentieth of a second, and its first run is not counted."""
        clock = time.process_time if self.cpu else time.perf_counter

        def run():
            times = []
            while sum(times[1:]) < 0.05 and sum(times) < 0.4:
                start = clock()
                function()
                times.append(clock() - start)
            return Cost(statistics.median(times[1:] or times))

        return run

    def in_r(self, *arguments):
        """R times the work itself, without its own start or the reading of the file."""

        def run():
            print(*arguments, sep="\t", file=_r_session().stdin, flush=True)
            wall, cpu = map(float, _r_session().stdout.readline().split())
            return Cost(cpu if self.cpu else wall)

        return run

    def medians(self, *contenders, seconds=0):
        """Each runs once, and then again in turn while another round fits in `seconds`."""
        # Otherwise whoever sets off a full collection would pay for searching every library that is loaded.
        gc.collect()
        gc.freeze()
        start, rounds = time.perf_counter(), []
        while not rounds or (time.perf_counter() - start) * (1 + 1 / len(rounds)) < seconds:
            rounds.append([self._cost(contender) for contender in contenders])
            if len(rounds) == MOST_ROUNDS:
                break
        return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]

    def _cost(self, contender):
        try:
            return contender()
        except Exception as error:  # The other rows are still worth having.
            traceback.print_exc()
            self.failures.append(error)
            return Cost(math.nan)


@cache
def _r_session():
    """One for all the peers, so that each package is loaded once. It ends when this process does."""
    script = Path(__file__).with_name("peers.R")
    return subprocess.Popen(["Rscript", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _numbers_from(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return map(float, done.stdout.splitlines()[-1].split())


def times(theirs, ours):
    """How many times as fast we are."""
    ratio = theirs.seconds / ours.seconds
    return f"{ratio:.{2 if ratio < 1 else 1 if ratio < 100 else 0}f}"


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
