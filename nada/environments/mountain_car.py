"""The Mountain Car (thesis §2.5), with and without noise."""

import numpy as np

from nada.environments.base import Environment, Move, columns
from nada.transitions import Array

LEFT_END, GOAL, RIGHT_END, TOP_SPEED = -1.2, 0.5, 0.6, 0.07
THRUST, GRAVITY = 0.001, 0.0025


class MountainCar(Environment):
    """A weak car in a valley whose height is sin 3x. The state is (x, v).

    Every step pays -0.1, except that reaching x = 0.5 pays 0 and ends the episode.
    """

    title = "Mountain car"
    summary = "Rock a weak car out of a valley. Every step pays −0.1 until it reaches the flag."
    measurables = ("x", "v", *(f"F{n}" for n in range(3, 21)))
    key = (
        "x is the position and v the velocity; F3 = x + v, F4 = |xv|, F5 = cos x, F6 = cos v, F7 = x − 2v, F8 = xv, "
        "F9 = x², F10 = v², F11 = √|x|, F12 = √|v|, F13 = sin x cos v, F14 = x/100, F15 = v/100, F16 = 100x, "
        "F17 = 100v, F18 = |x| − |v|, F19 = sin x − cos v, F20 = v − 2x"
    )
    actions = ("REVERSE", "COAST", "FORWARD")
    cap = 20
    noise = 0.0

    def start(self, count: int, rng: np.random.Generator) -> Array:
        return rng.uniform((LEFT_END, -TOP_SPEED), (GOAL, TOP_SPEED), (count, 2))

    def allows(self, states: Array) -> Array:
        return states[:, 0] < GOAL

    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Move:
        x, v = states.T
        push = THRUST * (actions - 1) + rng.uniform(-self.noise, self.noise, len(x))
        v = np.clip(v + push - GRAVITY * np.cos(3 * x), -TOP_SPEED, TOP_SPEED)
        x = np.clip(x + v, LEFT_END, RIGHT_END)
        v = np.where((x == LEFT_END) & (v < 0), 0, v)
        return Move(columns(x, v), np.where(x >= GOAL, 0, -0.1), x >= GOAL)

    def measure(self, states: Array) -> Array:
        x, v = states.T
        sin_x, cos_v = np.sin(x), np.cos(v)
        return columns(
            *(x, v, x + v, abs(x * v), np.cos(x), cos_v, x - 2 * v, x * v, x**2, v**2),
            *(np.sqrt(abs(x)), np.sqrt(abs(v)), sin_x * cos_v, x / 100, v / 100, 100 * x, 100 * v),
            *(abs(x) - abs(v), sin_x - cos_v, v - 2 * x),
        )


class StochasticMountainCar(MountainCar):
    """The same car, with uniform noise of up to half its thrust."""

    title = "Mountain car, noisy"
    summary = "The mountain car with gusts of up to half the strength of its engine."
    noise = THRUST / 2
