"""The loops that take one step of experience at a time. Importing this loads numba, so do it inside functions.

A state is an index into the task's tables, and len(states) is the end of an episode. Each call begins a new episode.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from nada.policy.task import DISCOUNT, HORIZON, Task
from nada.policy.tuning import Pace
from nada.transitions import Array

compiled: Any = njit(cache=True, nogil=True)
inlined: Any = njit(inline="always")


class World(NamedTuple):
    """A task in the form that numba can read."""

    successors: Array
    probabilities: Array
    rewards: Array
    starts: Array

    @classmethod
    def of(cls, task: Task) -> "World":
        model = task.model
        return cls(*map(np.ascontiguousarray, (model.successors, model.probabilities, model.rewards, task.starts)))


@inlined
def below(count: int, rng: Generator) -> int:
    return int(rng.random() * count)


@inlined
def highest(table: Array, row: int) -> float:
    best = table[row, 0]
    for column in range(1, table.shape[1]):
        best = max(best, table[row, column])
    return best


@inlined
def greedy(table: Array, row: int, rng: Generator) -> int:
    """The best column, with ties broken at random."""
    best, ties = 0, 1
    for column in range(1, table.shape[1]):
        if table[row, column] > table[row, best]:
            best, ties = column, 1
        elif table[row, column] == table[row, best]:
            ties += 1
            if rng.random() * ties < 1:
                best = column
    return best


@inlined
def draw(probabilities: Array, state: int, action: int, rng: Generator) -> int:
    """The branch on which chance falls."""
    chance, branch = rng.random(), 0
    for later in range(1, probabilities.shape[2]):
        if 0 <= chance < probabilities[state, action, later]:
            branch = later
        chance -= probabilities[state, action, later]
    return branch


@inlined
def update(table: Array, updates: Array, row: int, column: int, target: float, pace: Pace) -> None:
    step = max(pace.floor, pace.half / (pace.half + updates[row, column]))
    table[row, column] += step * (target - table[row, column])
    updates[row, column] += 1


@compiled
def q_learning(world: World, rows: Array, q: Array, updates: Array, steps: int, pace: Pace, rng: Generator) -> Array:
    """Epsilon-greedy Q-learning, in place, where state s uses `q[rows[s]]`. Returns how often each branch was taken."""
    successors, probabilities, rewards, starts = world
    taken = np.zeros(successors.shape)
    end, actions, _ = successors.shape
    state, age = end, 0
    for _ in range(steps):
        if state == end or age == HORIZON:
            state, age = starts[below(len(starts), rng)], 0
        action = below(actions, rng) if rng.random() < pace.epsilon else greedy(q, rows[state], rng)
        branch = draw(probabilities, state, action, rng)
        after = successors[state, action, branch]
        future = 0.0 if after == end else highest(q, rows[after])
        update(q, updates, rows[state], action, rewards[state, action, branch] + DISCOUNT * future, pace)
        taken[state, action, branch] += 1
        state, age = after, age + 1
    return taken


@compiled
def follow(successors: Array, probabilities: Array, rewards: Array) -> Array:
    """Each state's expected return over the horizon, in a chain with tables of shape (branches, states)."""
    values, earlier = np.zeros(len(rewards) + 1), np.zeros(len(rewards) + 1)
    for _ in range(HORIZON):
        for state in range(len(rewards)):
            earlier[state] = rewards[state]
        for branch in range(len(successors)):
            for state in range(len(rewards)):
                earlier[state] += probabilities[branch, state] * values[successors[branch, state]]
        values, earlier = earlier, values
    return values


def expected_return(world: World, policy: Array) -> float:
    """The exact undiscounted return of an episode under this policy, averaged over the starts."""
    successors, probabilities, rewards = (table[np.arange(len(policy)), policy].T.copy() for table in world[:3])
    # Unsigned indices spare numba a test for negative ones, which doubles the speed.
    values = follow(successors.astype(np.uint32), probabilities, (probabilities * rewards).sum(axis=0))
    return float(values[world.starts].mean())
