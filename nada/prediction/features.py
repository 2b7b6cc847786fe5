"""Finding where a log stops listing measurements, and starts to list features that were computed from them."""

import numpy as np

from nada.prediction.constants import MISFIT, NEGLIGIBLE
from nada.prediction.residuals import normalised
from nada.transitions import Array

FEW, MOST, SAMPLES = 32, 512, 5_000
"""So few near-functions can be tested one by one. The others are how much of a log is read to count them."""


def first_feature(values: Array) -> int:
    """The first variable of a long run in which most are nearly linear in those before them, or else their number.

    A robot may report hundreds of inertias and speeds that follow from its joints. Each helps an imperfect model a
    little, and no model that a log can train shows all of them to be functions.
    """
    if len(values) <= FEW:
        return len(values)
    some = values[:, :: values.shape[1] // SAMPLES + 1]
    some = normalised(some[: min(MOST, some.shape[1] // 10)]).astype(float)
    gram = some @ some.T / max(some.shape[1], 1) + NEGLIGIBLE * np.eye(len(some))
    unexplained = np.diag(np.linalg.cholesky(gram)) ** 2
    # A constant or an exact copy is no trouble, and counts for neither side.
    lead = np.r_[0, np.cumsum(np.sign(unexplained - MISFIT) * (unexplained > NEGLIGIBLE / MISFIT**2))]
    fallen = np.flatnonzero(lead < np.maximum.accumulate(lead) - FEW)
    return int(lead[: fallen[0]].argmax()) if len(fallen) else len(values)
