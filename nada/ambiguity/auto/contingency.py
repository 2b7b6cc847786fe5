"""Counting outcomes within exact groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nada.codes import codes, refine, representatives
from nada.transitions import Array


@dataclass(frozen=True, eq=False)
class Tally:
    """Weighted rows, each with the code of its group and of its outcome."""

    groups: Array
    outcomes: Array
    weights: Array

    @cached_property
    def branches(self) -> Array:
        """The code of each row's (group, outcome)."""
        return refine(self.groups, self.outcomes)

    @cached_property
    def branch_groups(self) -> Array:
        return self.groups[representatives(self.branches)]

    @cached_property
    def branch_sizes(self) -> Array:
        return np.bincount(self.branches, self.weights)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.groups, self.weights)

    @cached_property
    def variety(self) -> Array:
        """How many different outcomes each group holds."""
        return np.bincount(self.branch_groups)

    @cached_property
    def disagreement(self) -> Array:
        """In each group, the chance that two samples end differently."""
        pairs = self.sizes**2 - np.bincount(self.branch_groups, self.branch_sizes**2)
        return pairs / np.maximum(self.sizes * (self.sizes - 1), 1)

    @property
    def repeats(self) -> float:
        """How many samples follow another in their group."""
        return float(self.sizes.sum() - np.count_nonzero(self.sizes))

    @property
    def ambiguity(self) -> float:
        """The chance that a sample and one of its look-alikes end differently."""
        return float(self.disagreement @ np.maximum(self.sizes - 1, 0) / max(self.repeats, 1))

    @property
    def dissent(self) -> float:
        """How many samples end otherwise than is usual in their group."""
        usual = np.zeros(len(self.sizes))
        np.maximum.at(usual, self.branch_groups, self.branch_sizes)
        return float((self.sizes - usual).sum())

    def mixed_rows(self, most: int) -> Array:
        """Rows of the groups that hold several outcomes. Past `most`, a fixed draw that favours rare outcomes."""
        rows = np.flatnonzero(self.variety[self.groups] > 1)
        if len(rows) <= most:
            return rows
        share = self.branch_sizes[self.branches[rows]] / self.sizes[self.groups[rows]]
        lots = np.random.default_rng(0).random(len(rows)) * share
        return rows[np.argpartition(lots, most)[:most]]

    def take(self, rows: Array) -> "Tally":
        return Tally(codes(self.groups[rows]), self.outcomes[rows], self.weights[rows])

    def association(self, splits: Array) -> tuple[Array, Array, Array]:
        """Test whether each coded row of `splits` changes the outcome within groups.

        Returns the share of the outcome's entropy that each removes, the same less what chance would remove, and
        the evidence. That is the smaller of G and Pearson's statistic: in sparse tables G runs high on average
        and Pearson's has a heavy tail.
        """
        count, length = splits.shape
        owner = np.repeat(np.arange(count), length)
        row = np.tile(np.arange(length), count)
        parts = refine(owner * len(self.sizes) + self.groups[row], splits.ravel())
        finer = Tally(parts, self.outcomes[row], self.weights[row])

        first = representatives(finer.branches)
        group, branch = self.groups[row[first]], self.branches[row[first]]
        ratio = finer.branch_sizes / finer.sizes[finer.branch_groups] * self.sizes[group] / self.branch_sizes[branch]
        g = 2 * np.bincount(owner[first], finer.branch_sizes * np.log(ratio), count)
        pearson = np.bincount(owner[first], finer.branch_sizes * (ratio - 1) * (1 - 1 / self.sizes[group]), count)

        first = representatives(parts)
        spare = self.variety - 1
        freedom = np.bincount(owner[first], spare[self.groups[row[first]]], count) - spare.sum()
        entropy = 2 * self.branch_sizes @ np.log(self.sizes[self.branch_groups] / self.branch_sizes)
        return g / entropy, np.maximum(g - freedom, 0) / entropy, from_chi_square(np.minimum(g, pearson), freedom)


def from_chi_square(statistic: Array, freedom: Array) -> Array:
    """A z-score, by Wilson and Hilferty's cube-root transform. With no degree of freedom there is no evidence."""
    spread = 2 / (9 * np.maximum(freedom, 1))
    deviations = (np.cbrt(statistic / np.maximum(freedom, 1)) - 1 + spread) / np.sqrt(spread)
    return np.where(freedom > 0, deviations, 0)
