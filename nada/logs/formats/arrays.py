"""Logs held as arrays or records: D4RL's dicts, replay buffers, stored episodes, RLlib's batches."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import IO, Any
from zipfile import ZipFile

import numpy as np

from nada.errors import NadaError
from nada.logs import names
from nada.logs.frame import Frame
from nada.logs.limits import Limits, check_nesting
from nada.logs.names import fold, title
from nada.source import Guess
from nada.transitions import Array
from nada.words import listing

PICKLE = "Pickles can run code when they are loaded, so they are not read. Save the arrays with numpy.savez."
UNUSED_TAIL = 20
"""This many rows of nothing but zeros at the end are the part of a buffer that was never filled."""


def read_arrays(content: Mapping[Any, Any]) -> Iterator[Frame]:
    """Parallel arrays. Those of another length are left out, but one more observation than steps is the final one."""
    check_nesting(content)
    flat = dict(_flattened(content))
    columns = {name: _array(value) for name, value in flat.items() if _is_sequence(value)}
    if not columns:
        raise NadaError("The log holds no arrays. Give one array for each quantity, with one entry for each step.")
    if "episode_starts" in columns and columns["episode_starts"].ndim == 2:
        columns = _restacked(columns, *columns["episode_starts"].shape)
    lead = _lead(columns)
    size, steps = len(columns[lead]), columns[lead]
    if steps.dtype == object and all(map(_is_sequence, steps)) and len(set(map(len, steps))) > 1:
        fitting = {name: values for name, values in columns.items() if len(values) == size}
        episodes: Iterable[Mapping[str, Any]] = ({n: v[i] for n, v in fitting.items()} for i in range(size))
        guesses = _left_out(columns, fitting)
    elif stacked := _streams(columns, lead, flat):
        episodes, guesses = stacked
    else:
        yield _frame(columns, size, flat)
        return
    for episode in episodes:
        yield from (replace(frame, guesses=(*guesses, *frame.guesses)) for frame in read_arrays(episode))


def _frame(columns: Mapping[str, Array], size: int, flat: Mapping[str, Any]) -> Frame:
    # RLlib packs all of a batch's observations into one text.
    fitting = {name: np.full(size, value[:8]) for name, value in flat.items() if _is_packed(name, value)}
    for name, values in columns.items():
        if len(values) == size + 1 and names.usual(name) is None:
            fitting |= {name: values[:-1], f"next_{name}": values[1:]}
        elif len(values) in (size, size + 1):
            fitting[name] = values[:size]
    if size and (ending := flat.get("terminated")) is not None and not _is_sequence(ending):
        fitting["terminated"] = (np.arange(size) == size - 1) & bool(ending)
    guesses = _left_out(columns, fitting)
    if size > UNUSED_TAIL and all(v.dtype.kind in "biuf" and not v[-UNUSED_TAIL:].any() for v in fitting.values()):
        used = max(int(np.nonzero(values)[0].max(initial=0)) for values in fitting.values()) + 1
        text = f"The last {size - used:,} rows hold only zeros, as in a buffer that is not full, and were left out."
        guesses, size = (*guesses, Guess("dropped", text)), used
    return Frame(((name, _cells(name, values[:size])) for name, values in fitting.items()), size, guesses=guesses)


def _is_packed(name: str, value: Any) -> bool:
    return name in ("obs", "new_obs") and isinstance(value, str)


def _left_out(columns: Iterable[str], fitting: Mapping[str, Array]) -> tuple[Guess, ...]:
    left = tuple(name for name in columns if name not in fitting)
    return (Guess("dropped", f"Arrays of another length were left out: {listing(left)}.", left),) if left else ()


def _restacked(columns: Mapping[str, Array], steps: int, streams: int) -> dict[str, Array]:
    """Once it has been trained on, a rollout buffer holds some of its arrays with one environment after another."""
    return {
        name: values.reshape(streams, steps, *values.shape[1:]).swapaxes(0, 1)
        if len(values) == steps * streams and values.shape[:2] != (steps, streams)
        else values
        for name, values in columns.items()
    }


def read_matrix(matrix: Array, limits: Limits) -> Iterator[Frame]:
    """One array: with named fields, or with columns that get numbers."""
    if matrix.dtype.names:
        return read_arrays({name: matrix[name] for name in matrix.dtype.names})
    if matrix.ndim != 2:
        raise NadaError(f"An array of shape {matrix.shape} is not a table. Give one row for each step.")
    limits.check_shape(*matrix.shape)
    return read_arrays({title("", j): column for j, column in enumerate(matrix.T)})


def npy(file: IO[bytes], limits: Limits) -> Array:
    version = np.lib.format.read_magic(file)
    header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, dtype = header(file)
    if dtype.hasobject:
        raise NadaError("It holds Python objects. " + PICKLE.replace("the arrays", "arrays of numbers or text"))
    limits.check_values(math.prod(shape))
    limits.check_bytes(math.prod(shape) * dtype.itemsize)
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def read_npz(archive: ZipFile, limits: Limits) -> Iterator[Frame]:
    content = {}
    for member in archive.namelist():
        name = member.removesuffix(".npy")
        try:
            content[name] = npy(archive.open(member), limits)
        except NadaError as error:
            if not re.match("info|meta|config|env", name):  # Gymnasium's `infos` are saved as objects.
                raise NadaError(f"Cannot read {name!r}. {error}") from None
        limits.check_values(sum(part.size for part in content.values()))
    return read_arrays(content)


def read_records(records: Iterable[tuple[int, Any]], limits: Limits) -> Iterator[Frame]:
    """Numbered records, each either one step or a batch of parallel lists."""
    objects = map(_checked, records)
    first = next(objects, (0, {}))
    if is_batch(first[1]):
        for position, (_, batch) in enumerate(chain([first], objects)):
            cut = position > 0 and "eps_id" in batch  # RLlib cuts its batches anywhere, and numbers its episodes.
            yield from (replace(frame, starts=()) if cut else frame for frame in read_arrays(batch))
        return
    columns: dict[str, list[Any]] = {}
    rows: list[int] = []
    for number, record in chain([first], objects):
        check_nesting(record)
        for name, value in _flattened(record):
            column = columns.setdefault(name, [])
            column += [*[None] * (len(rows) - len(column)), value][: len(rows) + 1 - len(column)]
        rows.append(number)
        limits.check_shape(len(rows), len(columns))
    padded = ((name, column + [None] * (len(rows) - len(column))) for name, column in columns.items())
    yield Frame(padded, len(rows), np.array(rows))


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
        elif hasattr(value, "toarray"):
            raise NadaError(f"{name!r} is a sparse matrix. Save it as a full one, or leave it out.")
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


def _cells(name: str, values: Array) -> Any:
    if values.ndim == 2 and values.shape[1] == 1 and names.usual(name) is not None:
        values = values[:, 0]
    return values if values.dtype.kind in "biuf" or values.ndim == 1 else values.tolist()


def _lead(columns: Mapping[str, Array]) -> str:
    """The array that has exactly one entry for each step: the reward or the action, or one of the usual length."""
    for kinds in (("action",), ("reward",), ("done", "terminated"), ("maybe reward", "maybe action")):
        if found := [name for name in columns if names.usual(name) in kinds]:
            return max(found, key=lambda name: len(columns[name]))
    lengths = Counter(len(values) for values in columns.values())
    return max(columns, key=lambda name: lengths[len(columns[name])] * len(columns[name]))


def _streams(
    columns: Mapping[str, Array], lead: str, flat: Mapping[str, Any]
) -> tuple[Iterator[dict[str, Array]], tuple[Guess, ...]] | None:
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
    guesses: tuple[Guess, ...] = ()
    if ring or 1 in shape:
        time = int(shape[0] == 1 and not ring)
    elif states[0].shape[:2] != shape:
        time = int(states[0].shape[1] > shape[1])
    else:
        # States change less from one step to the next than from one stream to the next.
        time = int(np.nansum(np.abs(np.diff(seen, axis=1))) < np.nansum(np.abs(np.diff(seen, axis=0))))
        text = f"Arrays of shape {shape} were read as {shape[1 - time]:,} runs of {shape[time]:,} steps."
        guesses = (Guess("interpreted", text, routine=True),)
    order: Any = slice(None)
    if ring:
        # A replay buffer is a ring. Without next observations, the newest has overwritten the oldest row's.
        position, overwritten = int(np.ravel(flat["pos"])[0]), not any(n.startswith("next") for n in columns)
        order = np.r_[position + overwritten : shape[0], :position] if np.any(flat.get("full")) else slice(position)
    timed = {name: np.moveaxis(values, time, 0)[order] for name, values in columns.items() if fits(values)}
    streams = ({name: values[:, k] for name, values in timed.items()} for k in range(shape[1 - time]))
    return streams, (*guesses, *_left_out((name for name in columns if name not in ("pos", "full")), timed))


def _is_position(value: Any) -> bool:
    array = _array(value) if _is_sequence(value) else np.asarray(value)
    return array.size == 1 and array.dtype.kind in "iu"


def _is_state(name: str) -> bool:
    return bool(re.fullmatch(rf"{names.STATE}(?:_\w+)?", fold(name)))
