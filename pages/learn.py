"""Learn: eight lessons on ambiguity and bisimulation, then a labyrinth of one's own."""

from pathlib import Path

import streamlit as st

from nada.ui.learn import course
from nada.ui.learn.sandbox import running, show_sandbox

TEXTS = Path(__file__).resolve().parents[1] / "assets" / "lessons"

st.html(TEXTS / "style.css")
stop = course.current()
top = st.container()  # Filled last, when it is known whether this lesson has been answered.
if stop == course.SANDBOX:
    show_sandbox()
else:
    course.show_lesson(stop, TEXTS)
if stop != course.SANDBOX or not running():
    with top:
        course.stepper(stop)
