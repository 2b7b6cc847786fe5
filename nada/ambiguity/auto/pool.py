"""The shuffled, scaled sample that neighbourhoods are drawn from."""

from functools import lru_cache
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from nada.ambiguity.auto.cells import Cells
from nada.ambiguity.auto.drawing import HUGE, draw
from nada.ambiguity.auto.scaling import Scaled, bends, scale, table
from nada.ambiguity.codes import codes, joint, refine
from nada.transitions import Array, Members, Transitions

SMALLEST_STRATUM = 12
"""Discrete columns group exactly only while the average stratum keeps this many rows."""
SHARED_VALUES, SHARED_BYTES = 2_000_000, 50_000_000
SORTED_ROWS, FURTHER = 5_000, 16


class Pool:
    """At most `size` samples in random order, with rare outcomes moved forward: any first rows are a fair look.

    Choosing rows by their outcome does not make a useless measurable look useful.
    """

    def __init__(self, data: Transitions, size: int, seed: int) -> None:
        self.data = data
        self.token = object()
        """Stands for the pool in the cache of cells, which must not keep its samples alive."""
        self.samples = draw(data, size, np.random.default_rng(seed))
        self.columns = self.scaled(data.now, [column.labels is not None for column in data.measurables])
        self.table = table([column.values for column in self.columns], len(self))
        self.gappy = np.array([np.isnan(column.values).any() for column in self.columns], bool)
        self.variances = np.array([_deviation(column.values[:5_000]) ** 2 for column in self.columns])
        self.controls = self.scaled(data.actions, [column.labels is not None for column in data.action_columns])
        self._levels: dict[int, Array] = {}
        self.actions, self._steering = self._stratify(np.zeros(len(self), np.int64), self.controls, len(self))
        self._functions: dict[str, Array] = {}
        self._responses: dict[str, list[Array]] = {}

    def __len__(self) -> int:
        return len(self.samples)

    def scaled(self, values: Array, categories: list[bool]) -> list[Scaled]:
        return [scale(self._drawn(column), kind) for column, kind in zip(values.T, categories, strict=True)]

    def responses(self, name: str) -> list[Array]:
        """An outcome as unit-variance columns: the target, a member's change, or three curves of a category."""
        if name not in self._responses:
            column, values = self.data.outcome(name)
            values = self._drawn(values)
            if column.labels is not None:
                spread = scale(values, True).values
                curves = [spread, *bends(spread)][: max(len(column.labels) - 1, 1)]
            else:
                if name in self.data.names:
                    values = values - self._drawn(self.data.now[:, self.data.names.index(name)])
                curves = [scale(self._beyond_action(values)).values]
            self._responses[name] = [curve / (_deviation(curve) or np.float32(1)) for curve in curves]
        return self._responses[name]

    def known(self, members: Members, outcome: str, count: int) -> Array:
        """Which of the first rows have no gap in the action, the members or the outcome."""
        columns = [*self.controls, *(self.columns[j] for j in self.data.indices(members) if self.gappy[j])]
        return np.isfinite(sum((column.values[:count] for column in columns), self.responses(outcome)[0][:count]))

    def functions_of(self, member: str) -> Array:
        """Which measurables are functions of this one alone, as x³, |x| and x > 0 are of x.

        In the member's order, such a column differs far less from the next row than from one further on.
        """
        if member not in self._functions:
            values = self._drawn(self.data.now[:, self.data.names.index(member)], SORTED_ROWS)
            ordered = self.table.take(np.argsort(values)[: np.isfinite(values).sum()], axis=0).T
            self._functions[member] = np.zeros(len(ordered), bool)
            if ordered.shape[1] >= 10 * FURTHER:
                near, far = (np.nan_to_num(abs(ordered[:, step:] - ordered[:, :-step])) for step in (1, FURTHER))
                sizes = (near.sum(axis=1) <= far.sum(axis=1) / 5) & ((near**2).sum(axis=1) <= (far**2).sum(axis=1) / 4)
                self._functions[member] = sizes
        return self._functions[member]

    def states(self, members: Members) -> Array | None:
        """Each row's members as one code, if they are all discrete."""
        columns = [self.columns[j] for j in self.data.indices(members)]
        exact = all(column.discrete for column in columns)
        return joint((codes(column.values) for column in columns), len(self)) if exact else None

    def cells(self, members: Members, rows: Array, size: int, blind: bool = False) -> Cells:
        """Group rows exactly on discrete members and by distance on the rest; unless `blind`, on the action too."""
        return _cells(self, members, rows, size, blind)

    def cut(self, members: Members, rows: Array, size: int, blind: bool) -> Cells:
        actions, steering = (0 * self.actions, []) if blind else (self.actions, self._steering)
        strata, smooth = self._stratify(actions, [self.columns[j] for j in self.data.indices(members)], len(rows))
        length = int(rows.max(initial=-1)) + 1
        coordinates = table([column.values[:length] for column in (*smooth, *steering)], length)
        return Cells(rows, actions[rows], strata[rows], coordinates, size)

    def _drawn(self, values: Array, count: int | None = None) -> Array:
        return np.clip(values[self.samples[:count]], -HUGE, HUGE)

    def _stratify(self, strata: Array, columns: list[Scaled], rows: int) -> tuple[Array, list[Scaled]]:
        smooth = []
        for column in columns:
            if column.discrete:
                if id(column) not in self._levels:
                    self._levels[id(column)] = codes(column.values)
                finer = refine(strata, self._levels[id(column)])
                if np.count_nonzero(np.bincount(finer[:rows])) * SMALLEST_STRATUM <= rows:
                    strata = finer
                    continue
            smooth.append(column)
        return strata, smooth

    def _beyond_action(self, values: Array) -> Array:
        """Values less their action's mean, which would otherwise set the scale and hide the state's effects."""
        known = np.isfinite(values)
        filled = np.where(known, values, 0)
        means = np.bincount(self.actions, filled) / np.maximum(np.bincount(self.actions, known), 1)
        left = values - means[self.actions]
        between, within = _deviation(values - left), _deviation(left)
        if within <= 1e-4 * between or within <= 1e-9 * abs(means).max():
            return 0 * values  # All that is left is rounding.
        return left if between > within else values


def pool_of(data: Transitions, size: int, seed: int) -> Pool:
    """The pool of these samples. A small one is shared with the last runs, which often differ only in ρ."""
    return (_recent_pool if data.now.size <= SHARED_VALUES else Pool)(data, size, seed)


_recent_pool = lru_cache(maxsize=2)(Pool)


@cached(
    LRUCache(SHARED_BYTES, getsizeof=lambda cells: cells.nbytes),
    key=lambda pool, members, rows, *options: (pool.token, members, hash(rows.tobytes()), *options),
    lock=Lock(),
)
def _cells(pool: Pool, members: Members, rows: Array, size: int, blind: bool) -> Cells:
    return pool.cut(members, rows, size, blind)


def _deviation(values: Array) -> np.floating:
    known = values[np.isfinite(values)]
    return known.std() if len(known) else np.float32(0)
