"""What a map shows: one set's sample groups under one action, their odd outcomes, and the group in focus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from nada.ambiguity.judgement import Groups, Judgement
from nada.explain import change, number
from nada.figures.theme import INK, MUTED, PAPER, escape, shorten
from nada.transitions import TERMINATED, Array, Members, Transitions

Point: TypeAlias = tuple[float, float]
Place: TypeAlias = Callable[[Array], Array]
"""From samples to their points on the map, of shape (samples, 2)."""

MOST_ACTIONS = 8
NEGLIGIBLE = 0.02
"""A group with less ambiguity than this has no odd outcomes worth marking."""


def actions(data: Transitions) -> dict[float, str]:
    """The actions to choose between, by stored value. Empty unless there is one action column with a few values."""
    if len(data.action_columns) != 1:
        return {}
    column, values = data.action_columns[0], np.unique(data.actions[:: 1 + len(data) // 50_000, 0])
    values = values[np.isfinite(values)]
    return {float(value): number(column.read(value)) for value in values} if len(values) <= MOST_ACTIONS else {}


@dataclass(frozen=True, eq=False)
class Focus:
    """One sample group, and up to two of its samples that show how far its outcomes differ."""

    samples: Array
    ambiguity: float | None
    pair: Array
    outcome: str
    """What differs between the pair."""


@dataclass(frozen=True, eq=False)
class Scene:
    data: Transitions
    judgement: Judgement
    groups: Groups
    action: float | None = None
    """The stored value of the action to show, or None for all."""
    at: Point | None = None
    """Where the map was clicked. Without it, the focus is on the witness."""
    axes: tuple[str, str] | None = None
    """The two measurables to draw, where there is no picture of the environment."""

    @property
    def members(self) -> Members:
        return self.judgement.members

    @cached_property
    def _entries(self) -> Array:
        samples = self.groups.samples
        if self.action is None:
            return np.arange(len(samples))
        return np.flatnonzero(self.data.actions[samples, 0] == self.action)

    @cached_property
    def samples(self) -> Array:
        """The grouped samples that take the action. A sample comes once for each group that holds it."""
        return self.groups.samples[self._entries]

    @cached_property
    def _labels(self) -> Array:
        return self.groups.labels[self._entries]

    @cached_property
    def _oddness(self) -> Array:
        """How far each outcome of each sample lies from its group's median, in standard deviations."""
        labels, rows = self._labels, []
        sizes = np.bincount(labels)
        middle = (sizes.cumsum() - sizes + (sizes - 1) // 2)[labels]
        for name in self.data.outcome_names(self.members):
            column, values = self.data.outcome(name)
            values = values[self.samples]
            if name in self.data.names and column.labels is None:
                values = values - self.data.now[self.samples, self.data.names.index(name)]
            apart = np.nan_to_num(abs(values - values[np.lexsort((values, labels))][middle]), posinf=0)
            apart = np.sign(apart) if column.labels else apart
            rows.append(apart / (np.sqrt(np.mean(apart**2)) if apart.any() else 1))
        return np.array(rows)

    def odd(self) -> tuple[Array, Array]:
        """The samples that end least like the rest of an ambiguous group, with that group's ambiguity, worst first."""
        worst = np.zeros((len(self._oddness), len(self.groups.ambiguity)))
        for row, oddness in zip(worst, self._oddness, strict=True):
            np.maximum.at(row, self._labels, oddness)
        ambiguity = self.groups.ambiguity[self._labels]
        apart = (self._oddness > 0.6 * worst[:, self._labels]) & (self._oddness > 1)
        if self.judgement.count is not None:  # On discrete data, any difference counts.
            apart = self._oddness > 0
        chosen = np.flatnonzero(apart.any(axis=0) & (ambiguity > NEGLIGIBLE))
        chosen = chosen[np.argsort(-(ambiguity * self._oddness.max(axis=0))[chosen], kind="stable")]
        return self.samples[chosen], ambiguity[chosen]

    def focus(self, place: Place) -> Focus:
        """The group nearest to the click, or else the witness's, or else the most ambiguous."""
        if self.at is None and len(pair := self._witnessed()):
            return self._around(pair)
        if not len(self.samples):
            return Focus(self.samples, None, self.samples, self.data.target.name)
        points = place(self.samples)
        offsets = (points - (np.median(points, axis=0) if self.at is None else self.at)) / (
            np.ptp(points, axis=0) + 1e-300
        )
        keys = np.hypot(*offsets.T), -self.groups.ambiguity[self._labels]
        entry = np.lexsort(keys if self.at is None else keys[::-1])[0]
        inside = np.flatnonzero(self._labels == self._labels[entry])
        oddness = self._oddness[:, inside]
        # The target comes first, and is the plainest thing to show if it differs nearly as much as any.
        outcome = int((oddness.max(axis=1) >= 0.5 * oddness.max()).argmax())
        own, row = self._oddness[outcome, entry], oddness[outcome]
        other = [inside[abs(row - own).argmax()]] if row.any() else []
        name = self.data.outcome_names(self.members)[outcome]
        ambiguity = float(self.groups.ambiguity[self._labels[entry]])
        return Focus(self.samples[inside], ambiguity, self.samples[[entry, *other]], name)

    def _witnessed(self) -> Array:
        """The witness's samples, if they take the action. A saved result's may not be in these data at all."""
        witness, data = self.judgement.witness, self.data
        cases = (witness.first, witness.second) if witness else ()
        if not witness or not all(0 <= case.sample < len(data) for case in cases):
            return np.empty(0, int)
        column, values = data.outcome(witness.outcome)
        same = all(column.read(values[case.sample]) == case.outcome for case in cases)
        taken = self.action is None or data.actions[witness.first.sample, 0] == self.action
        return np.array([case.sample for case in cases if same and taken], int)

    def _around(self, pair: Array) -> Focus:
        assert self.judgement.witness
        outcome, holding = self.judgement.witness.outcome, self._labels[np.isin(self.samples, pair)]
        if not len(holding):
            # An estimator may find its witness outside the groups that it shows. One of them may still look the same.
            columns = self.data.indices(self.members)
            alike = self.data.now[self.samples][:, columns] == self.data.now[pair[0], columns]
            holding = self._labels[alike.all(axis=1)]
        if not len(holding):
            return Focus(pair, None, pair, outcome)
        label = np.bincount(holding).argmax()
        return Focus(self.samples[self._labels == label], float(self.groups.ambiguity[label]), pair, outcome)


def ending(data: Transitions, sample: int, outcome: str) -> str:
    """How a sample ends, in two or three words of Plotly's HTML."""
    column, values = data.outcome(outcome)
    value = column.read(values[sample])
    if outcome == TERMINATED:
        return "ends" if values[sample] else "goes on"
    before = data.now[sample, data.names.index(outcome)] if outcome in data.names else np.nan
    if isinstance(value, float) and np.isfinite(before):
        return f"moves {escape(shorten(outcome, 14))} by {change(float(before), value)}"
    shown = escape(number(value), 14)
    return f"pays {shown}" if outcome.lower() == "reward" else f"{escape(shorten(outcome, 14))} → {shown}"


def callouts(points: Array, texts: list[str], low: Array, high: Array) -> list[dict[str, Any]]:
    """Labels for the pair in focus. They stand clear of it and of each other, and inside the map's corners."""
    if not len(points):
        return []
    span = np.where(high > low, high - low, 1)
    across, up = ((points - low) / span).T
    lower, upper = np.clip(up.min() - 0.17, 0.06, 0.78), np.clip(up.max() + 0.17, 0.22, 0.94)
    heights = [upper if i == up.argmax() else lower for i in range(len(points))]
    return [
        {
            "x": x,
            "y": y,
            "text": text,
            "ax": 34 if side < 0.5 else -34,
            "ay": low[1] + height * span[1],
            "ayref": "y",
            "xanchor": "left" if side < 0.5 else "right",
            "arrowhead": 0,
            "arrowwidth": 1,
            "arrowcolor": MUTED,
            "standoff": 4,
            "font": {"size": 12, "color": INK},
            "bgcolor": PAPER,
            "bordercolor": MUTED,
            "borderpad": 2,
        }
        for (x, y), text, side, height in zip(points.tolist(), texts, across, heights, strict=True)
    ]


def group_name(focus: Focus) -> str:
    """The legend's entry for the group in focus."""
    if focus.ambiguity is None:
        return "the two look-alikes"
    return f"one group, ambiguity {number(round(focus.ambiguity, 2))}"
