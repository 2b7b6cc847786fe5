"""The reduced table: a log's transitions with only the selected measurables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.csv

from nada.logs.cells import NUMBER
from nada.transitions import Column, Transitions


def reduced_csv(data: Transitions, selected: Sequence[str]) -> bytes:
    """One row for each transition, with its row number in the source. It reads back as a log.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    kept = data.indices(selected)
    reduced = replace(
        data,
        measurables=tuple(_inert_column(data.measurables[j]) for j in kept),
        now=data.now[:, kept],
        after=data.after[:, kept],
        action_columns=tuple(map(_inert_column, data.action_columns)),
        target=_inert_column(data.target),
    )
    frame = reduced.to_frame()
    if "row_number" not in frame:
        frame.insert(0, "row_number", data.rows)
    return csv_of(frame)


def csv_of(columns: Any) -> bytes:
    out = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table(columns), out)
    return bytes(out.getvalue())


def inert(text: str) -> str:
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) and not re.fullmatch(NUMBER, text) else text


def _inert_column(column: Column) -> Column:
    return Column(inert(column.name), column.labels and tuple(map(inert, column.labels)))
