"""A small log whose transitions are known, to be written in many ways and read back."""

import io

import numpy as np
import pandas as pd

from nada.logs import read_log

LENGTHS = (7, 12, 3, 12, 9, 5)
"""Episodes of 12 steps meet the time limit. The others terminate."""


def transitions():
    """One row for each transition, with everything spelt out."""
    rng, rows = np.random.default_rng(0), []
    for episode, length in enumerate(LENGTHS):
        x, v = rng.normal(size=2).round(4)
        for step in range(length):
            action = int(rng.integers(2))
            after = round(x + 0.1 * v, 4), round(v + action - 0.5, 4)
            last = step == length - 1
            ends = last and length < 12, last and length == 12
            rows.append((episode, step, x, v, action, round(-1 - abs(x), 4), *after, *ends))
            x, v = after
    names = ["episode", "step", "x", "v", "action", "reward", "next_x", "next_v", "terminated", "truncated"]
    return pd.DataFrame(rows, columns=names)


TRUTH = transitions()
LAST = (TRUTH.terminated | TRUTH.truncated).to_numpy()
NOW, AFTER = TRUTH[["x", "v"]].to_numpy(), TRUTH[["next_x", "next_v"]].to_numpy()
STEPS = TRUTH[["x", "v", "action", "reward"]]
PLAIN = TRUTH[["episode", "x", "v", "action", "reward"]]


def with_final_rows():
    """One row for each observation. An episode's last has no action and no reward."""
    finals = TRUTH[LAST].assign(
        x=AFTER[LAST, 0], v=AFTER[LAST, 1], action=np.nan, reward=np.nan, step=lambda t: t.step + 1
    )
    return pd.concat([TRUTH, finals]).sort_values(["episode", "step"])[["episode", "step", *STEPS]]


def swing(rows=4000, seed=0):
    """One long run of a damped swing. Its state is x and v, its input is u, and z drifts by itself."""
    rng = np.random.default_rng(seed)
    u, (x, v, z) = np.repeat(rng.uniform(-1, 1, rows // 2), 2), np.zeros((3, rows))
    for t in range(rows - 1):
        x[t + 1], v[t + 1] = x[t] + 0.2 * v[t], 0.9 * v[t] - 0.2 * np.sin(x[t]) + 0.2 * u[t]
        z[t + 1] = 0.95 * z[t] + 0.3 * rng.normal()
    return pd.DataFrame({"time": np.arange(rows) * 0.02, "x": x, "v": v, "z": z, "u": u}).round(6)


def read_text(text, **options):
    return read_log(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


def assert_read(log, final=False, terminated=None):
    """The log holds the true transitions. `final` says whether it can know the state after an episode's last step."""
    data = log.transitions
    np.testing.assert_allclose(data.now, NOW, atol=1e-6)
    np.testing.assert_allclose(data.after, AFTER if final else np.where(LAST[:, None], np.nan, AFTER), atol=1e-6)
    np.testing.assert_allclose(data.reward, TRUTH.reward, atol=1e-6)
    np.testing.assert_array_equal(data.actions, TRUTH[["action"]])
    np.testing.assert_array_equal(data.previous, np.where(TRUTH.step == 0, -1, TRUTH.index - 1))
    if terminated is not None:
        assert (data.terminated is not None) == terminated
    if terminated:
        np.testing.assert_array_equal(data.terminated == 1, TRUTH.terminated)
