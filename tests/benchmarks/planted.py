"""How often the answer planted in a random system is found, by NADA and, on the first few, by the baseline."""

from collections import Counter
from statistics import median
from typing import NamedTuple

from nada.environments.planted import planted
from tests.benchmarks import Row
from tests.benchmarks.rivals import Answer, ask_nada, best_baseline

NARROW = 30
"""The baseline needs minutes for a wide system, so it is only given those of up to this many columns."""


class Trial(NamedTuple):
    seed: int
    twist: str
    description: str
    grade: str
    right: bool
    answer: Answer


def rows(bench):
    ours = []
    for seed in range(bench.seed, bench.seed + bench.size(300, 3)):
        case = planted(seed)
        ours.append(trial := graded(seed, case, ask_nada(case.transitions)))
        if not trial.right:
            note = f"{trial.grade}, {trial.answer.verdict}; {trial.description}"
            yield Row("library", f"NADA's miss on seed {seed}", len(trial.answer.selected), "selected", note)
    yield from summary(f"NADA, {len(ours)} systems", ours)
    for twist in sorted({trial.twist for trial in ours}):
        alike = [trial for trial in ours if trial.twist == twist]
        yield Row("library", f"NADA, {twist} systems", sum(trial.right for trial in alike), f"of {len(alike)} right")
    yield from against_the_baseline(bench.seed, bench.size(6, 1))


def against_the_baseline(seed, count):
    """The baseline has no verdict, so it is only given systems in which some set of the columns is a state."""
    cases = {}
    while len(cases) < count:
        case = planted(seed)
        if len(names := case.transitions.names) <= NARROW and case.grade(names) != "insufficient":
            cases[seed] = case
        seed += 1
    trials = [(case.transitions, lambda answer, case=case: graded(0, case, answer).right) for case in cases.values()]
    threshold, theirs = best_baseline(trials)
    ours = [ask_nada(case.transitions) for case in cases.values()]
    for who, answers in (("NADA", ours), (f"baseline at {threshold}", theirs)):
        yield from summary(f"{who}, {count} narrow systems", list(map(graded, cases, cases.values(), answers)))


def graded(seed, case, answer):
    right = case.accepts(answer.verdict, answer.selected)
    return Trial(seed, case.twist, case.description, case.grade(answer.selected), right, answer)


def summary(who, trials):
    counts = Counter((trial.grade, trial.answer.verdict) for trial in trials)
    tally = "; ".join(f"{count} {grade} and {verdict}" for (grade, verdict), count in counts.most_common())
    seconds = [trial.answer.seconds for trial in trials]
    yield Row("library", f"{who}: right", 100 * sum(trial.right for trial in trials) / len(trials), "%", tally)
    yield Row("library", f"{who}: wrongly sufficient", 100 * counts["insufficient", "sufficient"] / len(trials), "%")
    yield Row("library", f"{who}: median time", median(seconds), note=f"{max(seconds):.3g} s at most")
