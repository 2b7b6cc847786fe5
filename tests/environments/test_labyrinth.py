"""The discrete labyrinths, against the thesis's worked examples and a cell-by-cell reading of the rules."""

from collections import defaultdict
from itertools import combinations, product
from math import cos, floor, sin, sqrt

import pytest

from nada.environments import environment

SHIFTS = {"LEFT": (-1, 0), "UP": (0, 1), "RIGHT": (1, 0), "DOWN": (0, -1)}


def by_the_rules(x, y, action, scale=1):
    new_x, new_y = x + SHIFTS[action][0], y + SHIFTS[action][1]
    blocked = (
        not (0 <= new_x < 10 * scale and 0 <= new_y < 10 * scale)
        or ({x, new_x} == {3 * scale - 1, 3 * scale} and scale <= y < 8 * scale)
        or ({y, new_y} == {8 * scale - 1, 8 * scale} and scale <= x < 3 * scale)
    )
    if blocked:
        return (x, y), -5, False
    arrived = new_x == new_y == 8 * scale
    return (new_x, new_y), 10 if arrived else -1, arrived


@pytest.mark.parametrize(
    ("cell", "action", "expected"),
    [
        ((2, 0), "RIGHT", ((3, 0), -1, False)),  # Example 3.4.1
        ((2, 1), "RIGHT", ((2, 1), -5, False)),
        ((3, 0), "LEFT", ((2, 0), -1, False)),  # Example 4.2.1
        ((3, 6), "LEFT", ((3, 6), -5, False)),
        ((8, 7), "UP", ((8, 8), 10, True)),
        ((2, 2), "LEFT", ((1, 2), -1, False)),  # Example 5.1.1
        ((3, 1), "LEFT", ((3, 1), -5, False)),
    ],
)
def test_worked_examples(step, cell, action, expected):
    assert step("labyrinth", cell, action) == expected


@pytest.mark.parametrize("name", ["labyrinth", "labyrinth-100", "labyrinth-universal"])
def test_every_move(step, name):
    cells = set(product(range(10), repeat=2)) - {(8, 8)}
    assert set(map(tuple, environment(name).states())) == cells
    for cell, action in product(cells, SHIFTS):
        assert step(name, cell, action) == by_the_rules(*cell, action)


def test_the_large_labyrinth_around_each_end_of_its_walls(step):
    near = (0, 49, 50, 51, 148, 149, 150, 398, 399, 400, 401, 499)
    for cell, action in product(set(product(near, near)) - {(400, 400)}, SHIFTS):
        assert step("labyrinth-500", cell, action) == by_the_rules(*cell, action, scale=50)


def test_the_seven_measurables(measure):
    assert measure("labyrinth", 3, 9) == {"x": 3, "y": 9, "s": 12, "d": 6, "m": 27, "qx": 1, "qy": 3}


def test_the_hundred_measurables(measure):
    for x, y in product(range(10), repeat=2):
        printed = {
            9: y + sin(y) / (x or 1),
            31: y + y * y,
            42: -cos(y),
            46: x * y - x,
            55: x**3 + x / (y or 1),
            58: cos(x),
            62: sin(y) / (y or 1) + sin(x),
            66: x * sin(x),
            67: y / sqrt(y or 1),
            88: (x**6 + 2 * y) / (y * y or 1),
            93: cos(x) + x - x**3 + sqrt(y or 1),
            97: x * x / (sin(x) or 1),
        }
        ours = {n: ((n % 7 + 1) * x + (n % 5 + 1) * y + n % 3 * x * y) % (n % 11 + 2) for n in range(8, 101)}
        expected = measure("labyrinth", x, y) | {f"F{n}": floor(value) for n, value in (ours | printed).items()}
        assert measure("labyrinth-100", x, y) == expected
        assert measure("labyrinth-universal", x, y) == expected | {"o": 10 * y + x}


def test_the_table_of_exact_ambiguities():
    data = environment("labyrinth").exhaustive()

    def ambiguity(*names):
        """Eq. 5.1: the most outcomes that one abstract state has under one action, less one."""
        outcomes, kept = defaultdict(set), data.indices(names)
        for now, action, after, reward in zip(data.now, data.actions[:, 0], data.after, data.reward, strict=True):
            outcomes[*now[kept], action].add((*after[kept], reward))
        return max(map(len, outcomes.values())) - 1

    table = [[2, 0, 0, 1, 9, 2, 2], [2, 0, 1, 9, 2, 2], [2, 1, 1, 2, 2], [3, 1, 4, 4], [10, 9, 9], [2, 2], [3]]
    assert [[ambiguity(a, b) for b in data.names[i:]] for i, a in enumerate(data.names)] == table
    assert ambiguity() == 2
    assert sum(ambiguity(*names) == 0 for size in range(8) for names in combinations(data.names, size)) == 72
