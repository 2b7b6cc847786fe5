"""Below the answer: why each column is in or out, how stable that is, and how to take it away."""

import html
from typing import Any

import streamlit as st

from nada import explain
from nada.ambiguity.judgement import Witness
from nada.figures.evidence import agreement, outcomes, predictions
from nada.logs import Log
from nada.logs.examples import EXAMPLES
from nada.logs.export import reduced_csv
from nada.logs.reading import file_of
from nada.result import Result
from nada.stability import resample
from nada.study import Study
from nada.transitions import Members
from nada.ui import jobs, links, text
from nada.ui.chart import chart
from nada.ui.export import download
from nada.ui.logs.source import Chosen
from nada.words import listing

RESAMPLES = 20
MOST_NAMES = 30
REASONS = {
    "irrelevant": "Irrelevant: no help in predicting the target or the state",
    "constant": "Constant: the same in every row",
}


def show_predictions(result: Result) -> None:
    text.title("What each column is needed for", "An arrow gives the share of an outcome’s ambiguity that it resolves.")
    if result.selected:
        height = min(max(52 * len(outcomes(result)) + 50, 200), 700)
        chart(predictions(result), key="predictions", height=height, name="What each column is needed for")
    else:
        st.caption("No column was selected.")


def show_dropped(result: Result) -> None:
    text.title("Why the others were left out", "Redundant ones may stand in for a selected column.")
    groups: dict[str, list[str]] = {}
    reasons = REASONS | (
        {"irrelevant": "Not seen to help, on too little evidence"} if result.verdict == "undecided" else {}
    )
    for name, why in sorted(result.dropped.items(), key=lambda item: not item[1].given):
        groups.setdefault(reasons.get(why.reason) or f"Redundant, given {listing(why.given)}", []).append(name)
    for name, cause in result.source.details["set_aside"].items():
        groups.setdefault(f"Not a candidate: {cause}", []).append(name)
    items = "".join(f"<dt>{html.escape(why)}</dt><dd>{_chips(names)}</dd>" for why, names in groups.items())
    text.show(f'<dl class="nada-dropped">{items or "<dt>Every candidate is needed.</dt>"}</dl>')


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


def show_witnesses(result: Result) -> None:
    witnesses = {name: why.witness for name, why in result.evidence.items() if why.witness}
    if witnesses:
        text.title(
            "Rows to look up",
            "Without a selected column, these two rows of your log look alike and yet end differently.",
        )
        text.show(f'<div class="nada-witnesses">{"".join(_witness(result, *pair) for pair in witnesses.items())}</div>')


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
        download("nada-reduced.csv", lambda: reduced_csv(log.transitions, result.selected), hint, label="Reduced table")
        if chosen.intro and stem in EXAMPLES:
            download(f"{stem}.csv", lambda: EXAMPLES[stem].csv, "The whole made-up log.", label="Example log")


def _chips(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return "".join(f"<span>{html.escape(name)}</span>" for name in names[:MOST_NAMES]) + more


def _witness(result: Result, name: str, witness: Witness) -> str:
    outcome = f"next {witness.outcome}" if witness.outcome in result.measurables else witness.outcome
    head = [*((key, key == witness.separator) for key in witness.first.values), (outcome, True)]
    rows = "<tr><th>Row</th>" + "".join(
        f'<th class="{"differs" * marked}">{html.escape(key)}</th>' for key, marked in head
    )
    for case in (witness.first, witness.second):
        values = zip([*case.values.values(), case.outcome], head, strict=True)
        cells = "".join(
            f'<td class="{"differs" * marked}">{html.escape(explain.number(v, 4))}</td>' for v, (_, marked) in values
        )
        rows += f"</tr><tr><th>{html.escape(file_of(result.source, case.sample))} {case.row}</th>{cells}"
    return (
        f'<div class="nada-rows"><table><caption>Without <b>{html.escape(name)}</b></caption>{rows}</tr></table></div>'
    )
