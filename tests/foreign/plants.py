"""Logs of small plants: kinds that were hard for an earlier estimator, and textbook models of processes."""

import numpy as np
import pandas as pd

from tests.foreign import obs

ROWS = 20_000


def goals(episodes):
    """A point is paid for being near a goal, which is drawn once an episode."""

    def log(seed):
        rng, rows = np.random.default_rng(seed), []
        for episode in range(episodes):
            point, goal, colour = rng.uniform(-1, 1, (3, 2))
            for push in rng.uniform(-1, 1, (ROWS // episodes, 2)):
                rows.append((episode, *point, *goal, colour[0], *push, -np.linalg.norm(point - goal)))
                point = np.clip(point + 0.2 * push, -1, 1)
        return pd.DataFrame(rows, columns=["episode", "x", "y", "gx", "gy", "colour", "action_0", "action_1", "reward"])

    return log


def slow_sum(needed, rows):
    """The reward is the sum of slow variables that one action pushes. Ten more drift beside them."""

    def log(seed):
        rng = np.random.default_rng(seed)
        x, push = rng.normal(size=(rows // 50, 50, needed + 10)), rng.integers(3, size=(rows // 50, 50))
        gain = np.r_[rng.uniform(0.1, 0.3, needed), np.zeros(10)]
        for t in range(1, 50):
            x[:, t] = 0.98 * x[:, t - 1] + (push[:, t - 1, None] - 1) * gain + 0.05 * x[:, t]
        table = pd.DataFrame(x.reshape(rows, -1), columns=obs(range(needed + 10)))
        return table.assign(
            episode=table.index // 50, action=push.ravel(), reward=table[obs(range(needed))].sum(axis=1)
        )

    return log


def drive(seed):
    """One smooth drive that never crosses itself, so that any slow column tells the time. y has no effect on x."""
    rng, n = np.random.default_rng(seed), 2800
    speed, turn = (
        np.repeat(rng.choice([0.05, 0.1, 0.15, 0.2], n // 400), 400),
        np.repeat(rng.choice([-0.3, 0, 0, 0.3], n // 200), 200),
    )
    heading = np.cumsum(turn) / 30
    x, y = (np.r_[0, np.cumsum(speed * part(heading))[:-1]] / 30 for part in (np.cos, np.sin))
    return pd.DataFrame(
        {
            "x": x,
            "y": y,
            "heading": heading,
            "speed": speed + 1e-4 * rng.normal(size=n),
            "turn": turn + 1e-3 * rng.normal(size=n),
        }
    )


def dead_time(steps):
    def log(seed):
        rng, y = np.random.default_rng(seed), np.zeros(6000)
        u = rng.uniform(0, 1, len(y))
        for t in range(steps, len(y) - 1):
            y[t + 1] = 0.9 * y[t] + 0.1 * u[t - steps] + 0.002 * rng.normal()
        return pd.DataFrame({"y": y, "u": u})

    return log


def process(slopes, start, inputs, dt, hold=10, noise=0.001, hide=(), rows=10_000):
    """One run of an ODE under random steps of its inputs, with a little noise in each state and five drifts beside.

    `start` maps each state to its first value, and `inputs` each input to its range.
    """

    def log(seed):
        rng, states = np.random.default_rng(seed), [np.array(list(start.values()), float)]
        pushes = rng.uniform(*np.transpose(list(inputs.values())), (rows // hold, len(inputs))).repeat(hold, axis=0)
        for push in pushes[:-1]:
            state = states[-1]
            for _ in range(5):
                state = state + dt / 5 * np.array(slopes(*state, *push))
            states.append(state + noise * np.maximum(abs(states[0]), 1) ** 0.5 * rng.normal(size=len(state)))
        drifts = pd.DataFrame(rng.normal(size=(rows, 5))).ewm(span=100).mean().add_prefix("d")
        table = pd.DataFrame(np.hstack([states, pushes]), columns=[*start, *inputs])
        return table.drop(columns=list(hide)).join(drifts)

    return log


def reactor(**settings):
    """A stirred tank with an exothermic reaction, cooled through its jacket."""

    def slopes(concentration, temperature, jacket):
        rate = 7.2e10 * np.exp(-8750 / temperature) * concentration
        return 1 - concentration - rate, 350 - temperature + 209 * rate + 2.09 * (jacket - temperature)

    return process(slopes, {"concentration": 0.88, "temperature": 324}, {"jacket": (290, 302)}, 0.1, **settings)


def four_tanks(**settings):
    """Two pumps fill four tanks. The third drains into the first, and the fourth into the second."""

    def slopes(h1, h2, h3, h4, left, right):
        q1, q2, q3, q4 = 0.1 * np.sqrt(np.maximum([h1, h2, h3, h4], 0))
        return q3 - q1 + 0.05 * left, q4 - q2 + 0.05 * right, 0.07 * right - q3, 0.07 * left - q4

    start = {"h1": 12, "h2": 12, "h3": 4, "h4": 4}
    return process(slopes, start, {"left": (1, 5), "right": (1, 5)}, 5, **settings)


def motor(**settings):
    """A DC motor turns a load through a springy shaft. Only the twist between their angles matters."""

    def slopes(current, rotor, twist, load, angle, volts):
        return 2 * (volts - current - rotor), 3 * current - 4 * twist, rotor - load, 2 * twist - 0.3 * load, load

    start = dict.fromkeys(("current", "rotor", "twist", "load", "angle"), 0)
    return process(slopes, start, {"volts": (-2, 2)}, 0.1, **settings)


def house(**settings):
    """A radiator warms the air, and the air trades heat with the walls."""

    def slopes(air, wall, radiator, power):
        return (
            0.5 * (radiator - air) + wall - air,
            0.2 * (air - wall) + 0.1 * (5 - wall),
            power + 0.8 * (air - radiator),
        )

    return process(slopes, {"air": 20, "wall": 15, "radiator": 30}, {"power": (0, 16)}, 0.2, **settings)


def fermenter(**settings):
    """Cells grow on a fed substrate, and make a product that acts on neither."""

    def slopes(cells, substrate, product, dilution):
        growth = 0.5 * substrate / (1 + substrate) * cells
        return growth - dilution * cells, dilution * (10 - substrate) - 2 * growth, growth - dilution * product

    return process(slopes, {"cells": 4, "substrate": 1, "product": 2}, {"dilution": (0.1, 0.4)}, 0.3, **settings)
