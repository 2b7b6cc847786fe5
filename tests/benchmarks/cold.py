"""Cold starts: the help, the first run, the first page, and a small log against the baseline run the same way."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from statistics import median

from tests import driver
from tests.benchmarks import Row, baseline


def rows(bench):
    yield bench.command("nada --help", "--help")
    for name in bench.size(["labyrinth", "cartpole-complex"], ["labyrinth"]):
        yield bench.command(f"first nada run {name}", "run", name, "--seed", bench.seed, repeats=1, env=unused(bench))
    for name in bench.size(["mountain-car", "cartpole-simple", "pinball"], ["mountain-car"]):
        yield from small_log(bench, name)
    served, drawn = zip(*(first_page(bench) for _ in range(bench.size(3, 1))), strict=True)
    yield Row("command", "nada app, until it answers", median(served))
    yield Row("browser", "first page of a new server, drawn in a new browser", median(drawn))


def unused(bench):
    """The environment of a process that finds nothing compiled by an earlier run."""
    return os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=bench.folder)}


def small_log(bench, name):
    log = bench.folder / f"{name}.csv"
    simulate = ["simulate", name, "--samples", "2000", "--seed", str(bench.seed), "--out", log]
    subprocess.run([*driver.NADA, *simulate], check=True, capture_output=True)
    ours = bench.command(f"nada select, 2,000 rows of {name}", "select", log, env=unused(bench))
    theirs = bench.command("the baseline, the same file", log, program=(sys.executable, "-P", baseline.__file__))
    yield ours
    yield replace(theirs, note=f"{theirs.value / ours.value:.1f} times as long; {theirs.note}")


def first_page(bench):
    with driver.chromium() as browser:
        began = time.perf_counter()
        with driver.serve(env=unused(bench)) as server:
            served = time.perf_counter() - began
            with driver.visitor(browser, server) as page:
                return served, driver.time_until_idle(page, open_explore)


def open_explore(page):
    page.goto("/")
    page.locator(".nada-chart[data-draws]").first.wait_for()
