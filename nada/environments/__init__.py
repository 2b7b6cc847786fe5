"""The built-in environments. A new one is one file and one line here."""

from nada.environments import labyrinth
from nada.environments.base import Environment, FiniteEnvironment
from nada.environments.cartpole import CartPole, ComplexCartPole
from nada.environments.coffee import Coffee
from nada.environments.continuous_labyrinth import ContinuousLabyrinth
from nada.environments.mountain_car import MountainCar, StochasticMountainCar
from nada.environments.pinball import Pinball
from nada.environments.taxi import Taxi
from nada.errors import NadaError

__all__ = ["ENVIRONMENTS", "Environment", "FiniteEnvironment", "environment", "name_of"]

ENVIRONMENTS: dict[str, Environment] = {
    "labyrinth": labyrinth.SMALL,
    "labyrinth-100": labyrinth.WIDE,
    "labyrinth-universal": labyrinth.UNIVERSAL,
    "labyrinth-500": labyrinth.LARGE,
    "coffee": Coffee(),
    "continuous-labyrinth": ContinuousLabyrinth(),
    "cartpole-simple": CartPole(),
    "cartpole-complex": ComplexCartPole(),
    "mountain-car": MountainCar(),
    "mountain-car-stochastic": StochasticMountainCar(),
    "pinball": Pinball(),
    "taxi": Taxi(),
}


def environment(name: str) -> Environment:
    """The environment of this name."""
    if not isinstance(name, str) or name not in ENVIRONMENTS:
        raise NadaError(f"There is no environment {name!r}. Choose from {', '.join(ENVIRONMENTS)}.")
    return ENVIRONMENTS[name]


def name_of(environment: Environment) -> str:
    """The name under which an environment is registered, or "custom"."""
    return next((name for name, known in ENVIRONMENTS.items() if known is environment), "custom")
