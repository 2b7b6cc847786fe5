"""Testing whether a column explains what the regression leaves of an outcome."""

from dataclasses import dataclass

import numpy as np

from nada.ambiguity.auto.cells import Cells
from nada.ambiguity.auto.scaling import bends
from nada.ambiguity.auto.significance import standardise
from nada.transitions import Array

FREE = 0.25
"""A column is free in a group if the regression leaves this share of its variance there."""
ROUNDING = 1e-7
"""Variances below this are what single precision leaves of an exact fit."""
MOSTLY = 0.8
BATCH = 64
TESTS = 12
"""Tests for each pair of outcome and column: three curves, two responses, two ways to sum."""
SIGNED = np.arange(TESTS) // 2 % 2 == 1
"""Which tests sum the groups' correlations with their signs. The others sum their squares."""
PLAINEST = np.arange(TESTS) == 2
"""The signed test of the column itself against the outcome itself."""


@dataclass(frozen=True, eq=False)
class Leftover:
    """What the regression leaves of some columns, as (group, slot, column)."""

    values: Array
    squares: Array
    """Sums of squares, as (group, column)."""
    free: Array
    """Whether each column still varies in each group."""

    @classmethod
    def of(cls, cells: Cells, values: Array, least: float = FREE) -> "Leftover":
        gaps = np.isnan(values)
        if gaps.any():
            values = _fill(cells, values, gaps)
        left, squares, spread = cells.residuals(values)
        freedom = cells.freedom[:, None]
        varies = squares * (cells.sizes[:, None] - 1) >= least * spread * freedom
        return cls(left, squares, varies & (squares > ROUNDING * freedom) & (freedom > 1))


class Residuals:
    """What the regression leaves of the outcomes: the ambiguity that a left-out measurable might resolve."""

    def __init__(self, cells: Cells, responses: Array, tolerance: float) -> None:
        self.cells = cells
        self.values, squares, _ = cells.residuals(responses)
        self.variance = squares.sum(axis=0) / max(self.freedom, 1)
        self._freedom = np.maximum(cells.freedom, 1).astype(np.float32)[:, None]
        variance = squares / self._freedom
        self.by_group = variance / (variance + tolerance**2) * (self._freedom > 1)
        """The ambiguity of each response in each group."""
        self._share = self._freedom * (self._freedom > 1) / max(self.freedom, 1)
        self.ambiguity = (self.by_group * self._share).sum(axis=0)
        # A measurable may set only the size of an outcome, as a speed does when the direction is unknown.
        sizes = cells.straighten(abs(self.values))[0]
        both = np.concatenate([self.values, sizes], axis=2)
        both /= np.sqrt(cells.total(both * both) / self._freedom + 1e-12)[:, None, :]
        self._units = both.transpose(0, 2, 1)
        self._weights = np.tile(self.by_group, 2)
        self._leverage = ((both * self._weights[:, None, :]) ** 2).reshape(-1, both.shape[2]).T

    @property
    def freedom(self) -> int:
        return int(self.cells.freedom[self.cells.freedom > 1].sum())

    def surprises(self, response: int) -> int:
        """About how many samples carry a response's leftover variance: a third of all if it is Gaussian."""
        squares = self.values[:, :, response].astype(float) ** 2
        return round(squares.sum() ** 2 / ((squares**2).sum() + 1e-30))

    def looseness(self, leftover: Leftover) -> Array:
        """The share of the samples that lie in groups where each column is free."""
        return (leftover.free * self._share).sum(axis=0)

    def explain(self, values: Array, leftover: Leftover) -> tuple[Array, Array]:
        """How much ambiguity each column resolves, and the evidence, as (test, response, column)."""
        count, responses = values.shape[2], len(self.ambiguity)
        looseness = self.looseness(leftover)
        resolved, evidence = np.zeros((2, 3, 2, 2 * responses, count), np.float32)
        for some in _batches(np.flatnonzero(looseness > 0)):
            part = Leftover(leftover.values.take(some, axis=2), leftover.squares[:, some], leftover.free[:, some])
            curves = (Leftover.of(self.cells, curve) for curve in bends(values.take(some, axis=2)))
            for k, curve in enumerate((part, *curves)):
                found = self.correlate(curve.values, curve.squares, curve.free & part.free)
                resolved[k][..., some], evidence[k][..., some] = found
        resolved[:, :, responses:] *= (looseness >= MOSTLY) / 2
        evidence[:, :, responses:] *= looseness >= MOSTLY
        return resolved.reshape(TESTS, responses, count), evidence.reshape(TESTS, responses, count)

    def correlate(self, left: Array, squares: Array, free: Array) -> tuple[Array, Array]:
        """Sum each group's correlation in two ways: squared, for effects that vary, and signed, for weak ones."""
        unit = (free / np.sqrt(squares + 1e-12)).astype(np.float32)
        left = left * unit[:, None, :]
        score = self._units @ left  # About standard normal where a column is useless, and 0 where it is not free.
        weights, counted = self._weights, free.astype(np.float32)
        mass, expected = weights.T @ counted, (weights * weights).T @ counted

        signed = np.einsum("gr,grm->rm", weights, score)
        observed = self._leverage @ (left * left).reshape(self._leverage.shape[1], left.shape[2])
        pooled = standardise(abs(signed), expected, observed)
        pooled_resolved = (signed**2 - expected) / (mass + 1e-12) / max(self.freedom, 1)

        score *= score
        score -= counted[:, None, :]
        excess = np.einsum("gr,grm->rm", weights, score)
        score *= score
        local = standardise(excess, 2 * expected, np.einsum("gr,grm->rm", weights * weights, score))
        local_resolved = excess / max(self.freedom - len(left), 1)
        return np.array([local_resolved, pooled_resolved]), np.array([local, pooled])


def _batches(columns: Array) -> list[Array]:
    """A limited number of columns at a time, so that a wide log needs no more scratch memory than a narrow one."""
    return np.array_split(columns, -(-len(columns) // BATCH)) if len(columns) else []


def _fill(cells: Cells, values: Array, gaps: Array) -> Array:
    """Put the regression's own guess in each gap, so that a gap is neither news nor a reason to drop its row."""
    values = np.where(gaps, 0, values)
    present = cells.sizes[:, None] - gaps.sum(axis=1)
    values += gaps * (cells.total(values) / np.maximum(present, 1))[:, None, :].astype(np.float32)
    for _ in range(3):
        values -= gaps * cells.straighten(values)[0]
    return values
