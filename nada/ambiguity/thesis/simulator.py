"""Look-alikes made on demand: the simulator assumption of §3.2, as chapter 6 uses it."""

from typing import Any, Protocol

import numpy as np

from nada.ambiguity.thesis.boxes import Boxes
from nada.ambiguity.thesis.samples import Samples
from nada.transitions import Array, Transitions

STARTS, TRIES, NEWTON_STEPS = 8, 3, 6


class Plant(Protocol):
    """What the sampler uses of a simulator."""

    actions: tuple[str, ...]

    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Any: ...

    def measure(self, states: Array) -> Array: ...

    def allows(self, states: Array) -> Array: ...

    def record(self, states: Array, actions: Array, move: Any) -> Transitions: ...


class Simulator:
    """Finds states whose measurables lie in a box, and takes one step from each.

    If `states` lists every state, they are looked up. Otherwise random ones of them are steered into the box by
    Gauss-Newton steps, which move a state no more than they must, so whatever the box leaves free stays random.
    """

    def __init__(self, plant: Plant, states: Array, listed: bool) -> None:
        self._plant, self._states, self._measured = plant, states, plant.measure(states)
        self._boxes = Boxes(self._measured) if listed else None
        self.toll = 5 + len(states) // 10_000
        self._low, self._high = states.min(axis=0), states.max(axis=0)
        whole = (states == np.round(states)).all(axis=0)
        self._axes = np.diag(self._high - self._low)[~whole]

    def draw(self, count: int, rng: np.random.Generator, every_action: bool = False) -> Samples:
        states, choices = rng.choice(self._states, count), len(self._plant.actions)
        if every_action:
            return self._step(np.repeat(states, choices, axis=0), np.tile(np.arange(choices), count), rng)
        return self._step(states, rng.integers(choices, size=count), rng)

    def fill(self, groups: Samples, columns: Array, epsilon: Array, rng: np.random.Generator) -> None:
        empty, centres = ~groups.present, groups.before[:, 0]
        group, place = np.nonzero(empty)
        if not len(group):
            return
        if self._boxes:
            boxes = zip(self._boxes.inside(centres, columns, epsilon), empty.sum(axis=1), strict=True)
            states = self._states[np.concatenate([box[rng.integers(len(box), size=count)] for box, count in boxes])]
        else:
            targets = np.take_along_axis(centres, columns, axis=1)
            states = self._steer(targets[group], columns[group], epsilon[columns[group]], rng)
        found = ~np.isnan(states[:, 0])
        if found.any():
            groups[group[found], place[found]] = self._step(states[found], centres[group[found], -1].astype(int), rng)

    def _step(self, states: Array, actions: Array, rng: np.random.Generator) -> Samples:
        return Samples.of(self._plant.record(states, actions, self._plant.step(states, actions, rng)))

    def _steer(self, targets: Array, columns: Array, reach: Array, rng: np.random.Generator) -> Array:
        """A state in each box, or NaN where every try failed."""
        found = np.full((len(targets), len(self._low)), np.nan)
        unit = np.where(reach > 0, reach, 1e-9)
        for _ in range(TRIES):
            todo = np.flatnonzero(np.isnan(found[:, 0]))
            starts = rng.integers(len(self._states), size=(len(todo), STARTS))
            off = abs(self._measured[starts[..., None], columns[todo, None]] - targets[todo, None]) / unit[todo, None]
            states = self._states[starts[np.arange(len(todo)), np.maximum(off, 1).sum(axis=2).argmin(axis=1)]]
            # Aim anywhere in the box, so that a group is as wide as ε says.
            aim = rng.uniform(-1, 1, (len(todo), columns.shape[1]))
            for step in range(NEWTON_STEPS + 1):
                off = (self._measure(states, columns[todo]) - targets[todo]) / unit[todo]
                inside = (abs(off) <= 1).all(axis=1)
                allowed = self._plant.allows(states[inside])
                found[todo[inside][allowed]] = states[inside][allowed]
                going = ~inside & np.isfinite(off).all(axis=1)
                todo, states, aim, off = todo[going], states[going], 0.9 * aim[going], off[going]
                if step == NEWTON_STEPS or not len(todo) or not len(self._axes):
                    break
                nudged = self._measure(states + 1e-7 * self._axes[:, None], columns[todo])
                slopes = ((nudged - targets[todo]) / unit[todo] - off).transpose(1, 0, 2) / 1e-7
                states = np.clip(states + _least_move(slopes, aim - off) @ self._axes, self._low, self._high)
        return found

    def _measure(self, states: Array, columns: Array) -> Array:
        """Each state's own row of columns. There may be several states for each row, along a first axis."""
        values = self._plant.measure(states.reshape(-1, states.shape[-1]))
        return values[np.arange(len(values)).reshape(*states.shape[:-1], 1), columns]


def _least_move(slopes: Array, change: Array) -> Array:
    """The shortest move along the axes that comes nearest to this change, given slopes of shape (..., axes, change)."""
    slopes = np.nan_to_num(slopes, posinf=0, neginf=0)
    normal = slopes @ slopes.transpose(0, 2, 1)
    damping = 1e-10 * np.trace(normal, axis1=1, axis2=2) + 1e-12
    damped = normal + damping[:, None, None] * np.eye(normal.shape[1])
    return np.linalg.solve(damped, slopes @ change[..., None])[..., 0]
