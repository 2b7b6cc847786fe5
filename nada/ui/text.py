"""Users' text stays text, and errors speak plainly.

    st.markdown(f"The target is {code(column)}.")    # a name inside Markdown, a label or a tooltip
    st.warning(plain(sentence))                      # a whole sentence that may hold names
    show(f"<b>{html.escape(name)}</b> is needed.")   # our own HTML

A `NadaError` that escapes from a page, a fragment or a callback is shown in its own words. To show one and carry on:

    with errors_shown():
        log = read_log(upload)
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from nada.advice import Option, Remedy
from nada.errors import NadaError
from nada.explain import number
from nada.parameters import SPECS

_FAULT = "NADA met a fault of its own. Reload the page to carry on. The server's console has the details."
_TABLE = "under Table and roles"
_REMEDIES: dict[Option, str] = {
    "action": "Name it under Action.",
    "clock": f"Tick Keep for a clock {_TABLE}.",
    "decimal": "Choose the Decimal mark under Format.",
    "episode": f"If each of its values is a run of its own, give {{value}} the role episode {_TABLE}.",
    "header": "Set the Header row under Format.",
    "ignore": f"To leave it out, give {{value}} the role ignored {_TABLE}.",
    "number": f"If the value is real, press Keep the values {_TABLE}.",
    "period": "Set Stride to {value}.",
    "predict": "To predict another column, choose it under Predict.",
    "reward": f"If it is the reward, give {{value}} the role reward {_TABLE}.",
    "sep": "If the cells were split wrongly, choose the Separator under Format.",
    "state": f"If it may be part of the state, give {{value}} the role measurable {_TABLE}.",
    "episodes": f"Give a column the role episode, or set an Episode length, {_TABLE}.",
    "ignored": f"If that is wrong, set the column's role to ignored {_TABLE}.",
    "lags": "Set Lags to {value} or more.",
    "measurable": f"Give a column the role measurable {_TABLE}.",
    "no-shift": f"To read the rows as they stand, untick Late {_TABLE}.",
    "parameter": "Set {label} to {value}.",
    "shift": f"If each row holds what its action led to, tick Late for the action and any end flag {_TABLE}.",
    "stride": "Try a larger Stride.",
    "target": "Set Predict to {value}.",
}


def as_control(remedy: Remedy) -> str:
    """The wording of the pages, which name their controls."""
    label = SPECS[remedy.name].label if remedy.name in SPECS else remedy.name
    value = "that column" if remedy.value is None else number(remedy.value, 6)
    return _REMEDIES[remedy.option].format(label=label, value=value)


def problem(error: NadaError) -> str:
    """Markdown that says what is wrong, and which control puts it right."""
    return plain(error.advice.worded(as_control))


def plain(text: object) -> str:
    """Markdown that shows this text as it is, on one line."""
    line = " ".join(str(text).split())
    # Links, emoji and arrows are found after escapes are undone, so an invisible word joiner breaks them up.
    line = re.sub(r"(?i)(www(?=\.)|:(?=\S)|@|<(?=[-=])|-(?=[->])|[>~](?==))", "\\1\u2060", line)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", line)


def code(name: object) -> str:
    """Markdown that shows a name as it is, in the style of a measurable."""
    line = " ".join(str(name).split()).replace(":material/", ":\u2060material/")
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def show(markup: str) -> None:
    """Show our own HTML. Whatever a user wrote must have been through `html.escape`."""
    st.html(f"<div>{markup}</div>")


def title(heading: str, hint: str) -> None:
    """A picture's heading over one line on how to read it. Both are our own HTML."""
    show(f'<p class="nada-title"><b>{heading}</b><span>{hint}</span></p>')


def show_error(error: Exception) -> bool:
    """Say what went wrong, with no traceback. Returns True, which tells Streamlit that it has been said."""
    st.error(problem(error) if isinstance(error, NadaError) else _FAULT, icon=":material/error:")
    return True


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a `NadaError` from this block in its place, and go on with the page."""
    try:
        yield
    except NadaError as error:
        show_error(error)
