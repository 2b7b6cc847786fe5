"""Explore: one run, from its controls to its answer."""

import streamlit as st

from nada.environments import ENVIRONMENTS
from nada.presets import parameters_for
from nada.ui import links, saved, text
from nada.ui.audit import show_audit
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
    name, chosen = run_controls(row, thesis_row)
    with row:
        saved.open_button()
    environment = ENVIRONMENTS[name]
    parameters = parameters_for(environment, **chosen)
    intro = f"{environment.summary} Which of the quantities that we can measure are its state?"
    if result := show_study(shared_study(name, parameters), intro=intro):
        exact = parameters.estimator == "auto" and result.judgement.count is not None
        note = "Discrete look-alikes match exactly, so ρ, GroupCount and NeighbourCount have no effect here."
        st.container(key="key").caption(text.plain(" · ".join(filter(None, (environment.key, note * exact)))))
        show_audit(result)
