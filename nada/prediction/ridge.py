"""Cross-fitted ridge regression: fitted on each half of the samples, and applied to the other."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from nada.transitions import Array

PENALTIES = np.array([1e-7, 1e-4, 1e-2, 1e6])
MOST_TERMS = 400
NO_GAPS = np.zeros(0, int)


class Ridge:
    """Each variable gets the penalty with the least held-out error."""

    def __init__(self, bases: Sequence[Array], split: int, unpenalised: int = 0) -> None:
        """`bases` holds the terms, on all samples, for fitting on each half. The first few bear no penalty."""
        self._bases, self._split, self._halves = bases, split, (slice(split), slice(split, None))
        penalties = np.where(np.arange(len(bases[0])) < unpenalised, PENALTIES[0], PENALTIES[:, None])
        self._penalties = max(bases[0].shape[1] / 2, 1) * penalties[:, None, None, :] * np.eye(len(bases[0]))
        self._grams = self._each(lambda basis, half: _gram(basis[:, self._halves[half]]))

    def residuals(self, values: Array, gaps: Array = NO_GAPS, held_out: bool = True) -> Array:
        """What the other half's fit leaves of each sample, or else its own. `values` must be 0 at the `gaps`."""
        left, halves = np.empty_like(values), self._halves[:: -1 if held_out else 1]
        for basis, weights, half in zip(self._bases, self._weights(values, gaps), halves, strict=True):
            np.subtract(values[:, half], weights @ basis[:, half], out=left[:, half])
        left[:, gaps] = 0
        return left

    def with_gaps(self, values: Array, known: Array, usable: Array, held_out: bool = True) -> Array:
        """The same for variables that are `known` at only some of the `usable` samples. The terms are 0 at the rest."""
        values = values if known.all() else np.where(known, values, np.float32(0))
        left = np.empty_like(values)
        for rows, gaps in by_gaps(known, usable):
            left[rows] = self.residuals(values[rows], gaps, held_out)
        return left

    def _weights(self, values: Array, gaps: Array) -> Array:
        """As (half that was fitted, variable, term)."""
        cross = self._each(lambda basis, half: basis[:, self._halves[half]] @ values[:, self._halves[half]].T)
        grams = self._grams
        if len(gaps):
            grams = grams - self._each(lambda basis, half: _gram(basis[:, gaps[(gaps >= self._split) == half]]))
        own, other = ([0, 1], [0, 1]), ([0, 1], [1, 0])
        fits = np.linalg.solve(grams[own] + self._penalties, cross[own])
        errors = ((grams[other] @ fits - 2 * cross[other]) * fits).sum(axis=(1, 2))
        return fits[errors.argmin(axis=0), :, :, np.arange(len(values))].transpose(1, 0, 2).astype(np.float32)

    def _each(self, product: Callable[[Array, int], Array]) -> Array:
        """A product for each basis and each half."""
        first, second = self._bases
        found = [product(first, half) for half in (0, 1)]
        return np.array([found, found if second is first else [product(second, half) for half in (0, 1)]], float)


def regress(values: Array, terms: Array, split: int) -> Array:
    """Held-out residuals on terms that have mean 0 and variance 1. Very many are fitted in separate lots."""
    left = values
    for first in range(0, len(terms), MOST_TERMS):
        own = Ridge([terms[first : first + MOST_TERMS]] * 2, split).residuals(values)
        left = left + own - values if first else own
    return left


def by_gaps(known: Array, usable: Array) -> Iterator[tuple[Array | slice, Array]]:
    """The variables that share their gaps, with the usable samples that they lack."""
    patterns: dict[bytes, list[int]] = {}
    for j, packed in enumerate(np.packbits(known, axis=1)):
        patterns.setdefault(packed.tobytes(), []).append(j)
    for rows in patterns.values():
        yield np.array(rows) if len(patterns) > 1 else slice(None), np.flatnonzero(usable & ~known[rows[0]])


def _gram(terms: Array) -> Array:
    return terms @ terms.T
