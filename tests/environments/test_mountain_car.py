from math import cos, sin, sqrt

import numpy as np
import pytest
from gymnasium.envs.classic_control import MountainCarEnv
from scipy.stats import kstest, uniform

from nada.environments import environment


def test_it_moves_as_gymnasium_does():
    states, actions, move, _ = environment("mountain-car").walk(4_000, np.random.default_rng(0))
    assert move.terminated.any() and (move.states == (-1.2, 0)).all(axis=1).any() and (move.states[:, 1] == 0.07).any()
    car = MountainCarEnv()
    for state, action, after, reward, ended in zip(states, actions, *move, strict=True):
        car.state = state
        arrived = car.step(int(action))[2]
        assert abs(after - car.state).max() < 1e-12
        assert (reward, ended) == (0 if arrived else -0.1, arrived)


def test_the_noise_is_uniform_within_half_the_thrust():
    states, coast = np.tile((-0.3, 0.01), (5_000, 1)), np.ones(5_000, int)
    calm, gusty = (
        environment(name).step(states, coast, np.random.default_rng(0)).states
        for name in ("mountain-car", "mountain-car-stochastic")
    )
    shift, noise = (gusty - calm).T
    assert shift == pytest.approx(noise, abs=1e-12)
    assert kstest(noise, uniform(-0.0005, 0.001).cdf).pvalue > 0.001


def test_measurables(measure):
    x, v = -0.7, 0.03
    listed = [x + v, 0.021, cos(x), cos(v), -0.76, -0.021, 0.49, 0.0009, sqrt(0.7), sqrt(v), sin(x) * cos(v)]
    listed += [-0.007, 0.0003, -70, 3, 0.67, sin(x) - cos(v), 1.43]
    expected = {"x": x, "v": v} | {f"F{n}": value for n, value in enumerate(listed, 3)}
    assert measure("mountain-car", x, v) == pytest.approx(expected)
