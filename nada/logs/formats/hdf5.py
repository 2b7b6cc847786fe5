"""HDF5: D4RL's flat arrays, Minari's group for each episode, and d3rlpy's numbered arrays."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from nada.errors import NadaError
from nada.logs.formats.arrays import read_arrays
from nada.logs.frame import Frame
from nada.logs.limits import Limits

GROUPED = re.compile(r"(?:data/)?(?:episode|demo|traj\w*)_(?P<number>\d+)/(?P<name>.+)")
NUMBERED = re.compile(r"(?P<name>.+?)_(?P<number>\d+)(?:_(?P<part>\d+))?")
"""d3rlpy's `observations_7`, or `observations_7_1` for a part of a tuple."""


def read_hdf5(file: IO[bytes], size: int, limits: Limits) -> Iterator[Frame]:
    content = datasets(file, size, limits, lambda name, _: not re.search(r"(^|/)(infos|metadata)/", name))
    episodes: dict[int, dict[str, Any]] = {}
    for name, values in content.items():
        if found := GROUPED.fullmatch(name) or ("num_episodes" in content and NUMBERED.fullmatch(name)):
            part = found.groupdict().get("part")
            inner = re.sub(r"/_index_(\d+)", r"[\1]", found["name"]).replace("/", ".")  # Minari's Tuple spaces.
            episodes.setdefault(int(found["number"]), {})[f"{inner}[{part}]" if part else inner] = values
    for episode in [episodes[number] for number in sorted(episodes)] or [content]:
        yield from read_arrays(episode)


def datasets(file: IO[bytes], size: int, limits: Limits, wanted: Callable[[str, Any], bool]) -> dict[str, Any]:
    """The wanted arrays, by their paths."""
    import h5py

    found: dict[str, Any] = {}

    def visit(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.shape is not None and wanted(name, item):
            if item.external or item.is_virtual:
                raise NadaError(f"{name!r} is stored in another file. Save the log as one file.")
            found[name] = item

    with h5py.File(file) as root:
        root.visititems(visit)
        limits.check_values(sum(item.size for item in found.values()))
        limits.check_bytes(sum(item.nbytes for item in found.values()), size)
        return {name: item[()] for name, item in found.items()}
