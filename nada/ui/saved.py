"""Opening a saved result. It stays with the visitor who opened it."""

from contextlib import suppress

import streamlit as st

import nada
from nada.environments import ENVIRONMENTS
from nada.errors import NadaError
from nada.parameters import Parameters
from nada.ui import text
from nada.ui.audit import show_audit
from nada.ui.replay import Replay
from nada.ui.runs import shared_study
from nada.ui.views import show_saved, show_study

LARGEST_MEGABYTES = 50


def opened() -> Replay | None:
    """The result that this visitor has open."""
    return st.session_state.get("saved")


def open_button() -> None:
    def load() -> None:
        try:
            if upload := st.session_state["saved-file"]:
                st.session_state["saved"] = Replay(nada.load(upload.getvalue()))
        except NadaError as error:
            st.toast(text.problem(error), icon=":material/error:", duration="infinite")

    with st.popover("Open", icon=":material/folder_open:", help="Replay a result that was saved as JSON."):
        st.file_uploader("A saved result", "json", key="saved-file", on_change=load, max_upload_size=LARGEST_MEGABYTES)


def close_button(saved: Replay) -> None:
    result = saved.result
    settings = ", ".join(f"{name} {value}" for name, value in result.parameters.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Saved result** of {text.code(result.source.name)} with {text.plain(settings)}")
        st.button("Close", icon=":material/close:", on_click=lambda: st.session_state.pop("saved", None))


def show(saved: Replay) -> None:
    """A built-in environment is simulated again for its map. Anything else is replayed from the JSON alone."""
    result, source = saved.result, saved.result.source
    environment = ENVIRONMENTS.get(source.name) if source.kind == "environment" else None
    study, intro = None, environment.summary if environment else ""
    if environment and list(environment.measurables) == result.measurables:
        with suppress(NadaError):  # Too large to simulate here.
            study = shared_study(source.name, Parameters.of(**result.parameters))
    if study:
        show_study(study, intro=intro, saved=saved)
    else:
        show_saved(saved, intro=intro)
    show_audit(result)
