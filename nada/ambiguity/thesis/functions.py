"""The three ambiguity functions Λ.

Each takes outcomes of shape (groups, places, channels), NaN where a place is empty, and gives one value a group.
"""

import numpy as np

from nada.transitions import Array


def different(first: Array, second: Array, theta: Array) -> Array:
    """Eq. 6.1, channel by channel. A gap differs from nothing."""
    return abs(first - second) > theta


def distances(first: Array, second: Array, theta: Array, unit: Array) -> Array:
    """Eq. 7.1, channel by channel and in its `unit`: the distance if it exceeds θ, and else 0.

    As printed, it gives 1 below θ and 0 above. A unit of 0 marks a category, where any distance is 1.
    """
    scaled = np.where(unit > 0, abs(first - second) / np.where(unit > 0, unit, 1), 1)
    return np.where(different(first, second, theta), scaled, 0)


def count(outcomes: Array) -> Array:
    """Eq. 5.1: the number of distinct outcomes, less one."""
    return np.maximum(_distinct(outcomes).sum(axis=1) - 1, 0)


def box(outcomes: Array, theta: Array) -> Array:
    """Eq. 6.2: the most distinct outcomes outside the θ-box around any one. It grows with the size of a group."""
    apart = np.zeros((*outcomes.shape[:2], outcomes.shape[1]), bool)
    for values, limit in zip(np.moveaxis(outcomes, 2, 0), theta, strict=True):
        apart |= different(values[:, :, None], values[:, None], limit)
    return (apart & _distinct(outcomes)[:, None]).sum(axis=2).max(axis=1)


def distance(outcomes: Array, theta: Array, unit: Array) -> Array:
    """Eq. 7.2: the largest distance between two outcomes on any channel."""
    return distances(np.fmax.reduce(outcomes, axis=1), np.fmin.reduce(outcomes, axis=1), theta, unit).max(axis=1)


def _distinct(outcomes: Array) -> Array:
    """Which places hold a whole outcome that no earlier place holds."""
    same = np.tri(outcomes.shape[1], k=-1, dtype=bool)[None]
    for values in np.moveaxis(outcomes, 2, 0):
        same = same & (values[:, :, None] == values[:, None])
    return np.asarray(~same.any(axis=2) & ~np.isnan(outcomes).any(axis=2))
