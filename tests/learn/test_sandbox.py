import json

import numpy as np
import pytest

from nada.environments import environment
from nada.errors import NadaError
from nada.experiments.truth import brute_force
from nada.learn.sandbox import Sandbox, starter
from nada.study import Study

VERSION_1 = """{"format": "nada-sandbox", "version": 1, "width": 3, "height": 2, "east_walls": [[0, 1]],
"north_walls": [[2, 0]], "goal": [2, 1], "slip": 0.2, "formulas": {"o": "10*y + x"}}"""
VERSION_1_LINK = (
    "eJxFjkEKwjAURK9SZqlfSeIuVylFviQ2gZhIk9pK6d39Xbmcx2NmNjzL9OIGi8yOL5Wze5QVhI-faiwZVhOW6FqAvRGCj2MQ2xA8"
    "13ZfOKUK2_eK9DAQcpla-FND6qBj4STRiEOoKb5h1VUqju05sagbilzQ6vTtzt2Kff8B9Igv-w"
)


def random_sandbox(seed):
    rng = np.random.default_rng(seed)
    sandbox = starter().resized(*rng.integers(2, 21, 2).tolist()).changed(slip=rng.integers(11) / 20)
    for _ in range(40):
        x, y = rng.integers((sandbox.width - 1, sandbox.height - 1)).tolist()
        sandbox = sandbox.wall_toggled(x + rng.random(), y + rng.random()).changed(goal=(x, y))
    return sandbox.with_formula(f"a = {seed}*y + x").with_formula("x == y").without("d")


def test_the_starter_is_the_thesis_labyrinth():
    ours, theirs = starter().labyrinth().exhaustive(), environment("labyrinth").exhaustive()
    assert np.array_equal(ours.after, theirs.after[:, :5])
    assert np.array_equal(ours.reward, theirs.reward)


@pytest.mark.parametrize("seed", range(10))
def test_a_sandbox_comes_back_whole(seed):
    sandbox = random_sandbox(seed)
    for back in (Sandbox.from_json(sandbox.to_json()), Sandbox.from_link(sandbox.to_link())):
        assert back == sandbox
        assert back.labyrinth().measurables == ("x", "y", "s", "m", "a", "f1")


@pytest.mark.parametrize("seed", range(10))
def test_nada_solves_a_sandbox_as_brute_force_does(seed):
    maze = random_sandbox(seed).labyrinth()
    assert tuple(Study.of_environment(maze).result().selected) in brute_force(maze)


def test_version_1_still_opens():
    maze = Sandbox.from_json(VERSION_1).labyrinth()
    assert (maze.east_walls, maze.north_walls, maze.goal, maze.slip) == ({(0, 1)}, {(2, 0)}, (2, 1), 0.2)
    assert list(brute_force(maze)) == [("o",)]
    assert Sandbox.from_link(VERSION_1_LINK) == Sandbox.from_json(VERSION_1)


def test_a_click_toggles_the_nearest_inner_wall():
    sandbox = starter().wall_toggled(4.6, 2.2).wall_toggled(5.8, 0.4).wall_toggled(2.5, 1).wall_toggled(9.4, 9.3)
    assert set(sandbox.east_walls) ^ set(starter().east_walls) == {(4, 2), (2, 1)}
    assert set(sandbox.north_walls) ^ set(starter().north_walls) == {(6, 0), (9, 8)}


def test_shrinking_keeps_what_fits():
    sandbox = starter().resized(4, 3)
    assert (sandbox.east_walls, sandbox.north_walls, sandbox.goal) == (((2, 1), (2, 2)), (), (3, 2))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "later version"),
        ({"version": 0}, "not a sandbox .'version'"),
        ({"format": "nada-result", "verdict": "sufficient"}, "not a sandbox .'format'"),
        ({"width": 10**9}, "'width'"),
        ({"slip": float("nan")}, "'slip'"),
        ({"goal": [3, 0]}, r"goal at \(3, 0\)"),
        ({"east_walls": [[-1, 0]]}, "east wall"),
        ({"formulas": {"x": "y"}}, "cannot name"),
        ({"formulas": {"a b": "y"}}, "cannot name"),
        ({"formulas": {"a": "1/x"}}, "divides by zero"),
        ({"formulas": {f"a{n}": "x" for n in range(9)}}, "at most 8"),
        ({"formulas": {"a": "x" * 200_000}}, "100,000 bytes"),
    ],
)
def test_a_bad_file_is_refused(change, message):
    with pytest.raises(NadaError, match=message):
        Sandbox.from_json(json.dumps(json.loads(VERSION_1) | change))


@pytest.mark.parametrize("text", ["", "é", "abc", "[]", starter().to_link()[:-3]])
def test_other_text_is_neither_link_nor_file(text):
    for read in (Sandbox.from_link, Sandbox.from_json):
        with pytest.raises(NadaError):
            read(text)
