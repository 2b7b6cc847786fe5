"""Files, folders and archives. A file's format is told by its first bytes."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from glob import glob
from pathlib import Path, PurePosixPath
from tokenize import TokenError
from typing import IO, Any

import pyarrow as pa

from nada.errors import NadaError
from nada.logs.formats import arrays, parquet
from nada.logs.formats.delimited import read_delimited
from nada.logs.formats.hdf5 import read_hdf5
from nada.logs.formats.json_text import JSON, read_json
from nada.logs.formats.labview import LABVIEW, tabular
from nada.logs.formats.matlab import read_matlab
from nada.logs.formats.workbook import read_workbook
from nada.logs.frame import Frame
from nada.logs.limits import MEGABYTE, TOO_DEEP, Limits
from nada.logs.names import natural, title
from nada.source import Dialect, Guess

FORMATS = "CSV, TSV, xlsx, Parquet, JSON Lines, MATLAB, LabVIEW, npz or HDF5"
LOG = re.compile(
    r"(?!\.|~\$).*\.(?:csv|tsv|txt|dat|lvm|parquet|xlsx|jsonl|ndjson|json|mat|npz|npy|hdf5|h5|gz|bz2|xz|zip|tar|tgz)",
    re.I,
)
"""The names of the files that are read from a folder or an archive."""
PACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh[1-9]1AY&SY": bz2, rb"\xfd7zXZ": lzma}
REFUSED = {
    rb"\x80[\x02-\x05]": arrays.PICKLE,
    rb"\xd0\xcf\x11\xe0": "This is an old or password-protected Excel file. Save it as plain xlsx, or as CSV.",
    rb"ARROW1": "Feather files are not read. Save the log as Parquet.",
    rb"#ROSBAG|\x89MCAP": "ROS bags are not read. Export the topic as CSV.",
    rb"TDSm": "TDMS files are not read. Export the log as LVM or CSV.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-": f"This is a picture or a document, not a log. Give {FORMATS}.",
}
DAMAGE = (
    *(OSError, EOFError, ValueError, LookupError, RuntimeError, SyntaxError, TokenError, csv.Error),
    *(pa.ArrowException, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)
Members = Mapping[str, Callable[[], IO[bytes]]]
"""The files of a folder or an archive, by their paths in it, each with the means to open it."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Errors name the file, and those of other libraries become NADA's."""
    try:
        yield
    except NadaError as error:
        text, remedies = error.advice.text, error.advice.remedies
        raise NadaError(text if text.startswith(name) else f"{name}: {text}", *remedies) from None
    except MemoryError:
        raise
    except RecursionError:
        raise NadaError(f"{name}: {TOO_DEEP}".removeprefix(": ")) from None
    except DAMAGE as error:
        cause = " ".join(str(error).split())[:120].rstrip(".")
        raise NadaError(
            f"{name or 'It'} is damaged or is not a log ({cause}). Save it again, as CSV or Parquet."
        ) from None


