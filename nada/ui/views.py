"""The Explore views of any study: the answer, one step control, the witness in words, and three linked pictures.

    result = show_study(study)      # None if the visitor stopped the search

It runs the search as a job, and never again while it is given the same Study object: hold that in
`st.session_state`. A page has room for one, since it keeps `CURSOR` in the address.
"""

import html
import math
import re
from collections.abc import Callable, Generator
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from nada import explain
from nada.ambiguity.judgement import Judgement
from nada.figures.lattice import set_id
from nada.figures.pictures import has_picture
from nada.result import Result
from nada.search.steps import Step
from nada.study import Study
from nada.transitions import Members
from nada.ui import audit, jobs, links, text
from nada.ui.chart import Click, chart
from nada.ui.export import download
from nada.ui.player import player
from nada.ui.replay import Cursor, Replay

CURSOR = ("step", "set", "action", "at", "all", "map_x", "map_y")
HEIGHT = "var(--nada-views)"
MOST_TOGGLES = 10

_REPLAYS: WeakKeyDictionary[Study, dict[bool, Replay]] = WeakKeyDictionary()


def show_study(
    study: Study, key: str = "study", intro: str = "", saved: Replay | None = None, audit_below: bool = True
) -> Result | None:
    """Search and show. `intro` is a sentence about the task. With `saved`, that result is shown on the study's map.

    With `audit_below`, the answer links to the audit, which the page must then show with `show_audit`.
    """
    _forget_cursor(key, saved or study)
    listing = not saved and bool(links.read("all", links.whole(0, 1), None))
    replays = _REPLAYS.setdefault(study, {})

    def search() -> Generator[Step, None, None]:
        if listing not in replays:
            yield from study.steps(listing)
            replays.setdefault(listing, Replay(study.result(listing)))

    finished = jobs.finish(jobs.start(f"search-{key}", (study, listing), search), _progress)
    # A listing that was stopped leaves the first answer standing.
    if not (replay := replays.get(listing and finished)):
        return None
    replay = saved or replay
    _show(replay, study, key, _answer(replay.result, intro, audit_below), can_list=not saved)
    return replay.result


def show_saved(saved: Replay, key: str = "study", intro: str = "") -> None:
    """Replay a result from its JSON alone, with its witnesses in place of the map."""
    _forget_cursor(key, saved)
    _show(saved, None, key, _answer(saved.result, intro, audit_below=True), can_list=False)


def _forget_cursor(key: str, subject: object) -> None:
    """A step or a click means nothing in another study, unless it came with that study in a link."""
    shown, left = st.session_state.get(f"{key}-shown", (subject, None))
    if shown is not subject and _written() == left:
        links.write(**dict.fromkeys(CURSOR))
    st.session_state[f"{key}-shown"] = subject, _written()


def _written() -> dict[str, str | None]:
    return {name: links.read(name, str, None) for name in CURSOR}


def _progress(steps: list[Step]) -> tuple[float, str]:
    # No one knows how long a search will be, so the bar only ever nears its end.
    latest = f": {explain.braces(steps[-1].members)}" if steps else ""
    return len(steps) / (len(steps) + 8), f"Judged {len(steps)} sets{latest}"


def _marked(sentence: str) -> str:
    """A sentence as HTML, with its sets picked out."""
    return re.sub(r"\{[^{}]*\}", r'<span class="nada-set">\g<0></span>', html.escape(sentence))


