"""A visitor's changes to the roles. The address holds them, and names columns by their number."""

from typing import Any, NamedTuple

from nada.errors import NadaError
from nada.logs.assignment import assign
from nada.logs.options import Options
from nada.logs.roles import ROLES
from nada.logs.table import Table
from nada.ui import links

KINDS = {"category": "categories", "number": "numbers"}
GROUPS = (tuple(ROLES), tuple(KINDS), ("keep",))
"""The words that the address may attach to a column. Those of one group exclude one another."""


class Edit(NamedTuple):
    column: int
    word: str


def read(table: Table) -> list[Edit]:
    word = links.one_of([word for group in GROUPS for word in group])

    def parse(listed: str) -> list[Edit]:
        parts = (part.partition("-") for part in listed.split("."))
        edits = (Edit(links.whole(1, len(table.fields))(number) - 1, word(choice)) for number, _, choice in parts)
        return list(dict.fromkeys(edits))

    return links.read("columns", parse, [])


def change(table: Table, changes: list[Edit], dropped: list[Edit] | None = None) -> None:
    """Write changes to the address, in place of whatever they contradict."""
    edits = [edit for edit in read(table) if edit not in (dropped or [])]
    for j, word in changes:
        rivals = {other for group in GROUPS if word in group for other in group}
        rivals |= {"keep"} if word in ROLES and word != "measurable" else set(ROLES) if word == "keep" else set()
        edits = [*(edit for edit in edits if edit.column != j or edit.word not in rivals), Edit(j, word)]
    links.write(columns=".".join(f"{j + 1}-{word}" for j, word in edits) or None)


def keywords(table: Table, edits: list[Edit]) -> dict[str, Any]:
    """As `read_log` takes them."""
    named = [(table.fields[j].name, word) for j, word in edits]
    given: dict[str, Any] = {"roles": {name: word for name, word in named if word in ROLES}}
    for word, option in (KINDS | {"keep": "keep"}).items():
        given[option] = [name for name, other in named if other == word]
    return {option: value for option, value in given.items() if value}


def in_force(table: Table, target: str | None) -> tuple[list[Edit], dict[Edit, NadaError]]:
    """The edits that hold, and why each other one clashes with the target or with those before it."""

    def clash(edits: list[Edit]) -> NadaError | None:
        try:
            assign(table, Options.of(target=target, **keywords(table, edits)))
        except NadaError as error:
            return error
        return None

    if not (edits := read(table)) or not clash(edits):
        return edits, {}
    if clash([]):  # Then the target is at fault, and reading the log says so.
        target = None
    held: list[Edit] = []
    refused = {}
    for edit in edits:
        if error := clash([*held, edit]):
            refused[edit] = error
        else:
            held.append(edit)
    return held, refused
