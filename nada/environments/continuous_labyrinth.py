"""The Continuous Labyrinth (thesis §2.3)."""

import numpy as np

from nada.environments.base import Environment, Move, columns
from nada.environments.labyrinth import ACTIONS, DIRECTIONS, GOAL_REWARD, MOVE_REWARD, WALL_REWARD
from nada.transitions import Array

SIZE, PUSH, DRAG = 10.0, 0.1, 3.0
WALL_X, WALL_Y, WALL_START = 3.0, 8.0, 1.0
"""The L-shaped wall has its corner at (WALL_X, WALL_Y), and both arms end at WALL_START."""
GOAL = 8.0
"""The lower left corner of the goal square, on both axes."""


class ContinuousLabyrinth(Environment):
    """The labyrinth with real positions and momentum. The state is (x, y, vx, vy).

    An action adds 0.1 to the velocity, the agent moves by it, and a third of it remains. A move through a wall or
    the border is cancelled, stops the agent and pays -5. Other rewards are as in the discrete labyrinth.
    """

    title = "Continuous labyrinth"
    summary = "Glide through the labyrinth with momentum. A bump into a wall stops you and pays −5."
    measurables = ("x", "y", "vx", "vy", "s", "d", "m", "qx", "qy")
    key = "x, y is the position and vx, vy the velocity; s = x + y, d = |x − y|, m = xy, qx = √x, qy = √y"
    actions = ACTIONS
    cap = 10

    def start(self, count: int, rng: np.random.Generator) -> Array:
        return self.uniform((0, 0, -1, -1), (SIZE, SIZE, 1, 1), count, rng)

    def allows(self, states: Array) -> Array:
        return ~_in_goal(states[:, 0], states[:, 1])

    def step(self, states: Array, actions: Array, rng: np.random.Generator) -> Move:
        position, speed = states[:, :2], states[:, 2:] + PUSH * DIRECTIONS[actions]
        proposed = position + speed
        (x, y), (new_x, new_y) = position.T, proposed.T
        blocked = (
            ((proposed < 0) | (proposed > SIZE)).any(axis=1)
            | (((x < WALL_X) != (new_x < WALL_X)) & (y >= WALL_START) & (y < WALL_Y))
            | (((y < WALL_Y) != (new_y < WALL_Y)) & (x >= WALL_START) & (x < WALL_X))
        )
        stopped, moved = np.hstack([position, np.zeros_like(speed)]), np.hstack([proposed, speed / DRAG])
        after = np.where(blocked[:, None], stopped, moved)
        arrived = ~blocked & _in_goal(new_x, new_y)
        return Move(after, np.select([blocked, arrived], [WALL_REWARD, GOAL_REWARD], MOVE_REWARD), arrived)

    def measure(self, states: Array) -> Array:
        x, y, vx, vy = states.T
        return columns(x, y, vx, vy, x + y, abs(x - y), x * y, np.sqrt(x), np.sqrt(y))


def _in_goal(x: Array, y: Array) -> Array:
    return (np.floor(x) == GOAL) & (np.floor(y) == GOAL)
