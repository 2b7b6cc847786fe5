"""The paired local comparison of §6.4: does grouping by one more measurable leave fewer conflicts?

The outcome is held fixed at the smaller set's, since the plain A can rise when a measurable is added. Both groups of
a pair share a centre, and a *conflict* is a member that ends differently from it.
"""

from dataclasses import dataclass

import numpy as np

from nada.ambiguity.judgement import Extension
from nada.ambiguity.thesis.functions import different
from nada.transitions import Array, Members

EVIDENCE = 4.0
"""How many standard deviations above chance an improvement must stand. The thesis accepts any, and so adds noise."""
LEAST_SHARE = 0.05


def conflicting(outcomes: Array, theta: Array, most: int) -> tuple[Array, Array]:
    """The group and place of the two samples that lie furthest apart in each ambiguous group, at most `most` in all.

    Outcomes that are seldom ambiguous come first, or constant noise in one would crowd out a rare event in another.
    """
    ambiguous = different(np.fmax.reduce(outcomes, axis=1), np.fmin.reduce(outcomes, axis=1), theta)
    turn = np.where(ambiguous, ambiguous.cumsum(axis=0), np.inf)
    group = np.argsort(turn.min(axis=1), kind="stable")[: min(ambiguous.any(axis=1).sum(), most // 2)]
    values = outcomes[group, :, turn[group].argmin(axis=1)]
    if not len(group):
        return group, group
    return np.repeat(group, 2), np.c_[np.nanargmin(values, axis=1), np.nanargmax(values, axis=1)].ravel()


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over all the pairs of groups so far, of shape (candidates, outcomes)."""

    conflict: Array
    resolved: Array
    squares: Array

    @classmethod
    def of(cls, coarse: Array, fine: Array) -> "Tally":
        """From the conflict at each place, of shape (candidates, pairs, places, outcomes)."""
        fall = coarse - fine
        return cls(*(part.sum(axis=(1, 2)) for part in (coarse, fall, fall**2)))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.conflict + other.conflict, self.resolved + other.resolved, self.squares + other.squares)

    @property
    def gains(self) -> Array:
        """The share of all conflict that each candidate resolves."""
        return np.maximum(self.resolved, 0).sum(axis=1) / max(self.conflict.sum(axis=1).max(initial=0), 1e-300)

    def extensions(self, candidates: Members, outcomes: Members, tested: bool) -> tuple[Extension, ...]:
        """The candidates that help with some outcome, best first. If not `tested`, any improvement counts."""
        share = self.resolved / np.maximum(self.conflict, 1e-300)
        evidence = self.resolved / np.sqrt(np.maximum(self.squares, 1e-300))
        helps = (evidence >= EVIDENCE) & (share >= LEAST_SHARE) if tested else share > 0
        return tuple(
            Extension(
                candidates[k],
                {outcomes[c]: float(share[k, c]) for c in np.flatnonzero(helps[k])},
                float(evidence[k, helps[k]].max()),
            )
            for k in np.argsort(-self.gains, kind="stable")
            if helps[k].any()
        )
