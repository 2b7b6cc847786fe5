"""Rows and episodes that were stored more than once, and would count as more evidence than they are."""

from dataclasses import replace

import numpy as np

from nada.logs.episodes import Episodes
from nada.logs.faults import FEW_ROWS
from nada.logs.roles import Roles, having
from nada.logs.table import Table, distinct, whole
from nada.source import Guess
from nada.transitions import Array
from nada.words import many

SHORTEST_COPY = 5


def without_repeats(table: Table, roles: Roles) -> Table:
    """Without rows that were logged twice: the same in every column, on a clock that otherwise never stands still."""
    clocks = [table[name].values for name in having(roles, "clock") if table[name].labels is None]
    if len(table) < FEW_ROWS or not any((stands := np.diff(clock) == 0).any() for clock in clocks):
        return table
    repeated = stands & ~table.starts[1:]
    for item in (item for item in table.fields if roles[item.name].kind not in ("clock", "ignored")):
        repeated &= (np.diff(item.values) == 0) | (np.isnan(item.values[1:]) & np.isnan(item.values[:-1]))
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
    signal = next((values for values in columns if _is_fine(values[:FEW_ROWS])), None)
    if signal is None or not len(returns := np.flatnonzero(signal[FEW_ROWS:] == signal[:FEW_ROWS][-1])):
        return table
    period = returns[0] + 1
    repeats = (np.array_equal(values[period:], values[:-period], equal_nan=True) for values in columns)
    if FEW_ROWS <= period <= len(table) / 2 and all(repeats):
        return replace(table, starts=table.starts | (np.arange(len(table)) % period == 0))
    return table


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


def _is_fine(values: Array) -> bool:
    """Whether values are many and have too many digits to come again by chance."""
    levels = distinct(values)
    return len(levels) >= SHORTEST_COPY and not whole(levels if len(levels) >= FEW_ROWS else (100 * levels).round(6))
