"""Why a log's answer is what it is: which column predicts what, and how often resamples agree."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from nada.figures import theme
from nada.figures.theme import BLUE, FAINT, GREEN, INK, MUTED, Figure, Trace, arrows, axis, dots, escape, figure, words
from nada.result import Result
from nada.transitions import TERMINATED, Members

MOST_BARS = 14
MOST_ARROWS = 6
"""The arrows of a larger set hide one another, so it is drawn as a grid."""
LABEL = 22


def outcomes(result: Result) -> list[str]:
    """What the selected set predicts: the target, the episode's end if that needs any of it, and its own members."""
    ending = [TERMINATED] if any(TERMINATED in why.predicts for why in result.evidence.values()) else []
    return list(dict.fromkeys([result.source.target, *ending, *result.selected]))


def predictions(result: Result) -> Figure:
    """An arrow from each selected column to each outcome that is more ambiguous without it."""
    left, right = result.selected, outcomes(result)
    before = {name: len(right) - len(left) + i for i, name in enumerate(left)}
    after = {name: before.get(name, -1) for name in right}
    after |= {name: i for i, name in enumerate(name for name in right if name not in before)}
    edges = [(name, *edge) for name in left for edge in result.evidence[name].predicts.items() if edge[0] in after]
    traces: list[Trace] = [
        arrows(
            [[(0.03, before[name]), (0.96, after[outcome] + (before[name] - after[outcome]) * 0.04)]],
            BLUE,
            1 + 3 * share,
        )
        for name, outcome, share in edges
    ]
    # Arrows from one column start together, so their labels stand at different distances along them.
    along = {outcome: 0.1 + 0.12 * (row % 3) for outcome, row in after.items()}
    spots = [(0.03 + 0.93 * along[b], before[a] + 0.96 * along[b] * (after[b] - before[a])) for a, b, _ in edges]
    shares = words(
        [x for x, _ in spots],
        [y for _, y in spots],
        [f"<b>{share:.0%}</b>" for _, _, share in edges],
        hoverinfo="text",
        hovertext=[_resolves(*edge) for edge in edges],
    )
    symbols = ["diamond" if name in (result.source.target, TERMINATED) else "circle" for name in after]
    following = [_following(name, result) for name in after]
    traces += [
        shares,
        dots([0] * len(left), list(before.values()), {"size": 13, "color": GREEN}),
        dots([1] * len(after), list(after.values()), {"size": 13, "color": INK, "symbol": symbols}),
    ]
    frame: dict[str, Any] = {
        "showgrid": False,
        "showline": False,
        "fixedrange": True,
        "tickfont": {"color": INK, "size": 14},
    }
    rows = frame | {"range": [len(right) - 0.6, -0.4]}
    ends = {"tickvals": [0, 1], "ticktext": ["Now", "After the step"], "tickfont": {"color": MUTED, "size": 13}}
    return figure(
        [*traces, dots([1], [0], {"opacity": 0}, yaxis="y2")],
        xaxis=axis("", range=[-0.05, 1.05], side="top", **(frame | ends)),
        yaxis=axis("", tickvals=list(before.values()), ticktext=[escape(name, LABEL) for name in left], **rows),
        yaxis2=axis("", tickvals=list(after.values()), ticktext=following, overlaying="y", side="right", **rows),
        uirevision=str(right),
    )


def prediction_grid(result: Result) -> Figure:
    """The same shares as cells: a row for each outcome, and a column for each member."""
    members, rows = result.selected, outcomes(result)
    shares = [[result.evidence[name].predicts.get(outcome, 0.0) for name in members] for outcome in rows]
    hover = [
        [_resolves(name, outcome, share) for name, share in zip(members, row, strict=True)]
        for outcome, row in zip(rows, shares, strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": shares,
        "zmin": 0,
        "zmax": 1,
        "colorscale": theme.SHARE_SCALE,
        "colorbar": {"tickformat": ".0%", "thickness": 10, "outlinewidth": 0},
        "xgap": 1,
        "ygap": 1,
        "hoverinfo": "text",
        "hovertext": hover,
    }
    across, down = [escape(name, LABEL) for name in members], [_following(name, result) for name in rows]
    still: dict[str, Any] = {"showgrid": False, "showline": False, "fixedrange": True}
    return figure(
        [cells],
        xaxis=axis("Selected column", tickvals=list(range(len(across))), ticktext=across, side="top", **still),
        yaxis=axis("Outcome", tickvals=list(range(len(down))), ticktext=down, autorange="reversed", **still),
    )


def agreement(selected: Sequence[str], resamples: Sequence[Members]) -> Figure:
    """How often each column is selected in resamples of the log. Those of the answer come first, with a star."""
    counts = Counter(name for members in resamples for name in members)
    names = list(dict.fromkeys([*selected, *(name for name, _ in counts.most_common())]))
    names = names[: max(MOST_BARS, len(selected))]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [counts[name] / max(len(resamples), 1) for name in names],
        "y": list(range(len(names))),
        "text": [f"{counts[name]} of {len(resamples)}" for name in names],
        "hoverinfo": "skip",
        "width": 0.6,
        "marker": {"color": [GREEN if name in selected else FAINT for name in names]},
    }
    labels = [escape(name, LABEL) + " ★" * (name in selected) for name in names]
    return figure(
        [bars],
        xaxis=axis("Resamples that select it", range=[0, 1.04], tickformat=".0%", fixedrange=True),
        yaxis=axis(
            tickvals=bars["y"],
            ticktext=labels,
            range=[max(len(names), 3) - 0.5, -0.5],
            fixedrange=True,
            tickfont={"color": INK, "size": 14},
        ),
    )


def _following(outcome: str, result: Result) -> str:
    return "next " * (outcome in result.selected) + escape(outcome, LABEL)


def _resolves(name: str, outcome: str, share: float) -> str:
    if not share:
        return f"{escape(name)} is not seen to be needed for {escape(outcome)}"
    return f"{escape(name)} resolves {share:.0%} of the ambiguity of {escape(outcome)}"
