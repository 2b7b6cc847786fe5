"""Small systems with a known state, for the estimator's tests."""

import numpy as np

from nada.parameters import Parameters
from nada.source import Source
from nada.study import Study
from nada.transitions import Column, Transitions


def transitions(traces, actions, reward, categories=()):
    """From traces of shape (episodes, length + 1), and actions and rewards of shape (episodes, length)."""
    index = np.arange(reward.size)
    return Transitions(
        measurables=tuple(
            Column(name, tuple(map(str, range(int(trace.max()) + 1))) if name in categories else None)
            for name, trace in traces.items()
        ),
        now=np.array([trace[:, :-1].ravel() for trace in traces.values()], float).T,
        after=np.array([trace[:, 1:].ravel() for trace in traces.values()], float).T,
        action_columns=(Column("action"),),
        actions=actions.reshape(-1, 1).astype(float),
        target=Column("reward"),
        reward=reward.ravel().astype(float),
        previous=np.where(index % reward.shape[1], index - 1, -1),
        rows=index + 1,
    )


def study(data, **parameters):
    return Study(data, Source("log", "test", len(data), "reward", {}), Parameters(**parameters))


def drifts(rng, count, shape, memory=0.8, prefix="n"):
    """Independent unit-variance autoregressions."""
    values = rng.normal(size=(count, shape[0], shape[1] + 1))
    for t in range(shape[1]):
        values[..., t + 1] = memory * values[..., t] + (1 - memory**2) ** 0.5 * values[..., t + 1]
    return {f"{prefix}{k}": trace for k, trace in enumerate(values)}


def static(seed, pay, count=10, shape=(400, 50), bits=False, memory=0.8):
    """Columns n0, n1, ... that move alone, and a reward `pay(columns, rng)` of their present values."""
    rng = np.random.default_rng(seed)
    traces = {name: trace > 0 if bits else trace for name, trace in drifts(rng, count, shape, memory).items()}
    if bits:  # A thresholded drift is not Markov, and flips are.
        traces = {name: np.cumsum(rng.random(trace.shape) < 0.3, axis=1) % 2 for name, trace in traces.items()}
    now = [trace[:, :-1] for trace in traces.values()]
    return transitions(traces, rng.integers(2, size=shape), pay(now, rng))


def pendulum(seed, shape=(100, 200), dt=0.05):
    """The traces cos, sin and speed of a swinging pendulum, with its torques and rewards."""
    rng = np.random.default_rng(seed)
    torque = rng.uniform(-2, 2, shape)
    angle, speed = [rng.uniform(-np.pi, np.pi, shape[0])], [rng.uniform(-1, 1, shape[0])]
    for t in range(shape[1]):
        speed.append(np.clip(speed[-1] + (15 * np.sin(angle[-1]) + 3 * torque[:, t]) * dt, -8, 8))
        angle.append(angle[-1] + speed[-1] * dt)
    angle, speed = np.array(angle).T, np.array(speed).T
    cost = np.angle(np.exp(1j * angle[:, :-1])) ** 2 + 0.1 * speed[:, :-1] ** 2 + 0.001 * torque**2
    return {"cos": np.cos(angle), "sin": np.sin(angle), "speed": speed}, torque, -cost


def spring(seed, shape=(100, 100), policy=lambda x, v, rng: rng.uniform(-2, 2, len(x))):
    """The traces x and v of a weight on a spring in a light wind, with the forces on it."""
    rng = np.random.default_rng(seed)
    (x, v), forces = ([start] for start in rng.normal(size=(2, shape[0]))), []
    for _ in range(shape[1] + 1):
        forces.append(policy(x[-1], v[-1], rng))
        v.append(v[-1] + 0.05 * (forces[-1] - 2 * x[-1] - 0.3 * v[-1]) + 0.02 * rng.normal(size=shape[0]))
        x.append(x[-1] + 0.05 * v[-1])
    return {"x": np.array(x[:-1]).T, "v": np.array(v[:-1]).T}, np.array(forces).T
