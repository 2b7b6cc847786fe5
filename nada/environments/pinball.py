"""The Pinball (thesis §2.6), on a table of our own."""

import numpy as np

from nada.environments.base import Environment, Move, columns
from nada.transitions import Array

BALL_RADIUS, TARGET, TARGET_RADIUS = 0.015, (0.5, 0.06), 0.04
DRAG, SUBSTEPS = 0.995, 20
PUSHES = 0.2 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
TABLE = ((0, 0), (1, 0), (1, 1), (0, 1))
OBSTACLES = (
    ((0.15, 0.62), (0.40, 0.70), (0.22, 0.84)),
    ((0.58, 0.66), (0.84, 0.60), (0.80, 0.82), (0.64, 0.80)),
    ((0.40, 0.38), (0.56, 0.34), (0.62, 0.50), (0.46, 0.56)),
    ((0.10, 0.20), (0.30, 0.16), (0.24, 0.44)),
    ((0.70, 0.16), (0.90, 0.26), (0.74, 0.42)),
)
"""Convex polygons, anticlockwise."""

# Points of the plane are complex numbers here.
_POLYGONS = [np.array(polygon) @ (1, 1j) for polygon in (TABLE, *OBSTACLES)]
_CORNERS = np.concatenate(_POLYGONS)
_EDGES = np.concatenate([np.roll(polygon, -1) - polygon for polygon in _POLYGONS])
_TARGET = complex(*TARGET)


class Pinball(Environment):
    """A ball on a unit table with five obstacles. The state is (x, y, vx, vy).

    An action adds 0.2 to one component of the velocity. The ball then rolls for 20 sub-steps, bouncing off edges.
    The reward is minus the distance to the target, and rolling into the target ends the episode.
    """

    title = "Pinball"
    summary = "Steer a bouncing ball into the hole. The nearer it is to the hole, the better the reward."
    measurables = ("x", "y", "vx", "vy", "F5", "F6", "F7", "F8", "F9", "F10")
    key = (
        "x, y is the position and vx, vy the velocity; "
        "F5 = xy, F6 = x + y, F7 = vx·vy, F8 = vx + vy, F9 = x·vx, F10 = y·vy"
    )
    actions = ("RIGHT", "UP", "LEFT", "DOWN")
    cap = 50

    def start(self, count: int, rng: np.random.Generator) -> Array:
        return self.uniform((0, 0, -1, -1), (1, 1, 1, 1), count, rng)

    def allows(self, states: Array) -> Array:
        ball = states[:, :2] @ (1, 1j)
        taken = (abs(_to_edges(ball[:, None], slice(None))) < BALL_RADIUS).any(axis=1) | _holed(ball)
        for polygon in _POLYGONS[1:]:
            taken |= (((ball[:, None] - polygon) / (np.roll(polygon, -1) - polygon)).imag > 0).all(axis=1)
        return ~taken

    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Move:
        ball = states[:, :2] @ (1, 1j)
        speed = np.clip(states[:, 2:] + PUSHES[actions], -1, 1) @ (1, 1j)
        # Only edges within a step's reach can be hit.
        near, edges = np.nonzero(abs(_to_edges(ball[:, None], slice(None))) <= BALL_RADIUS * (1 + abs(speed[:, None])))
        rolling = np.ones(len(ball), bool)
        for _ in range(SUBSTEPS):
            ball += speed * rolling * (BALL_RADIUS / SUBSTEPS)
            normal = _to_edges(ball[near], edges)
            hit = (abs(normal) <= BALL_RADIUS) & ((speed[near] * normal.conj()).real > 0) & rolling[near]
            if hit.any():
                who, normal = near[hit], normal[hit]
                mirrored = -speed[who].conj() * normal / normal.conj()
                speed[who] = np.where(np.bincount(who)[who] == 1, mirrored, -speed[who])
            rolling &= ~_holed(ball)
        velocity = np.clip([DRAG * speed.real, DRAG * speed.imag], -1, 1)
        return Move(columns(ball.real, ball.imag, *velocity), -abs(ball - _TARGET), ~rolling)

    def measure(self, states: Array) -> Array:
        x, y, vx, vy = states.T
        return columns(x, y, vx, vy, x * y, x + y, vx * vy, vx + vy, x * vx, y * vy)


def _to_edges(ball: Array, edges: Array | slice) -> Array:
    """The vector from each ball to the nearest point of an edge."""
    corner, edge = _CORNERS[edges], _EDGES[edges]
    return corner + np.clip(((ball - corner) / edge).real, 0, 1) * edge - ball


def _holed(ball: Array) -> Array:
    return abs(ball - _TARGET) < TARGET_RADIUS
