"""Cutting samples into small disjoint groups of neighbours, and taking a plane out of each."""

import numpy as np

from nada.transitions import Array

SAMPLES_PER_SLOPE = 3


class Partition:
    """Groups of look-alike samples, padded to one width."""

    def __init__(self, rows: Array, strata: Array, coordinates: Array, size: int) -> None:
        """`strata` codes what the samples of a group must share. `coordinates` has one row for each axis."""
        largest = round(1.4 * size)
        labels = halve(strata[rows], coordinates.take(rows, axis=1), largest)
        order = np.argsort(labels.astype(np.min_scalar_type(len(rows))), kind="stable")
        sizes = np.bincount(labels)
        starts = (np.cumsum(sizes) - sizes)[sizes > 1]
        self.sizes = np.minimum(sizes[sizes > 1], largest)
        slots = np.arange(self.sizes.max(initial=1))
        self.filled = slots < self.sizes[:, None]
        self.rows = np.where(self.filled, rows.take(order.take(starts[:, None] + slots, mode="clip")), -1)
        self.points = self.gather(coordinates)
        self.local = SAMPLES_PER_SLOPE * len(coordinates) <= size
        """Whether the groups are large enough for a plane. In many dimensions one fits anything."""
        sloped = self.points[..., : len(coordinates) * self.local]
        self._basis = _orthonormal(
            self.filled, sloped * (self.sizes > SAMPLES_PER_SLOPE * sloped.shape[2] / 2)[:, None, None]
        )
        self.freedom = self.sizes - self._basis.any(axis=2).sum(axis=1)

    def gather(self, values: Array) -> Array:
        """Variables as (group, slot, variable), with 0 in the padding."""
        table = np.zeros((values.shape[1] + 1, len(values)), values.dtype)
        table[:-1] = values.T
        return table.take(self.rows, axis=0)

    def residuals(self, values: Array) -> Array:
        """What each group's mean and slopes leave of gathered variables."""
        return values - self._basis.mT @ (self._basis @ values)


def halve(strata: Array, coordinates: Array, largest: int) -> Array:
    """Halve each stratum at the mean of its widest coordinate until no part exceeds `largest`.

    A cut at the mean falls into gaps and never separates equal values.
    """
    length = len(strata)
    # A faint noise splits the samples that tie in everything else.
    points = np.vstack([coordinates, np.arange(length) * 0.618034 % 1 * 1e-5])
    squares, everyone, labels = points**2, np.arange(length), strata
    for _ in range(60):
        sizes = np.bincount(labels)
        split = sizes > largest
        if not split.any():
            break
        sizes = np.maximum(sizes, 1)
        means = np.array([np.bincount(labels, row) for row in points]) / sizes
        widest = (np.array([np.bincount(labels, row) for row in squares]) / sizes - means**2).argmax(axis=0)
        cut = np.where(split, means[widest, np.arange(len(sizes))], np.inf)
        upper = points.take((widest * length).take(labels) + everyone) > cut.take(labels)
        labels = (np.cumsum(split) - split + np.arange(len(sizes))).take(labels) + upper
    return labels


def _orthonormal(filled: Array, points: Array) -> Array:
    """Gram-Schmidt on the constant and the coordinates, in every group at once. A dependent one becomes zero."""
    basis = np.concatenate([filled[:, None, :], points.mT], axis=1, dtype=np.float32)
    for j in range(basis.shape[1]):
        vector, earlier = basis[:, j : j + 1], basis[:, :j]
        for _ in range(2 if j else 0):  # Twice, since single precision loses orthogonality in narrow groups.
            vector -= (vector @ earlier.mT) @ earlier
        norm = np.sqrt(vector @ vector.mT)
        vector *= (norm > 1e-4) / np.maximum(norm, 1e-4)
    return basis
