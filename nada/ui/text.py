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

from nada.errors import NadaError

_FAULT = "NADA met a fault of its own. Reload the page to carry on. The server's console has the details."
_CONTROLS = {
    "--lags": "Lags at",
    "--keep": "tick Keep under Table and roles",
    "--stride": "Stride",
    "use --shift none": "untick Late under Table and roles",
    "with --role COLUMN=measurable": "a measurable under Table and roles",
    "use --role COLUMN=ignored": "set the column's role to ignored under Table and roles",
    "use --episode or --episode-length": "give a column the role episode, or set a length, under Table and roles",
    "use --target": "set Predict to",
    "with --target": "under Predict",
    "with --action": "under Action",
}


def in_app(advice: object) -> str:
    """Advice with the command's options replaced by the controls that do the same."""
    return re.sub("|".join(map(re.escape, _CONTROLS)), lambda found: _CONTROLS[found[0]], str(advice))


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
    st.error(plain(in_app(error)) if isinstance(error, NadaError) else _FAULT, icon=":material/error:")
    return True


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a `NadaError` from this block in its place, and go on with the page."""
    try:
        yield
    except NadaError as error:
        show_error(error)
