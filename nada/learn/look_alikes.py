"""Lesson 1: two cells that look alike and end differently (example 3.4.1)."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from nada.explain import braces
from nada.learn.systems import LABYRINTH, MAZE, worst
from nada.learn.words import Feedback, signed
from nada.transitions import Array, Members


class Outcome(NamedTuple):
    """What an agent sees after an action."""

    reward: float
    sight: str

    def __str__(self) -> str:
        return f"gets {signed(self.reward)} and sees {self.sight}"


def _sight(members: Members, values: Array) -> str:
    seen = zip(members, values[LABYRINTH.transitions.indices(members)], strict=True)
    return ", ".join(f"{name} = {value:g}" for name, value in seen) or "nothing"


def sight(members: Members, state: int) -> str:
    return _sight(members, LABYRINTH.transitions.now[state * len(MAZE.actions)])


def outcome(members: Members, state: int, action: int) -> Outcome:
    data, row = LABYRINTH.transitions, state * len(MAZE.actions) + action
    return Outcome(float(data.reward[row]), _sight(members, data.after[row]))


def alike(members: Members, state: int) -> list[int]:
    """The states of this one's abstract state."""
    blocks = LABYRINTH.blocks(members)
    return [int(other) for other in np.flatnonzero(blocks == blocks[state])]


def fork(members: Members, state: int, action: int) -> dict[Outcome, list[int]]:
    """Each outcome of this state's abstract state, with the states that end so."""
    ends = defaultdict(list)
    for other in alike(members, state):
        ends[outcome(members, other, action)].append(other)
    return ends


def worst_fork(members: Members) -> str:
    """Where a set's A comes from."""
    found = worst(LABYRINTH, members)
    if not found.ambiguity:
        return "there is no fork anywhere"
    where = f"{MAZE.actions[found.action]} where the agent sees {sight(members, found.state)}"
    return f"its worst fork, {where}, has {found.ambiguity + 1} outcomes"


def pick(members: Members, picked: tuple[int, ...], state: int) -> tuple[int, ...]:
    """A look-alike of the first cell completes the pair. Any other cell starts a new one."""
    completes = picked and state != picked[0] and state in alike(members, picked[0])
    return (picked[0], state) if completes else (state,)


def hint(members: Members, state: int, action: int) -> str:
    """What to do when one cell is picked."""
    if not worst(LABYRINTH, members).ambiguity:
        return f"With {braces(members)} there is no such pair: it has no ambiguity. Switch a measurable off."
    if len(fork(members, state, action)) > 1:
        return "This abstract state forks. Click an outlined cell that ends differently from ●."
    return "The outlined cells all end alike. Click a cell where this move might go wrong."


def check(members: Members, pair: tuple[int, ...], action: int) -> Feedback:
    (first, second), (one, other) = map(LABYRINTH.name, pair), (outcome(members, state, action) for state in pair)
    if pair[1] not in alike(members, pair[0]):
        return Feedback(False, f"{braces(members)} tells {first} from {second}, so they do not look alike.")
    if one != other:
        return Feedback(
            True,
            f"From {first} the agent {one}. From {second} it {other}. "
            f"{braces(members)} has A = {worst(LABYRINTH, members).ambiguity}: {worst_fork(members)}.",
        )
    if len(fork(members, pair[0], action)) > 1:
        advice = "Another of the outlined cells ends differently."
    else:
        advice = "So do all the outlined cells. Look beside a wall or the goal."
    return Feedback(False, f"From both {first} and {second} the agent {one}. {advice}")
