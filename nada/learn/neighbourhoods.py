"""Lesson 5: look-alikes among real numbers (eqs 5.3 and 6.1, examples 6.3.1 and 6.4.1).

Every sample glides RIGHT at the same speed, so that here {x, y} is the whole state and fits on a map.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nada.ambiguity.thesis.functions import box, different
from nada.environments.continuous_labyrinth import PUSH, ContinuousLabyrinth
from nada.learn.words import Feedback
from nada.transitions import Array, Members
from nada.words import many

WORLD = ContinuousLabyrinth()
RIGHT = WORLD.actions.index("RIGHT")
GLIDE = (1 - PUSH, 0.0)
"""The velocity from which RIGHT moves exactly one unit."""
MOST_SAMPLES, ENOUGH = 4_000, 10
SETS: tuple[Members, ...] = (("x",), ("x", "y"))


def _outcomes(states: Array) -> Array:
    """The reward, the next x and the next y of going RIGHT."""
    move = WORLD.step(states, np.full(len(states), RIGHT), np.random.default_rng(0))
    return np.c_[move.reward, move.states[:, :2]]


@cache
def samples() -> tuple[Array, Array]:
    """Random positions and their outcomes. A lesson with n samples uses the first n."""
    states = WORLD.start(MOST_SAMPLES, np.random.default_rng(0))
    states[:, 2:] = GLIDE
    return states[:, :2], _outcomes(states)


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The sample group around one centre, under one set. Each array has an entry for each sample."""

    members: Members
    inside: Array
    apart: Array
    """Inside, and ending differently from the centre."""
    paid_apart: Array
    """Those of them whose reward differs."""

    @property
    def estimates(self) -> Array:
        """The share of the group that ends differently, after each sample. NaN while it is empty.

        Eq. 6.2 counts them instead, and a count keeps growing with the group.
        """
        size = self.inside.cumsum()
        return self.apart.cumsum() / np.where(size, size, np.nan)

    def __str__(self) -> str:
        if not self.inside.any():
            return "no look-alike yet, so no evidence"
        return f"{self.apart.sum():,} of {self.inside.sum():,} end differently"


def neighbourhood(members: Members, centre: tuple[float, float], epsilon: float, theta: float, n: int) -> Neighbourhood:
    (positions, outcomes), size = samples(), len(members)
    inside = abs(positions[:n] - centre)[:, :size].max(axis=1) <= epsilon
    differs = different(outcomes[:n], _outcomes(np.array([[*centre, *GLIDE]])), np.array(theta))[:, : 1 + size]
    return Neighbourhood(members, inside, inside & differs.any(axis=1), inside & differs[:, 0])


def check(strip: Neighbourhood, square: Neighbourhood) -> Feedback:
    """Whether these settings show that {x} is ambiguous here and {x, y} is not."""
    size = int(square.inside.sum())
    if square.paid_apart.any():
        text = "Lower ε, or move ◆. The square is so wide that its samples get different rewards."
    elif square.apart.any():
        text = "Samples that start ε apart also end ε apart, and θ counts that as a difference. Raise θ to ε or more."
    elif size < ENOUGH:
        text = f"The square holds {many(size, 'sample')}. So few can agree by luck. Add samples until it has {ENOUGH}."
    elif not strip.apart.any():
        text = "Even {x} looks unambiguous. Either θ forgives a bump, or no wall is near: lower θ, or click by a wall."
    else:
        return Feedback(
            True,
            f"Adding y takes the ambiguity here from {strip.estimates[-1]:.0%} to 0%, on {size} samples. NADA compares "
            "sets in many such spots. A smaller ε is more exact, but needs more samples.",
        )
    return Feedback(False, text)


def worked_example() -> dict[Members, list[int]]:
    """Eq. 6.2 for each group of the four samples in examples 6.3.1 and 6.4.1."""
    states = np.array([(2.9, 9, 0, 0), (2.9, 7, 0, 0), (2.9, 0.5, 0, 0), (2.9, 0.5, 0, 1)])
    outcomes, theta = _outcomes(states), np.array([1, 0.001, 0.001])

    def groups(size: int) -> list[int]:
        alike = ((states[:, :size] == centre).all(axis=1) for centre in np.unique(states[:, :size], axis=0)[::-1])
        return [int(box(outcomes[None, group, : 1 + size], theta[: 1 + size])[0]) for group in alike]

    return {members: groups(len(members)) for members in SETS}
