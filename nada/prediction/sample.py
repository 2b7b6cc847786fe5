"""The part of a log that is examined, cut into two halves that share no episode."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nada.codes import codes, fingerprints, representatives
from nada.prediction.constants import NEGLIGIBLE, STRAIGHT
from nada.prediction.encoding import HUGE, Encoded, encode, scale
from nada.prediction.features import first_feature
from nada.transitions import Array, Members, Transitions

STRETCHES = 10
"""The log is cut into this many stretches of time, which go to the two halves in turn."""
RUN = 256
"""A long log is sampled in runs of this many steps, so that each sample keeps its recent past."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Transitions in the order of the two halves, and in time order within each."""

    data: Transitions
    indices: Array
    """Where each is in the data."""
    split: int
    """Where the second half begins."""
    usable: Array
    """False for a copy of an earlier transition, and where the action is not known."""
    recurring: bool
    """Whether states recur exactly, so that copies are to be expected and look-alikes need no model."""
    now: Encoded
    actions: Encoded
    features: Members
    """The measurables from the start of a long list of near-functions on. Only a large effect gets one into a set."""
    _responses: dict[str, Encoded] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.indices)

    @classmethod
    def of(cls, data: Transitions, indices: Array, recurring: bool) -> "Sample":
        """From ascending indices."""
        values, acted = (_at(table, indices) for table in (data.now, data.actions))
        usable = np.logical_and.reduce(np.isfinite(acted))
        now = encode(values, [column.labels is not None for column in data.measurables])
        actions = encode(acted, [column.labels is not None for column in data.action_columns])
        if not recurring and not now.discrete.all():
            usable &= _originals([*values, *acted, data.reward[indices]])
        second = _stretches(data, indices, usable) % 2 == 1
        order = np.argsort(second, kind="stable")
        indices, usable, now, actions = indices[order], usable[order], now.at(order), actions.at(order)
        features = () if recurring else data.members(data.names[j] for j in now.owners[first_feature(now.values) :])
        return cls(data, indices, int((~second).sum()), usable, recurring, now, actions, features)

    def thinned(self, size: int, rng: np.random.Generator) -> "Sample":
        """At most this many transitions, drawn at random but for a share that is kept for rare targets."""
        lots = rng.random(len(self)) + ~self.usable
        for target in self.responses(())[0]:
            rare = _rare(target)
            lots[rare] *= min(rare.mean() * STRETCHES, 1)
        kept = np.sort(np.argsort(lots)[:size])
        return replace(
            self,
            indices=self.indices[kept],
            split=int(np.searchsorted(kept, self.split)),
            usable=self.usable[kept],
            now=self.now.at(kept),
            actions=self.actions.at(kept),
            _responses={},
        )

    @cached_property
    def age(self) -> Array:
        """How many of the transitions just before each one led up to it."""
        place = np.arange(len(self))
        starts = self.data.previous[self.indices] != np.r_[-2, self.indices[:-1]]
        return place - np.maximum.accumulate(np.where(starts, place, 0))

    def responses(self, members: Members) -> tuple[Array, Members]:
        """What a set has to predict, with the outcome that each variable stands for.

        For a number among the members that is its change, since its next value is mostly its present one.
        """
        names = self.data.outcome_names(members)
        parts = [self.response(name).values for name in names]
        return np.concatenate(parts), tuple(name for name, part in zip(names, parts, strict=True) for _ in part)

    def response(self, name: str) -> Encoded:
        if name not in self._responses:
            values, rounding = _outcome(self.data, name, self.indices)
            self._responses[name] = encode(values[None], [self.data.outcome(name)[0].labels is not None], rounding)
        return self._responses[name]


def runs(data: Transitions, members: Members, size: int, seed: int) -> Array:
    """Every transition of a short log. Of a long one, about `size` at random, and those around its rarest outcomes.

    Choosing samples by their outcome does not make a useless column look useful.
    """
    if len(data) <= size:
        return np.arange(len(data))
    count = -(-len(data) // RUN)
    order = np.random.default_rng(seed).permutation(count)
    chosen = np.zeros(count, bool)
    chosen[order[: size // RUN]] = True
    names = data.outcome_names(members)
    for name in names:
        values, rounding = _outcome(data, name, slice(None))
        eventful = np.bincount(np.flatnonzero(_rare(scale(values[None], rounding)[0][0])) // RUN, minlength=count) > 0
        chosen[order[eventful[order]][: size // RUN // min(len(names), 2)]] = True
    return np.flatnonzero(np.repeat(chosen, RUN)[: len(data)])


def _rare(values: Array) -> Array:
    """Which scaled values are far out, or differ from one that nearly all the others share."""
    moved = abs(values) > 0
    return moved if moved.mean() < 1 / STRETCHES else abs(values) > STRAIGHT


def _outcome(data: Transitions, name: str, indices: Array | slice) -> tuple[Array, float]:
    """An outcome as it is predicted, and the size of its rounding errors."""
    column, values = data.outcome(name)
    if name not in data.names or column.labels is not None:
        return values[indices], 0.0
    before = np.clip(data.now[indices, data.names.index(name)], -HUGE, HUGE)
    some = before[:: len(before) // 1_000 + 1]
    low, high = np.quantile(known, (0.1, 0.9)) if len(known := some[np.isfinite(some)]) else (0, 0)
    return np.clip(values[indices], -HUGE, HUGE) - before, NEGLIGIBLE * (high - low) + 1e-14 * abs(high)


def _at(table: Array, indices: Array) -> Array:
    return np.array([column.take(indices) for column in table.T]).reshape(table.shape[1], len(indices))


def _stretches(data: Transitions, indices: Array, usable: Array) -> Array:
    """Each sample's stretch. All hold equally many usable samples, but a cut moves to a nearby start of an episode."""
    place, length = np.cumsum(usable) - usable, usable.sum() / STRETCHES
    cuts = np.arange(1, STRETCHES) * length
    starts = np.r_[0, place[data.previous[indices] < 0]]
    nearest = starts[abs(starts[:, None] - cuts).argmin(axis=0)]
    cuts = np.unique(np.where((abs(nearest - cuts) <= length / 2) & (nearest > 0), nearest, np.ceil(cuts)))
    return np.searchsorted(cuts, place, side="right")


def _originals(columns: list[Array]) -> Array:
    """False where a transition and the one before it repeat an earlier pair, as in a file that was logged twice."""
    hashed = fingerprints(columns, len(columns[0]))
    original = np.zeros(len(hashed), bool)
    original[representatives(codes(hashed + np.uint64(3) * np.roll(hashed, 1)))] = True
    return original
