"""The shuffled, scaled sample that neighbourhoods are drawn from."""

from functools import lru_cache
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from nada.ambiguity.auto.cells import Cells
from nada.ambiguity.auto.codes import codes, refine
from nada.ambiguity.auto.scaling import Scaled, bends, scale, table
from nada.transitions import Array, Members, Transitions

SMALLEST_STRATUM = 12
"""Discrete columns group exactly only while the average stratum keeps this many rows."""
SHARED_VALUES, SHARED_BYTES = 2_000_000, 50_000_000
HUGE = 1e100
"""Loggers write the largest float for "no value", and its square would overflow."""
RARE_SHARE = 0.05
"""Of any first rows of the pool, about this share is set aside for each kind of rare outcome."""


class Pool:
    """At most `size` samples in random order, with rare outcomes moved forward: any first rows are a fair look.

    Choosing rows by their outcome does not make a useless measurable look useful.
    """

    def __init__(self, data: Transitions, size: int, seed: int) -> None:
        self.data = data
        self.token = object()
        """Stands for the pool in the cache of cells, which must not keep its samples alive."""
        self.samples = _shuffle(data, size, np.random.default_rng(seed))
        self.columns = self.scaled(data.now, [column.labels is not None for column in data.measurables])
        self.table = table([column.values for column in self.columns], len(self))
        self.gappy = np.array([np.isnan(column.values).any() for column in self.columns], bool)
        self.variances = np.array([_deviation(column.values[:5_000]) ** 2 for column in self.columns])
        self.controls = self.scaled(data.actions, [column.labels is not None for column in data.action_columns])
        self._levels: dict[int, Array] = {}
        self._actions, self._steering = self._stratify(np.zeros(len(self), np.int64), self.controls, len(self))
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

    def monotone(self, first: str, second: str) -> bool:
        """Whether two measurables sort the samples alike, as x and x³ do, so that each fixes the other."""
        one, other = (self._drawn(self.data.now[:, j])[:2_000] for j in self.data.indices((first, second)))
        order = np.flatnonzero(np.isfinite(one) & np.isfinite(other))
        order = order[np.argsort(one[order])]
        steps, follows = np.sign(np.diff(one[order])), np.sign(np.diff(other[order]))
        return bool(steps.any() and ((follows == steps).all() or (follows == -steps).all()))

    def cells(self, members: Members, rows: Array, size: int) -> Cells:
        """Group these rows exactly on the action and on discrete members, and by distance on the rest."""
        return _cells(self, members, rows, size)

    def cut(self, members: Members, rows: Array, size: int) -> Cells:
        columns = [self.columns[j] for j in self.data.indices(members)]
        strata, smooth = self._stratify(self._actions, columns, len(rows))
        length = int(rows.max(initial=-1)) + 1
        coordinates = table([column.values[:length] for column in (*smooth, *self._steering)], length)
        return Cells(rows, self._actions[rows], strata[rows], coordinates, size)

    def _drawn(self, values: Array) -> Array:
        return np.clip(values[self.samples], -HUGE, HUGE)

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
        means = np.bincount(self._actions, filled) / np.maximum(np.bincount(self._actions, known), 1)
        left = values - means[self._actions]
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
    key=lambda pool, members, rows, size: (pool.token, members, hash(rows.tobytes()), size),
    lock=Lock(),
)
def _cells(pool: Pool, members: Members, rows: Array, size: int) -> Cells:
    return pool.cut(members, rows, size)


def _deviation(values: Array) -> np.floating:
    known = values[np.isfinite(values)]
    return known.std() if len(known) else np.float32(0)


def _shuffle(data: Transitions, size: int, rng: np.random.Generator) -> Array:
    lots = rng.random(len(data))
    for name in data.outcome_names(()):
        values = np.clip(data.outcome(name)[1], -HUGE, HUGE)
        known = np.isfinite(values)
        if not known.any():
            continue
        low, high = np.quantile(values[known][:: max(known.sum() // 2_000, 1)], (0.05, 0.95))
        for rare in (values < low - (high - low), values > high + (high - low)):
            lots[rare] *= min(rare.mean() / RARE_SHARE, 1)
    chosen = np.argpartition(lots, size)[:size] if size < len(data) else np.arange(len(data))
    return chosen[np.argsort(lots[chosen])]
