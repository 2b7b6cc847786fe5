"""What one column's name and values suggest about its role."""

import re
from collections.abc import Sequence

import numpy as np

from nada.logs import names
from nada.logs.names import fold
from nada.logs.roles import FLAGS, MEASURABLE, NO, PROBE, YES, Role
from nada.logs.table import Field, distinct, whole
from nada.transitions import Array

FEW_ACTIONS, ACTION_CODES = 12, 64
ASIDE = {
    "policy": Role("ignored", "an output of the policy", doubt="report"),
    "maybe policy": Role("ignored", "an output of the policy", doubt="admit"),
    "summary": Role("ignored", "bookkeeping", doubt="report"),
    "maybe summary": Role("ignored", "bookkeeping", doubt="admit"),
    "fraction": Role("ignored", "a fraction of a second"),
    "image": Role("ignored", "an image"),
}
"""The kinds of name that take a column out of the candidates."""
WANDERING = Role("clock", "named like a clock", doubt="admit")
"""It falls too often for a clock, unless the rows are out of order."""


def ticks(values: Array, tolerance: float = 0.25, share: float = 0.6) -> bool:
    """Whether values mostly rise by the same amount."""
    steps = np.diff(values[:PROBE])
    steps = steps[~np.isnan(steps)]
    if len(steps) < 2 or (usual := np.sort(steps)[len(steps) // 2]) <= 0:
        return False
    return bool((np.abs(steps - usual) <= tolerance * usual).mean() >= share)


def by_name(item: Field) -> Role | None:
    kind = names.usual(item.name) or names.usual(item.origin)
    if kind in ASIDE:
        return ASIDE[kind]
    if item.dated:
        return Role("clock")
    if kind in FLAGS:
        words = {label.casefold() for label in item.labels or ()}
        binary = words <= YES | NO if words else np.isin(distinct(item.values), (0, 1)).all()
        return Role(kind) if binary else None
    if kind in ("episode", "run"):
        return _identifier(item, kind)
    if kind in ("clock", "maybe clock"):
        # `T` may be a temperature and `row` a place on a grid.
        doubtful = kind == "maybe clock" or fold(item.name) in ("row", "sample", "frame", "index", "idx")
        counts = item.labels is None and (ticks(item.values) or ticks(np.sort(item.values), 0.01, 0.9))
        counts = counts or (len(item.values) > 20 and bool((np.diff(item.values) > 0).all()))
        shuffled = item.name in ("t", "ts") and whole(item.values) and np.fmin.reduce(item.values) in (0, 1)
        if doubtful and counts and item.name not in ("t", "ts", "index"):
            return _rising(item, "counts up")
        if (
            not doubtful
            and item.labels is None
            and (np.diff(item.values[:PROBE]) < 0).sum() > 0.3 * min(len(item.values), PROBE)
        ):
            return WANDERING
        return Role("clock") if not doubtful or counts or shuffled else None
    if kind in ("action", "reward"):
        return Role(kind)
    return Role(kind.removeprefix("maybe ").removesuffix(" part"), kind) if kind else None


def _rising(item: Field, why: str) -> Role:
    """Only a clock rises by the very same amount each time. A dose or a temperature may merely look like one."""
    return Role("clock", why, doubt="report" if ticks(item.values, 1e-3, 0.9) else "admit")


def _identifier(item: Field, kind: str) -> Role | None:
    if item.labels is None and not whole(item.values):
        return Role("clock") if ticks(item.values) else None
    if kind == "run" and ticks(item.values, 0, 0.9):
        return Role("clock")
    if kind == "run" and len(distinct(item.values)) > max(0.9 * len(item.values), 10):
        return Role("ignored", "an id")
    # `agent` or `game` may as well be a place or a mode. An id does not come and go at random.
    doubtful = fold(item.name) in ("agent", "env", "game", "match", "run", "sequence", "seq")
    return Role("episode") if not doubtful or _never_returns(item.values) else None


def _never_returns(values: Array) -> bool:
    return bool((np.abs(np.diff(values)) > 0).sum() < len(distinct(values)))


def by_values(item: Field) -> Role:
    values, size = item.values, len(item.values)
    if item.fault:
        return MEASURABLE
    if np.isnan(values[:PROBE]).all() and np.isnan(values).all():
        return Role("ignored", "empty")
    if item.labels is not None and len(item.labels) > max(0.9 * (~np.isnan(values)).sum(), 10):
        return Role("ignored", "text that does not repeat")
    if re.search(r"(?:^|_)(?:id|uuid|guid)$", fold(item.name)) and whole(values):
        if len(distinct(values)) > max(0.9 * size, 10):
            return Role("ignored", "an id")
        if len(distinct(values)) > 2 and _never_returns(values):
            return Role("episode")
    if item.labels is None and size >= 20:
        if ticks(values, 0.05, 0.9) and (np.diff(values) > 0).all():
            return _rising(item, "rises steadily")
        if whole(values[:PROBE]) and np.ptp(values) == size - 1 and len(distinct(values)) == size:
            return Role("clock", "numbers the rows", doubt="report")
    return MEASURABLE


def counts_steps(values: Array, episode: Array) -> bool:
    if not ticks(values, 1e-6):
        return False
    within = np.diff(episode) == 0
    steps, firsts = np.diff(values)[within], values[np.r_[True, ~within]]
    return bool(len(steps) and np.allclose(steps, steps[0]) and np.ptp(firsts) == 0)


def restates(values: Array, action: Array) -> bool:
    """Whether a column that varies is a function of a discrete action, or a multiple of a continuous one.

    One that drifts from row to row is spared, since it may be the reading that a proportional controller acts on.
    """
    for rows in (slice(200), slice(None)):
        known = ~np.isnan(values[rows] + action[rows])
        x, a = values[rows][known], action[rows][known]
        if len(x) < 30 or x.min() == x.max():
            continue
        levels, first, codes = np.unique(a, return_index=True, return_inverse=True)
        if len(levels) <= min(ACTION_CODES, len(x) / 5):
            copied = (x == x[first][codes]).all()
        else:
            with np.errstate(all="ignore"):
                drifts = abs(np.corrcoef(x[1:], x[:-1])[0, 1]) > 0.3 and np.mean(x[1:] != x[:-1]) > 0.5
                copied = abs(np.corrcoef(x, a)[0, 1]) > 1 - 1e-9 and (not drifts or np.array_equal(x, a))
        if not copied or rows.stop is None:
            return bool(copied)
    return False


def few_actions(values: Array) -> bool:
    if len(distinct(values[:PROBE])) > ACTION_CODES or not len(levels := distinct(values)):
        return False
    numbered = whole(levels) and levels[0] >= 0 and levels[-1] < ACTION_CODES
    return numbered or len(levels) <= min(FEW_ACTIONS, len(values) / 5)


def is_code(item: Field, measurables: Sequence[str]) -> bool:
    """Whether whole numbers stand for states. `s` and `obs_0` do so only if they are the whole observation."""
    name = fold(item.name)
    alone = len(measurables) == 1 or not (len(name.split("_")[0]) == 1 or name.endswith("_0"))
    return alone and bool(re.fullmatch(names.CODE, name)) and whole(item.values)
