"""A small system in which states really merge, after Fig. 3.7 of the thesis."""

import numpy as np

from nada.environments.base import FiniteEnvironment, Move, columns
from nada.transitions import Array

ROOMS, GOLD_EVERY = 8, 4
STEP, DIG = range(2)


class Ring(FiniteEnvironment):
    """Rooms 1 to 8 stand in a ring. STEP goes to the next. DIG stays, and pays 1 in rooms 4 and 8.

    Opposite rooms are bisimilar. `room` is the number, `gold` and `odd` say what the room is, and `near` says that
    gold is one or two steps ahead.
    """

    title = "Ring of rooms"
    summary = "STEP moves on one room. DIG stays, and pays 1 where there is gold."
    measurables = ("room", "gold", "odd", "near")
    actions = ("STEP", "DIG")
    cap = 50

    def states(self) -> Array:
        return columns(np.arange(1, ROOMS + 1))

    def branches(self, states: Array, actions: Array) -> list[tuple[float, Move]]:
        room = states[:, 0]
        after = np.where(actions == STEP, room % ROOMS + 1, room)
        reward = (actions == DIG) & (room % GOLD_EVERY == 0)
        return [(1.0, Move(columns(after), reward.astype(float), np.zeros(len(room), bool)))]

    def measure(self, states: Array) -> Array:
        room = states[:, 0]
        return columns(room, room % GOLD_EVERY == 0, room % 2, room % GOLD_EVERY >= GOLD_EVERY - 2)
