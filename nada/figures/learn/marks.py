"""Small marks that several lessons draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nada.figures.theme import BLUE, INK, PAPER, PURPLE, TINTS, Trace, arrows, axis, dots, strokes, tint_index
from nada.transitions import Array

TOKENS = ((BLUE, "circle"), (PURPLE, "square"))
"""The two states that are being compared."""


def spots(points: Array, marker: dict[str, Any], **options: Any) -> Trace:
    """`dots` at the rows of an array."""
    return dots(points[:, 0].tolist(), points[:, 1].tolist(), marker, **options)


def token(which: int, place: Array) -> Trace:
    colour, symbol = TOKENS[which]
    marker = {"size": 24 - 3 * which, "color": colour, "symbol": symbol, "line": {"color": PAPER, "width": 1.5}}
    return spots(place[None], marker)


def tints(blocks: Array) -> list[str]:
    return [TINTS[index] for index in tint_index(blocks)]


def bare(low: float, high: float, **options: Any) -> dict[str, Any]:
    """An axis that only places the parts of a diagram."""
    return axis(range=[low, high], visible=False, fixedrange=True, **options)


def note(x: float, y: float, text: str, colour: str = INK, size: int = 15, **options: Any) -> dict[str, Any]:
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": {"color": colour, "size": size}} | options


def routes(paths: Sequence[Array], colour: str, width: float = 2, dash: str = "solid", name: str = "") -> list[Trace]:
    """Polylines with an arrowhead half-way, where no node of any size hides it."""
    line = strokes([path.round(3).tolist() for path in paths], color=colour, width=width, dash=dash)
    heads = arrows([path[(len(path) - 1) // 2 :][:2].round(3).tolist() for path in paths], colour, 1.4 * width)
    return [line | {"name": name, "showlegend": bool(name and paths)}, heads | {"line": {"width": 0}}]


def arc(start: Array, end: Array, bend: float = 0.18) -> Array:
    """A curve that bows to its left, so that the way back lies apart from it."""
    along = np.linspace(0, 1, 11)[:, None]
    return start + along * (end - start) + 2 * bend * along * (1 - along) * ((end - start)[::-1] * (-1, 1))
