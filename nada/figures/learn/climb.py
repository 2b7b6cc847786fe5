"""The picture of lesson 4: the whole lattice, of which a student has seen only a part."""

from itertools import groupby, pairwise

import numpy as np

from nada.figures import theme
from nada.figures.learn.marks import arc, bare, routes, spots
from nada.figures.theme import BLUE, FAINT, GREEN, Figure, axis, figure
from nada.learn.climb import SETS, ambiguity
from nada.transitions import Array, Members

_LEVELS = [list(level) for _, level in groupby(SETS, len)]
_PLACES = {
    members: np.array([at - (len(level) - 1) / 2, len(members)])
    for level in _LEVELS
    for at, members in enumerate(level)
}
_EDGES = [(low, high) for low in SETS for high in SETS if len(high) == len(low) + 1 and set(low) < set(high)]


def _label(members: Members) -> str:
    return "all" if members == SETS[-1] else ",".join(members) or "none"


def _route(path: tuple[Members, ...], bend: float) -> list[Array]:
    return [arc(_PLACES[start], _PLACES[end], bend) for start, end in pairwise(path)]


def lattice(path: tuple[Members, ...], rival: tuple[Members, ...]) -> Figure:
    """A shows on the sets visited, and on all once NADA's path does. A node's `data` is its index in `SETS`."""
    known = {members: ambiguity(members) for members in (SETS if rival else path)}
    fills = {None: theme.PANEL, 0: theme.TINTS[1]}
    nodes = spots(
        np.array(list(_PLACES.values())),
        {
            "size": 54,
            "color": [fills.get(known.get(members), str(theme.AMBIGUITY_SCALE[0][1])) for members in SETS],
            "line": {
                "color": [BLUE if m == path[-1] else GREEN if known.get(m) == 0 else FAINT for m in SETS],
                "width": [4 if members == path[-1] else 1.5 for members in SETS],
            },
        },
        mode="markers+text",
        text=[f"<b>{_label(m)}</b><br>{f'A = {known[m]}' if m in known else '?'}" for m in SETS],
        textfont={"size": 13, "color": [theme.INK if members in known else theme.MUTED for members in SETS]},
        customdata=list(range(len(SETS))),
        hoverinfo="none",
    )
    traces = [
        theme.strokes(
            [[_PLACES[low].tolist(), _PLACES[high].tolist()] for low, high in _EDGES], color=theme.GRID, width=1
        ),
        *routes(_route(rival, 0.3), theme.PURPLE, 3, "dash", name="NADA's path"),
        *routes(_route(path, 0.1), BLUE, 3, name="Your path"),
        nodes,
    ]
    half = max(map(len, _LEVELS)) / 2
    return figure(
        traces,
        xaxis=bare(-half, half),
        yaxis=axis("Measurables in the set", range=[-0.45, len(_LEVELS) - 0.55], showgrid=False, fixedrange=True),
        showlegend=True,
        legend={"x": 0.01, "y": 0.01, "yanchor": "bottom", "font": {"size": 14}, "itemclick": False},
    )
