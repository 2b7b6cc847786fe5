"""Thesis results: what Papis (2015) printed, next to what the same experiment gives here."""

from functools import partial

import streamlit as st

from nada.environments import environment
from nada.experiments.catalogue import ITEMS, heading
from nada.experiments.plots import Drawing, Plot
from nada.experiments.published import Table
from nada.experiments.runs import Memory
from nada.experiments.tables import RUNS, compare, reproduce, settings
from nada.figures.grades import table_grid
from nada.figures.plots import drawn
from nada.ui import jobs, lab, links
from nada.ui.chart import chart
from nada.ui.text import plain

HEIGHT = "clamp(380px, 100vh - 250px, 620px)"


def show_table(table: Table, runs: int) -> None:
    world = environment(table.environment)

    def progress(so_far: list[Memory]) -> tuple[float, str]:
        done, total = compare(table, runs, so_far[-1] if so_far else {}).progress
        return done / total, f"{done} of {total} runs"

    def draw(so_far: list[Memory]) -> None:
        result = compare(table, runs, so_far[-1] if so_far else {})
        picture, words = st.columns([2, 1], gap="medium")
        with picture:
            lab.run_chart(table_grid(result), key="table", name=key, height=HEIGHT)
        with words:
            st.markdown(f"**The task**\n\n{plain(world.summary)} Which measurables are its state?")
            st.markdown("**What we find**\n\n" + "\n".join(f"- {plain(line)}" for line in result.findings()))
            explain(result.reasons())
            st.caption("Every set is graded against the true solutions. Click a rerun to open it on Explore.")
        st.dataframe(result.summary(), hide_index=True, height="content")

    job = lab.start("thesis", (key, runs), partial(reproduce, table, runs, lab.WORKERS))
    jobs.watch(job, progress, draw)
    st.caption(plain(world.key))
    st.caption("Coverage is the share of all sets that a run scored; the thesis counts it in more than one way.")
    with st.expander("Parameters of the reruns"):
        st.caption("Where the thesis does not state a value, the rerun on its parameters takes ours.")
        st.dataframe(settings(table), hide_index=True, height="content")


def show_plot(plot: Plot) -> None:
    def draw(so_far: list[Drawing]) -> None:
        picture, words = st.columns([2, 1], gap="medium")
        words.markdown(f"**The thesis says**\n\n{plain(plot.claim)}")
        if so_far:
            with picture:
                chart(drawn(so_far[-1]), key="figure", name=key, height=HEIGHT)
            words.markdown(f"**What we find**\n\n{plain(so_far[-1].finding)}")
        with words:
            explain([plot.why])

    job = lab.start("thesis", key, lambda _: plot.compute(lab.WORKERS))
    jobs.watch(job, lambda so_far: (so_far[-1].share_done if so_far else 0, "Recomputing"), draw)


def explain(reasons: list[str]) -> None:
    if any(reasons):
        st.markdown("\n\n".join(["**Why we differ**", *map(plain, reasons)]))


with links.controls("thesis", horizontal=True, vertical_alignment="bottom"):
    key = links.choice(
        "item",
        "Table or figure of Papis (2015), *State Abstraction in Reinforcement Learning*",
        {each: heading(each) for each in ITEMS},
        "table-5.3",
        width=520,
        help="Each one is recomputed when you choose it.",
    )
    keys, item = list(ITEMS), ITEMS[key]
    for label, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
        neighbour = keys[(keys.index(key) + step) % len(keys)]
        st.button(label, label, heading(neighbour), partial(links.write, item=neighbour), icon=f":material/{icon}:")
    if isinstance(item, Table):
        runs = links.choice("runs", RUNS.label, {n: str(n) for n in (1, 3, 5, 10)}, 10, width=100, help=RUNS.help)
if links.presenting():
    st.subheader(heading(key), anchor=False)
if isinstance(item, Table):
    show_table(item, runs)
else:
    show_plot(item)
