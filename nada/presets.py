"""The parameters that a run starts from, before the user's own."""

from typing import Any

from nada.environments import Environment, FiniteEnvironment, name_of
from nada.environments import environment as named
from nada.parameters import Parameters

_LOG = {"sampling": "trajectories", "rho": 1.0, "kappa": 1.0, "group_count": 200, "neighbour_count": 20}
_SIMULATOR = {"rho": 3.0, "kappa": 1.0, "group_count": 100, "neighbour_count": 20, "max_failure_count": 10}
_TUNED: dict[str, dict[str, Any]] = {
    "labyrinth-100": {"sampling": "exact"},
    "labyrinth-universal": {"sampling": "exact"},
    "mountain-car-stochastic": {"kappa": 2.0},
    "pinball": {"kappa": 1.5},
    "taxi": {"max_failure_count": 30},
}
"""Where an environment needs other values of the thesis's estimator than those for any simulator."""


def _chapter_7(groups: int, neighbours: int, n_max: int, **stated: Any) -> dict[str, Any]:
    sizes = {"group_count": groups, "neighbour_count": neighbours, "n_max": n_max}
    return {"algorithm": "9", "sampling": "trajectories"} | sizes | stated


_TABLE_5_1 = {"algorithm": "1", "sampling": "exact", "ambiguity": "count"}
_PUBLISHED: dict[str, dict[str, Any]] = {
    "labyrinth": {  # Table 5.5
        "algorithm": "3",
        "sampling": "simulator",
        "ambiguity": "count",
        "collection": "one-phase",
        "group_count": 25,
        "max_failure_count": 10,
    },
    "labyrinth-100": _TABLE_5_1,
    "labyrinth-universal": _TABLE_5_1,
    "labyrinth-500": _chapter_7(100, 10, 1_000, ambiguity="count", rho=0.1, max_failure_count=10),
    "coffee": _chapter_7(50, 30, 1_000, ambiguity="count"),
    "continuous-labyrinth": _chapter_7(10, 5, 200_000, rho=0.1, thresholds="mean", max_failure_count=5),
    "cartpole-simple": _chapter_7(5, 10, 200_000, rho=1.0, kappa=0.3, max_failure_count=20),
    "cartpole-complex": _chapter_7(50, 50, 200_000, rho=0.2, kappa=0.3, max_failure_count=5),
    "mountain-car": _chapter_7(10, 100, 1_000, rho=3.0, kappa=3.0, max_failure_count=20),
    "mountain-car-stochastic": _chapter_7(10, 100, 1_000, rho=3.0, kappa=3.0, max_failure_count=30),
    "pinball": _chapter_7(10, 100, 1_000, rho=3.0, kappa=4.5, max_failure_count=10),
}


def parameters_for(environment: Environment | None, **chosen: Any) -> Parameters:
    """The chosen values over the preset for this environment, or for a log if it is None."""
    preset: dict[str, Any] = {"samples": environment.samples} if environment else {}
    if chosen.get("estimator") == "thesis":
        preset |= _SIMULATOR | _TUNED.get(name_of(environment), {}) if environment else _LOG
        if chosen.get("algorithm") == "1-printed" and isinstance(environment, FiniteEnvironment):
            preset["sampling"] = "exact"  # As in §5.3, where it was printed.
    return Parameters.of(**(preset | chosen))


def published(environment: str) -> dict[str, Any]:
    """The values that the thesis states in its last main table for this environment. Empty if it has none."""
    named(environment)
    return {"estimator": "thesis"} | _PUBLISHED[environment] if environment in _PUBLISHED else {}
