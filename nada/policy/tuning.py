"""The learners' settings. Plain Q-learning is tuned as hard as our options: see docs/policy.md."""

from dataclasses import dataclass
from typing import NamedTuple


class Pace(NamedTuple):
    """How a learner explores, and its step size max(floor, half / (half + n)) after n updates of an entry."""

    epsilon: float
    floor: float
    half: float


INNER = Pace(0.15, 0.05, 16.0)


@dataclass(frozen=True)
class Tuning:
    pace: Pace
    start: float
    """The value of every entry before it is learned."""
    inner: Pace = INNER
    """For the options' own tables."""
    stop: float = 0.5
    """The chance that a running option ends after a step."""
    bonus: float = 0.0
    fade: float = 1.0
    """After how many tries at a state a trusted option's bonus has halved."""
    doubted: float = 0.0
    """Where a trusted rule applies, the start of the primitive actions."""
    patience: float = 6.0
    """The mean regret at which an option loses its trust. The destination rule's stays below 5."""


_NAIVE = Tuning(Pace(0.1, 0.01, 20.0), -20.0)
_TEXTBOOK = Tuning(Pace(0.15, 0.02, 32.0), 0.0)
TUNINGS = {
    True: {
        "plain": Tuning(Pace(0.14, 0.02, 32.0), -12.0),
        "naive": _NAIVE,
        "textbook": _TEXTBOOK,
        "improved": Tuning(Pace(0.3, 0.1, 20.0), -23.0, stop=0.06, bonus=18.0, fade=41.0, doubted=-47.0),
    },
    False: {
        "plain": Tuning(Pace(0.045, 0.045, 400.0), -73.0),
        "naive": _NAIVE,
        "textbook": _TEXTBOOK,
        "improved": Tuning(Pace(0.16, 0.05, 57.0), -19.0, stop=0.135, bonus=13.0, fade=19.0, doubted=-54.0),
    },
}
"""By whether the moves slip, and then by learner."""
