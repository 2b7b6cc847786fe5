"""Lesson 4: adding and removing measurables by hand (thesis §5.5)."""

from functools import cache
from itertools import combinations

from nada.explain import braces
from nada.learn.look_alikes import worst_fork
from nada.learn.systems import LABYRINTH, MAZE, worst
from nada.learn.words import Feedback
from nada.transitions import Members
from nada.words import series

SETS = [members for size in range(len(MAZE.measurables) + 1) for members in combinations(MAZE.measurables, size)]


def ambiguity(members: Members) -> int:
    return worst(LABYRINTH, members).ambiguity


@cache
def smallest_size() -> int:
    return next(len(members) for members in SETS if not ambiguity(members))


def walk(start: Members, end: Members) -> list[Members]:
    """The sets after `start` on a way to `end` that removes, and then adds, one measurable at a time."""
    way, held = [], set(start)
    for name in [name for name in start if name not in end] + [name for name in end if name not in start]:
        held ^= {name}
        way.append(tuple(member for member in MAZE.measurables if member in held))
    return way


def describe(path: tuple[Members, ...]) -> str:
    """What the last move did to A."""
    members, before = path[-1], path[max(len(path) - 2, 0)]
    now, then = ambiguity(members), ambiguity(before)
    if now > then and set(before) < set(members):
        added = series(name for name in members if name not in before)
        return (
            f"Adding {added} **raised** A from {then} to {now}. The agent sees more, "
            f"but now it has to predict the next {added} too."
        )
    return f"{braces(members)} has **A = {now}**: {worst_fork(members)}."


def check(members: Members, nada_path: tuple[Members, ...]) -> Feedback:
    name = braces(members)
    if ambiguity(members):
        return Feedback(False, f"{name} is still ambiguous: {worst_fork(members)}.")
    if spare := [member for member in members if not ambiguity(tuple(other for other in members if other != member))]:
        return Feedback(False, f"{name} has A = 0, but it keeps A = 0 without {spare[-1]}. Go down a step.")
    if len(members) > smallest_size():
        return Feedback(
            False,
            f"A dead end. {name} has A = 0 and nothing to remove, yet a set of {smallest_size()} is enough. "
            "This is why NADA follows several paths, and tries swaps as well.",
        )
    return Feedback(
        True,
        f"No smaller set has A = 0. NADA went {' → '.join(map(braces, nada_path))}. Since A can rise on the way, "
        "it adds the measurable that best explains the forks it already has.",
    )
