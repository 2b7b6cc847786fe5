"""Which columns hold the next values of others, in a log with one row for each transition."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from nada.logs import names
from nada.logs.names import EARLIER, LATER, MAYBE_LATER, STATE, without
from nada.logs.table import Field, alike
from nada.transitions import Array

PROBE = 500
SHORTHAND = {"sp": "s", "ns": "s", "s_2": "s", "o_2": "o", "obs_2": "obs", "state_2": "state", "n_state": "state"}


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
    if not re.search(names.CHANGE, names.key(item.name)):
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

    def by_stem(words: str, stem: Callable[[Field], str], trusted: bool) -> None:
        marked = {item.name for item in fields if without(words, keys[item.name]) != keys[item.name]}
        earlier = {stem(item): item for item in reversed(unpaired(fields)) if item.name not in marked}
        for item in unpaired(fields):
            if item.name in marked and (partner := earlier.get(without(words, stem(item)))):
                plainly = trusted or re.search(rf"(?:^|_){STATE}(?:_|$)", keys[item.name])
                if plainly or follows(item, partner):
                    pairs[item.name] = earlier.pop(stem(partner)).name

    for item in fields:
        if f"next_{item.name}" in keys and item.name not in pairs:
            pairs[f"next_{item.name}"] = item.name
    for loose in (f"{EARLIER}|t", f"{EARLIER}|t|{STATE}"):
        for words in (LATER, MAYBE_LATER):
            by_stem(words, lambda item, loose=loose: without(loose, keys[item.name]), words == LATER)  # type: ignore[misc]
    for item in unpaired(free):
        if re.search(rf"(?:^|_)(?:{LATER}|{MAYBE_LATER})(?:_|$)", keys[item.name]):
            partner = next(
                (other for other in unpaired(free)[:200] if other is not item and follows(item, other)), None
            )
            if partner and item.name not in pairs.values():
                pairs[item.name] = partner.name
    return pairs or _halves(fields, free, split, keys)


def _halves(
    fields: Sequence[Field], free: Sequence[Field], split: Sequence[int], keys: dict[str, str]
) -> dict[str, str]:
    """Pairs in a log whose state comes twice under other names, as `s, a, r, sp` or `prev_state, action, state`."""
    half = len(free) // 2
    if not half or len(free) % 2:
        return {}
    couples = list(zip(free[half:], free[:half], strict=True))
    around = any(fields.index(free[half - 1]) < position < fields.index(free[half]) for position in split)

    def named(later: Field, earlier: Field) -> bool:
        ahead, now = keys[later.name], keys[earlier.name]
        return bool(
            (re.match(rf"(?:{EARLIER})_{STATE}(?:_|$)", now) and without(EARLIER, now) == ahead)
            or (around and re.match(rf"(?:{LATER})_", ahead))
            or later.origin == f"{earlier.origin}_"
            or (SHORTHAND.get(names.key(later.origin)) == names.key(earlier.origin))
            or re.sub(r"^(?:sp|ns)(?=_)", "s", ahead) == now != ahead
        )

    def chained(later: Field, earlier: Field) -> bool:
        return (around or later.name.startswith(earlier.name)) and follows(later, earlier)

    found = all(named(*couple) for couple in couples) or all(chained(*couple) for couple in couples)
    return {later.name: earlier.name for later, earlier in couples} if found else {}


def _key(item: Field) -> str:
    folded = re.sub(r"(?<![^_])[tk]_(?:plus_)1(?![^_])", "next", names.key(item.name))
    return re.sub(rf"^(next|new|prev)(?={STATE}(?:_|$))", r"\1_", folded)


def _head(item: Field) -> Field:
    return Field(item.name, item.origin, item.values[:PROBE], item.labels)
