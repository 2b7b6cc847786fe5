"""The labyrinth as lessons 1, 2, 3 and 5 and the sandbox draw it. A click reports the cell's x and y."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nada.environments.continuous_labyrinth import SIZE
from nada.environments.labyrinth import DIRECTIONS, Labyrinth
from nada.explain import braces, number
from nada.figures import theme
from nada.figures.cells import borders
from nada.figures.learn.marks import TOKENS, bare, note, spots, token
from nada.figures.pictures import continuous_plan, labyrinth_plan
from nada.figures.plane import rectangle
from nada.figures.theme import BLUE, INK, ORANGE, PAPER, Figure, Trace, arrows, dots, figure
from nada.learn import look_alikes
from nada.learn.neighbourhoods import Neighbourhood, samples
from nada.learn.systems import LABYRINTH, MAZE
from nada.learn.words import signed
from nada.transitions import Array, Members
from nada.words import many

MOST_BYSTANDERS = 600
"""How many samples outside the groups are drawn. More would only slow the browser."""
LABEL_ROOM = 700
"""A map's width, in characters times points."""
_SET_STYLES = ((theme.PURPLE, "dash"), (BLUE, "solid"))


def _table(maze: Labyrinth, values: Any, gap: Any) -> Array:
    """One value for each state, as a table indexed [x, y] with the gap at the goal."""
    table = np.full((maze.width, maze.height), gap, object)
    table[tuple(maze.states().T.astype(int))] = values
    return table


def floor(maze: Labyrinth, blocks: Array | None = None, labels: Sequence[str] = (), size: int = 12) -> list[Trace]:
    """Cells, tinted by block if there are blocks. Cells of one block have no line between them."""
    blocks, colours = (
        (np.arange(maze.width * maze.height - 1), (theme.PANEL,)) if blocks is None else (blocks, theme.TINTS)
    )
    tiles = {
        "type": "heatmap",
        "z": _table(maze, theme.tint_index(blocks) % len(colours), None).T.tolist(),
        "colorscale": theme.steps_scale(colours),
        "hoverongaps": False,
        "hovertemplate": "(%{x}, %{y})<extra></extra>",
    } | {"zmin": -0.5, "zmax": len(colours) - 0.5, "showscale": False}
    if labels:
        text = _table(maze, labels, "").T.tolist()
        tiles |= {"text": text, "texttemplate": "%{text}", "textfont": {"size": size, "color": INK}}
    return [tiles, theme.strokes(borders(_table(maze, blocks + 1, 0).astype(int)), color=PAPER, width=2)]


def _inert(plan: list[Trace]) -> list[Trace]:
    """The goal's star would otherwise catch the clicks that are meant for the cells and edges around it."""
    return [trace | {"hoverinfo": "skip"} for trace in plan]


def maze_figure(maze: Labyrinth, under: list[Trace], over: Sequence[Trace] = (), **layout: Any) -> Figure:
    plan, axes = labyrinth_plan(maze)
    return figure([*under, *_inert(plan), *over], dragmode=False, **axes, **layout)


def abstract_states(members: Members, picked: tuple[int, ...], action: int) -> Figure:
    """Each cell shows what the agent sees. The first picked cell's look-alikes are outlined, with their moves."""
    model = LABYRINTH.model
    seen = MAZE.measure(model.states)[:, LABYRINTH.transitions.indices(members)]
    labels = [",".join(map(number, row)) for row in seen.tolist()] if len(members) <= 2 else ()
    under = floor(MAZE, LABYRINTH.blocks(members), labels)
    group = look_alikes.alike(members, picked[0])
    outline = borders(_table(MAZE, np.isin(np.arange(len(model.states)), group), False).astype(bool))
    under.append(theme.strokes(outline, color=BLUE, width=3))
    marks: list[Trace] = []
    rewards = []
    for which, state in enumerate(picked):
        cell, way = model.states[state], DIRECTIONS[action]
        reach = 0.52 if model.successors[state, action, 0] == state else 0.95
        marks += [arrows([[cell.tolist(), (cell + reach * way).tolist()]], TOKENS[which][0], 3), token(which, cell)]
        rewards.append(_reward_label(cell, way, model.rewards[state, action, 0], TOKENS[which][0]))
    return maze_figure(MAZE, under, marks, annotations=rewards)


def _reward_label(cell: Array, way: Array, reward: float, colour: str) -> dict[str, Any]:
    """Beside a token, clear of its arrow and inside the map."""
    side = -way[0] or (1 if cell[0] < MAZE.width / 2 else -1)
    if not 1 <= cell[0] + side < MAZE.width - 1:
        side = -2.4 * side
    style = {"bgcolor": PAPER, "bordercolor": colour, "xanchor": "left" if side > 0 else "right"}
    return note(float(cell[0] + 0.45 * side), float(cell[1]), f"<b>gets {signed(reward)}</b>", colour, 14, **style)


