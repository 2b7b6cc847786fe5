"""Between Arrow and NumPy. Arrow's own conversions import pandas, which would double the time of a small run."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nada.transitions import Array

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
DOUBTFUL = r"^[-+−]?[1-9]\d{0,2}[.,]\d{3}$"
"""A number whose one mark may set off decimals or thousands."""
INFINITE = 1e300
"""Some loggers write the largest float for infinity. Sums of such numbers overflow."""
EXACT = 2**53
"""Up to here a float holds every whole number."""


def finite(values: Array) -> Array:
    """Floats, with infinities as gaps."""
    values = np.ascontiguousarray(values, dtype=float)
    return np.where(np.abs(values) > INFINITE, np.nan, values) if is_huge(values, INFINITE) else values


def is_huge(values: Array, bound: float = EXACT) -> bool:
    return bool(
        values.size and (np.fmax.reduce(values, None) >= bound or float(np.fmin.reduce(values, None)) <= -bound)
    )


def floats(array: Any) -> Array:
    doubles = array.cast(pa.float64(), safe=False)
    if not len(doubles):
        return np.empty(0)
    doubles = doubles.combine_chunks() if isinstance(doubles, pa.ChunkedArray) else doubles
    values = np.frombuffer(doubles.buffers()[1], float, len(doubles), 8 * doubles.offset)
    return finite(np.where(mask(doubles.is_valid()), values, np.nan) if doubles.null_count else values)


def mask(flags: Any) -> Array:
    return floats(flags) == 1


def arrow(values: Array) -> Any:
    array = pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values.astype(np.int64))])
    return array.cast(pa.bool_()) if values.dtype == bool else array


def only(array: Any, where: Array) -> Any:
    """The array with gaps elsewhere."""
    return pc.if_else(arrow(where), array, pa.nulls(len(array), array.type))


def matches(text: Any, pattern: str) -> Array:
    return mask(pc.match_substring_regex(text, pattern))
