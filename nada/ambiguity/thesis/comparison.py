"""The paired local comparison of §6.4: does grouping by one more measurable leave fewer conflicts?

The outcome is held fixed at the smaller set's, since the plain A can rise when a measurable is added. Both groups of
a pair share a centre, and a *conflict* is a member that ends differently from it.
"""

from dataclasses import dataclass, fields

import numpy as np

from nada.ambiguity.judgement import Extension
from nada.ambiguity.thesis.collection import MOST_VALUES, Collector
from nada.ambiguity.thesis.functions import different
from nada.ambiguity.thesis.lens import Lens
from nada.ambiguity.thesis.samples import Samples
from nada.transitions import Array

EVIDENCE = 4.0
"""How many standard deviations an improvement must stand above chance. Accepting any at all would add noise."""
LEAST_SHARE = 0.4
"""What a real-valued candidate must resolve if the set all but fixes it, since narrowing a box always helps a little.
The more freely it varies among look-alikes, the less it needs."""
TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over pairs of groups, of shape (candidates, outcomes)."""

    count: Array
    conflict: Array
    """The number of conflicts compared, and their sum, which differs only if they are distances."""
    resolved: Array
    squares: Array
    unfilled: Array
    """The conflict left unjudged because a finer group did not fill."""

    @classmethod
    def of(cls, before: Array, after: Array) -> "Tally":
        """From the conflict at each place. Where `after` is NaN both places are left out, to keep the sizes equal."""
        fall, paired = np.nan_to_num(before - after), ~np.isnan(after)
        parts = before * paired > 0, before * paired, fall, fall**2, before * ~paired
        return cls(*(part.sum(axis=(1, 2)) for part in parts))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, item.name) + getattr(other, item.name) for item in fields(self)))

    @property
    def gains(self) -> Array:
        """The share of all conflict that each candidate resolves."""
        return np.maximum(self.resolved, 0).sum(axis=1) / self.conflict.sum(axis=1).max(initial=TINY)

    @property
    def shares(self) -> Array:
        return self.resolved / np.maximum(self.conflict, TINY)

    @property
    def evidence(self) -> Array:
        """A paired sign test: with a useless candidate, a place is as likely to gain a conflict as to lose one."""
        return self.resolved / np.sqrt(np.maximum(self.squares, TINY))

    def extensions(self, lens: Lens, groups: Samples, tested: bool) -> tuple[Extension, ...]:
        """The candidates that help with some outcome, best first. If not `tested`, any improvement counts."""
        shares, evidence = self.shares, self.evidence
        least = np.where(lens.limits.discrete[lens.added], 0, LEAST_SHARE * (1 - lens.freedom(groups)))[:, None]
        helps = (evidence >= EVIDENCE) & (shares >= least) if tested else shares > 0
        return tuple(
            Extension(
                lens.candidates[k],
                {lens.names[c]: float(shares[k, c]) for c in np.flatnonzero(helps[k])},
                float(evidence[k, helps[k]].max()),
            )
            for k in np.argsort(-self.gains, kind="stable")
            if helps[k].any()
        )


@dataclass(frozen=True, eq=False)
class Pairs:
    """Ambiguity samples (eq. 6.3): groups of a set, each paired with one finer group for every candidate."""

    coarse: Samples
    before: Array
    """The conflict at each place of the coarse groups, with shape (groups, places, outcomes)."""
    after: Array
    """The same in each candidate's finer groups, along a first axis. NaN where one did not fill."""
    work: int

    @property
    def tally(self) -> Tally:
        return Tally.of(self.before, self.after)

    @property
    def counted(self) -> Tally:
        """The tally if every conflict counts as 1, whatever its distance."""
        return Tally.of(np.sign(self.before), np.sign(self.after))

    def resolved(self, candidate: int) -> Array:
        """By how much the conflict fell, with shape (groups, outcomes)."""
        return np.nan_to_num(self.before - self.after[candidate]).sum(axis=1)


def in_one_phase(lens: Lens, coarse: Samples) -> Pairs:
    """§6.5: a finer group is what remains of the coarse one. Being smaller, it looks better whatever is added."""
    before = lens.conflict(lens.outcomes(coarse))
    return Pairs(coarse, before, before * ~lens.apart(coarse)[..., None], 0)


def in_two_phases(lens: Lens, coarse: Samples, collector: Collector, attempt: int) -> Pairs:
    """§6.6: a finer group reuses what remains of the coarse one, and is filled up again to the same size."""
    outcomes, apart = lens.outcomes(coarse), lens.apart(coarse)
    finer = np.repeat(outcomes[None], len(apart), axis=0)
    rng, shattered = collector.generator("finer", attempt, lens.columns), np.argwhere(apart.any(axis=2))
    size = max(1, MOST_VALUES // coarse.before[0].size)
    for first in range(0, len(shattered), size):
        candidate, group = shattered[first : first + size].T
        groups = coarse[group].only(~apart[candidate, group])
        columns = np.c_[np.tile(np.array(lens.columns, int), (len(group), 1)), lens.added[candidate]]
        collector.sampler.fill(groups, columns, lens.limits.epsilon, rng)
        finer[candidate, group] = lens.outcomes(groups)
    after = np.where(np.isnan(finer - outcomes), np.nan, lens.conflict(finer))
    return Pairs(coarse, lens.conflict(outcomes), after, int(apart.sum()) + len(shattered) * collector.sampler.toll)


def conflicting(outcomes: Array, theta: Array) -> tuple[Array, Array]:
    """The group and place of the two samples that end furthest apart in each ambiguous group.

    The outcomes take turns, or constant noise in one would crowd out a rare event in another.
    """
    ambiguous = different(np.fmax.reduce(outcomes, axis=1), np.fmin.reduce(outcomes, axis=1), theta)
    turn = np.where(ambiguous, ambiguous.cumsum(axis=0), np.inf)
    group = np.argsort(turn.min(axis=1), kind="stable")[: ambiguous.any(axis=1).sum()]
    values = outcomes[group, :, turn[group].argmin(axis=1)]
    return np.repeat(group, 2), np.c_[np.nanargmin(values, axis=1), np.nanargmax(values, axis=1)].ravel()
