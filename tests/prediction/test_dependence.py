"""The z-score of two residuals has no more than a Gaussian's tails where they are independent."""

import numpy as np
import pytest
from scipy.signal import lfilter

from nada.prediction.dependence import side_by_side, threshold


@pytest.mark.parametrize("memory", [0, 0.9, 0.99])
@pytest.mark.parametrize("freedom", [1, 30])
def test_independent_residuals_pass_at_about_the_stated_rate(memory, freedom):
    draws = np.random.default_rng(0).standard_t(freedom, size=(2, 1_000, 5_000))
    left, right = lfilter([1], [1, -memory], draws).astype(np.float32)
    assert (side_by_side(left, right).z >= threshold(1, 0.01)).sum() <= 22


def test_the_interval_covers_the_true_correlation():
    shared, own = np.random.default_rng(1).normal(size=(2, 1_000, 2_000)).astype(np.float32)
    assert (side_by_side(shared, 0.1 * shared + 0.99**0.5 * own).bound < 0.01).sum() <= 40