@dataclass(frozen=True)
class Reader:
    limits: Limits
    dialect: Dialect
    unpacks: bool = True
    """False inside an archive."""

    def paths(self, given: Sequence[Path]) -> Iterator[Frame]:
        """Files, folders and patterns. Files of the same name are told apart by their folders."""
        paths = [match for path in given for match in _expanded(path)]
        tails = [path.parts[::-1] for path in paths]
        depth = next(k for k in range(1, 99) if len({tail[:k] for tail in tails}) == len(set(tails)))
        for path in paths:
            if os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises if a name is too long.
                yield from self._members(_listed(path), f"The folder {path}")
            else:
                with _opened(path) as file:
                    yield from self.file(file, "/".join(path.parts[-depth:]))

    def file(self, file: IO[Any], name: str) -> Iterator[Frame]:
        with blaming(name := title(name, 0)):
            if not file.seekable() or isinstance(file, io.TextIOBase):
                blocks, content = iter(lambda: file.read(4 * MEGABYTE) or b"", b""), io.BytesIO()
                for block in blocks:
                    content.write(block.encode() if isinstance(block, str) else block)
                    self.limits.check_bytes(content.tell())
                file = content
            for frame in self._read(file):
                yield replace(frame, name=frame.name or name)

    def _read(self, file: IO[bytes]) -> Iterator[Frame]:
        self.limits.check_bytes(size := file.seek(0, io.SEEK_END))
        file.seek(0)
        start = file.read(512)
        file.seek(0)
        for signature, message in REFUSED.items():
            if re.match(signature, start):
                raise NadaError(message)
        if packer := next((packer for signature, packer in PACKERS.items() if re.match(signature, start)), None):
            yield from replace(self, unpacks=False)._read(self._unpacked(packer.open(file), file))
        elif start.startswith(b"PK\x03\x04"):
            yield from self._zip(file, size)
        elif start[257:262] == b"ustar" and b"\0" in start:
            yield from self._tar(file)
        elif start.startswith(b"PAR1"):
            yield parquet.read_parquet(file, self.limits)
        elif start.startswith(b"\x93NUMPY"):
            yield from arrays.read_matrix(arrays.npy(file, self.limits), self.limits)
        elif start.startswith(b"\x89HDF"):
            yield from read_hdf5(file, size, self.limits)
        elif start.startswith(b"MATLAB") and start[126:128] in (b"IM", b"MI"):
            yield from read_matlab(file, size, self.limits)
        else:
            yield from self._text(file)

    def _text(self, file: IO[bytes]) -> Iterator[Frame]:
        text, encoding, data = _decoded(file)
        if (nul := text[:MEGABYTE].rstrip("\0").find("\0")) >= 0:
            if (lines := text[:nul].splitlines())[1:] and lines[0].replace("\t", "").isprintable():
                raise NadaError(f"Line {len(lines)} holds a NUL byte, as after a power cut. Correct or remove it.")
            raise NadaError(f"This is not a log in any format that can be read. Give {FORMATS}.")
        if JSON.match(text, endpos=MEGABYTE):
            frames = read_json(text, self.limits)
        else:
            if text.startswith(LABVIEW):
                data = tabular(text, self.limits).encode()
            del text  # A large file is held once while it is split, and not at all afterwards.
            frames = iter([read_delimited(data, self.limits, self.dialect)])
        del data
        guessed = Guess("interpreted", f"The text is not UTF-8, and was read as {encoding}.", routine=True)
        for frame in frames:
            yield frame if encoding.startswith("utf") else replace(frame, guesses=(guessed, *frame.guesses))

    def _unpacked(self, stream: IO[bytes], packed: IO[bytes]) -> io.BytesIO:
        if not self.unpacks:
            raise NadaError("This is an archive inside an archive. Unpack it first.")
        content = io.BytesIO()
        while block := stream.read(4 * MEGABYTE):
            content.write(block)
            # The ratio so far shows a bomb at once. The whole file's would show it only near the end.
            self.limits.check_bytes(content.tell(), packed.tell())
        return content

    def _zip(self, file: IO[bytes], size: int) -> Iterator[Frame]:
        with zipfile.ZipFile(file) as archive:
            self.limits.check_bytes(sum(item.file_size for item in archive.infolist()), size)
            names = [item.filename for item in archive.infolist() if not item.is_dir()]
            if "xl/workbook.xml" in names:
                yield from read_workbook(file, archive, self.limits, self.dialect)
            elif any(name.endswith(".pkl") for name in names):
                raise NadaError(arrays.PICKLE)
            elif names and all(name.endswith(".npy") for name in names):
                yield from arrays.read_npz(archive, self.limits)
            else:

                def opened(name: str) -> IO[bytes]:
                    return self._unpacked(archive.open(name), file)

                members = {name: partial(opened, name) for name in names}
                yield from replace(self, unpacks=False)._members(members, "The archive")

    def _tar(self, file: IO[bytes]) -> Iterator[Frame]:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            plain = (item for item in archive if item.isreg() and not item.issparse())
            members: Any = {item.name.removeprefix("./"): partial(archive.extractfile, item) for item in plain}
            yield from replace(self, unpacks=False)._members(members, "The archive")

    def _members(self, members: Members, whole: str) -> Iterator[Frame]:
        """A Minari or LeRobot dataset, a partitioned table, or any files that are the episodes of one log."""
        paths = sorted((path for path in members if not re.search(r"(?:^|/)(?:\.|_[^/]*/)", path)), key=natural)
        if any(PurePosixPath(path).name == "metadata.json" for path in paths):
            for path in (parts := [path for path in paths if re.search(r"(?:^|/)\d+/part-0\.\w+$", path)]):
                with members[path]() as file, blaming(path):
                    yield parquet.read_minari_part(file, self.limits)
            if parts:
                return
        stored = [path for path in paths if re.search(r"(?:^|/)(?:main_data\.hdf5|data/chunk-\d+/.*\.parquet)$", path)]
        if not (logs := stored or [path for path in paths if LOG.fullmatch(PurePosixPath(path).name)]):
            raise NadaError(f"{whole} holds no logs. Give {FORMATS}.")
        for path in logs:
            with members[path]() as file:
                yield from (parquet.as_partition(frame, path) for frame in self.file(file, path))


def _decoded(file: IO[bytes]) -> tuple[str, str, bytes]:
    """The text, the name of its encoding, and the text as UTF-8."""
    from bs4.dammit import UnicodeDammit

    if len(data := file.read()) <= len("\ufeff".encode()):
        raise NadaError("The file is empty. Give a table with a header and one row for each step.")
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "iso-8859-1"])
    if found.unicode_markup is None:  # Any bytes are valid in the last encoding, so the library has hidden this error.
        raise MemoryError
    text, encoding = found.unicode_markup, str(found.original_encoding)
    return text, encoding, found.markup if encoding == "utf-8" else text.encode()


def _expanded(path: Path) -> list[Path]:
    """The shells of Windows leave a pattern such as `runs/*.csv` as it is."""
    if os.path.lexists(path) or not re.search(r"[*?\[]", str(path)):
        return [path]
    if not (matches := glob(str(path), recursive=True)):  # noqa: PTH207  Path.glob takes no absolute pattern.
        raise NadaError(f"No file matches {path}. Check the name.")
    return list(map(Path, sorted(matches, key=natural)))


def _opened(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except (OSError, ValueError) as error:
        raise NadaError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. Check the name.") from None


def _listed(folder: Path) -> Members:
    """The logs in a folder. Its subfolders count only if it has none of its own, or is a dataset."""
    paths = [path for path in folder.glob("*") if LOG.fullmatch(path.name) and path.is_file()]
    if not paths or any(any(folder.glob(sign)) for sign in ("data/metadata.json", "*/part-0.*", "data/chunk-*")):
        paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): partial(_opened, path) for path in paths}
