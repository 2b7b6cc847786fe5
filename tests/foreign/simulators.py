"""Logs of Gymnasium, POPGym and dm_control. Each library is imported only when one of its logs is drawn."""

import contextlib
import tempfile
from functools import partial

import gymnasium
import numpy as np
import pandas as pd
from scipy.signal import lfilter

from tests.foreign import obs

ROWS = 20_000


def record(make, seed, policy=None, hide=(), distractors=0):
    """One row for each transition, under random actions unless there is a policy."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # MuJoCo writes a log file where it starts.
        env = gymnasium.wrappers.FlattenObservation(make())
    env.action_space.seed(seed + 1)
    now, rows = env.reset(seed=seed)[0], []
    for _ in range(ROWS):
        action = policy(now) if policy else env.action_space.sample()
        after, reward, terminated, truncated, _ = env.step(action)
        rows.append((now, after, np.ravel(action), reward, terminated, truncated))
        now = env.reset()[0] if terminated or truncated else after
    now, after, actions, *ends = map(np.array, zip(*rows, strict=True))
    shown = [j for j in range(now.shape[1]) if j not in hide]
    noise = np.random.default_rng(seed).normal(size=(ROWS + 1, distractors)).T
    rates = np.geomspace(0.5, 0.001, distractors)
    drifts = {f"d{j}": lfilter([1], [1, rate - 1], noise[j]) for j, rate in enumerate(rates)}
    table = {f"action_{j}": values for j, values in enumerate(actions.T)}
    table |= dict(zip(("reward", "terminated", "truncated"), ends, strict=True))
    for prefix, values, part in (("", now, slice(-1)), ("next_", after, slice(1, None))):
        table |= {prefix + name: values[:, j] for name, j in zip(obs(shown), shown, strict=True)}
        table |= {prefix + name: drift[part] for name, drift in drifts.items()}
    return pd.DataFrame(table)


def gym(name, policy=None, hide=(), distractors=0, **settings):
    return partial(record, partial(gymnasium.make, name, **settings), policy=policy, hide=hide, distractors=distractors)


def popgym(task):
    return gym(f"popgym:popgym-{task}-v0", disable_env_checker=True)


def dm_control(domain, task, hide=(), distractors=0):
    return lambda seed: record(partial(_Control, domain, task, seed), seed, hide=hide, distractors=distractors)


class _Control(gymnasium.Env):
    """A task of the DeepMind Control Suite, with its observations in their own order."""

    def __init__(self, domain, task, seed):
        from dm_control import suite

        self._env = suite.load(domain, task, {"random": seed}, {"flat_observation": True})
        actions, [seen] = self._env.action_spec(), self._env.observation_spec().values()
        self.action_space = gymnasium.spaces.Box(actions.minimum, actions.maximum, dtype=float)
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, seen.shape, float)

    def reset(self, seed=None, options=None):
        return self._env.reset().observation["observations"], {}

    def step(self, action):
        step = self._env.step(action)
        return step.observation["observations"], step.reward, False, step.last(), {}


def swing_up(observation):
    """An expert for Pendulum that never explores: pump energy, then balance."""
    cos, sin, speed = observation
    torque = -10 * np.arctan2(sin, cos) - 2 * speed if cos > 0.9 else speed * (15 - speed**2 / 2 - 15 * cos)
    return np.clip([torque], -2, 2).astype(np.float32)
