"""What a user can say about how to read a log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from nada.errors import NadaError, refuse_unknown
from nada.logs.limits import ROWS
from nada.parameters import Spec
from nada.source import Dialect

COUNTS = {
    "stride": Spec(int, "Stride", "Use every Nth row, for a log that is sampled faster than it changes.", 1, 100_000),
    "lags": Spec(int, "Lags", "Also offer this many earlier rows as candidates, such as angle[t-1].", 0, 50),
    "episode_length": Spec(int, "Episode length", "Start a new episode after this many rows; 0 never does.", 0, ROWS),
}
HEADER = Spec(int, "Header row", "The number of the row that names the columns, or 0 if none does.", 0, 150)
MARKS = {
    "sep": {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "colon": ":"},
    "decimal": {"point": ".", "comma": ","},
}
"""The characters that may stand between cells and before decimals, by their names."""


@dataclass(frozen=True)
class Options:
    """Columns are given by one name or several. Where the default is None, the log is left to suggest them."""

    target: str | None = None
    action: tuple[str, ...] | None = None
    episode: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    shift: tuple[str, ...] | None = None
    """Columns that are written one row late, beside the observation that they led to."""
    roles: Mapping[str, str] = field(default_factory=dict)
    stride: int = 1
    lags: int = 0
    episode_length: int = 0
    sep: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The header's row number, or 0 if there is none."""

    @property
    def dialect(self) -> Dialect:
        given: Any = {name: value for name in Dialect.__annotations__ if (value := getattr(self, name)) is not None}
        return given

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Options from a user's keywords, refusing any unknown name or wrong type."""
        refuse_unknown("option", given, [item.name for item in fields(cls)])
        return cls(**{name: _parse(name, value) for name, value in given.items() if value is not None})


def _parse(name: str, value: Any) -> Any:
    if name in COUNTS:
        return COUNTS[name].parse(name, value)
    if name == "header":
        return HEADER.parse(name, value)
    if name in MARKS:
        if (mark := MARKS[name].get(str(value), str(value).replace("\\t", "\t"))) not in MARKS[name].values():
            raise NadaError(f"{name} must be one of {', '.join(MARKS[name])}, or that character, not {value!r}.")
        return mark
    if name == "roles":
        if not isinstance(value, Mapping):
            raise NadaError(f"roles must be a dict from columns to roles, not {value!r}.")
        return {str(column): str(role) for column, role in value.items()}
    if name == "target":
        return str(value)
    return tuple(map(str, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))
