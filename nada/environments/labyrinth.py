"""The Discrete Labyrinth (thesis §2.1), in all its sizes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from nada.environments.base import FiniteEnvironment, Move, columns
from nada.transitions import Array

Cell: TypeAlias = tuple[int, int]
Formula: TypeAlias = Callable[[Array, Array], Array]

ACTIONS = ("LEFT", "UP", "RIGHT", "DOWN")
DIRECTIONS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
MOVE_REWARD, WALL_REWARD, GOAL_REWARD = -1.0, -5.0, 10.0

SEVEN: dict[str, Formula] = {
    "x": lambda x, y: x,
    "y": lambda x, y: y,
    "s": lambda x, y: x + y,
    "d": lambda x, y: abs(x - y),
    "m": lambda x, y: x * y,
    "qx": lambda x, y: np.floor(np.sqrt(x)),
    "qy": lambda x, y: np.floor(np.sqrt(y)),
}


def _nonzero(value: Array) -> Array:
    return np.where(value == 0, 1, value)


# The twelve of its 93 random functions that the thesis prints (§5.3).
_PRINTED: dict[int, Formula] = {
    9: lambda x, y: y + np.sin(y) / _nonzero(x),
    31: lambda x, y: y + y**2,
    42: lambda x, y: abs(x) - x - np.cos(y),
    46: lambda x, y: x * y - abs(x),
    55: lambda x, y: x**3 + abs(x) / _nonzero(y),
    58: lambda x, y: np.cos(x),
    62: lambda x, y: np.sin(y) / _nonzero(y) + np.sin(x),
    66: lambda x, y: x * np.sin(x),
    67: lambda x, y: y / np.sqrt(_nonzero(y)),
    88: lambda x, y: (x**6 + 2 * y) / _nonzero(y**2),
    93: lambda x, y: np.cos(x) + x - x**3 + np.sqrt(_nonzero(y)),
    97: lambda x, y: x**2 / _nonzero(np.sin(x)),
}


def _numbered(n: int, x: Array, y: Array) -> Array:
    if n in _PRINTED:
        return np.floor(_PRINTED[n](x, y))
    return ((n % 7 + 1) * x + (n % 5 + 1) * y + (n % 3) * x * y) % (n % 11 + 2)


HUNDRED = SEVEN | {f"F{n}": partial(_numbered, n) for n in range(8, 101)}


@dataclass(frozen=True, eq=False)
class Labyrinth(FiniteEnvironment):
    """A grid with walls between cells. The state is (x, y), with y upwards.

    A move pays -1. A move into a wall or the border stays put and pays -5. Entering the goal pays +10 and ends
    the episode. On a slippery floor the move goes to one side or the other with total probability `slip`.
    """

    title: str = "Labyrinth"
    summary: str = "Walk a 10 × 10 grid to the goal. A step pays −1, a bump into a wall −5 and the goal +10."
    width: int = 10
    height: int = 10
    east_walls: frozenset[Cell] = frozenset((2, y) for y in range(1, 8))
    """The cells with a wall on their right."""
    north_walls: frozenset[Cell] = frozenset({(1, 7), (2, 7)})
    """The cells with a wall above them."""
    goal: Cell = (8, 8)
    slip: float = 0.0
    formulas: Mapping[str, Formula] = field(default_factory=SEVEN.copy)
    key: str = ""
    cap: int = 50
    samples: int = 10_000
    actions = ACTIONS

    def __post_init__(self) -> None:
        object.__setattr__(self, "measurables", tuple(self.formulas))

    def states(self) -> Array:
        cells = np.indices((self.width, self.height)).reshape(2, -1).T
        return np.delete(cells, self.goal[0] * self.height + self.goal[1], axis=0).astype(float)

    def start(self, count: int, rng: np.random.Generator) -> Array:
        cells = rng.integers(self.width * self.height - 1, size=count)
        cells += cells >= self.goal[0] * self.height + self.goal[1]
        return columns(*np.divmod(cells, self.height))

    def branches(self, states: Array, actions: Array) -> list[tuple[float, Move]]:
        turns = {0: 1 - self.slip, 1: self.slip / 2, 3: self.slip / 2}
        return [(chance, self._move(states, (actions + turn) % 4)) for turn, chance in turns.items() if chance]

    def measure(self, states: Array) -> Array:
        x, y = np.ascontiguousarray(states.T)
        return columns(*(formula(x, y) for formula in self.formulas.values()))

    def _move(self, states: Array, actions: Array) -> Move:
        blocked = self._blocked[states[:, 0].astype(int), states[:, 1].astype(int), actions]
        moved = states + DIRECTIONS[actions] * ~blocked[:, None]
        arrived = (moved[:, 0] == self.goal[0]) & (moved[:, 1] == self.goal[1])
        return Move(moved, np.select([blocked, arrived], [WALL_REWARD, GOAL_REWARD], MOVE_REWARD), arrived)

    @cached_property
    def _blocked(self) -> Array:
        left, up, right, down = blocked = np.zeros((4, self.width, self.height), bool)
        right[-1, :] = up[:, -1] = True
        for cell in self.east_walls:
            right[cell] = True
        for cell in self.north_walls:
            up[cell] = True
        left[:], down[:] = np.roll(right, 1, axis=0), np.roll(up, 1, axis=1)
        return np.moveaxis(blocked, 0, -1)


_KEY = "x is the column and y the row; s = x + y, d = |x − y|, m = xy, qx = ⌊√x⌋, qy = ⌊√y⌋"
_WIDE_KEY = f"{_KEY}; F8 to F100 are arbitrary functions of x and y"

SMALL = Labyrinth(key=_KEY)
WIDE = Labyrinth(
    title="Labyrinth, 100 measurables",
    summary="The same 10 × 10 labyrinth, with 93 more functions of x and y to choose from.",
    formulas=HUNDRED,
    key=_WIDE_KEY,
)
UNIVERSAL = Labyrinth(
    title="Labyrinth, with a cell number",
    summary="The labyrinth with 100 measurables and one more, o = 10y + x, which numbers the cells.",
    formulas=HUNDRED | {"o": lambda x, y: 10 * y + x},
    key=f"{_WIDE_KEY}; o = 10y + x",
)
LARGE = Labyrinth(
    title="Labyrinth, 500 × 500",
    summary="The labyrinth fifty times as wide: a quarter of a million cells, few of them near a wall.",
    width=500,
    height=500,
    east_walls=frozenset((149, y) for y in range(50, 400)),
    north_walls=frozenset((x, 399) for x in range(50, 150)),
    goal=(400, 400),
    key=_KEY,
    cap=20,
    samples=200_000,
)
