"""Collecting sample groups, in one phase (§5.4) or in two (§6.6)."""

from functools import lru_cache

import numpy as np

from nada.ambiguity.thesis.samples import Sampler, Samples
from nada.transitions import Array

MOST_PLACES, MOST_PAIRS, MOST_VALUES, LARGEST_BATCH = 20_000, 2_000_000, 1_000_000, 2_000
"""Limits on one collection, which cut GroupCount short where the sliders ask for more."""
CACHED_VALUES = 100_000


def generator(seed: int, *purpose: int) -> np.random.Generator:
    """A stream of its own for each purpose, so that no answer depends on what was asked before."""
    return np.random.default_rng([seed, len(purpose), *purpose])


class Collector:
    """The first phase. It depends on no threshold θ, so runs that differ only in those can share a collector."""

    def __init__(self, sampler: Sampler, seed: int) -> None:
        self.sampler, self._seed = sampler, seed
        self._cached = lru_cache(maxsize=100)(self._collect)

    def groups(
        self, columns: tuple[int, ...], epsilon: Array, count: int, places: int, attempt: int, one_phase: bool
    ) -> Samples:
        """GroupCount groups of NeighbourCount places. Each attempt has fresh centres, the same for every set."""
        values = 2 * len(epsilon) * places
        count = max(1, min(count, MOST_PLACES // places, MOST_PAIRS // places**2, MOST_VALUES // values))
        collect = self._cached if count * values <= CACHED_VALUES and not one_phase else self._collect
        return collect(columns, tuple(epsilon), count, places, attempt, one_phase)

    def around(self, centres: Samples, columns: tuple[int, ...], epsilon: Array, places: int, *purpose: int) -> Samples:
        """A group around each of these centres."""
        groups = centres.as_centres(places)
        rng = generator(self._seed, *purpose, *columns)
        self.sampler.fill(groups, np.tile(np.array(columns, int), (len(centres), 1)), epsilon, rng)
        return groups

    def _collect(
        self,
        columns: tuple[int, ...],
        epsilon: tuple[float, ...],
        count: int,
        places: int,
        attempt: int,
        one_phase: bool,
    ) -> Samples:
        drawn = self.sampler.draw(count, generator(self._seed, attempt), every_action=one_phase)
        if one_phase:
            return sorted_into_groups(drawn[:LARGEST_BATCH], columns, np.array(epsilon), places)
        return self.around(drawn, columns, np.array(epsilon), places, 1, attempt)


def sorted_into_groups(batch: Samples, columns: tuple[int, ...], epsilon: Array, places: int) -> Samples:
    """Eq. 5.3 within one batch: each sample is a centre, and finer groups come out smaller."""
    alike = np.ones((len(batch), len(batch)), np.int8)
    for j in (*columns, *range(batch.after.shape[1] - 2, len(epsilon))):
        alike &= abs(batch.before[:, j, None] - batch.before[:, j]) <= epsilon[j]
    np.fill_diagonal(alike, 2)
    order = np.argsort(-alike, axis=1, kind="stable")[:, :places]
    return batch[order].only(np.take_along_axis(alike, order, axis=1) > 0)
