"""The cart-pole, against a check value and Gymnasium's equations of motion."""

from math import cos, pi, sin, tan

import numpy as np
import pytest
from gymnasium.envs.classic_control import CartPoleEnv

from nada.environments import environment

FORCES = {"PUSH LEFT": -5, "NUDGE LEFT": -0.1, "NUDGE RIGHT": 0.1, "PUSH RIGHT": 5}


def test_a_push_from_hanging_rest(step):
    after, reward, ended = step("cartpole-simple", (0, 0, pi, 0), "PUSH RIGHT")
    assert after == pytest.approx((0.024370, 0.486991, 3.177780, 0.715153), abs=1e-6)
    assert (reward, ended) == (pytest.approx(cos(3.177780)), False)


@pytest.mark.parametrize("action", FORCES)
def test_it_moves_as_gymnasium_does_but_for_friction(step, action):
    plant = CartPoleEnv()
    plant.gravity, plant.tau, plant.force_mag = 9.81, 0.01, FORCES[action]
    plant.x_threshold = plant.theta_threshold_radians = np.inf
    for start in environment("cartpole-simple").start(30, np.random.default_rng(0)):
        state = start
        for _ in range(10):
            plant.state = state
            plant.step(1)
            # Gymnasium leaves the acceleration out of the positions' own update.
            state = np.array(plant.state) + np.roll((plant.state - state) * (0, 1, 0, 1), -1) * plant.tau / 2
        state[2] %= 2 * pi
        assert step("cartpole-simple", start, action)[0] == pytest.approx(state, abs=2e-4)


@pytest.mark.parametrize(
    ("state", "penalty"),
    [((2.39, 1, 1, 7), -100), ((-2.39, -1, 1, 0), -100), ((0, 0, 1, 7), -1), ((0, 0, 4, -7), -1), ((2, 1, 1, 4), None)],
)
def test_the_two_rewards(step, state, penalty):
    after, reward, ended = step("cartpole-simple", state, "NUDGE LEFT")
    assert (reward, ended) == (pytest.approx(cos(after[2])), penalty == -100)
    assert step("cartpole-complex", state, "NUDGE LEFT") == (after, penalty or reward, ended)


def test_measurables(measure):
    s, c = sin(2), cos(2)
    expected = {"x": 1, "v": -4, "s": s, "c": c, "a": 3, "h": -7, "i": 2, "j": s + c, "k": tan(2), "l": 2 + s * c}
    assert measure("cartpole-complex", 1, -4, 2, 3) == pytest.approx(expected)
