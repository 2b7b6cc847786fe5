"""CSV, TSV and their dialects, streamed through Arrow's reader so that the text is never held whole."""

import csv
import io
import re
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nada.errors import NadaError
from nada.logs.cells import Cells, arrow, mask, matches
from nada.logs.header import HEAD, TOTAL, Header, find_header, usual_width
from nada.logs.limits import COLUMNS, MEGABYTE, THREADS, Limits
from nada.logs.table import Field, Table, table_of
from nada.transitions import Array

SEPARATORS = "\t;,| "
PEEK = MEGABYTE
MOST_SKIPPED = 100_000
NOT_UTF8 = "The file is not UTF-8 text. Save it as CSV UTF-8, or as xlsx."
QUOTED = r'"[^"]*"'
BARE_ARRAY = r'(?:array|tensor)?(?:\[(?:[^\[\]"]|\[[^\[\]"]*\])*+\]|\((?:[^()"\n]|\([^()"\n]*\))*+\))'


def read_delimited(file: IO[bytes], limits: Limits) -> Table:
    start = file.read(PEEK)
    if len(start) == PEEK:
        start = start[: max(start.rfind(b"\n"), start.rfind(b"\r")) + 1]
        if not start:
            raise NadaError(f"The first line is longer than 1 MB. A log is a table of at most {COLUMNS:,} columns.")
    file.seek(0)
    text = _decoded(start)
    lines = "".join(islice(io.StringIO(text, newline=""), 2 * HEAD))
    separator = _separator(lines)
    mended = _mended(lines, separator)
    head = _rows(mended, separator)
    header = find_header(head)
    limits.check_shape(0, len(header.names))
    marks = _decimal_marks([cell.strip() for row in head[header.skip :] for cell in row], separator)
    skipped: dict[int, Any] = {}
    blocks = _blocks(file, min(max(4 * MEGABYTE, 50_000 * len(header.names)), 32 * MEGABYTE))
    if mended != lines and head != _rows(lines, separator):
        blocks = (_mended(_decoded(block), separator).encode() for block in blocks)
    batches = _batches(blocks, separator, header, skipped)
    with ThreadPoolExecutor(THREADS) as threads:  # Arrow lets go of Python's lock while it parses and converts.
        cells = Cells(np.empty(0), limits, marks)
        return _table(_read_ahead(batches, threads), header, skipped, cells, separator, threads)


def _read_ahead(batches: Iterator[Any], threads: Executor) -> Iterator[Any]:
    coming = threads.submit(next, batches, None)
    while (batch := coming.result()) is not None:
        coming = threads.submit(next, batches, None)
        yield batch


def _decoded(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise NadaError(NOT_UTF8) from None
    if "\0" in text.rstrip("\0"):
        raise NadaError(NOT_UTF8)
    return text


def _rows(text: str, separator: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), HEAD))


def _separator(lines: str) -> str:
    """The first separator that splits most rows alike. Commas come after those that leave them free for decimals."""
    shares = {}
    for separator in SEPARATORS:
        rows = [row for row in _rows(_mended(lines, separator), separator) if any(row)]
        width, count = usual_width(rows)
        # A separator that lies only inside cells does not split the header.
        named = any(len(row) >= max(width - 1, 2) and re.search(r"[^\W\d_eE]", row[-1] + row[-2]) for row in rows)
        shares[separator] = (width > 1) * count * (2 if named else 1) / (3 if separator == " " else 1)
    best = max(shares.values())
    return next(separator for separator, share in shares.items() if share >= 0.8 * best) if best else ","


def _mended(text: str, separator: str) -> str:
    """Text that Arrow can split: bare arrays get quotes, and padding around quotes or aligned columns goes."""
    if separator == " ":
        text = re.sub(r"(?m)^[#%]? *|[ \t]+(?=\r?$)", "", re.sub(r"[ \t]+", " ", text))
    edge = re.escape(separator) + r"\r\n"
    cell = rf"(?<![^{edge}]) *(?:({QUOTED})|({BARE_ARRAY}))(?= *(?:[{edge}]|$))|{QUOTED}"
    if not re.search(r'[\[("]', text):
        return text
    return re.sub(cell, lambda found: f'"{found[2]}"' if found[2] else found[1] or found[0], text)


def _decimal_marks(cells: list[str], separator: str) -> str:
    """Those that some number shows to be so. If 1,234 may be either kind of number, its column is refused later."""
    commas = [cell for cell in cells if re.fullmatch(r"[-+−]?[\d.]*\d,\d+(?:[eE][-+]?\d+)?", cell)]
    grouping = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"
    points = any(re.fullmatch(r"[-+−]?[\d,]*\.\d+", cell) and not re.fullmatch(grouping, cell) for cell in cells)
    certain = [cell for cell in commas if separator == ";" or not re.fullmatch(grouping, cell)]
    # In a comma-separated file, "3,4" is as likely a pair of coordinates.
    comma = any(separator != "," or (not points and re.search(r",\d\d", cell)) for cell in certain)
    return "." * (points or not comma) + "," * comma


