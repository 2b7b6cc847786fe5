"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nada.advice import Remedy
from nada.errors import NadaError
from nada.logs.names import is_usual, title, usual
from nada.source import Guess
from nada.words import listing

HEAD = 200
"""How many rows are looked at."""
VALUE = re.compile(
    r"[-+−(\[\s]*(?:np\.\w+\(|(?:array|tensor)[(\[]+)?[-−\s]*(?:[.,]?\d[\d\s.,:;eE+\-−/TZ]*(?:$|[\])])|true$|false$)",
    re.I,
)
BLANK = re.compile(r"|nan|n/?a|null|none", re.I)
UNIT = re.compile(r"|[(\[].*[)\]]|sequence|seconds?|volts?|amperes?|amps?|watts?|[mµun]?[sVA]", re.I)
"""What an oscilloscope writes below the names of its channels."""
SPARE = ("", "comment", "comments", "start", "increment")
"""Instruments end their header with these names, and write no cells for them."""
TOTAL = r"(?i)^\s*(?:grand )?totals?:?\s*$"


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One for each cell of a row of data."""
    cells: list[str]
    """The header as written, or nothing if there is none."""
    skip: int
    """How many rows come before the data."""
    guesses: tuple[Guess, ...] = ()


def passed_over(kind: str, rows: Sequence[int]) -> tuple[Guess, ...]:
    """The record of rows that were left out, if any were."""
    text = f"{'Row' if len(rows) == 1 else 'Rows'} {listing(map(str, rows), 4)} {'was' if len(rows) == 1 else 'were'}"
    return (Guess("dropped", f"{text} passed over as {kind}.", routine=True),) if len(rows) else ()


def usual_width(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it. The wider wins a tie."""
    widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
    return max(widths.items(), key=lambda item: (item[1] * (item[0] > 1), item[0]), default=(0, 0))


def find_header(head: Sequence[Sequence[str]], told: int | None) -> Header:
    """The row above the data that names the most columns. Titles above it and units below it are passed over.

    `told` is the header's row number if the user gave it, or 0 if there is none.
    """
    rows = [[cell.strip() for cell in row] for row in head]
    if told and not any(rows[told - 1] if told <= len(rows) else ()):
        raise NadaError(f"Row {told} is empty, so it cannot be the header.", Remedy("header"))
    width, _ = usual_width(rows[told - 1 :] if told else rows)
    if not width:
        raise NadaError("The file is empty. Give a table with a header and one row for each step.")
    for row in rows:
        while len(row) > width and row[-1].casefold() in SPARE:
            row.pop()
    body = [row for row in rows if len(row) == width and any(row)][-9:]
    numeric = [j for j in range(width) if 2 * sum(bool(VALUE.match(row[j])) for row in body) >= len(body)]

    def is_data(row: list[str]) -> bool:
        cells = [row[j] for j in numeric if j < len(row) and not BLANK.fullmatch(row[j])]
        return len(row) == width and 2 * len(cells) > len(numeric) and all(map(VALUE.match, cells))

    def naming(row: list[str]) -> int:
        words = {cell for cell in row if cell and not VALUE.match(cell)}
        fits = width - 1 <= len(row) and not any(row[width + 1 :]) and 2 * sum(map(bool, row)) >= len(numeric)
        return fits * (len(words) + 2 * sum(map(is_usual, words)))

    first = next((i for i, row in enumerate(rows) if is_data(row)), len(rows))
    at = max(range(first), key=lambda i: naming(rows[i]), default=None)
    if told is not None:
        at = told - 1 if told else None
    elif at is None or not naming(rows[at]):
        at = first if first < len(rows) and _counts_from_zero(rows[first]) else None
    elif at and _is_units(rows[at], rows[at - 1], width):
        at -= 1
    if at is None:
        if above := [i for i in range(first) if told is None and sum(map(is_usual, rows[i][1:][-2:]))]:
            raise NadaError(
                f"The header has {len(rows[above[-1]])} names but the rows have {width} cells. Give each cell a name, "
                "and put quotes around arrays and decimal commas.",
                Remedy("sep"),
            )
        return _header([""] * width, [], first if first < len(rows) else 0, None, rows)
    skip = at + 1
    while skip < first < len(rows) and not any(VALUE.match(cell) for j in numeric for cell in rows[skip][j : j + 1]):
        skip += 1
    cells = [rows[at][0].lstrip("#% "), *rows[at][1:]]
    if len(cells) < width:
        # R leaves out the name of its row numbers. Other writers end each row with a separator.
        cells = ["", *cells] if any(row[-1] for row in body) else [*cells, ""]
    elif any(cells[width:]):
        raise NadaError(
            f"The header has {len(cells)} names but the rows have {width} cells. Make them agree.", Remedy("header")
        )
    return _header(cells[:width], list(head[at]), skip, at, rows)


def _header(names: list[str], cells: list[str], skip: int, at: int | None, rows: list[list[str]]) -> Header:
    passed = passed_over("a title or units", [i + 1 for i in range(skip) if i != at and any(rows[i])])
    return Header([title(name, j) for j, name in enumerate(names)], cells, skip, passed)


def _is_units(row: list[str], above: list[str], width: int) -> bool:
    """Whether a row of words only gives the units of the row above, as below an oscilloscope's `x-axis,1,2`."""
    if len(set(filter(None, above))) != width:
        return False
    numbered = usual(above[0]) == "clock" and all(re.fullmatch(r"\d{1,3}", cell) for cell in above[1:width])
    return numbered or (width > 2 and all(map(UNIT.fullmatch, row)))


def _counts_from_zero(row: list[str]) -> bool:
    """Whether this is the header that pandas gives to columns without names."""
    cells = row[1:] if not row[0] else row
    return len(cells) > 2 and cells == [str(j) for j in range(len(cells))]
