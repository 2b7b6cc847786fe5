"""Whether earlier steps explain what no present measurable does."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nada.ambiguity.auto.association import Leftover
from nada.ambiguity.auto.look import Look
from nada.ambiguity.auto.pool import Pool
from nada.ambiguity.auto.scaling import scale, table
from nada.ambiguity.auto.significance import threshold
from nada.transitions import Array, Members, Transitions

FURTHEST = 10
"""Actions are read this many steps back, since a plant may answer late."""
WORTH_TELLING, DELAY, BEYOND_NOISE = 0.08, 0.15, 0.4
"""Ambiguity that history must resolve to be mentioned, to be a delayed action, and to be more than sensor noise."""
EXACT_SHARE = 0.05
PERSISTENT, LINGERING, EVERYWHERE = 0.2, 0.06, 0.9


@dataclass(frozen=True)
class Echo:
    """An outcome that earlier steps help to predict."""

    outcome: str
    share: float
    hidden_state: bool
    """False if noisy sensors, which history always averages down a little, would explain it."""
    lag: int = 1
    """How many steps back the help comes from, or 0 if it comes from the number of steps so far."""


def ancestors(data: Transitions, samples: Array) -> Array:
    """Row i holds the sample i + 1 steps before each of these, or -1 where its episode had not begun."""
    rows = [data.previous[samples]]
    while len(rows) < FURTHEST:
        rows.append(np.where(rows[-1] < 0, -1, data.previous[rows[-1]]))
    return np.array(rows)


def echo(pool: Pool, count: int, looks: Callable[[int, Array], list[Look]], members: Members) -> Echo | None:
    """The clearest echo among the pool's first rows. `looks` examines the set on some of so many rows."""
    earlier = ancestors(pool.data, pool.samples[:count])
    if not (earlier >= 0).any():
        return None
    past, lags = _past(pool.data, members, pool.samples[:count], earlier)
    found = []
    for look in looks(count, earlier[0] >= 0):
        helps = _helps(look, look.cells.gather(past))
        shares = look.share(helps)
        # Discrete sensors that err do hide the state, so there any echo counts.
        sure = (helps >= [{0: WORTH_TELLING, 1: BEYOND_NOISE}.get(lag, DELAY) for lag in lags]) | (
            look.cells.exact & (shares >= EXACT_SHARE)
        )
        for at in zip(*np.nonzero(sure | (helps >= WORTH_TELLING)), strict=True):
            found.append(Echo(look.outcomes[at[0]], float(shares[at]), bool(sure[at]), lags[at[1]]))
    if found and not any(item.hidden_state for item in found):
        whole = looks(len(pool), np.ones(len(pool), bool))
        lasting = {name for name in {item.outcome for item in found} if _persists(whole, name)}
        found = [replace(item, hidden_state=item.outcome in lasting) for item in found]
    # Hidden state often follows the clock, which is named only if it does far better than the rest.
    return max(found, key=lambda item: (item.hidden_state, item.share * (2 if item.lag else 1)), default=None)


def _past(data: Transitions, members: Members, samples: Array, earlier: Array) -> tuple[Array, list[int]]:
    """A table of what led up to each sample, and how far back each column reaches."""
    before = earlier[0]
    # The change that led here, since the last value itself differs too little from the present one to be news.
    past = [
        data.now[before, j] - (0 if data.measurables[j].labels else data.now[samples, j]) for j in data.indices(members)
    ]
    past += [data.reward[before], data.reward[before] - data.reward[earlier[1]]]
    columns, lags = [scale(values).values for values in past], [1] * len(past)
    for lag, rows in enumerate(earlier, 1):
        columns += [scale(np.where(rows < 0, np.nan, values)).values for values in data.actions[rows].T]
        lags += [lag] * len(data.action_columns)
    starts = np.flatnonzero(data.previous < 0)
    clock = samples - starts[np.searchsorted(starts, samples, side="right") - 1]
    return table([*columns, scale(clock.astype(float)).values], len(samples)), [*lags, 0]


def _helps(look: Look, past: Array) -> Array:
    """The ambiguity of each response that each column of the past resolves, beyond what misfit can mimic."""
    if look.residuals.ambiguity.max() < (1e-3 if look.cells.exact else WORTH_TELLING):
        return np.zeros((len(look.outcomes), past.shape[2]))
    leftover = Leftover.of(look.cells, past)
    resolved, evidence = look.residuals.explain(past, leftover)
    # The last reward is often a function of the present state, and then mirrors the misfit where it jumps.
    news = (look.residuals.looseness(leftover) >= EVERYWHERE) | (resolved >= BEYOND_NOISE) | look.cells.exact
    helps = (resolved * (news & (evidence >= threshold(evidence.size)))).max(axis=0)
    if helps.max() >= WORTH_TELLING and not look.cells.exact:
        # What a present column explains too, even one that the set fixes, is misfit as well.
        present = look.residuals.explain(look.values, Leftover.of(look.cells, look.values, least=0))[0]
        helps -= present.max(axis=(0, 2), initial=0)[:, None]
    return helps


def _persists(looks: list[Look], outcome: str) -> bool:
    """Whether a surprise is followed by like ones. Hidden state does that; sensor noise is undone at the next step."""
    look = next(look for look in looks if outcome in look.outcomes)
    data, samples = look.pool.data, look.pool.samples[look.cells.rows[look.cells.filled]]
    surprise = np.zeros(len(data) + 1)
    surprise[samples] = look.residuals.values[look.cells.filled, look.outcomes.index(outcome)]
    earlier = surprise[ancestors(data, samples)[:5]]
    follows = earlier @ surprise[samples] / ((earlier**2).sum(axis=1) + 1e-12)
    return bool(follows[0] > PERSISTENT or follows[1:].mean() > LINGERING)
