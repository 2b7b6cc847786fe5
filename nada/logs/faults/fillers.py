"""Numbers that stand for a reading that failed."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from nada.advice import Advice, Remedy
from nada.logs.faults import FEW_ROWS
from nada.logs.roles import PROBE, Roles, having
from nada.logs.table import Table, distinct
from nada.source import Guess
from nada.transitions import Array
from nada.words import listing, many

NINES = [sign * (10**digits - less) for sign in (-1, 1) for digits in range(3, 10) for less in (1, 0.1, 0.01)]
FILLERS = np.array(
    [*NINES, -99, -99.9, -99.99, -999.25, -127, -32768, -32767, 32767, 65535, -(2**31), 2**31 - 1, 2**32 - 1]
)
"""What loggers write for a reading that failed: nines, and the ends of the integer types."""
OVERFLOW = 1e19
"""Instruments write 9.9e37, 1e30 or the largest 32-bit float instead."""
APART = 10
"""A filler lies this many times as far from the readings as any of those from its neighbour."""


def without_fillers(table: Table, roles: Roles, spared: Collection[str]) -> Table:
    """Gaps in place of fillers such as -999. A reward is left as it is, since a penalty looks just like one."""
    mended, found = [], {}
    causes = [table[name].values for name in having(roles, "action", "reward")]
    for name in having(roles, "measurable", "next", "action"):
        item, owner = table[name], roles[name].of or name
        quantity = item.labels is None and not roles[owner].category
        if quantity and owner not in spared and (failed := _failures(item.values, causes)) is not None:
            mended.append(replace(item, values=np.where(failed, np.nan, item.values)))
            found[name] = f"{name} ({item.values[failed][0]:g} in {many(int(failed.sum()), 'row')})"
    if not mended:
        return table
    text = f"Values that stand for a failed reading were read as gaps: {listing(found.values(), 4)}."
    guess = Guess("dropped", text, tuple(found), (Remedy("number", mended[0].name),))
    return replace(table.changed(mended), guesses=(*table.guesses, guess))


def penalties(table: Table, roles: Roles) -> Iterator[Advice]:
    """Rewards that look like fillers."""
    for name in having(roles, "reward"):
        if table[name].labels is None and (odd := _fillers(table[name].values)) is not None:
            yield Advice(
                f"{name} is {table[name].values[odd][0]:g} in {many(int(odd.sum()), 'row')}, which was read as a real "
                "value. If it stands for a failed reading, leave those cells empty."
            )


def _failures(values: Array, causes: list[Array]) -> Array | None:
    known = _fillers(values)
    return _dropouts(values, causes) if known is None else known


def _fillers(values: Array) -> Array | None:
    if not _look_like_fillers(np.array([np.fmin.reduce(values), np.fmax.reduce(values)])).any():
        return None
    levels = distinct(values)
    tails = (np.arange(len(levels)) < 3) | (np.arange(len(levels)) >= len(levels) - 3)
    suspect = np.zeros(len(levels), bool)
    suspect[tails] = _look_like_fillers(levels[tails])
    if len(readings := levels[~suspect]) < 2:
        return None
    distance = np.maximum(readings[0] - levels, levels - readings[-1])
    far = suspect & (distance > max(APART * np.diff(readings).max(), np.ptp(readings) / 2))
    return np.isin(values, levels[far]) if far.any() else None


def _look_like_fillers(values: Array) -> Array:
    return (np.abs(values[:, None] - FILLERS) <= 1e-7 * np.abs(FILLERS)).any(axis=1) | (np.abs(values) > OVERFLOW)


def _dropouts(values: Array, causes: list[Array]) -> Array | None:
    """One value of any size, such as a pressure of 0, that interrupts a signal for single rows and lies far from it.

    It is real if it goes with an action or the reward, as a shut valve's flow does.
    """
    head = values[: 5 * PROBE]
    for extreme in (np.fmin.reduce(head), np.fmax.reduce(head)):
        lone = head == extreme
        if not 3 <= lone.sum() < len(head) / 4 or (lone[1:] & lone[:-1]).sum() > lone.sum() / 2:
            continue
        readings = distinct(head[~lone])
        if len(readings) >= FEW_ROWS and np.abs(readings - extreme).min() > 2 * np.ptp(readings):
            others = (cause[: len(head)] for cause in causes if cause is not values)
            if not any(_goes_with(np.roll(lone, -lag), cause) for cause in others for lag in (0, 1)):
                return values == extreme
    return None


def _goes_with(events: Array, values: Array) -> bool:
    """Whether the mean of the values at these events is more than four standard errors from that of all."""
    known = ~np.isnan(values)
    if not (count := (events & known).sum()):
        return False
    scaled = values[known] / (np.abs(values[known]).max() or 1)
    return bool(abs(scaled[events[known]].mean() - scaled.mean()) > 4 * scaled.std() / count**0.5)
