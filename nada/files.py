"""Writing files whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nada.errors import NadaError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A scratch path of the same name, which takes the place of `path` only if the block finishes."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise NadaError(f"Cannot write {path}: it is not an ordinary file. Give a file name.")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".nada-") as folder:
            scratch = Path(folder, path.name)
            yield scratch
            scratch.replace(path)
    except OSError as error:
        raise NadaError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
