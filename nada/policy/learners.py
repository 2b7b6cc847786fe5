"""The four ways to learn a new map. Each yields its greedy policy after every so many steps, without end."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from nada.policy import options
from nada.policy.kernels import World, q_learning
from nada.policy.rules import Rule
from nada.policy.task import Task
from nada.policy.tuning import Tuning
from nada.transitions import Array

Policies: TypeAlias = Iterator[Array]


def naive(task: Task, rules: Sequence[Rule], steps: int, tuning: Tuning, rng: Generator) -> Policies:
    """Q-learning in which the states that a rule calls alike share one row. Where rules overlap, the coarsest wins."""
    rows, world = np.arange(len(task)), World.of(task)
    for count, rule in enumerate(sorted(rules, key=lambda rule: len(rule.ignore)), 1):
        rows = np.where(rule.region(task), count * len(task) + task.classes(rule.ignore), rows)
    distinct, rows = np.unique(rows, return_inverse=True)
    q = np.full((len(distinct), len(task.environment.actions)), tuning.start)
    updates = np.zeros_like(q)
    while True:
        q_learning(world, rows, q, updates, steps, tuning.pace, rng)
        yield q.argmax(axis=1)[rows]


def textbook(task: Task, rules: Sequence[Rule], steps: int, tuning: Tuning, rng: Generator) -> Policies:
    """Options as Jong and Stone describe them, which trust no rule."""
    world, tables = World.of(task), _hierarchy(task, rules, tuning)
    while True:
        options.textbook(world, tables, steps, tuning.pace, tuning.inner, tuning.stop, rng)
        yield _flatten(tables, tables.q)


def improved(task: Task, rules: Sequence[Rule], steps: int, tuning: Tuning, rng: Generator) -> Policies:
    """Our options. Where a trusted rule applies, its option starts ahead and the primitive actions start behind."""
    world, tables = World.of(task), _hierarchy(task, rules, tuning)
    actions = tables.w.shape[1]
    for column, rule in enumerate(rules, actions):
        if rule.trusted:
            tables.bonus[column] = tuning.bonus
            tables.q[np.isfinite(tables.q[:, column]), :actions] = tuning.doubted
    while True:
        options.improved(world, tables, steps, tuning.pace, tuning.inner, tuning.stop, tuning.fade, rng)
        _withdraw_trust(tables, tuning)
        yield _flatten(tables, tables.q + tables.bonus * tuning.fade / (tuning.fade + tables.q_updates))


LEARNERS = {"plain": naive, "naive": naive, "textbook": textbook, "improved": improved}
"""Plain Q-learning is naive aggregation with no rules."""


def _hierarchy(task: Task, rules: Sequence[Rule], tuning: Tuning) -> options.Hierarchy:
    count, actions = len(task), len(task.environment.actions)
    q = np.full((count + 1, actions + len(rules)), -np.inf)
    q[:count, :actions], q[count, :actions] = tuning.start, 0
    # Row 0 of w is the class of the episode's end.
    classes, used = np.zeros((count + 1, len(rules)), int), 1
    for option, rule in enumerate(rules):
        q[np.flatnonzero(rule.region(task)), actions + option] = tuning.start
        classes[:count, option] = used + task.classes(rule.ignore)
        used = classes.max() + 1
    w = np.full((used, actions), tuning.start)
    return options.Hierarchy(q, np.zeros_like(q), w, np.zeros_like(w), classes, np.zeros(q.shape[1]))


def _withdraw_trust(tables: options.Hierarchy, tuning: Tuning) -> None:
    """Turn a bad option's bonus into a handicap, and stop doubting the untried actions that it held back.

    One state takes long to expose a bad option, but all its states together do so quickly. The sign is its regret:
    how far it falls short of the best choice, on average over the times it was tried.
    """
    q, tries, actions = tables.q, tables.q_updates, tables.w.shape[1]
    trusted = np.flatnonzero(tables.bonus > 0)
    regret = np.where(tries[:, trusted] > 0, q.max(axis=1, keepdims=True) - q[:, trusted], 0)
    lost = trusted[((regret - tuning.patience) * tries[:, trusted]).sum(axis=0) > 0]
    tables.bonus[lost] *= -1
    freed = np.asarray(np.isfinite(q[:, lost]).any(axis=1) & ~np.isfinite(q[:, tables.bonus > 0]).any(axis=1))
    q[:, :actions][freed[:, None] & (tries[:, :actions] == 0)] = tuning.start


def _flatten(tables: options.Hierarchy, scores: Array) -> Array:
    """The primitive action that the best choice takes in each state."""
    policy, actions = scores[:-1].argmax(axis=1), tables.w.shape[1]
    states = np.flatnonzero(policy >= actions)
    policy[states] = tables.w[tables.classes[states, policy[states] - actions]].argmax(axis=1)
    return policy
