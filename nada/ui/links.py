"""Controls whose values live in the page's address, so that any state is a link.

    with links.controls("top", horizontal=True):       # hidden in presentation mode
        shape = links.choice("shape", "Shape", {"box": "A box", "ball": "A ball"}, "box", help="What to draw.")
        size = links.slider("size", "Size", (1, 2, 5), 2, help="How large it is.")
        rho = links.parameter("rho", 10.0)             # any parameter of nada/parameters.py
    cell = links.read("cell", links.whole(0, 99), 0)   # state with no widget
    st.button("Next", on_click=lambda: links.write(cell=cell + 1))

Every value is spelt out, defaults too, and by id rather than by label, so a link keeps its meaning when either
changes. A value that cannot be read gives way to the default, and a message says so. A widget's key is `link-<name>`.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nada.errors import NadaError
from nada.parameters import SPECS, Spec
from nada.ui.text import plain

T = TypeVar("T")
D = TypeVar("D")

_LAG = 2.0
"""For how many seconds a browser may still report an address that has been replaced."""
_HISTORY = files("nada.ui").joinpath("history.js").read_text("utf-8")


@dataclass
class _Address:
    """One visitor's address on one page."""

    page: str | None
    values: dict[str, str] = field(default_factory=dict)
    published: dict[str, str] = field(default_factory=dict)
    replaced: list[tuple[float, dict[str, str]]] = field(default_factory=list)
    held: bool = False


def _address() -> _Address:
    address: _Address = st.session_state.setdefault("address", _Address(None))
    reported = st.query_params.to_dict()
    if reported != address.published:
        # Two quick clicks: the second still carries the address from before the first, and must not undo it.
        if not any(old == reported and time.monotonic() - when < _LAG for when, old in address.replaced):
            address.values = dict(reported)
        address.published = reported
    return address


def _publish(address: _Address) -> None:
    if not address.held and address.values != address.published:
        address.replaced = [*address.replaced[-20:], (time.monotonic(), address.published)]
        address.published = dict(address.values)
        st.query_params.from_dict(address.published)


@contextmanager
def visit(page: str) -> Iterator[None]:
    """Wrap one run of a page, so that all it writes makes one entry in the browser's history."""
    if _address().page != page:
        st.session_state["address"] = _Address(page)
    address = _address()
    address.held = True
    try:
        yield
    finally:
        address.held = False
        _publish(address)


def tend_history() -> None:
    """Make the browser's Back undo one action of the visitor's. It shows nothing."""
    script = f"{_HISTORY}window.nadaHistory ??= tendHistory({1000 * _LAG});"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def write(**values: object) -> None:
    """Put values in the address. None takes one out, so that it returns to its default."""
    address = _address()
    merged = address.values | {name: int(value) if isinstance(value, bool) else value for name, value in values.items()}
    address.values = {name: str(value) for name, value in merged.items() if value is not None}
    _publish(address)


def read(name: str, parse: Callable[[str], T], default: D) -> T | D:
    """A value from the address. `parse` raises ValueError, or a NadaError that says why, for text it cannot read."""
    text = _address().values.get(name)
    try:
        value = default if text is None else parse(text)
    except ValueError as error:
        reason = f" {str(error)[:300]}" if isinstance(error, NadaError) else ""
        message = f"This link's “{name}” could not be read, so it is back at its default.{reason}"
        st.toast(plain(message), icon=":material/link_off:", duration="infinite")
        text, value = None, default
    if text is None:
        write(**{name: value if isinstance(value, str | int | float) else None})
    _publish(_address())
    return value


def whole(low: int, high: int) -> Callable[[str], int]:
    """A parser for `read`."""
    return lambda text: int(Spec(int, "", "", low, high).parse("It", text))


def one_of(options: Sequence[T] | Mapping[T, Any]) -> Callable[[str], T]:
    """A parser for `read`."""
    ids = {str(option): option for option in options}
    return lambda text: ids[Spec(str, "", "", stops=tuple(ids)).parse("It", text)]


