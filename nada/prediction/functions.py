"""Finding the columns that are functions of one or two others, however sharp, from their neighbours.

A regression is slow to learn a cusp or a jump, such as √|v|, a tangent or a flag. Most derived columns read only one
or two others, and in so few dimensions every sample has close neighbours.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from nada.prediction.constants import FIXED, MISFIT, PERSISTENT, TOLERANCE, TYPICAL
from nada.prediction.residuals import typical
from nada.prediction.sample import Sample
from nada.transitions import Array

SCREENED, NEIGHBOURS, MOST_PAIRED, CELL = 4_096, 128, 28, 48


class Functions:
    """A screen over the single columns and the pairs of a set. Each is screened once, whichever set it is in."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        usable = np.flatnonzero(sample.usable)
        self._screened = usable[:: len(usable) // SCREENED + 1]
        self._table = _bulk(sample.now.values.take(self._screened, axis=1)).T.copy()
        self._variance = np.nan_to_num(self._table).var(axis=0) if len(usable) else 0
        self._ranks: dict[int, Array] = {}
        self._gaps: dict[tuple[int, ...], Array] = {}
        self._fits: dict[tuple[tuple[int, ...], int], tuple[Array, Array]] = {}

    def find(self, columns: Sequence[int], variables: Array, linear: Array) -> dict[int, tuple[int, ...]]:
        """For each variable that one or two of the columns may fix, which ones. Its key is its place in `variables`.

        `linear` is the size of each variable's typical residual under a linear fit.
        """
        pairs = combinations(columns, 2) if len(columns) <= MOST_PAIRED else ()
        subsets = [*((j,) for j in columns), *pairs]
        if not subsets or not len(variables):
            return {}
        gaps = np.array([self._screen(subset)[variables] for subset in subsets])
        gaps[: len(columns)] /= 2  # One column goes before a pair that does no better.
        found = np.flatnonzero(gaps.min(axis=0) ** 2 <= MISFIT * linear**2)
        return {k: subsets[gaps[:, k].argmin()] for k in found.tolist()}

    def confirm(self, subset: tuple[int, ...], variable: int, linear: float) -> Array | None:
        """The held-out residuals of a variable on planes over a grid of these columns, if they show a function.

        Its typical error is far below a linear fit's, and the rest falls as the grid gets finer. That tells a jump
        from a region where the columns leave two values open.
        """
        if (subset, variable) not in self._fits:
            self._fits[subset, variable] = self._planes(subset, variable, CELL)
        left, known = self._fits[subset, variable]
        values = _bulk(self._sample.now.values[variable])
        if known.sum() < TYPICAL * np.count_nonzero(self._sample.usable & (values == values)):
            return None
        unexplained = left @ left / known.sum() / values[known].var()
        if typical(left[None], known[None])[0] ** 2 > FIXED * linear**2 or unexplained > MISFIT:
            return None
        if unexplained <= TOLERANCE**2:
            return left
        coarse = self._planes(subset, variable, CELL * 4 ** len(subset))[0] * known
        return left if left @ left <= PERSISTENT * (coarse @ coarse) else None

    def _planes(self, subset: tuple[int, ...], variable: int, size: int) -> tuple[Array, Array]:
        sample, values = self._sample, _bulk(self._sample.now.values[variable])
        known = sample.usable & (values == values)
        side, cells = max(round((known.sum() / size) ** (1 / len(subset))), 1), np.zeros(len(sample), np.intp)
        axes = [np.ones(len(sample))]
        for j in subset:
            ranks = self._rank(j)
            known, cells = known & (ranks < 1), cells * side + np.minimum(ranks * side, side - 1).astype(np.intp)
            axes.append(np.nan_to_num(sample.now.values[np.searchsorted(sample.now.owners, j)]))
        own, count = 2 * cells + (np.arange(len(sample)) >= sample.split), 2 * side ** len(subset)
        terms = np.array([*axes, np.nan_to_num(values)]) * known
        moments = np.empty((count, len(terms), len(terms)))
        for i, k in zip(*np.triu_indices(len(terms)), strict=True):
            moments[:, i, k] = moments[:, k, i] = np.bincount(own, terms[i] * terms[k], count)
        planes = np.linalg.solve(moments[:, :-1, :-1] + 1e-8 * np.eye(len(axes)), moments[:, :-1, -1:])[..., 0]
        known &= moments[own ^ 1, 0, 0] > 2 * len(axes)
        guess = np.einsum("an,na->n", terms[:-1], planes.take(own ^ 1, axis=0))
        return ((terms[-1] - np.clip(guess, terms[-1].min(), terms[-1].max())) * known).astype(np.float32), known

    def _screen(self, subset: tuple[int, ...]) -> Array:
        """How far each variable typically differs between neighbours, or infinity if the others differ too much."""
        if subset not in self._gaps:
            # Neighbours follow each other along one column, or along the second in strips of the first.
            first, *second = (self._rank(j)[self._screened] for j in subset)
            order = np.argsort(np.floor(first * len(first) ** 0.5) + second[0] if second else first)
            later = self._screened[order] >= self._sample.split
            turns = np.flatnonzero(later[1:] != later[:-1])
            turns = turns[:: len(turns) // NEIGHBOURS + 1]
            self._gaps[subset] = np.full(self._table.shape[1], np.inf)
            if len(turns) >= NEIGHBOURS / 4:
                gaps = np.sort(abs(self._table[order[turns]] - self._table[order[turns + 1]]), axis=0)
                counts = np.count_nonzero(gaps == gaps, axis=0)
                square = np.nansum(gaps * gaps, axis=0) / np.maximum(counts, 1)
                # Neighbours typically agree on a flag whatever they share, so the other pairs break that tie.
                usual = gaps[(TYPICAL * counts).astype(int), np.arange(len(counts))] + FIXED * square
                self._gaps[subset] = np.where(square < self._variance, np.nan_to_num(usual, nan=np.inf), np.inf)
        return self._gaps[subset]

    def _rank(self, column: int) -> Array:
        """Ranks from 0 to below 1, and 1 for a gap. Equal values stay together, in random order."""
        if column not in self._ranks:
            values = self._sample.data.now[:, column].take(self._sample.indices)
            order = np.argsort(values)
            ordered, ranks = values[order], np.empty(len(values))
            ranks[order] = np.maximum.accumulate(np.arange(len(values)) * np.r_[False, ordered[1:] != ordered[:-1]])
            jitter = np.random.default_rng(column).random(len(values)) * 1e-3
            self._ranks[column] = np.where(values == values, (ranks + jitter) / len(values), 1)
        return self._ranks[column]


def _bulk(values: Array) -> Array:
    """Scaled values without their tails, in which a pole would hold all the variance."""
    return np.clip(values, -1.5, 1.5)
