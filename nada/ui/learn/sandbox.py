"""The sandbox: build a labyrinth, then run NADA on it."""

from collections import deque
from collections.abc import Callable
from functools import partial

import streamlit as st

from nada.errors import NadaError
from nada.figures.learn.mazes import editor
from nada.learn.formulas import FUNCTIONS
from nada.learn.sandbox import MOST_SLIP, SIDES, Sandbox, starter
from nada.study import Study
from nada.ui import links, text
from nada.ui.audit import show_audit
from nada.ui.chart import Click, chart
from nada.ui.export import download
from nada.ui.learn.frame import height, readout, switch, toolbar
from nada.ui.views import CURSOR, show_study

MOST_UNDOS = 50


def running() -> bool:
    """Whether the run is on show, in place of the editor."""
    return bool(links.read("run", links.whole(0, 1), None))


def show_sandbox() -> None:
    # The session's copy brings a sandbox back after a visit to another page, which empties the address.
    kept = st.session_state.get("sandbox") or starter()
    _keep(sandbox := links.read("maze", Sandbox.from_link, kept))
    if running():
        _run(sandbox)
    else:
        with st.container(key="lesson"):
            _build(sandbox)


def _edit(change: Callable[[Sandbox], Sandbox]) -> None:
    """Make a change. If it is refused, the sandbox stays as it was and the page says why."""
    before = st.session_state["sandbox"]
    try:
        changed = change(before)
    except NadaError as error:
        st.session_state["refusal"] = error
        return
    _history().append(before)
    _keep(changed)


def _keep(sandbox: Sandbox) -> None:
    st.session_state["sandbox"] = sandbox
    links.write(maze=sandbox.to_link())
    if links.read("show", str, None) not in ("x", "y", *sandbox.formulas):
        links.write(show=None)


def _history() -> deque[Sandbox]:
    earlier: deque[Sandbox] = st.session_state.setdefault("sandbox-history", deque(maxlen=MOST_UNDOS))
    return earlier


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

        def clicked(at: Click) -> None:
            goal = (round(at.x), round(at.y))
            _edit(lambda old: old.wall_toggled(at.x, at.y) if tool == "walls" else old.changed(goal=goal))

        chart(editor(sandbox.labyrinth(), shown), key="board", height=height(), name="sandbox", on_click=clicked)
        advice = "Click between two cells to add or remove a wall." if tool == "walls" else "Click a cell for the goal."
        readout(f"{advice} Cells are tinted by **{shown}**.")


def _shape(sandbox: Sandbox) -> None:
    state = st.session_state

    def reshape() -> None:
        _edit(lambda old: old.resized(state["width"], state["height"]).changed(slip=round(state["slip"], 2)))

    state["width"], state["height"], state["slip"] = sandbox.width, sandbox.height, sandbox.slip
    for side, hint in (("width", "How many columns the grid has."), ("height", "How many rows the grid has.")):
        st.slider(side.capitalize(), SIDES[0], SIDES[-1], key=side, on_change=reshape, help=hint)
    hint = "The chance that a move goes to one side or the other instead."
    st.slider("Slippery floor", 0.0, MOST_SLIP, step=0.05, format="percent", key="slip", on_change=reshape, help=hint)


def _measurables(sandbox: Sandbox) -> str:
    """The list of measurables and the way to add one. Gives the one whose values the map shows."""

    def add() -> None:
        before = st.session_state["sandbox"].formulas
        if line := st.session_state["formula"]:
            _edit(lambda old: old.with_formula(line))
        if "refusal" not in st.session_state:
            after = st.session_state["sandbox"].formulas
            links.write(show=next((name for name in after if after[name] != before.get(name)), None))
            st.session_state["formula"] = ""

    labels = {"x": "x", "y": "y"} | {name: text.plain(f"{name} = {line}") for name, line in sandbox.formulas.items()}
    hint = "What NADA may choose from. Select one to see its values on the map."
    shown = links.choice("show", "Measurables", labels, "x", widget=st.pills, required=True, help=hint, wrap=True)
    with links.controls("formula", horizontal=True, vertical_alignment="bottom"):
        hint = f"A formula in x and y, with + − * / // % **, comparisons and {', '.join(FUNCTIONS)}."
        st.text_input(
            "Add a measurable",
            key="formula",
            placeholder="p = (x + y) % 2, then Enter",
            on_change=add,
            help=text.plain(hint),
        )
        remove = partial(_edit, lambda old: old.without(shown))
        st.button(f"Remove {shown}", "remove", disabled=shown not in sandbox.formulas, on_click=remove)
    return shown


def _files(sandbox: Sandbox) -> None:
    def undo() -> None:
        if _history():
            _keep(_history().pop())

    def load() -> None:
        if upload := st.session_state["sandbox-file"]:
            _edit(lambda _: Sandbox.from_json(upload.getvalue()))

    with links.controls("files"):
        with st.container(horizontal=True, gap="xsmall"):
            download("nada-sandbox.json", sandbox.to_json, "Download this sandbox, to open it again later.")
            with st.popover("Open", icon=":material/folder_open:"):
                st.file_uploader(
                    "A sandbox saved as JSON", "json", key="sandbox-file", on_change=load, max_upload_size=1
                )
            st.button("Clear walls", on_click=partial(_edit, lambda old: old.changed(east_walls=(), north_walls=())))
            st.button("Undo", disabled=not _history(), on_click=undo)
        st.caption("The page's address holds this sandbox. Copy it to share it.")


def _run(sandbox: Sandbox) -> None:
    held = st.session_state.get("sandbox-study")
    if held is None or held[0] != sandbox.to_json():
        held = st.session_state["sandbox-study"] = sandbox.to_json(), Study.of_environment(sandbox.labyrinth())
    back = dict.fromkeys(("run", *CURSOR))
    row = st.container(horizontal=True, gap="xsmall")
    row.button("Back to building", icon=":material/edit:", on_click=links.write, kwargs=back)
    # A lesson fits one screen, so the audit opens over it.
    if result := show_study(held[1], intro=f"Your {sandbox.width} × {sandbox.height} labyrinth.", audit_below=False):
        with row.popover("See the audit"):
            show_audit(result)
