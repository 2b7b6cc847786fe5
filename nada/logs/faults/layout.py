"""Tables whose columns do not mean what they seem to."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from nada.advice import Advice, Remedy
from nada.errors import NadaError
from nada.logs.faults import FEW_ROWS
from nada.logs.names import key
from nada.logs.roles import FLAGS, PROBE, Roles, having, paired
from nada.logs.table import Field, Table, alike, distinct, whole
from nada.words import listing

KINDS = r"(?:tag|variable|signal|sensor|channel|metric|parameter|measurement|field|topic|key|kind|name)(?:_name|_id)?"
"""What long tables call the column that says what each row measures."""


def refuse_long(table: Table, roles: Roles) -> None:
    """A long table has one column of values, and another that says what each is a value of."""
    if len(table) < FEW_ROWS or having(roles, "next", *FLAGS):
        return
    numbers = [name for name in having(roles, "measurable") if table[name].labels is None]
    called = [name for name in numbers if re.fullmatch("values?|val|reading", key(name))]
    alone = len(numbers) == 1 and not having(roles, "reward") and not whole(table[numbers[0]].values)
    for name in (name for name in having(roles, "measurable") if roles[name].why != "as asked"):
        named = called and re.fullmatch(KINDS, key(name)) and 1 < len(distinct(table[name].values)) <= len(table) / 5
        if (named and not having(roles, "reward")) or (alone and _shares_times(table, roles, name)):
            raise NadaError(
                f"This is a long table: {name!r} says what each {(called or numbers)[0]!r} measures. "
                "Pivot it, so that each of those has a column.",
                Remedy("episode", name),
                Remedy("state", name),
            )


def interleaving(table: Table, roles: Roles) -> Iterator[Advice]:
    """Several machines in one table. The players of one game look the same, so the rows are read as they stand."""
    for name in having(roles, "measurable"):
        if table[name].labels and _shares_times(table, roles, name) and (np.diff(table[name].values) != 0).mean() > 0.5:
            yield Advice(f"Each time comes once for each value of {name}.", (Remedy("episode", name),))


def _shares_times(table: Table, roles: Roles, name: str) -> bool:
    """Whether each time comes once for each value of a category, in a log with no episode ids."""
    kinds = table[name].values
    if having(roles, "episode") or not 1 < (count := len(table[name].labels or ())) <= len(table) / 5:
        return False
    clocks = (table[clock].values for clock in having(roles, "clock"))
    return any(
        len(distinct(clock)) <= 1.5 * len(clock) / count and len(np.unique(clock + 1j * kinds)) == len(clock)
        for clock in clocks
    )


def refuse_unmoved(table: Table, roles: Roles) -> None:
    """Next values that equal the present ones, as when a loop stores one array twice and then changes it in place."""
    pairs = {later: alike([table[later], table[earlier]]) for earlier, later in paired(roles).items()}
    steps = {name: np.abs(np.diff(now.values[:PROBE])) > 0 for name, (_, now) in pairs.items()}
    varying = [name for name in pairs if steps[name].sum() >= FEW_ROWS]
    unmoved = [name for name in varying if _equal(*pairs[name])]
    # A goal that is fixed within episodes rightly equals its next value, and changes only where the others break off.
    if others := [pairs[name] for name in varying if name not in unmoved]:
        chained = np.all([later.values[:PROBE][:-1] == now.values[:PROBE][1:] for later, now in others], axis=0)
        unmoved = [name for name in unmoved if chained.sum() >= FEW_ROWS and steps[name][chained].mean() > 0.5]
    if unmoved:
        raise NadaError(
            f"In every row, {listing(unmoved, 4)} {'equals' if len(unmoved) == 1 else 'equal'} the present value, "
            "which yet changes from row to row. The logger may have stored one array twice, without a copy. "
            "Record again, or ignore the next values so that the following row is used."
        )


def _equal(first: Field, second: Field) -> bool:
    return not any((np.abs(first.values[rows] - second.values[rows]) > 0).any() for rows in (slice(PROBE), slice(None)))


def spellings(table: Table, roles: Roles) -> Iterator[Advice]:
    """Labels that differ only in case or in a final stop. They stay apart, since b and B are two pieces in chess."""
    for name in having(roles, "measurable", "action"):
        first: dict[str, str] = {}
        for label in (table[name].labels or ())[:PROBE]:
            stem = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if len(stem) > 1 and first.setdefault(stem, label) != label:
                yield Advice(f"{name} has both {first[stem]!r} and {label!r}, which count as two values.")
                break
