"""Whatever a user hands over, into one table."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nada.errors import NadaError
from nada.logs import arrays, formats
from nada.logs.cells import Cells
from nada.logs.limits import DISK, Limits
from nada.logs.recording import Recording
from nada.logs.table import Table, natural, table_of, title


def read_table(source: Any, limits: Limits = DISK) -> Table:
    table = source if isinstance(source, Table) else _read(source, limits)
    limits.check_shape(len(table), len(table.fields))
    if not len(table) or not table.fields:
        raise NadaError("The log has no rows of data. Give one row for each step, below a header.")
    return table


def _read(source: Any, limits: Limits) -> Table:
    if isinstance(source, str | os.PathLike):
        return _read_path(Path(source), limits)
    if hasattr(source, "read") and hasattr(source, "seek"):
        return formats.read_file(source, Path(str(getattr(source, "name", "log"))).name, limits)
    if isinstance(source, Recording) or (hasattr(source, "observation_space") and hasattr(source, "step")):
        return (source if isinstance(source, Recording) else Recording(source)).table(limits)
    if isinstance(source, Mapping):
        return arrays.read_arrays(source, limits)
    if isinstance(source, np.ndarray):
        return arrays.read_matrix(source, limits)
    if is_frame(source):
        return _read_frame(source, limits)
    if hasattr(source, "iterate_episodes"):
        return arrays.read_minari(source, limits)
    if hasattr(source, "observations") and hasattr(source, "pos"):
        return arrays.read_arrays({name: getattr(source, name, None) for name in arrays.BUFFER}, limits)
    if hasattr(source, "__arrow_c_stream__"):
        import pyarrow as pa

        return formats.read_arrow(formats.columns_of(pa.table(source)), limits)
    if isinstance(source, Sequence) and not isinstance(source, bytes) and source:
        if all(isinstance(part, Mapping) or hasattr(part, "_asdict") for part in source):
            records = (part if isinstance(part, Mapping) else part._asdict() for part in source)
            return arrays.read_records(enumerate(records), limits)
        if not any(isinstance(part, list | tuple) for part in source):
            return formats.several((_read(part, limits) for part in source), limits)
    raise NadaError(f"Cannot read a log from {type(source).__name__}. Give a file, a DataFrame or a dict of arrays.")


def is_frame(source: Any) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def _read_path(path: Path, limits: Limits) -> Table:
    try:
        if path.is_dir():
            return _read_folder(path, limits)
        with path.open("rb") as file:
            return formats.read_file(file, path.name, limits)
    except (OSError, ValueError) as error:
        if isinstance(error, NadaError):
            raise
        raise NadaError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. Check the name.") from None


def _read_folder(folder: Path, limits: Limits) -> Table:
    """A Minari dataset, or any folder whose files are the episodes of one log."""
    data = folder / "data" if (folder / "data" / "metadata.json").is_file() else folder
    name = folder.resolve().name
    if (data / "main_data.hdf5").is_file():
        return replace(_read_path(data / "main_data.hdf5", limits), name=name)
    if (data / "metadata.json").is_file() and (parts := sorted(data.glob("*/part-0.*"), key=lambda p: natural(str(p)))):
        return replace(formats.read_minari_parts(parts, limits), name=name)
    files = [path for path in folder.iterdir() if path.is_file() and formats.is_log(path.name)]
    if not files:
        raise NadaError(f"The folder {folder} holds no logs. Give a file, or a folder of CSV, Parquet or npz files.")
    files.sort(key=lambda path: natural(path.name))
    return replace(formats.several((_read_path(path, limits) for path in files), limits), name=name)


def _read_frame(frame: Any, limits: Limits) -> Table:
    limits.check_shape(*frame.shape)
    cells = Cells(np.arange(len(frame)), limits)
    levels = [
        (name or "time", frame.index.get_level_values(j))
        for j, name in enumerate(frame.index.names)
        if (name is not None and name not in frame.columns) or frame.index.dtype.kind == "M"
    ]
    fields = []
    for position, (name, series) in enumerate([*levels, *frame.items()]):
        name = title(".".join(str(part) for part in name if part != "") if isinstance(name, tuple) else name, position)
        parts = cells.of_values(name, series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array)
        fields += [item.as_category() if series.dtype == "category" else item for item in parts]
    return table_of(fields, cells.rows)
