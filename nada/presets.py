"""The parameters that a run starts from, before the user's own."""

from typing import Any

from nada.environments import Environment, FiniteEnvironment, name_of
from nada.environments import environment as named
from nada.errors import NadaError
from nada.parameters import SPECS, Parameters

_SIMULATOR = {"rho": 3.0, "kappa": 1.0, "group_count": 100, "neighbour_count": 20, "max_failure_count": 10}
_TRAJECTORIES = _SIMULATOR | {"sampling": "trajectories", "rho": 1.0}
_LOG = _TRAJECTORIES | {"rho": 2.0, "kappa": 0.5}
_TUNED: dict[str, dict[str, Any]] = {
    "labyrinth-100": {"sampling": "exact"},
    "labyrinth-universal": {"sampling": "exact"},
    "mountain-car-stochastic": {"kappa": 2.0},
    "pinball": {"kappa": 1.5},
    "taxi": {"max_failure_count": 30},
}
"""Where the thesis's estimator needs other values than those for any simulator."""
_AWAITED: dict[str, dict[str, Any]] = {
    "continuous-labyrinth": {"samples": 200_000, "rho": 0.5, "kappa": 0.5, "group_count": 200},
    "cartpole-simple": {"samples": 100_000},
    "cartpole-complex": {"samples": 200_000, "rho": 0.5, "kappa": 0.3},
    "mountain-car": {"samples": 100_000},
    "mountain-car-stochastic": {"samples": 100_000},
    "pinball": {"samples": 200_000, "rho": 0.3, "kappa": 0.3},
}
"""The same for random trajectories, in which look-alikes are scarce."""


def _chapter_7(groups: int, neighbours: int, n_max: int, **stated: Any) -> dict[str, Any]:
    sizes = {"group_count": groups, "neighbour_count": neighbours, "n_max": n_max}
    return {"algorithm": "9", "sampling": "trajectories", "samples": 200_000} | sizes | stated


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
        preset |= _thesis(environment, chosen)
    parameters = Parameters.of(**(preset | chosen))
    if parameters.estimator == "thesis":
        check_variant(environment, parameters)
    return parameters


def coarser(environment: Environment | None, parameters: Parameters) -> dict[str, Any]:
    """The settings with which the estimator sees less than with its preset, each with the preset's value."""
    used = parameters.used()
    preset = parameters_for(environment, **{name: value for name, value in used.items() if SPECS[name].kind is str})
    return {
        name: getattr(preset, name)
        for name, value in used.items()
        if SPECS[name].finer and SPECS[name].finer * (value - getattr(preset, name)) < 0
    }


def _thesis(environment: Environment | None, chosen: dict[str, Any]) -> dict[str, Any]:
    if environment is None:
        return _LOG
    if chosen.get("sampling") == "trajectories":
        return _TRAJECTORIES | _AWAITED.get(name_of(environment), {})
    # §5.3 runs the printed algorithm on exact values, and there it stalls.
    exact = chosen.get("algorithm") == "1-printed" and isinstance(environment, FiniteEnvironment)
    return _SIMULATOR | _TUNED.get(name_of(environment), {}) | ({"sampling": "exact"} if exact else {})


def check_variant(environment: Environment | None, parameters: Parameters) -> None:
    """Refuse a variant of the thesis's estimator that this source of samples cannot serve."""
    if environment is None:
        if parameters.sampling != "trajectories":
            raise NadaError(
                f"sampling {parameters.sampling!r} needs a simulator, and a log has none. Choose trajectories."
            )
    elif not isinstance(environment, FiniteEnvironment):
        if parameters.sampling == "exact":
            raise NadaError("sampling 'exact' needs an environment with finitely many states. Choose simulator.")
        if parameters.ambiguity == "count":
            raise NadaError("ambiguity 'count' needs an environment with finitely many states. Choose box or distance.")


def published(environment: str) -> dict[str, Any]:
    """The values that the thesis states in its last main table for this environment. Empty if it has none."""
    named(environment)
    return {"estimator": "thesis"} | _PUBLISHED[environment] if environment in _PUBLISHED else {}
