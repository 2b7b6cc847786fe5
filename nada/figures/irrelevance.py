"""Where Taxi's best action can ignore features: one leg of a trip, one class, and every state at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nada.environments.taxi import DIRECTIONS, DROP_OFF, PICK_UP, Taxi
from nada.figures import theme
from nada.figures.taxi import Corner, floor_plan, map_axes
from nada.figures.theme import BLUE, GOLD, GREEN, INK, MUTED, ORANGE, PANEL, TINTS, Figure, Trace, dots, words
from nada.policy import IRRELEVANT, RELEVANT, UNDECIDED, Exact
from nada.transitions import Array, Members

FILLS = (PANEL, TINTS[3], TINTS[1])
VERDICTS = ("relevant", "undecided", "irrelevant")
"""Both in the order RELEVANT, UNDECIDED, IRRELEVANT."""
TICK = "✓"


def best_actions(truth: Exact, states: Sequence[int]) -> str:
    """The actions that are optimal at all these states, in words."""
    names = np.array(truth.task.environment.actions)[truth.optimal[list(states)].all(axis=0)]
    return " or ".join(names).lower()


def leg(truth: Exact, taxi: Taxi, ignored: Members, passenger: int, destination: int, chosen: int) -> Figure:
    """The best actions on one leg of a trip, over cells that say whether the features can be ignored there."""
    task = truth.task
    states = np.flatnonzero((task.values[:, 2:] == (passenger, destination)).all(axis=1))
    y, x = task.values[states, :2].T
    free = truth.table[ignored][states]
    verdicts = IRRELEVANT * free
    notes = [f"Best: {best_actions(truth, [state])}" for state in states.tolist()]
    ticks = words(x[free] + 0.33, y[free] + 0.33, [TICK] * free.sum(), GREEN, 13)
    ticks["textfont"]["shadow"] = "none"
    axes = map_axes(taxi)
    axes["yaxis"]["constraintoward"] = "top"
    return theme.figure(
        [
            _cells(states, x, y, verdicts, notes, gap=2),
            *floor_plan(taxi),
            *_actions(truth.optimal[states], x, y, INK),
            ticks,
            *(
                _outline(column, row, BLUE)
                for column, row in zip(x[states == chosen], y[states == chosen], strict=True)
            ),
        ],
        **axes,
    )


def side_by_side(truth: Exact, taxi: Taxi, states: Sequence[int], clash: Sequence[int]) -> Figure:
    """Some states of one class, each on a map of its own. The action they share is green, or a clash is orange."""
    task, wide = truth.task, 2 if len(states) <= 4 else 3
    across, down = taxi.size + 0.9, taxi.size + 2.0
    corners = [(across * (i % wide), down * (i // wide)) for i in range(len(states))]
    left, top = np.transpose(corners)
    y, x, passenger, destination = task.values[list(states)].T
    optimal = truth.optimal[list(states)]
    marked = optimal & (np.isin(states, clash)[:, None] if clash else optimal.all(axis=0))
    colour, middle = ORANGE if clash else GREEN, left + (taxi.size - 1) / 2
    places = np.array(taxi.landmarks) + 0.15  # Clear of the landmark's letter.
    tones: Any = [colour if row.any() else MUTED for row in marked]
    waiting = passenger < taxi.in_taxi
    rider = places[passenger % taxi.in_taxi]
    trips = zip(task.read("passenger")[list(states)], task.read("destination")[list(states)], strict=True)
    verbs = [
        f"{'✗' if clash else TICK} " * bool(row.any()) + best_actions(truth, [s])
        for s, row in zip(states, marked, strict=True)
    ]
    return theme.figure(
        [
            _squares(list(zip(left + x, top + y, strict=True)), TINTS[0], "taxi"),
            dots(
                left + places[destination, 1],
                top + places[destination, 0],
                {"symbol": "star", "size": 13, "color": GOLD},
                name="destination",
            ),
            dots(
                (left + rider[:, 1])[waiting],
                (top + rider[:, 0])[waiting],
                {"size": 11, "color": BLUE},
                name="passenger",
            ),
            *floor_plan(taxi, corners, scale=0.6),
            *_actions(optimal & ~marked, left + x, top + y, MUTED, 0.9),
            *_actions(marked, left + x, top + y, colour, 1.1),
            words(middle, top - 1.0, [f"{where} → {goal}" for where, goal in trips], MUTED),
            words(middle, top + taxi.size, [f"<b>{verb}</b>" for verb in verbs], tones, 13),
        ],
        **_bare((-0.8, left.max() + taxi.size - 0.2), (top.max() + taxi.size + 0.5, -1.5)),
    )


def every_state(truth: Exact, taxi: Taxi, ignored: Members, estimate: Array | None = None) -> Figure:
    """A small map for each passenger and destination: the exact verdicts, or estimated ones with their errors."""
    task, pitch = truth.task, taxi.size + 1
    right = truth.table[ignored]
    verdicts = IRRELEVANT * right if estimate is None else estimate
    row, column, passenger, destination = task.values.T
    x, y = passenger * pitch + column, destination * pitch + row
    corners = sorted(set(zip((passenger * pitch).tolist(), (destination * pitch).tolist(), strict=True)))
    scale = 4 / max(taxi.in_taxi, 4)
    marks = {
        "irrelevant": ((verdicts == IRRELEVANT) & right, "circle", GREEN, 5),
        "wrongly irrelevant": ((verdicts == IRRELEVANT) & ~right, "x", ORANGE, 10),
        "missed": ((verdicts == RELEVANT) & right, "circle-open", ORANGE, 9),
        "undecided": (verdicts == UNDECIDED, "line-ew-open", INK, 6),
    }
    notes = [f"Truly {'irrelevant' if free else 'relevant'}" for free in right]
    traces = [_cells(np.arange(len(task)), x, y, verdicts, notes, gap=0), floor_plan(taxi, corners, scale=0.35)[0]]
    for name, (where, symbol, colour, size) in marks.items():
        marker = {
            "symbol": symbol,
            "color": colour,
            "size": size * scale,
            "line": {"width": 2 * symbol.endswith("open")},
        }
        traces.append(dots(x[where], y[where], marker, name=f"{name} ({where.sum()})"))
    axes = {}
    for name, feature in (("xaxis", task.features[2]), ("yaxis", task.features[3])):
        labels = feature.labels or ()
        ends = [-0.7, pitch * len(labels) - 1.3]
        ticks = {"tickvals": [pitch * i + (taxi.size - 1) / 2 for i in range(len(labels))], "ticktext": labels}
        axes[name] = map_axes(taxi)[name] | ticks | {"range": ends if name == "xaxis" else ends[::-1]}
        axes[name]["title"]["text"] = feature.name.capitalize()
    return theme.figure(traces, showlegend=True, margin={"l": 8, "r": 8, "t": 30, "b": 8}, **axes)


def _cells(states: Array, x: Array, y: Array, verdicts: Array, notes: list[str], gap: int) -> Trace:
    """A clickable cell for each state. Its `customdata` is the state's index."""
    z, text, index = np.full((3, y.max() + 1, x.max() + 1), None)
    z[y, x], index[y, x] = verdicts.tolist(), states.tolist()
    text[y, x] = [f"<b>{VERDICTS[verdict]}</b><br>{note}" for verdict, note in zip(verdicts, notes, strict=True)]
    return {
        "type": "heatmap",
        "z": z.tolist(),
        "text": text.tolist(),
        "customdata": index.tolist(),
        "colorscale": theme.steps_scale(FILLS),
        "zmin": -0.5,
        "zmax": len(FILLS) - 0.5,
        "xgap": gap,
        "ygap": gap,
        "showscale": False,
        "hoverongaps": False,
        "hoverinfo": "text",
    }


