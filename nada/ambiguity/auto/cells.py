"""Cutting samples into small disjoint groups of neighbours, and removing the smooth trend within them."""

from itertools import combinations, pairwise

import numpy as np

from nada.transitions import Array

KNOTS = (-0.55, 0.0, 0.55)
ROWS_PER_TERM = 8
MOST_PRODUCTS = 120


def partition(strata: Array, coordinates: Array, largest: int) -> Array:
    """Halve each stratum at the mean of its widest coordinate until no cell exceeds `largest`.

    `coordinates` has one row a coordinate. A cut at the mean falls into gaps and never separates equal values.
    Cells are numbered in the order of their strata.
    """
    length = len(strata)
    # Samples come shuffled, so a faint ramp splits those that tie in everything else at random.
    points = np.vstack([coordinates, np.linspace(0, 1e-5, length)])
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


class Cells:
    """Groups of look-alike rows, padded to one width, with a regression on the set's coordinates.

    The regression has a constant and a slope for each group, and curvature that all groups of an action share.
    Tables must end in a row of zeros, which the padding points to.
    """

    def __init__(self, rows: Array, actions: Array, strata: Array, coordinates: Array, size: int) -> None:
        """`actions` and `strata` hold codes for `rows`; `coordinates` is a table."""
        dimensions = coordinates.shape[1]
        self.exact = not dimensions
        """Whether look-alikes match exactly, so that there is no misfit."""
        largest = round(1.3 * size) + dimensions
        labels = partition(strata, coordinates.take(rows, axis=0).T, largest)
        order = np.argsort(labels.astype(np.min_scalar_type(len(rows))), kind="stable")
        sizes = np.bincount(labels)
        starts = (np.cumsum(sizes) - sizes)[sizes > 2]
        self.sizes = np.minimum(sizes[sizes > 2], largest)
        slots = np.arange(self.sizes.max(initial=1))
        self.filled = slots < self.sizes[:, None]
        self.rows = np.where(self.filled, rows[order.take(starts[:, None] + slots, mode="clip")], -1)
        self.points = self.gather(coordinates)
        self._basis = _orthonormal(self.filled, self.points)
        self.freedom = self.sizes - self._basis.any(axis=2).sum(axis=1)
        self._ones = np.ones((1, len(slots)), np.float32)
        self._curves = self._curvature(actions[order[starts]]) if dimensions else []

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.rows, self.points, self._basis, *(curve[1] for curve in self._curves)))

    def gather(self, table: Array) -> Array:
        """A table's values as (group, slot, column)."""
        return table.take(self.rows, axis=0)

    def total(self, values: Array) -> Array:
        """Sums over each group."""
        return (self._ones @ values)[:, 0]

    def straighten(self, values: Array) -> tuple[Array, Array]:
        """What each group's constant and slopes leave of the values, and the sum of squares that the slopes took."""
        weights = self._basis @ values
        left = self._basis.transpose(0, 2, 1) @ weights
        np.subtract(values, left, out=left)
        return left, np.einsum("gjm,gjm->gm", weights[:, 1:], weights[:, 1:])

    def residuals(self, values: Array) -> tuple[Array, Array, Array]:
        """What the whole regression leaves, its sum of squares in each group, and that about the group's mean."""
        left, sloped = self.straighten(values)
        squares = _dot(left, left)
        spread = squares + sloped
        if self._curves:
            bent = np.zeros_like(left)
            for groups, terms, inverse in self._curves:
                flat = left[groups].reshape(len(terms), -1)
                np.matmul(terms, inverse @ (terms.T @ flat), out=bent[groups].reshape(flat.shape))
            # A jump in one place must not spoil groups that were straight: each keeps the better of the two fits.
            bent *= (_dot(bent, bent) < 2 * _dot(bent, left)).astype(np.float32)[:, None, :]
            left -= bent
            squares = _dot(left, left)
        return left, squares, spread

    def _curvature(self, actions: Array) -> list[tuple[slice, Array, Array]]:
        """For each action: its groups, the curved terms less their straight part, and their inverse Gram matrix."""
        axes = np.ascontiguousarray(self.points.transpose(2, 0, 1))
        pairs = list(combinations(range(len(axes)), 2))[:MOST_PRODUCTS]
        terms = [axes * axes, axes * axes * axes, *(abs(axes - knot) - np.float32(abs(knot)) for knot in KNOTS)]
        stacked = np.concatenate([*terms, *(axes[None, i] * axes[None, j] for i, j in pairs)])
        curved = self.straighten(stacked.transpose(1, 2, 0))[0]
        count, freedom = len(stacked), self.freedom.sum()
        edges = [0, *(np.flatnonzero(np.diff(actions)) + 1), len(self)]
        if freedom < ROWS_PER_TERM * count * (len(edges) - 1):
            edges = [0, len(self)]
        curves = []
        for start, stop in pairwise(edges):
            if self.freedom[start:stop].sum() >= ROWS_PER_TERM * count / 2:
                flat = curved[start:stop].reshape(-1, count)
                gram = (flat.T @ flat).astype(float)
                gram += np.diag(1e-5 * gram.diagonal() + 1e-9 * len(flat))
                curves.append((slice(start, stop), flat, np.linalg.inv(gram).astype(np.float32)))
        return curves


def _dot(first: Array, second: Array) -> Array:
    return np.einsum("gsm,gsm->gm", first, second)


def _orthonormal(filled: Array, points: Array) -> Array:
    """Gram-Schmidt on the constant and the coordinates, in every group at once. A dependent one becomes zero."""
    basis = np.concatenate([filled[:, None, :], points.transpose(0, 2, 1)], axis=1, dtype=np.float32)
    for j in range(basis.shape[1]):
        vector, earlier = basis[:, j : j + 1], basis[:, :j]
        for _ in range(2 if j else 0):  # Twice, since single precision loses orthogonality in narrow groups.
            vector -= (vector @ earlier.transpose(0, 2, 1)) @ earlier
        norm = np.sqrt(vector @ vector.transpose(0, 2, 1))
        vector *= (norm > 1e-4) / np.maximum(norm, 1e-4)
    return basis
