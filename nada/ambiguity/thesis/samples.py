"""Samples in the shape that groups need, and what a source of them has to offer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from nada.transitions import TERMINATED, Array, Members, Transitions


@dataclass(frozen=True, eq=False)
class Samples:
    """An array of samples. Groups have shape (groups, places): place 0 is the centre, and an empty place is NaN."""

    before: Array
    """Along the last axis, the measurables and then the action columns."""
    after: Array
    """Along the last axis, the next measurables, the reward and whether the episode terminated."""
    index: Array
    """Where each sample lies in the transitions, or -1 if it was made on demand or the place is empty."""

    @classmethod
    def of(cls, data: Transitions, index: Array | None = None) -> "Samples":
        """These samples of the transitions or, with no index, all of them as made on demand."""
        rows = slice(None) if index is None else index
        ended = np.zeros(len(data)) if data.terminated is None else data.terminated
        after = np.c_[data.after[rows], data.reward[rows], ended[rows]]
        return cls(np.c_[data.now[rows], data.actions[rows]], after, np.full(len(data), -1) if index is None else index)

    @classmethod
    def joined(cls, parts: Sequence["Samples"]) -> "Samples":
        return cls(*map(np.concatenate, zip(*((part.before, part.after, part.index) for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, key: Any) -> "Samples":
        return Samples(self.before[key], self.after[key], self.index[key])

    def __setitem__(self, key: Any, other: "Samples") -> None:
        self.before[key], self.after[key], self.index[key] = other.before, other.after, other.index

    @property
    def width(self) -> int:
        """The number of measurables."""
        return self.after.shape[-1] - 2

    @property
    def present(self) -> Array:
        """Which places hold a sample."""
        return ~np.isnan(self.after[..., -1])

    def only(self, keep: Array) -> "Samples":
        """A copy with the other places emptied."""
        before, after = (np.where(keep[..., None], part, np.nan) for part in (self.before, self.after))
        return Samples(before, after, np.where(keep, self.index, -1))

    def as_centres(self, places: int) -> "Samples":
        """One group for each sample, with its other places empty."""
        return self[:, None].only(np.arange(places) == 0)

    def outcomes(self, channels: Array) -> Array:
        """The reward, the flag and each member's change.

        Comparing changes takes the width of the ε-box out of the outcome. Without that, even a measurable that never
        moves would look ambiguous under eq. 6.4. Where ε is 0 it makes no difference.
        """
        moves = channels < self.width
        values = self.after[..., channels]
        values[..., moves] -= self.before[..., channels[moves]]
        return values

    def alone(self, like: Transitions, first: int) -> Transitions:
        """These samples with another's columns, each as an episode of its own, in the rows after `first`."""
        count = len(like.names)
        return replace(
            like,
            now=self.before[:, :count],
            actions=self.before[:, count:],
            after=self.after[:, :count],
            reward=self.after[:, count],
            previous=np.full(len(self), -1),
            rows=first + 1 + np.arange(len(self)),
        )

    def appended_to(self, data: Transitions) -> Transitions:
        """A simulator's transitions, followed by these samples."""
        more, parts = self.alone(data, len(data)), ("now", "actions", "after", "reward", "previous", "rows")
        return replace(data, **{part: np.r_[getattr(data, part), getattr(more, part)] for part in parts})


class Sampler(Protocol):
    """A source of samples. It gives away measurables alone, never the states behind them."""

    toll: int
    """What looking for one group costs, as a number of samples. It keeps a run within its budget."""

    def draw(self, count: int, rng: np.random.Generator, every_action: bool = False) -> Samples:
        """Samples from random states. A simulator can try every action in each."""

    def fill(self, groups: Samples, columns: Array, epsilon: Array, rng: np.random.Generator) -> None:
        """Put look-alikes in the empty places, as far as they can be had (eq. 5.3).

        A look-alike shares the centre's action, and is within ε of it on that group's row of `columns`.
        """


def channels_of(data: Transitions, members: Members) -> Array:
    """The column of `Samples.after` for each of `data.outcome_names`."""
    count = len(data.names)
    special = {data.target.name: count} if data.terminated is None else {data.target.name: count, TERMINATED: count + 1}
    column = special | {name: j for j, name in enumerate(data.names)}
    return np.array([column[name] for name in data.outcome_names(members)])
