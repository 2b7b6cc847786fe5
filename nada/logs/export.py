"""The reduced table: a log's transitions with only the selected measurables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nada.logs.log import Log
from nada.logs.vectors import NUMBER
from nada.transitions import written

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": ",", ".dat": ",", "": ","}
"""The text formats, by the ending of a file's name."""
FORMULA = r"^[-=+@]"


def reduced_table(log: Log, selected: Sequence[str]) -> Any:
    """An Arrow table with one row for each transition, which reads back as a log.

    Each row says where it is in the source: its row number, its file if there are several, and the log's own ids.
    `episode` counts from 0 only where the log has no id of that name.
    """
    data = log.transitions
    kept = data.indices(selected)
    measurables = tuple(data.measurables[j] for j in kept)
    frame = replace(data, measurables=measurables, now=data.now[:, kept], after=data.after[:, kept]).to_frame()
    ids = {item.name: written(item.column, item.values) for item in log.ids}
    own = {name: frame[name] for name in frame if name not in ids}
    return pa.table({"row_number": data.rows, "episode": frame["episode"]} | ids | own)


def csv_of(table: Any, separator: str = ",") -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    table, out = pa.table(table), pa.BufferOutputStream()
    names = _inert(pa.array(table.column_names)).to_pylist()
    columns = [_inert(column.cast(pa.string())) if pa.types.is_dictionary(column.type) else column for column in table]
    pyarrow.csv.write_csv(pa.table(columns, names), out, pyarrow.csv.WriteOptions(delimiter=separator))
    return bytes(out.getvalue())


def is_reduced(text: str) -> bool:
    """Whether a text begins as `csv_of` writes a reduced table."""
    return bool(re.match(r'"row_number"[,\t]"episode"[,\t].*"next_', text))


def _inert(text: Any) -> Any:
    return pc.if_else(
        pc.match_substring_regex(text, f"^{NUMBER}$"), text, pc.replace_substring_regex(text, FORMULA, r"'\0")
    )
