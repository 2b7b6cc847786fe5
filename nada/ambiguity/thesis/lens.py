"""Samples as one abstraction sees them."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from nada.ambiguity.thesis import functions
from nada.ambiguity.thesis.samples import Samples, channels_of
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.transitions import Array, Members, Transitions

SELDOM = 0.2


@dataclass(frozen=True, eq=False)
class Lens:
    """A set's source and target subspaces (appendix A), with the ambiguity function that scores its groups."""

    members: Members
    columns: tuple[int, ...]
    """The members' columns, which group the samples."""
    names: Members
    channels: Array
    """The outcomes' columns, and `names` their names."""
    candidates: Members
    added: Array
    """The columns of the measurables left out, and `candidates` their names."""
    limits: Thresholds
    function: str

    @classmethod
    def of(cls, data: Transitions, members: Members, limits: Thresholds, function: str) -> "Lens":
        candidates = tuple(name for name in data.names if name not in members)
        target = data.outcome_names(members), channels_of(data, members)
        added = np.array(data.indices(candidates), int)
        return cls(members, tuple(data.indices(members)), *target, candidates, added, limits, function)

    @property
    def theta(self) -> Array:
        return self.limits.theta[self.channels]

    def outcomes(self, groups: Samples) -> Array:
        return groups.outcomes(self.channels)

    def ambiguity(self, outcomes: Array) -> Array:
        """Λ of each group."""
        if self.function == "distance":
            return functions.distance(outcomes, self.theta, self.limits.unit[self.channels])
        return functions.count(outcomes) if self.function == "count" else functions.box(outcomes, self.theta)

    def conflict(self, outcomes: Array) -> Array:
        """How differently from its centre each place ends, in each outcome: 0 or 1, or else the distance."""
        centre = outcomes[..., :1, :]
        if self.function == "distance":
            return functions.distances(outcomes, centre, self.theta, self.limits.unit[self.channels])
        return functions.different(outcomes, centre, self.theta).astype(float)

    def freedom(self, groups: Samples) -> Array:
        """The share of look-alikes that each candidate tells from their centre, or 1 if there are none to tell."""
        compared = np.isfinite(groups.before[:, 1:, self.added] - groups.before[:, :1, self.added]).sum(axis=(0, 1))
        return np.where(compared, self.apart(groups).sum(axis=(1, 2)) / np.maximum(compared, 1), 1)

    def determined(self, groups: Samples) -> Members:
        """The candidates that never vary within these groups or, if they are real-valued, seldom."""
        allowed = np.where(self.limits.discrete[self.added], 0, SELDOM)
        return tuple(compress(self.candidates, self.freedom(groups) <= allowed))

    def apart(self, groups: Samples) -> Array:
        """Whether each candidate tells each place from its centre, with shape (candidates, groups, places).

        It has to do so by θ as well as by ε, or any function of the members would help just by narrowing the box.
        """
        values = np.moveaxis(groups.before[..., self.added], 2, 0)
        reach = np.maximum(self.limits.epsilon[self.added], self.limits.theta[self.added])
        return functions.different(values, values[..., :1], reach[:, None, None])
