"""Excel workbooks. Sheets with the same header are the episodes of one log."""

import re
import zipfile
from dataclasses import replace
from functools import reduce
from typing import IO, Any

import numpy as np

from nada.errors import NadaError
from nada.logs.cells import Cells
from nada.logs.header import HEAD, TOTAL, find_header
from nada.logs.limits import Limits
from nada.logs.table import Table, joined, table_of

CELL_COST = 5
"""A sheet's cell takes the memory of this many numbers while it is read."""


def read_workbook(file: IO[bytes], archive: zipfile.ZipFile, limits: Limits) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    limits.check_values(CELL_COST * sum(_area(archive.read(name), limits) for name in archive.namelist()))
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise ValueError(error) from None
    sheets = [replace(_read_sheet(grid, limits), name=name) for name, grid in grids.items() if any(map(any, grid))]
    if not sheets:
        raise NadaError("The workbook is empty. Give a sheet with a header and one row for each step.")
    largest = max(sheets, key=lambda sheet: len(sheet) * len(sheet.fields))
    parts = [sheet for sheet in sheets if all(item.name in sheet for item in largest.fields)]
    table = joined(parts, limits)
    if len(parts) > 1:
        return replace(table, files=tuple((sheet.name, len(sheet)) for sheet in parts if len(sheet)))
    return replace(table, notes=(f"Only the largest sheet, {largest.name}, was read.",) * (len(sheets) > 1))


def _area(xml: bytes, limits: Limits) -> int:
    """The rectangle that a sheet's cells span. The reader fills all of it, even for two cells far apart."""
    letters = set(re.findall(rb"\sr\s*=\s*[\"']([A-Za-z]+)\d", xml))
    columns = max(
        (reduce(lambda total, letter: 26 * total + letter - 64, name.upper(), 0) for name in letters), default=0
    )
    rows = max(map(int, set(re.findall(rb"\sr\s*=\s*[\"'][A-Za-z]*(\d{1,18})", xml))), default=0)
    limits.check_shape(rows, columns)
    return rows * columns


def _read_sheet(grid: list[list[Any]], limits: Limits) -> Table:
    used = [j for j, column in enumerate(zip(*grid, strict=True)) if any(cell != "" for cell in column)]
    header = find_header([[str(row[j]).removesuffix(".0") for j in used] for row in grid[:HEAD]])
    rows = [i for i in range(header.skip, len(grid)) if any(cell != "" for cell in grid[i])]
    if rows and re.match(TOTAL, str(grid[rows[-1]][used[0]])):
        rows.pop()
    cells = Cells(np.array(rows, int) + 1, limits)
    fields = []
    for name, j in zip(header.names, used, strict=True):
        fields += cells.of_values(name, [None if grid[i][j] == "" else grid[i][j] for i in rows])
    return table_of(fields, cells.rows)
