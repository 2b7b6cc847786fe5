"""Excel workbooks. Visible sheets with much the same header are the episodes of one log."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import reduce
from pathlib import PurePosixPath
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from nada.errors import NadaError
from nada.logs.formats.header import HEAD, TOTAL, find_header, passed_over
from nada.logs.frame import Frame
from nada.logs.limits import Limits
from nada.logs.names import fold
from nada.source import Dialect, Guess
from nada.words import listing

CELL_COST = 5
"""A sheet's cell takes the memory of this many numbers while it is read."""
SUMMARY_ROWS = 12
CELL = rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,18})[^<>]*+(?<!/)>\s*+"""
FILLED = re.compile(CELL + rb"<(?!/)")
"""A cell that holds more than a format."""
FORMULA = re.compile(CELL + rb"<(?:\w+:)?f\b[^<]*+(?:</(?:\w+:)?f>\s*+)?(<(?:\w+:)?v\b[^>]*>([^<]*))?")
"""A cell with a formula, and the value that was stored for it."""
DAY_ZERO = datetime(1899, 12, 30)
"""Excel counts all dates, times and durations from here."""


def read_workbook(file: IO[bytes], archive: ZipFile, limits: Limits, dialect: Dialect) -> Iterator[Frame]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    limits.check_values(CELL_COST * sum(_area(archive.read(name), limits) for name in archive.namelist()))
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
        hidden = [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]
        visible = (
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names if name not in hidden
        )
        grids = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in visible}
    except CalamineError as error:
        raise ValueError(error) from None
    if not (grids := {name: grid for name, grid in grids.items() if any(map(any, grid))}):
        raise NadaError("No visible sheet holds data. Give a sheet with a header and one row for each step.")
    pending = bool(re.search(rb'fullCalcOnLoad="(?:1|true)', archive.read("xl/workbook.xml")))
    paths, sheets = _paths(archive), {}
    for name in sorted(grids, key=lambda name: -len(grids[name]) * len(grids[name][0])):
        try:
            sheets[name] = _read_sheet(grids[name], _uncalculated(archive.read(paths[name]), pending), dialect)
        except NadaError:
            if not sheets:  # A sheet of notes need not be a table.
                raise
    headers = {name: {fold(column) for column, _ in sheet.columns} for name, sheet in sheets.items()}
    largest = max(sheets, key=lambda name: sheets[name].size * len(headers[name]))
    chosen = [
        name for name in grids if name in sheets and _same_log(headers[name], headers[largest], sheets[name].size)
    ]
    left = [name for name in grids if name not in chosen]
    guesses = [Guess("dropped", f"Sheets with other columns than {largest} were left out: {listing(left)}.")] * bool(
        left
    )
    guesses += [Guess("dropped", f"Hidden sheets were left out: {listing(hidden)}.", routine=True)] * bool(hidden)
    for name in chosen:
        yield replace(sheets[name], name=name if len(chosen) > 1 else "", guesses=(*guesses, *sheets[name].guesses))


def _same_log(names: set[str], largest: set[str], size: int) -> bool:
    """A sheet of summaries has a log's names too, but beside others, and few rows."""
    alike = names >= largest or 3 * len(names & largest) >= 2 * max(len(names), len(largest))
    return names == largest or (alike and size > SUMMARY_ROWS)


def _paths(archive: ZipFile) -> dict[str, str]:
    """Where each sheet is in the archive."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): str(PurePosixPath("/xl", link.get("Target", "")))[1:] for link in links}
    sheets = (sheet.attrib for sheet in book.iterfind("{*}sheets/{*}sheet"))
    return {sheet["name"]: targets[link] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}


def _column(letters: bytes) -> int:
    return reduce(lambda total, letter: 26 * total + letter - 64, letters.upper(), 0)


def _area(xml: bytes, limits: Limits) -> int:
    """The rectangle that a sheet's values span. The reader fills all of it, even for two cells far apart."""
    letters, rows = set(), 0
    for cell in FILLED.finditer(xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    limits.check_shape(rows, columns := max(map(_column, letters), default=0))
    return rows * columns


def _uncalculated(xml: bytes, pending: bool) -> set[tuple[int, int]]:
    """The row and column, from 0, of formulas that have no value.

    A program that cannot calculate may store a blank or 0 for every one, and mark the workbook as `pending`.
    """
    formulas = FORMULA.findall(xml) if re.search(rb"[<:]f[\s>]", xml) else []
    filled = pending and all(value in (b"", b"0") for *_, value in formulas)
    return {(int(row) - 1, _column(letters) - 1) for letters, row, stored, _ in formulas if filled or not stored}


def _read_sheet(grid: list[list[Any]], uncalculated: set[tuple[int, int]], dialect: Dialect) -> Frame:
    used = [j for j, column in enumerate(zip(*grid, strict=True)) if any(cell != "" for cell in column)]
    header = find_header([[str(row[j]).removesuffix(".0") for j in used] for row in grid[:HEAD]], dialect.get("header"))
    rows = [i for i in range(header.skip, len(grid)) if any(cell != "" for cell in grid[i])]
    total = [rows.pop() + 1] if rows and re.match(TOTAL, str(grid[rows[-1]][used[0]])) else []
    columns, faults = [], {}
    for name, j in zip(header.names, used, strict=True):
        columns.append((name, [_value(grid[i][j]) for i in rows]))
        if uncalculated and (row := next((i + 1 for i in rows if (i, j) in uncalculated), 0)):
            faults[name] = (
                f"Column {name!r} has formulas that were never calculated, as in row {row}. "
                "Open the workbook in a spreadsheet program and save it, or ignore the column."
            )
    guesses = (*header.guesses, *passed_over("a total", total))
    marks = dialect.get("decimal", ".")
    return Frame(columns, len(rows), np.array(rows, int) + 1, guesses=guesses, faults=faults, marks=marks)


def _value(cell: Any) -> Any:
    """One column of times comes as dates at midnight, and as times of day or durations in its first day."""
    if isinstance(cell, time):
        return datetime.combine(DAY_ZERO, cell)
    if isinstance(cell, timedelta):
        return DAY_ZERO + cell
    return datetime.combine(cell, time()) if type(cell) is date else None if cell == "" else cell
