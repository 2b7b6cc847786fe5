"""A visitor's own files. They live in the visitor's session, and in no shared cache."""

from importlib.resources import files
from typing import Any, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nada.logs.formats.files import FORMATS
from nada.logs.limits import MEGABYTE
from nada.logs.names import natural
from nada.logs.options import HEADER, MARKS
from nada.source import Dialect
from nada.ui import links

CHOICES = ("target", "columns", "late", "lags", "stride", "episode_length")
"""What the address says about one table, and means nothing for another."""
LARGEST = 200
"""Megabytes in one file."""
HELD = 50 * MEGABYTE
"""Earlier uploads are kept up to this size in all, so that Back returns to them."""
_OVERSIZE = files("nada.ui.logs").joinpath("oversize.js").read_text("utf-8")


def forget() -> None:
    links.write(**dict.fromkeys(CHOICES))


def current() -> list[Any]:
    """The upload that the address names, so that its choices of columns never meet another file."""
    held = st.session_state.get("uploaded", {})
    return list(held.get(links.read("upload", str, None) or next(iter(held), ""), []))


def uploader() -> None:
    """The widget hands its files over and starts afresh."""
    turn = st.session_state.setdefault("uploads", 0)

    def arrived() -> None:
        if not (given := st.session_state[f"upload-{turn}"]):
            return
        name = given[0].file_id[:8]
        held, size = {name: sorted(given, key=lambda file: natural(file.name))}, 0
        for earlier, parts in st.session_state.get("uploaded", {}).items():
            if (size := size + sum(file.size for file in parts)) <= HELD:
                held[earlier] = parts
        st.session_state.update(uploaded=held, uploads=turn + 1)
        links.write(log="upload", upload=name, **dict.fromkeys((*CHOICES, *Dialect.__annotations__)))
        # Streamlit would keep every earlier upload until the visit ends.
        context: Any = get_script_run_ctx()
        for file in given:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    hint = f"{FORMATS}, up to {LARGEST} MB. Several files are the episodes of one log."
    st.file_uploader(
        "Your file", accept_multiple_files=True, key=f"upload-{turn}", on_change=arrived, help=hint, width=112
    )


def oversize_notice() -> None:
    """The place where the browser names a file that is too large. The server never hears of one."""
    script = f"{_OVERSIZE}window.nadaOversize ??= refuseOversize({LARGEST});"
    with st.container(key="oversize"):
        st.html(f'<p class="nada-oversize" role="alert"></p><script>{script}</script>', unsafe_allow_javascript=True)


def dialect() -> Dialect:
    """The controls for what the first rows of a text file cannot show."""
    said: dict[str, Any] = {}
    with st.popover("Format", help="The separator, decimal mark and header of a text file, if they were misread."):
        for name, label in (("sep", "Separator"), ("decimal", "Decimal mark")):
            options = {"auto": "As the file shows"} | {word: word.capitalize() for word in MARKS[name]}
            if (word := links.choice(name, label, options, "auto", also=forget, width=220)) != "auto":
                said[name] = MARKS[name][word]
        row = links.read("header", lambda text: HEADER.parse("It", text), None)
        bound = links.bind("header", row, forget)
        st.number_input(
            HEADER.label,
            0,
            int(HEADER.high),
            None,
            help=HEADER.help,
            placeholder="As the file shows",
            width=220,
            **bound,
        )
    return cast(Dialect, said if row is None else said | {"header": row})
