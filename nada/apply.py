"""Using an answer: on a table, on an array, or on what a Gymnasium environment shows."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nada.errors import NadaError
from nada.logs.episodes import find_episodes, positions, time_order
from nada.logs.names import STATE, fold, natural
from nada.logs.recording import Part, gymnasium, numbers, parts
from nada.logs.roles import Role
from nada.logs.samples import unlagged
from nada.logs.sources import is_frame, read_table
from nada.logs.table import Table
from nada.source import Details
from nada.transitions import Array
from nada.words import listing


def reduce(data: Any, selected: Sequence[str], measurables: Sequence[str], details: Details) -> Any:
    """The selected columns of any log, as a DataFrame; or of an array whose last axis holds the measurables.

    Every row stays where it is. A lag is looked up within the row's episode, and is a gap near its start.
    """
    if is_frame(data) and set(selected) <= set(data.columns):
        return data[list(selected)]
    listed = isinstance(data, list | tuple) and all(np.asarray(row).dtype.kind in "biuf" for row in data[:1])
    if listed or (hasattr(data, "__array__") and not hasattr(data, "columns")):
        return _reduce_array(np.asarray(data) if listed else data, selected, measurables, details)
    import pandas as pd

    table = read_table(data, dialect=details.get("dialect"))
    columns = {}
    for name in selected:
        base, lag = unlagged(name, details)
        item = table[table.find([base])[0]].checked()
        rows = _earlier_rows(table, _steps_back(base, lag, details), details) if lag else np.arange(len(table))
        columns[name] = pd.Series(item.cells(rows)).where(rows >= 0).to_numpy()
    return pd.DataFrame(columns, index=data.index if is_frame(data) else pd.RangeIndex(len(table)))


def wrap(env: Any, selected: Sequence[str], measurables: Sequence[str], details: Details) -> Any:
    """The environment with only the selected measurables in its observations, in the order of `selected`.

    Lags are remembered. Before an episode has that much past, they hold its first observation and a zero action.
    """
    module = gymnasium()
    if not isinstance(env, module.Env):
        raise NadaError("wrap takes one Gymnasium environment. For a vector environment, wrap each of its parts.")
    seen = parts(env.observation_space, "obs")
    wanted = [unlagged(name, details) for name in selected]
    logged = [name for name, role in details.get("roles", {}).items() if role == "action"]
    acted = parts(env.action_space, "action") if any(base in logged for base, _ in wanted) else []
    if acted and len(acted) != len(logged):
        raise NadaError(f"The log has {len(logged)} action columns, and the environment's action has {len(acted)}.")
    observed = [base for base, _ in wanted if base not in logged]
    if _is_keyed(env.observation_space):
        places = {name: _keyed_place(name, seen, details) for name in observed}
    else:
        places = dict(zip(observed, _flat_places(observed, len(seen), measurables, details), strict=True))
    keyed = acted and _is_keyed(env.action_space)
    places |= {name: len(seen) + (_keyed_place(name, acted, details) if keyed else j) for j, name in enumerate(logged)}
    picks = [(lag * details.get("stride", 1), places[base]) for base, lag in wanted]
    space = _space([[*seen, *acted][place] for _, place in picks], env.observation_space)

    class Reduced(module.Wrapper):  # type: ignore[name-defined]
        def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
            observation, info = self.env.reset(seed=seed, options=options)
            depth = 1 + max((back for back, _ in picks), default=0)
            idle = [float(np.clip(0, part.low, part.high)) for part in acted]
            self.past = deque(([*numbers(env.observation_space, observation), *idle] for _ in range(depth)), depth)
            return self._shown(), info

        def step(self, action: Any) -> tuple[Any, ...]:
            observation, *outcome = self.env.step(action)
            self.past[0][len(seen) :] = numbers(env.action_space, action) if acted else []
            self.past.appendleft(numbers(env.observation_space, observation))
            return self._shown(), *outcome

        def _shown(self) -> Any:
            return np.array([self.past[back][place] for back, place in picks], space.dtype).reshape(space.shape)[()]

    wrapped = Reduced(env)
    wrapped.observation_space = space
    return wrapped


def _reduce_array(array: Any, selected: Sequence[str], measurables: Sequence[str], details: Details) -> Any:
    width = array.shape[-1] if array.ndim else 0
    if width == len(measurables):
        return array[..., [measurables.index(name) for name in selected]]
    if lags := [name for name in selected if unlagged(name, details)[1]]:
        raise NadaError(f"An array does not say which row came before, so it cannot give {lags[0]}. Give a DataFrame.")
    return array[..., _places(selected, width, measurables, details)]


def _steps_back(name: str, lag: int, details: Details) -> int:
    return int(lag * details["stride"] - (name in details["shift"]))


def _earlier_rows(table: Table, steps: int, details: Details) -> Array:
    """For each row, the row this many steps before it in its episode, or -1."""
    present = {name: kind for name, kind in details["roles"].items() if name in table}
    present |= {name: "clock" for name in details["boundaries"] if present.get(name) == "measurable"}
    roles = {name: Role(kind, of=details["next"].get(name)) for name, kind in present.items()}
    roles = {name: role for name, role in roles.items() if role.of is None or role.of in table}
    if missing := [name for name in details["boundaries"] if name in details["roles"] and name not in table]:
        raise NadaError(f"Lags must not cross episodes, so the table needs its column {missing[0]!r}.")
    order = time_order(table, roles)
    order = np.arange(len(table)) if order is None else order
    linked = find_episodes(table.take(order), roles, details["episode_length"]).linked
    rows = np.empty(len(table), int)
    rows[order] = np.where(positions(linked) >= steps, np.roll(order, steps), -1)
    return rows


def _is_keyed(space: Any) -> bool:
    """Whether a space is a Dict, or holds one."""
    inner = getattr(space, "spaces", ())
    return isinstance(inner, Mapping) or any(map(_is_keyed, inner))


def _stem(name: str) -> str:
    """What is left of a name when the writer's prefix goes: `observations.pos[1]` and `pos_1` give `pos_1`."""
    return re.sub(rf"^(?:{STATE}|actions?)_|(?<![^_])index_", "", fold(name))


