"""A random walk reaches nearly every state, and meets the rare events that make the answer what it is."""

import numpy as np
import pytest

from nada.environments import environment


def walk(name, samples=100_000):
    return environment(name).walk(samples, np.random.default_rng(0))


def filled(states, bins, *ranges):
    return np.histogramdd(states, bins, ranges)[0] > 0


def test_labyrinth():
    assert len(np.unique(walk("labyrinth", 10_000)[0], axis=0)) == 99


def test_large_labyrinth():
    states, _, move, _ = walk("labyrinth-500", 2_000_000)
    assert (np.bincount((states @ (500, 1)).astype(int)) > 0).mean() == pytest.approx(0.994, abs=0.002)
    assert (move.reward == -5).mean() == pytest.approx(0.0029, abs=0.0004)


def test_coffee():
    states, _, move, previous = walk("coffee", 20_000)
    assert len(np.unique(states[previous < 0], axis=0)) == 32
    assert set(move.reward) == {0, 0.1, 0.9, 1}


def test_continuous_labyrinth():
    states, _, move, _ = walk("continuous-labyrinth")
    assert filled(states, 6, (0, 10), (0, 10), (-1, 1), (-1, 1)).mean() > 0.995
    assert set(move.reward) == {-5, -1, 10}


def test_cartpole():
    states, _, move, _ = walk("cartpole-simple")
    assert filled(states, 8, (-2.4, 2.4), (-3, 3), (0, 2 * np.pi), (-8, 8)).mean() == pytest.approx(0.997, abs=0.003)
    assert move.terminated.mean() == pytest.approx(0.044, abs=0.005)


@pytest.mark.parametrize("name", ["mountain-car", "mountain-car-stochastic"])
def test_mountain_car(name):
    states, _, move, _ = walk(name)
    assert filled(states, 20, (-1.2, 0.5), (-0.07, 0.07)).all()
    assert move.terminated.sum() == pytest.approx(633, rel=0.15)


def test_pinball():
    states, _, move, _ = walk("pinball")
    grid = (8, (0, 1), (0, 1), (-1, 1), (-1, 1))
    free = filled(environment("pinball").start(100_000, np.random.default_rng(1)), *grid)
    assert filled(states, *grid)[free].mean() > 0.98
    assert move.terminated.sum() > 50
