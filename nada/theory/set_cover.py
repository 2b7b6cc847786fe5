"""Set cover as a choice of measurables, which makes that choice NP-hard (thesis Theorem 4.3.1).

The reward of eq. 4.6 is ill-defined where two sets overlap, so this is a repaired reduction.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nada.environments.base import FiniteEnvironment, Move, columns
from nada.transitions import Array, Members


@dataclass(frozen=True, eq=False)
class SetCover(FiniteEnvironment):
    """The MDP of a puzzle whose sets together hold the elements 1 to N.

    There is a state for each element, which pays 1, and a state 0, which pays 0. The one action stays put. Each
    set is a measurable that reads 1 on its elements and 0 elsewhere. An uncovered element then looks like state 0
    but pays differently, so a set of measurables preserves the model exactly when it is a cover.
    """

    sets: Mapping[str, frozenset[int]]
    title = "Set cover"
    summary = "Tell every paying state from the one that pays nothing, with as few measurables as possible."
    actions = ("WAIT",)
    cap = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "measurables", tuple(self.sets))

    @property
    def elements(self) -> range:
        return range(1, max(map(max, self.sets.values())) + 1)

    def states(self) -> Array:
        return columns(np.arange(self.elements.stop))

    def branches(self, states: Array, actions: Array) -> list[tuple[float, Move]]:
        return [(1.0, Move(states, np.sign(states[:, 0]), np.zeros(len(states), bool)))]

    def measure(self, states: Array) -> Array:
        return columns(*(np.isin(states[:, 0], list(held)) for held in self.sets.values()))

    def uncovered(self, chosen: Iterable[str]) -> list[int]:
        return sorted(set(self.elements).difference(*(self.sets[name] for name in chosen)))

    def smallest_cover(self) -> Members:
        """By trying every choice in order of size, which takes exponential time."""
        choices = (chosen for size in range(len(self.sets) + 1) for chosen in combinations(self.sets, size))
        return next(chosen for chosen in choices if not self.uncovered(chosen))

    def greedy_cover(self) -> Members:
        """Always take the set that covers the most. It can be larger than the smallest by a factor of about ln N."""
        chosen: Members = ()
        while self.uncovered(chosen):
            chosen += (min(self.sets, key=lambda name: len(self.uncovered((*chosen, name)))),)
        return chosen
