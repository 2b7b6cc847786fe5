"""From discovery to transfer: the pruned lattice, the learning curves, and the two kinds of abstraction compared."""

from collections.abc import Collection
from itertools import combinations, groupby

import numpy as np

from nada.explain import braces
from nada.figures import theme
from nada.figures.taxi import floor_plan, map_axes
from nada.figures.theme import BLUE, FAINT, GREEN, GRID, INK, MUTED, ORANGE, PAPER, PURPLE, Figure, axis, dots, words
from nada.policy import IRRELEVANT, UNDECIDED, Discovery, Exact, Taxi, Transfer
from nada.policy.races import CLOSE_ENOUGH, NAMES
from nada.transitions import Members

STYLES = {
    "plain": (MUTED, "dash"),
    "naive": (ORANGE, "dashdot"),
    "textbook": (PURPLE, "dot"),
    "improved": (BLUE, "solid"),
}


def pruned_lattice(found: Discovery) -> Figure:
    """Each set of features, with the trajectory states at which it was irrelevant out of those where it was tested."""
    spots: dict[Members, tuple[float, int]] = {}
    for size, level in groupby(found.lattice, len):
        sets = list(level)
        spots |= {ignored: ((i + 0.5) / len(sets), size) for i, ignored in enumerate(sets)}
    tested = {ignored: int(tests.tested.sum()) for ignored, tests in found.lattice.items()}
    passed = {ignored: int((tests.verdicts == IRRELEVANT).sum()) for ignored, tests in found.lattice.items()}
    edges = [(below, above) for above in spots for below in filter(None, combinations(above, len(above) - 1))]
    traces = [
        theme.strokes([(spots[a], spots[b]) for a, b in edges if not tested[b]], color=GRID, width=1, dash="dot"),
        theme.strokes([(spots[a], spots[b]) for a, b in edges if tested[b]], color=FAINT, width=1.5),
    ]
    kinds = {
        "irrelevant somewhere": ([key for key in spots if passed[key]], "circle", GREEN),
        "tested, never irrelevant": ([key for key in spots if tested[key] and not passed[key]], "square", MUTED),
        "pruned: never tested": ([key for key in spots if not tested[key]], "x", FAINT),
    }
    for name, (sets, symbol, colour) in kinds.items():
        x, y = ([spots[key][i] for key in sets] for i in (0, 1))
        sizes = [12 + 18 * np.sqrt(passed[key] / len(found.path)) for key in sets]
        notes = [
            f"{braces(key)}<br>tested at {tested[key]} of {len(found.path)} states<br>irrelevant at {passed[key]}"
            f"<br>undecided at {(found.lattice[key].verdicts == UNDECIDED).sum()}"
            for key in sets
        ]
        marker = {"symbol": symbol, "color": colour, "size": sizes, "opacity": 1, "line": {"color": PAPER, "width": 1}}
        labels = [
            f"<b>{', '.join(feature[0] for feature in key)}</b>"
            + f"<br>{passed[key]} of {tested[key]}" * bool(tested[key])
            for key in sets
        ]
        traces.append(dots(x, y, marker, name=name, text=notes, hoverinfo="text"))
        traces.append(
            words(x, np.subtract(y, 0.14), labels, MUTED if symbol == "x" else INK, 13, textposition="bottom center")
        )
    return theme.figure(
        traces,
        xaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis=axis(
            "Features ignored", range=[0.4, max(map(len, spots)) + 0.2], dtick=1, showgrid=False, fixedrange=True
        ),
        showlegend=True,
    )


def curves(outcome: Transfer | None) -> Figure:
    """Each learner's shortfall, with its 95% band. Up is better. Before the first map there are only the axes."""
    bands, lines = [], []
    for learner, (colour, dash) in STYLES.items():
        steps, mean, low, high = (outcome.checkpoints, *outcome.curve(learner)) if outcome else np.empty((4, 0))
        shared = {"type": "scatter", "mode": "lines", "legendgroup": learner}
        outline = {"x": np.append(steps, steps[::-1]), "y": np.append(low, high[::-1]), "line": {"width": 0}}
        fill = {"fill": "toself", "fillcolor": colour, "opacity": 0.16, "hoverinfo": "skip", "showlegend": False}
        bands.append(shared | outline | fill)
        style = {"line": {"color": colour, "dash": dash, "width": 2.5}, "name": NAMES[learner]}
        lines.append(shared | style | {"x": steps, "y": mean, "hovertemplate": "%{y:.1f} short after %{x:,} steps"})
    goal = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": CLOSE_ENOUGH, "y1": CLOSE_ENOUGH}
    goal["line"] = {"color": GREEN, "width": 1.5}
    goal["label"] = {
        "text": f"close enough: within {CLOSE_ENOUGH:g}",
        "textposition": "start",
        "font": {"color": GREEN},
    }
    ticks = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000]
    return theme.figure(
        [*bands, *lines],
        xaxis=axis("Steps of experience on the new map", rangemode="tozero", showticklabels=outcome is not None),
        yaxis=axis("Return short of the best", type="log", range=[3.05, -1.05], tickvals=ticks),
        shapes=[goal],
        showlegend=True,
        margin={"l": 8, "r": 8, "t": 30, "b": 8},
    )


def thumbnail(taxi: Taxi) -> Figure:
    """A map with nothing on it."""
    return theme.figure(floor_plan(taxi, scale=0.6), **{k: v | {"visible": False} for k, v in map_axes(taxi).items()})


def comparison(truth: Exact, kept: Collection[str]) -> Figure:
    """For each feature, the states at which a model-preserving abstraction needs it, and those where a policy does."""
    names, count = truth.task.names, len(truth.task)
    bars = (
        ("To predict rewards and moves (NADA)", [count * (name in kept) for name in names], BLUE, "/"),
        ("To choose the best action (Jong and Stone)", [count - truth.counts[name,] for name in names], GREEN, ""),
    )
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": names,
            "x": needed,
            "text": [f"{who}: {some:,}" for some in needed],
            "textposition": "outside",
            "cliponaxis": False,
            "textfont": {"color": colour, "size": 14},
            "marker": {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay", "fgcolor": PAPER}},
            "hoverinfo": "skip",
        }
        for who, (name, needed, colour, pattern) in zip(("model", "policy"), bars, strict=True)
    ]
    title = f"States at which the feature is needed, out of {count:,}"
    return theme.figure(
        traces,
        xaxis=axis(title, range=[0, 1.2 * count], fixedrange=True, showgrid=False),
        yaxis=axis("Feature", autorange="reversed", fixedrange=True, showgrid=False, ticklabelstandoff=6),
        showlegend=True,
        margin={"l": 8, "r": 8, "t": 30, "b": 8},
    )
