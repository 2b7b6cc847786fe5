"""Parquet files, and the datasets that are made of them."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from nada.logs.formats.libraries import MINARI, read_arrow
from nada.logs.frame import Frame
from nada.logs.limits import Limits
from nada.logs.names import usual


def read_parquet(file: IO[bytes], limits: Limits) -> Frame:
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(file)
    groups = [metadata.row_group(k) for k in range(metadata.num_row_groups)]
    limits.check_shape(size := sum(group.num_rows for group in groups), metadata.num_columns)
    limits.check_bytes(sum(group.total_byte_size for group in groups), file.seek(0, io.SEEK_END))
    schema = [metadata.schema.column(j) for j in range(metadata.num_columns)]
    # Text stays coded until its full size has been checked.
    text = [column.path for column in schema if column.physical_type == "BYTE_ARRAY"]
    reader = pq.ParquetFile(file, metadata=metadata, read_dictionary=text, pre_buffer=False)
    values = 0
    for j in (j for j, column in enumerate(schema) if column.max_repetition_level):
        # Asking a damaged column for its size aborts the process. A scan raises instead, and holds nothing.
        reader.reader.scan_contents([j])
        values += sum(group.column(j).num_values for group in groups)
        limits.check_values(values)

    def columns() -> Iterator[tuple[str, Any]]:
        for j, name in enumerate(reader.schema_arrow.names):
            cells = pa.nulls(size) if usual(name) == "image" else reader.reader.read_column(j)
            yield name.replace("__index_level_0__", "index"), cells

    return Frame(columns(), size)


def read_minari_part(file: IO[bytes], limits: Limits) -> Frame:
    """One episode in Minari's Arrow or Parquet layout. Its last row is padding but for the observation."""
    file.seek(0)
    frame = read_parquet(file, limits) if file.read(4) == b"PAR1" else read_arrow(pa.ipc.open_file(file).read_all())
    columns = {name: cells for name, cells in frame.columns if name in MINARI}
    steps = {name: cells[:-1] for name, cells in columns.items()} | {"next_observations": columns["observations"][1:]}
    return Frame(steps.items(), max(frame.size - 1, 0))


def as_partition(frame: Frame, path: str) -> Frame:
    """A file with the columns that folders such as `episode=3` stand for, marked if it is a piece of a table."""
    keys = {key: unquote(value) for key, value in re.findall(r"([^/=]+)=([^/]*)/", path)}
    if not keys:
        return replace(frame, partition=bool(re.search(r"(?:^|/)part[-._]\d.*\.parquet$", path)))

    def columns() -> Iterator[tuple[str, Any]]:
        for name, cells in frame.columns:
            keys.pop(name, None)
            yield name, cells
        for key, value in keys.items():
            yield key, np.full(frame.size, "" if value == "__HIVE_DEFAULT_PARTITION__" else value)

    return replace(frame, columns=columns(), partition=True)
