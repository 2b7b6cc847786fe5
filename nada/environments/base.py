"""What every environment provides, and the random walk that samples it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nada.transitions import Array, Column, Transitions


class Move(NamedTuple):
    """What a batch of actions led to."""

    states: Array
    reward: Array
    terminated: Array


class Environment(ABC):
    """A simulator that holds no state of its own. States are the rows of a float array, stepped all at once."""

    title: str
    summary: str
    """One plain sentence for a reader who has not met the task."""
    measurables: tuple[str, ...]
    key: str = ""
    """One line on what the measurables stand for."""
    actions: tuple[str, ...]
    cap: int
    """The longest episode of a random walk."""
    samples: int = 20_000
    """How many samples cover the states well."""

    @abstractmethod
    def start(self, count: int, rng: np.random.Generator) -> Array:
        """Random start states, all of them allowed."""

    @abstractmethod
    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Move:
        """Take one action, by index, in each state."""

    @abstractmethod
    def measure(self, states: Array) -> Array:
        """The measurables of each state, one column each."""

    def allows(self, states: Array) -> Array:
        """Whether a sample may start in each of these states, which lie within the range of the starts."""
        return np.ones(len(states), bool)

    def uniform(self, low: tuple[float, ...], high: tuple[float, ...], count: int, rng: np.random.Generator) -> Array:
        """States drawn evenly from the allowed part of a box."""
        states = rng.uniform(low, high, (count, len(low)))
        if (refused := ~self.allows(states)).any():
            states[refused] = self.uniform(low, high, int(refused.sum()), rng)
        return states

    def record(self, states: Array, actions: Array, move: Move, previous: Array | None = None) -> Transitions:
        """Moves as the engine sees them: measured, with no trace of the underlying states."""
        return Transitions(
            measurables=tuple(map(Column, self.measurables)),
            now=self.measure(states),
            after=self.measure(move.states),
            action_columns=(Column("action", self.actions),),
            actions=actions[:, None].astype(float),
            target=Column("reward"),
            reward=move.reward,
            previous=np.full(len(states), -1) if previous is None else previous,
            rows=np.arange(1, len(states) + 1),
        )

    def walk(self, samples: int, rng: np.random.Generator) -> tuple[Array, Array, Move, Array]:
        """Episodes under uniformly random actions, end to end: states, actions, moves and each one's predecessor."""
        walkers = -(-samples // self.cap)
        states, fresh = self.start(walkers, rng), np.ones(walkers, bool)
        steps = []
        for _ in range(self.cap):
            actions = rng.integers(len(self.actions), size=walkers)
            move = self.step(states, actions, rng)
            steps.append((states, actions, *move, fresh))
            states, fresh = move.states.copy(), move.terminated
            if fresh.any():
                states[fresh] = self.start(int(fresh.sum()), rng)
        parts = (np.stack(part, axis=1) for part in zip(*steps, strict=True))
        states, actions, *outcome, fresh = (part.reshape(-1, *part.shape[2:])[:samples] for part in parts)
        return states, actions, Move(*outcome), np.where(fresh, -1, np.arange(samples) - 1)

    def sample(self, samples: int | None = None, seed: int = 0) -> Transitions:
        """A seeded log of random moves."""
        return self.record(*self.walk(samples or self.samples, np.random.default_rng(seed)))


@dataclass(frozen=True, eq=False)
class Model:
    """A finite environment as tables of shape (states, actions, branches).

    `successors` indexes `states`. The index len(states) stands for "the episode is over". Two branches may lead
    to the same successor, and a branch may have probability 0.
    """

    states: Array
    successors: Array
    probabilities: Array
    rewards: Array


class FiniteEnvironment(Environment):
    """An environment whose states and branches can be listed, so that exact answers exist."""

    @abstractmethod
    def states(self) -> Array:
        """Every state that is not terminal."""

    @abstractmethod
    def branches(self, states: Array, actions: Array) -> list[tuple[float, Move]]:
        """Each way in which chance can fall, with its probability."""

    def start(self, count: int, rng: np.random.Generator) -> Array:
        return rng.choice(self.states(), count)

    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Move:
        chances, moves = zip(*self.branches(states, actions), strict=True)
        if len(moves) == 1:
            return moves[0]
        drawn = rng.choice(len(moves), len(states), p=chances), np.arange(len(states))
        return Move(*(np.stack(part)[drawn] for part in zip(*moves, strict=True)))

    def exhaustive(self) -> Transitions:
        """Every possible transition, once for each branch that can happen."""
        states, actions = self._pairs()
        moves = [move for chance, move in self.branches(states, actions) if chance > 0]
        joined = Move(*(np.concatenate(part) for part in zip(*moves, strict=True)))
        return self.record(np.tile(states, (len(moves), 1)), np.tile(actions, len(moves)), joined)

    def model(self) -> Model:
        """The whole transition table."""
        listed = self.states()
        sizes = tuple(int(top) + 1 for top in listed.max(axis=0))
        index = np.full(sizes, len(listed))
        index[tuple(listed.T.astype(int))] = np.arange(len(listed))
        chances, moves = zip(*self.branches(*self._pairs()), strict=True)
        states, reward, terminated = (np.stack(part, axis=1) for part in zip(*moves, strict=True))
        successors = np.full(terminated.shape, len(listed))
        successors[~terminated] = index[tuple(states[~terminated].T.astype(int))]
        shape = (len(listed), len(self.actions), len(moves))
        return Model(listed, successors.reshape(shape), np.broadcast_to(chances, shape).copy(), reward.reshape(shape))

    def _pairs(self) -> tuple[Array, Array]:
        listed, count = self.states(), len(self.actions)
        return np.repeat(listed, count, axis=0), np.tile(np.arange(count), len(listed))


def columns(*values: Array) -> Array:
    """A float table with one contiguous column for each argument."""
    return np.array(values, dtype=float).T
