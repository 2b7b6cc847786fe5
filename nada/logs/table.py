"""A log as it was written: named columns of floats, before anything is known of their roles."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nada.errors import NadaError
from nada.logs.limits import COLUMNS, Limits
from nada.transitions import Array, Column
from nada.words import listing

LONGEST_NAME = 300


@dataclass(frozen=True, eq=False)
class Field:
    """One column. NaN is a gap, and the values of a category index its labels."""

    name: str
    origin: str
    """The column of the source that it came from: `obs` for `obs[2]`."""
    values: Array
    labels: tuple[str, ...] | None = None
    fault: str | None = None
    """Why it cannot be read. That stops a run only if the column is used."""
    dated: bool = False

    @property
    def column(self) -> Column:
        return Column(self.name, self.labels)

    def as_category(self) -> "Field":
        if self.labels is not None:
            return self
        levels = distinct(self.values)
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(levels, self.values))
        return replace(
            self, values=codes, labels=tuple(repr(level + 0).removesuffix(".0") for level in levels.tolist())
        )

    def relabelled(self, labels: Collection[str]) -> "Field":
        """The same category, coded by these labels in their natural order."""
        # Free text is never a candidate, and is not worth sorting slowly.
        ordered = sorted(set(labels), key=natural if len(labels) < 10_000 else None)
        codes = {label: code for code, label in enumerate(ordered)}
        lookup = np.array([*(codes[label] for label in self.labels or ()), np.nan])
        return replace(self, values=lookup[np.nan_to_num(self.values, nan=-1).astype(int)], labels=tuple(ordered))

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
    notes: tuple[str, ...] = ()
    files: tuple[tuple[str, int], ...] = ()
    """The name and length of each file, if there are several."""
    recording: dict[str, Any] = field(default_factory=dict)
    """How a Gymnasium environment was run, if that is the source."""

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

    def take(self, index: Array) -> "Table":
        """The first rows, or all of them in another order within each file."""
        fields = tuple(replace(item, values=item.values[index]) for item in self.fields)
        return replace(self, fields=fields, rows=self.rows[index], starts=self.starts[: len(index)])


def table_of(fields: Iterable[Field], rows: Array, notes: Iterable[str] = ()) -> Table:
    """A table of one piece. Names are tidied, and those that repeat are numbered."""
    named: dict[str, Field] = {}
    for item in fields:
        name, copy = item.name, 1
        while name in named:
            copy += 1
            name = f"{item.name} ({copy})"
        named[name] = replace(item, name=name)
    return Table(tuple(named.values()), rows, np.arange(len(rows)) == 0, notes=tuple(notes))


def joined(tables: Sequence[Table], limits: Limits) -> Table:
    """Tables end to end. Columns are matched by name, and one that a table lacks has gaps there."""
    tables = [table for table in tables if len(table)] or tables[:1]
    if len(tables) == 1:
        return tables[0]
    pieces: dict[str, list[Field | None]] = {}
    spelling: dict[str, str] = {}
    for position, table in enumerate(tables):
        for item in table.fields:
            name = item.name if item.name in pieces else spelling.get(fold(item.name), item.name)
            name = item.name if name in table else name
            spelling.setdefault(fold(name), name)
            pieces.setdefault(name, [None] * len(tables))[position] = item
        if position and 2 * sum(bool(piece[0] and piece[position]) for piece in pieces.values()) < len(table.fields):
            raise NadaError(f"{table.name} and {tables[0].name} have different columns. Give the parts of one log.")
    limits.check_shape(sum(map(len, tables)), len(pieces))
    fields = []
    for name, piece in pieces.items():
        first = next(item for item in piece if item)
        parts = alike(
            [item or Field(name, name, np.full(len(t), np.nan)) for item, t in zip(piece, tables, strict=True)]
        )
        faults = (f"{t.name}: {item.fault}" for item, t in zip(parts, tables, strict=True) if item.fault)
        values = np.concatenate([item.values for item in parts])
        fields.append(replace(first, values=values, labels=parts[0].labels, fault=next(faults, None)))
    return replace(
        tables[0],
        fields=tuple(fields),
        rows=np.concatenate([table.rows for table in tables]),
        starts=np.concatenate([table.starts for table in tables]),
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
    )


def alike(fields: Sequence[Field]) -> list[Field]:
    """The fields with one set of labels, if any of them is a category."""
    if len({item.labels for item in fields}) == 1:
        return list(fields)
    fields = [item.as_category() for item in fields]
    labels = {label for item in fields for label in item.labels or ()}
    return [item.relabelled(labels) for item in fields]


def title(name: object, position: int) -> str:
    """A header as one line of text, or a name for a column that has none."""
    text = unicodedata.normalize("NFC", str(name).encode(errors="replace").decode().replace("\ufeff", ""))
    return " ".join(text.split())[:LONGEST_NAME] or f"column {position + 1}"


@lru_cache(maxsize=4 * COLUMNS)
def fold(name: str) -> str:
    """A name's words, whatever its case, accents and punctuation: `NextState[0]` gives `next_state_0`."""
    text = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).casefold().replace("+", " plus ")
    return "_".join(re.findall(r"\d+|[^\W\d_]+", re.sub("['′’]", " prime ", text)))


def natural(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `run 2` before `run 10`."""
    return [(len(part) if position % 2 else 0, part) for position, part in enumerate(re.split(r"(\d+)", text))]


def distinct(values: Array) -> Array:
    return np.unique(values[~np.isnan(values)])


def whole(values: Array) -> bool:
    """Whether every value that is there is a whole number."""
    return not (values[:64] % 1 > 0).any() and not (values > np.floor(values)).any()
