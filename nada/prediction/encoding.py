"""Columns as numbers on one scale, so that units, offsets, outliers and the labels of categories do not matter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nada.prediction.constants import LEVELS, NEGLIGIBLE, STRAIGHT
from nada.transitions import Array

HUGE = 1e100
"""Loggers write the largest float for "no value", and its square would overflow."""
SCALE_SAMPLES = 1_000


@dataclass(frozen=True, eq=False)
class Encoded:
    """Some columns as variables: one for a number, and several for a category."""

    values: Array
    owners: Array
    """The column that each variable stands for, in ascending order."""
    discrete: Array
    """Whether each variable's column is a category or takes few values."""

    def __len__(self) -> int:
        return len(self.owners)

    def of(self, columns: Sequence[int] | Array) -> "Encoded":
        """The variables of some columns."""
        chosen = np.flatnonzero((self.owners[:, None] == np.asarray(columns, int)).any(axis=1))
        return Encoded(self.values[chosen], self.owners[chosen], self.discrete[chosen])

    def at(self, samples: Array) -> "Encoded":
        return Encoded(self.values.take(samples, axis=1), self.owners, self.discrete)


def encode(columns: Array, categories: Sequence[bool], noise: Array | float = 0) -> Encoded:
    """Scale each number, and expand each category. Deviations below `noise` are rounding, and a constant becomes 0."""
    scaled, few = scale(columns, noise)
    if not any(categories):
        return Encoded(scaled, np.arange(len(scaled)), few)
    parts = [_indicators(columns[j]) if category else scaled[j : j + 1] for j, category in enumerate(categories)]
    owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return Encoded(np.concatenate(parts), owners, (few | categories)[owners])


def scale(columns: Array, noise: Array | float = 0) -> tuple[Array, Array]:
    """Each column with its bulk in [-1, 1] and its far tails compressed, and whether it takes few values."""
    scaled, few = np.empty(columns.shape, np.float32), np.zeros(len(columns), bool)
    some = np.random.default_rng(0).permutation(columns.shape[1])[:SCALE_SAMPLES]
    for j, (values, rounding) in enumerate(zip(columns, np.broadcast_to(noise, len(columns)), strict=True)):
        centre, unit, few[j] = _spread(values[some], rounding)
        if not unit:
            centre, unit, few[j] = _spread(values, rounding)
        np.multiply(np.clip(values - centre, -1e6 * unit, 1e6 * unit), 1 / (unit or 1), out=scaled[j], casting="unsafe")
    far = np.nonzero(abs(scaled) > STRAIGHT)
    scaled[far] = np.sign(scaled[far]) * (STRAIGHT + np.log1p(abs(scaled[far]) - STRAIGHT))
    return scaled, few


def _spread(values: Array, rounding: float) -> tuple[float, float, bool]:
    """The median, the 90th percentile of the deviations from it, and whether there are few distinct values."""
    ordered = np.sort(values)
    ordered = np.clip(ordered[: np.searchsorted(ordered, np.nan)], -HUGE, HUGE)
    if not len(ordered):
        return 0.0, 0.0, True
    centre = ordered[len(ordered) // 2]
    deviations = np.sort(abs(ordered - centre))
    unit, rounding = deviations[len(ordered) * 9 // 10], max(rounding, 1e-13 * abs(centre))
    if unit <= max(rounding, NEGLIGIBLE * deviations[-1 - len(ordered) // 200]):
        moved = deviations[deviations > max(unit, rounding)]  # Nearly all are equal, so the others set the scale.
        unit = moved[len(moved) // 2] if len(moved) else 0.0
    return centre, unit, int(np.count_nonzero(np.diff(ordered) > rounding)) < min(LEVELS, len(ordered) / 4)


def _indicators(codes: Array) -> Array:
    """One variable for each value of a category or, if it has many, a random pattern of signs for each."""
    known = np.isfinite(codes)
    _, first, coded = np.unique(codes[known], return_index=True, return_inverse=True)
    count = len(first)
    if count > LEVELS:
        patterns = np.random.default_rng(0).choice([-0.5, 0.5], (LEVELS, count))
    else:
        patterns = np.eye(count)[1:] if count == 2 else np.eye(max(count, 1))[:, :count] * (count > 1)
    variables = np.full((len(patterns), len(codes)), np.nan, np.float32)
    variables[:, known] = patterns[:, first.argsort().argsort()[coded]]  # In order of appearance, not of label.
    return variables
