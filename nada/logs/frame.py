"""What every format is read into: named columns whose cells are still as they were written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nada.source import Guess
from nada.transitions import Array


@dataclass(frozen=True, eq=False)
class Frame:
    """One file, sheet or stored episode."""

    columns: Iterable[tuple[Any, Any]]
    """Names with Arrow arrays, NumPy arrays or lists. They are taken once, so that a large file is never held twice."""
    size: int
    rows: Array | None = None
    """Each row's number, if not its position from 0 in its file."""
    starts: tuple[int, ...] = (0,)
    """The positions at which the source itself begins an episode."""
    name: str = ""
    """The file or sheet."""
    guesses: tuple[Guess, ...] = ()
    faults: Mapping[str, str] = field(default_factory=dict)
    """Why a column cannot be used."""
    marks: str = "."
    """The decimal marks that the text shows: a point, a comma, or both."""
    partition: bool = False
    """Whether it is a piece of a table that was cut up for storage, and not a run."""