def fork(members: Members, state: int, action: int) -> Figure:
    """One abstract state, and each outcome that the action has in it (Fig. 4.2)."""
    ends = look_alikes.fork(members, state, action)
    colour, gap = ORANGE if len(ends) > 1 else theme.GREEN, min(0.17, 0.62 / len(ends))
    heights = (0.7 - gap * np.arange(len(ends))).tolist()
    box: dict[str, Any] = {"xanchor": "left", "align": "left", "borderpad": 6, "borderwidth": 2, "bgcolor": theme.PANEL}
    size = min(15, 20 - 2 * len(members))
    cells = many(sum(map(len, ends.values())), "cell")
    top = f"<b>One abstract state</b>, {cells}<br>sees {look_alikes.sight(members, state)}"
    notes = [
        note(0.01, 0.93, top, size=size, bordercolor=BLUE, **box),
        note(0.09, 0.81, MAZE.actions[action], xanchor="left"),
    ]
    for height, (end, states) in zip(heights, ends.items(), strict=True):
        gets = f"<b>gets {signed(end.reward)}</b>"
        if len(ends) <= 4:
            text = f"{gets} from {many(len(states), 'cell')},<br>then sees {end.sight}"
            notes.append(note(0.2, height, text, size=size, bordercolor=colour, **box))
        else:
            notes.append(note(0.2, height, f"{gets}, sees {end.sight}", size=12, xanchor="left"))
    verdict = f"<b>{len(ends)} outcomes: a fork</b>" if len(ends) > 1 else "<b>1 outcome: no fork</b>"
    notes.append(note(0.01, heights[-1] - max(0.8 * gap, 0.08), verdict, colour, 17, xanchor="left"))
    branches = arrows([[(0.06, height), (0.19, height)] for height in heights], colour, 2.5)
    trunk = theme.strokes([[(0.06, 0.9), (0.06, heights[-1])]], color=colour, width=2.5)
    return figure([trunk, branches], annotations=notes, xaxis=bare(0, 1), yaxis=bare(0, 1))


def groups_on_map(groups: Sequence[Neighbourhood], centre: tuple[float, float], epsilon: float) -> Figure:
    """The samples, the strip of {x} and the square of {x, y}. Clicks land on a grid of half units."""
    strip, square = groups
    points, (x, y) = samples()[0][: len(strip.inside)].round(2), centre
    apart = np.where(square.inside, square.apart, strip.apart)
    halves = np.arange(0.5, SIZE, 0.5)
    frames = rectangle(x - epsilon, 0, x + epsilon, SIZE), rectangle(x - epsilon, y - epsilon, x + epsilon, y + epsilon)
    size = 7 if strip.inside.sum() < 150 else 5
    plan, axes = continuous_plan()
    traces = [
        _click_pad(halves, halves),
        spots(points[~strip.inside][:MOST_BYSTANDERS], {"size": 4, "color": theme.FAINT}),
        spots(points[strip.inside & ~apart], {"size": size, "color": theme.GREEN}, name="ends like ◆"),
        spots(points[apart], {"size": size + 1, "color": ORANGE, "symbol": "x"}, name="ends differently"),
        *_inert(plan),
        *(
            theme.strokes([frame], color=colour, dash=dash, width=2.5)
            for frame, (colour, dash) in zip(frames, _SET_STYLES, strict=True)
        ),
        dots([x], [y], {"size": 11, "symbol": "diamond", "color": INK, "line": {"color": PAPER, "width": 1}}),
    ]
    return figure(traces, dragmode=False, showlegend=True, **axes)


def estimates(groups: Sequence[Neighbourhood]) -> Figure:
    """Each set's estimate as the samples came in."""
    counts = np.unique(np.geomspace(1, len(groups[0].inside), 200).round().astype(int))
    traces: list[Trace] = []
    for group, shape, (colour, dash) in zip(groups, ("strip", "square"), _SET_STYLES, strict=True):
        shares, name = group.estimates[counts - 1], f"{braces(group.members)}, the {shape}"
        line = {"type": "scatter", "mode": "lines", "line": {"color": colour, "dash": dash, "width": 3}}
        label = {"mode": "markers+text", "texttemplate": " <b>%{y:.0%}</b>", "textposition": "middle right"}
        traces.append(line | {"x": counts, "y": shares, "name": name, "hovertemplate": "%{y:.0%}<extra></extra>"})
        traces.append(dots(counts[-1:], shares[-1:], {"size": 9, "color": colour}, textfont={"color": colour}, **label))
    ticks = [1, 10, 100, 1000]
    return figure(
        traces,
        xaxis=theme.axis("Samples", type="log", range=[0, 4.3], tickvals=ticks, fixedrange=True, tickformat=","),
        yaxis=theme.axis("Look-alikes that end differently", range=[-0.04, 1.04], tickformat=".0%", fixedrange=True),
        showlegend=True,
    )


def editor(maze: Labyrinth, shown: str) -> Figure:
    """The sandbox, with one measurable's values if they fit. A click reports its place to a sixth of a cell."""
    values, side = maze.formulas[shown](*maze.states().T), max(maze.width, maze.height)
    labels = [number(value, 2) for value in values.tolist()]
    size = min(14, LABEL_ROOM // (side * max(2, *map(len, labels))))
    tiles, _ = floor(maze, np.unique(values, return_inverse=True)[1], labels if size >= 9 else (), size)
    _, grid = floor(maze)
    across, up = ((np.arange(6 * cells) + 0.5) / 6 - 0.5 for cells in (maze.width, maze.height))
    return maze_figure(maze, [tiles | {"hoverinfo": "skip", "hovertemplate": ""}, grid, _click_pad(across, up)])


def _click_pad(across: Array, up: Array) -> Trace:
    """An unseen layer, since a click is only reported where there is something to hit."""
    places = {"x": across.round(3), "y": up.round(3), "z": np.zeros((len(up), len(across)), int)}
    return {"type": "heatmap", "opacity": 0, "showscale": False, "hoverinfo": "none"} | places
