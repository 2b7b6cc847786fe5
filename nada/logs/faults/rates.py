"""Sensors that are read less often than rows are written."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from nada.advice import Advice, Remedy
from nada.logs.faults import FEW_ROWS
from nada.logs.roles import PROBE, Roles, having, paired
from nada.logs.table import Table, distinct
from nada.transitions import Array
from nada.words import listing

SLOWEST = 100
"""A column that holds each value for longer than this is a setting, and no slow sensor."""


class Slow(NamedTuple):
    """A sensor that is read less often than rows are written."""

    name: str
    period: int | None
    """In rows, or None if it keeps to no beat."""
    beats: Array
    """The rows on which it is read."""


def slow_sensors(table: Table, roles: Roles, linked: Array) -> Iterator[Slow]:
    """Between readings, a logger leaves gaps or holds the last value."""
    runs = np.cumsum(np.r_[True, ~linked[: 5 * PROBE][:-1]])
    for name in having(roles, "measurable") if not paired(roles) else ():
        values, head = table[name].values, table[name].values[: len(runs)]
        sparse = np.isnan(head).mean() > 0.45
        rows = np.flatnonzero(_beats(head, sparse))
        if len(rows) < FEW_ROWS or len(rows) > 0.55 * len(head):
            continue
        waits = np.diff(rows)[np.diff(runs[rows]) == 0]
        period = int(np.bincount(waits, minlength=1).argmax())
        regular = period > 1 and (waits % period == 0).mean() > 0.9
        if sparse and len(waits) and (regular or (waits == 1).mean() < 0.1):
            yield Slow(name, period if regular else None, _beats(values, sparse))
        elif regular and period <= SLOWEST and len(distinct(head)) >= FEW_ROWS:
            yield Slow(name, period, _beats(values, sparse))


def beats_for(slow: Collection[Slow], stride: int) -> Array | None:
    """The rows of the slowest sensor that a stride suits."""
    suited = {sensor.period: sensor.beats for sensor in slow if sensor.period and not stride % sensor.period}
    return suited[max(suited)] if suited else None


def advice(slow: Collection[Slow], stride: int) -> Iterator[Advice]:
    """What to do about the slow sensors that the stride does not suit."""
    beating = [sensor for sensor in slow if sensor.period]
    if len(beating) > 1 and not np.all([sensor.beats for sensor in beating], axis=0).any():
        names = listing((sensor.name for sensor in beating), 4)
        yield Advice(
            f"The sensors {names} are read at different rates or in turn, and never together. Resample the log."
        )
    elif unsuited := [sensor for sensor in slow if sensor.period and stride % sensor.period]:
        each = listing((f"{sensor.name} every {sensor.period} rows" for sensor in unsuited), 4)
        common = int(np.lcm.reduce([sensor.period or 1 for sensor in beating]))
        yield Advice(f"Some sensors are read less often than rows are written: {each}.", (Remedy("period", common),))
    if loose := [sensor.name for sensor in slow if not sensor.period]:
        yield Advice(
            f"{listing(loose, 4)} seldom {'has' if len(loose) == 1 else 'have'} values in two rows running, as when "
            "sensors are logged at different rates. Resample the log to one rate."
        )


def _beats(values: Array, sparse: bool) -> Array:
    return ~np.isnan(values) if sparse else np.r_[False, np.abs(np.diff(values)) > 0]
