import pytest

NAME = "continuous-labyrinth"


@pytest.mark.parametrize(
    ("state", "action", "after", "reward"),
    [
        ((3, 0, 0, 0), "LEFT", (2.9, 0, -0.1 / 3, 0), -1),  # Example 4.1.1
        ((3, 6, 0, 0), "LEFT", (3, 6, 0, 0), -5),
        ((2, 2, 0, 0), "LEFT", (1.9, 2, -0.1 / 3, 0), -1),
        ((3, 1, 0, 0), "LEFT", (3, 1, 0, 0), -5),
        ((2.9, 9, 0, 0), "RIGHT", (3, 9, 0.1 / 3, 0), -1),  # Thought Experiment 6.3.1
        ((2.9, 7, 0, 0), "RIGHT", (2.9, 7, 0, 0), -5),
        ((2.9, 0.5, 0, 0), "RIGHT", (3, 0.5, 0.1 / 3, 0), -1),
        ((2.9, 0.5, 0, 1), "RIGHT", (3, 1.5, 0.1 / 3, 1 / 3), -1),  # The start point decides, so this passes.
        ((2.9, 8, 0, 0), "RIGHT", (3, 8, 0.1 / 3, 0), -1),  # The corner, and the wall's other arm
        ((1, 7.95, 0.3, 0), "UP", (1, 7.95, 0, 0), -5),
        ((2.9, 8.05, 0, 0), "DOWN", (2.9, 8.05, 0, 0), -5),
        ((0.9, 7.95, 0, 0), "UP", (0.9, 8.05, 0, 0.1 / 3), -1),
        ((3, 7.95, 0, 0), "UP", (3, 8.05, 0, 0.1 / 3), -1),
        ((0.05, 5, 0, 0.5), "LEFT", (0.05, 5, 0, 0), -5),  # The border
        ((5, 9.5, 0.5, 0.5), "UP", (5, 9.5, 0, 0), -5),
        ((9.5, 5, 0.5, 0), "RIGHT", (9.5, 5, 0, 0), -5),
        ((5, 0.05, 0, 0), "DOWN", (5, 0.05, 0, 0), -5),
        ((8.5, 7.5, 0, 0.5), "UP", (8.5, 8.1, 0, 0.2), 10),  # The goal
        ((9, 7.5, 0, 0.5), "UP", (9, 8.1, 0, 0.2), -1),
    ],
)
def test_moves(step, state, action, after, reward):
    assert step(NAME, state, action) == (pytest.approx(after), reward, reward == 10)


def test_measurables(measure):
    expected = {"x": 2.25, "y": 4, "vx": -0.5, "vy": 0.3, "s": 6.25, "d": 1.75, "m": 9, "qx": 1.5, "qy": 2}
    assert measure(NAME, 2.25, 4, -0.5, 0.3) == expected
