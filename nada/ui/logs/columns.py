"""The table's preview, and the controls that change how it is read. The address names columns by their number."""

import html
from typing import Any

import streamlit as st

from nada import explain
from nada.errors import NadaError
from nada.logs import Log
from nada.logs.assignment import assign
from nada.logs.options import COUNTS, Options
from nada.logs.reading import reading, size
from nada.logs.roles import ROLES, Roles, having
from nada.logs.table import Table
from nada.transitions import TERMINATED
from nada.ui import links, text
from nada.words import listing

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 60
KINDS = {"category": "categories", "number": "numbers"}
GROUPS = (tuple(ROLES), tuple(KINDS), ("keep",))
"""The words that the address may attach to a column. Those of one group exclude one another."""
Edits = list[tuple[int, str]]


def read_options(table: Table) -> tuple[dict[str, Any], Roles, str | None]:
    """Draw the main controls. Gives the keywords of `read_log`, the roles, and the target if there is one."""
    names = [item.name for item in table.fields]
    edits = _edits(table)
    given: dict[str, Any] = {"roles": {names[j]: word for j, word in edits if word in ROLES}}
    for word, option in (KINDS | {"keep": "keep"}).items():
        given[option] = [names[j] for j, other in edits if other == word]
    given = {option: value for option, value in given.items() if value}
    late = links.read("late", lambda numbers: [names[j] for j in _numbers(numbers, table)], None)
    roles, guess = _roles(table, given)
    targets = {"auto": guess or "Choose…"}
    targets |= {str(j + 1): name for j, name in enumerate(names) if roles[name].kind != "next" and name != guess}
    targets |= {} if guess == TERMINATED else {"end": TERMINATED}
    target = links.choice("target", "Predict", targets, "auto", width=160, help="The reward, or any other column.")
    given |= ({} if target == "auto" else {"target": targets[target]}) | ({} if late is None else {"shift": late})
    roles, aim = _roles(table, given)
    _action(table, roles)
    for name, default in (("lags", 0), ("stride", 1)):
        if (value := links.parameter(name, default, spec=COUNTS[name], width=122)) != default:
            given[name] = value
    if length := links.read("episode_length", lambda value: COUNTS["episode_length"].parse("It", value), 0):
        given["episode_length"] = length
    return given, roles, given.get("target", aim)


def show_table(table: Table, roles: Roles, log: Log | None, opened: bool) -> None:
    """One line that says how the log was read, and opens into the preview and the editor."""
    label = f"**Table and roles** · {text.plain(table.name)}"
    if log:
        actions = listing(having(roles, "action"), 3) or "none"
        label += " · " + text.plain(f"{size(log.source)} · action: {actions} · {len(log.transitions.names)} candidates")
    with links.controls("table"), st.expander(label, opened, key="table", icon=":material/table:"):
        editor, preview = st.columns([1, 1.15])
        with editor:
            _editor(table, roles, log.source.details["shift"] if log else [])
        with preview:
            lines = reading(log).items() if log else ()
            said = "".join(f"<dt>{label}</dt><dd>{html.escape(line)}</dd>" for label, line in lines)
            text.show(f'{_preview(table, roles)}<dl class="nada-facts">{said}</dl>')


def _roles(table: Table, given: dict[str, Any]) -> tuple[Roles, str | None]:
    """The roles to show. If the choices clash, reading says so, and the editor must still be there to undo them."""
    try:
        return assign(table, Options.of(**given))
    except NadaError:
        return assign(table, Options())


def _numbers(numbers: str, table: Table) -> list[int]:
    return [] if numbers == "none" else [links.whole(1, len(table.fields))(part) - 1 for part in numbers.split(".")]


def _edits(table: Table) -> Edits:
    word = links.one_of([word for group in GROUPS for word in group])

    def parse(listed: str) -> Edits:
        parts = (part.partition("-") for part in listed.split("."))
        return [(links.whole(1, len(table.fields))(number) - 1, word(choice)) for number, _, choice in parts]

    return links.read("columns", parse, [])


def _change(table: Table, changes: Edits, dropped: Edits | None = None) -> None:
    """Write changes to the address, in place of whatever they contradict."""
    edits = [edit for edit in _edits(table) if edit not in (dropped or [])]
    for j, word in changes:
        rivals = {other for group in GROUPS if word in group for other in group}
        rivals |= {"keep"} if word in ROLES and word != "measurable" else set(ROLES) if word == "keep" else set()
        edits = [*((k, other) for k, other in edits if k != j or other not in rivals), (j, word)]
    links.write(columns=".".join(f"{j + 1}-{word}" for j, word in edits) or None)


def _action(table: Table, roles: Roles) -> None:
    names, actions = list(roles), having(roles, "action")

    def changed() -> None:
        chosen = st.session_state["actions"]
        both = dict.fromkeys(actions, "measurable") | dict.fromkeys(chosen, "action")
        _change(table, [(names.index(name), role) for name, role in both.items()])

    st.session_state["actions"] = actions
    offered = [name for name in names if roles[name].kind != "next"]
    hint = "The columns that say what was done: the inputs, which need not be predicted."
    st.multiselect("Action", offered, key="actions", on_change=changed, placeholder="None", help=hint, width=195)


def _editor(table: Table, roles: Roles, late: list[str]) -> None:
    names, kept = list(roles), {j for j, word in _edits(table) if word == "keep"}
    rows = [
        {
            "Column": name,
            "Role": role.kind,
            "Category": role.category,
            "Keep": j in kept,
            "Late": name in late,
            "Why": f"of {role.of}" if role.of else role.why,
        }
        for j, (name, role) in enumerate(roles.items())
    ]
    # The key changes with the rows, so that the editor never lays old edits over new roles.
    key = f"roles-{hash(str(rows))}-{hash(str(_edits(table)))}"

    def changed() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            j = int(row)
            words = [cells.get("Role"), {True: "category", False: "number"}.get(cells.get("Category"))]
            words.append("keep" if cells.get("Keep") else None)
            _change(table, [(j, word) for word in words if word], [(j, "keep")] if "Keep" in cells else [])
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
    st.data_editor(rows, key=key, on_change=changed, column_config=config, disabled=("Column", "Why"), height=height)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption("Double-click a role to change it.")
        links.parameter("episode_length", 0, spec=COUNTS["episode_length"], width=150)
        st.button("Guess again", on_click=lambda: links.write(columns=None, late=None), help="Undo your changes.")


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
            "" if v is None else "date" if f.dated and not f.labels else explain.number(v, 4)
            for v, f in zip(values, fields, strict=True)
        )
        body += f"<tr><th>{row}</th>{''.join(f'<td>{html.escape(cell)}</td>' for cell in cells)}</tr>"
    return f'<div class="nada-rows"><table><tr><th>Row</th>{head}</tr>{body}</table></div>'
