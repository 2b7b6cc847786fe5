"""One scale for all evidence: standard deviations above chance."""

from statistics import NormalDist

import numpy as np

from nada.transitions import Array

FALSE_ALARMS = 2e-4
"""The chance, per set judged, that some useless measurable looks useful."""
FALSE_SUSPICIONS, SUSPECT_SHARE = 0.1, 0.03
"""Weaker evidence adds no measurable, but leaves a set in doubt if the share at stake is this large."""


def threshold(tests: int, alarms: float = FALSE_ALARMS) -> float:
    """The evidence that one of this many tests needs (Bonferroni)."""
    return -NormalDist().inv_cdf(alarms / max(tests, 100))


def standardise(total: Array, expected: Array, observed: Array) -> Array:
    """A sum of centred terms over its deviation, given their expected and their observed sum of squares.

    With this blend of the two, the tail is no heavier than a Gaussian's whatever the terms' distribution (Delyon,
    "Exponential inequalities for sums of weakly dependent variables"), so one coincidence is never evidence.
    """
    return total / np.sqrt((2 * expected + observed) / 3 + 1e-30)


def from_chi_square(statistic: Array, freedom: Array) -> Array:
    """Wilson and Hilferty's cube-root transform. With no degree of freedom there is no evidence."""
    spread = 2 / (9 * np.maximum(freedom, 1))
    deviations = (np.cbrt(statistic / np.maximum(freedom, 1)) - 1 + spread) / np.sqrt(spread)
    return np.where(freedom > 0, deviations, 0)
