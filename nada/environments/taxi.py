"""Dietterich's Taxi, as Jong and Stone use it: the standard map, and random larger ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nada.environments.base import FiniteEnvironment, Move, columns
from nada.environments.labyrinth import Cell
from nada.errors import NadaError
from nada.transitions import Array

SOUTH, NORTH, EAST, WEST, PICK_UP, DROP_OFF = range(6)
DIRECTIONS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0), (0, 0)])
"""What each action adds to (y, x)."""
TO_THE_LEFT = np.array([EAST, WEST, NORTH, SOUTH, PICK_UP, DROP_OFF])
TO_THE_RIGHT = np.array([WEST, EAST, SOUTH, NORTH, PICK_UP, DROP_OFF])
STEP_REWARD, ILLEGAL_REWARD, DELIVERY_REWARD = -1.0, -10.0, 20.0
SLIP, WALL_SHARE = 0.2, 0.15

LANDMARKS = ((0, 0), (0, 4), (4, 0), (4, 3), (2, 2), (0, 2), (4, 1), (2, 4))
"""Where they stand on the 5 × 5 map. The first four are the standard ones."""
LANDMARK_NAMES = ("Red", "Green", "Yellow", "Blue", "Orange", "Purple", "White", "Cyan")
LARGEST_SIDE = 20


@dataclass(frozen=True)
class Taxi(FiniteEnvironment):
    """A taxi fetches a passenger from one landmark and delivers them to another.

    The state is (y, x, passenger, destination). y is the row from the top. The last two number the landmarks, and
    one more than the last landmark stands for "in the taxi". A step pays -1, an illegal pick-up or drop-off -10, and
    the delivery +20, which ends the episode. If `stochastic`, a move that no wall blocks goes to either side one time
    in ten. The standard map equals Gymnasium's Taxi-v4, with `is_rainy` for `stochastic`.

    The task begins with the passenger waiting. Random walks begin anywhere, or they would hardly ever deliver.
    """

    size: int = 5
    landmarks: tuple[Cell, ...] = LANDMARKS[:4]
    """As (y, x), like the walls."""
    east_walls: frozenset[Cell] = frozenset({(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)})
    south_walls: frozenset[Cell] = frozenset()
    stochastic: bool = True

    title = "Taxi"
    summary = "Fetch a passenger from one landmark and deliver them to another. One move in five slips sideways."
    measurables = ("y", "x", "passenger", "destination")
    actions = ("SOUTH", "NORTH", "EAST", "WEST", "PICK UP", "DROP OFF")
    cap = 10
    samples = 50_000

    def __post_init__(self) -> None:
        if not isinstance(self.stochastic, bool):
            raise NadaError(f"stochastic must be True or False, not {self.stochastic!r}.")

    @classmethod
    def standard(cls, *, landmarks: int = 4, stochastic: bool = True) -> "Taxi":
        """The 5 × 5 map."""
        _check_range("landmarks", landmarks, 2, len(LANDMARKS))
        return cls(landmarks=LANDMARKS[:landmarks], stochastic=stochastic)

    @classmethod
    def random(
        cls, seed: int | np.random.Generator, *, size: int = 10, landmarks: int = 4, stochastic: bool = True
    ) -> "Taxi":
        """A connected map with landmarks in random cells and walls on 15% of the inner edges."""
        _check_range("size", size, 3, LARGEST_SIDE)
        _check_range("landmarks", landmarks, 2, len(LANDMARKS))
        rng = np.random.default_rng(seed)
        cells = [(y, x) for y in range(size) for x in range(size)]
        places = tuple(cells[i] for i in rng.choice(len(cells), landmarks, replace=False))
        edges = [(a, b) for a in cells for b in ((a[0], a[1] + 1), (a[0] + 1, a[1])) if max(b) < size]
        walls = _removable([edges[i] for i in rng.permutation(len(edges))])[: round(WALL_SHARE * len(edges))]
        east, south = (frozenset(a for a, b in walls if a[axis] == b[axis]) for axis in (0, 1))
        return cls(size, places, east, south, stochastic)

    @property
    def in_taxi(self) -> int:
        """The value of `passenger` once they are aboard."""
        return len(self.landmarks)

    def states(self) -> Array:
        listed = np.indices((self.size, self.size, self.in_taxi + 1, self.in_taxi)).reshape(4, -1).T
        return listed[listed[:, 2] != listed[:, 3]].astype(float)

    def branches(self, states: Array, actions: Array) -> list[tuple[float, Move]]:
        if not self.stochastic:
            return [(1.0, self._move(states, actions, actions))]
        ways = ((1 - SLIP, actions), (SLIP / 2, TO_THE_LEFT[actions]), (SLIP / 2, TO_THE_RIGHT[actions]))
        return [(chance, self._move(states, actions, taken)) for chance, taken in ways]

    def measure(self, states: Array) -> Array:
        return columns(*states.T)

    def _move(self, states: Array, intended: Array, taken: Array) -> Move:
        y, x, passenger, destination = states.T.astype(int)
        free = ~(self._blocked[y, x, intended] | self._blocked[y, x, taken])
        here = self._landmark[y, x]
        picks = (taken == PICK_UP) & (passenger == here)
        drops = (taken == DROP_OFF) & (passenger == self.in_taxi) & (here >= 0)
        delivers = drops & (here == destination)
        illegal = (taken >= PICK_UP) & ~picks & ~drops
        dy, dx = DIRECTIONS[taken].T * free
        after = columns(y + dy, x + dx, np.select([picks, drops], [self.in_taxi, here], passenger), destination)
        return Move(after, np.select([delivers, illegal], [DELIVERY_REWARD, ILLEGAL_REWARD], STEP_REWARD), delivers)

    @cached_property
    def _landmark(self) -> Array:
        found = np.full((self.size, self.size), -1)
        found[tuple(np.transpose(self.landmarks))] = range(len(self.landmarks))
        return found

    @cached_property
    def _blocked(self) -> Array:
        south, north, east, west, *_ = blocked = np.zeros((len(self.actions), self.size, self.size), bool)
        south[-1, :] = east[:, -1] = True
        for side, cells in ((east, self.east_walls), (south, self.south_walls)):
            for cell in cells:
                side[cell] = True
        north[:], west[:] = np.roll(south, 1, axis=0), np.roll(east, 1, axis=1)
        return np.moveaxis(blocked, 0, -1)


def _removable(edges: list[tuple[Cell, Cell]]) -> list[tuple[Cell, Cell]]:
    """The edges that can be walled in this order without cutting the grid in two.

    Those that must stay open form the spanning tree that Kruskal's algorithm finds from the other end of the list.
    """
    parts = {cell: {cell} for edge in edges for cell in edge}
    spare = []
    for a, b in reversed(edges):
        if b in parts[a]:
            spare.append((a, b))
        else:
            joined = parts[a] | parts[b]
            parts.update(dict.fromkeys(joined, joined))
    return spare[::-1]


def _check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int | np.integer) or not low <= value <= high:
        raise NadaError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
