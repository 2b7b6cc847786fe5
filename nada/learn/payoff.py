"""Lesson 8: how fast Q-learning learns with too few measurables, with NADA's set, and with too many."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nada.learn.q_learning import q_learning
from nada.learn.systems import LABYRINTH, nada_result
from nada.learn.words import Feedback
from nada.theory.bisimulation import block_count
from nada.transitions import Array, Members

MOVES, WINDOW, RUNS = 24_000, 1_000, 3
MIDDLES = np.arange(WINDOW // 2, MOVES, WINDOW)
LAST = 5
"""The windows over which an agent's final pace is taken."""
MOST_COINS = 5
TOO_FEW: tuple[Members, ...] = (("x",), ("s",), ("d", "m"), ("x", "d"))
GOOD = 0.75
"""An agent has learnt the maze when it reaches this share of the pace at which NADA's agent ends."""
GROWTHS = {1.0: "Nothing", 1.2: "Adds a fifth", 2.0: "About doubles it"}
"""What one more coin might do to the time that learning takes."""


@dataclass(frozen=True, eq=False)
class Curve:
    rows: int
    """The size of the agent's table."""
    goals: Array
    """Goals reached in each window of moves: shape (runs, windows)."""


def curve(members: Members, coins: int = 0) -> Curve:
    return _curve(tuple(LABYRINTH.blocks(members).tolist()), coins)


@cache  # By partition, which many sets share. Bounded by 32 sets and MOST_COINS.
def _curve(blocks: tuple[int, ...], coins: int) -> Curve:
    seen = np.array(blocks)
    ended = np.array([q_learning(LABYRINTH.model, seen, coins, MOVES, seed)[0] for seed in range(RUNS)])
    return Curve(block_count(seen) << coins, ended.reshape(RUNS, -1, WINDOW).sum(axis=2))


def time_to_learn(learner: Curve) -> int | None:
    """The moves, to the nearest hundred, until the curve first crosses a good pace. None if it never does."""
    good = GOOD * curve(tuple(nada_result().selected)).goals[:, -LAST:].mean()
    pace = learner.goals.mean(axis=0)
    if not (pace >= good).any():
        return None
    crossing = slice((pace >= good).argmax() - 1, (pace >= good).argmax() + 1)
    return int(round(np.interp(good, pace[crossing], MIDDLES[crossing]), -2))


def describe(few: Curve, right: Curve, many: Curve) -> str:
    def time(learner: Curve) -> str:
        moves = time_to_learn(learner)
        return f"{moves:,}" if moves else f"over {MOVES:,}"

    share = few.goals[:, -LAST:].mean() / right.goals[:, -LAST:].mean()
    return (
        f"NADA's set learns in **{time(right)} moves**, and everything in **{time(many)}**. "
        f"Too little ends at **{share:.0%}** of NADA's pace."
    )


def check(growth: float) -> Feedback:
    learners = [curve(LABYRINTH.environment.measurables, coins) for coins in range(3)]
    times = [time_to_learn(learner) or MOVES for learner in learners]
    measured = np.sqrt(times[2] / times[0])
    facts = "With 0, 1 and 2 coins learning takes {:,}, {:,} and {:,} moves.".format(*times)
    if growth != min(GROWTHS, key=lambda guess: abs(np.log(guess / measured))):
        return Feedback(False, f"{facts} Move the slider, and watch the number of rows.")
    rows = "{}, {} and {}".format(*(learner.rows for learner in learners))
    return Feedback(
        True,
        f"{facts} The table has {rows} rows, and each is learnt separately. NADA's set is the cure for both faults: "
        "enough to predict, and nothing more.",
    )
