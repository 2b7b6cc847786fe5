"""The thesis's estimator on its presets: how often it is right, how long it takes, and what a second κ costs."""

from functools import partial

import nada
from nada.environments import ENVIRONMENTS
from nada.environments.planted import planted
from nada.experiments.truth import grade
from nada.presets import parameters_for
from nada.source import Source
from nada.study import Study
from tests.benchmarks import Row, timed


def rows(bench):
    names, seeds = bench.size(ENVIRONMENTS, ["labyrinth"]), range(bench.seed, bench.seed + bench.size(20, 1))
    for name in names:
        yield accuracy(f"{name}, preset", name, seeds)
        yield bench.command(f"nada run {name}", "run", name, "--estimator", "thesis", "--seed", bench.seed)
    for name in names:
        yield accuracy(f"{name}, random trajectories", name, seeds[:10], sampling="trajectories")
    yield hard_logs(seeds)
    yield bench.library("cartpole-simple, four values of κ", partial(kappas, bench.size((0.5, 1, 2, 3), (3,))))


def accuracy(case, name, seeds, **variant):
    runs = [timed(partial(nada.run, name, estimator="thesis", seed=seed, **variant)) for seed in seeds]
    right = sum(grade(name, result.selected) == "right" for _, result in runs)
    undecided = sum(result.verdict == "undecided" for _, result in runs)
    note = f"{undecided} undecided; {max(seconds for seconds, _ in runs):.1f} s at most"
    return Row("library", case, right, f"of {len(seeds)} right", note)


def hard_logs(seeds):
    right = undecided = 0
    for system in map(planted, seeds):
        data = system.transitions
        source = Source("log", "planted", len(data), data.target.name, {})
        result = Study(data, source, parameters_for(None, estimator="thesis")).result()
        right += system.grade(result.selected) == "exact"
        undecided += result.verdict == "undecided"
    return Row("library", "logs of planted systems", right, f"of {len(seeds)} right", f"{undecided} undecided")


def kappas(values, seed):
    return [nada.run("cartpole-simple", estimator="thesis", seed=seed, kappa=kappa) for kappa in values]
