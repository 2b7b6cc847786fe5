"""A log from source to transitions, with a record of how it was read."""

import hashlib
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nada.advice import Advice, Remedy
from nada.errors import NadaError
from nada.logs.assignment import REFERENCE, assign
from nada.logs.clues import WANDERING
from nada.logs.episodes import Episodes, find_episodes, gathered, time_order, with_fractions
from nada.logs.faults import copies, fillers, layout, rates
from nada.logs.limits import DISK, THREADS, Limits
from nada.logs.options import Options
from nada.logs.roles import ENDINGS, FLAGS, Role, Roles, having
from nada.logs.samples import Plan, samples
from nada.logs.sources import read_table
from nada.logs.table import Field, Table, in_order
from nada.logs.timing import late_columns
from nada.source import Details, File, Guess, Source
from nada.transitions import TERMINATED, Array, Transitions
from nada.words import listing

RARE = 10
"""A target that leaves its usual value fewer times than this is pointed out."""
MOST_GUESSES = 12
"""How many are put into words. A log of many files may have some for each."""
ADMITTED = "set aside at first, but it matters"


@dataclass(frozen=True, eq=False)
class Log:
    transitions: Transitions
    source: Source
    roles: Roles
    """What each column was taken for, and why. Pass `roles={column: kind}` to `read_log` to change one."""
    ids: tuple[Field, ...]
    """Each sample's file, if there are several, and its episode ids as the log has them."""
    rows: Array
    """The number of each row that was read, in the order of time."""
    starts: Array
    """The place among those rows at which each sample starts."""
    doubted: tuple[str, ...]
    """The numbers that vary, and were set aside only for their names or their shapes."""


def read_log(source: Any, *, limits: Limits = DISK, **given: Any) -> Log:
    """Read a log into transitions.

    `source` is a file, a folder or a list of files; a DataFrame; a dict of arrays, or a list of them; a Minari
    dataset; a Stable-Baselines3 buffer; or a Gymnasium environment, bare or as a `Recording`. The keywords
    are those of `Options`, such as `target`, `action`, `episode`, `ignore`, `keep`, `stride` and `lags`.
    """
    options = Options.of(**given)
    return log_of(read_table(source, limits, options.dialect), options, limits)


