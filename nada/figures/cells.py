"""Sample groups on a table of cells, for environments with few enough states to give each its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nada.environments import FiniteEnvironment
from nada.explain import number
from nada.figures import theme
from nada.figures.plane import LEGEND, MARGIN, marks, odd_marks
from nada.figures.scene import Focus, Scene, callouts, ending, group_name
from nada.figures.theme import BLUE, INK, PAPER, TINTS, Figure, Trace, arrows, escape, strokes
from nada.transitions import Array


@dataclass(frozen=True, eq=False)
class Cells:
    """A scene on a grid. Cells that look alike share a tint and have no line between them."""

    scene: Scene
    environment: FiniteEnvironment
    shape: tuple[int, int]
    """Columns and rows."""
    locate: Callable[[Array], Array]
    """From rows of measurables to (column, row) cells."""

    def place(self, samples: Array) -> Array:
        return self.locate(self.scene.data.now[samples])

    @cached_property
    def focus(self) -> Focus:
        return self.scene.focus(self.place)

    def floor(self) -> list[Trace]:
        """The abstract states, with the one in focus outlined."""
        measured = self.environment.measure(self.environment.states())
        members = self.scene.members
        values = measured[:, self.scene.data.indices(members)]
        distinct, codes = np.unique(np.c_[np.zeros(len(values)), values], axis=0, return_inverse=True)
        names = [_state_name(members, row[1:]) for row in distinct.tolist()]
        cells = tuple(self.locate(measured).astype(int).T)
        states, hover = np.full(self.shape, -1), np.full(self.shape, "", object)
        states[cells], hover[cells] = codes, np.array(names, object)[codes]
        chosen = np.isin(states, states[tuple(self.place(self.focus.samples).astype(int).T)])
        tiles = {
            "type": "heatmap",
            "z": np.where(states < 0, np.nan, theme.tint_index(states)).T,
            "text": hover.T,
            "colorscale": theme.steps_scale(TINTS),
            "zmin": -0.5,
            "zmax": len(TINTS) - 0.5,
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": "%{text}<br>Click for its group<extra></extra>",
        }
        outline = strokes(borders(chosen), color=BLUE, width=2.5) | {"name": group_name(self.focus)}
        return [tiles, strokes(borders(states), color=PAPER, width=2), outline | {"showlegend": True}]

    def odd(self, offset: tuple[float, float], size: float) -> Trace:
        return odd_marks(np.unique(self.place(self.scene.odd()[0]), axis=0) + offset, size)

    def moves(self, samples: Array, colour: str, width: float) -> list[Trace]:
        """An arrow for each distinct move, and a ring for staying put."""
        ends = np.unique(np.c_[self.place(samples), self.locate(self.scene.data.after[samples])], axis=0)
        tail, head = ends[:, :2], ends[:, 2:]
        moved = (tail != head).any(axis=1)
        ring = {"symbol": "circle-open", "size": 6 + 3 * width, "color": colour, "line": {"width": width}}
        lines = np.stack([tail, tail + 0.9 * (head - tail)], axis=1)[moved]
        return [arrows(lines.tolist(), colour, width), marks(tail[~moved], ring)]

    def figure(self, traces: list[Trace], names: list[str], **layout: Any) -> Figure:
        focus = self.focus
        named = zip(names, focus.pair, strict=False)
        texts = [f"<b>{name}</b> {ending(self.scene.data, sample, focus.outcome)}" for name, sample in named]
        labels = callouts(self.place(focus.pair), texts, np.full(2, -0.5), np.array(self.shape) - 0.5)
        traces = [*traces, *self.moves(focus.pair, INK, 2.5)]
        return theme.figure(traces, annotations=labels, showlegend=True, legend=LEGEND, margin=MARGIN, **layout)


def borders(table: Array) -> list[Any]:
    """The edges between unequal neighbours, where whatever lies outside counts as 0."""
    padded = np.pad(table, 1)
    upright = np.argwhere(padded[1:, 1:-1] != padded[:-1, 1:-1]) - 0.5
    level = np.argwhere(padded[1:-1, 1:] != padded[1:-1, :-1]) - 0.5
    return [[(x, y), (x, y + 1)] for x, y in upright.tolist()] + [[(x, y), (x + 1, y)] for x, y in level.tolist()]


def _state_name(members: tuple[str, ...], values: list[float]) -> str:
    pairs = [f"{escape(name, 20)} = {number(value)}" for name, value in zip(members[:8], values, strict=False)]
    return ", ".join(pairs) or "All look alike"
