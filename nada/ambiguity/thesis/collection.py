"""Collecting the sample groups of a set (§5.4), which is the first phase of §6.6."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from nada.ambiguity.thesis.samples import Sampler, Samples
from nada.transitions import Array

Purpose: TypeAlias = Literal["centres", "first", "recalled", "coarse", "finer"]

MOST_WORK, MOST_PAIRS, MOST_VALUES, LARGEST_BATCH = 50_000, 2_000_000, 1_000_000, 2_000
"""Limits on one collection, which cut GroupCount short where the sliders ask for more."""
CACHED, CACHED_VALUES = 150, 100_000


class Collector:
    """Nothing here depends on θ, so runs that differ only in that or in their search can share one, and its cache."""

    def __init__(self, sampler: Sampler, seed: int) -> None:
        self.sampler, self._seed = sampler, seed
        self._cache: dict[tuple[object, ...], Samples] = {}

    def generator(self, purpose: Purpose, attempt: int, columns: tuple[int, ...] = ()) -> np.random.Generator:
        """A stream of its own for each request, so that no answer depends on what was asked before."""
        return np.random.default_rng([self._seed, get_args(Purpose).index(purpose), attempt, len(columns), *columns])

    def groups(
        self, columns: tuple[int, ...], epsilon: Array, count: int, places: int, attempt: int, one_phase: bool
    ) -> Samples:
        """GroupCount groups of NeighbourCount places. Each attempt has fresh centres, the same for every set."""
        values = 2 * len(epsilon) * places
        most = min(MOST_WORK // (places + self.sampler.toll), MOST_PAIRS // places**2, MOST_VALUES // values)
        count = max(1, min(count, most))
        if one_phase:
            batch = self.sampler.draw(count, self.generator("centres", attempt), every_action=True)
            return sorted_into_groups(batch[: max(2, min(LARGEST_BATCH, most))], columns, epsilon, places)
        key = columns, epsilon.tobytes(), count, places, attempt
        if (groups := self._cache.get(key)) is None:
            centres = self.sampler.draw(count, self.generator("centres", attempt))
            groups = self.around(centres, columns, epsilon, places, "first", attempt)
            if len(self._cache) >= CACHED:
                self._cache.clear()
            if count * values <= CACHED_VALUES:
                self._cache[key] = groups
        return groups

    def around(
        self, centres: Samples, columns: tuple[int, ...], epsilon: Array, places: int, purpose: Purpose, attempt: int
    ) -> Samples:
        """A group around each of these centres."""
        groups, rng = centres.as_centres(places), self.generator(purpose, attempt, columns)
        self.sampler.fill(groups, np.tile(np.array(columns, int), (len(centres), 1)), epsilon, rng)
        return groups


def sorted_into_groups(batch: Samples, columns: tuple[int, ...], epsilon: Array, places: int) -> Samples:
    """Eq. 5.3 within one batch: each sample is a centre, and its members are the others in its box."""
    alike = np.ones((len(batch), len(batch)), np.int8)
    for j in (*columns, *range(batch.width, len(epsilon))):
        alike &= abs(batch.before[:, j, None] - batch.before[:, j]) <= epsilon[j]
    np.fill_diagonal(alike, 2)
    order = np.argsort(-alike, axis=1, kind="stable")[:, :places]
    return batch[order].only(np.take_along_axis(alike, order, axis=1) > 0)
