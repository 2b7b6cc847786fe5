"""Bringing every column to one scale, so that units, offsets and outliers do not matter."""

from dataclasses import dataclass

import numpy as np

from nada.transitions import Array

SCALE_ROWS = 1_500
STRAIGHT = 2.0
"""Up to this many times the 90th percentile of its deviation, a column is left linear. Beyond, it is logarithmic."""
FEW_LEVELS = 12


@dataclass(frozen=True)
class Scaled:
    """A column in single precision, with its bulk in about [-1, 1]."""

    values: Array
    discrete: bool
    """Whether it is a category or takes few values."""


def scale(values: Array, category: bool = False) -> Scaled:
    """Scale a column whose rows are shuffled. Gaps stay gaps, and a constant becomes zero."""
    if category:
        return Scaled(_spread_out(values), True)
    head = np.sort(values[:SCALE_ROWS])
    head = head[np.isfinite(head)]
    if len(head) < 100 or head[0] == head[-1]:
        head = np.sort(values[np.isfinite(values)])
    if not len(head) or head[-1] - head[0] <= 1e-13 * abs(head[0]):
        return Scaled((0 * values).astype(np.float32), True)
    centre = head[len(head) // 2]
    deviations = np.sort(abs(head - centre))
    unit = deviations[int(0.9 * (len(head) - 1))]
    if unit <= 1e-9 * deviations[-1 - len(head) // 200]:  # Nearly all are equal: the rare others set the scale.
        unit = np.median(deviations[deviations > unit])
    scaled = (values - centre) / unit
    far = np.flatnonzero(abs(scaled) > STRAIGHT)
    scaled[far] = np.sign(scaled[far]) * (STRAIGHT + np.log1p(np.minimum(abs(scaled[far]) - STRAIGHT, 1e3)))
    return Scaled(scaled.astype(np.float32), int(np.count_nonzero(np.diff(head))) < min(FEW_LEVELS, len(head) / 8))


def bends(values: Array) -> tuple[Array, Array]:
    """An even and an odd curve of scaled values, for effects that a straight line misses. Both keep 0 at 0."""
    bounded = np.clip(values, -1.2, 1.2)
    square = bounded * bounded
    return square, (square - np.float32(0.75)) * bounded


def table(columns: list[Array], length: int) -> Array:
    """Columns side by side, above the row of zeros that padding points to."""
    stacked = np.zeros((len(columns), length + 1), np.float32)
    for row, column in zip(stacked, columns, strict=True):
        row[:length] = column
    return np.ascontiguousarray(stacked.T)


def _spread_out(values: Array) -> Array:
    """Categories at even spaces on [-1, 1], in order of appearance, so that their labels do not matter."""
    known = np.isfinite(values)
    _, first, coded = np.unique(values[known], return_index=True, return_inverse=True)
    spread = np.full(len(values), np.nan, np.float32)
    spread[known] = np.linspace(-1, 1, len(first))[first.argsort().argsort()][coded] if len(first) > 1 else 0
    return spread
