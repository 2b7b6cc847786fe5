"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nada.errors import NadaError
from nada.logs.names import is_usual
from nada.logs.table import title

HEAD = 200
"""How many rows are looked at."""
VALUE = re.compile(
    r"[-+−(\[\s]*(?:np\.\w+\(|(?:array|tensor)[(\[]+)?[-−\s]*(?:[.,]?\d[\d\s.,:;eE+\-−/TZ]*(?:$|[\])])|true$|false$)",
    re.I,
)
BLANK = re.compile(r"|nan|n/?a|null|none", re.I)
TOTAL = r"(?i)^\s*(?:grand )?totals?:?\s*$"


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One for each cell of a row of data."""
    cells: list[str]
    """The header as written, or nothing if there is none."""
    skip: int
    """How many rows come before the data."""


def usual_width(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it. The wider wins a tie."""
    widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
    return max(widths.items(), key=lambda item: (item[1] * (item[0] > 1), item[0]), default=(0, 0))


def find_header(head: Sequence[Sequence[str]]) -> Header:
    """The row above the data that names the most columns. Titles above it and units below it are passed over."""
    rows = [[cell.strip() for cell in row] for row in head]
    width, _ = usual_width(rows)
    if not width:
        raise NadaError("The file is empty. Give a table with a header and one row for each step.")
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
    if at is None or not naming(rows[at]):
        at = first if first < len(rows) and _counts_from_zero(rows[first]) else None
    if at is None:
        if above := [i for i in range(first) if len(rows[i]) > 1 and is_usual(rows[i][-1]) + is_usual(rows[i][-2])]:
            raise NadaError(
                f"The header has {len(rows[above[-1]])} names but the rows have {width} cells. Give each cell a name, "
                "and put quotes around arrays and decimal commas."
            )
        return Header([title("", j) for j in range(width)], [], first if first < len(rows) else 0)
    skip = at + 1
    while skip < first < len(rows) and not any(map(VALUE.match, rows[skip])):
        skip += 1
    cells = [rows[at][0].lstrip("#% "), *rows[at][1:]]
    if len(cells) < width:
        # R leaves out the name of its row numbers. Other writers end each row with a separator.
        cells = ["", *cells] if any(row[-1] for row in body) else [*cells, ""]
    elif any(cells[width:]):
        raise NadaError(f"The header has {len(cells)} names but the rows have {width} cells. Make them agree.")
    return Header([title(cell, j) for j, cell in enumerate(cells[:width])], list(head[at]), skip)


def _counts_from_zero(row: list[str]) -> bool:
    """Whether this is the header that pandas gives to columns without names."""
    cells = row[1:] if not row[0] else row
    return len(cells) > 2 and cells == [str(j) for j in range(len(cells))]
