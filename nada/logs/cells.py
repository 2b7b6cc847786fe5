"""Cells of any type, into numbers and categories. Every format ends here, so all are read by the same rules."""

import re
import unicodedata
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nada.advice import Advice, Remedy
from nada.errors import NadaError
from nada.logs.limits import COLUMNS, NESTING, TOO_DEEP, Limits
from nada.logs.names import usual
from nada.logs.table import Field, distinct, in_order, whole
from nada.logs.vectors import DOUBTFUL, NUMBER, arrow, finite, floats, is_huge, mask, matches, only
from nada.source import Guess
from nada.transitions import Array

GAP = r"(?i)^(?:|[-+]?(?:nan|inf|infinity|∞)|n/?a|n\.a\.|<na>|nat|null|none|missing|[-–—?.]|--+|#[a-z/0]{3,}[!?]?)$"
ARRAY = (
    rf"^(?:(?:np\.)?(?:array|tensor))?[\[(]|^{NUMBER}(?:[\s;|]+{NUMBER}|,\s+{NUMBER})+$|^{NUMBER}(?:,{NUMBER}){{2,}}$"
)
WRAPPING = r",\s*(?:dtype|device|grad_fn|requires_grad)=[^,)]*|,\s*\{[^{}]*\}|[\w.]*\(|[\[\])']"
"""What NumPy, PyTorch and Python print around the elements of an array."""
DECORATED = r"^[^\d\s]{0,3}\s?\d[\d.,' \x{a0}\x{202f}]*[.,]\d+\s?\D{0,6}$"
DATE = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:$|[ T,])|^\d{1,2}:\d\d"
OTHER_DATES = [
    day + time
    for day in ("", "%m/%d/%Y ", "%m/%d/%y ", "%d/%m/%y ", "%d.%m.%y ")
    for time in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")
]
"""The usual formats that pandas does not guess."""
PACKED = "^BCJNG"
"""How an LZ4 frame begins in base 64. RLlib writes its observations so, with a pickle inside."""
MARGIN = 30
"""Text that fills no more than this many first rows of a long table is a remark, as an oscilloscope's settings are."""
FEW = 20
"""Whole numbers with at most this many values may be codes, mixed with words."""


