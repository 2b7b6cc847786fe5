"""Logs as other libraries hold them in memory."""

from collections.abc import Iterator, Mapping
from typing import Any

from nada.logs.formats.arrays import read_arrays
from nada.logs.frame import Frame

MINARI = ("observations", "actions", "rewards", "terminations", "truncations")
BUFFER = (
    "observations",
    "next_observations",
    "actions",
    "rewards",
    "dones",
    "timeouts",
    "episode_starts",
    "pos",
    "full",
)


def read_pandas(frame: Any) -> Frame:
    """A named index, or one of times, counts as columns."""
    levels = [
        (name or "time", frame.index.get_level_values(j))
        for j, name in enumerate(frame.index.names)
        if (name is not None and name not in frame.columns) or frame.index.dtype.kind in "Mm"
    ]
    columns = (
        (".".join(str(part) for part in name if part != "") if isinstance(name, tuple) else name, series.values)
        for name, series in [*levels, *frame.items()]
    )
    return Frame(columns, len(frame))


def read_arrow(table: Any) -> Frame:
    return Frame(zip(table.column_names, table.columns, strict=True), len(table))


def read_minari(dataset: Any) -> Iterator[Frame]:
    for episode in dataset.iterate_episodes():
        yield from read_arrays({name: part for key in MINARI for name, part in _parts(key, getattr(episode, key))})


def _parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Minari holds a Dict or a Tuple space as a dict or a tuple of arrays."""
    if isinstance(value, Mapping):
        yield from (part for key, inner in value.items() for part in _parts(f"{name}.{key}", inner))
    elif isinstance(value, tuple):
        yield from (part for j, inner in enumerate(value) for part in _parts(f"{name}[{j}]", inner))
    else:
        yield name, value


def read_buffer(buffer: Any) -> Iterator[Frame]:
    """A replay or rollout buffer of Stable-Baselines3."""
    return read_arrays({name: getattr(buffer, name, None) for name in BUFFER})
