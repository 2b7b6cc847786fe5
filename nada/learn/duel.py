"""Lesson 3: what the bisimulation game says to its player."""

from nada.learn.systems import System
from nada.learn.words import Feedback, signed
from nada.theory.game import Pair, Turn
from nada.words import many, series


def _actions(system: System, turns: list[Turn]) -> str:
    return ", ".join(system.environment.actions[turn.action] for turn in turns)


def comment(system: System, turns: list[Turn]) -> Feedback:
    """On the last move of a game. It is right unless it was wasted."""
    turn, best = turns[-1], turns[0].needed
    action, (one, other) = system.environment.actions[turn.action], map(signed, turn.rewards)
    if turn.left == 0:
        length = "No win is shorter" if len(turns) == best else f"It can be done in {best}"
        return Feedback(
            True,
            f"You won in {many(len(turns), 'move')}: {action} paid {one} and {other}. {length}. "
            f"Refinement (lesson 2) parts these states in round {best}: one round for each move of the shortest win.",
        )
    if not turn.wasted:
        outlook = "Is there any way to win?" if turn.left is None else f"A win is {many(turn.left, 'move')} away."
        return Feedback(True, f"{action} paid {one} in both. {outlook}")
    outlook = "now there is none" if turn.left is None else f"it is {turn.left} away now"
    return Feedback(False, f"{action} wasted a step. A win was {many(turn.needed or 0, 'move')} away, and {outlook}.")


def reveal(system: System, pair: Pair) -> str:
    """The shortest win, or why there is none."""
    if win := system.game.shortest_win(pair):
        one, other = map(signed, win[-1].rewards)
        return f"The shortest win is {_actions(system, win)}. Its last move pays {one} and {other}."
    safe = sorted({tuple(sorted(states)) for states in system.game.safe_pairs(pair)})
    listed = series(" & ".join(f"{system.model.states[state, 0]:g}" for state in states) for states in safe)
    return (
        f"Whatever you play, the two stay in one of the pairs {listed}. In each pair every action pays the same, "
        "so no win exists: the states are **bisimilar**."
    )


def check_claim(system: System, pair: Pair) -> Feedback:
    """On the claim that no win exists."""
    if (length := system.game.distance(pair)) is None:
        return Feedback(True, reveal(system, pair))
    first, second = map(system.name, pair)
    return Feedback(False, f"From {first} and {second} there is a win in {many(length, 'move')}. Keep attacking.")
