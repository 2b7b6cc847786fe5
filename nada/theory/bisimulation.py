"""Bisimulation by partition refinement, and the quotient model (thesis §4.2; Givan, Dean and Greig, 2003).

A partition is an array that gives each state's block. Blocks are numbered in order of their first state.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np

from nada.environments.base import FiniteEnvironment, Model
from nada.transitions import Array

OVER = -1
"""The block that an episode is in once it has ended."""
DIGITS = 9
"""Rewards and probabilities are compared to this many decimals, so that 0.1 + 0.2 is 0.3."""

Odds: TypeAlias = tuple[tuple[tuple[float, int], float], ...]
"""Each (reward, next block) that an action can lead to, in order, with its probability."""


def partition(keys: Iterable[Hashable]) -> Array:
    """The partition that puts equal keys together."""
    blocks: dict[Hashable, int] = {}
    return np.array([blocks.setdefault(key, len(blocks)) for key in keys])


def abstraction(environment: FiniteEnvironment, members: Iterable[str]) -> Array:
    """The partition that a set of measurables gives (eq. 3.16)."""
    columns = [environment.measurables.index(name) for name in members]
    return partition(map(tuple, environment.measure(environment.states())[:, columns].tolist()))


def block_count(blocks: Array) -> int:
    return int(blocks.max()) + 1


def is_finer(first: Array, second: Array) -> bool:
    """Whether each block of the first partition lies inside a block of the second (eq. 3.6)."""
    return block_count(partition(zip(first, second, strict=True))) == block_count(first)


def odds(model: Model, blocks: Array) -> list[tuple[Odds, ...]]:
    """What each action does in each state, as seen by someone who can only tell blocks apart."""
    reached = np.append(blocks, OVER)[model.successors]
    tables = (model.rewards.round(DIGITS).tolist(), reached.tolist(), model.probabilities.tolist())
    return [tuple(map(_merged, *state)) for state in zip(*tables, strict=True)]


def _merged(rewards: list[float], blocks: list[int], chances: list[float]) -> Odds:
    total: dict[tuple[float, int], float] = defaultdict(float)
    for reward, block, chance in zip(rewards, blocks, chances, strict=True):
        if chance > 0:
            total[reward, block] += chance
    return tuple((outcome, round(chance, DIGITS)) for outcome, chance in sorted(total.items()))


def refine(model: Model, blocks: Array) -> Array:
    """One round: split each block by what the actions do. This is H, free to split anywhere."""
    return partition(zip(blocks.tolist(), odds(model, blocks), strict=True))


def is_bisimulation(model: Model, blocks: Array) -> bool:
    """Whether the states of a block always have the same odds of each reward and next block (eq. 4.2)."""
    return block_count(refine(model, blocks)) == block_count(blocks)


def refinements(model: Model) -> list[Array]:
    """Every round, from one block to the coarsest bisimulation.

    A round visits every transition, and there can be as many rounds as states: this is for small models.
    """
    rounds: list[Array] = [np.zeros(len(model.states), int)]
    while block_count(finer := refine(model, rounds[-1])) > block_count(rounds[-1]):
        rounds.append(finer)
    return rounds


def quotient(model: Model, blocks: Array) -> Model:
    """The model whose states are the blocks of a bisimulation, each represented by its first state."""
    if not is_bisimulation(model, blocks):
        raise ValueError("Only a bisimulation has a quotient model: some block here is ambiguous.")
    first = np.unique(blocks, return_index=True)[1]
    successors = np.append(blocks, len(first))[model.successors[first]]
    return Model(model.states[first], successors, model.probabilities[first], model.rewards[first])
