"""Models that are fitted on one half of a sample and judged on the other: a table, and a regression."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Protocol

import numpy as np

from nada.codes import codes, fingerprints
from nada.prediction.constants import TYPICAL
from nada.prediction.curves import hinges, products
from nada.prediction.encoding import Encoded
from nada.prediction.network import BATCH, learned_features
from nada.prediction.residuals import Fit, centred, squares, standardised
from nada.prediction.ridge import Ridge, by_gaps
from nada.prediction.sample import Sample
from nada.transitions import Array

EFFORTS = (0, 120, 500, 2_000)
"""Steps of training, from the quickest model to the best. With none, the features are fixed."""
MOST_EPOCHS, SAMPLES_PER_TERM = 40, 20


class Model(Protocol):
    known: Array
    """The samples that it can predict."""
    efforts: Sequence[int]
    """The steps of training that are worth trying on so many samples."""

    def fit(self, values: Array, held_out: bool = True) -> Fit: ...

    def linear(self, values: Array) -> Fit:
        """The cheapest fit."""

    def trained(self, values: Array, steps: int) -> "Model":
        """The model with features that were learned for these variables."""


def model_of(sample: Sample, *parts: Encoded, seed: int) -> Model:
    """A table where states recur, or where the inputs are discrete and most samples do; or else a regression."""
    inputs = np.concatenate([part.values for part in parts])
    usable = sample.usable & ~np.isnan(inputs).any(axis=0)
    if sample.recurring or all(part.discrete.all() for part in parts):
        table = Table(inputs, usable, sample.split)
        if sample.recurring or table.known.sum() >= TYPICAL * usable.sum():
            return table
    return Regression(inputs, usable, sample.split, seed)


class Table:
    """Predicts a sample by the mean of its exact look-alikes in the other half. It has no misfit."""

    efforts: Sequence[int] = (0,)

    def __init__(self, inputs: Array, usable: Array, split: int) -> None:
        self._own = 2 * codes(fingerprints(inputs, len(usable))) + (np.arange(len(usable)) >= split)
        self._other, self._usable, self._size = self._own ^ 1, usable, int(self._own.max(initial=0)) + 2
        self._counts = np.bincount(self._own, usable, self._size)
        self.known = usable & (self._counts[self._other] > 0)

    def fit(self, values: Array, held_out: bool = True) -> Fit:
        seen = ~np.isnan(values) & self._usable
        around = centred(values, seen)
        left, known = np.empty_like(around), np.empty_like(seen)
        for j, (row, present) in enumerate(zip(around, seen, strict=True)):
            whole = np.array_equal(present, self._usable)
            counts = self._counts if whole else np.bincount(self._own, present, self._size)
            known[j] = self.known if whole else present & (counts[self._other] > 0)
            means = (np.bincount(self._own, row, self._size) / np.maximum(counts, 1)).astype(np.float32)
            left[j] = (row - means.take(self._other if held_out else self._own)) * known[j]
        return Fit(left, known, squares(around * known) + 1e-30, left)

    def linear(self, values: Array) -> Fit:
        return self.fit(values)

    def trained(self, values: Array, steps: int) -> Model:
        return self


class Regression:
    """Ridge regression on the inputs and on features of them: hinges, products, and the units of a network."""

    def __init__(self, inputs: Array, usable: Array, split: int, seed: int) -> None:
        self.known, self._split, self._seed = usable, split, seed
        self._count = max(int(usable.sum()), 1)
        self._inputs = centred(inputs, usable)
        precise = self._inputs.astype(float)
        self._spectrum, self._axes = np.linalg.eigh(precise @ precise.T / self._count)
        kept = self._spectrum > 1e-12
        whitened = (self._axes[:, kept] / np.sqrt(self._spectrum[kept])).T @ precise
        self._linear = np.concatenate([usable[None], whitened], dtype=np.float32)
        longest = MOST_EPOCHS * self._count // (2 * BATCH)
        trainable = kept.any() and longest >= EFFORTS[1] / 4
        self.efforts: Sequence[int] = sorted({min(steps, longest) for steps in EFFORTS}) if trainable else (0,)

    def linear(self, values: Array) -> Fit:
        return self._straight(values)[0]

    def fit(self, values: Array, held_out: bool = True) -> Fit:
        straight, around = self._straight(values)
        # The linear terms bear no penalty, so taking one linear fit from both halves changes no residual.
        left = self._ridge.with_gaps(straight.linear, straight.known, self.known, held_out)
        worse = squares(left) > straight.totals
        left[worse] = around[worse]
        return Fit(left, straight.known, straight.totals, straight.linear)

    def trained(self, values: Array, steps: int) -> Model:
        straight, model = self.linear(values), copy(self)
        targets, rows = standardised(straight.linear), np.flatnonzero(straight.known.any(axis=0))
        folds = np.split(rows, [np.searchsorted(rows, self._split)])
        terms = self._curves(targets)
        if not steps or not all(map(len, folds)):
            model._ridge = self._on(terms)
            return model
        # Whitening lets the network see a small difference of two columns, and damping keeps rounding out of sight.
        spectrum = np.maximum(self._spectrum, 0) + 0.03 * self._spectrum.mean()
        whitening = ((self._axes / np.sqrt(spectrum)) @ self._axes.T).astype(np.float32)
        inputs = np.concatenate([self._linear[:1], whitening @ self._inputs])
        model._ridge = self._on(terms, learned_features(inputs, targets, folds, steps, self._seed))
        return model

    @cached_property
    def _ridge(self) -> Ridge:
        return self._on(self._curves(self._inputs[:0]))

    def _curves(self, targets: Array) -> list[Array]:
        most = self._count // SAMPLES_PER_TERM
        bends = hinges(self._inputs, self.known, 2 * most // 3)
        return [bends, products(self._inputs, targets, most - len(bends))]

    def _on(self, shared: list[Array], learned: Array | None = None) -> Ridge:
        parts = [[]] if learned is None else [[units] for units in learned]
        bases = [np.concatenate([self._linear, *shared, *own]) for own in parts]
        for basis in bases:
            basis[:, np.flatnonzero(~self.known)] = 0
        return Ridge([bases[0], bases[-1]], self._split, len(self._linear))

    def _straight(self, values: Array) -> tuple[Fit, Array]:
        """A linear fit on both halves at once, and the variables less their means."""
        known = ~np.isnan(values) & self.known
        around = centred(values, known)
        left = np.empty_like(around)
        for rows, gaps in by_gaps(known, self.known):
            absent = self._linear[:, gaps].astype(float)
            gram = self._count * (1 + 1e-9) * np.eye(len(absent)) - absent @ absent.T
            part = np.linalg.solve(gram, self._linear @ around[rows].T).T.astype(np.float32) @ self._linear
            part[:, gaps] = 0
            left[rows] = np.subtract(around[rows], part, out=part)
        return Fit(left, known, squares(around) + 1e-30, left), around