def _actions(allowed: Array, x: Array, y: Array, colour: str, reach: float = 0.27) -> list[Trace]:
    """An arrow for each allowed move, and words for picking up and dropping off."""
    states, moves = np.nonzero(allowed[:, :PICK_UP])
    centres, ways = np.stack([x, y], axis=1)[states], DIRECTIONS[moves, ::-1]
    back = np.where((allowed.sum(axis=1)[states] == 1) & (reach < 0.5), 0.8 * reach, 0)[:, None]
    lines = np.stack([centres - back * ways, centres + reach * ways], axis=1).tolist()
    stops = np.flatnonzero(allowed[:, PICK_UP:].any(axis=1) & (reach < 0.5))
    labels = ["<b>drop</b>" if allowed[state, DROP_OFF] else "<b>pick</b>" for state in stops]
    return [theme.arrows(lines, colour, 2.2), words(x[stops], y[stops] + 0.08, labels, colour, 13)]


def _square(x: float, y: float, half: float) -> list[Corner]:
    return [(x + dx * half, y + dy * half) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]


def _outline(x: int, y: int, colour: str) -> Trace:
    return theme.strokes([_square(x, y, 0.45)], color=colour, width=3.5)


def _squares(centres: Sequence[Corner], colour: str, name: str) -> Trace:
    filled = {"fill": "toself", "fillcolor": colour, "name": name, "showlegend": True}
    return theme.strokes([_square(x, y, 0.5) for x, y in centres], width=0) | filled


def _bare(across: Corner, down: Corner) -> dict[str, Any]:
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return {
        "xaxis": hidden | {"range": across},
        "yaxis": hidden | {"range": down, "scaleanchor": "x", "constraintoward": "top"},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yanchor": "top"},
    }
