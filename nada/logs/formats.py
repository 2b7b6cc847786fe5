"""File formats, told apart by their first bytes. Nothing here unpickles, or opens a file that a file points to."""

import bz2
import csv
import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pyarrow as pa

from nada.errors import NadaError
from nada.logs import arrays
from nada.logs.cells import Cells
from nada.logs.delimited import read_delimited
from nada.logs.json_text import read_json
from nada.logs.limits import MEGABYTE, Limits
from nada.logs.table import Table, joined, natural, table_of, title
from nada.logs.workbook import read_workbook

SUFFIXES = ("csv", "tsv", "txt", "dat", "parquet", "xlsx", "jsonl", "ndjson", "json", "npz", "npy", "hdf5", "h5")
PACKED_SUFFIXES = ("gz", "bz2", "xz", "zip")
PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh9": bz2, b"\xfd7zXZ": lzma}
PICKLE = "Pickles can run code when they are loaded, so they are not read. Save the arrays with numpy.savez."
REFUSED = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): PICKLE,
    (b"\xd0\xcf\x11\xe0",): "This is an old or password-protected Excel file. Save it as plain xlsx, or as CSV.",
    (b"MATLAB",): "MATLAB files are not read. Save the log with writetable, as CSV.",
    (b"ARROW1",): "Feather files are not read. Save the log as Parquet.",
}
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    RuntimeError,
    csv.Error,
    pa.ArrowException,
    SyntaxError,
    TokenError,
)
DAMAGED_PACKING = (zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def is_log(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower().rpartition(".")[2] in (*SUFFIXES, *PACKED_SUFFIXES)


def read_file(file: IO[Any], name: str, limits: Limits, unpack: bool = True) -> Table:
    """One file. Errors name it."""
    name = title(name, 0)
    try:
        if not file.seekable() or isinstance(file, io.TextIOBase):
            content = file.read(limits.bytes + 1)
            file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        size = file.seek(0, io.SEEK_END)
        limits.check_bytes(size)
        return replace(_read(file, size, limits, unpack), name=name)
    except NadaError as error:
        raise NadaError(str(error) if str(error).startswith(name) else f"{name}: {error}") from None
    except (*DAMAGE, *DAMAGED_PACKING) as error:
        cause = " ".join(str(error).split())[:120].rstrip(".")
        raise NadaError(f"{name} is damaged or is not a log ({cause}). Save it again, as CSV or Parquet.") from None


def several(tables: Iterable[Table], limits: Limits) -> Table:
    """Files as the episodes of one log. Reading stops as soon as they are too large together."""
    parts, values = [], 0
    for table in tables:
        values += len(table) * len(table.fields)
        limits.check_values(values)
        parts.append(table)
    if len(parts) == 1:
        return parts[0]
    files = tuple(file for table in parts for file in table.files or [(table.name, len(table))] if len(table))
    return replace(joined(parts, limits), name=f"{parts[0].name} and {len(parts) - 1} more", files=files)


def _read(file: IO[bytes], size: int, limits: Limits, unpack: bool) -> Table:
    file.seek(0)
    start = file.read(4096)
    file.seek(0)
    for signatures, message in REFUSED.items():
        if start.startswith(signatures):
            raise NadaError(message)
    for signature, packer in PACKERS.items():
        if start.startswith(signature):
            content = _unpacked(packer.open(file), file, limits, unpack)
            return _read(content, content.seek(0, io.SEEK_END), limits, unpack=False)
    if start.startswith(b"PK\x03\x04"):
        return _read_zip(file, size, limits, unpack)
    if start.startswith(b"PAR1"):
        return read_arrow(_parquet(file, size, limits), limits)
    if start.startswith(b"\x93NUMPY"):
        return arrays.read_matrix(_npy(file, limits), limits)
    if start.startswith(b"\x89HDF"):
        return _read_hdf5(file, size, limits)
    if re.match(rb"(?:\xef\xbb\xbf)?(?:(?:#|//|```).*\n)*\s*(?:\[\s*)?\{", start):
        return read_json(file, limits)
    return read_delimited(file, limits)


def _unpacked(stream: IO[bytes], packed: IO[bytes], limits: Limits, allowed: bool) -> io.BytesIO:
    if not allowed:
        raise NadaError("This is an archive inside an archive. Unpack it first.")
    content = io.BytesIO()
    while block := stream.read(4 * MEGABYTE):
        content.write(block)
        # The ratio so far shows a bomb at once. The whole file's would show it only near the end.
        limits.check_bytes(content.tell(), packed.tell())
    return content


def _read_zip(file: IO[bytes], size: int, limits: Limits, unpack: bool) -> Table:
    with zipfile.ZipFile(file) as archive:
        members = [item for item in archive.infolist() if not item.is_dir()]
        limits.check_bytes(sum(item.file_size for item in members), size)
        names = [item.filename for item in members]
        if "xl/workbook.xml" in names:
            return read_workbook(file, archive, limits)
        if any(name.endswith(".pkl") for name in names):
            raise NadaError(PICKLE)
        if names and all(name.endswith(".npy") for name in names):
            return _read_npz(archive, limits)
        logs = sorted((name for name in names if is_log(Path(name).name)), key=natural)
        if not logs:
            raise NadaError("The archive holds no logs. Give CSV, Parquet, xlsx, JSON Lines or npz files.")
        contents = (_unpacked(archive.open(name), file, limits, unpack) for name in logs)
        tables = (read_file(part, name, limits, unpack=False) for part, name in zip(contents, logs, strict=True))
        return several(tables, limits)


def _npy(file: IO[bytes], limits: Limits) -> Any:
    version = np.lib.format.read_magic(file)
    header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, dtype = header(file)
    if dtype.hasobject:
        raise NadaError("It holds Python objects. " + PICKLE.replace("the arrays", "arrays of numbers or text"))
    limits.check_values(math.prod(shape))
    limits.check_bytes(math.prod(shape) * dtype.itemsize)
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def _read_npz(archive: zipfile.ZipFile, limits: Limits) -> Table:
    content, refused = {}, {}
    for member in archive.namelist():
        try:
            content[member.removesuffix(".npy")] = _npy(archive.open(member), limits)
        except NadaError as error:
            refused[member.removesuffix(".npy")] = error
        limits.check_values(sum(part.size for part in content.values()))
    # Gymnasium's `infos` are saved as objects, and are not needed.
    for name, cause in refused.items():
        if not re.match("info|meta|config|env", name):
            raise NadaError(f"Cannot read {name!r}. {cause}")
    return arrays.read_arrays(content, limits)


def _parquet(file: Any, size: int, limits: Limits) -> Iterator[tuple[str, Any]]:
    """The columns by name, one at a time so that the file is never held twice."""
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(file)
    groups = [metadata.row_group(k) for k in range(metadata.num_row_groups)]
    limits.check_shape(sum(group.num_rows for group in groups), metadata.num_columns)
    limits.check_bytes(sum(group.total_byte_size for group in groups), size)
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
    for j, name in enumerate(reader.schema_arrow.names):
        yield name, reader.reader.read_column(j)


def read_arrow(columns: Iterable[tuple[str, Any]], limits: Limits) -> Table:
    fields, rows = [], np.arange(0)
    for position, (name, column) in enumerate(columns):
        if position and len(column) != len(rows):
            raise ValueError("its columns differ in length")
        rows = np.arange(len(column))
        fields += Cells(rows, limits).of_arrow(title(name, position).replace("__index_level_0__", "index"), column)
    return table_of(fields, rows)


def columns_of(table: Any) -> Iterator[tuple[str, Any]]:
    return zip(table.column_names, table.columns, strict=True)


def read_minari_parts(paths: Sequence[Path], limits: Limits) -> Table:
    """Minari's Arrow and Parquet layouts: one file an episode, whose last row is padding but for its observation."""
    episodes = []
    for path in paths:
        try:
            with path.open("rb") as file:
                if path.suffix == ".parquet":
                    columns = _parquet(file, path.stat().st_size, limits)
                else:
                    columns = columns_of(pa.ipc.open_file(file).read_all())
                table = read_arrow((column for column in columns if column[0] in arrays.MINARI), limits)
        except DAMAGE as error:
            raise NadaError(f"Cannot read {path}: {str(error).rstrip('.')}. Record the dataset again.") from None
        steps = {item.name: item.cells(slice(-1)) for item in table.fields}
        seen = [item for item in table.fields if item.name.startswith("observations")]
        episodes.append(steps | {f"next_{item.name}": item.cells(slice(1, None)) for item in seen})
    return arrays.read_episodes(episodes, limits)


def _read_hdf5(file: IO[bytes], size: int, limits: Limits) -> Table:
    """D4RL's flat arrays, Minari's group for each episode, or d3rlpy's numbered arrays."""
    try:
        import h5py
    except ImportError:
        raise NadaError(
            "Reading HDF5 needs h5py. Install NADA with its minari extra, or run pip install h5py."
        ) from None
    found: dict[str, Any] = {}

    def visit(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.shape is not None and not re.search(r"(^|/)(infos|metadata)/", name):
            if item.external or item.is_virtual:
                raise NadaError(f"{name!r} is stored in another file. Save the log as one file.")
            found[name] = item

    with h5py.File(file) as root:
        root.visititems(visit)
        limits.check_values(sum(item.size for item in found.values()))
        limits.check_bytes(sum(item.nbytes for item in found.values()), size)
        content = {name: item[()] for name, item in found.items()}
    episodes: dict[int, dict[str, Any]] = {}
    for name, values in content.items():
        if parts := re.fullmatch(r"(?:data/)?(?:episode|demo|traj\w*)_(?P<number>\d+)/(?P<name>.+)", name) or (
            "num_episodes" in content and re.fullmatch(r"(?P<name>.+)_(?P<number>\d+)", name)
        ):
            episodes.setdefault(int(parts["number"]), {})[parts["name"].replace("/", ".")] = values
    if not episodes:
        return arrays.read_arrays(content, limits)
    return arrays.read_episodes((episodes[number] for number in sorted(episodes)), limits)
