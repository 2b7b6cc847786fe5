"""A finite environment as the tables that planners and learners read, and its optimal values."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from nada.environments import ENVIRONMENTS, Environment, FiniteEnvironment, environment
from nada.environments.base import Model
from nada.environments.taxi import LANDMARK_NAMES, Taxi
from nada.errors import NadaError
from nada.transitions import Array, Column, Members

DISCOUNT = 0.99
HORIZON = 200
"""The longest episode. Its last update counts the next state's value like any other, since the task has not ended."""
ABOARD = "in the taxi"
MOST_FEATURES = 10


@dataclass(frozen=True, eq=False)
class Task:
    """The valid states of an environment, described by features. Terminal and impossible states are left out."""

    environment: FiniteEnvironment
    model: Model
    """Its branches that can happen all differ, so a learner can tell them apart."""
    features: tuple[Column, ...]
    """The state variables that vary. Measurables derived from them are no features."""
    values: Array
    """Shape (states, features): an index into each feature's labels."""
    starts: Array

    @classmethod
    def of(cls, source: str | Environment) -> "Task":
        """The task of a finite environment, or of its name."""
        chosen = source if isinstance(source, Environment) else environment(source)
        if not isinstance(chosen, FiniteEnvironment):
            finite = ", ".join(name for name, item in ENVIRONMENTS.items() if isinstance(item, FiniteEnvironment))
            raise NadaError(f"{chosen.title} has no finite list of states. Choose from {finite}.")
        model = _merged(chosen.model())
        values = model.states[:, np.ptp(model.states, axis=0) > 0].astype(int)
        if values.shape[1] > MOST_FEATURES:
            raise NadaError(f"The state has {values.shape[1]} variables. Use a task with at most {MOST_FEATURES}.")
        starts = values[:, 2] != chosen.in_taxi if isinstance(chosen, Taxi) else np.ones(len(values), bool)
        return cls(chosen, model, _features(chosen, model, values), values, np.flatnonzero(starts))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def names(self) -> Members:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def feature_sets(self) -> tuple[Members, ...]:
        """Every set of features but the empty one, smallest first."""
        return tuple(chosen for size in range(len(self.names)) for chosen in combinations(self.names, size + 1))

    def as_dict(self) -> dict[str, Any]:
        """Which task this is, for the JSON."""
        chosen = self.environment
        details = {"stochastic": chosen.stochastic, "landmarks": chosen.in_taxi} if isinstance(chosen, Taxi) else {}
        return {"title": chosen.title, "features": self.names, "states": len(self)} | details

    def members(self, names: str | Iterable[str]) -> Members:
        """These names as a set in feature order, refusing any that is not a feature."""
        wanted = {names} if isinstance(names, str) else set(names)
        if unknown := sorted(wanted.difference(self.names), key=str):
            raise NadaError(f"{unknown[0]!r} is not a feature. Choose from {', '.join(self.names)}.")
        return tuple(name for name in self.names if name in wanted)

    def read(self, name: str) -> Array:
        """A feature's value in each state, in words."""
        j = self.names.index(self.members(name)[0])
        return np.array(self.features[j].labels)[self.values[:, j]]

    def classes(self, ignored: Members) -> Array:
        """The number of each state's class [s]_F: the valid states that agree with it outside the ignored features."""
        rest = self.values * ~np.isin(self.names, ignored)
        return np.unique(np.ravel_multi_index(tuple(rest.T), rest.max(axis=0) + 1), return_inverse=True)[1]


def solve(model: Model, discount: float = DISCOUNT, residual: float = 1e-12) -> Array:
    """Q* by value iteration, with shape (states, actions)."""
    count, actions, branches = model.successors.shape
    rewards = (model.probabilities * model.rewards).sum(axis=2).T.copy()
    chances, successors = (table.swapaxes(0, 1).flatten() for table in (model.probabilities, model.successors))
    moves = csr_array(
        (discount * chances, successors, np.arange(0, len(chances) + 1, branches)), (actions * count, count + 1)
    )
    moves.eliminate_zeros()
    # From below, values settle as fast as episodes end. From above, every dead end would have to be worn down.
    values = np.append(np.full(count, min(rewards.max(axis=0).min(), 0) / (1 - discount)), 0)
    while True:
        q = rewards + (moves @ values).reshape(actions, count)
        best = q.max(axis=0)
        if np.allclose(best, values[:count], rtol=1e-15, atol=residual):
            return q.T
        values[:count] = best


def _merged(model: Model) -> Model:
    chances = model.probabilities.copy()
    for i, j in combinations(range(chances.shape[2]), 2):
        same = (model.successors[..., i] == model.successors[..., j]) & (model.rewards[..., i] == model.rewards[..., j])
        chances[same, i] += chances[same, j]
        chances[same, j] = 0
    return Model(model.states, model.successors, chances, model.rewards)


def _features(chosen: FiniteEnvironment, model: Model, values: Array) -> tuple[Column, ...]:
    places = LANDMARK_NAMES[: chosen.in_taxi] if isinstance(chosen, Taxi) else ()
    words = {"passenger": (*(f"at {place}" for place in places), ABOARD), "destination": places} if places else {}
    measured = dict(zip(chosen.measurables, chosen.measure(model.states).T, strict=True))
    features: dict[str, Column] = {}
    for j, column in enumerate(values.T):
        equal = (name for name in measured if name not in features and np.array_equal(measured[name], column))
        name = next(equal, f"state[{j}]")
        features[name] = Column(name, words.get(name, tuple(map(str, range(column.max() + 1)))))
    return tuple(features.values())
