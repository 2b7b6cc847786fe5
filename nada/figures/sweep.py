"""One estimator's part of a sweep, in four views. The first parameter runs across, and the second one up."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nada.environments import environment
from nada.experiments.plan import Cell, Plan, label
from nada.experiments.sweep import Sweep, Tally
from nada.experiments.truth import GRADES, solutions
from nada.figures.grades import MARKS, grade_bars, legend_keys, link, numbered
from nada.figures.theme import BLUE, GREEN, PANEL, SHARE_SCALE, Figure, axis, figure
from nada.parameters import SPECS

MOST_MEASURABLES, MOST_TICKS = 12, 13
COSTS = {"sets_scored": "Sets scored", "seconds": "Processor seconds"}


def outcomes(sweep: Sweep, estimator: str) -> Figure:
    """Each setting as a bar, split by the share of its seeds with each grade. What is still to run stays grey."""
    plan, flat = sweep.plan, len(sweep.plan.vary) == 1
    cells = _cells(plan, estimator)
    places = np.array(list(cells.values()))

    def bars(shown: Any, start: Any, share: Any) -> dict[str, Any]:
        across, up = places[shown].T
        if flat:
            return {"x": across, "base": start, "y": share, "width": 0.86}
        return {"orientation": "h", "y": up, "base": across - 0.47 + 0.94 * start, "x": 0.94 * share, "width": 0.9}

    empty = bars(slice(None), np.zeros(len(cells)), np.ones(len(cells)))
    traces = [*legend_keys(), grade_bars(None, hoverinfo="skip", **empty)]
    filled = np.zeros(len(cells))
    for grade in GRADES:
        runs = [[run for run in sweep.by_cell.get(cell, ()) if run.outcome.grade == grade] for cell in cells]
        share = np.array([len(alike) for alike in runs]) / len(plan.seeds)
        firsts = [alike[0] for alike in runs if alike]
        traces.append(
            grade_bars(
                grade,
                showlegend=False,
                legendgroup=grade,
                text=[MARKS[grade]] * len(firsts),
                hovertext=[_hover(sweep, run.cell, f"Click to open seed {run.seed}: {run.outcome}") for run in firsts],
                customdata=[link(plan.trial(run.cell, run.seed)) for run in firsts],
                **bars(share > 0, filled[share > 0], share[share > 0]),
            )
        )
        filled = filled + share
    shares = axis("Share of runs", range=[0, 1], tickformat=".0%", dtick=0.25, fixedrange=True, showgrid=False)
    return _frame(traces, plan, shares, barmode="overlay", showlegend=True)


def size(sweep: Sweep, estimator: str) -> Figure:
    """The mean number of measurables selected, against the true number."""
    truth = len(solutions(sweep.plan.environment)[0])
    drawn = _quantity(sweep, estimator, "Measurables selected", lambda tally: tally.size, truth + 1)
    if len(sweep.plan.vary) == 1:
        line, label = (
            {"color": GREEN, "dash": "dash"},
            {"text": "true size", "textposition": "end", "font": {"color": GREEN}},
        )
        level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": truth, "y1": truth, "layer": "below"}
        drawn["layout"]["shapes"] = [level | {"line": line, "label": label}]
    return drawn


def cost(sweep: Sweep, estimator: str, unit: str) -> Figure:
    """The mean cost of a run, in one of `COSTS`."""
    return _quantity(sweep, estimator, COSTS[unit], lambda tally: getattr(tally, unit), 0.01)


def measurables(sweep: Sweep, estimator: str) -> Figure:
    """How often each measurable is selected at each value of the first parameter. Long lists keep the commonest."""
    plan, every = sweep.plan, environment(sweep.plan.environment).measurables
    totals = {name: sum(tally.chosen.get(name, 0) for tally in sweep.tallies.values()) for name in every}
    names = sorted(sorted(every, key=lambda name: -totals[name])[:MOST_MEASURABLES], key=every.index)
    chosen, runs = np.zeros((len(names), _shape(plan)[1])), np.zeros(_shape(plan)[1])
    for cell, (across, _) in _cells(plan, estimator).items():
        if tally := sweep.tallies.get(cell):
            chosen[:, across] += [tally.chosen.get(name, 0) for name in names]
            runs[across] += tally.runs
    shares = chosen / np.where(runs, runs, np.nan)
    hover = [
        [f"<b>{name}</b> in {a:.0f} of {b:.0f} runs" for a, b in zip(row, runs, strict=True)]
        for name, row in zip(names, chosen, strict=True)
    ]
    heat = _heat(shares, 1, ".0%", hovertext=hover)
    drawn = _frame([heat], plan, None)
    drawn["layout"]["yaxis"] = numbered("Measurable", names, range=[len(names) - 0.5, -0.5])
    return drawn


def _quantity(sweep: Sweep, estimator: str, title: str, read: Callable[[Tally], float], least: float) -> Figure:
    """A curve or a heat map, on one scale for both estimators."""
    plan = sweep.plan
    top = max([least, *map(read, sweep.tallies.values())])
    values = np.full(_shape(plan), np.nan)
    hover, links = np.full((2, *_shape(plan)), "", dtype=object)
    for cell, (across, up) in _cells(plan, estimator).items():
        if tally := sweep.tallies.get(cell):
            values[up, across] = read(tally)
            hover[up, across] = _hover(sweep, cell, f"{title}: {read(tally):,.4g}")
            links[up, across] = link(plan.trial(cell, sweep.typical(cell).seed))
    if len(plan.vary) == 2:
        trace = _heat(values, top, ".3~r", hovertext=hover.tolist(), customdata=links.tolist())
    else:
        trace = {
            "type": "scatter",
            "y": values[0],
            "line": {"color": BLUE},
            "mode": "lines+markers",
            "marker": {"size": 9},
        }
        trace |= {"hovertext": hover[0].tolist(), "hoverinfo": "text", "customdata": links[0].tolist()}
    return _frame([trace], plan, axis(title, range=[-0.06 * top, 1.1 * top], fixedrange=True))


def _heat(values: Any, top: float, digits: str, **options: Any) -> dict[str, Any]:
    bar = {"thickness": 10, "outlinecolor": PANEL, "tickformat": digits}
    scale = {"colorscale": SHARE_SCALE, "zmin": 0, "zmax": top, "colorbar": bar, "hoverongaps": False}
    numbers = {"texttemplate": f"%{{z:{digits}}}"} if values.shape[1] <= 12 and digits != ".0%" else {}
    return {"type": "heatmap", "z": values, "xgap": 2, "ygap": 2, "hoverinfo": "text"} | scale | numbers | options


def _frame(traces: list[dict[str, Any]], plan: Plan, flat_axis: dict[str, Any] | None, **layout: Any) -> Figure:
    axes = [numbered(SPECS[name].label, [label(value) for value in values]) for name, values in plan.vary.items()]
    ticks = slice(None, None, math.ceil(_shape(plan)[1] / MOST_TICKS))
    axes[0] |= {key: axes[0][key][ticks] for key in ("tickvals", "ticktext")}
    return figure(traces, xaxis=axes[0], yaxis=axes[1] if axes[1:] else flat_axis, uirevision=repr(plan), **layout)


def _shape(plan: Plan) -> tuple[int, int]:
    across, *up = map(len, plan.vary.values())
    return up[0] if up else 1, across


def _cells(plan: Plan, estimator: str) -> dict[Cell, tuple[int, int]]:
    """The column and row of each cell."""
    own = (cell for cell in plan.cells() if cell.estimator == estimator)
    return {cell: divmod(place, _shape(plan)[0]) for place, cell in enumerate(own)}


def _hover(sweep: Sweep, cell: Cell, last: str) -> str:
    unsure = sum(run.outcome.verdict != "sufficient" for run in sweep.by_cell[cell])
    doubts = f"; {unsure} did not claim to be sufficient" if unsure else ""
    return f"<b>{sweep.plan.describe(cell)}</b><br>{sweep.tallies[cell]}{doubts}<br>{last}"
