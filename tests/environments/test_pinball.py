"""The vectorised pinball, against one ball at a time in plain arithmetic."""

from math import dist, hypot

import numpy as np
import pytest
from scipy.spatial import Delaunay

from nada.environments import environment
from nada.environments.pinball import OBSTACLES

RADIUS, TARGET = 0.015, (0.5, 0.06)
PUSHES = {"RIGHT": (0.2, 0), "UP": (0, 0.2), "LEFT": (-0.2, 0), "DOWN": (0, -0.2)}
EDGES = [
    (*shape[i - 1], *shape[i]) for shape in [[(0, 0), (1, 0), (1, 1), (0, 1)], *OBSTACLES] for i in range(len(shape))
]


@pytest.fixture(scope="module")
def walk():
    return environment("pinball").walk(100_000, np.random.default_rng(0))


def clip(value, low=-1):
    return max(low, min(1, value))


def contacts(x, y):
    """The unit vector towards each edge that the ball touches."""
    for ax, ay, bx, by in EDGES:
        along = clip(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2), low=0)
        dx, dy = ax + along * (bx - ax) - x, ay + along * (by - ay) - y
        if (gap := hypot(dx, dy)) <= RADIUS:
            yield dx / gap, dy / gap


def roll(x, y, vx, vy, action):
    vx, vy = clip(vx + PUSHES[action][0]), clip(vy + PUSHES[action][1])
    for _ in range(20):
        x, y = x + vx * RADIUS / 20, y + vy * RADIUS / 20
        hits = [(nx, ny) for nx, ny in contacts(x, y) if vx * nx + vy * ny > 0]
        if len(hits) == 1:
            [(nx, ny)] = hits
            towards = vx * nx + vy * ny
            vx, vy = vx - 2 * towards * nx, vy - 2 * towards * ny
        elif hits:
            vx, vy = -vx, -vy
        if holed := dist((x, y), TARGET) < 0.04:
            break
    return x, y, clip(0.995 * vx), clip(0.995 * vy), -dist((x, y), TARGET), holed


def bounced(walk):
    states, actions, move, _ = walk
    pushes = np.array([PUSHES[name] for name in environment("pinball").actions])[actions]
    return abs(0.995 * np.clip(states[:, 2:] + pushes, -1, 1) - move.states[:, 2:]).max(axis=1) > 1e-9


def test_each_ball_rolls_by_the_rules(walk):
    states, actions, move, _ = walk
    cases = [*np.flatnonzero(bounced(walk))[:1_000], *np.flatnonzero(move.terminated)[:50], *range(0, 100_000, 200)]
    expected = [roll(*states[i].tolist(), environment("pinball").actions[actions[i]]) for i in cases]
    np.testing.assert_allclose(np.column_stack(move)[cases], expected, atol=1e-9)


def test_a_wall_mirrors_the_ball_and_a_corner_reverses_it(step):
    assert step("pinball", (0.02, 0.5, -0.6, 0.3), "LEFT")[0][2:] == pytest.approx((0.8 * 0.995, 0.3 * 0.995))
    assert step("pinball", (0.0151, 0.0151, -0.6, -0.3), "LEFT")[0][2:] == pytest.approx((0.8 * 0.995, 0.3 * 0.995))


def test_about_one_step_in_24_bounces(walk):
    assert bounced(walk).mean() == pytest.approx(0.042, abs=0.004)


def test_the_ball_never_enters_an_obstacle_or_leaves_the_table(walk):
    states, _, move, previous = walk
    balls = np.concatenate([states, move.states])
    assert balls[:, :2].min() > 0.013 and balls[:, :2].max() < 0.987 and abs(balls[:, 2:]).max() <= 1
    assert all((Delaunay(shape).find_simplex(balls[:, :2]) < 0).all() for shape in OBSTACLES)
    assert not any(any(contacts(x, y)) or dist((x, y), TARGET) < 0.04 for x, y in states[previous < 0, :2].tolist())


def test_measurables(measure):
    expected = {"x": 0.2, "y": 0.7, "vx": -0.5, "vy": 0.9}
    expected |= {"F5": 0.14, "F6": 0.9, "F7": -0.45, "F8": 0.4, "F9": -0.1, "F10": 0.63}
    assert measure("pinball", 0.2, 0.7, -0.5, 0.9) == pytest.approx(expected)
