"""The sandbox: build a labyrinth, then run NADA on it."""

from collections.abc import Callable

import streamlit as st

from nada.errors import NadaError
from nada.figures.learn.mazes import editor
from nada.learn.formulas import FUNCTIONS
from nada.learn.sandbox import MOST_SLIP, SIDES, Sandbox, starter
from nada.study import Study
from nada.ui import links, text
from nada.ui.chart import chart
from nada.ui.learn.frame import height, readout, switch, toolbar
from nada.ui.views import CURSOR, show_study


def running() -> bool:
    """Whether the run is on show, in place of the editor."""
    return bool(links.read("run", links.whole(0, 1), None))


def show_sandbox() -> None:
    # The session's copy brings a sandbox back after a visit to another page, which empties the address.
    kept = st.session_state.get("sandbox") or starter()
    sandbox = st.session_state["sandbox"] = links.read("maze", Sandbox.from_link, kept)
    links.write(maze=sandbox.to_link())
    if running():
        _run(sandbox)
    else:
        with st.container(key="lesson"):
            _build(sandbox)


def _edit(change: Callable[[Sandbox], Sandbox]) -> Callable[..., bool]:
    """A callback that makes a change. If that is refused, the sandbox stays as it was and the page says why."""

    def callback() -> bool:
        try:
            st.session_state["sandbox"] = changed = change(st.session_state["sandbox"])
        except NadaError as error:
            st.session_state["refusal"] = error
            return False
        links.write(maze=changed.to_link())
        return True

    return callback


def _build(sandbox: Sandbox) -> None:
    left, right = st.columns([6, 10], gap="medium")
    with left:
        st.subheader("Build a labyrinth", anchor=False)
        st.markdown("Draw walls and invent measurables. Can you make a single measurable enough?")
        shown = _measurables(sandbox)
        if refusal := st.session_state.pop("refusal", None):
            text.show_error(refusal)
        st.button("Run NADA", type="primary", icon=":material/play_arrow:", on_click=lambda: links.write(run=1))
        _files(sandbox)
    with right:
        with toolbar("lesson"):
            tools = {"walls": "Walls", "goal": "Goal"}
            tool = switch("tool", "A click sets", tools, "walls", help="What a click on the map changes.")
            _shape(sandbox)
        picture = editor(sandbox.labyrinth(), shown, tool == "walls")
        chart(
            picture,
            key="board",
            height=height(),
            name="sandbox",
            on_click=lambda at: _edit(lambda old: old.clicked(at.x, at.y))(),
        )
        advice = "Click between two cells to add or remove a wall." if tool == "walls" else "Click a cell for the goal."
        readout(f"{advice} The cells show **{shown}**.")


def _shape(sandbox: Sandbox) -> None:
    state = st.session_state
    state["width"], state["height"], state["slip"] = sandbox.width, sandbox.height, sandbox.slip
    resize = _edit(lambda old: old.resized(state["width"], state["height"]))
    for side, hint in (("width", "How many columns the grid has."), ("height", "How many rows the grid has.")):
        st.slider(side.capitalize(), SIDES[0], SIDES[-1], key=side, on_change=resize, help=hint)
    hint = "The chance that a move goes to one side or the other instead."
    slip = _edit(lambda old: old.changed(slip=round(state["slip"], 2)))
    st.slider("Slippery floor", 0.0, MOST_SLIP, step=0.05, format="percent", key="slip", on_change=slip, help=hint)


def _measurables(sandbox: Sandbox) -> str:
    """The list of measurables and the way to add one. Gives the one whose values the map shows."""

    def add() -> None:
        before = st.session_state["sandbox"].formulas
        if (line := st.session_state["formula"]) and _edit(lambda old: old.with_formula(line))():
            after = st.session_state["sandbox"].formulas
            links.write(show=next((name for name in after if after[name] != before.get(name)), None))
            st.session_state["formula"] = ""

    def remove() -> None:
        _edit(lambda old: old.without(shown))()
        links.write(show=None)

    labels = {"x": "x", "y": "y"} | {
        name: text.plain(f"{name} = {formula}") for name, formula in sandbox.formulas.items()
    }
    hint = "What NADA may choose from. Select one to see its values on the map."
    shown = links.choice("show", "Measurables", labels, "x", widget=st.pills, required=True, help=hint)
    with links.controls("formula", horizontal=True, vertical_alignment="bottom"):
        hint = f"A formula in x and y, with + − * / // % **, comparisons and {', '.join(FUNCTIONS)}."
        st.text_input(
            "Add a measurable",
            key="formula",
            placeholder="p = (x + y) % 2, then Enter",
            on_change=add,
            help=text.plain(hint),
        )
        st.button(f"Remove {text.plain(shown)}", "remove", disabled=shown not in sandbox.formulas, on_click=remove)
    return shown


def _files(sandbox: Sandbox) -> None:
    def load() -> None:
        if (upload := st.session_state["sandbox-file"]) and _edit(lambda _: Sandbox.from_json(upload.getvalue()))():
            links.write(show=None)

    with links.controls("files"):
        with st.container(horizontal=True, gap="xsmall"):
            st.download_button("Save", sandbox.to_json(), "sandbox.json", "application/json", on_click="ignore")
            with st.popover("Open"):
                st.file_uploader(
                    "A sandbox saved as JSON", "json", key="sandbox-file", on_change=load, max_upload_size=1
                )
            st.button("Clear walls", on_click=_edit(lambda old: old.changed(east_walls=(), north_walls=())))
        st.caption("The page's address holds it all: copy it to share. The browser's Back button is undo.")


def _run(sandbox: Sandbox) -> None:
    held = st.session_state.get("sandbox-study")
    if held is None or held[0] != sandbox.to_json():
        held = st.session_state["sandbox-study"] = sandbox.to_json(), Study.of_environment(sandbox.labyrinth())
    back = dict.fromkeys(("run", *CURSOR))
    st.button("Back to building", icon=":material/edit:", on_click=links.write, kwargs=back)
    show_study(held[1], intro=f"Your {sandbox.width} × {sandbox.height} labyrinth.")
