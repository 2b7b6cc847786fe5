"""Effects that no smooth curve of one measurable shows: products of several, and ragged shapes of one."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from nada.ambiguity.auto.association import MOSTLY
from nada.ambiguity.auto.look import UNRELATED, Look
from nada.ambiguity.auto.parity import PROMISING, PROPOSALS, parities
from nada.ambiguity.auto.significance import from_chi_square
from nada.transitions import Array, Members

BINS = 64
MOST_BY_ACTION = 100


class Hidden:
    """Proposes new columns, each built from some left-out measurables. The caller tests them like any other."""

    def __init__(self, look: Look) -> None:
        self._look, self._cells = look, look.cells
        self._free = np.flatnonzero(look.looseness >= MOSTLY)

    def proposals(self, response: int) -> list[tuple[Members, Array]]:
        """For one response: the measurables behind each proposal, and its values as a column of the pool."""
        if not len(self._free):
            return []
        look, filled = self._look, self._cells.filled
        residual = look.residuals.values[filled, response]
        found = []
        for sources, values in (*self._products(residual), *self._shapes(residual)):
            column = np.zeros(len(look.pool), np.float32)
            column[self._cells.rows[filled]] = values
            found.append((tuple(look.others[k] for k in self._free[np.sort(sources)]), column))
        return found

    def _products(self, residual: Array) -> Iterator[tuple[Array, Array]]:
        cells, (bits, owners) = self._cells, self._bits
        for rows in self._scopes(residual):
            for chosen in map(list, parities(bits[:, rows], owners, len(self._free), residual[rows])):
                factors = np.zeros((*cells.rows.shape, len(chosen)), np.float32)
                factors[cells.filled] = 2.0 * bits[chosen].T - 1
                left_out = owners[chosen] < len(self._free)
                # Only what the set does not tell of a left-out bit may count, or the product could mimic its own.
                factors[:, :, left_out] = cells.residuals(factors[:, :, left_out])[0]
                yield owners[chosen][left_out], factors[cells.filled].prod(axis=1) * rows

    def _scopes(self, residual: Array) -> Iterator[Array]:
        """All samples and, since an effect may flip with the action, those of the most ambiguous action alone."""
        yield np.ones(len(residual), bool)
        actions = self._look.pool.actions[self._cells.rows[self._cells.filled]]
        if actions.any() and len(self._free) <= MOST_BY_ACTION:
            yield actions == np.bincount(actions, residual**2).argmax()

    def _shapes(self, residual: Array) -> Iterator[tuple[Array, Array]]:
        """A measurable's mean residual in each narrow bin. Each half of the groups gets the other half's means."""
        bins, sizes = self._bins
        sums = np.array([np.bincount(row, residual, BINS) for row in bins])
        statistic = (sums**2 / np.maximum(sizes, 10)).sum(axis=1) / (residual.var() + 1e-12)
        promise = from_chi_square(statistic, np.count_nonzero(sizes, axis=1))
        half = np.nonzero(self._cells.filled)[0] % 2
        for k in np.argsort(-promise, kind="stable")[:PROPOSALS]:
            if promise[k] >= PROMISING:
                places = 2 * bins[k] + half
                means = np.bincount(places, residual, 2 * BINS) / (np.bincount(places, minlength=2 * BINS) + 10)
                yield np.array([k]), means[places ^ 1] / means.std()

    @cached_property
    def _values(self) -> Array:
        """The free measurables in the filled slots, one row each."""
        return np.nan_to_num(self._look.values[self._cells.filled].take(self._free, axis=1)).T.copy()

    @cached_property
    def _bins(self) -> tuple[Array, Array]:
        bins = np.clip((self._values + 2) * (BINS / 4), 0, BINS - 1).astype(np.intp)
        return bins, np.array([np.bincount(row, minlength=BINS) for row in bins])

    @cached_property
    def _bits(self) -> tuple[Array, Array]:
        """Two bits (high or low; outer or inner) of each free measurable, member and action, and their columns."""
        look, filled = self._look, self._cells.filled
        own = [*(look.pool.columns[j] for j in look.pool.data.indices(look.members)), *look.pool.controls]
        values = np.vstack([self._values, *(column.values[self._cells.rows[filled]] for column in own)])
        tied = np.flatnonzero(look.ties[self._free] > UNRELATED)
        values[tied] = look.leftover.values.take(self._free[tied], axis=2)[filled].T
        values -= values.mean(axis=1, keepdims=True)
        sizes = abs(values)
        return np.vstack([values > 0, sizes > sizes.mean(axis=1, keepdims=True)]), np.tile(np.arange(len(values)), 2)
