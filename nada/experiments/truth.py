"""The true solutions of the built-in environments, for grading a result after the search has ended.

Finite environments are solved by brute force. For the rest, `truth.json` lists the smallest sets from which the state
that matters can be recovered at almost every point. Those lists come from a numerical search for second preimages,
which is evidence and not proof. The file also lists the finite environments that take long to solve.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import Literal, TypeAlias, get_args

import numpy as np

from nada.environments import FiniteEnvironment, environment
from nada.errors import NadaError
from nada.transitions import Array, Members
from nada.words import listing

Grade: TypeAlias = Literal["right", "too small", "too large", "wrong"]
GRADES: tuple[Grade, ...] = get_args(Grade)
MEANINGS: dict[Grade, str] = {
    "right": "a smallest correct set",
    "too small": "fewer measurables than any correct set has",
    "too large": "enough to know the state, with measurables to spare",
    "wrong": "enough measurables, but not the right ones",
}


def grade(name: str, selected: Iterable[str]) -> Grade:
    """How a set compares with the true solutions of the environment of this name. See `MEANINGS`.

    On a continuous environment a larger set is `too large` only if it holds a smallest solution.
    """
    world, truth, members = environment(name), solutions(name), set(selected)
    if unknown := sorted(members.difference(world.measurables)):
        raise NadaError(f"{unknown[0]!r} is not a measurable of {name}. Choose from {listing(world.measurables)}.")
    if len(members) < len(truth[0]):
        return "too small"
    if any(map(members.issuperset, truth)):
        return "right" if len(members) == len(truth[0]) else "too large"
    # {x, d, m} is enough for the labyrinth, though no pair within it is.
    spare = len(members) > len(truth[0]) and isinstance(world, FiniteEnvironment) and checker(world)(members)
    return "too large" if spare else "wrong"


def tally(counts: Mapping[Grade, int]) -> str:
    """Such as "8 right, 2 too large"."""
    return ", ".join(f"{counts[name]} {name}" for name in GRADES if counts.get(name))


@cache
def solutions(name: str) -> tuple[Members, ...]:
    """Every smallest correct set of the environment of this name, each in column order."""
    world = environment(name)
    listed = json.loads(files(__package__).joinpath("truth.json").read_text(encoding="utf-8"))
    if name in listed:
        return tuple(map(tuple, listed[name]["solutions"]))
    if not isinstance(world, FiniteEnvironment):
        raise NadaError(f"The true solutions of {name} are not known. List them in nada/experiments/truth.json.")
    return brute_force(world)


def brute_force(world: FiniteEnvironment) -> tuple[Members, ...]:
    """The smallest model-preserving sets, by trying every set of each size in turn."""
    preserves = checker(world)
    sizes = range(len(world.measurables) + 1)
    return next(filter(None, (tuple(filter(preserves, combinations(world.measurables, size))) for size in sizes)))


def checker(world: FiniteEnvironment) -> Callable[[Iterable[str]], bool]:
    """A test of eq. 4.2: states that look alike give each action one distribution of next values and reward."""
    listed, count = world.states(), len(world.actions)
    states, actions = np.repeat(listed, count, axis=0), np.tile(np.arange(count), len(listed))
    chances, moves = zip(*(branch for branch in world.branches(states, actions) if branch[0] > 0), strict=True)
    now = dict(zip(world.measurables, map(_codes, world.measure(states).T), strict=True))
    ends = world.measure(np.concatenate([move.states for move in moves]))
    after = dict(zip(world.measurables, map(_codes, ends.T), strict=True))
    rewards = _codes(np.concatenate([move.reward for move in moves]))
    origin, weight = np.tile(np.arange(len(states)), len(moves)), np.repeat(chances, len(states))

    def preserves(members: Iterable[str]) -> bool:
        group, outcome = actions, rewards
        for member in members:
            group, outcome = _joint(group, now[member]), _joint(outcome, after[member])
        own, pooled = _joint(origin, outcome), _joint(group[origin], outcome)
        group_mean = np.bincount(pooled, weight)[pooled] / np.bincount(group)[group[origin]]
        return bool(abs(np.bincount(own, weight)[own] - group_mean).max() < 1e-9)

    return preserves


def _codes(values: Array) -> Array:
    """Not those of `nada.ambiguity`: a grader that shared the engine's code would share its faults."""
    return np.unique(values, return_inverse=True)[1]


def _joint(first: Array, second: Array) -> Array:
    return _codes(first * (second.max() + 1) + second)
