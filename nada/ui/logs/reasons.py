"""Below the answer: what each selected column is for, how stable that is, and how to take it away."""

import html
from typing import Any

import streamlit as st

from nada import explain
from nada.ambiguity.judgement import Value, Witness
from nada.figures.evidence import MOST_ARROWS, agreement, outcomes, prediction_grid, predictions
from nada.logs import Log
from nada.logs.examples import EXAMPLES
from nada.logs.export import csv_of, reduced_table
from nada.logs.reading import file_of, origin
from nada.result import Result
from nada.stability import resample
from nada.study import Study
from nada.transitions import Members
from nada.ui import jobs, links, text
from nada.ui.chart import chart
from nada.ui.export import download
from nada.ui.logs.source import Chosen

RESAMPLES = 20
MOST_WITNESSES = 8
"""A larger set has too many pairs of rows, and too wide, to show them all at once."""


def show_predictions(result: Result) -> None:
    crowded = len(result.selected) > MOST_ARROWS
    mark = "A bluer cell is a larger" if crowded else "An arrow gives the"
    text.title("What each column is needed for", f"{mark} share of an outcome’s ambiguity that it resolves.")
    if result.selected:
        height = min(max((18 if crowded else 52) * len(outcomes(result)) + 50, 380 if crowded else 200), 700)
        figure = prediction_grid(result) if crowded else predictions(result)
        chart(figure, key="predictions", height=height, name="What each column is needed for")
    else:
        st.caption("No column was selected.")


def show_stability(study: Study, result: Result) -> None:
    text.title("How stable the answer is", "The search again, on random parts of the log.")
    if st.session_state.get("resampled") is not study:
        jobs.cancel("stability")
        st.session_state.pop("resampled", None)
        hint = f"Repeat the search on {RESAMPLES} random parts of the log."
        st.button(
            "Check stability",
            on_click=lambda: st.session_state.update(resampled=study),
            help=hint,
            icon=":material/replay:",
        )
        return

    def draw(found: list[Members]) -> None:
        same = sum(list(members) == result.selected for members in found)
        text.show(f"<b>{same} of {len(found)}</b> resamples select the very same set.")
        chart(agreement(result.selected, found), key="stability", height=200, name="Stability")

    job = jobs.start("stability", study, lambda: resample(study.data, study.parameters, RESAMPLES))
    jobs.watch(job, lambda found: (len(found) / RESAMPLES, "Resampling"), draw)


def show_witnesses(log: Log, result: Result) -> None:
    witnesses = {name: why.witness for name, why in result.evidence.items() if why.witness}
    if witnesses:
        text.title(
            "Rows to look up",
            "Without a selected column, these two rows of your log look alike and yet end differently.",
        )
        tables = (
            f'<div class="nada-witnesses">{"".join(_witness(log, result, *pair) for pair in witnesses.items())}</div>'
        )
        folded = f"<details><summary>{len(witnesses)} pairs of rows</summary>{tables}</details>"
        text.show(folded if len(witnesses) > MOST_WITNESSES else tables)


def show_export(chosen: Chosen, log: Log, result: Result, given: dict[str, Any]) -> None:
    text.title("Use the answer", "The same run in Python, and the log with only the selected columns.")
    arguments = ", ".join([chosen.code, *(f"{name}={value!r}" for name, value in given.items())])
    recorded = result.source.kind == "gymnasium"
    imports = "import nada" + "\nfrom nada.logs import Recording" * recorded
    use = "env = result.wrap(env)" if recorded else "smaller = result.reduce(frame)"
    st.code(f"{imports}\n\nresult = nada.select({arguments})\n{use}", wrap_lines=True)
    stem = result.source.name.removesuffix(".csv")
    with links.controls("downloads", horizontal=True):
        hint = "One row for each transition: the selected columns, the action, the target and the next values."
        download("nada-reduced.csv", lambda: csv_of(reduced_table(log, result.selected)), hint, label="Reduced table")
        if chosen.intro and stem in EXAMPLES:
            download(f"{stem}.csv", lambda: EXAMPLES[stem].csv, "The whole made-up log.", label="Example log")


def _witness(log: Log, result: Result, name: str, witness: Witness) -> str:
    """Each value that is not in the row at the start of its line says where it is."""
    cases, keys = (witness.first, witness.second), list(witness.first.values)
    heads = [*keys, f"next {witness.outcome}" if witness.outcome in result.measurables else witness.outcome]
    marks = [*("differs" * (key == witness.separator) for key in keys), "differs"]
    series = {key: [case.values[key] for case in cases] for key in keys}
    series[witness.outcome] = [*series.get(witness.outcome, []), *(case.outcome for case in cases)]
    rows = "<tr><th>Row</th>" + "".join(
        f'<th class="{m}">{html.escape(h)}</th>' for h, m in zip(heads, marks, strict=True)
    )
    for case in cases:
        rows += f"</tr><tr><th>{html.escape(file_of(result.source, case.sample))} {case.row}</th>"
        for j, (key, value) in enumerate([*case.values.items(), (witness.outcome, case.outcome)]):
            number = html.escape(explain.number(value, _digits(series[key])))
            rows += (
                f'<td class="{marks[j]}">{number}<small>{origin(log, case.sample, key, j == len(keys))}</small></td>'
            )
    return (
        f'<div class="nada-rows"><table><caption>Without <b>{html.escape(name)}</b></caption>{rows}</tr></table></div>'
    )


def _digits(values: list[Value]) -> int:
    """Enough to tell apart those that differ, and one more to show by how much."""
    telling = (n for n in range(3, 15) if len({explain.number(value, n) for value in values}) == len(set(values)))
    return next(telling, 14) + 1