@dataclass(frozen=True)
class Cells:
    """Reads the columns of one table."""

    rows: Array
    limits: Limits
    marks: str = "."
    """The decimal marks in use: a point, a comma, or both."""
    told: bool = False
    """Whether the user named the mark, so that the other one can only stand between thousands."""

    def of_values(self, name: str, values: Any) -> list[Field]:
        """From an Arrow array, a NumPy array or a list of Python objects."""
        if isinstance(values, pa.Array | pa.ChunkedArray):
            return self.of_arrow(name, values)
        if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and is_huge(values):
            values = values.tolist() if values.ndim > 1 else values
        elif isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
            if values.ndim == 1:
                return [Field(name, name, finite(values))]
            flat = values.reshape(len(values), int(np.prod(values.shape[1:])))
            if flat.shape[1] > COLUMNS:
                return [self._too_wide(name)]
            self.limits.check_values(flat.size)
            return [Field(f"{name}[{j}]", name, finite(part)) for j, part in enumerate(flat.T)]
        try:
            array = pa.array(values, from_pandas=True)
            if pa.types.is_date(array.type):  # Arrow would cut the times off all that follow a midnight.
                array = pa.array(
                    [datetime(*v.timetuple()[:3]) if type(v) is date else v for v in values], from_pandas=True
                )
        except (pa.ArrowException, OverflowError, TypeError, ValueError):
            plain = (value.tolist() if hasattr(value, "tolist") else value for value in values)
            array = pa.array([None if value is None else str(value).encode(errors="replace") for value in plain])
        return self.of_arrow(name, array)

    def of_arrow(self, name: str, array: Any) -> list[Field]:
        if _depth(kind := array.type) > NESTING:
            raise NadaError(TOO_DEEP)
        if isinstance(array, pa.ChunkedArray):
            array = (array.cast(pa.large_string()) if pa.types.is_string(kind) else array).combine_chunks()
        if isinstance(array, pa.ExtensionArray):
            return self.of_arrow(name, array.storage)
        if pa.types.is_dictionary(kind):
            labels = array.dictionary
            if str(labels.type).removeprefix("large_").removesuffix("_view") in ("string", "binary"):
                labels = labels.cast(pa.large_binary())
                self.limits.check_bytes(pc.sum(pc.binary_length(labels).take(array.indices)).as_py() or 0)
            return self.of_arrow(name, labels.take(array.indices))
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
            return [_numbers(name, floats(array), array)]
        try:
            text = array.cast(pa.large_string())
        except pa.ArrowException:
            return [self._faulty(name, "holds neither numbers nor text")]
        return self._of_text(name, pc.utf8_trim_whitespace(text))

    def _quick(self, text: Any) -> Array | None:
        """Text that is plain numbers throughout."""
        if self.marks == ",":
            if matches(text, r"\.").any():
                return None
            text = pc.replace_substring(text, ",", ".")
        try:
            floats(text[:8])  # A failing cast is slow, as it writes a message for every cell.
            return floats(text)
        except pa.ArrowInvalid:
            return None

    def _of_text(self, name: str, text: Any) -> list[Field]:
        if (quick := self._quick(text)) is not None:
            return [_numbers(name, quick, text)]
        if matches(text[:8], PACKED).any():
            remedy = "Record again with RLlib's output_compress_columns=[]"
            return [self._faulty(name, "was compressed by RLlib into pickles, which are never loaded", remedy)]
        there = mask(text.is_valid()) & ~matches(text, GAP)
        if len(text) > 10 * MARGIN and there.any() and not there[MARGIN:].any():
            remark = Guess("dropped", f"{name} holds only remarks beside the first rows.", (name,), routine=True)
            return [Field(name, name, np.full(len(text), np.nan), guess=remark)]
        half = there.sum() / 2
        plain, guess = self._pointed(name, _plain(text))
        numeric = matches(plain, f"^{NUMBER}$")
        values = np.full(len(text), np.nan)
        values[numeric] = floats(plain.filter(arrow(numeric)))
        if not (odd := there & ~numeric).any():
            return [replace(_numbers(name, values, only(plain, numeric)), guess=guess)]
        if not (odd & ~matches(plain, DOUBTFUL)).any() and not self.told:
            row = int(odd.argmax())
            cause = f"has {text[row].as_py()!r} in row {self.rows[row]}, whose mark may set off decimals or thousands"
            return [self._faulty(name, cause, "Use one decimal mark throughout", Remedy("decimal"))]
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
            parts = replace(self, marks=".", told=False)._elements(name, lists)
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

    def _pointed(self, name: str, plain: Any) -> tuple[Any, Guess | None]:
        """Numbers with a decimal point and no other mark. The column's own cells decide first, and then the file's.

        A number that may be read in two ways comes back with a comma, and so is no number.
        """
        guess = None
        for mark, other in (".,", ",."):
            marked, grouped = matches(plain, rf"^[-+]?[\d.,]*[{mark}]\d"), matches(plain, _grouped(mark))
            if not grouped.any() or (self.marks == mark and not (grouped & ~matches(plain, DOUBTFUL)).any()):
                continue
            shown = (grouped & ~matches(plain, DOUBTFUL)).any() or (self.told and self.marks == other)
            # Whoever writes 2.000 for two does not write 30 for thirty.
            alone = self.marks == other == "," and (marked == grouped).all()
            if shown or (alone and matches(plain, r"^[-+]?\d{1,3}(?:,\d+)?$").any()):
                plain = _ungrouped(plain, mark)
                text = f"In {name}, {mark!r} was read as a mark between thousands."
                guess = None if self.told else Guess("rescaled", text, (name,), (Remedy("decimal"),), bool(shown))
            elif alone:
                return pc.replace_substring(plain, ".", ","), None
        return (pc.replace_substring(plain, ",", ".") if "," in self.marks else plain), guess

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

    def _faulty(self, name: str, cause: str, remedy: str = "Correct it", *remedies: Remedy) -> Field:
        fault = Advice(f"Column {name!r} {cause}. {remedy}, or ignore the column.", remedies)
        return Field(name, name, np.full(len(self.rows), np.nan), fault=fault)


