"""Whatever a user hands over, into frames, and the frames into one table."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from nada.advice import Advice
from nada.errors import NadaError
from nada.logs.cells import Cells
from nada.logs.formats import arrays, files, libraries
from nada.logs.frame import Frame
from nada.logs.limits import DISK, Limits
from nada.logs.names import title
from nada.logs.recording import Recording
from nada.logs.table import Table, joined, table_of
from nada.source import Dialect


def read_table(source: Any, limits: Limits = DISK, dialect: Dialect | None = None) -> Table:
    if isinstance(source, Recording) or (hasattr(source, "observation_space") and hasattr(source, "step")):
        source = (source if isinstance(source, Recording) else Recording(source)).table(limits)
    table = source if isinstance(source, Table) else _table(source, files.Reader(limits, dialect or {}))
    limits.check_shape(len(table), len(table.fields))
    if not len(table) or not table.fields:
        raise NadaError("The log has no rows of data. Give one row for each step, below a header.")
    return table


def is_frame(source: Any) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def _table(source: Any, reader: files.Reader) -> Table:
    """Reading stops as soon as the frames are too large together."""
    tables, lengths, values = [], [], 0
    for name, frames in groupby(_frames(source, reader), lambda frame: frame.name):
        length = 0
        for frame in frames:
            with files.blaming(name):
                tables.append(_typed(frame, length, reader))
            length += frame.size
            reader.limits.check_values(values := values + frame.size * len(tables[-1].fields))
        lengths += [(name, length)] if length else []
    if not tables:
        raise NadaError("The log has no episodes. Record some first.")
    parts = tuple(lengths) if len(lengths) > 1 else ()
    tables = _attributed(tables) if parts else tables
    name = _name(source) or tables[0].name + (f" and {len(parts) - 1} more" if parts else "")
    return replace(joined(tables, reader.limits), name=name, files=parts, details={"dialect": reader.dialect})


def _attributed(tables: list[Table]) -> list[Table]:
    """A guess that was made for one file alone names it."""
    counts = Counter(guess for table in tables for guess in table.guesses)
    return [
        replace(t, guesses=tuple(replace(g, text=f"{t.name}: {g.text}") if counts[g] == 1 else g for g in t.guesses))
        for t in tables
    ]


def _name(source: Any) -> str:
    """What a single file, folder or dataset is called, without the path to it."""
    if isinstance(source, list | tuple) and len(source) == 1:
        return _name(source[0])
    if isinstance(source, str | os.PathLike):
        return title(Path(os.path.abspath(source)).name, 0)  # noqa: PTH100  A link keeps its own name.
    if hasattr(source, "iterate_episodes"):
        return str(getattr(source, "id", ""))
    return title(Path(str(getattr(source, "name", "log"))).name, 0) if hasattr(source, "seek") else ""


def _frames(source: Any, reader: files.Reader) -> Iterator[Frame]:
    if isinstance(source, str | os.PathLike):
        yield from reader.paths([Path(source)])
    elif hasattr(source, "read") and hasattr(source, "seek"):
        yield from reader.file(source, _name(source))
    elif isinstance(source, Mapping):
        yield from arrays.read_arrays(source)
    elif isinstance(source, np.ndarray):
        yield from arrays.read_matrix(source, reader.limits)
    elif is_frame(source):
        yield libraries.read_pandas(source)
    elif hasattr(source, "iterate_episodes"):
        yield from libraries.read_minari(source)
    elif hasattr(source, "observations") and hasattr(source, "pos"):
        yield from libraries.read_buffer(source)
    elif hasattr(source, "__arrow_c_stream__"):
        yield libraries.read_arrow(pa.table(source))
    elif not isinstance(source, Sequence) or not source or any(isinstance(part, list | int) for part in source):
        raise NadaError(
            f"Cannot read a log from {type(source).__name__}. Give a file, a DataFrame or a dict of arrays."
        )
    elif all(isinstance(part, Mapping) or hasattr(part, "_asdict") for part in source):
        records = (part if isinstance(part, Mapping) else part._asdict() for part in source)
        yield from arrays.read_records(enumerate(records), reader.limits)
    elif all(isinstance(part, str | os.PathLike) for part in source):
        yield from reader.paths(list(map(Path, source)))
    else:
        for number, part in enumerate(source, 1):
            yield from (replace(frame, name=frame.name or f"table {number}") for frame in _frames(part, reader))


def _typed(frame: Frame, offset: int, reader: files.Reader) -> Table:
    """A frame as numbers and categories. `offset` rows of its file came before it."""
    reader.limits.check_shape(frame.size, 1)
    rows = np.arange(offset, offset + frame.size) if frame.rows is None else frame.rows
    cells, fields = Cells(rows, reader.limits, frame.marks, frame.marks == reader.dialect.get("decimal")), []
    for position, (written, values) in enumerate(frame.columns):
        if len(values) != frame.size:
            raise ValueError("its columns differ in length")
        parts = cells.of_values(name := title(written, position), values)
        if str(getattr(values, "dtype", "")) == "category":
            parts = [item.as_category() for item in parts]
        fields += [replace(item, fault=Advice(frame.faults[name])) for item in parts] if name in frame.faults else parts
        reader.limits.check_shape(frame.size, len(fields))
    return replace(
        table_of(fields, rows),
        starts=np.isin(np.arange(frame.size), frame.starts),
        name=frame.name or "table",
        guesses=(*frame.guesses, *(item.guess for item in fields if item.guess)),
        partitioned=frame.partition,
    )
