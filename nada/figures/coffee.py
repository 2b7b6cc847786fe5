"""The Coffee Task as a table of icons: one cell for each of its 32 states, and a row on top for coffee served."""

from typing import Any

import numpy as np

from nada.environments.coffee import Coffee
from nada.figures.cells import Cells
from nada.figures.scene import Scene
from nada.figures.theme import GREEN, Figure, axis, words
from nada.transitions import Array

SHAPE = (4, 9)
PLACES = ("🏪", "🏢")
WET, COFFEE, RAIN, UMBRELLA = "💦", "☕\ufe0f", "🌧️", "☂️"
EMOJI = '"Apple Color Emoji", "Segoe UI Emoji", "Noto Color Emoji", sans-serif'


def coffee(scene: Scene, environment: Coffee) -> Figure:
    cells = Cells(scene, environment, SHAPE, _locate)
    states = environment.states()
    icons = [
        "".join(filter(None, (PLACES[office], COFFEE * carried, RAIN * rain, UMBRELLA * umbrella, WET * wet)))
        for _, wet, carried, rain, umbrella, office in states.astype(int).tolist()
    ]
    x, y = _locate(states).T
    traces = [
        *cells.floor(),
        words(x, y, icons, textfont={"size": 13, "family": EMOJI}),
        words([3], [8], ["<b>served (SH)</b>"], GREEN),
        cells.odd((0.43, 0.27), 7),
    ]
    key = (
        f"{PLACES[0]} at the shop or {PLACES[1]} in the office (SL) · {COFFEE} has coffee (SC)<br>"
        f"{RAIN} raining (SR) · {UMBRELLA} has the umbrella (SU) · {WET} wet (SW)"
    )
    bare: dict[str, Any] = {"showticklabels": False, "showgrid": False, "showline": False, "fixedrange": True}
    bare |= {"ticks": ""}
    axes = {"xaxis": axis(key, range=[-0.52, 3.52], **bare), "yaxis": axis(range=[-0.55, 8.4], **bare)}
    return cells.figure(traces, ["A", "B"], uirevision="coffee", **axes)


def _locate(facts: Array) -> Array:
    served, wet, carried, rain, umbrella, office = facts[:, :6].T
    return np.c_[2 * office + carried, np.where(served, 8, 4 * wet + 2 * umbrella + rain)]
