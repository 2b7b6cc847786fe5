"""Explore: one run, from its controls to its answer."""

import streamlit as st

from nada.environments import ENVIRONMENTS
from nada.ui import links, saved
from nada.ui.runs import run_controls, shared_study
from nada.ui.views import show_study

with links.controls("run", gap="xxsmall"):
    row = links.controls("common", horizontal=True, vertical_alignment="bottom")
    thesis_row = links.controls("thesis", horizontal=True, vertical_alignment="bottom")

if replay := saved.opened():
    with row:
        saved.close_button(replay)
    saved.show(replay)
else:
    name, parameters = run_controls(row, thesis_row)
    with row:
        saved.open_button()
    intro = f"{ENVIRONMENTS[name].summary} Which of the quantities that we can measure are its state?"
    result = show_study(shared_study(name, parameters), intro=intro)
    if result and parameters.estimator == "auto" and result.judgement.count is not None:
        st.caption("Discrete look-alikes match exactly, so ρ, GroupCount and NeighbourCount have no effect here.")
