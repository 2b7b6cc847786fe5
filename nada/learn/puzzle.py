"""Lesson 7: a set-cover puzzle on which the greedy choice loses."""

import numpy as np

from nada.experiments.curves import Curves
from nada.explain import braces
from nada.learn.words import Feedback
from nada.theory.bisimulation import abstraction, is_bisimulation
from nada.theory.costs import Strategy, costs, possible_sizes
from nada.theory.set_cover import SetCover
from nada.transitions import Members
from nada.words import series

PUZZLE = SetCover(
    {
        "a": frozenset({1, 4, 7, 10}),
        "b": frozenset({1, 2, 3, 4, 5, 6}),
        "c": frozenset({5, 6, 8, 9}),
        "d": frozenset({2, 5, 8, 11}),
        "e": frozenset({7, 9, 10}),
        "f": frozenset({3, 6, 9, 12}),
        "g": frozenset({8, 10, 11}),
    }
)


def search_costs(n: int) -> Curves:
    """What each way of searching n measurables costs, for each size of the answer (thesis §4.5)."""
    ways: dict[str, Strategy] = {
        "Bottom-up, from none": "bottom-up",
        "Top-down, from all": "top-down",
        "Binary search on the size": "binary",
    }
    lines = {name: np.exp(costs(way, n)).tolist() for name, way in ways.items()}
    return Curves(
        "Measurables in the answer", "Cost of trying every set on the way", possible_sizes(n).tolist(), lines, log=True
    )


def describe_costs(n: int) -> str:
    wins = costs("bottom-up", n) <= np.minimum(costs("top-down", n), costs("binary", n))
    return (
        f"{n} measurables make {2**n:,} sets. **Bottom-up** is cheapest for answers of up to "
        f"{wins.argmin()}, so NADA starts from none."
    )


def describe(chosen: Members) -> str:
    if left := PUZZLE.uncovered(chosen):
        return f"You chose {braces(chosen)}. Paying states that still look like state 0: **{len(left)}**."
    return f"You chose {braces(chosen)}. Nothing else looks like state 0, so **A = 0**."


def check(chosen: Members) -> Feedback:
    if not is_bisimulation(PUZZLE.model(), abstraction(PUZZLE, chosen)):
        state = PUZZLE.uncovered(chosen)[0]
        return Feedback(
            False, f"State {state} reads 0 on all you chose, just as state 0 does, but pays 1. That is a fork."
        )
    best, greedy = PUZZLE.smallest_cover(), PUZZLE.greedy_cover()
    if len(chosen) > len(best):
        return Feedback(
            False, f"A = 0, but {len(best)} measurables are enough. The largest row is not always a good start."
        )
    return Feedback(
        True,
        f"Always taking the most useful row needs {len(greedy)}: {series(greedy)}. No known method is both fast and "
        "always smallest, so NADA follows a few good paths. Now see “Cost of searching”.",
    )
