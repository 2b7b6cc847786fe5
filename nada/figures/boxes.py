"""The thesis's ε-box and θ-box of one sample group, magnified beside a map on which they are specks."""

from typing import Any

import numpy as np

from nada.figures import theme
from nada.figures.scene import Focus, Scene
from nada.figures.theme import BLUE, INK, MUTED, ORANGE, PAPER, PURPLE, Figure, Trace, dots, escape, shorten
from nada.transitions import Array

FARTHEST = 3.0
"""In half-widths of the box. A sample that lies further out is drawn at this distance."""


def with_boxes(figure: Figure, scene: Scene, focus: Focus) -> Figure:
    """The map, narrowed to make room for the group before and after its action. Without boxes, the map as it is."""
    data, epsilon, theta = scene.data, scene.groups.epsilon, scene.groups.theta
    if not theta or not len(focus.samples):
        return figure
    before = {name: data.now[focus.samples, data.names.index(name)] for name in scene.members}
    # θ bounds a member's change, but the target's own value.
    after = {name: data.outcome(name)[1][focus.samples] - before.get(name, 0) for name in (focus.outcome, *before)}
    before = {name: before[name] for name in after if name in before}
    paired = np.isin(focus.samples, focus.pair)
    traces, layout = [*figure["data"]], figure["layout"] | {"xaxis": figure["layout"]["xaxis"] | {"domain": [0, 0.66]}}
    panels = (
        (3, "ε-box, before", before, epsilon or {}, BLUE, "solid", [0.62, 1]),
        (4, "θ-box, after", after, theta, PURPLE, "dash", [0.04, 0.42]),
    )
    for n, title, values, widths, colour, dash, domain in panels:
        names = [name for name in values if name in widths][:2]
        points = _offsets([values[name] for name in names], [widths[name] for name in names], len(paired))
        box = theme.strokes([[(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]], color=colour, width=2, dash=dash)
        traces += [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in (box, _samples(points, paired))]
        reach = 1.15 * max(abs(points).max(), 1.1)
        bare: dict[str, Any] = {"range": [-reach, reach], "fixedrange": True, "showgrid": False, "tickvals": []}
        shown = ", ".join(escape(shorten(name, 8)) for name in names)
        caption = f"<b>{title}</b>{f': {shown}' if shown else ''}"
        layout[f"xaxis{n}"] = theme.axis(caption, anchor=f"y{n}", domain=[0.7, 1], **bare)
        layout[f"xaxis{n}"]["title"] |= {"font": {"color": MUTED, "size": 11}, "standoff": 0}
        layout[f"yaxis{n}"] = theme.axis(anchor=f"x{n}", domain=domain, **bare)
    return {"data": traces, "layout": layout}


def _offsets(columns: list[Array], widths: list[float], count: int) -> Array:
    """Each sample's place from the group's centre, which comes first, in half-widths. A spare axis spreads them."""
    points = np.c_[np.zeros(count), np.linspace(-0.8, 0.8, count)]
    for j, (values, width) in enumerate(zip(columns, widths, strict=True)):
        points[:, j] = np.nan_to_num((values - values[0]) / max(width, 1e-12))
    return points.clip(-FARTHEST, FARTHEST)


def _samples(points: Array, paired: Array) -> Trace:
    outside = abs(points).max(axis=1) > 1 + 1e-6
    marker = {
        "symbol": np.where(outside, "diamond", "circle").tolist(),
        "color": np.where(outside, ORANGE, np.where(paired, PAPER, BLUE)).tolist(),
        "size": np.where(paired, 8, 5).tolist(),
        "opacity": 1,
        "line": {"color": INK, "width": (2 * paired).tolist()},
    }
    return dots(points[:, 0].round(3).tolist(), points[:, 1].round(3).tolist(), marker)
