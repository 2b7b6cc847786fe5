"""Logs held as arrays or records: D4RL's dicts, replay buffers, Minari's episodes, RLlib's batches."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from nada.errors import NadaError
from nada.logs import names
from nada.logs.cells import Cells
from nada.logs.limits import Limits
from nada.logs.table import Table, fold, joined, table_of, title
from nada.transitions import Array
from nada.words import listing

MINARI = ("observations", "actions", "rewards", "terminations", "truncations")
BUFFER = ("observations", "next_observations", "actions", "rewards", "dones", "timeouts", "pos", "full")
UNUSED_TAIL = 20
"""This many rows of nothing but zeros at the end are the part of a buffer that was never filled."""


def read_arrays(content: Mapping[Any, Any], limits: Limits) -> Table:
    """Parallel arrays. Those of another length are left out, but one more observation than steps is the final one."""
    flat = dict(_flattened(content))
    columns = {name: _array(value) for name, value in flat.items() if _is_sequence(value)}
    if not columns:
        raise NadaError("The log holds no arrays. Give one array for each quantity, with one entry for each step.")
    lead = _lead(columns)
    size, steps = len(columns[lead]), columns[lead]
    if steps.dtype == object and all(map(_is_sequence, steps)) and len(set(map(len, steps))) > 1:
        return read_episodes(({n: v[i] for n, v in columns.items() if len(v) == size} for i in range(size)), limits)
    if (streams := _streams(columns, lead, flat)) is not None:
        return read_episodes(streams, limits)
    fitting: dict[str, Array] = {}
    for name, values in columns.items():
        if len(values) == size + 1 and names.usual(name) is None:
            fitting |= {name: values[:-1], f"next_{name}": values[1:]}
        elif len(values) in (size, size + 1):
            fitting[name] = values[:size]
    if size and (ending := flat.get("terminated")) is not None and not _is_sequence(ending):
        fitting["terminated"] = (np.arange(size) == size - 1) & bool(ending)
    limits.check_shape(size, len(fitting))
    cells = Cells(np.arange(size), limits)
    left = [name for name in columns if name not in fitting]
    notes = [f"Arrays of another length were left out: {listing(left)}."] if left else []
    fields = []
    for name, values in fitting.items():
        single = values.ndim == 2 and values.shape[1] == 1 and names.usual(name) is not None
        fields += cells.of_values(name, _cells(values[:, 0] if single else values))
        limits.check_shape(size, len(fields))
    return _filled(table_of(fields, cells.rows, notes))


def read_matrix(matrix: Array, limits: Limits) -> Table:
    """One array: with named fields, or with columns that get numbers."""
    if matrix.dtype.names:
        return read_arrays({name: matrix[name] for name in matrix.dtype.names}, limits)
    if matrix.ndim != 2:
        raise NadaError(f"An array of shape {matrix.shape} is not a table. Give one row for each step.")
    limits.check_shape(*matrix.shape)
    return read_arrays({title("", j): column for j, column in enumerate(matrix.T)}, limits)


def read_episodes(episodes: Iterable[Mapping[str, Any]], limits: Limits) -> Table:
    tables, values = [], 0
    for episode in episodes:
        tables.append(read_arrays(episode, limits))
        values += len(tables[-1]) * len(tables[-1].fields)
        limits.check_values(values)
    if not tables:
        raise NadaError("The log has no episodes. Record some first.")
    table = joined(tables, limits)
    return replace(table, rows=np.arange(len(table)))


def read_minari(dataset: Any, limits: Limits) -> Table:
    episodes = ({name: getattr(episode, name) for name in MINARI} for episode in dataset.iterate_episodes())
    return replace(read_episodes(episodes, limits), name=str(getattr(dataset, "id", "table")))


def read_records(records: Iterable[tuple[int, Any]], limits: Limits) -> Table:
    """Numbered records, each either one step or a batch of parallel lists."""
    objects = map(_checked, records)
    first = next(objects, (0, {}))
    if is_batch(first[1]):
        table = read_episodes((record for _, record in chain([first], objects)), limits)
        # RLlib cuts its batches anywhere, and numbers its episodes.
        return replace(table, starts=table.rows == 0) if "eps_id" in table else table
    columns: dict[str, list[Any]] = {}
    rows: list[int] = []
    for number, record in chain([first], objects):
        for name, value in _flattened(record):
            column = columns.setdefault(name, [])
            column += [*[None] * (len(rows) - len(column)), value][: len(rows) + 1 - len(column)]
        rows.append(number)
        limits.check_shape(len(rows), len(columns))
    cells = Cells(np.array(rows), limits)
    padded = ((name, column + [None] * (len(rows) - len(column))) for name, column in columns.items())
    return table_of((item for name, column in padded for item in cells.of_values(name, column)), cells.rows)


def is_batch(record: Mapping[Any, Any]) -> bool:
    """Whether a record holds many steps. One step has a single reward and a single flag, whatever else is a list."""
    lists = {str(name): _is_sequence(value) for name, value in record.items() if not isinstance(value, Mapping)}
    telling = [many for name, many in lists.items() if names.usual(name) in ("reward", "done", "terminated", "clock")]
    return any(telling) if telling else bool(lists) and all(lists.values())


def _checked(numbered: tuple[int, Any]) -> tuple[int, Mapping[Any, Any]]:
    if not isinstance(numbered[1], Mapping):
        raise NadaError(f'Record {numbered[0]} has no names. Write each step as an object, such as {{"x": 1}}.')
    return numbered


def _flattened(content: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for position, (key, value) in enumerate(content.items()):
        name = prefix + title(key, position)
        if isinstance(value, Mapping):
            yield from _flattened(value, name + ".")
        elif isinstance(value, tuple) and value and name == "observations" and all(map(_is_sequence, value)):
            yield from ((f"{name}[{j}]", part) for j, part in enumerate(value))  # Minari's Tuple spaces.
        else:
            yield name, value


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _array(value: Any) -> Array:
    try:
        array = np.asarray(value)
        if array.dtype.kind != "U" or isinstance(value, np.ndarray):
            return array
    except (ValueError, TypeError, OverflowError):
        pass
    return np.fromiter(value, object, len(value))


def _cells(values: Array) -> Any:
    return values if values.dtype.kind in "biuf" or values.ndim == 1 else values.tolist()


def _lead(columns: Mapping[str, Array]) -> str:
    """The array that has exactly one entry for each step: the reward or the action, or one of the usual length."""
    for kinds in (("action",), ("reward",), ("done", "terminated"), ("maybe reward", "maybe action")):
        if found := [name for name in columns if names.usual(name) in kinds]:
            return max(found, key=lambda name: len(columns[name]))
    lengths = Counter(len(values) for values in columns.values())
    return max(columns, key=lambda name: lengths[len(columns[name])] * len(columns[name]))


def _streams(columns: Mapping[str, Array], lead: str, flat: Mapping[str, Any]) -> Iterator[dict[str, Array]] | None:
    """Arrays of shape (steps, environments, ...) or (episodes, steps, ...), one stream at a time."""
    shape, ring = columns[lead].shape[:2], "pos" in flat and _is_position(flat["pos"])
    core = [v for n, v in columns.items() if _is_state(n) or names.usual(n) in ("action", "reward", "done")]
    states = [v for n, v in columns.items() if _is_state(n) and v.dtype.kind in "biuf"]

    def fits(values: Array) -> bool:
        return values.ndim > 1 and all(0 <= a - b <= 1 for a, b in zip(values.shape, shape, strict=False))

    scalars = any(names.usual(name) in ("reward", "done") for name in columns)
    if len(shape) < 2 or not states or not all(map(fits, core)) or not (scalars or states[0].ndim > 2) or 0 in shape:
        return None
    if shape[1] == 1 and states[0].ndim == 2 and not ring:
        return None
    seen = states[0][:200, :200].astype(float)
    if ring or 1 in shape:
        time = int(shape[0] == 1 and not ring)
    elif states[0].shape[:2] != shape:
        time = int(states[0].shape[1] > shape[1])
    else:
        # States change less from one step to the next than from one stream to the next.
        time = int(np.nansum(np.abs(np.diff(seen, axis=1))) < np.nansum(np.abs(np.diff(seen, axis=0))))
    order: Any = slice(None)
    if ring:
        # A replay buffer is a ring. Without next observations, the newest has overwritten the oldest row's.
        position, overwritten = int(np.ravel(flat["pos"])[0]), not any(n.startswith("next") for n in columns)
        order = np.r_[position + overwritten : shape[0], :position] if np.any(flat.get("full")) else slice(position)
    timed = {name: np.moveaxis(values, time, 0)[order] for name, values in columns.items() if fits(values)}
    return ({name: values[:, k] for name, values in timed.items()} for k in range(shape[1 - time]))


def _is_position(value: Any) -> bool:
    array = _array(value) if _is_sequence(value) else np.asarray(value)
    return array.size == 1 and array.dtype.kind in "iu"


def _is_state(name: str) -> bool:
    return bool(re.fullmatch(rf"{names.STATE}(?:_\w+)?", fold(name)))


def _filled(table: Table) -> Table:
    if len(table) <= UNUSED_TAIL or any(item.values[-UNUSED_TAIL:].any() for item in table.fields):
        return table
    used = np.flatnonzero(np.any([item.values != 0 for item in table.fields], axis=0))
    size = int(used.max(initial=0)) + 1
    note = f"The last {len(table) - size:,} rows hold only zeros, as in a buffer that is not full, and were left out."
    return replace(table.take(np.arange(size)), notes=(*table.notes, note))
