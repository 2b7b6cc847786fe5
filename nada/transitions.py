"""Samples, in the form that simulators and logs hand to the estimators."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nada.advice import Advice
from nada.errors import NadaError
from nada.words import listing

Array: TypeAlias = NDArray[Any]
Members: TypeAlias = tuple[str, ...]
"""A set of measurables, by name and in column order."""

TERMINATED = "episode end"
"""The name of the outcome that says whether the episode terminated."""


@dataclass(frozen=True)
class Column:
    """A named quantity or, if it has labels, a category whose values 0, 1, ... index them."""

    name: str
    labels: tuple[str, ...] | None = None

    def read(self, value: float) -> float | str | None:
        """A stored value as its user wrote it, or None for a gap."""
        if not np.isfinite(value):
            return None
        return float(value) if self.labels is None else self.labels[int(value)]


def written(column: Column, values: Array) -> Any:
    """Stored values as a DataFrame's column: labels for a category, and integers where all are whole."""
    import pandas as pd

    if column.labels is not None:
        return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), list(column.labels))
    return values.astype(int) if (abs(values) < 2**53).all() and not (values % 1).any() else values


@dataclass(frozen=True, eq=False)
class Transitions:
    """Samples of (measurables, action, next measurables, reward), in time order within each episode.

    Every value is a float, and NaN is a gap. A sample with no successor has NaN throughout `after`, and still
    gives its reward and its flag.
    """

    measurables: tuple[Column, ...]
    now: Array
    """Shape (samples, measurables)."""
    after: Array
    """The same measurables one step later."""
    action_columns: tuple[Column, ...]
    actions: Array
    """Shape (samples, action columns). There may be none."""
    target: Column
    """What to predict. If it names a measurable, that one is always kept and `reward` is its next value."""
    reward: Array
    previous: Array
    """The index of the sample that led to this one, or -1 at the start of an episode."""
    rows: Array
    """Each sample's row number, as its user would find it in the source."""
    terminated: Array | None = None
    """1 where the episode terminated and 0 elsewhere, if termination is an outcome."""
    keep: Members = ()
    """Measurables that the user wants in every set."""
    notes: tuple[Advice, ...] = ()
    """What a user should know about how the samples were read."""

    def __len__(self) -> int:
        return len(self.reward)

    @cached_property
    def names(self) -> Members:
        return tuple(column.name for column in self.measurables)

    @cached_property
    def kept(self) -> Members:
        """The measurables that every set holds."""
        return tuple(name for name in self.names if name in self.keep or name == self.target.name)

    def indices(self, names: Iterable[str]) -> list[int]:
        """The column of each name."""
        return [self.names.index(name) for name in names]

    def members(self, names: Iterable[str]) -> Members:
        """These names as a set in column order, refusing any that is not a measurable."""
        wanted = set(names)
        if unknown := sorted(wanted.difference(self.names), key=str):
            raise NadaError(f"{unknown[0]!r} is not a measurable. Choose from {listing(self.names)}.")
        return tuple(name for name in self.names if name in wanted)

    def outcome_names(self, members: Members) -> Members:
        """What a set has to predict: the target, the episode's end if that counts, and its own members."""
        ending = () if self.terminated is None else (TERMINATED,)
        return tuple(dict.fromkeys((self.target.name, *ending, *members)))

    def outcome(self, name: str) -> tuple[Column, Array]:
        """One of `outcome_names`, with its value after each sample."""
        if name in self.names:
            j = self.names.index(name)
            return self.measurables[j], self.after[:, j]
        if name == TERMINATED and self.terminated is not None:
            return Column(TERMINATED, ("no", "yes")), self.terminated
        return self.target, self.reward

    def to_frame(self) -> Any:
        """The plainest log, as a DataFrame: episode, measurables, action, reward and each `next_` measurable."""
        import pandas as pd

        table = {"episode": np.cumsum(self.previous < 0) - 1}
        for prefix, columns, values in (
            ("", self.measurables, self.now),
            ("", self.action_columns, self.actions),
            ("", () if self.target.name in self.names else (self.target,), self.reward[:, None]),
            ("next_", self.measurables, self.after),
        ):
            table |= {prefix + column.name: written(column, values[:, j]) for j, column in enumerate(columns)}
        return pd.DataFrame(table | ({} if self.terminated is None else {"terminated": self.terminated > 0}))
