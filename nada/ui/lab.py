"""What the Sensitivity and Thesis results pages share: background workers, and charts that open a run on Explore."""

from collections.abc import Callable, Iterable
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from nada.experiments.runs import Memory
from nada.experiments.workers import Workers
from nada.figures.theme import Figure
from nada.ui import jobs, links
from nada.ui.chart import Click, chart

T = TypeVar("T")

WORKERS = Workers(background=True)
_QUEUE = jobs.Queue(slots=3, most=64)
"""These jobs only wait for the workers, so they queue apart and never hold up another page."""
_KNOWN: Memory = {}
"""Outcomes for all visitors, so that a class that follows one link computes it once. None comes from an upload."""
_MOST_KNOWN = 10_000


def start(key: str, identity: object, work: Callable[[Memory], Iterable[T]]) -> jobs.Job[T]:
    """As `jobs.start`, for work that is given the outcomes known so far."""
    if len(_KNOWN) > _MOST_KNOWN:
        _KNOWN.clear()
    return jobs.start(key, identity, lambda: work(_KNOWN), queue=_QUEUE)


def run_chart(figure: Figure, *, key: str, name: str, height: int | str) -> None:
    """A chart whose points carry links from `nada.figures.grades.link`, and follow them when clicked."""

    def remember(click: Click) -> None:
        st.session_state["clicked-run"] = click.data

    chart(figure, key=key, name=name, height=height, on_click=remember)
    if isinstance(query := st.session_state.pop("clicked-run", None), str) and query:
        # st.switch_page puts the run's query in this page's history entry, so Back would open a different chart.
        address = links.to() + urlencode(parse_qsl(query))
        st.html(f'<script>location.assign("{address}")</script>', unsafe_allow_javascript=True)
