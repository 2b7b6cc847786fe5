"""The table's preview, and the controls that change how it is read."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from nada import explain
from nada.advice import Remedy
from nada.errors import NadaError
from nada.logs import Log
from nada.logs.assignment import assign
from nada.logs.names import key
from nada.logs.options import COUNTS, Options
from nada.logs.reading import reading, size
from nada.logs.roles import ROLES, Roles, having
from nada.logs.table import Table
from nada.transitions import TERMINATED
from nada.ui import links, text
from nada.ui.logs import edits
from nada.ui.logs.edits import Edit
from nada.words import listing, many

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 60
MOST_UNDOS = 12
PAYOFF = re.compile(r"(?:\w+_)?(?:scores?|points|profits?|utility|penalty|objective|fitness|outcome|payout)")
"""A column of such a name, chosen in a log with no reward, is first taken for the reward."""


@dataclass(frozen=True)
class Choices:
    given: dict[str, Any]
    """The keywords of `read_log`."""
    roles: Roles
    target: str | None
    refused: dict[Edit, NadaError]
    """The edits that clash, and are not in force."""


def read_options(table: Table) -> Choices:
    """Draw the main controls."""
    names = [item.name for item in table.fields]
    offered = {"auto": None, "end": TERMINATED} | {str(j + 1): name for j, name in enumerate(names)}
    target = offered[links.read("target", links.one_of(offered), "auto")]
    held, refused = edits.in_force(table, target)
    given = edits.keywords(table, held)
    roles, guess = assign(table, Options.of(**given))
    _predict(table, roles, offered, target or guess, guess)
    if target not in (None, guess):
        given["target"] = target
        guess = target
        with suppress(NadaError):  # Reading the log says why, and the controls must still be there to change it.
            roles, guess = assign(table, Options.of(**given))
    if guess in roles and ("target" in given or Edit(names.index(guess), "reward") in held):
        _predict_as(table, names.index(guess), roles[guess].kind)
    _action(table, roles)
    if (late := links.read("late", lambda numbers: [names[j] for j in _numbers(numbers, table)], None)) is not None:
        given["shift"] = late
    for name, default in (("lags", 0), ("stride", 1)):
        if (value := links.parameter(name, default, spec=COUNTS[name], width=122)) != default:
            given[name] = value
    if length := links.read("episode_length", lambda value: COUNTS["episode_length"].parse("It", value), 0):
        given["episode_length"] = length
    return Choices(given, roles, guess, refused)


def show_clashes(table: Table, choices: Choices) -> None:
    for (j, word), error in list(choices.refused.items())[:MOST_UNDOS]:
        said = f"The change of {text.code(table.fields[j].name)} to **{word}** is not in force."
        st.error(f"{said} {text.problem(error)}", icon=":material/error:")


def show_table(table: Table, choices: Choices, log: Log | None) -> None:
    """One line that says how the log was read, and opens into the preview and the editor."""
    roles = log.roles if log else choices.roles
    label = f"**Table and roles** · {text.plain(table.name)}"
    if log:
        actions, candidates = (
            listing(having(roles, "action"), 3) or "none",
            many(len(log.transitions.names), "candidate"),
        )
        label += " · " + text.plain(f"{size(log.source)} · action: {actions} · {candidates}")
    # Only a new key makes Streamlit open it, and that loses the editor's place. So each table gets just one.
    identity = f"table-{hash((links.read('upload', str, None), table.name, *roles))}"
    with (
        links.controls("table"),
        st.expander(label, not log or bool(choices.refused), key=identity, icon=":material/table:"),
    ):
        editor, preview = st.columns([1, 1.15])
        with editor:
            late = log.source.details["shift"] if log else choices.given.get("shift", [])
            _editor(table, roles, late, choices, identity)
            _undos(table, choices, log)
        with preview:
            lines = reading(log).items() if log else ()
            said = "".join(f"<dt>{label}</dt><dd>{html.escape(line)}</dd>" for label, line in lines)
            text.show(f'{_preview(table, roles)}<dl class="nada-facts">{said}</dl>')


def _numbers(numbers: str, table: Table) -> list[int]:
    return [] if numbers == "none" else [links.whole(1, len(table.fields))(part) - 1 for part in numbers.split(".")]


def _predict(table: Table, roles: Roles, offered: dict[str, str | None], target: str | None, guess: str | None) -> None:
    shown = {"auto": guess or "Choose…"} | {
        option: name
        for option, name in sorted(offered.items(), key=lambda item: item[0] == "end")
        if name and name != guess and (name == target or name not in roles or roles[name].kind != "next")
    }

    def chosen() -> None:
        option = st.session_state["link-target"]
        if option.isdigit() and guess in (None, TERMINATED) and PAYOFF.fullmatch(key(shown[option])):
            edits.change(table, [Edit(int(option) - 1, "reward")])

    value = next((option for option, name in shown.items() if name == target), "auto")
    bound = links.bind("target", value, chosen)
    hint = "The reward, or any other column."
    st.selectbox("Predict", list(shown), format_func=shown.__getitem__, help=hint, width=160, **bound)


def _predict_as(table: Table, j: int, kind: str) -> None:
    def changed() -> None:
        links.write(target=j + 1)
        edits.change(table, [Edit(j, st.session_state["predict-as"])])

    kinds = {"reward": "The reward", "measurable": "A measurable"}
    st.session_state["predict-as"] = kind if kind in kinds else "reward"
    hint = "A reward is the outcome of its own row. A measurable is part of the state, and its next value is predicted."
    st.selectbox(
        "As", list(kinds), format_func=kinds.__getitem__, key="predict-as", on_change=changed, help=hint, width=150
    )


def _action(table: Table, roles: Roles) -> None:
    names, actions = list(roles), having(roles, "action")

    def changed() -> None:
        chosen = st.session_state["actions"]
        both = dict.fromkeys(actions, "measurable") | dict.fromkeys(chosen, "action")
        edits.change(table, [Edit(names.index(name), role) for name, role in both.items()])

    st.session_state["actions"] = actions
    offered = [name for name in names if roles[name].kind != "next"]
    hint = "The columns that say what was done: the inputs, which need not be predicted."
    st.multiselect("Action", offered, key="actions", on_change=changed, placeholder="None", help=hint, width=195)


def _editor(table: Table, roles: Roles, late: list[str], choices: Choices, identity: str) -> None:
    names = list(roles)
    rows = [
        {
            "Column": name,
            "Role": role.kind,
            "Category": role.category,
            "Keep": name in choices.given.get("keep", ()),
            "Late": name in late,
            "Why": f"of {role.of}" if role.of else role.why,
        }
        for name, role in roles.items()
    ]

    def unsettled(editor: str) -> dict[int, dict[str, Any]]:
        """The cells that the grid shows otherwise than the rows have them."""
        edited = st.session_state.get(editor, {}).get("edited_rows", {})
        differing = {int(j): {k: v for k, v in cells.items() if rows[int(j)][k] != v} for j, cells in edited.items()}
        return {j: cells for j, cells in differing.items() if cells}

    # A new key loses the grid's place, so it gets one only when it would lay an edit over a role that is not so.
    turn = st.session_state.get("editors", 0)
    turn = st.session_state["editors"] = turn + bool(unsettled(f"{identity}-{turn}"))
    editor = f"{identity}-{turn}"

    def changed() -> None:
        for j, cells in unsettled(editor).items():
            words = [cells.get("Role"), {True: "category", False: "number", None: None}[cells.get("Category")]]
            words.append("keep" if cells.get("Keep") else None)
            edits.change(table, [Edit(j, word) for word in words if word], [Edit(j, "keep")] * ("Keep" in cells))
            if "Late" in cells:
                shifted = [k + 1 for k, name in enumerate(names) if (cells["Late"] if k == j else name in late)]
                links.write(late=".".join(map(str, shifted)) or "none")

    meanings = "; ".join(f"**{role}**: {meaning}" for role, meaning in ROLES.items())
    column = st.column_config
    config = {
        "Role": column.SelectboxColumn(options=list(ROLES), required=True, help=meanings, width=100),
        "Category": column.CheckboxColumn(help="Its numbers are codes, not quantities.", width=80),
        "Keep": column.CheckboxColumn(help="Put it in every set.", width=60),
        "Late": column.CheckboxColumn(
            help="It is written a row late, beside the observation that it led to.", width=56
        ),
    }
    height = min(35 * len(rows) + 38, 353)
    st.data_editor(rows, key=editor, on_change=changed, column_config=config, disabled=("Column", "Why"), height=height)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption("Double-click a role to change it.")
        links.parameter("episode_length", 0, spec=COUNTS["episode_length"], width=150)
        st.button("Guess again", on_click=lambda: links.write(columns=None, late=None), help="Undo all your changes.")


def _undos(table: Table, choices: Choices, log: Log | None) -> None:
    """A button for each of the latest edits, and for each column whose fillers were read as gaps."""
    guesses = log.source.details["guesses"] if log else []
    filled = [
        name
        for guess in guesses
        if Remedy("number", next(iter(guess.columns), "")) in guess.remedies
        for name in guess.columns
    ]
    with st.container(horizontal=True, gap="xsmall"):
        for edit in list(dict.fromkeys([*choices.refused, *reversed(edits.read(table))]))[:MOST_UNDOS]:
            name = text.code(table.fields[edit.column].name)
            label = f"Undo keeping {name}" if edit.word == "keep" else f"Undo {name} as {edit.word}"
            label += " (not in force)" * (edit in choices.refused)
            st.button(label, f"undo-{edit}", on_click=edits.change, args=(table, [], [edit]), icon=":material/undo:")
        for name in [name for name in filled if log and log.roles[name].kind != "next"][:MOST_UNDOS]:
            edit = Edit(list(choices.roles).index(name), "number")
            st.button(
                f"Keep the values of {text.code(name)}", f"raw-{edit}", on_click=edits.change, args=(table, [edit])
            )


def _preview(table: Table, roles: Roles) -> str:
    fields = table.fields[:PREVIEW_COLUMNS]
    head = "".join(
        f'<th>{html.escape(item.name)}<small class="{roles[item.name].kind}">{roles[item.name].kind}</small></th>'
        for item in fields
    )
    body = ""
    for i, row in enumerate(table.rows[:PREVIEW_ROWS]):
        values = (item.column.read(item.values[i]) for item in fields)
        cells = (
            "" if v is None else "date" if f.dated and not f.labels else explain.number(v, 6)
            for v, f in zip(values, fields, strict=True)
        )
        body += f"<tr><th>{row}</th>{''.join(f'<td>{html.escape(cell)}</td>' for cell in cells)}</tr>"
    return f'<div class="nada-rows"><table><tr><th>Row</th>{head}</tr>{body}</table></div>'
