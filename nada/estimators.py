"""Each estimator with its search. A new one is one module and one line of `ESTIMATORS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nada.ambiguity.auto import Auto, auto
from nada.ambiguity.judgement import Estimator, Judgement
from nada.ambiguity.thesis.collection import Collector
from nada.ambiguity.thesis.exact import ExactEstimator
from nada.ambiguity.thesis.finding import ThesisEstimator
from nada.ambiguity.thesis.sampled import SampledEstimator
from nada.ambiguity.thesis.simulator import Simulator
from nada.ambiguity.thesis.trajectories import Trajectories
from nada.environments import Environment, FiniteEnvironment
from nada.parameters import Parameters
from nada.presets import check_variant
from nada.search.climb import Climb
from nada.search.steps import Search
from nada.search.variants import search
from nada.transitions import Array, Members, Transitions

VISITED = 10_000
"""How many states of a random walk a continuous simulator starts its look-alikes from."""


@dataclass(frozen=True)
class Engine:
    """An estimator, and the search that is about to use it."""

    estimator: Estimator
    search: Search
    auto: Auto | None = None
    """The same estimator, if it can also screen sets cheaply and look at history."""

    def screen(self, members: Members, stable: Members) -> Judgement | None:
        if self.auto is None:
            return self.estimator.judge(members)
        return None if self.auto.refutes(members) else self.auto.judge_beside(members, stable)


def _auto(data: Transitions, parameters: Parameters, environment: Environment | None) -> Engine:
    estimator = auto(data, parameters)
    return Engine(estimator, Climb(estimator).search(), estimator)


def _thesis(data: Transitions, parameters: Parameters, environment: Environment | None) -> Engine:
    check_variant(environment, parameters)
    estimator: ThesisEstimator
    if environment is None:
        log = Trajectories(data, parameters.n_max, parameters.seed)
        estimator = SampledEstimator(data, parameters, Collector(log, parameters.seed))
    elif parameters.sampling == "exact" and isinstance(environment, FiniteEnvironment):
        estimator = ExactEstimator(environment.exhaustive(), _chances(environment), parameters)
    else:
        n_max = parameters.n_max if parameters.sampling == "trajectories" else None
        estimator = SampledEstimator(data, parameters, _collector(environment, data, n_max, parameters.seed))
    return Engine(estimator, search(estimator, parameters))


@lru_cache(maxsize=2)
def _collector(environment: Environment, data: Transitions, n_max: int | None, seed: int) -> Collector:
    """From trajectories or, with no N_max, from the simulator. Kept for the next run, unlike a user's log."""
    if n_max is not None:
        return Collector(Trajectories(data, n_max, seed), seed)
    if isinstance(environment, FiniteEnvironment):
        return Collector(Simulator(environment, environment.states(), listed=True), seed)
    states = environment.walk(VISITED, np.random.default_rng(seed))[0]
    return Collector(Simulator(environment, states, listed=False), seed)


def _chances(environment: FiniteEnvironment) -> Array:
    """The probability of each of the `exhaustive` transitions, given its state and action."""
    states = environment.states()
    chances = [chance for chance, _ in environment.branches(states[:1], np.zeros(1, int)) if chance > 0]
    return np.repeat(chances, len(states) * len(environment.actions))


ESTIMATORS: dict[str, Callable[[Transitions, Parameters, Environment | None], Engine]] = {
    "auto": _auto,
    "thesis": _thesis,
}
