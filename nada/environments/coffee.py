"""The Coffee Task (thesis §2.2)."""

from itertools import product

import numpy as np

from nada.environments.base import FiniteEnvironment, Move, columns
from nada.transitions import Array

GO, BUY, GIVE, TAKE = range(4)
SUCCESS, RAIN = 0.95, 0.5


class Coffee(FiniteEnvironment):
    """A robot fetches coffee and tries to stay dry.

    The state is six facts: SH the user has coffee, SW the robot is wet, SC it has coffee, SR it rains, SU it has
    the umbrella, SL it is in the office. The rain is redrawn at every step, and GO, GIVE and TAKE fail one time
    in twenty. The reward is 0.9 SH + 0.1 (1 - SW), on the next state. The episode ends when SH holds.
    """

    title = "Coffee Task"
    summary = "A robot buys coffee and brings it to the office without getting wet. Rain and failure are random."
    measurables = ("SH", "SW", "SC", "SR", "SU", "SL", "S6", "S7", "S8", "S9")
    key = (
        "SH the user has coffee, SW the robot is wet, SC it has coffee, SR it rains, SU it has the umbrella, "
        "SL it is in the office; S6 = ¬SR or SU, S7 = ¬SC and SL and SW, S8 = SU or ¬SL or SW, S9 = SU"
    )
    actions = ("GO", "BUY", "GIVE", "TAKE")
    cap = 50

    def states(self) -> Array:
        return np.array([(0, *facts) for facts in product((0, 1), repeat=5)], dtype=float)

    def branches(self, states: Array, actions: Array) -> list[tuple[float, Move]]:
        return [
            (chance * rain_chance, _move(states, actions, works, rains))
            for works, chance in ((True, SUCCESS), (False, 1 - SUCCESS))
            for rains, rain_chance in ((True, RAIN), (False, 1 - RAIN))
        ]

    def measure(self, states: Array) -> Array:
        _, wet, coffee, rain, umbrella, office = facts = states.T.astype(bool)
        return columns(*facts, ~rain | umbrella, ~coffee & office & wet, umbrella | ~office | wet, umbrella)


def _move(states: Array, actions: Array, works: bool, rains: bool) -> Move:
    served, wet, coffee, rain, umbrella, office = states.T.astype(bool)
    goes = works & (actions == GO)
    served = served | (works & (actions == GIVE) & office & coffee)
    wet = wet | (goes & rain & ~umbrella)
    coffee = coffee | ((actions == BUY) & ~office)
    umbrella = umbrella | (works & (actions == TAKE) & office)
    after = columns(served, wet, coffee, np.full(len(states), rains), umbrella, office ^ goes)
    return Move(after, 0.9 * served + 0.1 * ~wet, served)
