"""How often NADA is right on other people's simulators, and its speed on robots. Needs the `simulators` extra."""

import sys
from collections import Counter
from statistics import median

import nada
from nada.logs import read_log
from tests.benchmarks import Row, peak_megabytes, timed
from tests.benchmarks.rivals import ask_nada, best_baseline
from tests.foreign.cases import DEVELOPED, FURTHER, HUMANOID

ROBOTS = ("swimmer", "hopper", "half-cheetah")
SELECT = "import sys, nada; nada.select(sys.argv[1]).to_json(sys.argv[2])"


def rows(bench):
    seeds = range(bench.seed, bench.seed + bench.size(3, 1))
    yield from accuracy("known hard cases", bench.size(DEVELOPED, {"sum of 8": DEVELOPED["sum of 8"]}), seeds)
    yield from accuracy("further cases", bench.size(FURTHER, {"house": FURTHER["house"]}), seeds)
    if not bench.quick:
        yield from (against_the_baseline(name, bench.seed) for name in ROBOTS)
        yield from humanoid(bench)


def accuracy(title, cases, seeds):
    grades = Counter()
    for name, case in cases.items():
        answers = [ask_nada(_transitions(case, seed), seed) for seed in seeds]
        marks = [case.grade(answer.verdict, answer.selected) for answer in answers]
        grades.update(marks)
        misses = [
            f"seed {seed} is {mark}: {answer.verdict} with {' '.join(answer.selected)}"
            for seed, mark, answer in zip(seeds, marks, answers, strict=True)
            if mark != "right"
        ]
        yield Row("library", name, median(answer.seconds for answer in answers), note="; ".join(misses))
    tally = "; ".join(f"{count} {mark}" for mark, count in grades.most_common())
    yield Row("library", title, 100 * grades["right"] / grades.total(), "% right", tally)


def against_the_baseline(name, seed):
    case = DEVELOPED[name]
    data = _transitions(case, seed)
    ours = ask_nada(data, seed)
    threshold, [theirs] = best_baseline([(data, lambda answer: case.grade("sufficient", answer.selected) == "right")])
    marks = [case.grade(answer.verdict, answer.selected) for answer in (ours, theirs)]
    note = f"{ours.seconds:.2f} s, {marks[0]}, against {theirs.seconds:.1f} s, {marks[1]}, at {threshold}"
    return Row("library", f"{name}, against the baseline", theirs.seconds / ours.seconds, "times as fast", note)


def humanoid(bench):
    path, saved = bench.folder / "humanoid.parquet", bench.folder / "humanoid.json"
    HUMANOID.log(bench.seed).to_parquet(path)
    seconds, peak = timed(peak_megabytes, [sys.executable, "-c", SELECT, str(path), str(saved)])
    result = nada.load(saved)
    mark = HUMANOID.grade("sufficient", result.selected)
    note = f"{peak:,.0f} MB at most; {result.verdict}; the set of {len(result.selected)} is {mark}"
    yield Row("command", "Humanoid with 348 columns", seconds, note=note)


def _transitions(case, seed):
    return read_log(case.log(seed), **case.options).transitions
