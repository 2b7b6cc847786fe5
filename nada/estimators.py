"""Each estimator with its search. A new one is one module and one line of `ESTIMATORS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nada.advice import Remedy
from nada.ambiguity.auto.neighbourhoods import Neighbourhoods
from nada.ambiguity.thesis.collection import Collector
from nada.ambiguity.thesis.exact import ExactEstimator
from nada.ambiguity.thesis.sampled import SampledEstimator
from nada.ambiguity.thesis.simulator import Simulator
from nada.ambiguity.thesis.trajectories import Trajectories
from nada.audit.auditor import Auditor
from nada.environments import Environment, FiniteEnvironment
from nada.parameters import Parameters
from nada.presets import check_variant, coarser
from nada.search.audited import repaired, upheld
from nada.search.climb import Climb
from nada.search.steps import Search
from nada.search.trail import Trail
from nada.search.variants import search
from nada.transitions import Array, Transitions

VISITED = 10_000
"""How many states of a random walk a continuous simulator starts its look-alikes from."""


@dataclass(frozen=True)
class Engine:
    """A search that is about to run, audit included."""

    trail: Trail
    search: Search
    blamed: tuple[Remedy, ...] = ()
    """The settings to change if the audit refutes the search's choice."""


def _auto(auditor: Auditor, parameters: Parameters, environment: Environment | None) -> Engine:
    trail = Trail(auditor.counts or Neighbourhoods(*auditor.sample(), parameters))
    blamed = () if auditor.counts else _blamed(environment, parameters)
    # Whoever turns a setting down wants to see what that does, so then the audit only refutes.
    return Engine(trail, upheld(trail, auditor, Climb(trail).propose()) if blamed else repaired(trail, auditor), blamed)


def _thesis(auditor: Auditor, parameters: Parameters, environment: Environment | None) -> Engine:
    check_variant(environment, parameters)
    data, blamed = auditor.data, _blamed(environment, parameters)
    estimator: ExactEstimator | SampledEstimator
    if environment is None:
        log = Trajectories(data, parameters.n_max, parameters.seed)
        estimator = SampledEstimator(data, parameters, Collector(log, parameters.seed))
    elif parameters.sampling == "exact" and isinstance(environment, FiniteEnvironment):
        estimator, blamed = ExactEstimator(environment.exhaustive(), _chances(environment), parameters), ()
    else:
        n_max = parameters.n_max if parameters.sampling == "trajectories" else None
        estimator = SampledEstimator(data, parameters, _collector(environment, data, n_max, parameters.seed))
    trail = Trail(estimator)
    proposal = search(trail, parameters, estimator.ambiguity)
    return Engine(trail, upheld(trail, auditor, proposal), blamed or (Remedy("parameter", "auto", "estimator"),))


def _blamed(environment: Environment | None, parameters: Parameters) -> tuple[Remedy, ...]:
    return tuple(Remedy("parameter", value, name) for name, value in coarser(environment, parameters).items())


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


ESTIMATORS: dict[str, Callable[[Auditor, Parameters, Environment | None], Engine]] = {
    "auto": _auto,
    "thesis": _thesis,
}