def _blocks(file: IO[bytes], size: int) -> Iterator[bytes]:
    """Pieces of the file that end between rows. NumPy breaks a long array over several lines."""
    while block := file.read(size) + file.readline():
        lines = [block]
        quotes = block.count(b'"') if b'"' in block else 0
        brackets = block.count(b"[") - block.count(b"]") if b"[" in block else 0
        while (quotes % 2 or brackets > 0) and len(lines) < COLUMNS:
            lines.append(line := file.readline())
            quotes += line.count(b'"')
            brackets += line.count(b"[") - line.count(b"]")
        yield b"".join(lines)


def _batches(blocks: Iterator[bytes], separator: str, header: Header, skipped: dict[int, Any]) -> Iterator[Any]:
    """The rows as text, in batches. Those with another number of cells go to `skipped`, by their number."""
    names, passed = [str(j) for j in range(len(header.names))], 0

    def skip(row: Any) -> str:
        skipped[passed + row.number] = row
        return "skip" if len(skipped) < MOST_SKIPPED else "error"

    parse = pyarrow.csv.ParseOptions(
        delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=skip
    )
    convert = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True, check_utf8=False
    )
    for block in blocks:
        if not block.isascii():
            _decoded(block)
        above, before = 0 if passed else header.skip, len(skipped)
        read = pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(block) + 9, column_names=names, skip_rows=above
        )
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block + b"\n" * (block[-1] not in b"\r\n")), read, parse, convert
            )
        except pa.ArrowInvalid:
            if len(skipped) < MOST_SKIPPED:
                raise
            raise NadaError(_uneven(*next(iter(skipped.items())))) from None
        passed += above + len(table) + len(skipped) - before
        yield from table.to_batches()


def _table(
    batches: Iterator[Any], header: Header, skipped: dict[int, Any], cells: Cells, separator: str, threads: Executor
) -> Table:
    """Turn each batch into numbers at once. A column that has other cells keeps its text until all of it is known."""
    numbers = [bytearray() for _ in header.names]
    texts: list[list[Any]] = [[] for _ in header.names]
    kept, repeats, count = [np.empty(0, bool)], [np.empty(0, bool)], 0
    for batch in batches:
        count += len(batch)
        cells.limits.check_shape(count, len(header.names))
        stray, repeat = _stray_rows(batch, header, cells)
        kept.append(~stray)
        repeats.append(repeat)
        columns = (batch.filter(arrow(~stray)) if stray.any() else batch).columns
        converted = threads.map(lambda text, begun: None if begun else cells.numbers(text), columns, map(bool, texts))
        for j, values in enumerate(converted):
            if values is None:
                texts[j].append(columns[j].cast(pa.large_string()))
            else:
                numbers[j] += values.data
    lines = np.arange(1, count + len(skipped) + 1) + header.skip
    lines = lines[~np.isin(lines, list(skipped))][:count]
    rows = lines[np.concatenate(kept)]
    notes = _check_skipped(skipped, int(rows.max(initial=0)), separator)
    cells = Cells(rows, cells.limits, cells.marks)
    fields = [
        item
        for name, early, late in zip(header.names, numbers, texts, strict=True)
        for item in _fields(name, np.frombuffer(early), late, cells)
    ]
    table = table_of(fields, rows, notes)
    # A header that comes again marks a run that was appended to the file.
    again = np.searchsorted(rows, lines[np.concatenate(repeats)])
    table.starts[again[again < len(rows)]] = True
    return table


def _fields(name: str, early: Array, late: list[Any], cells: Cells) -> list[Field]:
    if not late:
        return [Field(name, name, early)]
    text = pa.Array.from_buffers(pa.float64(), len(early), [None, pa.py_buffer(early)]).cast(pa.large_string())
    if cells.marks == ",":
        text = pc.replace_substring(text, ".", ",")
    return cells.of_arrow(name, pa.concat_arrays([text, *late]))


def _stray_rows(batch: Any, header: Header, cells: Cells) -> tuple[Array, Array]:
    """The rows that are empty, a total or the header again; and the last kind alone."""
    first = batch.column(0)
    numeric = not first.null_count and cells.numbers(first) is not None  # Then no row is empty or a total.
    empty = np.zeros(len(batch), bool) if numeric else ~matches(first, r"\S")
    for text in batch.columns[1:]:
        if empty.any():
            empty &= ~mask(text.is_valid())
    repeat = np.zeros(len(batch), bool)
    if len(header.cells) == batch.num_columns:
        repeat = ~empty
        for cell, text in zip(header.cells, batch.columns, strict=True):
            if cell and repeat.any():
                repeat &= mask(pc.ends_with(text, cell))
    total = empty if numeric else matches(first, TOTAL)
    return empty | repeat | (total & (total.sum() == 1)), repeat


def _check_skipped(skipped: dict[int, Any], last: int, separator: str) -> list[str]:
    """Blank lines and comments are passed over, as is a last line that was cut short. Any other is a fault."""
    notes: list[str] = []
    for number, row in skipped.items():
        if not row.text.strip(f" \t\0\x1a{separator}") or row.text.lstrip().startswith(("#", "%", "//", "```")):
            continue
        if number < last or row.actual_columns > row.expected_columns or "\n" in row.text.strip() or notes:
            raise NadaError(_uneven(number, row))
        notes.append(f"The last row, {number}, is incomplete and was left out.")
    return notes


def _uneven(number: int, row: Any) -> str:
    return (
        f"Row {number} has {row.actual_columns} cells where the others have {row.expected_columns}. "
        "Correct or remove it, and check its quotes."
    )
