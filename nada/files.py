"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nada.errors import NadaError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A scratch path of the same name, which takes the place of `path` only if the block writes it and finishes.

    As with an ordinary write, a link is followed and a file keeps its permissions, so a private one stays private.
    """
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            raise NadaError(f"Cannot write {path}: it is not an ordinary file. Give a file name.")
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise NadaError(f"Cannot write {path}: it is read-only. Choose another name.")
        target = Path(os.path.realpath(path))
        with TemporaryDirectory(dir=target.parent, prefix=".nada-") as folder:
            scratch = Path(folder, path.name)
            yield scratch
            if not scratch.exists():
                return
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise NadaError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
