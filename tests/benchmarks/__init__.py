"""Benchmarks. Each module here that defines `rows(bench)` is a feature of `python -m tests.benchmarks`.

def rows(bench):
    yield bench.library("coffee", lambda seed: nada.run("coffee", seed=seed))
    yield bench.command("coffee", "run", "coffee", "--seed", bench.seed)
    yield bench.browser("first screen", lambda page: page.goto("/"))
    yield Row("library", "right answers", 49, "of 50")
"""

import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from tests import driver

# A child's peak starts at its parent's, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Row:
    through: str
    """`library`, `command` or `browser`."""
    case: str
    value: float
    unit: str = "s"
    note: str = ""


@dataclass
class Bench:
    """What a feature measures with."""

    quick: bool
    """Whether this is only a check that the benchmark runs."""
    seed: int
    """The first seed to use. Count upwards from it."""
    folder: Path
    """For scratch files."""
    class_seconds: float
    stack: ExitStack

    def size(self, full, quick):
        """A count or a list of cases, cut down in a quick run."""
        return quick if self.quick else full

    def library(self, case, work, repeats=5, note=""):
        """The median time of `work(seed)`, warm. Each call has a new seed, so that no cache holds its answer."""
        repeats = self.size(repeats, 1)
        if not self.quick:
            work(self.seed + repeats)
        return Row("library", case, median(timed(work, self.seed + i)[0] for i in range(repeats)), note=note)

    def command(self, case, *arguments, repeats=3, program=driver.NADA, env=None):
        """The median time of `nada ARGUMENTS` in a new process, start-up included, with its peak memory."""
        runs = [timed(peak_megabytes, [*program, *map(str, arguments)], env) for _ in range(self.size(repeats, 1))]
        seconds, peaks = zip(*runs, strict=True)
        return Row("command", case, median(seconds), note=f"{max(peaks):,.0f} MB at most")

    def browser(self, case, act, prepare=lambda page: None, repeats=3, note=""):
        """The median time from the start of `act(page)` until the page is drawn and idle, each time as a new visitor.

        `prepare(page)` comes first, and is not timed. The visitors share one server, and so its caches.
        """
        seconds = []
        for _ in range(self.size(repeats, 1)):
            with driver.visitor(self.chromium, self.server) as page:
                prepare(page)
                seconds.append(driver.time_until_idle(page, act))
        return Row("browser", case, median(seconds), note=note)

    @cached_property
    def server(self):
        return self.stack.enter_context(driver.serve())

    @cached_property
    def chromium(self):
        return self.stack.enter_context(driver.chromium())


def timed(work, *arguments):
    """The seconds that a call takes, and what it returns."""
    began = time.perf_counter()
    value = work(*arguments)
    return time.perf_counter() - began, value


def peak_megabytes(command, env=None):
    """Run a command, which must succeed, and give its peak resident memory."""
    printed = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *command], cwd=driver.ROOT, env=env)
    return int(printed) / (2**20 if sys.platform == "darwin" else 2**10)
