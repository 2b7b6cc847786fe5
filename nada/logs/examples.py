"""Made-up logs, written as people write theirs, to try NADA on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nada.logs.export import csv_of
from nada.transitions import Array

EPISODES, STEPS = 150, 40
Columns = dict[str, Array]


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    simulate: Callable[[np.random.Generator], Columns]
    """Columns of shape (steps, episodes)."""

    @cached_property
    def csv(self) -> bytes:
        steps, episodes = np.indices((STEPS, EPISODES))
        columns = {"episode": episodes, "step": steps} | self.simulate(np.random.default_rng(0))
        return csv_of({name: (v.round(6) if v.dtype == float else v).T.ravel() for name, v in columns.items()})


def _drift(rng: np.random.Generator, middle: float, spread: float) -> Array:
    """A sensor that wanders slowly and has nothing to do with the task."""
    return middle + spread * (rng.normal(size=EPISODES) + 0.1 * rng.normal(size=(STEPS, EPISODES)).cumsum(axis=0))


def _pendulum(rng: np.random.Generator) -> Columns:
    angle, speed = rng.uniform(-1.5, 1.5, size=(2, STEPS, EPISODES))
    torque = rng.uniform(-2, 2, size=(STEPS, EPISODES))
    for t in range(STEPS - 1):
        speed[t + 1] = speed[t] + 0.1 * (torque[t] - 9.8 * np.sin(angle[t]) - 0.2 * speed[t])
        angle[t + 1] = angle[t] + 0.1 * speed[t + 1]
    return {
        "angle": angle,
        "speed": speed,
        "degrees": np.degrees(angle),
        "height": 1 - np.cos(angle),
        "battery": _drift(rng, 12, 0.3),
        "room_temp": _drift(rng, 21, 2),
        "action": torque,
        "reward": -((angle - 0.5) ** 2),
    }


def _pendulum_without_speed(rng: np.random.Generator) -> Columns:
    return {name: values for name, values in _pendulum(rng).items() if name not in ("speed", "degrees", "height")}


def _greenhouse(rng: np.random.Generator) -> Columns:
    temperature = rng.uniform(10, 30, size=(STEPS, EPISODES))
    sky, vent, action = (rng.integers(count, size=(STEPS, EPISODES)) for count in (3, 2, 3))
    for t in range(STEPS - 1):
        gain = np.array([1.2, 0.0, -0.8])[sky[t]] + 1.5 * (action[t] == 0) + rng.normal(0, 0.05, EPISODES)
        temperature[t + 1] = temperature[t] + gain - (0.04 + 0.2 * vent[t]) * (temperature[t] - 14)
        vent[t + 1] = vent[t] ^ (action[t] == 1)
        sky[t + 1] = np.where(rng.random(EPISODES) < 0.8, sky[t], sky[t + 1])
    return {
        "temperature": temperature,
        "sky": np.array(["sun", "cloud", "rain"])[sky],
        "vent_open": vent == 1,
        "fahrenheit": 32 + 1.8 * temperature,
        "gardener": rng.choice(["in", "out"], (STEPS, EPISODES)),
        "soil_ph": _drift(rng, 6.5, 0.3),
        "action": np.array(["heat", "vent", "wait"])[action],
        "reward": -np.abs(temperature - 22),
    }


def _stairway(rng: np.random.Generator) -> Columns:
    """Either switch alone says nothing about the light."""
    names = ("upstairs", "downstairs", "kitchen", "porch", "cellar")
    action = rng.integers(len(names), size=(STEPS, EPISODES))
    flips = {name: np.vstack([rng.integers(2, size=EPISODES), action[:-1] == k]) for k, name in enumerate(names)}
    switches = {name: flipped.cumsum(axis=0) % 2 for name, flipped in flips.items()}
    lit = switches["upstairs"] ^ switches["downstairs"]
    return switches | {"action": np.array([f"flip {name}" for name in names])[action], "reward": lit}


EXAMPLES = {
    "pendulum": Example(
        "pendulum", "A made-up log of a pendulum under random torque, with six sensors. Which are its state?", _pendulum
    ),
    "pendulum-no-speed": Example(
        "pendulum, no speed",
        "The pendulum, logged without its speed. No set of these columns is a state until Lags is raised to 1.",
        _pendulum_without_speed,
    ),
    "greenhouse": Example(
        "greenhouse", "A made-up log of a greenhouse that should stay at 22 °C: numbers, words and flags.", _greenhouse
    ),
    "stairway": Example(
        "stairway light",
        "A made-up log of five switches. Two work one light, and neither says anything alone.",
        _stairway,
    ),
}
