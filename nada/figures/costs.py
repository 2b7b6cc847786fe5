"""What searching costs: curves of cost or time, and the tree of a binary search."""

from itertools import cycle

import numpy as np

from nada.experiments.curves import Curves
from nada.figures.theme import BLUE, DASHES, FAINT, MUTED, PAPER, SERIES, SYMBOLS, Figure, axis, figure
from nada.theory.costs import bisection, possible_sizes


def curves(data: Curves) -> Figure:
    """Lines that differ in colour, dash and marker. `curves(cost_ratio("top-down", "bottom-up"))` is Fig. 4.4."""
    traces = [
        {
            "type": "scatter",
            "name": name,
            "x": data.x,
            "y": values,
            "mode": "lines+markers" if len(data.x) <= 60 else "lines",
            "line": {"color": colour, "dash": dash, "width": 2.5},
            "marker": {"symbol": symbol, "size": 8 if len(data.x) <= 20 else 5},
            "hovertemplate": "%{y:.3~r}",
        }
        for (name, values), colour, dash, symbol in zip(
            data.lines.items(), cycle(SERIES), cycle(DASHES), cycle(SYMBOLS)
        )
        if np.isfinite(values).sum() > len(values) / 2
    ]
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": data.level, "y1": data.level}
    level |= {
        "line": {"color": MUTED, "width": 1, "dash": "dot"},
        "label": {"text": "equal cost", "textposition": "end"},
    }
    return figure(
        traces,
        xaxis=axis(data.x_title),
        yaxis=axis(data.y_title, **({"type": "log", "dtick": "D2", "minorloglabels": "complete"} if data.log else {})),
        shapes=[] if data.level is None else [level],
        showlegend=True,
        hovermode="x unified",
        uirevision=f"{data.x_title} {data.y_title} {len(data.x)}",
    )


def search_tree(n: int) -> Figure:
    """The sizes that binary search tries among n measurables, the first at the top (Fig. 4.7)."""
    tried = [[size for size in row if size] for row in bisection(possible_sizes(n)).tolist()]
    depth = {size: level + 1 for row in tried for level, size in enumerate(row)}
    edges = sorted({(row[i], row[i + 1]) for row in tried for i in range(len(row) - 1)})
    lines = {
        "type": "scatter",
        "x": [size for edge in edges for size in (*edge, None)],
        "y": [level for above, below in edges for level in (depth[above], depth[below], None)],
        "mode": "lines",
        "line": {"color": FAINT},
        "hoverinfo": "skip",
    }
    nodes = {
        "type": "scatter",
        "x": list(depth),
        "y": list(depth.values()),
        "text": list(map(str, depth)),
        "mode": "markers+text",
        "marker": {"size": 30, "color": BLUE},
        "textfont": {"color": PAPER},
        "hovertemplate": "Try every set of %{x} measurables<extra></extra>",
    }
    answers = [
        {"x": (above + below) / 2, "y": depth[above] + 0.5, "text": "A = 0" if below < above else "A > 0"}
        | {"showarrow": False, "bgcolor": PAPER, "font": {"color": MUTED, "size": 12}}
        for above, below in edges
        if depth[above] < max(depth.values()) - 1
    ]
    return figure(
        [lines, nodes],
        annotations=answers,
        xaxis=axis("Size of the sets tried", dtick=1, showgrid=False),
        yaxis=axis("Round", autorange="reversed", dtick=1, showgrid=False),
        uirevision=f"tree {n}",
    )
