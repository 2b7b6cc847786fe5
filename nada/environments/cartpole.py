"""The Cart-Pole Swing-Up (thesis §2.4), with its two rewards."""

import numpy as np

from nada.environments.base import Environment, Move, columns
from nada.transitions import Array

GRAVITY, CART_MASS, POLE_MASS, HALF_LENGTH = 9.81, 1.0, 0.1, 0.5
TRACK_FRICTION, POLE_FRICTION = 0.0005, 0.000002
FORCES = np.array([-5, -0.1, 0.1, 5])
TRACK, SUBSTEPS, DT = 2.4, 10, 0.01


class CartPole(Environment):
    """A pole hinged on a cart. The state is (x, v, angle, a): the angle is 0 upright and a is its velocity.

    A step lasts 0.1 s. The reward is the cosine of the new angle, and the episode ends when |x| > 2.4.
    """

    title = "Cart-pole, simple reward"
    summary = "Push a cart to swing its pole upright. The reward is the height of the pole, wherever the cart is."
    measurables = ("x", "v", "s", "c", "a", "h", "i", "j", "k", "l")
    key = (
        "x, v are the cart's position and velocity; s, c, k the sine, cosine and tangent of the pole's angle; "
        "a its angular velocity; h = x + 2v, i = √|v|, j = s + c, l = a + sc − x"
    )
    actions = ("PUSH LEFT", "NUDGE LEFT", "NUDGE RIGHT", "PUSH RIGHT")
    cap = 20

    def start(self, count: int, rng: np.random.Generator) -> Array:
        return rng.uniform((-TRACK, -3, 0, -8), (TRACK, 3, 2 * np.pi, 8), (count, 4))

    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Move:
        x, v, angle, a = states.T
        force, mass, arm = FORCES[actions], CART_MASS + POLE_MASS, POLE_MASS * HALF_LENGTH
        for _ in range(SUBSTEPS):
            sin, cos = np.sin(angle), np.cos(angle)
            push = force + arm * a**2 * sin - np.where(v < 0, -TRACK_FRICTION, TRACK_FRICTION)
            torque = GRAVITY * sin - cos * push / mass - POLE_FRICTION * a / arm
            spin = torque / (HALF_LENGTH * (4 / 3 - POLE_MASS * cos**2 / mass))
            acceleration = (push - arm * spin * cos) / mass
            x, v = x + v * DT + acceleration * DT**2 / 2, v + acceleration * DT
            angle, a = angle + a * DT + spin * DT**2 / 2, a + spin * DT
        off_track = abs(x) > TRACK
        return Move(columns(x, v, angle % (2 * np.pi), a), self._reward(angle, a, off_track), off_track)

    def measure(self, states: Array) -> Array:
        x, v, angle, a = states.T
        s, c = np.sin(angle), np.cos(angle)
        return columns(x, v, s, c, a, x + 2 * v, np.sqrt(abs(v)), s + c, np.tan(angle), a + s * c - x)

    def _reward(self, angle: Array, a: Array, off_track: Array) -> Array:
        return np.cos(angle)


class ComplexCartPole(CartPole):
    """The same plant, paying -100 for leaving the track and -1 for spinning faster than a turn a second."""

    title = "Cart-pole, complex reward"
    summary = "Swing the pole upright, but leaving the track pays −100 and spinning too fast pays −1."

    def _reward(self, angle: Array, a: Array, off_track: Array) -> Array:
        return np.select([off_track, abs(a) > 2 * np.pi], [-100.0, -1.0], np.cos(angle))
