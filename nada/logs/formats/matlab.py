"""MATLAB files: vectors, matrices and structs of numbers, and Simulink's structures with time."""

import io
import zlib
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from functools import cache
from threading import Lock
from typing import IO, Any, Literal

import numpy as np

from nada.errors import NadaError
from nada.logs.formats.arrays import read_arrays, read_records
from nada.logs.formats.hdf5 import datasets
from nada.logs.frame import Frame
from nada.logs.limits import MEGABYTE, Limits, check_nesting
from nada.source import Guess

OBJECTS = "tables, timetables, timeseries, strings and dates, which only MATLAB can read"
HEADER, COMPRESSED = 128, 15
"""The length of a file's header, and the tag of a compressed variable."""
IDLE_SECONDS = 10
_TURN = Lock()


def read_matlab(file: IO[bytes], size: int, limits: Limits) -> Iterator[Frame]:
    header = file.read(HEADER)
    content, objects = (_version_7_3 if header.startswith(b"MATLAB 7.3") else _version_5)(file, size, limits)
    check_nesting(content)
    content = _steps_first(content)
    while len(inner := [value for value in content.values() if _holds_steps(value)]) == 1:
        if not isinstance(inner[0], dict):
            break
        content = inner[0]  # A lone struct's name would only hide those of its fields.
    if objects and not inner:
        raise NadaError(f"It holds only objects such as {OBJECTS}. Use writetable, or save plain arrays.")
    listed = len(inner) == 1 and isinstance(inner[0], list) and isinstance(inner[0][0], dict)
    guesses = (Guess("dropped", f"Objects were left out, such as {OBJECTS}."),) * objects
    for frame in read_records(enumerate(inner[0]), limits) if listed else read_arrays(content):
        yield replace(frame, guesses=(*guesses, *frame.guesses))


def _holds_steps(value: Any) -> bool:
    """False for a number, a text, and a struct of settings."""
    if isinstance(value, dict):
        return any(map(_holds_steps, value.values()))
    return len(value) > 1 if isinstance(value, list) else np.size(value) > 1


def _version_5(file: IO[bytes], size: int, limits: Limits) -> tuple[dict[str, Any], bool]:
    """The variables, and whether any objects were left out."""
    from scipy.io import loadmat

    _check_size(file, size, limits)
    file.seek(0)
    with _TURN:
        try:
            content = _worker().submit(loadmat, io.BytesIO(file.read()), simplify_cells=True).result()
        except BrokenExecutor:
            _worker.cache_clear()
            raise ValueError("SciPy could not read it") from None
        except (TypeError, ArithmeticError, NameError) as error:
            raise ValueError(error) from None
    plain = {name: value for name, value in content.items() if type(value).__name__ != "MatlabOpaque"}
    return {name: value for name, value in plain.items() if not name.startswith("__")}, len(plain) < len(content)


@cache
def _worker() -> Any:
    """A process of its own for SciPy, which crashes on some damaged files and would take a server down with it."""
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS, env={"PYTHONFAULTHANDLER": "", "PYTHONWARNINGS": "ignore"})


def _check_size(file: IO[bytes], size: int, limits: Limits) -> None:
    """Count what the compressed variables expand to, without keeping it."""
    file.seek(HEADER - 2)
    order: Literal["little", "big"] = "little" if file.read(2) == b"IM" else "big"
    total = 0
    while tag := file.read(8):
        length = int.from_bytes(tag[4:], order)
        if int.from_bytes(tag[:4], order) != COMPRESSED:
            file.seek(length, io.SEEK_CUR)
            continue
        stream, rest = zlib.decompressobj(), file.read(min(length, size))
        while rest and not stream.eof:
            limits.check_bytes(total := total + len(stream.decompress(rest, 16 * MEGABYTE)), size)
            rest = stream.unconsumed_tail


def _version_7_3(file: IO[bytes], size: int, limits: Limits) -> tuple[dict[str, Any], bool]:
    """It is HDF5, with each array's axes reversed."""
    objects = []

    def wanted(name: str, item: Any) -> bool:
        if name.startswith("#") or item.attrs.get("MATLAB_class") == b"char" or "MATLAB_empty" in item.attrs:
            return False
        objects.append("MATLAB_object_decode" in item.attrs or item.dtype.kind not in "biuf")
        return not objects[-1]

    content: dict[str, Any] = {}
    for path, values in datasets(file, size, limits, wanted).items():
        *structs, name = path.split("/")
        place = content
        for struct in structs:
            place = place.setdefault(struct, {})
        place[name] = np.squeeze(values.T)
    return content, any(objects)


def _steps_first(value: Any) -> Any:
    """A matrix may hold its signals as rows or as columns, and there are more steps than signals."""
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return value.T if value.shape[1] > value.shape[0] else value
    if isinstance(value, list):
        return list(map(_steps_first, value))
    if not isinstance(value, dict):
        return value
    signals = [value["signals"]] if isinstance(value.get("signals"), dict) else value.get("signals")
    if "time" in value and isinstance(signals, list) and all(isinstance(s, dict) and "values" in s for s in signals):
        labels = (signal.get("label") for signal in signals)
        names = [label if isinstance(label, str) else f"signal {j}" for j, label in enumerate(labels, 1)]
        names = [name if names.count(name) == 1 else f"{name} {j}" for j, name in enumerate(names, 1)]
        value = {"time": value["time"]} | {name: signal["values"] for name, signal in zip(names, signals, strict=True)}
    return {name: _steps_first(inner) for name, inner in value.items()}
