"""How much a test that found nothing has shown: bounds on each column's effect, and the power to find one."""

from itertools import compress

import numpy as np

from nada.audit import shocks
from nada.audit.columns import ColumnTest
from nada.audit.report import Obstacle
from nada.prediction.constants import CONFIDENCE, FIXED, HALF, MISFIT, NEGLIGIBLE, TOLERANCE
from nada.prediction.dependence import MARGIN, effective_blocks, in_blocks, threshold
from nada.prediction.residuals import normalised, squares
from nada.transitions import Array


def bounds(test: ColumnTest) -> Array:
    """An upper confidence bound on the share of any outcome's variance that each variable explains.

    The test sees only what is new in a variable beside the action, so the bound is scaled up to all that is new in it.
    """
    # An outcome that surprises only a few times is no ground to keep whatever happened to be high at those times.
    unexplained = np.minimum(test.outcomes.unexplained, 1) * ~_rare(test.outcomes.residuals)
    seen = np.maximum((test.plain.bound * unexplained[:, None]).max(axis=0), test.screened_bounds)
    # Where nothing was seen to go wrong, there is no standard error, and the rule of three bounds what was missed.
    seen = np.maximum(seen, -np.log(1 - CONFIDENCE) / max(test.outcomes.model.known.sum(), 1))
    return np.where(_given_away(test), 1, np.minimum(seen / np.maximum(_beyond_action(test), 1e-30), 1))


def obstacles(test: ColumnTest) -> dict[str, Obstacle]:
    """The columns that vary on their own, and that the test cannot rule out."""
    found: dict[Obstacle, Array] = {
        "weak": bounds(test) > TOLERANCE,
        "seldom": _seldom(test) & test.searched,
        "collinear": _collinear(test),
        "shocks": _jolted(test),
        "action": _given_away(test),
    }
    return {test.candidates.names[j]: why for why, which in found.items() for j in np.flatnonzero(which & _free(test))}


def detectable(test: ColumnTest) -> Array:
    """For each response, the share of its error that a steady effect needs, to pass with the stated confidence."""
    outcomes, free = test.outcomes, _free(test)
    blocks = np.maximum(in_blocks(outcomes.known).any(axis=2).sum(axis=1), 1)
    # The z-score's own denominator holds the effect, so the threshold is converted to standard errors.
    needed = test.threshold / np.sqrt(np.maximum(1 - test.threshold**2 / blocks, 1e-9)) + MARGIN
    error = 1 / np.sqrt(np.maximum(outcomes.known.sum(axis=1), 1))
    if free.any():
        error = np.maximum(error, np.median(np.minimum(test.plain.error, test.robust.error)[:, free], axis=1))
    return np.minimum((needed * error) ** 2, 1)


def _rare(values: Array) -> Array:
    return effective_blocks(values) < threshold(1) ** 2


def _free(test: ColumnTest) -> Array:
    return ~test.candidates.fixed & (test.candidates.totals > 1e-20)


def _beyond_action(test: ColumnTest) -> Array:
    """The share of what the members leave of each variable that the action leaves too."""
    rows = test.candidates.known.sum(axis=1) / np.maximum(test.known.sum(axis=1), 1)
    return np.minimum(rows * squares(test.new) / (squares(test.candidates.residuals) + 1e-30), 1)


def _given_away(test: ColumnTest) -> Array:
    return _beyond_action(test) <= FIXED


def _collinear(test: ColumnTest) -> Array:
    """Which variables have a memory of their own, but keep so close to the members that an effect could hide there.

    The test sees only what the members leave of a variable, so its variance inflation divides the test's power. That
    is room to hide in where the set's errors are shocks that it fails to predict, and not independent noise.
    """
    outcomes, left = test.outcomes, test.candidates.unexplained
    poor = outcomes.typical()[1] * outcomes.unexplained > TOLERANCE  # Both in typical samples and overall.
    needed = np.maximum(detectable(test)[:, None], ((test.threshold + MARGIN) * test.plain.error) ** 2)
    unseen = (needed * (np.minimum(outcomes.unexplained, 1) * poor)[:, None]).max(axis=0)
    hiding = (left <= HALF) & (unseen > TOLERANCE * left)
    suspect = (left <= 1 - MISFIT) & (bounds(test) > TOLERANCE)
    close = test.searched & ((hiding & test.remembering) | (suspect & test.lasting))
    return close & bool(close.any() and test.coupled)


def _jolted(test: ColumnTest) -> Array:
    """Which variables with a memory of their own share the set's shocks."""
    tested = test.searched & ~test.candidates.discrete & test.remembering
    names = list(compress(test.candidates.names, tested))
    tested[tested] = shocks.among_others(test.outcomes, names, test.new[tested], test.threshold)
    return tested


def _seldom(test: ColumnTest) -> Array:
    """Which variables moved in too few blocks for any test, at times when some outcome was not well predicted."""
    outcomes, seldom = test.outcomes, _rare(normalised(test.candidates.values)) & _free(test)
    energy = test.new[seldom] ** 2
    errors = (
        outcomes.residuals**2 @ energy.T / (energy.sum(axis=1) + 1e-30) * energy.shape[1] / outcomes.totals[:, None]
    )
    seldom[seldom] = errors.max(axis=0, initial=NEGLIGIBLE) > TOLERANCE
    return seldom
