"""Logs in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable
from typing import IO, Any

import numpy as np

from nada.errors import NadaError
from nada.logs import arrays
from nada.logs.cells import Cells
from nada.logs.limits import Limits
from nada.logs.table import Table, table_of, title

ROW_LABEL = re.compile(r"[-(]?\d")
"""How the keys begin that pandas writes for rows: numbers, dates, or tuples of them."""


def read_json(file: IO[bytes], limits: Limits) -> Table:
    """JSON Lines, or one document that is a list of records, an object of arrays or a DataFrame."""
    first, second = (next((line for line in file if line.strip()), b"") for _ in range(2))
    file.seek(0)
    if first.rstrip().endswith(b"}") and second.lstrip().startswith(b"{") and not first.lstrip().startswith(b"["):
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        return arrays.read_records(((number, _parsed(line, number)) for number, line in lines), limits)
    document = _parsed(file.read(), 1)
    if isinstance(document, dict):
        if document.get("format") == "nada-result":
            raise NadaError("This is a saved result, not a log. Open it with nada.load.")
        if columns := _frame_columns(document):
            return _table(columns, limits)
        if document and _are_row_labels(document) and all(isinstance(part, dict) for part in document.values()):
            return arrays.read_records(enumerate(document.values(), 1), limits)
        lists = [part for part in document.values() if isinstance(part, list)]
        nested = [part for part in lists if part and isinstance(part[0], dict)]
        wrapped = len(nested) == 1 and (len(lists) == 1 or not arrays.is_batch(document))
        document = nested[0] if wrapped else [document]
    return arrays.read_records(enumerate(document, 1), limits)


def _parsed(text: bytes, line: int) -> Any:
    try:
        return json.loads(text.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise NadaError("The file is not UTF-8 text. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        line += min(error.lineno, len(text.splitlines())) - 1
        raise NadaError(f"Line {line} is not valid JSON ({error.msg}). Correct or remove it.") from None


def _frame_columns(document: dict[str, Any]) -> list[tuple[Any, list[Any]]]:
    """The index and the columns that `DataFrame.to_json` writes, by default or with orient "split". Else none."""
    names, rows, parts = document.get("columns"), document.get("data"), list(document.values())
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        if any(len(row) != len(names) for row in rows):
            raise NadaError(f'Not every row of "data" has the {len(names)} cells that "columns" names. Save it again.')
        index = document.get("index")
        columns = [(name, [row[j] for row in rows]) for j, name in enumerate(names)]
    elif parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if not _are_row_labels(index := list(parts[0])):
            return []
        columns = [(name, [part[label] for label in index]) for name, part in document.items()]
    else:
        return []
    if isinstance(index, list) and columns and len(index) == len(columns[0][1]):
        return [("index", index), *columns]
    return columns


def _are_row_labels(keys: Iterable[str]) -> bool:
    return all(map(ROW_LABEL.match, keys))


def _table(columns: list[tuple[Any, list[Any]]], limits: Limits) -> Table:
    limits.check_shape(length := len(columns[0][1]), len(columns))
    cells = Cells(np.arange(length), limits)
    fields = (item for j, (name, values) in enumerate(columns) for item in cells.of_values(title(name, j), values))
    return table_of(fields, cells.rows)
