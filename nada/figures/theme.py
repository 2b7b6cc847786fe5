"""The one colour code, and the frame that every figure starts from.

A figure is Plotly's own JSON as a plain dict, with numpy arrays allowed: `graph_objects` spends tens of
milliseconds validating each one, so only the tests do that.

    curve = {"type": "scatter", "x": steps, "y": values, "name": escape(name), "line": {"color": BLUE}}
    figure([curve], xaxis=axis("Step"), yaxis=axis("Ambiguity", range=[0, 1]), showlegend=True)

Use these colours and no others: the chart swaps each for its partner in `DARK` under the dark theme.
"""

import html
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

Figure: TypeAlias = dict[str, Any]
Trace: TypeAlias = dict[str, Any]

DARK: dict[str, str] = {}


def _colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER = _colour("#ffffff", "#11151d")
PANEL = _colour("#f2f4f8", "#1d2330")
GRID = _colour("#dde2ea", "#2e3748")
FAINT = _colour("#b4bcca", "#525d72")
MUTED = _colour("#5f6b80", "#9aa5b8")
INK = _colour("#1b2333", "#e8ecf3")
CLEAR = "rgba(0,0,0,0)"

BLUE = _colour("#1f66d0", "#62a0f7")
"""The search, and whatever is chosen."""
ORANGE = _colour("#d9590b", "#ff9440")
"""Ambiguity, and whatever is wrong."""
GREEN = _colour("#0b8a6a", "#35c9a0")
"""Solutions, goals, and whatever is right."""
PURPLE = _colour("#9a4fb8", "#cb8fe6")
GOLD = _colour("#b98a00", "#efc94c")
SKY = _colour("#2ba3cf", "#86d6f2")
ROSE = _colour("#c93f70", "#f285ab")
SERIES = (BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY, ROSE, MUTED)
"""For lines and bars. Pair them with `DASHES` or `SYMBOLS`, since colour is never the only cue."""
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x", "pentagon")

TINTS = (
    _colour("#c5dbf7", "#27456f"),
    _colour("#c4e9dc", "#1d5246"),
    _colour("#e3d2f0", "#4d3763"),
    _colour("#f3ebbd", "#565025"),
    _colour("#d5dae3", "#3c4454"),
    _colour("#bce8f2", "#1d5262"),
    _colour("#f5d5e3", "#5e3448"),
    _colour("#d9ebbf", "#3b5229"),
    _colour("#cfcff7", "#383a78"),
    _colour("#e6dccf", "#4f4539"),
)
"""Quiet fills for abstract states. `INK` is legible on each, and `ORANGE` stands out."""

AMBIGUITY_SCALE = [[0, _colour("#fff4e6", "#33291f")], [0.5, _colour("#f9b873", "#a05e24")], [1, ORANGE]]
SHARE_SCALE = [[0, PANEL], [1, BLUE]]
"""For any other quantity that runs from none to much."""

REFUTED = {"symbol": "x", "color": ORANGE, "line": {"color": PAPER, "width": 1}}
"""The marker of a set that the audit refutes."""

_AROUND = ("2px 0", "-2px 0", "0 2px", "0 -2px", "0 0", "0 0")
HALO = _colour(*(", ".join(f"{side} 2px {paper}" for side in _AROUND) for paper in (PAPER, DARK[PAPER])))
FONT = '"Source Sans", sans-serif'


def escape(text: object, most: int = 40) -> str:
    """A user's text on one line of at most this length, safe from Plotly's HTML, maths and `%{...}` templates."""
    line = " ".join(str(text).split())
    line = line if len(line) <= most else f"{line[: most - 1]}…"
    return html.escape(line, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def shorten(name: str, most: int) -> str:
    """A name without its middle, since columns often share a start. It still needs `escape`."""
    return name if len(name) <= most else f"{name[: most // 4]}…{name[most // 4 + 1 - most :]}"


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """A named axis. The title is Plotly's HTML, so `escape` whatever a user wrote."""
    return {
        "title": {"text": title, "standoff": 6, "font": {"color": MUTED, "size": 13}},
        "gridcolor": GRID,
        "linecolor": FAINT,
        "tickfont": {"color": MUTED, "size": 12},
        "zeroline": False,
        "automargin": True,
    } | options


def figure(traces: list[Trace], **layout: Any) -> Figure:
    """A figure in the house style. The zoom survives a redraw for as long as `uirevision` stays the same."""
    base = {
        "font": {"family": FONT, "color": INK, "size": 13},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "colorway": SERIES,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PANEL, "bordercolor": FAINT, "font": {"family": FONT, "color": INK}},
        "modebar": {"bgcolor": PANEL, "color": MUTED, "activecolor": BLUE},
        "uirevision": "kept",
        "xaxis": axis(),
        "yaxis": axis(),
    }
    return {"data": traces, "layout": base | layout}


def tint_index(states: Any) -> Any:
    """Which of `TINTS` each numbered state gets. Each round starts three further on, so that neighbours differ."""
    return (states + states // len(TINTS) * 3) % len(TINTS)


def steps_scale(colours: tuple[str, ...]) -> list[list[Any]]:
    """A colour scale that gives the value i the i-th colour, on a range from -0.5 to len(colours) - 0.5."""
    return [[(i + end) / len(colours), colour] for i, colour in enumerate(colours) for end in (0, 1)]


def strokes(lines: Iterable[Sequence[Sequence[float]]], **style: Any) -> Trace:
    """Many separate lines of (x, y) points as one trace, which draws far faster than one trace each."""
    points = [point for line in lines for point in (*line, (None, None))]
    x, y = ([point[i] for point in points] for i in (0, 1))
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip", "showlegend": False}


def arrows(lines: Sequence[Sequence[Sequence[float]]], colour: str, width: float = 1.5) -> Trace:
    """An arrow for each (tail, head) pair of points."""
    size = [0, 5 + 2.5 * width, 0] * len(lines)
    heads = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": size,
        "color": colour,
        "opacity": 1,
        "line": {"width": 0},
    }
    return strokes(lines, color=colour, width=width) | {"mode": "lines+markers", "marker": heads}


def dots(x: Any, y: Any, marker: dict[str, Any], **options: Any) -> Trace:
    """Markers that neither answer the mouse nor join the legend, unless the options say so."""
    quiet = {"hoverinfo": "skip", "showlegend": "name" in options}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker} | quiet | options


def words(x: Any, y: Any, text: Any, colour: str = INK, size: float = 12, **options: Any) -> Trace:
    """Labels with a halo, which keeps them legible over lines."""
    font = {"color": colour, "size": size, "shadow": HALO}
    return dots(x, y, {}, mode="text", text=text, textfont=font, cliponaxis=False) | options
