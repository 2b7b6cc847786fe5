"""The engine's speed against the baseline's on the same logs, and the time and memory of each default run."""

from functools import partial
from statistics import median

import nada
from nada.environments import ENVIRONMENTS, FiniteEnvironment
from nada.experiments.truth import grade
from tests.benchmarks import Row
from tests.benchmarks.rivals import ask_baseline, ask_nada, best_baseline

CONTINUOUS = [name for name, world in ENVIRONMENTS.items() if not isinstance(world, FiniteEnvironment)]
SAMPLES = 20_000


def rows(bench):
    yield from against_the_baseline(bench)
    for name in bench.size(ENVIRONMENTS, ["labyrinth"]):
        yield bench.library(f"{name}, default run with sampling", partial(default_run, name))
        yield bench.command(f"nada run {name}", "run", name, "--seed", bench.seed)


def default_run(name, seed):
    return nada.run(name, seed=seed)


def against_the_baseline(bench):
    seeds, ratios, totals = range(bench.seed, bench.seed + bench.size(5, 1)), [], [0, 0]
    for name in bench.size(CONTINUOUS, ["mountain-car"]):
        # A log of its own warms each rival up, so that nothing about the timed logs can be cached.
        for ask in (ask_nada, ask_baseline):
            ask(ENVIRONMENTS[name].sample(bench.size(SAMPLES, 200), seeds.stop))
        logs, is_right = [ENVIRONMENTS[name].sample(SAMPLES, seed) for seed in seeds], partial(_is_right, name)
        threshold, theirs = best_baseline([(data, is_right) for data in logs])
        rivals = [ask_nada(data) for data in logs], theirs
        seconds = [median(answer.seconds for answer in answers) for answers in rivals]
        right = [sum(map(is_right, answers)) for answers in rivals]
        ratios.append(seconds[1] / seconds[0])
        totals = [total + count for total, count in zip(totals, right, strict=True)]
        note = f"{seconds[0]:.3f} s against {seconds[1]:.2f} s at {threshold}; right in {right[0]} against {right[1]}"
        yield Row("library", f"{name}, against the baseline", ratios[-1], "times as fast", note)
    note = f"right in {totals[0]} against {totals[1]} of {len(ratios) * len(seeds)}"
    yield Row("library", "median of these environments", median(ratios), "times as fast", note)


def _is_right(name, answer):
    return grade(name, answer.selected) == "right" and answer.verdict == "sufficient"
