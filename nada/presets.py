"""The parameters that a run starts from, before the user's own."""

from typing import Any

from nada.environments import Environment
from nada.parameters import Parameters


def parameters_for(environment: Environment | None, **chosen: Any) -> Parameters:
    """The chosen values over the preset for this environment, or for a log if it is None."""
    preset = {"samples": environment.samples} if environment else {}
    return Parameters.of(**(preset | chosen))
