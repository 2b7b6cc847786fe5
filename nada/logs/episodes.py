"""Which row follows which, and how each episode ends. Rows are never paired across a reset."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, cast

import numpy as np

from nada.logs.clues import ASIDE, ticks
from nada.logs.roles import ENDINGS, PROBE, Roles, flag, having, paired
from nada.logs.successors import agree
from nada.logs.table import Field, Table, alike, whole
from nada.source import Guess
from nada.transitions import Array
from nada.words import many

SHORTEST_LIMIT = 5
"""Episodes that all end sooner than this are taken to end by themselves."""


@dataclass(frozen=True, eq=False)
class Episodes:
    """One entry for each row."""

    linked: Array
    """Whether the next row continues this one."""
    last: Array
    """Whether an episode ends here. A missing row breaks a link without ending the episode."""
    terminated: Array | None
    """1 where the log flags termination, and NaN where it may as well be the time limit. None if it flags none."""
    false_next: Array
    """Whether the next-value columns hold something other than the row's successor."""
    filler: Array
    """Whether the row records a reset and no step."""
    marks: tuple[str, ...]
    """What showed where episodes end."""
    guesses: tuple[Guess, ...]

    def inferred_ends(self) -> Array:
        """Every end as if it were a termination, except at the time limit and where the recording stops."""
        ends = _untimed(self.last, self.last)
        ends[-1] = np.nan
        return ends


def time_order(table: Table, roles: Roles) -> Array | None:
    """The order that gathers interleaved episodes and sorts shuffled or reversed rows, or None if they are in order."""
    files = np.cumsum(table.starts)
    ids = [table[name].values for name in having(roles, "episode")]
    order = None
    if len(table) > 2 and ids and _changes(ids).mean() > 0.5:
        order = np.lexsort([*reversed(ids), files])
    for clock in _clocks(table, roles):
        if (np.diff(clock if order is None else clock[order]) < 0).mean() > 0.4:
            by_time = np.lexsort([clock, *reversed(ids), files])
            if _changes([key[by_time] for key in (files, clock, *ids)]).all() and _is_regular(clock, by_time):
                return by_time
    return None if order is None or (np.diff(order) > 0).all() else order


def with_fractions(table: Table, roles: Roles) -> Table:
    """ROS writes a time as whole seconds, and nanoseconds in the next column. Only their sum shows a missing row."""
    for seconds, fraction in pairwise(table.fields):
        if (
            roles[fraction.name] == ASIDE["fraction"]
            and roles[seconds.name].kind == "clock"
            and not (seconds.labels or fraction.labels)
        ):
            guess = Guess(
                "merged", f"{fraction.name} was added to {seconds.name}.", (seconds.name, fraction.name), routine=True
            )
            table = table.changed([replace(seconds, values=seconds.values + 1e-9 * fraction.values)])
            table = replace(table, guesses=(*table.guesses, guess))
    return table


def gathered(table: Table, roles: Roles) -> Table:
    """The partitions of a table as one piece, if its ids and a clock put every row in its place."""
    ids = [table[name].values for name in having(roles, "episode")]
    for clock in _clocks(table, roles):
        order = np.lexsort([clock, *reversed(ids)])
        # Two machines that are logged side by side each have an unbroken clock.
        abreast = all(ticks(part, share=0.99) for part in np.split(clock, np.flatnonzero(table.starts)[1:3])[:2])
        mixed = (np.diff(np.cumsum(table.starts)[order]) != 0).mean() > 0.5
        if _changes([key[order] for key in (clock, *ids)]).all() and ticks(clock[order]) and not (abreast and mixed):
            text = (
                "The partitions were joined, and put in order by their ids and clock. Rows are numbered in that order."
            )
            guesses = (*table.guesses, Guess("merged", text, routine=True))
            rows = np.arange(len(table))
            return replace(table.take(order), rows=rows, starts=rows == 0, files=(), guesses=guesses)
    return table


def find_episodes(table: Table, roles: Roles, length: int = 0) -> Episodes:
    """Boundaries from files, ids, flags, clocks that restart and breaks in the chain of next values."""
    size = len(table)
    ends = {"the start of each file or run": table.starts[1:]}
    skips = np.zeros(size - 1, bool)
    for name, role in roles.items():
        item = table[name]
        if role.kind == "episode":
            ends[name] = _changes([item.values])
        elif role.kind == "start":
            ends[name] = flag(item)[1:]
        elif role.kind in ENDINGS:
            ends[name] = _ending(table, roles, name)[:-1]
        elif role.kind == "clock" and item.labels is None:
            ends[name], skipped = _clock_breaks(item.values)
            skips |= skipped
    marked = np.any(list(ends.values()), axis=0)
    pairs = [tuple(alike([table[later], table[earlier]])) for earlier, later in paired(roles).items()]
    chained = np.ones(size - 1, bool)
    for later, earlier in pairs:
        chained &= agree(later.values[:-1], earlier.values[1:])
    shuffled = bool(pairs) and 5 * (chained & ~marked).sum() < (~marked).sum()
    ends["breaks between the next state and the following row"] = ~chained & ~marked & ~skips
    gaps = np.diff(table.rows) > 1
    if table.spaced and not pairs and not marked.any() and 2 <= gaps.sum() <= size / 5:
        ends["empty rows"] = gaps
    last = np.r_[np.any(list(ends.values()), axis=0), True]
    if length:
        ends[f"every {length:,} rows"] = positions(~last) % length == length - 1
        last |= ends[f"every {length:,} rows"]
    false_next, filler = _resets(table, roles, pairs, marked, chained)
    last |= filler
    linked = ~last & np.r_[chained & ~skips, False] & ~false_next & (not shuffled)
    marks = tuple(name for name, where in ends.items() if where.any())
    terminated = _terminations(table, roles, None if shuffled else last)
    counted = (
        ("dropped", skips & ~last[:-1], "A clock skips in {}, and the rows on the two sides were not paired.", "place"),
        ("dropped", false_next, "The next values were left out in {}, where they show a reset.", "row"),
        ("dropped", filler, "The step that follows an episode's end was left out as a reset in {}.", "row"),
        (
            "interpreted",
            np.isnan(0 if terminated is None else terminated),
            "The time limit was taken to end {}.",
            "episode",
        ),
    )
    guesses = tuple(
        Guess(cast(Any, kind), text.format(many(int(where.sum()), noun)), routine=True)
        for kind, where, text, noun in counted
        if where.any()
    )
    return Episodes(linked, last, terminated, false_next, filler, () if shuffled else marks, guesses)


