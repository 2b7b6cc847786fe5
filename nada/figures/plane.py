"""Sample groups as points on the plane of two measurables. Most pictures are this, over a backdrop of their own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nada.figures import theme
from nada.figures.boxes import with_boxes
from nada.figures.scene import Focus, Scene, callouts, ending, group_name
from nada.figures.theme import BLUE, INK, ORANGE, PAPER, PURPLE, TINTS, Figure, Trace, arrows, dots, escape, strokes
from nada.transitions import Array, Transitions

MOST_POINTS, MOST_ODD, MOST_ARROWS = 700, 70, 32
"""Beyond these a picture gains nothing and redraws slowly."""
FEW = 12
"""A measurable with no more values than this is spread out around each, so that its samples do not hide each other."""

ODD_NAME = "ends unlike its group"
LEGEND = {"orientation": "h", "x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"}
LEGEND |= {"itemsizing": "constant", "bgcolor": theme.CLEAR}
LEGEND |= {"font": {"size": 12, "color": theme.MUTED}, "itemclick": False, "itemdoubleclick": False}
MARGIN = {"l": 8, "r": 8, "t": 28, "b": 8}


@dataclass(frozen=True, eq=False)
class Ruler:
    """Lays one measurable along an axis. Gaps get a lane of their own, below the lowest value."""

    column: int
    low: float
    high: float
    jitter: float
    blank: float | None
    labels: tuple[str, ...] | None

    @classmethod
    def of(cls, data: Transitions, name: str, samples: Array) -> "Ruler":
        j = data.names.index(name)
        values = np.r_[data.now[samples, j], data.now[:: 1 + len(data) // 2_000, j]]
        seen = np.unique(values[np.isfinite(values)])
        low, high = (seen[0], seen[-1]) if len(seen) else (0.0, 0.0)
        labels = data.measurables[j].labels
        apart = np.diff(seen).min() if len(seen) > 1 else 1.0
        jitter = 0.36 * apart if labels or len(seen) <= FEW else 0.0
        blank = None if np.isfinite(values).all() else low - max(3 * jitter, 0.1 * (high - low))
        return cls(j, low, high, jitter, blank, labels)

    def place(self, table: Array, samples: Array, salt: float) -> Array:
        values = table[samples, self.column]
        # An irrational step scatters evenly, and puts a sample in the same spot on every redraw.
        return np.where(np.isfinite(values), values, np.nan) + self.jitter * (2 * (samples * salt % 1) - 1)

    def axis(self, title: str) -> dict[str, Any]:
        pad = 1.4 * self.jitter + 0.04 * (self.high - self.low)
        options: dict[str, Any] = {"range": [(self.low if self.blank is None else self.blank) - pad, self.high + pad]}
        if self.labels:
            every = 1 + len(self.labels) // 16
            ticks = {float(i): escape(label, 14) for i, label in list(enumerate(self.labels))[::every]}
            options |= {"tickvals": list(ticks), "ticktext": list(ticks.values())}
        return theme.axis(title + ("" if self.blank is None else " (blanks lie lowest)"), showgrid=False, **options)


def letters(data: Transitions, pair: Array) -> list[str]:
    return ["A", "B"][: len(pair)]


def row_numbers(data: Transitions, pair: Array) -> list[str]:
    return [f"row {row}" for row in data.rows[pair]]


@dataclass(frozen=True, eq=False)
class Plane:
    """A scene on two measurables. `stretch` lengthens moves that would be too short to see."""

    scene: Scene
    x: str
    y: str
    stretch: float = 1.0
    namer: Callable[[Transitions, Array], list[str]] = letters

    @cached_property
    def rulers(self) -> list[Ruler]:
        return [Ruler.of(self.scene.data, name, self.scene.samples) for name in (self.x, self.y)]

    @cached_property
    def focus(self) -> Focus:
        return self.scene.focus(self.place)

    def place(self, samples: Array, after: bool = False) -> Array:
        """Where samples start, or where they end. One with no successor ends nowhere."""
        table = self.scene.data.after if after else self.scene.data.now
        salts = zip(self.rulers, (0.7548776662, 0.5698402910), strict=True)
        points = np.stack([ruler.place(table, samples, salt) for ruler, salt in salts], axis=1)
        if after:
            return self.place(samples) + self.stretch * (points - self.place(samples))
        return np.where(np.isnan(points), [ruler.blank or 0.0 for ruler in self.rulers], points)

    def figure(self, backdrop: list[Trace], titles: tuple[str, str] | None = None, **layout: Any) -> Figure:
        data, focus = self.scene.data, self.focus
        named = zip(self.namer(data, focus.pair), focus.pair, strict=True)
        texts = [f"<b>{name}</b> {ending(data, sample, focus.outcome)}" for name, sample in named]
        low, high = np.array([(ruler.low - ruler.jitter, ruler.high + ruler.jitter) for ruler in self.rulers]).T
        across, up = titles or (escape(self.x), escape(self.y))
        base = {
            "xaxis": self.rulers[0].axis(across),
            "yaxis": self.rulers[1].axis(up),
            "annotations": callouts(self.place(focus.pair), texts, low, high),
            "uirevision": f"{across} {up}",
        }
        backdrop = [trace | {"showlegend": False} for trace in backdrop]
        traces = [self._points(), *backdrop, self._odd(), *self._boxes(), *self._group()]
        figure = theme.figure(traces, showlegend=True, legend=LEGEND, margin=MARGIN, **(base | layout))
        return with_boxes(figure, self.scene, focus)

    def _hover(self) -> dict[str, str]:
        where = f"{escape(self.x)} = %{{x:.3~g}}, {escape(self.y)} = %{{y:.3~g}}<br>"
        exact = not any(ruler.jitter or ruler.blank is not None for ruler in self.rulers)
        return {"hoverinfo": "all", "hovertemplate": f"{where * exact}Click for its group<extra></extra>"}

    def _points(self) -> Trace:
        samples = _some(np.unique(self.scene.samples), MOST_POINTS)
        if self.scene.groups.epsilon or len(samples) < MOST_POINTS // 2:
            # A few tight groups would leave the plane bare, so other samples fill it.
            others = _some(np.arange(min(len(self.scene.data), 10_000)), MOST_POINTS // 2)
            samples = np.r_[others, _some(samples, MOST_POINTS // 2)]
        x, y = self.place(samples).astype(np.float32).T
        marker = {"size": 6.5, "color": _abstract_states(self.scene, samples), "colorscale": theme.steps_scale(TINTS)}
        return dots(x, y, marker | {"cmin": -0.5, "cmax": len(TINTS) - 0.5}, **self._hover())

    def _odd(self) -> Trace:
        samples, ambiguity = self.scene.odd()
        first = np.sort(np.unique(samples, return_index=True)[1])[:MOST_ODD]
        return odd_marks(self.place(samples[first]), 3.5 + 2.5 * ambiguity[first]) | self._hover()

    def _group(self) -> list[Trace]:
        focus = self.focus
        others = _some(focus.samples, MOST_ARROWS)
        name = group_name(focus) + ("" if self.stretch == 1 else f" (moves ×{self.stretch:g})")
        return [
            arrows(self._moves(others), BLUE, 1),
            marks(self.place(others), {"size": 5, "color": BLUE}, name=name),
            arrows(self._moves(focus.pair), INK, 2.2),
            marks(self.place(focus.pair), {"size": 8, "color": PAPER, "line": {"color": INK, "width": 2}}),
        ]

    def _moves(self, samples: Array) -> list[Any]:
        moves = np.stack([self.place(samples), self.place(samples, after=True)], axis=1)
        return moves[np.isfinite(moves).all(axis=(1, 2)) & (moves[:, 0] != moves[:, 1]).any(axis=1)].tolist()

    def _boxes(self) -> list[Trace]:
        """The thesis's ε-box around the group's centre, and its θ-box around the centre's outcome."""
        groups, centre = self.scene.groups, self.focus.samples[:1]
        if not len(centre) or not groups.epsilon or not groups.theta:
            return []
        styles = (
            ("ε", groups.epsilon, self.place(centre)[0], 1.0, BLUE, "solid"),
            ("θ", groups.theta, self.place(centre, after=True)[0], self.stretch, PURPLE, "dash"),
        )
        boxes = []
        for name, widths, point, stretch, colour, dash in styles:
            halves = [
                stretch * widths.get(axis, 0.0) if axis in self.scene.members else None for axis in (self.x, self.y)
            ]
            # Along a measurable outside the set, a box spans everything.
            (left, right), (bottom, top) = (
                (ruler.low, ruler.high) if half is None else (middle - half, middle + half)
                for ruler, half, middle in zip(self.rulers, halves, point, strict=True)
            )
            if any(halves):
                box = strokes([rectangle(left, bottom, right, top)], color=colour, width=1.5, dash=dash)
                x, y, side = (left, top, "top right") if dash == "solid" else (right, bottom, "bottom left")
                label = theme.words([x], [y], [f"<b>{name}</b>"], colour, 14, textposition=side)
                boxes += [box, label]
        return boxes


def marks(points: Array, marker: dict[str, Any], **options: Any) -> Trace:
    return dots(points[:, 0], points[:, 1], marker, **options)


def odd_marks(points: Array, size: Any) -> Trace:
    """Where the ambiguity lies."""
    marker = {"symbol": "diamond", "size": size, "color": ORANGE, "opacity": 0.9, "line": {"width": 0}}
    return marks(points, marker, name=ODD_NAME)


def rectangle(left: float, bottom: float, right: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]


def _some(samples: Array, most: int) -> Array:
    return samples[np.linspace(0, len(samples) - 1, min(most, len(samples))).astype(int)]


def _abstract_states(scene: Scene, samples: Array) -> Array:
    """A tint for each sample, shared by those alike in every member. A real number is cut into a few bands."""
    tints = np.zeros(len(samples), int)
    bands = 8 if len(scene.members) == 1 else 3
    for values in scene.data.now[samples][:, scene.data.indices(scene.members)].T:
        distinct, ranks = np.unique(values, return_inverse=True)
        tints = (3 * tints + (ranks if len(distinct) <= FEW else ranks * bands // len(distinct))) % len(TINTS)
    return tints
