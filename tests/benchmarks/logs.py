"""Finding the state in a log: against pandas' time to read it, as it grows, and for a small one."""

import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
from scipy.signal import lfilter

import nada
from nada.logs import Recording
from nada.logs.examples import EXAMPLES
from tests.benchmarks import Row, peak_megabytes
from tests.driver import NADA, visit


def write_log(path, rows, columns, seed):
    """A CSV in which x0 and x1 are the state, and every other measurable is noise."""
    rng = np.random.default_rng(seed)
    x, action = rng.normal(size=(columns - 3, rows)), rng.integers(2, size=rows)
    x[1] = lfilter([0, 1], [1, -0.8], action - 0.5 + 0.1 * x[1])
    x[0] = lfilter([0, 1], [1, -0.9], x[1])
    table = {f"x{j}": values.round(6) for j, values in enumerate(x)}
    table |= {"action": action, "reward": np.sin(x[0]).round(6), "episode": np.arange(rows) // 200}
    pyarrow.csv.write_csv(pa.table(table), path)
    return path


def rows(bench):
    import pandas as pd

    most = bench.size(1_000_000, 20_000)
    for length, width in ((most // 10, 50), (most // 10, 500), (most, 50)):
        path, case = (
            write_log(bench.folder / "log.csv", length, width, bench.seed),
            f"{length:,} rows of {width} columns",
        )

        def select(seed, path=path):
            assert nada.select(path, seed=seed).selected == ["x0", "x1"]

        yield (ours := bench.library(case, select, repeats=3))
    yield (theirs := bench.library(f"{case}, pandas.read_csv alone", lambda _: pd.read_csv(path), repeats=3))
    yield Row("library", f"{case}, against pandas", ours.value / theirs.value, "times")
    yield bench.command(case, "select", path)
    start = peak_megabytes([sys.executable, "-c", "import nada.commands.select"])
    used = (peak_megabytes([*NADA, "select", str(path)]) - start) * 2**20
    yield Row("command", f"{case}, memory against the numbers", used / (8 * most * 50), "times", "less start-up")

    small = bench.folder / "pendulum.csv"
    small.write_bytes(EXAMPLES["pendulum"].csv)
    yield bench.library("6,000 rows of 10 columns", lambda seed: nada.select(small, seed=seed))
    yield bench.command("6,000 rows of 10 columns", "select", small)
    yield bench.library(
        "Pendulum-v1, 10 distractors", lambda seed: nada.select(Recording("Pendulum-v1", 20_000, seed, 10))
    )

    def upload(page):
        page.locator("input[type=file]").set_input_files(small)
        page.locator(".nada-answer").wait_for()

    yield bench.browser("first screen", lambda page: page.goto("/your-data"))
    yield bench.browser("upload to answer", upload, prepare=lambda page: visit(page, "/your-data?log=upload"))
