"""Which columns hold the next values of others, in a log with one row for each transition."""

import math
import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from nada.logs import names
from nada.logs.names import EARLIER, LATER, MAYBE_LATER, STATE, without
from nada.logs.table import Field, alike
from nada.transitions import Array

PROBE = 500
SHORTHAND = re.compile(rf"n_?({STATE})(_?\d+|\[.*)?|({STATE})(?:p(_?\d+)|[p2_](\[.*)?)", re.I)
"""Such as `sp`, `s_`, `obs2[0]` and `ns1`. Its groups spell the measurable's name."""
SEARCHED = 200


def agree(first: Array, second: Array) -> Array:
    """Where two columns are equal as far as printing them keeps. A gap agrees with anything."""
    same = first == second
    rest = np.flatnonzero(~same)
    if len(rest):
        a, b = first[rest], second[rest]
        spread = np.nan_to_num(np.fmax.reduce(first[:PROBE]) - np.fmin.reduce(first[:PROBE]))
        # Whole numbers are printed exactly, however large they are.
        exact = (a == np.floor(a)) & (b == np.floor(b))
        same[rest] = ~(np.abs(a - b) > np.where(exact, 0, np.minimum(1e-6 * (np.abs(a) + spread), 1e-3 * spread)))
    return same


def follows(later: Field, earlier: Field) -> bool:
    """Whether one column mostly holds what the other holds a row later, in the rows where that changes."""
    if (later.labels is None) != (earlier.labels is None):
        return False
    ahead, now = (item.values for item in alike([_head(later), _head(earlier)]))
    moved = np.abs(np.diff(now)) > 0
    moved &= ~np.isnan(ahead[:-1])
    return bool(moved.sum() >= 5 and agree(ahead[:-1], now[1:])[moved].mean() > 0.75)


def is_change(item: Field, pairs: Sequence[tuple[Field, Field]]) -> bool:
    """Whether a column is some measurable's next value less its present one, which gives the future away."""
    if not _has(names.CHANGE, names.key(item.name)):
        return False
    change = item.values[:PROBE]
    return any(np.allclose(b.values[:PROBE] - a.values[:PROBE], change, 1e-3, 1e-6, True) for b, a in pairs)


def pair(fields: Sequence[Field], free: Sequence[Field], split: Sequence[int]) -> dict[str, str]:
    """Each next-value column with its measurable.

    Names decide where they can. Values alone do not, since a delay line also has columns that follow one another.
    `free` are the fields with no other role, and `split` the positions of the action and the reward.
    """
    keys = {item.name: _key(item) for item in fields}
    pairs: dict[str, str] = {}

    def unpaired(among: Sequence[Field]) -> list[Field]:
        used = {*pairs, *pairs.values()}
        return [item for item in among if item.name not in used]

    for name in keys:
        if f"next_{name}" in keys and name not in pairs:
            pairs[f"next_{name}"] = name
    for loose, words in product((f"{EARLIER}|t", f"{EARLIER}|t|{STATE}"), (LATER, MAYBE_LATER)):
        marked = [item for item in unpaired(fields) if _has(words, keys[item.name])]
        plain = (item for item in reversed(unpaired(fields)) if not _has(words, keys[item.name]))
        stems = {without(loose, keys[item.name]): item for item in plain} if marked else {}
        for item in marked:
            stem = without(f"{loose}|{words}", keys[item.name])
            if stem in stems and (words == LATER or _has(STATE, keys[item.name]) or follows(item, stems[stem])):
                pairs[item.name] = stems.pop(stem).name
    for item in unpaired(free)[:SEARCHED]:
        if _has(f"{LATER}|{MAYBE_LATER}", keys[item.name]) and item.name not in pairs.values():
            others = (other for other in unpaired(free)[:SEARCHED] if other is not item and follows(item, other))
            if partner := next(others, None):
                pairs[item.name] = partner.name
    return pairs or _by_shorthand(free, keys) or _by_blocks(fields, free, split)


def _by_shorthand(free: Sequence[Field], keys: dict[str, str]) -> dict[str, str]:
    """As in `s, a, r, sp` or `prev_state, action, state`."""
    pairs, named = {}, {folded: name for name, folded in keys.items()}
    for item in free:
        folded = keys[item.name]
        if re.match(rf"(?:{EARLIER})_{STATE}(?:_|$)", folded) and without(EARLIER, folded) in named:
            pairs[named[without(EARLIER, folded)]] = item.name
        elif found := SHORTHAND.fullmatch(item.name):
            numbered = item.name.endswith("2") and item.name[:-1] + "1" in keys and not found[2] and not found[4]
            if (earlier := "".join(filter(None, found.groups()))) in keys and not numbered:
                pairs[item.name] = earlier
    return pairs if not pairs.keys() & set(pairs.values()) else {}


def _by_blocks(fields: Sequence[Field], free: Sequence[Field], split: Sequence[int]) -> dict[str, str]:
    """A block of columns that repeats most of the others a row ahead, under names that say nothing of it."""
    third = max(math.ceil(len(free) / 3), 1)
    starts = ((i, j) for i in range(min(len(free), 3)) for j in range(i + third, len(free) - third + 1))
    first, second = next(((i, j) for i, j in starts if follows(free[j], free[i])), (0, 0))
    couples = [(b, a) for b, a in zip(free[second:], free[first:second], strict=False) if follows(b, a) or _still(b, a)]
    if not couples or len(couples) < third:
        return {}
    around = any(fields.index(couples[-1][1]) < position < fields.index(couples[0][0]) for position in split)
    arrays = all(later.name != later.origin != earlier.origin for later, earlier in couples)
    derived = all(
        later.name.startswith(earlier.name) or later.name.endswith(earlier.name) for later, earlier in couples
    )
    lagged = _has(f"{EARLIER}|lag", names.key(couples[0][1].name))
    return (
        {later.name: earlier.name for later, earlier in couples}
        if around or ((arrays or derived) and not lagged)
        else {}
    )


def _still(later: Field, earlier: Field) -> bool:
    """Whether two columns hardly change, and agree."""
    return bool(agree(later.values[:PROBE], earlier.values[:PROBE]).mean() > 0.98)


def _has(words: str, folded: str) -> bool:
    return bool(re.search(rf"(?:^|_)(?:{words})(?:_|$)", folded))


def _key(item: Field) -> str:
    folded = re.sub(r"(?<![^_])[tk]_(?:plus_)1(?![^_])", "next", names.key(item.name))
    return re.sub(rf"^(next|new|prev)(?={STATE}(?:_|$))", r"\1_", folded)


def _head(item: Field) -> Field:
    return Field(item.name, item.origin, item.values[:PROBE], item.labels)
