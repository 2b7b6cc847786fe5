"""Your data: from a log to its state, with the reasons."""

from pathlib import Path

import streamlit as st

from nada.ui import links, text
from nada.ui.audit import show_audit
from nada.ui.logs import reasons, uploads
from nada.ui.logs.columns import read_options, show_clashes, show_table
from nada.ui.logs.source import choose_log
from nada.ui.logs.study import prepare
from nada.ui.views import show_study

st.html(Path(__file__).parents[1] / "assets" / "your_data.css")

with st.container(gap="xsmall"):
    row = links.controls("log", horizontal=True, vertical_alignment="bottom", gap="xsmall")
    uploads.oversize_notice()
    status, table_line = st.container(key="reading"), st.container()
    if not (chosen := choose_log(row)):
        st.stop()
    with row:
        choices = read_options(chosen.table)
    prepared = None
    with status, text.errors_shown():
        show_clashes(chosen.table, choices)
        if choices.target:
            prepared = prepare(chosen.table, choices.given)
        else:
            st.info("This log has no reward. Choose a column under **Predict**, and its inputs under **Action**.")
    log, study = prepared or (None, None)
    with table_line:
        show_table(chosen.table, choices, log)
    result = study and show_study(study, intro=chosen.intro)

if log and study and result:
    show_audit(result)
    needed, stable = st.columns([1.25, 1], gap="large")
    with needed:
        reasons.show_predictions(result)
    with stable:
        reasons.show_stability(study, result)
    reasons.show_witnesses(log, result)
    reasons.show_export(chosen, log, result, choices.given)
