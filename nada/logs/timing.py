"""Whether a log writes each action beside the observation before it, as most do, or beside the one after it."""

import numpy as np

from nada.logs.episodes import Episodes
from nada.logs.roles import ENDINGS, Roles, having
from nada.logs.table import Table
from nada.transitions import Array

ROWS, COLUMNS = 2_000, 40
ROWS_PER_COLUMN = 10


def late_columns(table: Table, roles: Roles, episodes: Episodes) -> list[str]:
    """The columns that are plainly written one row late. In doubt, none is."""
    if having(roles, "next"):
        return []
    actions, rewards = having(roles, "action"), having(roles, "reward")
    flags = having(roles, *ENDINGS)
    first, last = np.r_[True, episodes.last[:-1]], episodes.last

    def blank(names: list[str], rows: Array) -> bool:
        return bool(names) and all(np.isnan(table[name].values[rows]).all() for name in names)

    if blank(actions, last):
        # The last row holds the final observation alone, so a flag there belongs to the step before it.
        return [*(rewards if blank(rewards, first) else []), *(flags if _ends_on(episodes, last) else [])]
    if blank(actions, first) or _acts_late(table, roles, episodes.linked):
        return [*actions, *rewards, *flags]
    return [*rewards, *flags] if blank(rewards, first) and not blank(rewards, last) else []


def _ends_on(episodes: Episodes, rows: Array) -> bool:
    return episodes.terminated is not None and bool((episodes.terminated[rows] == 1).any())


def _acts_late(table: Table, roles: Roles, linked: Array) -> bool:
    """Whether the next row's action explains some column's change, and this row's action explains no other's.

    A controller that reacts to the change also gives it away. But then a row explains much of its own action, and
    less of the next one, so that is ruled out.
    """
    rows = np.flatnonzero(linked)[:ROWS]
    numbers = [table[name].values for name in having(roles, "measurable") if not roles[name].category][:COLUMNS]
    acted = []
    for name in having(roles, "action"):
        values = table[name].values
        levels = np.unique(values[rows])[1:COLUMNS] if roles[name].category else None
        acted += [values] if levels is None else [np.where(np.isnan(values), np.nan, values == v) for v in levels]
    if not numbers or not acted or len(rows) < ROWS_PER_COLUMN * (len(numbers) + len(acted) + 3):
        return False
    with np.errstate(all="ignore"):
        now, after, this, following = (_scaled(part, at) for part in (numbers, acted) for at in (rows, rows + 1))
        with_this, with_following = _left(after, now, this), _left(after, now, following)
        with_both = _left(after, now, this, following)
        explained = (with_following < 0.5 * with_this) & (with_this > 1e-12)
        contradicted = (with_both < 0.5 * with_following) & (with_following > 1e-12) & ~explained
        free, free_next = _left(this, now), _left(following, now)
        reacting = free.min() < 0.6 and free_next.sum() > 1.2 * free.sum()
    return bool(explained.any() and not contradicted.any() and not reacting)


def _scaled(columns: list[Array], rows: Array) -> Array:
    block = np.array([values[rows] for values in columns]).T
    known = np.maximum((~np.isnan(block)).sum(axis=0), 1)
    block = np.nan_to_num(block - np.nansum(block, axis=0) / known)
    return np.nan_to_num(block / block.std(axis=0), posinf=0, neginf=0)


def _left(responses: Array, *predictors: Array) -> Array:
    """The variance of each response that a linear fit leaves."""
    design = np.hstack(predictors)
    return (responses - design @ np.linalg.lstsq(design, responses)[0]).var(axis=0)
