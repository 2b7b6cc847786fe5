import numpy as np
import pytest

from nada.environments import environment


@pytest.fixture
def step():
    """One move, with the action by name: gives the next state as a tuple, the reward and whether it is the end."""

    def move(name, state, action):
        world = environment(name)
        actions = np.array([world.actions.index(action)])
        states, reward, ended = world.step(np.array([state], float), actions, np.random.default_rng(0))
        return tuple(states[0]), reward[0], ended[0]

    return move


@pytest.fixture
def measure():
    """The measurables of one state, by name."""

    def values(name, *state):
        world = environment(name)
        return dict(zip(world.measurables, world.measure(np.array([state], float))[0], strict=True))

    return values
