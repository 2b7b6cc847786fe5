"""What a column of a log can be for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nada.logs.table import Field
from nada.transitions import Array

ROLES = {
    "measurable": "a candidate for the state",
    "next": "the next value of a measurable",
    "action": "what was done",
    "reward": "an outcome of the row's action",
    "episode": "changes between episodes",
    "clock": "counts rows or time",
    "terminated": "the task ended here",
    "truncated": "the recording ended here",
    "done": "the task or its time ended here",
    "continues": "false where the episode ended",
    "start": "an episode starts here",
    "ignored": "not used",
}
ENDINGS = ("terminated", "truncated", "done", "continues")
FLAGS = (*ENDINGS, "start")
YES, NO = {"yes", "y", "t", "x", "1", "done"}, {"no", "n", "f", "0"}
PROBE = 2_000


@dataclass(frozen=True)
class Role:
    kind: str
    """One of `ROLES`."""
    why: str = ""
    of: str | None = None
    """The measurable whose next value this is."""
    category: bool = False
    doubt: Literal["", "report", "admit"] = ""
    """What to do if this number, set aside by a guess, proves to matter: only `report` it where it may give the
    outcome away or is a mere counter, and else `admit` it as a candidate."""


Roles = dict[str, Role]
MEASURABLE = Role("measurable")


def having(roles: Roles, *kinds: str) -> list[str]:
    return [name for name, role in roles.items() if role.kind in kinds]


def paired(roles: Roles) -> dict[str, str]:
    """Each measurable that has a column for its next value, with that column."""
    return {role.of: name for name, role in roles.items() if role.kind == "next" and role.of}


def flag(item: Field) -> Array:
    """Where a column of flags is set."""
    if item.labels is None:
        return np.abs(item.values) > 0
    return np.isin(item.values, [code for code, label in enumerate(item.labels) if label.casefold() not in NO])
