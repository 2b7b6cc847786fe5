"""Taxi's map: the floor plan that every picture of it is drawn on."""

from collections.abc import Sequence
from typing import Any

from nada.environments.taxi import LANDMARK_NAMES, Taxi
from nada.figures.theme import INK, PAPER, Trace, axis, strokes

Corner = tuple[float, float]


def floor_plan(taxi: Taxi, corners: Sequence[Corner] = ((0, 0),), *, scale: float = 1.0) -> list[Trace]:
    """Walls and lettered landmarks, to lay over the cells. Cell (y, x) is centred on the point (x, y).

    The map is repeated with its cell (0, 0) at each of `corners`. `scale` shrinks lines and letters for small maps.
    """
    far = taxi.size - 0.5
    lines = [[(-0.5, -0.5), (far, -0.5), (far, far), (-0.5, far), (-0.5, -0.5)]]
    lines += [[(x + 0.5, y - 0.5), (x + 0.5, y + 0.5)] for y, x in taxi.east_walls]
    lines += [[(x - 0.5, y + 0.5), (x + 0.5, y + 0.5)] for y, x in taxi.south_walls]
    walls = [[(x + left, y + top) for x, y in line] for left, top in corners for line in lines]
    marks = [(x + left - 0.28, y + top - 0.28) for left, top in corners for y, x in taxi.landmarks]
    letters = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [x for x, _ in marks],
        "y": [y for _, y in marks],
        "text": [f"<b>{name[0]}</b>" for name in LANDMARK_NAMES[: taxi.in_taxi]] * len(corners),
        "textfont": {"color": PAPER, "size": 13 * scale},
        "marker": {"symbol": "square", "color": INK, "size": 18 * scale},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [strokes(walls, color=INK, width=3.5 * scale), letters]


def map_axes(taxi: Taxi) -> dict[str, Any]:
    """The layout for one map: square cells, and rows counted from the top."""
    common = {"dtick": 1, "showgrid": False, "showline": False, "constrain": "domain", "fixedrange": True}
    return {
        "xaxis": axis("Column x", range=[-0.55, taxi.size - 0.45], **common),
        "yaxis": axis("Row y", range=[taxi.size - 0.45, -0.55], scaleanchor="x", **common),
    }
