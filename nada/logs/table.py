"""A log as it was written: named columns of floats, before anything is known of their roles."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import numpy as np

from nada.advice import Advice
from nada.errors import NadaError
from nada.logs.limits import Limits
from nada.logs.names import fold, natural
from nada.source import Details, Guess
from nada.transitions import Array, Column
from nada.words import listing

MOST_LACKS = 5
"""How many sets of missing columns are named."""


@dataclass(frozen=True, eq=False)
class Field:
    """One column. NaN is a gap, and the values of a category index its labels."""

    name: str
    origin: str
    """The column of the source that it came from: `obs` for `obs[2]`."""
    values: Array
    labels: tuple[str, ...] | None = None
    fault: Advice | None = None
    """Why it cannot be read. That stops a run only if the column is used."""
    dated: bool = False
    guess: Guess | None = None
    """What was assumed in reading its cells."""

    @property
    def column(self) -> Column:
        return Column(self.name, self.labels)

    def checked(self) -> "Field":
        if self.fault:
            raise NadaError(self.fault.text, *self.fault.remedies)
        return self

    def as_category(self) -> "Field":
        if self.labels is not None:
            return self
        levels = distinct(self.values)
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(levels, self.values))
        return replace(
            self, values=codes, labels=tuple(repr(level + 0).removesuffix(".0") for level in levels.tolist())
        )

    def recoded(self, codes: Mapping[str, int], labels: tuple[str, ...]) -> "Field":
        lookup = np.array([*(codes[label] for label in self.labels or ()), np.nan])
        return replace(self, values=lookup[np.nan_to_num(self.values, nan=-1).astype(int)], labels=labels)

    def cells(self, index: Any = slice(None)) -> Array:
        """Values as their user wrote them."""
        values = self.values[index]
        if self.labels is None:
            return values
        return np.array([*self.labels, None], object)[np.nan_to_num(values, nan=-1).astype(int)]


@dataclass(frozen=True, eq=False)
class Table:
    fields: tuple[Field, ...]
    rows: Array
    """Each row's number: from 1 and counting the header in a text file or a sheet, and from 0 elsewhere."""
    starts: Array
    """Where the source itself begins an episode, as each of several files does."""
    name: str = "table"
    guesses: tuple[Guess, ...] = ()
    files: tuple[tuple[str, int], ...] = ()
    """The name and length of each file, if there are several."""
    details: Details = field(default_factory=Details)
    """What only the source can say: a text's dialect, or how a Gymnasium environment was run."""
    spaced: bool = True
    """Whether a jump in the row numbers stands for an empty row, as it does until rows are moved or left out."""
    partitioned: bool = False
    """Whether its files are the pieces of one table, whose rows may be spread over them in any way."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Field:
        return self._by_name[name]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, Field]:
        return {item.name: item for item in self.fields}

    def match(self, wanted: str) -> list[str]:
        """The columns that a user means: by name, as an array or numbered family, or by a pattern such as `q_*`."""
        if wanted in self:
            return [wanted]
        key = fold(wanted)
        for fits in (
            lambda item: item.origin == wanted or item.name.startswith(f"{wanted}."),
            lambda item: item.name.casefold() == wanted.strip().casefold(),
            lambda item: key and key in (fold(item.name), fold(item.origin)),
            lambda item: key and key == re.sub(r"_\d+$", "", fold(item.name)),
        ):
            if "*" not in wanted and (found := [item.name for item in self.fields if fits(item)]):
                return found
        pattern = wanted.casefold().replace("[", "[[]")
        return [item.name for item in self.fields if fnmatchcase(item.name.casefold(), pattern)]

    def find(self, wanted: Iterable[str]) -> list[str]:
        """The columns of each name or comma-separated list, refusing any that is not there."""
        found = []
        for text in wanted:
            for name in [text] if self.match(text) else [part.strip() for part in text.split(",")]:
                if not (names := self.match(name)):
                    close = get_close_matches(name, self._by_name, 1)
                    remedy = f"Did you mean {close[0]!r}?" if close else f"Choose from {listing(self._by_name)}."
                    raise NadaError(f"The log has no column {name!r}. {remedy}")
                found += names
        return list(dict.fromkeys(found))

    def changed(self, fields: Iterable[Field]) -> "Table":
        """With these in place of the fields of their names."""
        return replace(self, fields=tuple((self._by_name | {item.name: item for item in fields}).values()))

    def take(self, index: Array) -> "Table":
        """The rows in another order within each file."""
        fields = tuple(replace(item, values=item.values[index]) for item in self.fields)
        return replace(self, fields=fields, rows=self.rows[index], spaced=False)


def table_of(fields: Iterable[Field], rows: Array) -> Table:
    """A table of one piece. Names are tidied, and those that repeat are numbered."""
    named: dict[str, Field] = {}
    for item in fields:
        name, copy = item.name, 1
        while name in named:
            copy += 1
            name = f"{item.name} ({copy})"
        named[name] = replace(item, name=name)
    return Table(tuple(named.values()), rows, np.arange(len(rows)) == 0)


def joined(tables: Sequence[Table], limits: Limits) -> Table:
    """Tables end to end. Columns are matched by name, and one that a table lacks has gaps there."""
    tables = [table for table in tables if len(table)] or tables[:1]
    if len(tables) == 1:
        return tables[0]
    pieces, respelt = _matched(tables)
    offsets = np.cumsum([0, *map(len, tables)])
    limits.check_shape(int(offsets[-1]), len(pieces))
    fields, guesses = [], [guess for table in tables for guess in table.guesses]
    if respelt:
        pairs = listing(f"{other} as {name}" for other, name in respelt.items())
        guesses.append(Guess("merged", f"Names were matched across files: {pairs}.", (*respelt,), routine=True))
    lacking: dict[str, list[str]] = {}
    for name, piece in pieces.items():
        parts, values = dict(zip(piece, alike(list(piece.values())), strict=True)), np.full(offsets[-1], np.nan)
        for k, item in parts.items():
            values[offsets[k] : offsets[k + 1]] = item.values
        faults = (replace(p.fault, text=f"{tables[k].name}: {p.fault.text}") for k, p in parts.items() if p.fault)
        fields.append(replace(next(iter(parts.values())), values=values, fault=next(faults, None)))
        if len(piece) < len(tables) and len(lacking) < MOST_LACKS:
            absent = dict.fromkeys(table.name for k, table in enumerate(tables) if k not in piece)
            lacking.setdefault(listing(absent, 4), []).append(name)
    if lacking:
        lacks = (f"no {listing(names, 6)} in {where}" for where, names in lacking.items())
        text = f"The parts of the log differ in their columns, which leaves gaps: {'; '.join(lacks)}."
        guesses.append(Guess("merged", text, tuple(name for names in lacking.values() for name in names)))
    return replace(
        tables[0],
        fields=tuple(fields),
        rows=np.concatenate([table.rows for table in tables]),
        starts=np.concatenate([table.starts for table in tables]),
        guesses=tuple(dict.fromkeys(guesses)),
    )


def _matched(tables: Sequence[Table]) -> tuple[dict[str, dict[int, Field]], dict[str, str]]:
    """Each column's fields by their table's position, and the names that were taken for another spelling of one."""
    pieces: dict[str, dict[int, Field]] = {}
    spelling: dict[str, str] = {}
    respelt = {}
    for position, table in enumerate(tables):
        shared = 0
        for item in table.fields:
            name = item.name if item.name in pieces else spelling.get(fold(item.name), item.name)
            name = item.name if name in table else name
            spelling.setdefault(fold(name), name)
            pieces.setdefault(name, {})[position] = item
            shared += 0 in pieces[name]
            if name != item.name:
                respelt[item.name] = name
        if 2 * shared < len(table.fields):
            raise NadaError(f"{table.name} and {tables[0].name} have different columns. Give the parts of one log.")
    return pieces, respelt


def alike(fields: Sequence[Field]) -> list[Field]:
    """The fields with one set of labels, if any of them is a category."""
    if len({item.labels for item in fields}) == 1:
        return list(fields)
    return in_order([item.as_category() for item in fields])


def in_order(categories: Sequence[Field]) -> list[Field]:
    """Categories, coded by all their labels in natural order."""
    labels = {label for item in categories for label in item.labels or ()}
    # Free text is never a candidate, and is not worth sorting slowly.
    ordered = tuple(sorted(labels, key=natural if len(labels) < 10_000 else None))
    codes = {label: code for code, label in enumerate(ordered)}
    return [item.recoded(codes, ordered) for item in categories]


def distinct(values: Array) -> Array:
    return np.unique(values[~np.isnan(values)])


def whole(values: Array) -> bool:
    """Whether every value that is there is a whole number."""
    return not (values[:64] % 1 > 0).any() and not (values > np.floor(values)).any()
