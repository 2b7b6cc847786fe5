"""Policy irrelevance: where Taxi's best action can ignore a feature, and what that is worth on new maps."""

import streamlit as st

from nada.policy import Taxi
from nada.policy.settings import SETTINGS
from nada.ui import irrelevance, jobs, links, transfer

VIEWS = {
    "map": ("The idea", irrelevance.show_map),
    "estimate": ("From experience", irrelevance.show_estimate),
    "rules": ("Rules", irrelevance.show_rules),
    "transfer": ("Transfer", transfer.show_transfer),
    "compare": ("Compare", irrelevance.show_comparison),
}

with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader("What can the best action ignore?", anchor=False, width="content" if links.presenting() else "stretch")
    view = links.choice(
        "view",
        "Step",
        {name: label for name, (label, _) in VIEWS.items()},
        "map",
        widget=st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    with links.controls("taxi", width="content"), st.popover("Taxi", icon=":material/tune:"):
        slips = links.toggle("slip", "Slippery roads", True, help="One move in five goes sideways.")
        landmarks = links.parameter("landmarks", 4, spec=SETTINGS["landmarks"], also=irrelevance.forget_places)
        seed = links.parameter("seed", 0, help="Another seed gives other experience and other maps.")

if view != "transfer":
    jobs.cancel("transfer")
VIEWS[view][1](Taxi.standard(landmarks=landmarks, stochastic=slips), seed)
st.caption(
    "After Jong and Stone, *State Abstraction Discovery from Irrelevant State Variables* (2005). "
    "We follow their method, and do not reproduce their numbers."
)
