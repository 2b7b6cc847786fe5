"""The thesis's estimator on its presets: how often it is right, how long it takes, and what a second κ costs."""

from functools import partial

import nada
from nada.environments import ENVIRONMENTS
from nada.experiments.truth import grade
from tests.benchmarks import Row, timed


def rows(bench):
    names, seeds = bench.size(ENVIRONMENTS, ["labyrinth"]), range(bench.seed, bench.seed + bench.size(20, 1))
    for name in names:
        yield accuracy(f"{name}, preset", name, seeds)
        yield bench.command(f"nada run {name}", "run", name, "--estimator", "thesis", "--seed", bench.seed)
    for name in names:
        yield accuracy(f"{name}, random trajectories", name, seeds[:10], sampling="trajectories")
    yield bench.library("cartpole-simple, four values of κ", partial(kappas, bench.size((0.5, 1, 2, 3), (3,))))


def accuracy(case, name, seeds, **variant):
    runs = [timed(partial(nada.run, name, estimator="thesis", seed=seed, **variant)) for seed in seeds]
    right = sum(grade(name, result.selected) == "right" for _, result in runs)
    undecided = sum(result.verdict == "undecided" for _, result in runs)
    note = f"{undecided} undecided; {max(seconds for seconds, _ in runs):.1f} s at most"
    return Row("library", case, right, f"of {len(seeds)} right", note)


def kappas(values, seed):
    return [nada.run("cartpole-simple", estimator="thesis", seed=seed, kappa=kappa) for kappa in values]