def _show(replay: Replay, study: Study | None, key: str, answer: str, can_list: bool) -> None:
    result = replay.result
    with st.container(key=f"views-{key}", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            text.show(answer)
            with links.controls(f"{key}-export", horizontal=True, width="content", gap="xsmall"):
                st.button(
                    "All smallest sets",
                    help="Scan the other sets of this size, and list every one that does as well.",
                    on_click=lambda: links.write(all=1),
                    disabled=not can_list or result.listing != "found" or result.verdict == "undecided",
                    icon=":material/checklist:",
                )
                hint = "Download the answer, with its evidence and its whole search."
                name = f"nada-{re.sub(r'[^A-Za-z0-9]+', '-', result.source.name)[:60]}.json"
                download(name, result.to_json, hint)
        _steps(replay, study, key)


def _answer(result: Result, intro: str, audit_below: bool) -> str:
    advice = "".join(f'<p class="nada-advice">{_marked(note.worded(text.as_control))}</p>' for note in result.notes)
    listed = ""
    if len(result.solutions) > 4:
        sets = " ".join(f'<span class="nada-set">{html.escape(name)}</span>' for name in explain.solutions(result))
        opened = "" if result.listing == "found" else " open"
        listed = f"<details{opened}><summary>{len(result.solutions)} sets of this size</summary>{sets}</details>"
    link = f" {audit.LINK}" if result.audit and audit_below else ""
    first, last = (link, "") if intro else ("", link)
    return (
        f'<div class="nada-answer {result.verdict}"><p class="nada-intro">{html.escape(intro)}{first}</p>'
        f"<p><strong>{_marked(explain.headline(result))}</strong> {_marked(explain.support(result))}{last}</p>"
        f"{advice}{listed}</div>"
    )


@st.fragment
def _steps(replay: Replay, study: Study | None, key: str) -> None:
    """Everything that the step control drives. Only this reruns when it moves."""
    result, names = replay.result, replay.result.measurables
    cursor = _cursor(replay, study)
    judgement = replay.judgement(study, cursor)

    def go(step: object) -> None:
        links.write(step=step, set=None, action=None, at=None)

    def inspect(members: Members | list[str]) -> None:
        chosen = tuple(name for name in names if name in members)
        if step := next((i for i, item in enumerate(result.path, 1) if item.members == chosen), None):
            go(step)
        elif study:
            links.write(set=set_id(chosen, names), action=None, at=None)
        else:
            st.toast("A saved result holds only the sets that its search visited.")

    def follow(click: Click) -> None:
        go(click.data) if isinstance(click.data, int) else inspect([*judgement.members, click.data])

    with st.container(key=f"story-{key}", horizontal=True, vertical_alignment="center"):
        inspecting = cursor.members is not None
        player(
            cursor.step + 1, len(result.path), key=f"{key}-player", run=replay.token, inspecting=inspecting, on_step=go
        )
        move, found = replay.story(study, cursor)
        text.show(f'<p class="nada-story" aria-live="polite"><b>{_marked(move)}</b> {_marked(found)}</p>')

    left, middle, right = st.columns([1.08, 1.05, 0.87], gap="small")
    with left.container(gap="xxsmall"):
        text.title("The search <small>click to inspect a set</small>", _lattice_key(result))
        chart(
            replay.lattice(study, cursor),
            key=f"{key}-lattice",
            height=HEIGHT,
            name="Lattice of sets",
            on_click=lambda click: inspect(_members(str(click.data), names)),
        )
        _toggles(names, judgement.members, key, inspect)
    with middle.container(gap="xxsmall"):
        _map(replay, study, judgement, key)
    with right.container(gap="xxsmall"):
        count = "" if judgement.count is None else f"; A = {judgement.count}"
        text.title(
            f"Ambiguity <small>how differently look-alikes end{count}</small>",
            "<i>■</i> an addition helps, <s>■</s> none does. Bold: the example.",
        )
        chart(
            replay.ambiguity(study, cursor),
            key=f"{key}-ambiguity",
            height=HEIGHT,
            name="Ambiguity per step",
            on_click=follow,
        )
    st.session_state[f"{key}-shown"] = st.session_state[f"{key}-shown"][0], _written()


def _lattice_key(result: Result) -> str:
    if explain.refuted(result):
        return "Each dot is a set: <i>●</i> ambiguous, <i>✖</i> refuted, ◇ the audit’s proposal."
    if any(step.kind == "audit" for step in result.path):
        answer = ", <u>★</u> an answer" * (result.verdict == "sufficient")
        return f"Each dot is a set: <i>●</i> ambiguous, - -◇ the audit’s step{answer}."
    return "Each dot is a set: <i>●</i> ambiguous, <u>★</u> an answer, grey not visited."


def _cursor(replay: Replay, study: Study | None) -> Cursor:
    result = replay.result
    step = links.read("step", links.whole(1, len(result.path)), replay.opening + 1)
    return Cursor(step - 1, links.read("set", lambda ids: _members(ids, result.measurables), None) if study else None)


def _members(ids: str, names: list[str]) -> Members:
    """The set that a `set_id` stands for."""
    columns = set(map(links.whole(0, len(names)), ids.split(".")))
    return tuple(name for j, name in enumerate(names, 1) if j in columns)


def _point(pair: str) -> tuple[float, float]:
    x, y = map(float, pair.split(","))
    if not math.isfinite(x + y):
        raise ValueError(pair)
    return x, y


def _toggles(names: list[str], members: Members, key: str, inspect: Callable[[list[str]], None]) -> None:
    widget = f"controls-{key}-set"
    st.session_state[widget] = list(members)
    shared: dict[str, Any] = {"key": widget, "on_change": lambda: inspect(st.session_state[widget])}
    shared |= {"help": "Switch measurables on and off to judge any set."}
    if len(names) <= MOST_TOGGLES:
        st.pills("Try a set", names, selection_mode="multi", format_func=text.plain, size="small", **shared)
    else:
        st.multiselect("Try a set", names, placeholder="No measurables", **shared)


def _map(replay: Replay, study: Study | None, judgement: Judgement, key: str) -> None:
    if study is None:
        text.title("The witness", "A saved result holds two rows for each step.")
        chart(replay.map(None, judgement), key=f"{key}-map", height=HEIGHT, name="Witness")
        return
    boxes = study.parameters.estimator == "thesis" and judgement.count is None
    hint = (
        "Alike means within the ε-box before, the θ-box after."
        if boxes
        else "Samples that look alike under this set share a tint."
    )
    text.title("Look-alikes <small>click to pick a group</small>", hint)
    canvas, actions = st.container(), replay.actions(study)
    action = _action(actions, judgement, key) if actions else None
    axes = None if has_picture(study.environment) else _axes(replay.result, key)

    def clicked(click: Click) -> None:
        links.write(at=f"{click.x:.7g},{click.y:.7g}")

    with canvas:
        figure = replay.map(study, judgement, action, links.read("at", _point, None), axes)
        chart(figure, key=f"{key}-map", height=HEIGHT, name="Sample groups", on_click=clicked)


def _action(actions: dict[float, str], judgement: Judgement, key: str) -> float:
    """The chosen action, by default the witness's."""
    labels = dict(enumerate(actions.values()))
    taken = [explain.number(value) for value in judgement.witness.action.values()] if judgement.witness else []
    default = next((i for i, label in labels.items() if label in taken), 0)
    chosen = links.read("action", links.one_of(labels), None)
    chosen = default if chosen is None else chosen
    with links.controls(f"{key}-action"):
        st.segmented_control(
            "Action",
            list(labels),
            format_func=lambda i: text.plain(labels[i]),
            required=True,
            size="small",
            help="A group is the look-alikes that take the same action.",
            **links.bind("action", chosen),
        )
    return list(actions)[chosen]


def _axes(result: Result, key: str) -> tuple[str, str]:
    """Any two measurables, by default the first of the answer."""
    names = dict(enumerate(result.measurables, 1))
    first = [result.measurables.index(name) + 1 for name in dict.fromkeys([*result.selected, *result.measurables])][:2]
    with links.controls(f"{key}-axes", horizontal=True, gap="xsmall"):
        x, y = (
            links.choice(name, label, names, default, help=f"The measurable to draw {label.lower()}.", also=_unclick)
            for name, label, default in (("map_x", "Across", first[0]), ("map_y", "Upwards", first[-1]))
        )
    return names[x], names[y]


def _unclick() -> None:
    links.write(at=None)
