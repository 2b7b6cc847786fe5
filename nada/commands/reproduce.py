"""`nada reproduce`: recompute the thesis's tables and figures, beside what it published."""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

import orjson
import pandas as pd

from nada.commands.shared import add_jobs, progress
from nada.experiments.catalogue import ITEMS, heading, resolve
from nada.experiments.curves import Curves
from nada.experiments.plots import Bisection, Drawing, Plot
from nada.experiments.runs import Memory
from nada.experiments.tables import RUNS, Reproduction, compare, reproduce
from nada.experiments.workers import Workers
from nada.explain import braces

WIDTH, SHOWN_ROWS = 110, 6


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "table", nargs="?", metavar="TABLE", help="such as 6.4 or figure-4.4 (default: every table and figure)"
    )
    parser.add_argument("--runs", default=RUNS.high, metavar="N", help=RUNS.help)
    add_jobs(parser)
    parser.add_argument("--list", action="store_true", help="name the tables and figures, and stop")
    parser.add_argument("--json", action="store_true", help="print every run and every number as JSON")


def execute(options: Namespace) -> None:
    keys = list(ITEMS) if options.table is None else [resolve(options.table)]
    runs, workers = RUNS.parse("runs", options.runs), Workers(options.jobs)
    if options.list:
        print("\n".join(f"{key:12} {ITEMS[key].title}" for key in keys))
        return
    known: Memory = {}
    records = {}
    for key in keys:
        with progress() as show:
            show(heading(key))
            records[key], text = _recompute(key, runs, workers, known, show)
        if not options.json:
            notes = "\n".join(textwrap.fill(note, WIDTH) for note in records[key]["notes"])
            print(heading(key), text, notes, sep="\n\n", end="\n\n\n", flush=True)
    if options.json:
        print(orjson.dumps({"format": "nada-reproduction", "version": 1, "items": records}).decode())


def _recompute(
    key: str, runs: int, workers: Workers, known: Memory, show: Callable[[str], None]
) -> tuple[dict[str, Any], str]:
    """An item's record for the JSON, and its numbers as text."""
    item = ITEMS[key]
    if isinstance(item, Plot):
        *_, drawing = item.compute(workers)
        notes = [f"The thesis: {item.claim}", f"Recomputed: {drawing.finding}", item.why]
        numbers = _numbers(drawing)
        shown = (
            numbers.iloc[:: -max(len(numbers) // SHOWN_ROWS, 1)][::-1] if isinstance(drawing.data, Curves) else numbers
        )
        record, text = (
            {"rows": numbers.to_dict("records")},
            shown.to_string(index=False, float_format="%.3g", na_rep="none"),
        )
    else:
        for made in reproduce(item, runs, workers, known):
            show(f"{heading(key)}, {len(made)} runs made")
        result = compare(item, runs, known)
        notes = [*result.findings(), *result.reasons()]
        record, text = _runs(result), pd.DataFrame(result.summary()).to_string(index=False)
    return {"title": item.title, "notes": list(filter(None, notes))} | record, text


def _numbers(drawing: Drawing) -> pd.DataFrame:
    data = drawing.data
    if isinstance(data, Curves):
        return pd.DataFrame({data.x_title: data.x, **data.lines})
    if isinstance(data, Bisection):
        return pd.DataFrame({"True size": list(data.tried), "Sizes tried": list(data.tried.values())})
    moves = [(braces(step.parent), braces(step.members)) for step in data.steps if step.parent is not None]
    return pd.DataFrame(moves, columns=["From", "To"])


def _runs(result: Reproduction) -> dict[str, Any]:
    rows = [
        {"setting": series.experiment.label, "origin": series.origin, "grade": entry.grade, "sets": entry.sets}
        | ({"arguments": entry.trial.arguments, "outcome": entry.outcome} if entry.trial else {})
        for series in result.series
        for entry in series.finished
    ]
    return {"environment": result.table.environment, "rows": rows}
