"""What every lesson is made of: a story and a question on the left, controls and a picture on the right."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nada.learn.words import Feedback
from nada.transitions import Members
from nada.ui import links

T = TypeVar("T")


def height() -> str:
    """Of a picture: the window, less the bars above it and the line below. On a phone, about as tall as wide."""
    return f"clamp(20rem, 100vh - {7.4 if links.presenting() else 16.8}rem, min(100vw, 50rem))"


@dataclass(frozen=True)
class Frame:
    """The places that a lesson fills. It draws its controls and its picture where it is called."""

    lesson: str
    question: DeltaGenerator
    formulas: DeltaGenerator

    def ask(self, question: str) -> None:
        self.question.markdown(_tied(f"**{question}**"))

    def tell(self, feedback: Feedback) -> None:
        """Show the verdict on an answer. A right one completes the lesson."""
        if feedback.right:
            solved().add(self.lesson)
        show, word = (self.question.success, "Correct") if feedback.right else (self.question.warning, "Not yet")
        show(_tied(f"**{word}.** {feedback.text}"))

    def quiz(self, options: Mapping[T, str], also: Callable[[], object] | None = None, **style: Any) -> T | None:
        """The option chosen, if any."""
        answer = links.read("answer", links.one_of(options), None)
        style |= {"format_func": options.__getitem__, "label_visibility": "collapsed", "index": None}
        self.question.radio("Your answer", list(options), **style, **links.bind("answer", answer, also))
        return answer

    def checked(self, label: str, answer: str) -> bool:
        """A button that asks for a verdict, which then stands for as long as the answer stays the same."""
        if links.read("checked", str, None) == answer:
            return True
        links.write(checked=None)
        self.question.button(label, "check", type="primary", on_click=lambda: links.write(checked=answer))
        return False


def _tied(text: str) -> str:
    """Keeps a short set, a cell or an equation on one line."""
    return re.sub(r"\{[^{}]{,12}\}|\(\d+, \d+\)| = ", lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def solved() -> set[str]:
    lessons: set[str] = st.session_state.setdefault("solved", set())
    return lessons


def toolbar(key: str) -> DeltaGenerator:
    return links.controls(key, horizontal=True, vertical_alignment="bottom", gap="medium")


def readout(sentence: str) -> None:
    """The line under a picture that says what it shows."""
    st.container(key="readout").markdown(_tied(sentence))


def joined(values: Sequence[object]) -> str:
    return ",".join(map(str, values))


def read_list(name: str, parse: Callable[[str], T], default: tuple[T, ...]) -> tuple[T, ...]:
    values = links.read(name, lambda text: tuple(parse(part) for part in text.split(",") if part), default)
    links.write(**{name: joined(values)})
    return values


def read_set(names: Sequence[str], default: Members) -> Members:
    chosen = read_list("set", links.one_of(names), default)
    return tuple(name for name in names if name in chosen)


def set_pills(
    label: str, options: Mapping[str, str], default: Members, help: str, also: Callable[[], object] = lambda: None
) -> Members:
    """Measurables to switch on and off."""

    def changed() -> None:
        links.write(set=joined(st.session_state["link-set"]))
        also()

    st.session_state["link-set"] = list(members := read_set(list(options), default))
    style: dict[str, Any] = {"format_func": options.__getitem__, "key": "link-set", "on_change": changed, "help": help}
    st.pills(label, list(options), selection_mode="multi", **style)
    return members


def switch(name: str, label: str, options: Mapping[T, str], default: T, **style: Any) -> T:
    return links.choice(name, label, options, default, widget=st.segmented_control, required=True, **style)
