"""Look-alikes awaited in recorded trajectories (chapter 7)."""

import numpy as np

from nada.ambiguity.thesis.boxes import Boxes
from nada.ambiguity.thesis.samples import Samples
from nada.transitions import Array, Transitions

MOST_SAMPLES, MOST_VALUES = 200_000, 5_000_000


class Trajectories:
    """A log, or a random part of a very large one, read round and round in a random order.

    In time order a group would fill with its centre's own successors, which agree on every measurable.
    A group stops waiting when N_max steps pass without a new member, or when the log comes round to its centre.
    """

    def __init__(self, data: Transitions, n_max: int, seed: int) -> None:
        order = np.random.default_rng(seed).permutation(len(data))[: min(MOST_SAMPLES, MOST_VALUES // len(data.names))]
        self._samples = Samples.of(data, order)
        self._samples.after[:, -1] = np.nan_to_num(self._samples.after[:, -1])
        self._boxes = Boxes(self._samples.before)
        self._step = np.zeros(len(data), int)
        self._step[order] = np.arange(len(order))
        self._actions = np.arange(len(data.action_columns)) + len(data.names)
        self._n_max, self.toll = n_max, 10 + len(order) // 1_000

    def draw(self, count: int, rng: np.random.Generator, every_action: bool = False) -> Samples:
        return self._samples[rng.choice(len(self._samples), min(count, len(self._samples)), replace=False)]

    def fill(self, groups: Samples, columns: Array, epsilon: Array, rng: np.random.Generator) -> None:
        length, empty = len(self._samples), ~groups.present
        start = self._step[groups.index[:, 0]]
        waited = np.where(empty, 0, (self._step[groups.index] - start[:, None]) % length).max(axis=1)
        columns = np.c_[columns, np.tile(self._actions, (len(groups), 1))]
        chosen = np.full(empty.shape, -1)
        for g, steps in enumerate(self._boxes.inside(groups.before[:, 0], columns, epsilon)):
            places = np.flatnonzero(empty[g])
            waits = (steps - start[g]) % length
            waits = waits[waits > waited[g]]
            if len(waits) > len(places):
                waits = np.partition(waits, len(places))[: len(places)]
            waits.sort()
            waits = waits[np.logical_and.accumulate(waits - np.concatenate(([waited[g]], waits[:-1])) <= self._n_max)]
            chosen[g, places[: len(waits)]] = (waits + start[g]) % length
        groups[chosen >= 0] = self._samples[chosen[chosen >= 0]]
