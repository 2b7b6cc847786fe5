"""Options that wrap abstractions: the textbook kind, and our improved kind. Importing this loads numba.

Each rule becomes an option, available in the rule's region, with a table W of its own that ignores the rule's
features. The top level Q sees the full state and keeps every primitive action beside the options, so a bad rule can
cost time but never hides the best policy.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from nada.policy.kernels import World, below, compiled, draw, greedy, highest, inlined, update
from nada.policy.task import DISCOUNT, HORIZON
from nada.policy.tuning import Pace
from nada.transitions import Array


class Hierarchy(NamedTuple):
    """A learner's tables. Those over states have one more row, for the end of an episode."""

    q: Array
    """Shape (states, actions + options), and minus infinity where an option is not available."""
    q_updates: Array
    w: Array
    """Shape (classes, actions): the tables of all the options, one below another."""
    w_updates: Array
    classes: Array
    """Shape (states, options): the row of `w` for a state's class."""
    bonus: Array
    """What each column of `q` is preferred by, until it has been tried."""


@compiled
def textbook(world: World, tables: Hierarchy, steps: int, top: Pace, inner: Pace, stop: float, rng: Generator) -> None:
    """SMDP Q-learning (Sutton, Precup and Singh, 1999), in place: a choice is valued once, when it ends."""
    successors, probabilities, rewards, starts = world
    q, q_updates, w, w_updates, classes, _ = tables
    end, actions, _ = successors.shape
    state, age, choice, origin, earned, fading = end, 0, -1, 0, 0.0, 1.0
    for _ in range(steps):
        if state == end or age == HORIZON:
            state, age = starts[below(len(starts), rng)], 0
        if choice < 0:
            origin, earned, fading = state, 0.0, 1.0
            choice = greedy(q, state, rng) if rng.random() >= top.epsilon else -1
            while choice < 0 or q[state, choice] == -np.inf:
                choice = below(q.shape[1], rng)
        action, option = choice, choice - actions
        if option >= 0:
            action = below(actions, rng) if rng.random() < inner.epsilon else greedy(w, classes[state, option], rng)
        branch = draw(probabilities, state, action, rng)
        after, reward = successors[state, action, branch], rewards[state, action, branch]
        earned, fading, age = earned + fading * reward, fading * DISCOUNT, age + 1
        stays = option >= 0 and q[after, choice] > -np.inf
        if option >= 0:
            future = highest(w, classes[after, option]) if stays else highest(q, after)
            update(w, w_updates, classes[state, option], action, reward + DISCOUNT * future, inner)
        if not stays or age == HORIZON or rng.random() < stop:
            update(q, q_updates, origin, choice, earned + fading * highest(q, after), top)
            choice = -1
        state = after


@inlined
def preferred(q: Array, q_updates: Array, bonus: Array, fade: float, state: int, rng: Generator) -> int:
    """The best choice once fading bonuses are added. Ties are broken at random."""
    best, ties, choice = -np.inf, 0, 0
    for column in range(q.shape[1]):
        value = q[state, column] + bonus[column] * fade / (fade + q_updates[state, column])
        ties = 1 if value > best else ties + (value == best)
        if value > best or (value == best and rng.random() * ties < 1):
            best, choice = value, column
    return choice


@compiled
def improved(
    world: World, tables: Hierarchy, steps: int, top: Pace, inner: Pace, stop: float, fade: float, rng: Generator
) -> None:
    """Our variant, in place. Every step teaches the primitive taken and every option that applies, running or not.

    An option that leaves its region is paid the mean value of the class it reaches, since what it ignores would
    otherwise be noise in its targets. Trusted options start with a bonus, which fades at each state as they are tried.
    """
    successors, probabilities, rewards, starts = world
    q, q_updates, w, w_updates, classes, bonus = tables
    end, actions, _ = successors.shape
    values, totals, sizes = np.zeros(end + 1), np.zeros(len(w)), np.zeros(len(w))
    for state in range(end + 1):
        values[state] = highest(q, state)
        for option in range(classes.shape[1]):
            totals[classes[state, option]] += values[state]
            sizes[classes[state, option]] += 1
    state, age, choice = end, 0, -1
    for _ in range(steps):
        if state == end or age == HORIZON:
            state, age, choice = starts[below(len(starts), rng)], 0, -1
        if choice < actions:
            choice = preferred(q, q_updates, bonus, fade, state, rng)
        if rng.random() < top.epsilon:
            action = below(actions, rng)
        else:
            action = choice if choice < actions else greedy(w, classes[state, choice - actions], rng)
        branch = draw(probabilities, state, action, rng)
        after, reward = successors[state, action, branch], rewards[state, action, branch]
        update(q, q_updates, state, action, reward + DISCOUNT * values[after], top)
        for column in range(actions, q.shape[1]):
            if q[state, column] > -np.inf:
                row, reached = classes[state, column - actions], classes[after, column - actions]
                stays = q[after, column] > -np.inf
                if w[row, action] == highest(w, row):
                    future = (1 - stop) * q[after, column] + stop * values[after] if stays else values[after]
                    update(q, q_updates, state, column, reward + DISCOUNT * future, top)
                future = highest(w, reached) if stays else totals[reached] / sizes[reached]
                update(w, w_updates, row, action, reward + DISCOUNT * future, inner)
        change = highest(q, state) - values[state]
        values[state] += change
        for option in range(classes.shape[1]):
            totals[classes[state, option]] += change
        if choice >= actions and (q[after, choice] == -np.inf or rng.random() < stop):
            choice = -1
        state, age = after, age + 1
