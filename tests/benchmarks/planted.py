"""How often the answer planted in a random system is found, by NADA and, on the first few, by the baseline."""

from collections import Counter
from statistics import median
from typing import NamedTuple

from nada.environments.planted import planted
from tests.benchmarks import Row
from tests.benchmarks.rivals import Answer, ask_baseline, ask_nada


class Trial(NamedTuple):
    seed: int
    twist: str
    description: str
    grade: str
    answer: Answer

    @property
    def right(self):
        return (self.grade, self.answer.verdict) == ("exact", "sufficient")


def rows(bench):
    seeds = range(bench.seed, bench.seed + bench.size(200, 3))
    ours = [attempt(ask_nada, seed) for seed in seeds]
    yield from summary(f"NADA, {len(ours)} systems", ours)
    for twist in sorted({trial.twist for trial in ours}):
        alike = [trial for trial in ours if trial.twist == twist]
        yield Row("library", f"NADA, {twist} systems", sum(trial.right for trial in alike), f"of {len(alike)} right")
    for trial in ours:
        if not trial.right:
            note = f"{trial.grade}, {trial.answer.verdict}; {trial.description}"
            yield Row("library", f"NADA's miss on seed {trial.seed}", len(trial.answer.selected), "selected", note)
    # The baseline needs minutes for a wide system.
    few = bench.size(20, 1)
    yield from summary(f"NADA, the first {few}", ours[:few])
    yield from summary(f"baseline, the first {few}", [attempt(ask_baseline, seed) for seed in seeds[:few]])


def attempt(ask, seed):
    case = planted(seed)
    answer = ask(case.transitions)
    return Trial(seed, case.twist, case.description, case.grade(answer.selected), answer)


def summary(who, trials):
    counts = Counter((trial.grade, trial.answer.verdict) for trial in trials)
    tally = "; ".join(f"{count} {grade} and {verdict}" for (grade, verdict), count in counts.most_common())
    seconds = [trial.answer.seconds for trial in trials]
    yield Row("library", f"{who}: exactly right", 100 * counts["exact", "sufficient"] / len(trials), "%", tally)
    yield Row("library", f"{who}: wrongly sufficient", 100 * counts["insufficient", "sufficient"] / len(trials), "%")
    yield Row("library", f"{who}: median time", median(seconds), note=f"{max(seconds):.3g} s at most")
