"""The finite systems that the lessons share, with what is worth computing only once for each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from nada.ambiguity.thesis.exact import extra_outcomes
from nada.codes import codes, joint
from nada.environments.base import FiniteEnvironment, Model
from nada.environments.coffee import Coffee
from nada.environments.labyrinth import SEVEN, Labyrinth
from nada.learn.ring import Ring
from nada.result import Result
from nada.study import Study
from nada.theory.bisimulation import abstraction
from nada.theory.game import Game
from nada.transitions import Array, Members, Transitions


@dataclass(frozen=True, eq=False)
class System:
    """An environment, and what to call its states. A state is an index into `environment.states()`."""

    environment: FiniteEnvironment
    pattern: str

    @cached_property
    def model(self) -> Model:
        return self.environment.model()

    @cached_property
    def game(self) -> Game:
        return Game(self.model)

    @cached_property
    def transitions(self) -> Transitions:
        return self.environment.exhaustive()

    @cached_property
    def blocks(self) -> Callable[[Members], Array]:
        """The abstract state of each state under a set."""
        return cache(lambda members: abstraction(self.environment, members))

    def name(self, state: int) -> str:
        return self.pattern.format(*self.model.states[state].astype(int))


MAZE = Labyrinth(formulas={name: SEVEN[name] for name in ("x", "y", "s", "d", "m")})
"""The labyrinth with the five measurables of the thesis's worked examples, whose 32 sets fit on a screen."""
LABYRINTH = System(MAZE, "({}, {})")
RING = System(Ring(), "room {}")
COFFEE = System(Coffee(), "")


@dataclass(frozen=True)
class Worst:
    """A set's exact A, and where it is reached: a state of the most ambiguous abstract state, and an action."""

    ambiguity: int
    state: int
    action: int


@cache  # Bounded, since each of the three systems has at most 1,024 sets.
def worst(system: System, members: Members) -> Worst:
    """Eqs 4.10 and 5.1, over every transition that can happen."""
    data, (states, actions, _) = system.transitions, system.model.successors.shape
    state, action = np.divmod(np.arange(len(data)) % (states * actions), actions)
    group = joint([system.blocks(members)[state], action], len(data))
    outcome = joint(map(codes, (data.reward, *data.after[:, data.indices(members)].T)), len(data))
    ambiguity = extra_outcomes(group, outcome)[group]
    row = ambiguity.argmax()
    return Worst(int(ambiguity[row]), int(state[row]), int(action[row]))


@cache
def nada_result() -> Result:
    """A real run on the labyrinth."""
    return Study.of_environment(MAZE).result()
