"""Tabular Q-learning (Watkins, 1989) for an agent that sees only some measurables, and perhaps some coin flips.

Plain Python on lists: a curve takes tens of milliseconds, which is less than compiling it would.
"""

from collections.abc import Sequence

import numpy as np

from nada.environments.base import Model
from nada.theory.bisimulation import block_count
from nada.transitions import Array

RATE, DISCOUNT, EXPLORATION = 0.5, 0.95, 0.05


def q_learning(model: Model, blocks: Array, coins: int, moves: int, seed: int) -> tuple[Array, Array]:
    """Whether each move ended an episode, and the final table, on a deterministic model.

    The table has a row for each block and each fall of the coins, which are flipped anew at every move.
    Episodes start in a random state. All values start at 0, which is optimistic enough to explore.
    """
    rng = np.random.default_rng(seed)
    over, actions, _ = model.successors.shape
    successors, rewards = model.successors[..., 0].tolist(), model.rewards[..., 0].tolist()
    table = [[0.0] * actions for _ in range(block_count(blocks) << coins)]
    first_row = (blocks << coins).tolist()
    draws: Sequence[Array] = (
        np.where(rng.random(moves) < EXPLORATION, rng.integers(actions, size=moves), -1),
        rng.integers(over, size=moves),
        rng.integers(1 << coins, size=moves),
    )
    state = int(rng.integers(over))
    row, ended = table[first_row[state]], []
    for whim, start, flips in zip(*(draw.tolist() for draw in draws), strict=True):
        action = whim if whim >= 0 else row.index(max(row))
        target, state = rewards[state][action], successors[state][action]
        ended.append(state == over)
        if state == over:
            state = start
            following = table[first_row[state] + flips]
        else:
            following = table[first_row[state] + flips]
            target += DISCOUNT * max(following)
        row[action] += RATE * (target - row[action])
        row = following
    return np.array(ended), np.array(table)