def positions(linked: Array) -> Array:
    """How many rows of its run come before each row."""
    index = np.arange(len(linked))
    return index - np.maximum.accumulate(np.where(np.r_[True, ~linked[:-1]], index, 0))


def _changes(keys: list[Array]) -> Array:
    """Between each row and the next, whether any key changes. A blank repeats the value above it."""
    changed = np.zeros(len(keys[0]) - 1, bool)
    for key in keys:
        if (blank := np.isnan(key)).any():
            key = key[np.maximum.accumulate(np.where(blank, 0, np.arange(len(key))))]
        changed |= (key[1:] != key[:-1]) & ~np.isnan(key[1:])
    return changed


def _clocks(table: Table, roles: Roles) -> list[Array]:
    return [table[name].values for name in having(roles, "clock") if table[name].labels is None and len(table) > 2]


def _is_regular(clock: Array, order: Array) -> bool:
    """Whether a clock is fit to sort by. A column of durations is not."""
    return ticks(clock[order[:PROBE]]) or bool((np.diff(clock) < 0).all())


def _clock_breaks(clock: Array) -> tuple[Array, Array]:
    """Where a clock restarts, and where it skips rows."""
    steps = np.diff(clock)
    falls, rises, never = steps < 0, steps[steps > 0], np.zeros(len(steps), bool)
    if falls.any() and falls.mean() > 0.3 and np.ptp(clock[1:][falls]) > 0:
        return never, never
    if not len(rises):
        return falls, never
    typical = np.median(rises)
    steady = (np.abs(rises - typical) <= 0.25 * typical).mean() > 0.9
    # An episode of one step leaves a step counter where it began.
    stuck = (steps == 0) & (clock[1:] == np.nanmin(clock)) & ticks(clock, 0, 0.4)
    return falls | stuck, steps > (1.75 if steady else 10) * typical


def _ending(table: Table, roles: Roles, name: str) -> Array:
    item = table[name]
    return ~flag(item) & ~np.isnan(item.values) if roles[name].kind == "continues" else flag(item)


def _flagged(table: Table, roles: Roles, *kinds: str) -> Array:
    return np.any(
        [np.zeros(len(table), bool), *(_ending(table, roles, name) for name in having(roles, *kinds))], axis=0
    )


def _terminations(table: Table, roles: Roles, last: Array | None) -> Array | None:
    if having(roles, "terminated"):
        ended = _flagged(table, roles, "terminated").astype(float)
    else:
        done, timed_out = _flagged(table, roles, "done", "continues"), _flagged(table, roles, "truncated")
        ended = done.astype(float) if timed_out.any() or last is None else _untimed(done, last)
        ended[done & timed_out] = np.nan
    return ended if (ended == 1).any() else None


def _untimed(done: Array, last: Array) -> Array:
    """A flag that mixes both kinds of end, with a gap where the episode has the log's common longest length."""
    ended = done.astype(float)
    lengths = positions(~last) + 1
    longest = lengths.max()
    # In a log that holds the first observation as a row of its own, a round limit shows as one more.
    if longest >= SHORTEST_LIMIT and ((lengths == longest).sum() > 1 or longest % 50 in (0, 1) or done.sum() == 1):
        ended[done & (lengths == longest)] = np.nan
    return ended


def _resets(
    table: Table, roles: Roles, pairs: list[tuple[Field, ...]], marked: Array, chained: Array
) -> tuple[Array, Array]:
    """The traces that resets leave in a log: next values that are not successors, and rows that are not steps.

    Each is judged over all of the log's ends together, since one end can look like it by chance.
    """
    size = len(table)
    false_next, filler = np.zeros(size, bool), np.zeros(size, bool)
    terminal = _flagged(table, roles, "terminated", "done", "continues")
    flagged = np.flatnonzero((terminal | _flagged(table, roles, "truncated"))[:-1])
    rewards = [table[name].values for name in having(roles, "reward")]
    unpaid = len(flagged) > 0 and bool(rewards) and not rewards[0][flagged + 1].any()
    telling = unpaid and (rewards[0] == 0).mean() ** len(flagged) < 0.001 and (rewards[0] == 0).mean() < 0.5
    if not pairs:
        # With ids or a clock the unpaid row is known to be an episode's first.
        filler[flagged + 1] = telling and not having(roles, "episode", "clock")
        return false_next, filler
    if len(flagged) and chained[flagged].all() and unpaid:
        # Gymnasium's vector environments spend the step after an end on the reset.
        filler[flagged + 1] = True
        if telling:
            return false_next, filler
    for ends in (marked, terminal[:-1]):
        if 0 < ends.sum() < size / 2 and chained[ends].mean() > 0.9:
            false_next[:-1] |= ends & chained
    if terminal.any() and not any(later.values[terminal].any() or whole(now.values) for later, now in pairs):
        false_next |= terminal  # d3rlpy writes zeros after a termination.
    return false_next, filler
