"""Lesson 2: partition refinement, beside the partition that a set of measurables gives."""

from collections import defaultdict
from typing import TypeAlias

from nada.learn.systems import RING, System
from nada.learn.words import Feedback, signed
from nada.theory.bisimulation import block_count, is_bisimulation, is_finer, odds
from nada.transitions import Array
from nada.words import many

Arrows: TypeAlias = dict[tuple[int, int], list[tuple[float, int]]]
"""From (block, action) to each (reward, next block)."""

_LETTERS = "PQRSTUVW"
ASKED = 0
"""The state whose twin the question asks for."""


def letter(block: int) -> str:
    """P, Q, ... W, P1, Q1, ... These do not start at A, which is the ambiguity."""
    lap, place = divmod(block, len(_LETTERS))
    return f"{_LETTERS[place]}{lap or ''}"


def arrows(system: System, blocks: Array) -> Arrows:
    """What each action does in each block of a deterministic system. More than one outcome is a fork."""
    found = defaultdict(set)
    for block, state in zip(blocks.tolist(), odds(system.model, blocks), strict=True):
        for action, [(outcome, _)] in enumerate(state):
            found[block, action].add(outcome)
    return {origin: sorted(outcomes) for origin, outcomes in found.items()}


def describe(system: System, blocks: Array) -> str:
    """How a partition stands to the coarsest bisimulation."""
    coarsest, size = system.game.rounds[-1], many(block_count(blocks), "block")
    if is_bisimulation(system.model, blocks):
        if not is_finer(coarsest, blocks):
            return f"{size} and no fork: **a bisimulation**, though {block_count(coarsest)} blocks would do."
        merged = f"{len(blocks)} states fold into {block_count(blocks)}"
        saving = merged if block_count(blocks) < len(blocks) else "No two states here behave alike"
        return f"{size} and no fork: **the coarsest bisimulation**. {saving}."
    (block, action), results = next(item for item in arrows(system, blocks).items() if len(item[1]) > 1)
    (reward, after), (other_reward, other_after) = results[:2]
    if reward != other_reward:
        what = f"pays {signed(reward)} or {signed(other_reward)}"
    else:
        what = f"leads to {letter(after)} or to {letter(other_after)}"
    fork = f"{system.environment.actions[action]} from block {letter(block)} {what}"
    return f"{size}, **not a bisimulation**: {fork}."


def check(state: int) -> Feedback:
    """Whether this room of the ring behaves like the one asked about."""
    pair = (ASKED, state)
    first, second = map(RING.name, pair)
    win = RING.game.shortest_win(pair)
    if win is None:
        return Feedback(
            True,
            f"No round ever parts {first} and {second}: they are **bisimilar**. An agent loses nothing by "
            "confusing them. Measurables have A = 0 just when their blocks are a bisimulation.",
        )
    actions = ", ".join(RING.environment.actions[turn.action] for turn in win)
    one, other = map(signed, win[-1].rewards)
    return Feedback(
        False, f"Round {len(win)} parts them: play {actions}, and {first} gets {one} but {second} gets {other}."
    )
