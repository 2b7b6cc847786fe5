"""The ambiguity functions and the thresholds, against their definitions."""

from dataclasses import replace

import numpy as np
import pytest

from nada.ambiguity.thesis import functions
from nada.ambiguity.thesis.samples import Samples
from nada.ambiguity.thesis.thresholds import Thresholds, log_threshold, mean_threshold
from nada.environments import ENVIRONMENTS
from nada.parameters import Parameters


def test_each_function_equals_its_definition_on_sets():
    rng = np.random.default_rng(0)
    outcomes = rng.integers(4, size=(200, 6, 2)).astype(float)
    outcomes[:, 1:][rng.random((200, 5)) < 0.3] = np.nan
    theta, unit = np.array([1.0, 0.0]), np.array([2.0, 0.5])
    found = functions.count(outcomes), functions.box(outcomes, theta), functions.distance(outcomes, theta, unit)
    for group, count, box, distance in zip(outcomes, *found, strict=True):
        seen = np.array(sorted({tuple(row) for row in group if not np.isnan(row).any()}))
        assert count == len(seen) - 1
        assert box == max(sum((abs(a - b) > theta).any() for b in seen) for a in seen)
        assert distance == max((abs(a - b) * (abs(a - b) > theta) / unit).max() for a in seen for b in seen)


def test_equal_outcomes_have_no_distance_and_distant_ones_keep_theirs():
    outcomes = np.array([[[1.0], [1.0]], [[1.0], [1.05]], [[1.0], [6.0]]])
    assert functions.distance(outcomes, np.array([0.1]), np.ones(1)).tolist() == [0, 0, 5]
    assert functions.distance(outcomes, np.zeros(1), np.zeros(1)).tolist() == [0, 1, 1]


def test_a_larger_rho_is_finer_and_a_larger_kappa_more_forgiving():
    steps = np.array([0, 1, -(np.e**2), 0])
    assert mean_threshold(steps, 2) == pytest.approx((1 + np.e**2) / 8)
    assert log_threshold(steps, 1, 0) == pytest.approx(np.e)
    assert log_threshold(steps, 2, 3) == pytest.approx(np.e**4 / 2)
    assert log_threshold(np.zeros(3), 1, 1) == 0


def test_a_reward_with_few_values_is_compared_exactly():
    """Merely dropping its zero steps would give a threshold of 40, above the largest gap of 15."""
    data = ENVIRONMENTS["continuous-labyrinth"].sample(5_000)
    limits = Thresholds.of(data, Parameters(rho=0.1, kappa=0))
    assert limits.theta[len(data.names)] == 0
    np.testing.assert_allclose(limits.epsilon[:-1], 10 * abs(data.after - data.now).mean(axis=0))


def test_a_grid_has_no_tolerance_however_many_values_it_takes():
    limits = Thresholds.of(ENVIRONMENTS["labyrinth-500"].sample(2_000), Parameters(rho=0.1))
    assert not limits.epsilon.any()
    assert not limits.theta.any()


def test_the_rewards_steps_never_span_a_reset():
    data = ENVIRONMENTS["pinball"].sample(2_000)
    episode = np.cumsum(data.previous < 0)
    limits = [Thresholds.of(replace(data, reward=data.reward + shift), Parameters()) for shift in (0, 100 * episode)]
    np.testing.assert_allclose(limits[0].theta, limits[1].theta)


def test_a_measurable_that_never_moves_is_unambiguous_across_the_box():
    data = ENVIRONMENTS["mountain-car"].sample(20)
    still = Samples.of(replace(data, after=data.now))
    assert functions.box(still[None].outcomes(np.array([0])), np.array([1e-9])).tolist() == [0]
