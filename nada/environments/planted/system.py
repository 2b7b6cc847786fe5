"""The true dynamics of a planted system."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from nada.transitions import Array

Shape: TypeAlias = Callable[[Array], Array]

ACTION = -1
"""The action's place among the inputs of a rule. The variables come before it."""

# Variables live on a scale of about ±1, on which each shape has a mean near 0 and a spread near 1.
ODD: tuple[Shape, ...] = (
    lambda u: np.clip(u, -3, 3),
    lambda u: 1.4 * np.tanh(1.5 * u),
    lambda u: 1.4 * np.sin(1.5 * u),
)
EVEN: tuple[Shape, ...] = (lambda u: 1.6 * np.minimum(abs(u), 3) - 1.3, lambda u: 1.5 * np.cos(1.5 * u) - 0.5)
NOISES: tuple[Callable[[Generator, int], Array], ...] = (
    lambda rng, count: rng.normal(size=count),
    lambda rng, count: rng.uniform(-(3**0.5), 3**0.5, count),
    lambda rng, count: rng.laplace(0, 0.5**0.5, count),
)


@dataclass(frozen=True)
class Term:
    """A weight times the product of some inputs, each bent by its own shape."""

    weight: float
    factors: dict[int, Shape]

    def __call__(self, inputs: Array) -> Array:
        return self.weight * np.prod([shape(inputs[j]) for j, shape in self.factors.items()], axis=0)


@dataclass(frozen=True)
class Rule:
    """How one quantity comes about: a sum of terms, plus noise, rounded to `levels` values unless that is 0."""

    terms: tuple[Term, ...]
    noise: float
    levels: int = 0
    law: Callable[[Generator, int], Array] = NOISES[0]

    def mean(self, inputs: Array) -> Array:
        return sum((term(inputs) for term in self.terms), np.zeros(len(inputs[0])))

    def draw(self, inputs: Array, rng: Generator) -> Array:
        return rounded(self.mean(inputs) + self.noise * self.law(rng, inputs.shape[1]), self.levels)


@dataclass(frozen=True)
class System:
    """The true dynamics. Arrays have one row for each variable and one column for each walker."""

    rules: tuple[Rule, ...]
    """One for each variable, the needed ones first."""
    reward: Rule
    action_levels: int
    goal: float
    exploration: float
    """The share of actions drawn at random. The others steer the first variable towards `goal`."""
    delay: int = 0
    """How many steps late an action acts."""

    def step(self, states: Array, actions: Array, rng: Generator) -> tuple[Array, Array]:
        """The next states and the reward."""
        inputs = np.vstack([states, actions])
        return np.array([rule.draw(inputs, rng) for rule in self.rules]), self.reward.draw(inputs, rng)

    def act(self, states: Array, rng: Generator) -> Array:
        count, options = states.shape[1], grid(self.action_levels or 9)
        reached = np.array([self.rules[0].mean(np.vstack([states, np.full(count, option)])) for option in options])
        greedy, random = options[abs(reached - self.goal).argmin(axis=0)], rng.choice(options, count)
        jitter = (
            0
            if self.action_levels or not self.exploration
            else rng.uniform(-0.5, 0.5, count) * (options[1] - options[0])
        )
        return np.where(rng.random(count) < self.exploration, random, greedy) + jitter

    def walk(self, episodes: int, length: int, rng: Generator) -> tuple[Array, Array, Array]:
        """States (variables, episodes, length + 1), then actions and rewards (episodes, length)."""
        states, actions, rewards = (
            [np.array([rounded(rng.normal(size=episodes), r.levels) for r in self.rules])],
            [],
            [],
        )
        for _ in range(length):
            actions.append(self.act(states[-1], rng))
            acting = actions[-1 - self.delay] if len(actions) > self.delay else 0 * actions[-1]
            after, reward = self.step(states[-1], acting, rng)
            states.append(after)
            rewards.append(reward)
        return np.stack(states, axis=-1), np.stack(actions, axis=-1), np.stack(rewards, axis=-1)


def grid(levels: int) -> Array:
    top = min(0.6 + 0.2 * levels, 2)
    return np.linspace(-top, top, levels)


def codes(values: Array, levels: int) -> Array:
    points = grid(levels)
    return np.searchsorted((points[1:] + points[:-1]) / 2, values)


def rounded(values: Array, levels: int) -> Array:
    return grid(levels)[codes(values, levels)] if levels else values
