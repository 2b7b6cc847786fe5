"""The faults that real logs have. Each is named, and mended where there is only one way to."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nada.advice import Advice, Remedy
from nada.errors import NadaError
from nada.logs.episodes import Episodes
from nada.logs.names import key
from nada.logs.roles import FLAGS, PROBE, Roles, having, paired
from nada.logs.table import Field, Table, alike, distinct, whole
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
FEW_ROWS = 20
"""Fewer rows than this may look like a fault by chance."""
SHORTEST_COPY = 5
SLOWEST = 100
"""A column that holds each value for longer than this is a setting, and no slow sensor."""
KINDS = r"(?:tag|variable|signal|sensor|channel|metric|parameter|measurement|field|topic|key|kind|name)(?:_name|_id)?"
"""What long tables call the column that says what each row measures."""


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


def _failures(values: Array, causes: list[Array]) -> Array | None:
    known = _fillers(values)
    return _dropouts(values, causes) if known is None else known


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


def refuse_long(table: Table, roles: Roles) -> None:
    """A long table has one column of values, and another that says what each is a value of."""
    if len(table) < FEW_ROWS or having(roles, "next", *FLAGS):
        return
    numbers = [name for name in having(roles, "measurable") if table[name].labels is None]
    called = [name for name in numbers if re.fullmatch("values?|val|reading", key(name))]
    alone = len(numbers) == 1 and not having(roles, "reward") and not whole(table[numbers[0]].values)
    for name in (name for name in having(roles, "measurable") if roles[name].why != "as asked"):
        named = called and re.fullmatch(KINDS, key(name)) and 1 < len(distinct(table[name].values)) <= len(table) / 5
        if (named and not having(roles, "reward")) or (alone and _shares_times(table, roles, name)):
            raise NadaError(
                f"This is a long table: {name!r} says what each {(called or numbers)[0]!r} measures. "
                "Pivot it, so that each of those has a column.",
                Remedy("episode", name),
                Remedy("state", name),
            )


def refuse_unmoved(table: Table, roles: Roles) -> None:
    """Next values that equal the present ones, as when a loop stores one array twice and then changes it in place."""
    pairs = {later: alike([table[later], table[earlier]]) for earlier, later in paired(roles).items()}
    steps = {name: np.abs(np.diff(now.values[:PROBE])) > 0 for name, (_, now) in pairs.items()}
    varying = [name for name in pairs if steps[name].sum() >= FEW_ROWS]
    unmoved = [name for name in varying if _equal(*pairs[name])]
    # A goal that is fixed within episodes rightly equals its next value, and changes only where the others break off.
    if others := [pairs[name] for name in varying if name not in unmoved]:
        chained = np.all([later.values[:PROBE][:-1] == now.values[:PROBE][1:] for later, now in others], axis=0)
        unmoved = [name for name in unmoved if chained.sum() >= FEW_ROWS and steps[name][chained].mean() > 0.5]
    if unmoved:
        raise NadaError(
            f"In every row, {listing(unmoved, 4)} {'equals' if len(unmoved) == 1 else 'equal'} the present value, "
            "which yet changes from row to row. The logger may have stored one array twice, without a copy. "
            "Record again, or ignore the next values so that the following row is used."
        )


def _equal(first: Field, second: Field) -> bool:
    return not any((np.abs(first.values[rows] - second.values[rows]) > 0).any() for rows in (slice(PROBE), slice(None)))


def without_repeats(table: Table, roles: Roles) -> Table:
    """Without rows that were logged twice: the same in every column, on a clock that otherwise never stands still."""
    clocks = [table[name].values for name in having(roles, "clock") if table[name].labels is None]
    if len(table) < FEW_ROWS or not any((stands := np.diff(clock) == 0).any() for clock in clocks):
        return table
    repeated = stands & ~table.starts[1:]
    for item in (item for item in table.fields if roles[item.name].kind not in ("clock", "ignored")):
        repeated &= ~(np.abs(np.diff(item.values)) > 0)
    if (repeated != (stands & ~table.starts[1:])).any() or not repeated.any():
        return table
    kept = np.flatnonzero(np.r_[True, ~repeated])
    bounds = np.searchsorted(kept, np.cumsum([0, *(length for _, length in table.files)]))
    files = tuple((name, int(length)) for (name, _), length in zip(table.files, np.diff(bounds), strict=True))
    guess = Guess("dropped", f"Copies of the row above were left out in {many(int(repeated.sum()), 'place')}.")
    return replace(table.take(kept), starts=table.starts[kept], files=files, guesses=(*table.guesses, guess))


def with_period(table: Table, roles: Roles) -> Table:
    """One run that was stored again and again, with nothing to mark its ends, gets a start at each copy."""
    columns = [table[name].values for name in having(roles, "measurable", "action", "reward")]
    for signal in [values for values in columns[:FEW_ROWS] if len(values) > FEW_ROWS and _is_fine(values[:FEW_ROWS])][
        :1
    ]:
        for period in np.flatnonzero(signal[FEW_ROWS:] == signal[FEW_ROWS - 1])[:1] + 1:
            repeats = (np.array_equal(v[period:], v[:-period], equal_nan=True) for v in columns)
            if FEW_ROWS <= period <= len(table) / 2 and all(repeats):
                return replace(table, starts=table.starts | (np.arange(len(table)) % period == 0))
    return table


def _is_fine(values: Array) -> bool:
    """Whether values are many and have too many digits to come again by chance."""
    levels = distinct(values)
    return (
        len(levels) >= SHORTEST_COPY
        and (len(levels) >= FEW_ROWS or not whole((100 * levels).round(6)))
        and not whole(levels)
    )


def without_copies(table: Table, roles: Roles, episodes: Episodes) -> Episodes:
    """Without episodes that repeat an earlier one, value for value.

    Where every value is a whole number or a label, equal episodes may come about by themselves, and their number is
    evidence. Then they are only pointed out.
    """
    columns = [table[name].values for name in having(roles, "measurable", "action", "reward")]
    firsts = np.flatnonzero(np.r_[True, episodes.last[:-1]])
    spans = {(int(a), int(b)) for a, b in zip(firsts, [*firsts[1:], len(table)], strict=True) if b - a >= SHORTEST_COPY}
    seen: dict[bytes, list[slice]] = {}
    copied, count = np.zeros(len(table), bool), 0
    for span in (slice(*span) for span in sorted(spans)):
        # A few cells sort the episodes, so that only likely copies are compared in full.
        rivals = seen.setdefault(b"".join(values[span][::7].tobytes() for values in columns[:3] + columns[-3:]), [])
        if any(all(np.array_equal(v[span], v[other], equal_nan=True) for v in columns) for other in rivals[-3:]):
            copied[span], count = True, count + 1
        else:
            rivals.append(span)
    # A few short episodes from one start may well be equal.
    telling = copied.mean() >= 0.5 or copied.sum() >= FEW_ROWS * count > 0
    text = f"{count:,} of the {len(firsts):,} episodes repeat an earlier one, value for value"
    if telling and any(_is_fine(values[copied]) for values in columns):
        guess = Guess("dropped", f"{text}. The copies were left out.")
        return replace(episodes, filler=episodes.filler | copied, guesses=(*episodes.guesses, guess))
    if copied.mean() >= 0.5 and copied.sum() >= FEW_ROWS * count:
        guess = Guess("interpreted", f"{text}. They were kept, but if they are copies they overstate the evidence.")
        return replace(episodes, guesses=(*episodes.guesses, guess))
    return episodes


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


def _beats(values: Array, sparse: bool) -> Array:
    return ~np.isnan(values) if sparse else np.r_[False, np.abs(np.diff(values)) > 0]


def rates(slow: Collection[Slow], stride: int) -> Iterator[Advice]:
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


def penalties(table: Table, roles: Roles) -> Iterator[Advice]:
    for name in having(roles, "reward"):
        if table[name].labels is None and (odd := _fillers(table[name].values)) is not None:
            yield Advice(
                f"{name} is {table[name].values[odd][0]:g} in {many(int(odd.sum()), 'row')}, which was read as a real "
                "value. If it stands for a failed reading, leave those cells empty."
            )


def interleaving(table: Table, roles: Roles) -> Iterator[Advice]:
    """Several machines in one table. The players of one game look the same, so the rows are read as they stand."""
    for name in having(roles, "measurable"):
        if table[name].labels and _shares_times(table, roles, name) and (np.diff(table[name].values) != 0).mean() > 0.5:
            yield Advice(f"Each time comes once for each value of {name}.", (Remedy("episode", name),))


def _shares_times(table: Table, roles: Roles, name: str) -> bool:
    """Whether each time comes once for each value of a category, in a log with no episode ids."""
    kinds = table[name].values
    if having(roles, "episode") or not 1 < (count := len(table[name].labels or ())) <= len(table) / 5:
        return False
    clocks = (table[clock].values for clock in having(roles, "clock"))
    return any(
        len(distinct(clock)) <= 1.5 * len(clock) / count and len(np.unique(clock + 1j * kinds)) == len(clock)
        for clock in clocks
    )


def spellings(table: Table, roles: Roles) -> Iterator[Advice]:
    """Labels that differ only in case or in a final stop. They stay apart, since b and B are two pieces in chess."""
    for name in having(roles, "measurable", "action"):
        first: dict[str, str] = {}
        for label in (table[name].labels or ())[:PROBE]:
            stem = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if len(stem) > 1 and first.setdefault(stem, label) != label:
                yield Advice(f"{name} has both {first[stem]!r} and {label!r}, which count as two values.")
                break
