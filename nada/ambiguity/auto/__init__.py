"""The default estimator: exact counts where states recur, and neighbourhoods elsewhere."""

from typing import Protocol

import numpy as np

from nada.ambiguity.auto.counts import Counts
from nada.ambiguity.auto.history import Echo
from nada.ambiguity.auto.neighbourhoods import Neighbourhoods
from nada.ambiguity.codes import codes, fingerprints, levels, representatives
from nada.ambiguity.judgement import Estimator, Judgement
from nada.parameters import Parameters
from nada.transitions import Array, Members, Transitions

RECURRING, RECURRING_UNDER_NOISE = 0.08, 0.8


class Auto(Estimator, Protocol):
    """What the default search and the verdict ask beyond a judgement."""

    exact: bool
    """Whether groups are exact, so that no true set is rejected for being ill-conditioned."""
    scan_limit: int
    """How many sets `refutes` gets through in a moment."""

    def judge(self, members: Members, separator: str | None = None) -> Judgement:
        """Judge a set. Its witness shows `separator` at work, if that is a useful extension."""

    def refutes(self, members: Members) -> bool:
        """A cheap check. True means that the set is not stable; False means that it has to be judged."""

    def judge_beside(self, members: Members, stable: Members) -> Judgement:
        """Judge a set, knowing a stable one: if each fixes the other's members, both hold the same state."""

    def looseness(self, members: Members, name: str) -> float:
        """The share of the samples at which a set does not fix a left-out measurable."""

    def unrest(self, members: Members) -> float:
        """How badly conditioned a set is, as a quick sum of its ambiguities. Comparable within one size."""

    def history(self, members: Members) -> Echo | None:
        """An outcome that the step before explains where the set does not, if there is one."""


def auto(data: Transitions, parameters: Parameters) -> Auto:
    """The way of judging that suits these samples."""
    states = _recurring_states(data)
    return Neighbourhoods(data, parameters) if states is None else Counts(data, states)


def _recurring_states(data: Transitions) -> Array | None:
    """Each sample's state as a code, if all columns are discrete and the same state and action come up again."""
    head = data.now[:2_000]
    if any(len(levels(column)) > 0.9 * len(head) > 50 for column in head.T):
        return None
    states = codes(fingerprints(data.now.T, len(data)))
    situations = codes(fingerprints([states, *data.actions.T], len(data)))
    repeats = np.bincount(situations)
    if np.mean(repeats > 1) < RECURRING:
        return None
    distinct = data.now[representatives(states)]
    for column in distinct.T:
        values = levels(column[np.isfinite(column)])
        if len(values) > max(len(data) / 20, len(distinct) / 1.5) and (values % 1).any():
            return None
    if np.mean(repeats[situations] > 1) >= RECURRING_UNDER_NOISE:
        return states
    whole = np.isfinite(data.reward) & np.isfinite(data.after).any(axis=1)
    endings = fingerprints([situations, data.reward, *data.after.T], len(data))
    return states if len(levels(endings[whole])) == len(levels(situations[whole])) else None
