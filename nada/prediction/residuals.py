"""What a model leaves of some variables, and the ways to measure it. A residual is 0 wherever it is not known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nada.prediction.constants import TYPICAL
from nada.transitions import Array


@dataclass(frozen=True, eq=False)
class Fit:
    residuals: Array
    known: Array
    totals: Array
    """Each variable's sum of squares about its mean."""
    linear: Array
    """The residuals of a linear fit."""

    @cached_property
    def unexplained(self) -> Array:
        """The error as a share of the variance: 1 − R²."""
        return squares(self.residuals) / self.totals


def squares(values: Array) -> Array:
    """Each variable's sum of squares."""
    return np.vecdot(values, values).astype(float)


def centred(values: Array, known: Array) -> Array:
    """Each variable less its mean, and 0 where it is not known."""
    if known.all():
        return values - values.mean(axis=1, keepdims=True)
    filled = np.where(known, values, np.float32(0))
    filled -= (filled.sum(axis=1) / np.maximum(np.count_nonzero(known, axis=-1), 1)).astype(np.float32)[:, None]
    filled *= known
    return filled


def standardised(residuals: Array) -> Array:
    """Each variable with a mean square of 1."""
    return residuals * np.sqrt(residuals.shape[1] / (squares(residuals) + 1e-20)).astype(np.float32)[:, None]


def normalised(values: Array) -> Array:
    """Each variable with mean 0 and variance 1, and 0 for a gap."""
    return standardised(centred(values, values == values))


def typical(residuals: Array, known: Array) -> Array:
    """The size that each variable's typical residuals stay below."""
    step = residuals.shape[1] // 1_000 | 1
    sizes, counts = np.sort(abs(residuals[:, ::step]), axis=1), np.count_nonzero(known[:, ::step], axis=1)
    return sizes[np.arange(len(sizes)), sizes.shape[1] - 1 - ((1 - TYPICAL) * counts).astype(int)]


def limits(residuals: Array, known: Array) -> Array:
    """Twice the size of a typical residual, as a column. Beyond it, a residual is an outlier."""
    least = np.sqrt(squares(residuals) / residuals.shape[1]) / 10 + 1e-20
    return np.maximum(2 * typical(residuals, known), least).astype(np.float32)[:, None]


def winsorised(residuals: Array, known: Array) -> Array:
    """Residuals whose outliers, such as a robot's impacts, no longer drown the typical samples."""
    limit = limits(residuals, known)
    return np.minimum(np.maximum(residuals, -limit), limit)
