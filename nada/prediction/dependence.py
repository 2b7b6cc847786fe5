"""The test of conditional independence: the generalised covariance measure, with errors taken over blocks of time.

Shah and Peters, "The hardness of conditional independence testing and the generalised covariance measure". If y and z
are independent given x, the product of their residuals on x has mean 0, and the bias that the two regressions leave is
the product of their errors.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from nada.prediction.constants import BLOCKS, CONFIDENCE, FALSE_ALARMS, NEGLIGIBLE
from nada.prediction.residuals import squares
from nada.transitions import Array

MARGIN = NormalDist().inv_cdf(CONFIDENCE)
"""The standard errors between an estimate and its bound."""


@dataclass(frozen=True, eq=False)
class Covariance:
    """The correlation of residuals, with its standard error."""

    correlation: Array
    error: Array
    z: Array
    """The blocks' sum over the root of their sum of squares, without its sign.

    If each block's sum is as likely to be negative as positive, its tail is no heavier than a Gaussian's, whatever
    their distribution (Efron, "Student's t-test under symmetry conditions"). So one coincidence is never evidence.
    """

    @property
    def share(self) -> Array:
        """The share of one residual's variance that the other explains."""
        return self.correlation**2

    @property
    def bound(self) -> Array:
        """An upper confidence bound on the share."""
        return np.minimum(abs(self.correlation) + MARGIN * self.error, 1) ** 2


def every_pair(left: Array, right: Array) -> Covariance:
    """Each variable on the left with each on the right."""
    sums = in_blocks(left).transpose(1, 0, 2) @ in_blocks(right).transpose(1, 2, 0)
    return _of_sums(sums, np.outer(squares(left), squares(right)))


def side_by_side(left: Array, right: Array) -> Covariance:
    """Each variable on the left with the one beside it."""
    return _of_sums(np.vecdot(in_blocks(left), in_blocks(right)).T, squares(left) * squares(right))


def z_of_sum(values: Array) -> Array:
    """The z-score, over blocks and with its sign, of each variable's sum."""
    sums = in_blocks(values).sum(axis=2).astype(float)
    return sums.sum(axis=1) / (np.linalg.norm(sums, axis=1) + 1e-30)


def in_blocks(values: Array) -> Array:
    """As (variable, block, sample). The few samples that would not fill a block are left out."""
    length = max(round(values.shape[1] / BLOCKS), 1)
    count = values.shape[1] // length
    return values[:, : count * length].reshape(len(values), count, length)


def effective_blocks(residuals: Array) -> Array:
    """About how many blocks carry each variable's variance. No z-score can be much above its root."""
    energy = np.vecdot(in_blocks(residuals), in_blocks(residuals)).astype(float)
    return energy.sum(axis=1) ** 2 / ((energy**2).sum(axis=1) + 1e-60)


def threshold(tests: float, alarms: float = FALSE_ALARMS) -> float:
    """The z-score that one of this many two-sided tests needs (Bonferroni)."""
    return -NormalDist().inv_cdf(alarms / 2 / max(tests, 1))


def counts(share: Array | float, unexplained: Array | float) -> Array:
    """Whether explaining this share of an outcome's error is more than rounding, or a trace of misfit.

    The better the outcome is predicted, the more of the remainder it takes.
    """
    return np.square(share) * unexplained >= NEGLIGIBLE


def _of_sums(sums: Array, norms: Array) -> Covariance:
    sums, scale = sums.astype(float), np.sqrt(norms) + 1e-30
    total, count = sums.sum(axis=0), max(len(sums), 1)
    sums -= total / count
    variance = (sums * sums).sum(axis=0)
    # Two slow residuals repeat the same evidence in block after block, so the variance is that of an autoregression.
    lasting = np.clip((sums[1:] * sums[:-1]).sum(axis=0) / (variance + 1e-60) - 1 / count**0.5, 0, None)
    variance *= (1 + lasting) / (1 - lasting)
    z = abs(total) / (np.sqrt(variance + total**2 / count) + 1e-30)
    return Covariance(total / scale, np.sqrt(variance) / scale, z)
