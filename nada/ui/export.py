"""The one kind of download button."""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st


def download(name: str, write: Callable[[], str | bytes], hint: str, *, label: str = "", ready: bool = True) -> None:
    """By default it is labelled with the file's format. `write` is called only when it is pressed."""
    label = label or PurePath(name).suffix[1:].upper()
    st.download_button(label, write, name, help=hint, on_click="ignore", icon=":material/download:", disabled=not ready)
