"""The pictures of lessons 2 and 3: a system in blocks, the graph of those blocks, and the game's board."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from nada.figures.learn.marks import TOKENS, arc, bare, note, routes, spots, tints, token
from nada.figures.learn.mazes import floor, maze_figure
from nada.figures.theme import FAINT, GOLD, INK, MUTED, ORANGE, PANEL, Figure, Trace, figure, strokes
from nada.learn.refinement import Arrows, arrows, letter
from nada.learn.ring import DIG, STEP
from nada.learn.systems import LABYRINTH, MAZE, RING, System
from nada.learn.words import signed
from nada.theory.bisimulation import OVER, block_count
from nada.transitions import Array


def _circle(count: int) -> Array:
    """Places on a clock face, the last at the top. A lone one is in the middle."""
    angles = 2 * np.pi * np.arange(1, count + 1) / count
    return np.c_[np.sin(angles), np.cos(angles)] * (count > 1)


def _diagram(traces: list[Trace], notes: list[dict[str, Any]]) -> Figure:
    square = {"xaxis": bare(-1.42, 1.42), "yaxis": bare(-1.42, 1.42, scaleanchor="x")}
    return figure(traces, annotations=notes, **square)


def _nodes(places: Array, colours: list[str], labels: list[str], size: int = 56, font: int = 16) -> Trace:
    marker = {"size": size, "color": colours, "line": {"color": MUTED, "width": 1}}
    label = {"mode": "markers+text", "text": labels, "textfont": {"size": font, "color": INK}}
    return spots(places, marker, **label)


def _ring(blocks: Array | None, over: list[Trace]) -> Figure:
    """The rooms. A clicked room's `data` is its number."""
    places = _circle(len(RING.model.states))
    steps = [arc(place, places[after]) for place, after in zip(places, RING.model.successors[:, STEP, 0], strict=True)]
    labels = [f"{room:g}" for room in RING.model.states[:, 0]]
    if blocks is not None:
        labels = [f"{room}<br><b>{letter(block)}</b>" for room, block in zip(labels, blocks, strict=True)]
    rooms = _nodes(places, [PANEL] * len(places) if blocks is None else tints(blocks), labels)
    rooms |= {"customdata": RING.model.states[:, 0], "hoverinfo": "none"}
    gold = places[RING.model.rewards[:, DIG, 0] > 0]
    notes = [note(x, y * 1.3, "<b>★ gold</b>", GOLD) for x, y in gold.tolist()]
    notes.append(note(0, 0, "<b>STEP</b> follows the arrow.<br><b>DIG</b> stays, and pays<br>+1 on gold.", MUTED, 14))
    return _diagram([*routes(steps, MUTED), rooms, *over], notes)


def _titled(picture: Figure, title: str) -> Figure:
    heading = {"text": title, "x": 0.5, "y": 0.985, "yanchor": "top", "font": {"size": 15, "color": MUTED}}
    return picture | {"layout": picture["layout"] | {"title": heading, "margin": {"l": 8, "r": 8, "t": 30, "b": 8}}}


def partitioned(system: System, blocks: Array) -> Figure:
    """Every state, with the tint and the letter of its block."""
    if system is RING:
        return _titled(_ring(blocks, []), "The rooms, and the block of each")
    letters = [letter(block) for block in blocks]
    return _titled(maze_figure(MAZE, floor(MAZE, blocks, letters, 11)), "The cells, and the block of each")


def block_graph(system: System, blocks: Array) -> Figure:
    """One node for each block, with the forks marked. Without forks this is the quotient model."""
    return _ring_graph(blocks) if system is RING else _maze_graph(blocks)


def _links(found: Arrows, actions: Iterable[int], forked: bool) -> list[tuple[int, int]]:
    """The pairs of blocks that these actions join, either where they fork or where they do not."""
    chosen = [(block, found[block, action]) for block, action in found if action in actions]
    reached = {(block, after) for block, ends in chosen if (len(ends) > 1) == forked for _, after in ends}
    return sorted(link for link in reached if link[1] != OVER)


def _blocks(places: Array, size: int = 56, font: int = 16) -> Trace:
    names = [f"<b>{letter(block)}</b>" for block in range(len(places))]
    return _nodes(places, tints(np.arange(len(places))), names, size, font)


def _maze_graph(blocks: Array) -> Figure:
    """Each block stands on its most central cell. Moves go both ways here, so lines need no heads."""
    found = arrows(LABYRINTH, blocks)
    cells = (LABYRINTH.model.states[blocks == block] for block in range(block_count(blocks)))
    places = np.array([own[np.hypot(*(own - own.mean(axis=0)).T).argmin()] for own in cells])
    traces = []
    for forked, style in ((False, {"color": FAINT}), (True, {"color": ORANGE, "dash": "dot"})):
        links = {tuple(sorted(link)) for link in _links(found, range(len(MAZE.actions)), forked)}
        traces.append(strokes([places[list(link)].tolist() for link in sorted(links)], width=1.5, **style))
    ambiguous = sorted({block for (block, _), ends in found.items() if len(ends) > 1})
    traces.append(spots(places[ambiguous], {"symbol": "diamond", "size": 28, "color": ORANGE}))
    frame = {"xaxis": bare(-0.7, MAZE.width - 0.3), "yaxis": bare(-1.7, MAZE.height - 0.4, scaleanchor="x")}
    picture = figure([*traces, _blocks(places, 24, 10)], **frame)
    return _titled(picture, "The blocks as an MDP. Diamonds have forks")


def _ring_graph(blocks: Array) -> Figure:
    """STEP is drawn as arrows. DIG always stays, so it is a caption."""
    found, places = arrows(RING, blocks), 0.8 * _circle(block_count(blocks))
    plain, forked = ([_edge(*places[list(link)]) for link in _links(found, [STEP], fork)] for fork in (False, True))
    notes = []
    for block, (x, y) in enumerate(places.tolist()):
        if any(paid := sorted({reward for reward, _ in found[block, DIG]})):
            text = f"<b>DIG pays {' or '.join(map(signed, paid))}</b>"
            notes.append(note(x, y + (0.3 if y > 0.1 else -0.3), text, ORANGE if len(paid) > 1 else INK))
    traces = [*routes(plain, MUTED), *routes(forked, ORANGE, 2.5, "dash"), _blocks(places)]
    return _titled(_diagram(traces, notes), "The blocks as an MDP. Forks are orange")


def _edge(start: Array, end: Array) -> Array:
    if (start != end).any():
        return arc(start, end, 0.3)
    outward = start / np.hypot(*start) if start.any() else np.array([0.0, 1.0])
    angles = np.arctan2(*-outward) + np.linspace(0, 2 * np.pi, 21)
    return start + 0.24 * (outward + np.c_[np.sin(angles), np.cos(angles)])


def board(system: System, pairs: list[tuple[int, ...]]) -> Figure:
    """The two tokens, after visiting these pairs of states."""
    if system is RING:
        places = _circle(len(system.model.states))
        return _ring(None, [token(which, 0.7 * places[state]) for which, state in enumerate(pairs[-1])])
    places = np.vstack([system.model.states, MAZE.goal])
    marks = []
    for which, trail in enumerate(zip(*pairs, strict=True)):
        moves = [places[list(move)] for move in pairwise(trail) if len(set(move)) > 1]
        marks += [routes(moves, TOKENS[which][0], 3, "dot")[0], token(which, places[trail[-1]])]
    return maze_figure(MAZE, floor(MAZE), marks)
