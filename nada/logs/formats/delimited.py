"""CSV, TSV and their dialects. The first rows show the dialect, and Arrow's reader splits the rest."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nada.advice import Remedy
from nada.errors import NadaError
from nada.logs.formats.header import HEAD, TOTAL, Header, find_header, passed_over, usual_width
from nada.logs.frame import Frame
from nada.logs.limits import COLUMNS, MEGABYTE, ROWS, Limits
from nada.logs.vectors import DOUBTFUL, EXACT, arrow, mask, matches
from nada.source import Dialect, Guess
from nada.transitions import Array

SEPARATORS = "\t;,| "
PEEK = MEGABYTE
MOST_SKIPPED = 100_000
COMMENT = ("#", "%", "//", "```")
QUOTED = r'"[^"]*"'
BARE_ARRAY = r'(?:array|tensor)?(?:\[(?:[^\[\]"]|\[[^\[\]"]*\])*+\]|\((?:[^()"\n]|\([^()"\n]*\))*+\))'
BLOCK = 4_000
"""Bytes of a block for each column. Arrow keeps an array for each column of each block, so wide files need big ones."""


def read_delimited(data: bytes, limits: Limits, dialect: Dialect) -> Frame:
    """From UTF-8."""
    start = data[: max(data.rfind(b"\n", 0, PEEK), data.rfind(b"\r", 0, PEEK)) + 1] if len(data) > PEEK else data
    if data and not start:
        raise NadaError(f"The first line is longer than 1 MB. A log is a table of at most {COLUMNS:,} columns.")
    lines = "".join(islice(io.StringIO(start.decode(), newline=""), 2 * HEAD))
    separator = dialect.get("sep") or _separator(lines)
    head = _rows(mended := _mended(lines, separator), separator)
    header = find_header(head, dialect.get("header"))
    limits.check_shape(0, len(header.names))
    if mended != lines and head != _rows(lines, separator):
        data = _mended(data.decode(), separator).encode()
    if len(data) * len(header.names) > min(limits.values, ROWS):  # Even a blank line takes a row of memory.
        limits.check_shape((data.count(b"\n") or data.count(b"\r")) - header.skip, len(header.names))
    data += b"" if data.endswith((b"\n", b"\r")) else b"\n"
    body = [row for row in head[header.skip :] if len(row) == len(header.names)]
    marks = dialect.get("decimal") or _decimal_marks([cell.strip() for row in body for cell in row], separator)
    table, skipped = _split(data, separator, header, body, marks)
    numbers = np.arange(1, len(table) + len(skipped) + 1) + header.skip
    numbers = numbers[~np.isin(numbers, list(skipped))][: len(table)]
    empty, total, repeat = _stray_rows(table, header)
    rows = numbers[kept := ~(empty | total | repeat)]
    guesses = (
        *header.guesses,
        *passed_over("a total", numbers[total].tolist()),
        *passed_over("the header again, which starts an episode", numbers[repeat].tolist()),
        *_check_skipped(skipped, int(rows.max(initial=0)), separator),
    )
    if "," in marks and "decimal" not in dialect:
        guesses += (Guess("interpreted", "Commas in numbers were read as decimal marks.", routine=True),)
    starts = (0, *np.searchsorted(rows, numbers[repeat]).tolist())
    return Frame(_released(header, table.columns, kept), len(rows), rows, starts, guesses=guesses, marks=marks)


def _released(header: Header, columns: list[Any], kept: Array) -> Iterator[tuple[str, Any]]:
    """The columns, each let go of once it has been taken."""
    keeping = None if kept.all() else arrow(kept)
    columns.reverse()
    for name in header.names:
        yield name, columns.pop() if keeping is None else columns.pop().filter(keeping)
    pa.default_memory_pool().release_unused()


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
    points = any(re.fullmatch(r"[-+−]?[\d,]*\.\d+", cell) and not re.fullmatch(DOUBTFUL, cell) for cell in cells)
    certain = [cell for cell in commas if (separator == ";" and not points) or not re.fullmatch(DOUBTFUL, cell)]
    # In a comma-separated file, "3,4" is as likely a pair of coordinates.
    comma = any(separator != "," or (not points and re.search(r",\d\d", cell)) for cell in certain)
    return "." * (points or not comma) + "," * comma


def _split(
    data: bytes, separator: str, header: Header, body: list[list[str]], marks: str
) -> tuple[Any, dict[int, Any]]:
    """The rows as an Arrow table, and by their numbers those that have another number of cells.

    A column that begins with plain numbers is read as numbers, on all cores. If that fails anywhere, all are read as
    text, on one core, since only then does Arrow number the rows that it cannot split.
    """
    names = [str(j) for j in range(len(header.names))]
    skipped: dict[int, Any] = {}

    def skip(row: Any) -> str:
        skipped[row.number] = row
        return "skip" if len(skipped) < MOST_SKIPPED else "error"

    def read(numeric: list[str], careful: bool) -> Any:
        block = max(4 * MEGABYTE, BLOCK * len(names))
        return pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=not careful, block_size=block, column_names=names, skip_rows_after_names=header.skip
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=careful or data.find(b'"', data.find(b"\n") + 1) >= 0,
                ignore_empty_lines=False,
                invalid_row_handler=skip if careful else None,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()) | dict.fromkeys(numeric, pa.float64()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
                decimal_point=marks[0],
            ),
        )

    plain = re.compile(rf"(?:(?:[-+]?\d{{0,15}}(?:[{marks[0]}]\d*)?(?:[eE][-+]?\d+)?|nan|NaN)\n)*+")
    starts = ("".join(f"{row[j].strip()}\n" for row in body[:20]) for j in range(len(names)))
    numeric = [name for name, start in zip(names, starts, strict=True) if start.strip() and plain.fullmatch(start)]
    with suppress(pa.ArrowInvalid):
        table = read(numeric, careful=False)
        extremes = (bound.as_py() or 0 for name in numeric for bound in pc.min_max(table[name]).values())
        if not any(EXACT <= abs(bound) < EXACT**2 for bound in extremes):  # Long codes would have lost digits.
            return table, skipped
    try:
        return read([], careful=True), skipped
    except pa.ArrowInvalid:
        if len(skipped) < MOST_SKIPPED:
            raise
        raise _uneven(*next(iter(skipped.items()))) from None


def _stray_rows(table: Any, header: Header) -> tuple[Array, Array, Array]:
    """The rows that are empty, a total, and the header again."""
    first, never = table.column(0), np.zeros(len(table), bool)
    worded = first.type != pa.float64()
    empty = ~matches(first, r"\S") if worded else ~mask(first.is_valid())
    for cells in table.columns[1:]:
        if empty.any():
            empty &= ~mask(cells.is_valid())
    repeat = ~empty if len(header.cells) == table.num_columns and worded else never
    for cell, cells in zip(header.cells, table.columns, strict=False):
        if cell and repeat.any():
            repeat = never if cells.type == pa.float64() else repeat & mask(pc.ends_with(cells, cell))
    total = matches(first, TOTAL) if worded else never
    return empty, total & (total.sum() == 1), repeat


def _check_skipped(skipped: dict[int, Any], last: int, separator: str) -> tuple[Guess, ...]:
    """Blank lines and comments are passed over, as is a last line that was cut short. Any other is a fault."""
    cut: tuple[Guess, ...] = ()
    written = {number: row for number, row in skipped.items() if row.text.strip(f" \t\0\x1a{separator}")}
    comments = [number for number, row in written.items() if row.text.lstrip().startswith(COMMENT)]
    for number in sorted(written.keys() - comments):
        row = written[number]
        if number < last or row.actual_columns > row.expected_columns or "\n" in row.text.strip() or cut:
            raise _uneven(number, row)
        cut = (Guess("dropped", f"The last row, {number}, is incomplete and was left out."),)
    return (*passed_over("a comment", comments), *cut)


def _uneven(number: int, row: Any) -> NadaError:
    return NadaError(
        f"Row {number} has {row.actual_columns} cells where the others have {row.expected_columns}. "
        "Correct or remove it, and check its quotes.",
        Remedy("sep"),
    )
