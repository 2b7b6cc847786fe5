"""The bisimulation game on a deterministic model.

The attacker plays one action in two states at once, again and again, and wins when the rewards differ or only
one episode ends. Two states part in round k of partition refinement exactly when the shortest win takes k moves.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from nada.environments.base import Model
from nada.theory.bisimulation import DIGITS, refinements
from nada.transitions import Array

Pair: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Turn:
    """One action, played in both states."""

    action: int
    rewards: tuple[float, float]
    after: Pair
    needed: int | None
    """The length of the shortest win before this move, or None if there was none."""
    left: int | None
    """The same after it. 0 means that this move won."""

    @property
    def wasted(self) -> bool:
        """Whether a win existed and this move is not the start of a shortest one."""
        return self.needed is not None and self.left != self.needed - 1


@dataclass(frozen=True, eq=False)
class Game:
    """States are indices into the model's. `len(model.states)` is an episode that has ended."""

    model: Model

    def __post_init__(self) -> None:
        if self.model.successors.shape[2] != 1:
            raise ValueError("The game needs a deterministic model.")

    @cached_property
    def rounds(self) -> list[Array]:
        return refinements(self.model)

    def distance(self, pair: Pair) -> int | None:
        """The length of the shortest win, or None if the states are bisimilar."""
        return next((k for k, blocks in enumerate(self.rounds) if blocks[pair[0]] != blocks[pair[1]]), None)

    def turn(self, pair: Pair, action: int) -> Turn:
        first, second = self.model.successors[pair, action, 0].tolist()
        paid, other = self.model.rewards[pair, action, 0].round(DIGITS).tolist()
        ended = (first, second).count(len(self.model.states))
        left = 0 if paid != other or ended == 1 else None if ended else self.distance((first, second))
        return Turn(action, (paid, other), (first, second), self.distance(pair), left)

    def play(self, pair: Pair, actions: Iterable[int]) -> list[Turn]:
        """The turns of these actions, up to a win or the end of both episodes."""
        turns = []
        for action in actions:
            turns.append(turn := self.turn(pair, action))
            pair = turn.after
            if turn.left == 0 or len(self.model.states) in pair:
                break
        return turns

    def shortest_win(self, pair: Pair) -> list[Turn] | None:
        """A shortest winning sequence, or None if the states are bisimilar."""
        if self.distance(pair) is None:
            return None
        turns: list[Turn] = []
        while not turns or turns[-1].left:
            choices = (self.turn(pair, action) for action in range(self.model.successors.shape[1]))
            turns.append(next(turn for turn in choices if not turn.wasted))
            pair = turns[-1].after
        return turns

    def safe_pairs(self, pair: Pair) -> list[Pair]:
        """Every pair that play can reach from a bisimilar one. No action wins in any, which proves that none can."""
        reached = [pair]
        for current in reached:
            for action in range(self.model.successors.shape[1]):
                after = self.turn(current, action).after
                if after not in reached and len(self.model.states) not in after:
                    reached.append(after)
        return reached
