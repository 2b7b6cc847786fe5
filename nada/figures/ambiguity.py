"""Each outcome's ambiguity along the search, over what each candidate would resolve at one step."""

from typing import Any

from nada.ambiguity.judgement import Judgement
from nada.explain import braces, number, refuted
from nada.figures import theme
from nada.figures.theme import BLUE, FAINT, GREEN, INK, MUTED, ORANGE, Figure, Trace, axis, dots, escape, shorten, words
from nada.result import Result
from nada.search.steps import Step

MOST_STEPS, MOST_OUTCOMES, MOST_CANDIDATES = 60, 8, 6
"""A longer search shows the steps around the current one."""


def ambiguity(result: Result, step: int, inspected: Judgement | None = None) -> Figure:
    """One row of bars for each outcome, and one bar for each candidate.

    An outcome's bar is orange if some extension resolves it, and grey if none does: the search stops where all are
    grey, however tall. The bar that the step's witness is about is outlined, and its row named in bold.

    A click above has the step's number, from 1, as its `customdata`, and a click below the candidate's name.
    """
    path, selected = result.path, result.selected
    judgement = inspected or path[step].judgement
    fixed = [name for name in path[0].judgement.outcomes if name not in path[0].members]
    outcomes = list(dict.fromkeys([*fixed, *selected, *path[step].members]))[:MOST_OUTCOMES][::-1]
    first = max(0, min(step - MOST_STEPS // 2, len(path) - MOST_STEPS))
    shown = dict(list(enumerate(path, 1))[first : first + MOST_STEPS])
    rows = [escape(shorten(name, 18)) if name in fixed else f"next {escape(shorten(name, 16))}" for name in outcomes]
    witness = None if inspected else judgement.witness
    told = (step + 1, witness.outcome) if witness and judgement.ambiguity > 0 else None
    rows = [f"<b>{row}</b>" if told == (step + 1, name) else row for name, row in zip(outcomes, rows, strict=True)]
    candidates, bars = _candidates(judgement)
    # A candidate's bar keeps its thickness, and the outcomes get the room that few candidates leave.
    split = 0.34 * min(max(len(candidates), 1), 5) / 5
    still: dict[str, Any] = {"fixedrange": True, "ticks": "", "showline": False, "showgrid": False}
    ticks: dict[str, Any] = {"tickvals": [i + 0.3 for i in range(len(rows))], "ticktext": rows}
    cursor = {"type": "rect", "x0": step + 0.5, "x1": step + 1.5, "y0": -0.15, "y1": 1.14 * len(rows), "layer": "below"}
    figure = theme.figure(
        [
            *_outcomes(shown, outcomes, told),
            *_marks(result, shown, 1.07 * len(rows)),
            *({**trace, "xaxis": "x2", "yaxis": "y2"} for trace in bars),
        ],
        xaxis=axis("Step", range=[first + 0.45, first + len(shown) + 0.55], dtick=1 + len(shown) // 14, **still),
        yaxis=axis(domain=[split + 0.17, 1], range=[-0.2, 1.15 * len(rows)], **ticks, **still),
        xaxis2=axis("Share that each would resolve" * bool(candidates), anchor="y2", range=[0, 1.18], **still),
        yaxis2=axis(domain=[0, split], anchor="x2", range=[max(len(candidates), 1) - 0.5, -0.5], **still),
        shapes=[] if inspected else [cursor | {"fillcolor": theme.PANEL, "line": {"color": INK, "width": 1.5}}],
        barmode="overlay",
        margin={"l": 60, "r": 4, "t": 6, "b": 8},
    )
    figure["layout"]["xaxis2"] |= {"showticklabels": False}
    figure["layout"]["yaxis2"] |= {
        "tickvals": list(range(len(candidates))),
        "ticktext": [f"{name} " for name in candidates],
    }
    return figure


def resolvable(judgement: Judgement) -> set[str]:
    """The outcomes whose ambiguity some left-out measurable is seen to explain."""
    return {name for extension in judgement.extensions for name in extension.resolves}


def _marks(result: Result, steps: dict[int, Step], height: float) -> list[Trace]:
    """The lattice's marks, over their steps: an answer, a refuted set, and any other step of the audit's."""
    solutions = result.solutions if result.verdict == "sufficient" else []
    solved = [i for i, item in steps.items() if list(item.members) in solutions]
    wrong = [i for i, item in steps.items() if refuted(result) and list(item.members) == result.selected]
    audits = [i for i, item in steps.items() if item.kind == "audit" and i not in solved]
    marks: list[tuple[list[int], dict[str, Any]]] = [
        (solved, {"symbol": "star", "color": GREEN, "size": 11}),
        (wrong, theme.REFUTED | {"size": 11}),
        (audits, {"symbol": "diamond-open", "color": INK, "size": 9 if len(steps) <= 20 else 5}),
    ]
    return [dots(x, [height] * len(x), marker) for x, marker in marks]


def _outcomes(steps: dict[int, Step], outcomes: list[str], told: tuple[int, str] | None) -> list[Trace]:
    found = [
        (i, row, item.judgement.outcomes[name], f"Step {i}, {escape(braces(item.members), 50)}<br>{escape(name)}")
        for i, item in steps.items()
        for row, name in enumerate(outcomes)
        if name in item.judgement.outcomes
    ]
    x, rows, values, where = zip(*found, strict=True)
    top, roomy = max(values) or 1, len(steps) <= 12 and len(outcomes) <= 4
    heights = [(0.56 if roomy else 0.85) * value / top for value in values]
    bars = [(i, outcomes[row]) for i, row in zip(x, rows, strict=True)]
    filled = [name in resolvable(steps[i].judgement) for i, name in bars]
    hover = [
        f"{place}: ambiguity {number(value)}" + "<br>No addition is seen to help" * (value > 0 and not helped)
        for place, value, helped in zip(where, values, filled, strict=True)
    ]
    edges = [INK if bar == told else ORANGE if helped else MUTED for bar, helped in zip(bars, filled, strict=True)]
    marker = {
        "color": [ORANGE if helped else theme.GRID for helped in filled],
        "line": {"color": edges, "width": [2 if bar == told else 0.7 for bar in bars]},
    }
    clear = [(i, row + 0.14) for i, row, value in zip(x, rows, values, strict=True) if value == 0]
    tips = [row + height + 0.2 for row, height in zip(rows, heights, strict=True)]
    return [
        theme.strokes(
            [[(min(x) - 0.5, row), (max(x) + 0.5, row)] for row in range(len(outcomes))], color=FAINT, width=1
        ),
        {
            "type": "bar",
            "x": x,
            "y": heights,
            "base": rows,
            "width": 0.66,
            "marker": marker,
            "hoverinfo": "skip",
        },
        dots([i for i, _ in clear], [y for _, y in clear], {"color": GREEN, "size": 7}),
        words(x, tips, [_short(value) * roomy for value in values], MUTED, 11),
        dots(
            x, [row + 0.4 for row in rows], {"size": 20, "opacity": 0}, hoverinfo="text", hovertext=hover, customdata=x
        ),
    ]


def _short(value: float) -> str:
    return "" if value == 0 else "&lt;.01" if value < 0.005 else f"{value:.2f}".removeprefix("0")


def _candidates(judgement: Judgement) -> tuple[list[str], list[Trace]]:
    useful = [extension.name for extension in judgement.extensions]
    names = list(dict.fromkeys([*useful, *sorted(judgement.gains, key=lambda name: -judgement.gains[name])]))
    names = names[:MOST_CANDIDATES]
    gains = [min(judgement.gains.get(name, 0.0), 1.0) for name in names]
    bars: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "x": gains,
        "y": list(range(len(names))),
        "width": 0.7,
        "marker": {"color": [BLUE if name in useful else theme.GRID for name in names]},
        "customdata": names,
        "hoverinfo": "text",
        "hovertext": [f"Click to add {escape(name)}" for name in names],
    }
    texts = [f" {gain:.0%}" + ", not counted" * (name not in useful) for name, gain in zip(names, gains, strict=True)]
    # A coarse setting can leave a long bar uncounted, and then its note has room only inside it.
    ends = [0.0 if gain > 0.6 and name not in useful else gain for name, gain in zip(names, gains, strict=True)]
    notes = words(ends, bars["y"], texts, MUTED, 12, textposition="middle right")
    nothing = words([0.5], [0], ["No addition is seen to help."] if not names else [""], MUTED, 13)
    return [f"+{escape(shorten(name, 18))}" for name in names], [bars, notes, nothing]