def _keyed_place(name: str, offered: Sequence[Part], details: Details) -> int:
    """The number of a Dict space that a column is named for."""
    _refuse_added([name], details)
    stems, stem = [_stem(part.name) for part in offered], _stem(name)
    # A key that holds one number may be logged with or without its [0].
    alone = [other.removesuffix("_0") if re.sub("_0$", "_1", other) not in stems else other for other in stems]
    found = [j for j, part in enumerate(offered) if part.name == name]
    found = found or [j for j in range(len(offered)) if stem in (stems[j], alone[j])]
    # MATLAB's users count from 1, and then pos_1 is not pos[1].
    from_one = re.search(r"_\d+$", stem) and re.sub(r"\d+$", "0", stem) not in map(_stem, details.get("roles", ()))
    if len(found) != 1 or from_one:
        raise NadaError(
            f"A Dict space is matched by name, and {name!r} is not plainly one of "
            f"{listing(part.name for part in offered)}. Name the log's columns so, or flatten the environment first."
        )
    return found[0]


def _refuse_added(names: Sequence[str], details: Details) -> None:
    if extra := [name for name in names if name in details.get("added", [])]:
        raise NadaError(
            f"{extra[0]} was added for the recording and is not observed. Select again without such sensors."
        )


def _places(names: Sequence[str], width: int, measurables: Sequence[str], details: Details) -> list[int]:
    """Where each measurable lies in a vector of this width, if all readings of the log's columns that fit agree."""
    present = [name for name in measurables if not unlagged(name, details)[1]]
    roles, aside, added = details.get("roles", {}), details.get("set_aside", {}), details.get("added", [])
    offered = [name for name in roles if name in present or aside.get(name) == "as asked"] or present
    stems = {re.split(r"[\[_:.]", name)[0] for name in names}
    family = [name for name in roles if re.split(r"[\[_:.]", name)[0] in stems] if len(stems) == 1 else []
    family = [name for name in family if roles[name] != "next"]
    layouts = (offered, [name for name in offered if name not in added], family, present, list(roles))
    fitting = [layout for layout in layouts if len(layout) == width and set(names) <= set(layout)]
    if not fitting:
        _refuse_added(names, details)
        raise NadaError(f"Expected {len(present)} numbers, in the order {listing(present)}, but there are {width}.")
    if len({tuple(map(layout.index, names)) for layout in fitting}) > 1:
        raise NadaError(f"The log's columns fit {width} numbers in more than one way. Select again from just those.")
    return list(map(fitting[0].index, names))


def _flat_places(names: Sequence[str], width: int, measurables: Sequence[str], details: Details) -> list[int]:
    """The same for an observation. There a column's number is its place, and the keys of a dict have no order."""
    logged = [name for name, role in details.get("roles", {}).items() if role != "next"]
    keys = {found[1] for name in logged if (found := re.match(rf"{STATE}\.([^\[]+)", name))}
    if len(keys) > 1 and any(re.match(rf"{STATE}\.", name) for name in names):
        raise NadaError(
            f"The log's observation is a dict of {listing(sorted(keys))}, and the environment's is not, so their order "
            "would be a guess. Wrap the environment before it is flattened."
        )
    stems = {re.sub(r"_\d+$", "", fold(name)) for name in names}
    family = sorted((name for name in logged if re.sub(r"_\d+$", "", fold(name)) in stems), key=natural)
    if len(stems) == 1 and len(family) == width and set(names) <= set(family):
        return list(map(family.index, names))
    return _places(names, width, measurables, details)


def _space(shown: Sequence[Part], original: Any) -> Any:
    spaces = gymnasium().spaces
    low, high = np.array([(part.low, part.high) for part in shown], float).reshape(-1, 2).T
    if isinstance(original, spaces.Discrete) and len(shown) == 1:
        return original
    if shown and all(part.discrete for part in shown):
        return spaces.MultiDiscrete((high - low + 1).astype(int), start=low.astype(int))
    dtype = np.float32 if original.dtype == np.float32 else np.float64
    return spaces.Box(low.astype(dtype), high.astype(dtype), dtype=dtype)
