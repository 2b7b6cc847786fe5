"""Sensitivity: sweep one or two parameters, and grade every run against the true solutions."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from nada.environments import environment
from nada.errors import NadaError
from nada.experiments.sweep import Sweep, fill, opening
from nada.experiments.truth import MEANINGS, solutions
from nada.explain import braces
from nada.figures import sweep as views
from nada.figures.theme import Figure
from nada.ui import jobs, lab, links, sweep_controls
from nada.ui.export import download
from nada.ui.text import plain, show_error


def draw(sweep: Sweep) -> None:
    words, buttons = st.columns([4, 1.1], vertical_alignment="center")
    words.markdown(f"**{plain(sweep.headline() or 'No runs yet. The bars fill in as runs finish.')}**")
    with buttons, links.controls("downloads", horizontal=True, horizontal_alignment="right", gap="xsmall"):
        hint = "Download every run that has finished, with its set, its grade and its cost."
        for kind, write in (("csv", sweep.to_csv), ("json", sweep.to_json)):
            download(f"nada-sweep-{plan.environment}.{kind}", write, hint, ready=bool(sweep.runs))
    panels: list[tuple[str, str, Callable[[Sweep, str], Figure]]] = [
        ("outcomes", "Is the answer right?", views.outcomes),
        ("size", "How many measurables are chosen?", views.size),
        ("measurables", "How often is each chosen?", views.measurables),
        ("cost", "What does a run cost?", partial(views.cost, unit=unit)),
    ]
    shown = [(*panel, estimator) for panel in panels for estimator in plan.estimators]
    for place, (key, question, view, estimator) in enumerate(shown):
        if place % 2 == 0:
            row = st.columns(2)
        with row[place % 2], st.container(gap="xxsmall"):
            st.markdown(f"**{question}**" + f" {estimator}" * (len(plan.estimators) > 1))
            height = "clamp(300px, 55vh, 520px)" if len(plan.vary) == 2 else "clamp(215px, 29vh, 340px)"
            lab.run_chart(view(sweep, estimator), key=f"{key}-{estimator}", name=f"{key}-{estimator}", height=height)


def progress(so_far: list[Sweep]) -> tuple[float, str]:
    done = len(so_far[-1].runs) if so_far else 0
    return done / len(plan), f"{done} of {len(plan)} runs"


panel, body = links.side_panel()
try:
    with panel:
        plan = sweep_controls.plan()
except NadaError as error:
    jobs.cancel("sweep")
    with body:
        show_error(error)
    st.stop()
with panel:
    unit = links.choice("cost", "Cost in", views.COSTS, "sets_scored", help="What the last chart counts.")

world = environment(plan.environment)
stored = opening() if opening().answers(plan) else None
running = links.read("run", links.whole(0, 1), None)
intro, action = body.columns([4, 1.1], vertical_alignment="center")
intro.caption(
    plain(world.summary) + " How much do the parameters matter to finding its state? "
    "Each bar grades the runs at one setting. Click it to open one of them."
)
if not running:
    action.button(
        "Run again" if stored else f"Start {len(plan)} run{'s' * (len(plan) > 1)}",
        "run",
        "Make every run of the sweep that the side panel describes.",
        lambda: links.write(run=1),
        type="secondary" if stored else "primary",
        icon=":material/play_arrow:",
        width="stretch",
    )
with body:
    if running:
        job = lab.start("sweep", plan, partial(fill, plan, lab.WORKERS))
        jobs.watch(job, progress, lambda so_far: draw(so_far[-1] if so_far else Sweep.of(plan)))
    else:
        jobs.cancel("sweep")
        draw(stored or Sweep.of(plan))

body.caption(
    plain(f"{braces(solutions(plan.environment)[0])} is one true solution; the search never sees it. {world.key}")
    + "\n\n"
    + " ".join(f"**{grade.capitalize()}**: {meaning}." for grade, meaning in MEANINGS.items())
)
