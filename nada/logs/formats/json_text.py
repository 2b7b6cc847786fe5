"""Logs in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from nada.errors import NadaError
from nada.logs.formats import arrays
from nada.logs.frame import Frame
from nada.logs.limits import Limits, check_nesting

JSON = re.compile(r"(?:(?:#|//|```).*\n)*+\s*+(?:\[\s*+)?\{")
"""How a text in JSON begins."""
ROW_LABEL = re.compile(r"[-(]?\d")
"""How the keys begin that pandas writes for rows: numbers, dates, or tuples of them."""


def read_json(text: str, limits: Limits) -> Iterator[Frame]:
    """JSON Lines, or one document that is a list of records, an object of arrays or a DataFrame."""
    first, second, *_ = *(line.strip() for _, line in islice(_lines(text), 2)), ""
    if first.endswith("}") and second.startswith("{") and not first.startswith("["):
        return arrays.read_records(((number, _parsed(line, number)) for number, line in _lines(text)), limits)
    check_nesting(document := _parsed(text, 1))
    if isinstance(document, dict):
        if document.get("format") == "nada-result":
            raise NadaError("This is a saved result, not a log. Open it with nada.load.")
        if columns := _frame_columns(document):
            return iter([Frame(columns, len(columns[0][1]))])
        if document and _are_row_labels(document) and all(isinstance(part, dict) for part in document.values()):
            return arrays.read_records(enumerate(({"index": k} | row for k, row in document.items()), 1), limits)
        lists = [part for part in document.values() if isinstance(part, list)]
        nested = [part for part in lists if part and isinstance(part[0], dict)]
        wrapped = len(nested) == 1 and (len(lists) == 1 or not arrays.is_batch(document))
        document = nested[0] if wrapped else [document]
    return arrays.read_records(enumerate(document, 1), limits)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    return ((number, line[0]) for number, line in enumerate(re.finditer(r".*\n?", text), 1) if line[0].strip())


def _parsed(text: str, line: int) -> Any:
    try:
        return json.loads(text)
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
