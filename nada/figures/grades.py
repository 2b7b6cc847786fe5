"""Graded runs as pictures: one colour and one mark for each grade, and a thesis table as a grid of results."""

import textwrap
from typing import Any
from urllib.parse import urlencode

from nada.experiments.runs import Trial
from nada.experiments.tables import ORIGINS, Entry, Reproduction, Series, origins
from nada.experiments.truth import GRADES, Grade
from nada.figures.theme import GREEN, INK, MUTED, ORANGE, PANEL, PAPER, PURPLE, SKY, Figure, Trace, axis, figure

COLOURS: dict[Grade | None, str] = {"right": GREEN, "too small": SKY, "too large": PURPLE, "wrong": ORANGE, None: PANEL}
MARKS: dict[Grade | None, str] = {"right": "✓", "too small": "−", "too large": "+", "wrong": "✗", None: ""}
_SHORT = 28


def grade_bars(grade: Grade | None, **options: Any) -> Trace:
    """The bars of one grade. Each bar's `customdata` is its `link`."""
    return {
        "type": "bar",
        "name": f"{MARKS[grade]}\u2002{grade}",
        "showlegend": grade is not None,
        "marker": {"color": COLOURS[grade], "line": {"color": PAPER, "width": 1}},
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": PAPER if grade else MUTED, "size": 14},
        "hoverinfo": "text",
    } | options


def legend_keys() -> list[Trace]:
    """A legend of all four grades, whichever occur."""
    return [grade_bars(grade, x=[None], y=[None], legendgroup=grade) for grade in GRADES]


def link(trial: Trial | None) -> str:
    """The query that opens a run on Explore."""
    return urlencode(trial.arguments) if trial else ""


def numbered(title: str, labels: list[str], **options: Any) -> dict[str, Any]:
    """An axis that puts these labels at 0, 1, 2 and so on."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "range": [-0.5, len(labels) - 0.5]}
    return axis(title, type="linear", showgrid=False, fixedrange=True, **ticks) | options


def table_grid(reproduction: Reproduction) -> Figure:
    """One column for each origin. A row is a run or, if the table has several settings, a setting's runs."""
    experiments = reproduction.table.experiments
    several, columns = len(experiments) > 1, origins(reproduction.table)
    tiles: dict[Grade | None, list[tuple[float, int, float, str, str, str]]] = {grade: [] for grade in COLOURS}
    for column, origin in enumerate(columns):
        for setting, series in enumerate(reproduction.of(origin)):
            for row, start, width, entry, text in _shares(series, setting) if several else _runs(series):
                place = column - 0.49 + 0.98 * start, row, 0.98 * width
                tiles[_grade(entry)].append((*place, text, _hover(entry), link(entry.trial if entry else None)))
    keys = ("base", "y", "x", "text", "hovertext", "customdata")
    traces = [
        grade_bars(
            grade, orientation="h", width=0.9, showlegend=False, **dict(zip(keys, zip(*rows, strict=True), strict=True))
        )
        for grade, rows in tiles.items()
        if rows
    ]
    rows = [each.label for each in experiments] if several else [str(i + 1) for i in range(len(experiments[0].printed))]
    headings = [f"<b>{'<br>'.join(textwrap.wrap(ORIGINS[origin], 14))}</b>" for origin in columns]
    return figure(
        [*legend_keys(), *traces],
        barmode="overlay",
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemclick": False, "itemdoubleclick": False},
        xaxis=numbered("", headings, side="top", tickangle=0, tickfont={"color": INK}),
        yaxis=numbered("Setting" if several else "Run", rows, range=[len(rows) - 0.5, -0.5]),
        uirevision=reproduction.table.number,
    )


def _runs(series: Series) -> list[tuple[int, float, float, Entry | None, str]]:
    return [(row, 0, 1, entry, _label(entry)) for row, entry in enumerate(series.entries)]


def _shares(series: Series, row: int) -> list[tuple[int, float, float, Entry | None, str]]:
    """A bar for each grade, as wide as its share of the runs and named after its first."""
    tiles, start = [], 0.0
    for grade in COLOURS:
        if alike := [entry for entry in series.entries if _grade(entry) == grade]:
            width = len(alike) / len(series.entries)
            tiles.append((row, start, width, alike[0], _label(alike[0]) if width >= 0.5 else MARKS[grade]))
            start += width
    return tiles


def _grade(entry: Entry | None) -> Grade | None:
    return entry.grade if entry else None


def _label(entry: Entry | None) -> str:
    if entry is None:
        return "…"
    name = str(entry) if len(str(entry)) <= _SHORT else f"{len(entry.sets[0])} measurables"
    return f"{MARKS[entry.grade]}\u2002{name}" + (f" and {len(entry.sets) - 1} more" if len(entry.sets) > 1 else "")


def _hover(entry: Entry | None) -> str:
    if entry is None:
        return "Not run yet"
    lines = [f"<b>{entry}</b>" + (f" is {entry.grade}" if entry.grade else "")]
    if outcome := entry.outcome:
        lines += [
            f"Moves: {outcome.moves[:80] or 'none'}",
            f"{outcome.sets_scored:,} sets scored",
            "<i>Click to open it</i>",
        ]
    return "<br>".join(lines)
