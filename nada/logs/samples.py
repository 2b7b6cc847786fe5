"""Rows into samples: each with its successor, at the chosen stride and with the chosen history."""

import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from nada.logs.episodes import Episodes, positions
from nada.logs.limits import THREADS
from nada.logs.roles import FLAGS, Roles, having, paired
from nada.logs.table import Field, Table, alike
from nada.source import Details
from nada.transitions import TERMINATED, Array, Column, Transitions


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that has been settled about a table."""

    table: Table
    roles: Roles
    target: str
    episodes: Episodes
    late: Collection[str]
    stride: int
    lags: int
    beats: Array | None
    """The rows on which a slow sensor is read. A stride starts at the first of them in each run."""

    def field(self, name: str) -> Field:
        """A column as the engine will see it."""
        item = self.table[name].checked()
        item = item.as_category() if self.roles[name].category else item
        if name not in self.late:
            return item
        return Field(name, name, self.from_next_row(item.values), item.labels)

    def from_next_row(self, values: Array) -> Array:
        return np.where(self.episodes.linked, np.roll(values, -1), np.nan)


def lagged(name: str, lag: int) -> str:
    return f"{name}[t-{lag}]"


def unlagged(name: str, details: Details) -> tuple[str, int]:
    found = details.get("lags") and name not in details["roles"] and re.fullmatch(r"(.*)\[t-(\d+)\]", name)
    return (found[1], int(found[2])) if found else (name, 0)


def samples(plan: Plan) -> tuple[Transitions, Array]:
    """The transitions, and the row of the table at which each starts."""
    table, episodes = plan.table, plan.episodes
    names = having(plan.roles, "measurable")
    successors = paired(plan.roles)
    # A sample spans the rows from `first` to `final`: one row, unless there is a stride.
    first = _strided(plan)
    final = np.r_[first[1:], len(table)] - 1
    complete = final - first == plan.stride - 1
    ended = _ended(plan, first)
    goal, reward = _reward(plan, first, final, complete, ended)
    if plan.target == TERMINATED:
        ended = None
    has_next = complete & (~episodes.false_next[final] if successors else episodes.linked[final])
    useful = has_next | ~np.isnan(reward) | (ended == 1 if ended is not None else False)
    useful &= ~episodes.filler[first]
    follows = np.r_[False, (episodes.linked[final] & useful)[:-1]][useful]
    first, final, has_next, reward = first[useful], final[useful], has_next[useful], reward[useful]
    previous = np.where(follows, np.arange(len(first)) - 1, -1)

    acted = [plan.field(name) for name in having(plan.roles, "action")]
    actions = np.array([item.values[first] for item in acted]).reshape(len(acted), len(first)).T
    now, after = (np.empty((len(first), len(names) + plan.lags * (len(names) + len(acted))), order="F") for _ in "ab")
    following, unlinked = final[final < len(table) - 1], np.flatnonzero(~episodes.linked[final])

    def fill(j: int, name: str) -> Column:
        item = plan.field(name)
        if name in successors:
            item, ahead = alike([item, plan.field(successors[name])])
            _gather(ahead.values, final, after[:, j])
        else:
            _gather(item.values[1:], following, after[: len(following), j])
            after[unlinked, j] = np.nan
        _gather(item.values, first, now[:, j])
        return item.column

    with ThreadPoolExecutor(THREADS) as threads:  # Filling fresh memory is the slow part of a large log.
        columns = list(threads.map(fill, range(len(names)), names))
    columns += _add_history(now, after, actions, previous, [*columns, *(item.column for item in acted)], plan.lags)
    after[np.flatnonzero(~has_next)] = np.nan
    if plan.target in names:
        goal, reward = columns[names.index(plan.target)], after[:, names.index(plan.target)]
    data = Transitions(
        tuple(columns),
        now,
        after,
        tuple(item.column for item in acted),
        actions,
        goal,
        reward,
        previous,
        table.rows[first],
        None if ended is None else ended[useful],
    )
    return data, first


def _strided(plan: Plan) -> Array:
    place = phase = positions(plan.episodes.linked)
    if plan.beats is not None:
        lead = np.minimum.reduceat(np.where(plan.beats, place, len(place)), np.flatnonzero(place == 0))
        phase = place - np.where(lead < len(place), lead, 0)[np.cumsum(place == 0) - 1]
    return np.flatnonzero((phase % plan.stride == 0) | (place == 0))


def _gather(values: Array, rows: Array, out: Array) -> None:
    """Copy ascending rows. Most often they are all the rows, which need no look-up."""
    if not len(rows) or rows[-1] == len(rows) - 1:
        out[:] = values[: len(rows)]
    else:
        values.take(rows, out=out, mode="clip")


def _ended(plan: Plan, first: Array) -> Array | None:
    """Whether the episode terminates within each sample."""
    ended = plan.episodes.terminated
    if ended is None and plan.target == TERMINATED:
        ended = plan.episodes.inferred_ends()
        # Where the last row holds the final observation alone, the step before it ended the episode.
        late = any(np.isnan(plan.field(name).values[plan.episodes.last]).all() for name in having(plan.roles, "action"))
    else:
        late = any(name in plan.late for name in having(plan.roles, *FLAGS))
    if ended is None:
        return None
    ended = plan.from_next_row(ended) if late else ended
    return np.where(np.fmax.reduceat(ended, first) == 1, 1, np.maximum.reduceat(ended, first))


def _reward(plan: Plan, first: Array, final: Array, complete: Array, ended: Array | None) -> tuple[Column, Array]:
    """The target of each sample, unless it is a measurable. Over a stride, rewards add up."""
    if plan.target == TERMINATED and ended is not None:
        return Column(TERMINATED, ("no", "yes")), ended
    if plan.roles[plan.target].kind == "measurable":
        return Column(plan.target), np.full(len(first), np.nan)
    item = plan.field(plan.target)
    total = np.add.reduceat(item.values, first) if item.labels is None else item.values[final]
    return item.column, np.where(complete, total, np.nan)


def _add_history(
    now: Array, after: Array, actions: Array, previous: Array, columns: Sequence[Column], lags: int
) -> list[Column]:
    """Fill in the earlier measurables and actions. Each one's next value is the one that is a step more recent."""
    present = len(columns) - actions.shape[1]
    recent = [*now.T[:present], *actions.T]
    added: list[Column] = []
    for lag in range(1, lags + 1):
        for k, column in enumerate(columns):
            j = present + len(added)
            after[:, j] = recent[k]
            now[:, j] = np.where(previous >= 0, recent[k][previous], np.nan)
            recent[k] = now[:, j]
            added.append(Column(lagged(column.name, lag), column.labels))
    return added
