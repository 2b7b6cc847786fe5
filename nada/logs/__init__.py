"""Users' logs, into transitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nada.result import Source
from nada.transitions import Array, Column, Transitions


@dataclass(frozen=True)
class Log:
    transitions: Transitions
    source: Source


def read_log(
    source: Any,
    *,
    target: str | None = None,
    action: str | Sequence[str] | None = None,
    episode: str | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    stride: int = 1,
    lags: int = 0,
) -> Log:
    """Read a tidy log: one row for each step or for each transition."""
    frame = source if isinstance(source, pd.DataFrame) else pd.read_csv(source, float_precision="round_trip")
    actions = [action] if isinstance(action, str) else list(action or [n for n in frame if n.startswith("action")])
    episode, target = episode or "episode", target or "reward"
    other = {*actions, episode, "reward", "terminated", "truncated", *ignore}
    names = [n for n in frame if n not in other and not n.startswith("next_")]

    def coded(name: str, *more: str) -> tuple[Column, Array]:
        values = pd.concat([frame[n] for n in (name, *more)])
        if pd.api.types.is_numeric_dtype(values):
            return Column(name), values.to_numpy(float).reshape(-1, len(frame))
        codes, labels = pd.factorize(values, sort=True)
        return Column(name, tuple(labels)), np.where(codes < 0, np.nan, codes).reshape(-1, len(frame))

    size, explicit = len(frame), f"next_{names[0]}" in frame
    columns, values = zip(*(coded(n, f"next_{n}") if explicit else coded(n) for n in names), strict=True)
    now = np.array([v[0] for v in values]).T
    after = np.array([v[1] if explicit else np.roll(v[0], -1) for v in values]).T
    ids = frame[episode].to_numpy() if episode in frame else np.zeros(size)
    linked = np.r_[False, (ids[1:] == ids[:-1]) & ((after[:-1] == now[1:]) | np.isnan(now[1:])).all(axis=1)]
    if not explicit:
        after[~np.roll(linked, -1)] = np.nan
    acted = [coded(n) for n in actions]
    goal, reward = (columns[names.index(target)], after[:, names.index(target)]) if target in names else coded(target)
    data = Transitions(
        columns,
        now,
        after,
        tuple(column for column, _ in acted),
        np.array([v[0] for _, v in acted]).reshape(-1, size).T,
        goal,
        reward.ravel(),
        np.where(linked, np.arange(size) - 1, -1),
        np.arange(size) + 2,
        frame["terminated"].to_numpy(float) if "terminated" in frame else None,
        tuple(keep),
    )
    name = "table" if source is frame else Path(source).name
    return Log(data, Source("log", name, size, target, {"notes": []}))
