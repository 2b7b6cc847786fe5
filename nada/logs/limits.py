"""How large a log may be. Each limit is checked before the memory is spent."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nada.errors import NadaError

MEGABYTE = 10**6
ROWS = 20_000_000
THREADS = min(os.cpu_count() or 1, 8)
"""How many threads one read may use."""
COLUMNS = 5_000
NESTING = 16
"""How many lists and objects may lie inside one another."""
TOO_DEEP = f"The log nests lists or objects more than {NESTING} deep, which is the limit. Flatten it."
EXPANSION = 200
"""Real logs shrink 3 to 50 times when compressed; a run of one byte shrinks 1,000 times."""
ALWAYS_UNPACKED = 64 * MEGABYTE


@dataclass(frozen=True)
class Limits:
    values: int
    """Rows times columns."""
    bytes: int
    """The size of a file once it is unpacked."""

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > COLUMNS:
            raise NadaError(f"The log has {columns:,} columns, and the limit is {COLUMNS:,}. Leave some out.")
        if rows > ROWS:
            raise NadaError(f"The log has more than {ROWS:,} rows, which is the limit. Use fewer episodes.")
        self.check_values(rows * columns)

    def check_values(self, values: int) -> None:
        if values > self.values:
            raise NadaError(
                f"The log holds more than {self.values:,} values, which is the limit. Use fewer rows or columns."
            )

    def check_bytes(self, size: int, packed: int | None = None) -> None:
        if size > self.bytes:
            raise NadaError(
                f"The log takes more than {self.bytes // MEGABYTE:,} MB unpacked, which is the limit. Use fewer rows."
            )
        if packed is not None and size > ALWAYS_UNPACKED + EXPANSION * packed:
            raise NadaError(
                f"The file expands more than {EXPANSION} times, which is the limit. If it is a log, save it unpacked."
            )


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(NESTING):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, Mapping) else outer))
        if not (level := [item for item in inner if isinstance(item, (dict, list, tuple))]):
            return
    raise NadaError(TOO_DEEP)


DISK = Limits(values=500_000_000, bytes=8_000 * MEGABYTE)
UPLOAD = Limits(values=100_000_000, bytes=1_000 * MEGABYTE)