def to(page: str = "", **values: object) -> str:
    """A relative link to a page in a given state, such as `to(environment="coffee", seed=3)` for Explore."""
    return f"./{page}?{urlencode(values)}"


def bind(name: str, value: Any, also: Callable[[], object] | None = None) -> dict[str, Any]:
    """The keywords that make any widget show this value and write its changes: `st.radio(..., **bind(name, value))`.

    `also` runs after a change, for example to take out of the address what no longer applies.
    """
    key = f"link-{name}"

    def changed() -> None:
        # The rerun that follows publishes this with whatever it adds, so that Back undoes the change in one go.
        address = _address()
        address.held = True
        write(**{name: st.session_state[key]})
        if also:
            also()
        address.held = False

    st.session_state[key] = value
    return {"key": key, "on_change": changed}


def choice(
    name: str,
    label: str,
    options: Mapping[T, str],
    default: T,
    *,
    widget: Callable[..., Any] = st.selectbox,
    also: Callable[[], object] | None = None,
    **style: Any,
) -> T:
    """One of {id: label}. `widget` may be `st.radio`, or `st.pills` or `st.segmented_control` with `required=True`."""
    value = read(name, one_of(options), default)
    widget(label, list(options), format_func=options.__getitem__, **bind(name, value, also), **style)
    return value


def slider(
    name: str, label: str, stops: Sequence[Any], default: T, *, parse: Callable[[str], T] | None = None, **style: Any
) -> T:
    """A slider over numbers. A link may hold any number between its ends, or whatever `parse` accepts."""
    between = Spec(type(default), label, "", min(stops), max(stops))
    value: Any = read(name, parse or (lambda text: between.parse("It", text)), default)
    style = {"format_func": lambda number: f"{number:,.10g}"} | style
    st.select_slider(label, sorted({*stops, value}, key=float), **bind(name, value, style.pop("also", None)), **style)
    return value


def toggle(name: str, label: str, default: bool = False, **style: Any) -> bool:
    """A switch, written as 0 or 1."""
    value = bool(read(name, whole(0, 1), default))
    st.toggle(label, **bind(name, value), **style)
    return value


def parameter(
    name: str, default: Any, *, spec: Spec | None = None, also: Callable[[], object] | None = None, **style: Any
) -> Any:
    """The control that suits a spec, by default the one in `SPECS`, with its label, help and limits."""
    spec = spec or SPECS[name]
    style = {"help": spec.help} | style

    def parse(text: str) -> Any:
        return spec.parse(name, text)

    if spec.kind is str:
        return choice(name, spec.label, {stop: spec.caption(stop) for stop in spec.stops}, default, also=also, **style)
    if spec.stops:
        return slider(name, spec.label, spec.stops, default, parse=parse, also=also, **style)
    value = read(name, parse, default)
    st.number_input(spec.label, spec.kind(spec.low), spec.kind(spec.high), **bind(name, value, also), **style)
    return value


def controls(key: str, **layout: Any) -> DeltaGenerator:
    """A container that presentation mode hides. Its widgets keep their values."""
    return st.container(key=f"controls-{key}", **layout)


def side_panel() -> tuple[DeltaGenerator, DeltaGenerator]:
    """A column for many controls, and the rest of the page. Unlike `st.sidebar`, it leaves the navigation in place."""
    side, body = st.columns([1, 4.1])
    with side:
        return controls("panel", gap="xsmall"), body


def presenting() -> bool:
    """Whether the address has `present=1`, which hides the navigation and the controls and enlarges the text."""
    return bool(read("present", whole(0, 1), None))


def presentation_switch() -> bool:
    """The button that enters and leaves presentation mode."""
    on = presenting()
    label, icon = ("Exit", ":material/close_fullscreen:") if on else ("Present", ":material/co_present:")
    hint = None if on else "Hide the controls and enlarge the text, for a projector."
    st.button(label, "present", hint, lambda: write(present=None if on else 1), icon=icon, type="tertiary")
    return on
