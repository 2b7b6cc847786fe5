import numpy as np
import pytest

from nada.environments.labyrinth import Labyrinth
from nada.learn.q_learning import DISCOUNT, q_learning
from nada.theory.bisimulation import abstraction

MAZE = Labyrinth(width=4, height=3, east_walls=frozenset({(1, 1), (1, 2)}), north_walls=frozenset(), goal=(3, 2))


@pytest.mark.parametrize("coins", [0, 2])
def test_it_learns_what_value_iteration_computes(coins):
    model = MAZE.model()
    values = np.zeros(len(model.states) + 1)
    for _ in range(50):
        values[:-1] = (model.rewards + DISCOUNT * values[model.successors]).max(axis=(1, 2))
    ended, table = q_learning(model, abstraction(MAZE, ["x", "y"]), coins, 30_000, seed=0)
    assert table.max(axis=1) == pytest.approx(np.repeat(values[:-1], 2**coins), abs=1e-3)
    assert ended[-5000:].mean() > 0.2
