"""Whether the step before explains what no present measurable does."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nada.ambiguity.auto.association import Leftover
from nada.ambiguity.auto.look import Look
from nada.ambiguity.auto.pool import Pool
from nada.ambiguity.auto.scaling import scale, table
from nada.ambiguity.auto.significance import threshold
from nada.transitions import Array, Members

WORTH_TELLING, BEYOND_NOISE = 0.08, 0.4
"""Ambiguity that history must resolve to be mentioned, and to be more than sensor noise (which gives up to 0.25)."""
PERSISTENT, EVERYWHERE = 0.2, 0.9


@dataclass(frozen=True)
class Echo:
    """An outcome that the step before helps to predict."""

    outcome: str
    share: float
    hidden_state: bool
    """False if noisy sensors, which history always averages down a little, would explain it."""


def echo(pool: Pool, count: int, looks: Callable[[int, Array], list[Look]], members: Members) -> Echo | None:
    """The clearest echo among the pool's first rows. `looks` examines the set on some of so many rows."""
    data, later = pool.data, pool.samples[:count]
    before = data.previous[later]
    if not (before >= 0).any():
        return None
    # The change that led here, since the last value itself differs too little from the present one to be news.
    past = [
        data.now[before, j] - (0 if data.measurables[j].labels else data.now[later, j]) for j in data.indices(members)
    ]
    past += [*data.actions[before].T, data.reward[before], data.reward[before] - data.reward[data.previous[before]]]
    columns = table([scale(values).values for values in past], count)
    found = []
    for look in looks(count, before >= 0):
        values = look.cells.gather(columns)
        leftover = Leftover.of(look.cells, values)
        resolved, evidence = look.residuals.explain(values, leftover)
        # The last reward is often a function of the present state, and then mirrors the misfit where it jumps.
        news = (look.residuals.looseness(leftover) >= EVERYWHERE) | (resolved >= BEYOND_NOISE) | look.cells.exact
        resolved = (resolved * (news & (evidence >= threshold(evidence.size)))).max(axis=(0, 2))
        if resolved.max() >= WORTH_TELLING:
            # What a present column explains too, even one that the set fixes, is the regression's misfit.
            present = look.residuals.explain(look.values, Leftover.of(look.cells, look.values, least=0))[0]
            resolved -= present.max(axis=(0, 2), initial=0)
        found += [(float(resolved[k]), look.outcomes[k]) for k in np.flatnonzero(resolved >= WORTH_TELLING)]
    if not found:
        return None
    whole = looks(len(pool), np.ones(len(pool), bool))
    echoes = [Echo(name, share, share >= BEYOND_NOISE or _persists(whole, name)) for share, name in found]
    return max(echoes, key=lambda item: (item.hidden_state, item.share))


def _persists(looks: list[Look], outcome: str) -> bool:
    """Whether a surprise is followed by a like one. Hidden state does that; sensor noise does the opposite."""
    look = next(look for look in looks if outcome in look.outcomes)
    data, samples = look.pool.data, look.pool.samples[look.cells.rows[look.cells.filled]]
    surprise = np.zeros(len(data) + 1)
    surprise[samples] = look.residuals.values[look.cells.filled, look.outcomes.index(outcome)]
    now, before = surprise[samples], surprise[data.previous[samples]]
    return bool(now @ before > PERSISTENT * (before @ before))