def log_of(table: Table, options: Options, limits: Limits, admitted: Collection[str] = ()) -> Log:
    """`admitted` are doubted columns that become candidates. They still show where episodes end."""
    roles, target = assign(table, options)
    _check(table, roles, target)
    table = _mended(table, roles, options)
    episodes = copies.without_copies(table, roles, find_episodes(table, roles, options.episode_length))
    late = late_columns(table, roles, episodes) if options.shift is None else _shifted(table, roles, options.shift)
    guesses = [*table.guesses, *episodes.guesses, *_guesses(roles, late if options.shift is None else [], admitted)]
    slow = list(rates.slow_sensors(table, roles, episodes.linked))
    notes = [guess.advice for guess in guesses if not guess.routine]
    if len(notes) > MOST_GUESSES:
        notes[MOST_GUESSES:] = [Advice(f"The result's details hold {len(notes) - MOST_GUESSES:,} more guesses.")]
    notes += [*rates.advice(slow, options.stride), *fillers.penalties(table, roles)]
    notes += [*layout.interleaving(table, roles), *layout.spellings(table, roles)]
    marked = bool(episodes.marks or having(roles, "next", "episode", "clock", *FLAGS))
    roles |= dict.fromkeys(admitted, Role("measurable", ADMITTED))
    limits.check_shape(len(table) // options.stride, (1 + options.lags) * len(having(roles, "measurable", "action")))
    beats = rates.beats_for(slow, options.stride)
    data, starts = samples(Plan(table, roles, str(target), episodes, late, options.stride, options.lags, beats))
    if len(set(data.names)) < len(data.names):
        raise NadaError("The log already has columns named like lags, such as x[t-1]. Rename them, or use no lags.")
    if not len(data) or np.isnan(data.reward).all():
        raise _nothing_to_predict(table, roles, str(target), options.stride)
    kept = [name for wanted in options.keep for name in ([wanted] if wanted in data.names else table.find([wanted]))]
    data = replace(data, keep=data.members(kept), notes=(*notes, *_hints(data, roles, episodes, marked)))
    details: Details = {
        "roles": {name: role.kind for name, role in roles.items()},
        "next": {name: role.of for name, role in roles.items() if role.kind == "next" and role.of},
        "set_aside": {name: role.why for name, role in roles.items() if role.kind == "ignored"},
        "categories": [name for name, role in roles.items() if role.category],
        "boundaries": list(episodes.marks),
        "episodes": int((data.previous < 0).sum()),
        "shift": list(late),
        "stride": options.stride,
        "lags": options.lags,
        "episode_length": options.episode_length,
        "guesses": guesses,
        "files": _files(table, starts),
        "digest": _digest(data),
    }
    details.update(table.details)
    source = Source("gymnasium" if "seed" in details else "log", table.name, len(data), data.target.name, details)
    return Log(
        data, source, roles, _ids(table, roles, starts), table.rows, starts, tuple(_doubted(table, roles, episodes))
    )


def _check(table: Table, roles: Roles, target: str | None) -> None:
    for name in having(roles, "episode", "action", "next", "measurable", *FLAGS):
        table[name].checked()
    if not (candidates := having(roles, "measurable")):
        taken = (f"{name} ({role.why or role.kind})" for name, role in roles.items())
        raise NadaError(f"No column is left as a candidate: {listing(taken)}.", Remedy("measurable"))
    layout.refuse_long(table, roles)
    layout.refuse_unmoved(table, roles)
    for name in (name for name in candidates if target is None and roles[name].why == REFERENCE):
        text = f"Column {name!r} may be a reward or a controller's reference, and nothing in the log tells which."
        raise NadaError(text, Remedy("reward", name), Remedy("predict"))
    if target is None:
        raise NadaError(
            f"The log has no reward column, so choose what to predict from {listing(candidates)}.", Remedy("target")
        )


def _mended(table: Table, roles: Roles, options: Options) -> Table:
    """In order, and without fillers or repeated rows."""
    table = with_fractions(table, roles)
    table = gathered(table, roles) if table.partitioned else table
    if (order := time_order(table, roles)) is not None:
        keys = tuple(having(roles, "episode", "clock"))
        moved = Guess("moved", f"The rows were put in order by {listing(keys)}.", keys)
        table = replace(table.take(order), guesses=(*table.guesses, moved))
    table = copies.with_period(copies.without_repeats(table, roles), roles)
    return fillers.without_fillers(table, roles, table.find(options.numbers))


def _guesses(roles: Roles, late: list[str], admitted: Collection[str]) -> Iterator[Guess]:
    """Those about roles and timing."""
    if late:
        text = f"{listing(late)} seemed to be written one row late, and {'was' if len(late) == 1 else 'were'} moved up."
        yield Guess("moved", text, tuple(late), (Remedy("no-shift"),))
    terse = bool(having(roles, "next", *ENDINGS)) or "a" in map(str.casefold, having(roles, "action"))
    for name in (name for name in having(roles, "reward") if roles[name].why not in ("", "as asked")):
        yield Guess("interpreted", f"{name} was taken for the reward.", (name,), (Remedy("predict"),), routine=terse)
    for name in admitted:
        text = f"{name} was first set aside ({roles[name].why}), but the state needs it, so it became a candidate."
        yield Guess("interpreted", text, (name,), (Remedy("ignore", name),))


def _doubted(table: Table, roles: Roles, episodes: Episodes) -> Iterator[str]:
    """A discount that changes only at an episode's ends is the flag of those ends, and is not among them."""
    for name, role in roles.items():
        if role.doubt and table[name].labels is None and not table[name].fault:
            inner = table[name].values[episodes.linked & np.roll(episodes.linked, 1)]
            sorted_out = role == WANDERING and not (np.diff(table[name].values) < 0)[episodes.linked[:-1]].any()
            if not sorted_out and len(inner) and np.fmax.reduce(inner) > np.fmin.reduce(inner):
                yield name


def _shifted(table: Table, roles: Roles, wanted: tuple[str, ...]) -> list[str]:
    """The columns to move up a row, given by name or by role."""
    late: list[str] = []
    for name in wanted:
        late += having(roles, name) or ([] if name == "none" else table.find([name]))
    if "action" in wanted:
        late += having(roles, *ENDINGS)  # A step gives its flags together with the observation that it led to.
    if wrong := [name for name in late if roles[name].kind in ("next", "episode", "clock", "start")]:
        raise NadaError(
            f"Column {wrong[0]!r} cannot be shifted. Shift an action, a reward, an end flag or a measurable."
        )
    return list(dict.fromkeys(late))


def _nothing_to_predict(table: Table, roles: Roles, target: str, stride: int) -> NadaError:
    if len(table) == 1:
        return NadaError("The log has one row, so no step can be seen. Give at least two rows of one episode.")
    if target in table and np.isnan(table[target].values).all():
        return NadaError(f"The target {target!r} is empty. Choose another column.")
    if stride > 1:
        return NadaError(f"No episode is long enough for a stride of {stride:,}. Use a smaller stride.")
    marks = listing(having(roles, "episode", "clock", *FLAGS)) or "the files"
    return NadaError(f"No row has a successor in its episode, going by {marks}.", Remedy("ignored"))


def _hints(data: Transitions, roles: Roles, episodes: Episodes, marked: bool) -> Iterator[Advice]:
    """What a user should know before trusting the answer."""
    name, known = data.target.name, data.reward[~np.isnan(data.reward)]
    unusual = int((known != np.sort(known[:101])[len(known[:101]) // 2]).sum())
    if not unusual and data.terminated is None and episodes.marks and name not in (*data.names, TERMINATED):
        yield Advice(
            "The empty set predicts a constant. You may ask what ends an episode.", (Remedy("target", TERMINATED),)
        )
    elif 0 < unusual < RARE <= len(known) / 10:
        yield Advice(
            f"Only {unusual} of {len(known):,} samples have an unusual {name}, which says little of its causes."
        )
    if not data.action_columns:
        yield Advice("No column was taken as the action, though the log may have an input.", (Remedy("action"),))
    if not marked:
        yield Advice("The rows were read as one run, though they may hold several episodes.", (Remedy("episodes"),))
    if having(roles, "next") and len(data) > RARE and (data.previous < 0).all():
        yield Advice("The rows do not follow one another, so there is no telling whether earlier steps matter.")


def _files(table: Table, starts: Array) -> list[File]:
    """The first sample of each file, since row numbers start again in each."""
    offsets = np.cumsum([0, *(length for _, length in table.files)])
    firsts = np.searchsorted(starts, offsets).tolist()
    return [{"name": name, "first_sample": first} for (name, _), first in zip(table.files, firsts, strict=False)]


def _ids(table: Table, roles: Roles, starts: Array) -> tuple[Field, ...]:
    ids = [table[name] for name in having(roles, "episode")]
    if table.files and "file" not in table:
        names, lengths = zip(*table.files, strict=True)
        ids.insert(0, in_order([Field("file", "file", np.repeat(np.arange(len(names)), lengths), names)])[0])
    return tuple(replace(item, values=item.values[starts]) for item in ids)


def _digest(data: Transitions) -> str:
    """A fingerprint of the samples, which is the same however the log was saved."""
    columns = map(np.ascontiguousarray, (*data.now.T, *data.actions.T, data.reward, data.previous))
    with ThreadPoolExecutor(THREADS) as threads:
        parts = threads.map(lambda values: hashlib.sha256(values.data).digest(), columns)
        return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
