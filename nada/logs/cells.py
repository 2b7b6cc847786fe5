"""Cells of any type, into numbers and categories. Every format ends here, so all are read by the same rules."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nada.logs.limits import COLUMNS, Limits
from nada.logs.table import Field, distinct, whole
from nada.transitions import Array

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
GAP = r"(?i)^(?:|[-+]?(?:nan|inf|infinity|∞)|n/?a|n\.a\.|<na>|nat|null|none|missing|[-–—?.]|--+|#[a-z/0]{3,}[!?]?)$"
ARRAY = (
    rf"^(?:(?:np\.)?(?:array|tensor))?[\[(]|^{NUMBER}(?:[\s;|]+{NUMBER}|,\s+{NUMBER})+$|^{NUMBER}(?:,{NUMBER}){{2,}}$"
)
WRAPPING = r",\s*(?:dtype|device|grad_fn|requires_grad)=[^,)]*|,\s*\{[^{}]*\}|[\w.]*\(|[\[\])']"
"""What NumPy, PyTorch and Python print around the elements of an array."""
DECORATED = r"^[^\d\s]{0,3}\s?\d[\d.,' \x{a0}\x{202f}]*[.,]\d+\s?\D{0,6}$"
DATE = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:$|[ T,])|^\d{1,2}:\d\d"
INFINITE = 1e300
"""Some loggers write the largest float for infinity. Sums of such numbers overflow."""
FEW = 20
"""Whole numbers with at most this many values may be codes, mixed with words."""


@dataclass(frozen=True)
class Cells:
    """Reads the columns of one table."""

    rows: Array
    limits: Limits
    marks: str = "."
    """The decimal marks in use: a point, a comma, or both."""

    def of_values(self, name: str, values: Sequence[Any] | Array) -> list[Field]:
        """From a NumPy array or a list of Python objects."""
        if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
            if values.ndim == 1:
                return [Field(name, name, finite(values))]
            flat = values.reshape(len(values), int(np.prod(values.shape[1:])))
            if flat.shape[1] > COLUMNS:
                return [self._too_wide(name)]
            self.limits.check_values(flat.size)
            return [Field(f"{name}[{j}]", name, finite(part)) for j, part in enumerate(flat.T)]
        try:
            array = pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError, TypeError, ValueError):
            plain = (value.tolist() if hasattr(value, "tolist") else value for value in values)
            array = pa.array([None if value is None else str(value).encode(errors="replace") for value in plain])
        return self.of_arrow(name, array)

    def of_arrow(self, name: str, array: Any) -> list[Field]:
        kind = array.type
        if isinstance(array, pa.ChunkedArray):
            array = (array.cast(pa.large_string()) if pa.types.is_string(kind) else array).combine_chunks()
        if isinstance(array, pa.ExtensionArray):
            return self.of_arrow(name, array.storage)
        if pa.types.is_dictionary(kind):
            if pa.types.is_string(kind.value_type) or pa.types.is_binary(kind.value_type):
                self.limits.check_bytes(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
            return self.of_arrow(name, array.dictionary_decode())
        if pa.types.is_struct(kind):
            parts = zip(kind, array.flatten(), strict=True)
            return [item for key, part in parts for item in self.of_arrow(f"{name}.{key.name}", part)]
        if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray) and not pa.types.is_map(kind):
            return self._elements(name, array)
        if pa.types.is_temporal(kind):
            ticks = array.view(pa.int64() if kind.bit_width == 64 else pa.int32())
            return [Field(name, name, floats(ticks), dated=True)]
        numeric = (
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_boolean,
            pa.types.is_decimal,
            pa.types.is_null,
        )
        if any(test(kind) for test in numeric):
            return [Field(name, name, floats(array))]
        try:
            text = array.cast(pa.large_string())
        except pa.ArrowException:
            return [self._faulty(name, "holds neither numbers nor text")]
        return self._of_text(name, pc.utf8_trim_whitespace(text))

    def numbers(self, text: Any) -> Array | None:
        """The quick way, for text that is plain numbers throughout."""
        try:
            # A failing cast is slow, as it writes a message for every cell. So try a few first.
            floats(self._pointed(text[:8]))
            return floats(self._pointed(text))
        except pa.ArrowInvalid:
            return None

    def _pointed(self, text: Any) -> Any:
        if "." not in self.marks:
            text = _ungrouped(text, ".")
        return pc.replace_substring(text, ",", ".") if "," in self.marks else text

    def _of_text(self, name: str, text: Any) -> list[Field]:
        if (quick := self.numbers(text)) is not None:
            return [Field(name, name, quick)]
        there = mask(text.is_valid()) & ~matches(text, GAP)
        half = there.sum() / 2
        plain = self._plain_numbers(text)
        numeric = matches(plain, f"^{NUMBER}$")
        values = np.full(len(text), np.nan)
        values[numeric] = floats(plain.filter(arrow(numeric)))
        if not (odd := there & ~numeric).any():
            return [Field(name, name, values)]
        if matches(text, r"^\{.*\}$").sum() > half and (keys := self._keyed(name, only(text, there))):
            return keys
        # "3,4" may be a decimal or a pair. Only a state is taken for a pair.
        pairs = bool(re.search(r"(?i)state|obs", name)) and not (odd & ~matches(text, r"^-?\d\d?,-?\d\d?$")).any()
        # (0.5) is an accountant's negative number, and no tuple.
        if (
            pairs
            or (matches(text, ARRAY) & ~matches(text, rf"^\({NUMBER}\)$")).sum() > half
            or not (odd & ~matches(text, r"^(?:array|tensor)?\(?\[")).any()
        ):
            bare = pc.replace_substring_regex(pc.replace_substring_regex(text, WRAPPING, " "), "[,;|]", " ")
            lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(only(bare, there)))
            if matches(text, r"\s\.\.\.[\s,]").any():
                return [self._faulty(name, "holds arrays that were cut short with '...' when they were printed")]
            parts = replace(self, marks=".")._elements(name, lists)
            if not parts[0].fault or matches(text, r"\d\.\d").any():
                return parts
        elif matches(text, DATE).sum() > half:
            return [replace(_dates(name, only(text, there)), dated=True)]
        elif numeric.sum() > half or matches(text, DECORATED).sum() > half or not whole(values):
            repeated = pc.count_distinct(text.filter(arrow(odd))).as_py() < odd.sum()
            few = len(distinct(values)) <= FEW and whole(values) and pc.count_distinct(text).as_py() <= 2 * FEW
            if not (repeated and few):
                row = int(odd.argmax())
                remedy = "Write plain numbers such as -1234.5 and leave gaps empty"
                return [self._faulty(name, f"has {text[row].as_py()[:40]!r} in row {self.rows[row]}", remedy)]
        return [_category(name, text)]

    def _keyed(self, name: str, text: Any) -> list[Field]:
        """One column for each key of a printed dict that holds no other dict."""
        first = text.drop_null()[0].as_py()
        keys = dict.fromkeys(re.findall(r"""[{,]\s*['"](\w+)['"]:""", first)) if first.count("{") == 1 else {}
        self.limits.check_shape(len(text), len(keys))
        value = r"""['"]?(?P<value>[\w.]*\([^()]*\)|\[[^\[\]]*\]|[^,}'"]*)"""
        found = ((key, pc.extract_regex(text, rf"""['"]{key}['"]:\s*{value}""").flatten()[0]) for key in keys)
        return [item for key, part in found for item in self.of_arrow(f"{name}.{key}", part)]

    def _plain_numbers(self, text: Any) -> Any:
        """Numbers as Python and spreadsheets print them, spelled the one way that Arrow reads."""
        plain = pc.replace_substring(pc.utf8_lower(text), "−", "-")
        plain = pc.replace_substring_regex(plain, r"^(?:np\.\w+|tensor|array)\(([^,()\[]*)(?:,.*)?\)$", r"\1")
        plain = pc.replace_substring_regex(plain, r"^(?:true|true_|np\.true_|wahr|vrai)$", "1")
        plain = pc.replace_substring_regex(plain, r"^(?:false|false_|np\.false_|falsch|faux)$", "0")
        plain = self._pointed(_ungrouped(plain, r"'’\x{a0}\x{202f}"))
        return _ungrouped(plain, ",") if matches(plain, r",\d{3}\.\d+$").any() else plain

    def _elements(self, name: str, lists: Any) -> list[Field]:
        """One column for each element of an array, in row-major order if it is nested."""
        lengths = np.nan_to_num(floats(pc.list_value_length(lists))).astype(int)
        width = int(lengths.max(initial=0))
        if width > COLUMNS:
            return [self._too_wide(name)]
        if len(uneven := np.flatnonzero((lengths > 0) & (lengths != lengths[(lengths > 0).argmax()]))) if width else 0:
            return [self._faulty(name, f"has an array of another length in row {self.rows[uneven[0]]}")]
        self.limits.check_values(width * len(lists))
        flat, first = lists.flatten(), np.cumsum(lengths) - lengths
        parts = []
        for j in range(width):
            parts += self.of_arrow(f"{name}[{j}]", flat.take(only(arrow(first + j), lengths > 0)))
            self.limits.check_shape(len(lists), len(parts))
        parts = [replace(item, name=f"{name}[{j}]", origin=name) for j, item in enumerate(parts)]
        return parts or [Field(name, name, np.full(len(lists), np.nan))]

    def _too_wide(self, name: str) -> Field:
        return self._faulty(name, f"has more than {COLUMNS:,} elements, which is the limit", "Log features, not images")

    def _faulty(self, name: str, cause: str, remedy: str = "Correct it") -> Field:
        fault = f"Column {name!r} {cause}. {remedy}, or ignore the column."
        return Field(name, name, np.full(len(self.rows), np.nan), fault=fault)


