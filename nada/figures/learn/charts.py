"""The pictures of lessons 6 to 8: the odds of each outcome, the set-cover puzzle and the learning curves."""

from itertools import cycle

import numpy as np

from nada.experiments.curves import Curves
from nada.figures import theme
from nada.figures.costs import curves
from nada.figures.learn.marks import note
from nada.figures.theme import BLUE, GREEN, ORANGE, PURPLE, Figure, Trace, axis, figure
from nada.learn.noise import Group
from nada.learn.payoff import MIDDLES, WINDOW, Curve
from nada.theory.set_cover import SetCover
from nada.transitions import Members


def outcome_odds(group: Group) -> Figure:
    """A bar for each outcome and each kind of look-alike."""
    outcomes = sorted({outcome for chances in group.kinds.values() for outcome in chances})
    colours = cycle((BLUE, ORANGE, PURPLE, theme.GOLD) if len(group.kinds) > 1 else (GREEN,))
    bars = [
        {
            "type": "bar",
            "name": kind,
            "x": [outcome.replace(", ", "<br>") for outcome in outcomes],
            "y": [chances.get(outcome, 0) for outcome in outcomes],
            "marker": {"color": colour, "pattern": {"shape": shape, "fgcolor": theme.PAPER, "fillmode": "overlay"}},
            "text": [f"{100 * chances[outcome]:g}%" if outcome in chances else "" for outcome in outcomes],
            "constraintext": "none",
            "textposition": "outside",
            "textfont": {"size": 15, "color": theme.INK},
            "hoverinfo": "skip",
        }
        for (kind, chances), colour, shape in zip(group.kinds.items(), colours, cycle(("", "/", ".", "x")))
    ]
    title = f"The robot sees: <b>{group.sight}</b>. It tries to <b>{group.action}</b>."
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 15}}
    return figure(
        bars,
        title={"text": title, "x": 0.01, "y": 0.98, "yanchor": "top", "font": {"size": 16}},
        margin={"l": 8, "r": 8, "t": 74, "b": 8},
        xaxis=axis("What happens next", fixedrange=True, tickangle=0, tickfont={"size": 14}),
        yaxis=axis("Probability", range=[0, 1.1], tickformat=".0%", fixedrange=True),
        showlegend=True,
        legend=legend
        | {"title": {"text": "Unseen:", "font": {"size": 15}} if len(bars) > 1 else {}, "itemclick": False},
        bargap=0.35,
    )


def cover(puzzle: SetCover, chosen: Members) -> Figure:
    """What each measurable reads in each state. A clicked cell's `data` is its measurable."""
    readings = puzzle.measure(puzzle.states()).T.astype(int)
    on = np.array([[name in chosen] for name in puzzle.sets])
    grid = {
        "type": "heatmap",
        "z": readings * (1 + on),
        "customdata": [[name] * readings.shape[1] for name in puzzle.sets],
        "text": readings,
        "texttemplate": "%{text}",
        "textfont": {"size": 15},
        "colorscale": theme.steps_scale((theme.PANEL, theme.TINTS[4], BLUE)),
        "hovertemplate": "Click to add or remove %{customdata}<extra></extra>",
    } | {"zmin": -0.5, "zmax": 2.5, "showscale": False, "xgap": 3, "ygap": 8}
    left, below = puzzle.uncovered(chosen), len(puzzle.sets)
    pays = [note(state, -1, f"{reward:g}", theme.MUTED) for state, reward in enumerate(puzzle.model().rewards.ravel())]
    verdicts = [note(at, below, *(("✗", ORANGE) if at in left else ("✓", GREEN)), 20) for at in puzzle.elements]
    rows = ["Reward", *(f"<b>✓ {name}</b>" if name in chosen else f"{name}" for name in puzzle.sets), "Unlike state 0?"]
    frame = {"type": "rect", "x0": -0.52, "x1": readings.shape[1] - 0.48, "line": {"color": BLUE, "width": 2}}
    still = {"showgrid": False, "fixedrange": True, "tickfont": {"size": 15}}
    return figure(
        [grid],
        annotations=pays + verdicts,
        shapes=[frame | {"y0": row - 0.44, "y1": row + 0.44} for row in np.flatnonzero(on).tolist()],
        xaxis=axis("State", side="top", dtick=1, range=[-0.6, readings.shape[1] - 0.4], **still),
        yaxis=axis(
            "Measurable", tickvals=list(range(-1, below + 1)), ticktext=rows, range=[below + 0.5, -1.4], **still
        ),
    )


def search_costs(costs: Curves) -> Figure:
    """Over so many orders of magnitude, only powers of ten can be read."""
    picture = curves(costs)
    powers = axis(costs.y_title, type="log", exponentformat="power", nticks=7)
    return picture | {"layout": picture["layout"] | {"yaxis": powers}}


def learning_curves(learners: dict[str, Curve]) -> Figure:
    """Too few measurables, NADA's set and too many, in that order: the mean of the runs, inside their range."""
    traces: list[Trace] = []
    styles = ((ORANGE, "dot"), (GREEN, "solid"), (PURPLE, "dash"))
    for (name, learner), (colour, dash) in zip(learners.items(), styles, strict=True):
        line = {"type": "scatter", "mode": "lines", "line": {"color": colour, "dash": dash, "width": 3}}
        band = {
            "x": np.r_[MIDDLES, MIDDLES[::-1]],
            "y": np.r_[learner.goals.max(axis=0), learner.goals.min(axis=0)[::-1]],
        }
        band |= {"fill": "toself", "fillcolor": colour, "opacity": 0.15, "line": {"width": 0}, "showlegend": False}
        mean = {"x": MIDDLES, "y": learner.goals.mean(axis=0), "name": f"{name}: {learner.rows:,} rows"}
        traces += [
            line | band | {"hoverinfo": "skip"},
            line | mean | {"hovertemplate": "%{y:.0f} goals<extra></extra>"},
        ]
    return figure(
        traces,
        xaxis=axis("Moves made so far", fixedrange=True, tickformat=","),
        yaxis=axis(f"Goals reached per {WINDOW:,} moves", rangemode="tozero", fixedrange=True),
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 15}, "itemclick": False},
    )
