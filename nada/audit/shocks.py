"""Columns that take part in events which no model here can predict, as a robot's sideways speed does in its impacts.

A test that cannot predict those events cannot show that such a column has no say in them. It is known by its own
surprises, which are the part of its change that neither the present nor the set's surprises explain: they are large
just when the set's are. H₀ is that the two sizes are uncorrelated.
"""

import numpy as np

from nada.audit.outcomes import Outcomes
from nada.prediction.constants import NEGLIGIBLE, TOLERANCE
from nada.prediction.dependence import MARGIN, every_pair, side_by_side
from nada.prediction.residuals import normalised, squares, standardised, winsorised
from nada.prediction.ridge import regress
from nada.transitions import Array, Members

FEW = 3
"""So few members may share shocks merely by being copies or functions of each other."""


def among_others(outcomes: Outcomes, names: list[str], new: Array, least_z: float) -> Array:
    """Which of these real-valued columns share the set's shocks, given the set. `new` is what it leaves of each."""
    sample, surprising = outcomes.sample, outcomes.typical()[1] > TOLERANCE
    if not names or not surprising.any():
        return np.zeros(len(names), bool)
    changes = outcomes.model.fit(np.concatenate([sample.response(name).values for name in names]))
    own = regress(changes.residuals, standardised(outcomes.residuals), sample.split) * changes.known
    level = standardised(new)
    own -= level * (np.vecdot(own, level) / len(sample))[:, None]
    theirs = _sizes(outcomes.residuals[surprising], outcomes.known[surprising]).mean(axis=0, keepdims=True)
    left = outcomes.model.fit(np.concatenate([theirs, _sizes(own, changes.known)]), held_out=False).residuals
    together = every_pair(left[:1], left[1:])
    passed = (together.correlation[0] > 0) & (together.z[0] >= least_z + MARGIN)
    return passed & (squares(own) > TOLERANCE * changes.totals)


def among_members(outcomes: Outcomes, least_z: float) -> Members:
    """The real-valued members that plainly share the shocks of the others."""
    surprising, names = outcomes.unexplained > TOLERANCE, outcomes.sample.data.names
    if surprising.sum() < 2:
        return ()
    left = standardised(outcomes.residuals)
    precision = np.linalg.inv(left.astype(float) @ left.T / left.shape[1] + NEGLIGIBLE**0.5 * np.eye(len(left)))
    own = _sizes(precision.astype(np.float32) @ left, outcomes.known)
    sizes = _sizes(left, outcomes.known) * surprising[:, None]
    together = side_by_side(normalised(own), normalised(sizes.sum(axis=0) - sizes))
    passed = (together.correlation > 0) & (together.share >= TOLERANCE) & (together.z >= least_z)
    passed &= outcomes.unexplained / np.diag(precision) > TOLERANCE**2 + NEGLIGIBLE**0.5 * outcomes.unexplained
    real = {names[j] for j in outcomes.state.owners[~outcomes.state.discrete]}
    coupled = tuple(name for name, shared in zip(outcomes.names, passed, strict=True) if shared and name in real)
    return coupled if len(coupled) > FEW else ()


def _sizes(residuals: Array, known: Array) -> Array:
    return np.where(known, abs(standardised(winsorised(residuals, known))), np.float32(np.nan))