def _ungrouped(text: Any, mark: str) -> Any:
    """Numbers without this mark between their thousands."""
    grouped = pc.match_substring_regex(text, rf"^[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[.,]\d*)?$")
    return pc.if_else(grouped, pc.replace_substring_regex(text, f"[{mark}]", ""), text)


def _category(name: str, text: Any) -> Field:
    """Words such as `none` and `NA` are labels here. Only an empty cell or a printed NaN is a gap."""
    coded = only(text, ~matches(text, "^(?:|nan|NaN|<NA>)$")).dictionary_encode()
    written = [unicodedata.normalize("NFC", label) for label in coded.dictionary.to_pylist()]
    return Field(name, name, floats(coded.indices), tuple(written)).relabelled(written)


def _dates(name: str, text: Any) -> Field:
    """ISO dates as times. Others, such as 01/02/2024, have no certain order and stay labels."""
    try:
        text[:8].cast(pa.timestamp("ns"))
        return Field(name, name, floats(text.cast(pa.timestamp("ns")).view(pa.int64())))
    except pa.ArrowInvalid:
        return _category(name, text)


def finite(values: Array) -> Array:
    """Floats, with infinities as gaps."""
    values = np.ascontiguousarray(values, dtype=float)
    huge = np.abs(values) > INFINITE
    return np.where(huge, np.nan, values) if huge.any() else values


# Arrow's own conversions to and from NumPy import pandas, which would double the time of a small run.
def floats(array: Any) -> Array:
    doubles = array.cast(pa.float64(), safe=False)
    if not len(doubles):
        return np.empty(0)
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
