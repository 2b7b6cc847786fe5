"""The lattice of sets, as in the thesis's Fig. 5.1: sets by size, abstraction paths in colour, nodes by ambiguity."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from nada.ambiguity.judgement import Judgement
from nada.explain import braces, number
from nada.figures import theme
from nada.figures.ambiguity import resolvable
from nada.figures.theme import BLUE, FAINT, GREEN, GRID, INK, MUTED, ORANGE, Figure, Trace, dots, escape, strokes, words
from nada.search.steps import Step
from nada.transitions import Array, Members

Spots: TypeAlias = dict[Members, tuple[float, float]]

WHOLE = 7
"""With more measurables than this, only the visited sets are drawn."""
MOST_NODES, MOST_SCANNED, MOST_ROWS = 400, 24, 12
ROOM, NODE, SPECK = 74, 5.0, 0.9
"""The width of a row, of a visited set and of any other, in characters of a label."""
LONGEST_MOVE = 20
"""In characters. A longer move of several measurables is labelled with their number."""
PATH_COLOURS = (BLUE, theme.PURPLE, theme.GOLD, theme.SKY, theme.ROSE)


def lattice(
    path: Sequence[Step],
    measurables: Sequence[str],
    solutions: Iterable[Sequence[str]] = (),
    step: int | None = None,
    inspected: Judgement | None = None,
) -> Figure:
    """The search as of one step, by default its last, with what is still to come drawn faintly.

    The ring is on that step's set, or on an inspected one. Each node's `customdata` is its `set_id`. The audit's
    steps are dashed and end at a diamond, and a cross covers a set that it refutes.
    """
    step = len(path) - 1 if step is None else step
    current = inspected or path[step].judgement
    solved = [tuple(members) for members in solutions]
    judged = {item.members: item.judgement for item in path} | {current.members: current}
    main = lineage(path, solved[0] if solved else path[-1].members)
    audits = [item for item in path if item.kind == "audit"]
    adopted = [item.members for item in [*audits[::-1], *path] if item.adopted and item.kind != "trial"]
    scanned = dict.fromkeys(item.members for item in path if item.kind == "trial")
    tried = [members for members in judged if members not in scanned]
    shown = list(scanned)[: None if len(measurables) <= WHOLE else MOST_SCANNED]
    ranked = list(dict.fromkeys([*main, *solved, *adopted, *tried, *shown]))[:MOST_NODES]
    ranked += [] if current.members in ranked else [current.members]
    spots, sides, heights = _arrange(ranked, judged, path, measurables)
    reached = {item.members for item in path[: step + 1]} | {current.members}
    visited = [members for members in ranked if members in judged]
    traces = [
        *_backdrop(spots, measurables, judged),
        *_edges(path, step, spots, set(sides)),
        *_nodes(visited, judged, reached, {item.members for item in audits}, solved, spots, measurables),
        *_crosses(audits, spots),
        dots(
            *_coordinates([current.members], spots),
            {"symbol": "circle-open", "size": 26, "color": INK, "line": {"width": 2.5}},
        ),
        _labels(sides, [*solved[:1], current.members], spots),
    ]
    top = max(heights.values())
    ticks = [min(heights)]
    for size, height in heights.items():
        ticks += [size] * (height - heights[ticks[-1]] > top / 22)
    sizes = {"tickvals": [heights[size] for size in ticks], "ticktext": ticks, "ticks": "", "showline": False}
    return theme.figure(
        traces,
        xaxis={"visible": False, "range": [-0.045, 1.045]},
        yaxis=theme.axis(
            "Measurables in the set", range=[-0.06 * top - 0.1, 1.04 * top + 0.35], showgrid=False, **sizes
        ),
        uirevision=f"{len(measurables)} {len(heights)}",
    )


def set_id(members: Iterable[str], measurables: Sequence[str]) -> str:
    """A set as its column numbers, from 1, such as "1.2". The empty set is "0"."""
    return ".".join(str(measurables.index(name) + 1) for name in members) or "0"


def lineage(path: Sequence[Step], members: Members) -> list[Members]:
    """A set, the one that it was first reached from, and so on back to the start."""
    parents = {item.members: item.parent for item in reversed(path)}
    line = [members]
    while (parent := parents.get(line[-1])) is not None and parent not in line:
        line.append(parent)
    return line


def _arrange(
    ranked: list[Members], judged: dict[Members, Judgement], path: Sequence[Step], measurables: Sequence[str]
) -> tuple[Spots, dict[Members, str], dict[int, float]]:
    """Place each set. Visited rows near the first set's get more height, and sets with a label more width."""
    rows: dict[int, list[Members]] = defaultdict(list)
    for members in ranked:
        rows[len(members)].append(members)
    whole = len(measurables) <= WHOLE
    sizes = list(range(len(measurables) + 1)) if whole else sorted(rows)
    roomy = set(sorted(rows, key=lambda size: abs(size - len(ranked[0])))[: None if len(rows) <= MOST_ROWS else 6])
    gaps = [1.0 if size in roomy else min(0.3, 5 / len(sizes)) for size in sizes[1:]]
    heights = dict(zip(sizes, np.cumsum([0.0, *gaps]).tolist(), strict=True))
    parents = {item.members: item.parent for item in reversed(path)}
    column = {name: j for j, name in enumerate(measurables)}
    spots: Spots = {}
    sides: dict[Members, str] = {}
    for size in sizes:
        visited = rows.get(size, [])
        rest = [members for members in combinations(measurables, size) if members not in visited] if whole else []
        room = ROOM - NODE * len(visited) - SPECK * len(rest) if size in roomy else 0
        fits = np.cumsum([len(_label(members)) for members in visited]) <= max(room, 0)
        labelled = {members for members, fit in zip(visited, fits, strict=True) if fit}
        # A set stands over the one that it came from, so that few edges cross.
        row = sorted(visited, key=lambda m: (spots.get(parents.get(m) or (), (0.5,))[0], [column.get(n, 0) for n in m]))
        order = [(i + 1) / (len(row) + 1) for i in range(len(row))] + [(i + 0.5) / len(rest) for i in range(len(rest))]
        row = [(row + rest)[i] for i in np.argsort(order, kind="stable")]
        texts = np.array([len(_label(members)) * (members in labelled) for members in row])
        across, leftwards = _spread(np.array([NODE if m in judged else SPECK for m in row]), texts, bool(visited))
        # A crowded row is dealt into a few lanes.
        lanes = min(1 + len(visited) // 30, 6)
        up = heights[size] + 0.1 * (np.arange(len(row)) % lanes - (lanes - 1) / 2)
        spots |= dict(zip(row, zip(across.round(4).tolist(), up.tolist(), strict=True), strict=True))
        sides |= {
            members: "middle left" if left else "middle right"
            for members, left in zip(row, leftwards, strict=True)
            if members in labelled
        }
    return spots, sides, heights


def _spread(nodes: Array, texts: Array, fill: bool) -> tuple[Array, Array]:
    """Where a row's nodes go, from 0 to 1, and which have their label on the left. Widths are in characters."""
    widths = nodes + texts
    if fill:
        widths = widths + max(ROOM - widths.sum(), 0) * nodes / nodes.sum()
    span = max(widths.sum(), 0.45 * ROOM)
    middles = 0.5 + (widths.cumsum() - widths / 2 - widths.sum() / 2) / span
    leftwards = middles < 0.49
    return middles + np.where(leftwards, 1, -1) * texts * (len(nodes) > 1) / 2 / span, leftwards


def _label(members: Members) -> str:
    if len(text := braces(members)) <= 30:
        return text
    if len(members) > 3:
        return _size(members)
    return braces(theme.shorten(name, 26 // len(members)) for name in members)


def _size(members: Members) -> str:
    return f"{len(members)} measurables"


def _hover(members: Members, judgement: Judgement | None) -> str:
    said = "Not visited"
    if judgement:
        helped = f"{len(resolvable(judgement))} of {len(judgement.outcomes)}"
        said = f"Ambiguity {number(judgement.ambiguity)}<br>An addition helps with {helped} outcomes"
    return f"<b>{escape(braces(members), 70)}</b><br>{said}"


def _shade(judgement: Judgement) -> float:
    """How ambiguous a set looks.

    On continuous data the worst outcome stays near 1 until the last member is in, and may stay high even then. So
    there it is the mean over the outcomes, counting only those that an addition would help with.
    """
    if judgement.count is not None:
        return judgement.ambiguity
    helped = resolvable(judgement)
    return sum(value / len(judgement.outcomes) for name, value in judgement.outcomes.items() if name in helped)


def _backdrop(spots: Spots, measurables: Sequence[str], judged: dict[Members, Judgement]) -> list[Trace]:
    """The sets that the search had no need to visit."""
    whole = len(measurables) <= WHOLE
    edges = [
        (spots[m], spots[less]) for m in spots if whole and m for less in combinations(m, len(m) - 1) if less in spots
    ]
    rest = [members for members in spots if members not in judged]
    return [
        strokes(edges, color=GRID, width=0.6) | {"opacity": 0.75},
        _clickable(rest, spots, measurables, judged, {"size": 6, "color": FAINT}),
    ]


def _clickable(
    sets: list[Members], spots: Spots, names: Sequence[str], judged: dict[Members, Judgement], marker: dict[str, Any]
) -> Trace:
    hover = [_hover(members, judged.get(members)) for members in sets]
    ids = [set_id(members, names) for members in sets]
    return dots(*_coordinates(sets, spots), marker, hoverinfo="text", hovertext=hover, customdata=ids)


def _coordinates(sets: Sequence[Members], spots: Spots) -> tuple[list[float], list[float]]:
    return [spots[members][0] for members in sets], [spots[members][1] for members in sets]


def _edges(path: Sequence[Step], step: int, spots: Spots, labelled: set[Members]) -> list[Trace]:
    lines: dict[tuple[str, float, str, bool], list[Any]] = defaultdict(list)
    marks: dict[str, list[tuple[float, float, str]]] = defaultdict(list)
    top = max(y for _, y in spots.values()) or 1
    for i, item in reversed(list(enumerate(path))):
        if item.parent is None or item.parent == item.members or not {item.parent, item.members} <= spots.keys():
            continue
        colour, width, dash = _style(item)
        line = _curve(spots, item, top)
        lines[colour, width, dash, i <= step].append(line)
        refuting = item.kind == "audit" and not item.adopted
        if i == step or refuting or (item.adopted and {item.parent, item.members} <= labelled):
            change = "audit: " * (item.kind == "audit" and (refuting or i == step)) + _change(item)
            # Long labels take turns along their edges, so that neighbours do not collide.
            point = line[5 if len(change) <= 8 or item.kind == "audit" else 4 + 3 * (i % 2)]
            marks[colour].append((*point, f"<b>{escape(change)}</b>"))
    traces = [
        strokes(found, color=colour, width=width, dash=dash) | {"opacity": 1 if past else 0.3}
        for (colour, width, dash, past), found in lines.items()
    ]
    for colour, found in marks.items():
        x, y, text = zip(*found, strict=True)
        traces.append(words(x, y, text, colour, 13))
    return traces


def _style(step: Step) -> tuple[str, float, str]:
    """An edge's colour, width and dash."""
    if step.kind == "audit":
        return INK if step.adopted else ORANGE, 2.5, "6px,3px"
    return (PATH_COLOURS[step.path % len(PATH_COLOURS)], 2.5, "solid") if step.adopted else (MUTED, 1, "dot")


def _curve(spots: Spots, step: Step, top: float) -> list[tuple[float, float]]:
    """A swap arches over the sets of its row. The audit may skip rows or retrace an edge, so it swings to the side."""
    (x0, y0), (x1, y1) = spots[step.parent or ()], spots[step.members]
    arch = len(step.added) == len(step.removed)
    swing = min(max(1.5 * (y1 - y0) / top, -0.4), 0.4) * (step.kind == "audit") * (0.1 < (x0 + x1) / 2 < 0.9)
    return [
        (x0 + (x1 - x0) * t + swing * t * (1 - t), y0 + (y1 - y0) * t + arch * t * (1 - t))
        for t in np.linspace(0, 1, 11).tolist()
    ]


def _change(step: Step) -> str:
    change = theme.shorten(step.move, LONGEST_MOVE)
    if change != step.move and len(step.added) + len(step.removed) > 2:
        counts = (f"{sign}{len(names)}" for sign, names in (("+", step.added), ("−", step.removed)) if names)
        change = f"{' '.join(counts)} measurables"
    return change


def _crosses(audits: list[Step], spots: Spots) -> list[Trace]:
    refuted = [item.parent for item in audits if not item.adopted and item.parent is not None and item.parent in spots]
    return [dots(*_coordinates(refuted, spots), theme.REFUTED | {"size": 17})] if refuted else []


def _nodes(
    sets: list[Members],
    judged: dict[Members, Judgement],
    reached: set[Members],
    audited: set[Members],
    solved: list[Members],
    spots: Spots,
    measurables: Sequence[str],
) -> list[Trace]:
    crowd = np.bincount([len(members) for members in sets])
    sizes = [16 if crowd[len(members)] <= 12 and np.count_nonzero(crowd) <= MOST_ROWS else 9 for members in sets]
    stars = [members for members in solved if members in spots]
    shades = [_shade(judged[members]) for members in sets]
    marker = {
        "size": sizes,
        "color": shades,
        "colorscale": theme.AMBIGUITY_SCALE,
        "cmin": 0,
        "cmax": max(shades) or 1,
        "opacity": 1,
        "symbol": ["diamond" if members in audited else "circle" for members in sets],
        "line": {
            "color": [FAINT if m not in reached else INK if m in audited else MUTED for m in sets],
            "width": [1.5 if members in audited else 1 for members in sets],
        },
    }
    star = {
        "symbol": "star",
        "size": 19 if len(stars) <= 12 else 11,
        "color": GREEN,
        "line": {"color": theme.PAPER, "width": 1},
    }
    hidden = {"size": [0 if members in stars else size for members, size in zip(sets, sizes, strict=True)]}
    return [
        _clickable(sets, spots, measurables, judged, marker | hidden),
        _clickable(stars, spots, measurables, judged, star),
    ]


def _labels(sides: dict[Members, str], needed: list[Members], spots: Spots) -> Trace:
    """Each label stands on its node's outer side, clear of the edges. An unseen marker sets how far.

    The needed sets, of which the last is the current one, get a label above them if their row has no room.
    """
    current, above = needed[-1], ("top right", "top center", "top center", "top left")
    sides = {members: above[int(3.99 * spots[members][0])] for members in needed} | sides
    # The axis gives each set's size, so a label that says no more is only clutter.
    sides = {m: side for m, side in sides.items() if m in needed or _label(m) != _size(m)}
    text = [f"<b>{escape(_label(m))}</b>" if m == current else escape(_label(m)) for m in sides]
    gaps = {"size": [22 if members == current else 14 for members in sides], "opacity": 0}
    x, y = _coordinates(list(sides), spots)
    return words(x, y, text, mode="markers+text", marker=gaps, textposition=list(sides.values()))
