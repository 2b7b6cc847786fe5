"""The lessons in order, and the way from one to the next."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from nada.ui import links
from nada.ui.learn import exact, practice
from nada.ui.learn.frame import Frame, solved

SANDBOX = "sandbox"


class Lesson(NamedTuple):
    tab: str
    title: str
    play: Callable[[Frame], None]


LESSONS = {
    "look-alikes": Lesson("Look-alikes", "Two states that look alike", exact.look_alike),
    "bisimulation": Lesson("Bisimulation", "Bisimulation", exact.bisimulation),
    "game": Lesson("Game", "The bisimulation game", exact.game),
    "lattice": Lesson("Lattice", "Climb the lattice", exact.climbing),
    "neighbourhoods": Lesson("Real numbers", "From counts to neighbourhoods", practice.real_numbers),
    "noise": Lesson("Noise", "Noise is not ambiguity", practice.chance),
    "hardness": Lesson("Hardness", "Why it is hard", practice.hardness),
    "payoff": Lesson("Payoff", "Why it pays", practice.learning),
}
"""By the id that links use, which also names the lesson's text."""
STOPS = [*LESSONS, SANDBOX]


def current() -> str:
    return links.read("lesson", links.one_of(STOPS), STOPS[0])


def _go(stop: str) -> None:
    """The address holds one lesson's state. The others' wait in the session, so that a return finds them as left."""
    memory = st.session_state.setdefault("lesson-states", {})
    state = {name: value for name, value in st.query_params.items() if name not in ("lesson", "present")}
    memory[current()] = state
    links.write(**(dict.fromkeys(state) | memory.get(stop, {}) | {"lesson": stop}))


def stepper(stop: str) -> None:
    """A button for each lesson, with a tick on those that have been answered."""
    tabs = [f"{number} {lesson.tab}" for number, lesson in enumerate(LESSONS.values(), 1)]
    with links.controls("stepper", horizontal=True, gap="xxsmall"):
        for other, tab in zip(STOPS, [*tabs, "Sandbox"], strict=True):
            label = f"{tab} ✓" if other in solved() else tab
            go = partial(_go, other)
            st.button(label, f"go-{other}", None, go, type="primary" if other == stop else "secondary", width="stretch")


def show_lesson(stop: str, texts: Path) -> None:
    lesson, at = LESSONS[stop], STOPS.index(stop)
    story, formulas = (texts / f"{stop}.md").read_text("utf-8").split("\n---\n")
    left, right = st.container(key="lesson").columns([5, 11], gap="medium")
    with left:
        st.subheader(lesson.title, anchor=False)
        st.markdown(story)
        question = st.container(key="question")
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
            notes = st.popover("Formulas", type="tertiary")
            notes.markdown(formulas)
            with right:
                lesson.play(Frame(stop, question, notes))
            notes.caption("The thesis is Papis, *State Abstraction in Reinforcement Learning* (2015).")
            if at and links.presenting():
                st.button("Back", on_click=_go, args=(STOPS[at - 1],), type="tertiary", icon=":material/arrow_back:")
            onward, icon = partial(_go, STOPS[at + 1]), ":material/arrow_forward:"
            st.button("Next", "next", on_click=onward, type="primary" if stop in solved() else "tertiary", icon=icon)