def _depth(kind: Any) -> int:
    """How deep an Arrow type is nested, up to one more than the limit."""
    level, depth = [kind], 0
    while depth <= NESTING and (level := [outer.field(j).type for outer in level for j in range(outer.num_fields)]):
        depth += 1
    return depth


def _numbers(name: str, values: Array, written: Any) -> Field:
    """Whole numbers that a float cannot tell from their neighbours are codes, unless they are a clock's."""
    if not is_huge(values) or pa.types.is_floating(written.type):
        return Field(name, name, values)
    text = written.cast(pa.large_string())
    timed = usual(name) in ("clock", "maybe clock") or (len(values) > FEW and (np.diff(values) > 0).all())
    if timed or (mask(text.is_valid()) & ~matches(text, r"^-?\d+$")).any():
        return Field(name, name, values)
    return _category(name, text)


def _plain(text: Any) -> Any:
    """Numbers as Python and spreadsheets print them, spelled as Arrow reads them but for points and commas."""
    plain = pc.replace_substring(pc.utf8_lower(text), "−", "-")
    plain = pc.replace_substring_regex(plain, r"^(?:np\.\w+|tensor|array)\(([^,()\[]*)(?:,.*)?\)$", r"\1")
    plain = pc.replace_substring_regex(plain, r"^(?:true|true_|np\.true_|wahr|vrai)$", "1")
    plain = pc.replace_substring_regex(plain, r"^(?:false|false_|np\.false_|falsch|faux)$", "0")
    return _ungrouped(plain, r"'’\x{a0}\x{202f}")


def _grouped(mark: str) -> str:
    """The pattern of a number with this mark between its thousands."""
    return rf"^[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{'.,'.replace(mark, '')}]\d*)?$"


def _ungrouped(text: Any, mark: str) -> Any:
    grouped = pc.match_substring_regex(text, _grouped(mark))
    return pc.if_else(grouped, pc.replace_substring_regex(text, f"[{mark}]", ""), text)


def _category(name: str, text: Any) -> Field:
    """Words such as `none` and `NA` are labels here. Only an empty cell or a printed NaN is a gap."""
    coded = only(text, ~matches(text, "^(?:|nan|NaN|<NA>)$")).dictionary_encode()
    written = [unicodedata.normalize("NFC", label) for label in coded.dictionary.to_pylist()]
    return in_order([Field(name, name, floats(coded.indices), tuple(written))])[0]


def _dates(name: str, text: Any) -> Field:
    """Dates as times, or as labels if no format fits. Day and month go in the order that makes time run most evenly."""
    for kind in (pa.timestamp("ns"), pa.timestamp("ns", "UTC")):
        with suppress(pa.ArrowInvalid):
            text[:8].cast(kind)
            return Field(name, name, floats(text.cast(kind).view(pa.int64())))
    import pandas as pd

    written, readings = text.to_pandas(), []
    with warnings.catch_warnings(action="ignore"):
        ends = written.dropna().iloc[[0, -1]]
        forms = [pd.tseries.api.guess_datetime_format(cell, dayfirst) for cell in ends for dayfirst in (False, True)]
        for form in dict.fromkeys(filter(None, [*forms, "ISO8601", *OTHER_DATES])):
            with suppress(ValueError, re.error):
                pd.to_datetime(ends, format=form, utc=True)
                times = pd.to_datetime(written, format=form, utc=True).dt.as_unit("ns")
                readings.append(floats(pa.array(times).view(pa.int64())))
    if not readings:
        return _category(name, text)
    return Field(name, name, min(readings, key=lambda times: np.nansum(np.abs(np.diff(times)))))
