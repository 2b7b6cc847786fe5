"""`--out`: a file that is checked before the work, written whole after it, and never put over somebody's own."""

import signal
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nada.errors import NadaError
from nada.files import replacing

HEAD = 2**20
"""How many bytes of a file show who wrote it."""
MARK = b"nada-command"
"""The key under which a Parquet file's metadata names the command that wrote it."""


def add_out(parser: ArgumentParser, text: str, required: bool = False) -> None:
    parser.add_argument("--out", required=required, type=Path, metavar="FILE", help=text)
    parser.add_argument("--force", action="store_true", help="let --out replace a file that this command did not write")


@dataclass(frozen=True)
class Out:
    """Making one refuses a place that cannot or must not be written."""

    path: Path
    force: bool
    command: str
    suffixes: Collection[str]
    is_own: Callable[[str], bool]
    """Whether a text begins as this command's output does."""

    def __post_init__(self) -> None:
        if self.suffix not in self.suffixes:
            endings = " or ".join(filter(None, self.suffixes))
            raise NadaError(f"Cannot tell the format of {self.path}. End its name with {endings}.")
        with self.writing():
            pass

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        with _unwinding(), replacing(self.path) as scratch:
            if not self.force and self.path.exists() and self.path.stat().st_size and not self._wrote_it():
                raise NadaError(
                    f"--out would replace {self.path}, which nada {self.command} did not write. "
                    "Choose another name, or add --force."
                )
            yield scratch

    def write_parquet(self, table: Any) -> None:
        import pyarrow.parquet as pq

        with self.writing() as scratch:
            pq.write_table(table.replace_schema_metadata({MARK: self.command}), scratch)

    def _wrote_it(self) -> bool:
        with self.path.open("rb") as file:
            if not (head := file.read(HEAD)).startswith(b"PAR1"):
                return self.is_own(head.decode(errors="replace"))
            import pyarrow as pa
            import pyarrow.parquet as pq

            try:
                return bool((pq.read_schema(file).metadata or {}).get(MARK) == self.command.encode())
            except pa.ArrowException:
                return False


@contextmanager
def _unwinding() -> Iterator[None]:
    """Let SIGTERM run the clean-up, as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
