"""One control to play, step and scrub through a search."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

_JS = files("nada.ui").joinpath("player.js").read_text("utf-8")
_HTML = """<div class="nada-player">
<button class="back" title="Previous step" aria-label="Previous step">
<svg viewBox="0 0 24 24"><path d="M6 6h2.5v12H6zM19 6v12l-9.5-6z"/></svg></button>
<button class="play"><svg viewBox="0 0 24 24"><path d="M8 5v14l11-7z"/><path d="M6 5h4v14H6zM14 5h4v14h-4z"/></svg>
</button>
<button class="next" title="Next step" aria-label="Next step">
<svg viewBox="0 0 24 24"><path d="M18 6h-2.5v12H18zM5 6v12l9.5-6z"/></svg></button>
<label><span class="count"></span><input class="scrub" type="range" min="1" aria-label="Step"></label>
</div>"""


def player(step: int, steps: int, *, key: str, run: str, inspecting: bool, on_step: Callable[[int], object]) -> None:
    """Show `step` of `steps`, both from 1. Playing stops when `run` changes, or when another set is inspected."""
    asked = f"{key}-asked"

    def moved() -> None:
        # The count makes each answer new to the browser, even one that repeats the step.
        st.session_state[asked] = st.session_state.get(asked, 0) + 1
        on_step(st.session_state[key].get("step"))

    data = {"step": step, "steps": steps, "run": run, "inspecting": inspecting, "answer": st.session_state.get(asked)}
    mount = st.components.v2.component("nada_player", html=_HTML, js=_JS, isolate_styles=False)
    mount(data=data, key=key, on_step_change=moved)
