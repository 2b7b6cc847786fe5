"""The default estimator on systems whose state is known by construction."""

from dataclasses import replace

import numpy as np
import pytest

from nada.environments import ENVIRONMENTS
from nada.transitions import Column
from tests.systems import drifts, pendulum, static, study, transitions

SWING = ["cos", "sin", "speed"]


def noise(like, rng):
    return rng.normal(size=like.shape)


def answer(data, **parameters):
    result = study(data, **parameters).result()
    return result.verdict, result.selected


REWARDS = {
    "noise": (lambda n, rng: noise(n[0], rng), []),
    "xor": (lambda n, rng: np.sign(n[2] * n[7]), ["n2", "n7"]),
    "noisy xor": (lambda n, rng: np.sign(n[2] * n[7]) + 2 * noise(n[0], rng), ["n2", "n7"]),
    "product": (lambda n, rng: n[2] * n[7] + noise(n[0], rng), ["n2", "n7"]),
    "parity": (lambda n, rng: np.sign(n[1] * n[4] * n[8]) + noise(n[0], rng) / 2, ["n1", "n4", "n8"]),
    "weak": (lambda n, rng: n[0] + 0.1 * n[5] + noise(n[0], rng), ["n0", "n5"]),
    "weak and even": (lambda n, rng: n[0] + 0.08 * n[5] ** 2 + noise(n[0], rng), ["n0", "n5"]),
    "rare": (lambda n, rng: n[3] > 2.75, ["n3"]),
    "rare corner": (lambda n, rng: (n[3] > 1.6) & (n[6] < -1.6), ["n3", "n6"]),
    "rare beside noise": (lambda n, rng: n[0] + noise(n[0], rng) - 20 * (n[3] > 2.7), ["n0", "n3"]),
    "spread only": (lambda n, rng: np.exp(n[4] / 2) * noise(n[0], rng), ["n4"]),
    "fast wave": (lambda n, rng: np.sin(8 * n[4]) + noise(n[0], rng) / 3, ["n4"]),
    "heavy tails": (lambda n, rng: n[1] + rng.standard_cauchy(n[0].shape), ["n1"]),
    "many": (lambda n, rng: sum(n[:9]) + noise(n[0], rng), [f"n{k}" for k in range(9)]),
}


@pytest.mark.parametrize("name", REWARDS)
def test_finds_what_the_reward_depends_on(name):
    pay, needed = REWARDS[name]
    assert answer(static(1, pay, count=20)) == ("sufficient", needed)


@pytest.mark.parametrize("count", [5, 9, 40])
@pytest.mark.parametrize("flips", [0, 0.1])
def test_parity_of_three_bits(count, flips):
    data = static(2, lambda n, rng: (n[0] + n[2] + n[4] + (rng.random(n[0].shape) < flips)) % 2, count, bits=True)
    assert answer(data) == ("sufficient", ["n0", "n2", "n4"])


def test_categories_beside_reals():
    rng, shape = np.random.default_rng(3), (400, 50)
    traces = drifts(rng, 4, shape) | {name: rng.integers(7, size=(400, 51)) for name in ("colour", "mode", "gear")}
    slope = np.array([1, -1, 0, 2, -2, 0.5, -0.5])[traces["mode"][:, :-1]]
    reward = slope * traces["n1"][:, :-1] + (traces["gear"][:, :-1] == 3) + noise(slope, rng) / 3
    data = transitions(traces, rng.integers(3, size=shape), reward, ("colour", "mode", "gear"))
    assert answer(data) == ("sufficient", ["n1", "mode", "gear"])


def test_two_categories_that_matter_only_by_being_equal():
    rng, shape = np.random.default_rng(4), (400, 50)
    kinds = {name: rng.integers(5, size=(400, 51)) for name in "abcd"}
    reward = kinds["b"][:, :-1] == kinds["d"][:, :-1]
    data = transitions(drifts(rng, 6, shape) | kinds, rng.integers(2, size=shape), reward, kinds)
    assert answer(data) == ("sufficient", ["b", "d"])


@pytest.mark.parametrize("shape", [(100, 200), (1, 6_000), (10, 300)])
def test_slow_distractors_clocks_and_constants_stay_out(shape):
    traces, torque, reward = pendulum(5, shape)
    rng, ones = np.random.default_rng(5), np.ones_like(traces["cos"])
    extra = {"clock": ones.cumsum(axis=1), "id": ones.cumsum().reshape(ones.shape), "one": ones}
    extra |= drifts(rng, 20, shape, 0.999) | {"setting": ones * rng.normal(size=(shape[0], 1))}
    result = study(transitions(extra | traces, torque, reward)).result()
    assert (result.verdict, result.selected) == ("sufficient", SWING)
    assert result.dropped["one"].reason == "constant"


def test_copies_are_alternatives():
    traces, torque, reward = pendulum(6)
    speed = traces["speed"]
    copies = {"same": speed, "scaled": 1000 * speed + 5, "cubed": speed**3}
    result = study(transitions(traces | copies, torque, reward)).result()
    assert result.solutions == [["cos", "sin", name] for name in ("speed", *copies)]
    assert {name: (why.reason, why.given) for name, why in result.dropped.items()} == dict.fromkeys(
        copies, ("redundant", ("speed",))
    )


def test_a_flag_computed_from_the_state_is_not_added():
    traces, torque, _ = pendulum(7)
    flag = (traces["cos"] > 0.3) & (abs(traces["speed"]) < 3)
    assert answer(transitions(traces | {"upright": flag}, torque, flag[:, :-1])) == ("sufficient", SWING)


def test_gaps_change_nothing():
    traces, torque, reward = pendulum(8)
    rng = np.random.default_rng(8)
    traces = {"copy": traces["speed"].copy()} | drifts(rng, 3, torque.shape) | traces
    for name, share in {"copy": 0.4, "n0": 0.4, "n1": 1, "speed": 0.01}.items():
        traces[name][rng.random(traces[name].shape) < share] = np.nan
    assert answer(transitions(traces, torque, reward)) == ("sufficient", SWING)


@pytest.mark.parametrize("level", [0.01, 0.02, 0.05, 0.1])
def test_sensor_noise_is_not_a_missing_state(level):
    traces, torque, reward = pendulum(9)
    rng = np.random.default_rng(9)
    noisy = {name: trace + level * trace.std() * noise(trace, rng) for name, trace in traces.items()}
    assert answer(transitions(noisy | drifts(rng, 5, torque.shape), torque, reward)) == ("sufficient", SWING)


@pytest.mark.parametrize("dt", [0.05, 0.005])
def test_a_pendulum_without_its_speed_needs_history_and_a_lag_supplies_it(dt):
    traces, torque, reward = pendulum(10, dt=dt)
    del traces["speed"]
    result = study(transitions(traces, torque, reward)).result()
    assert result.verdict == "needs-history"
    assert "--lags" in result.advice[0]
    lagged = {name: trace[:, 1:] for name, trace in traces.items()}
    lagged |= {f"last {name}": trace[:, :-1] for name, trace in traces.items()}
    assert answer(transitions(lagged, torque[:, 1:], reward[:, 1:])) == ("sufficient", list(lagged))


def test_a_hidden_drift_in_the_reward_needs_history():
    data = static(11, lambda n, rng: n[0] + n[9] / 2 + noise(n[0], rng) / 2, memory=0.95)
    hidden = replace(data, measurables=data.measurables[:9], now=data.now[:, :9], after=data.after[:, :9])
    assert answer(hidden) == ("needs-history", ["n0"])


def test_a_delayed_action_needs_history():
    rng, shape = np.random.default_rng(12), (400, 50)
    actions = rng.integers(-1, 2, size=(400, 51))
    x = rng.normal(size=(400, 1)) + np.cumsum(np.roll(actions, 2, axis=1) / 5 + rng.normal(size=(400, 51)) / 20, axis=1)
    assert answer(transitions({"x": x} | drifts(rng, 3, shape), actions[:, :-1], -abs(x[:, :-1])))[0] == "needs-history"


def test_a_labyrinth_without_y_needs_history():
    data = ENVIRONMENTS["labyrinth"].sample()
    assert answer(replace(data, measurables=(Column("x"),), now=data.now[:, :1], after=data.after[:, :1])) == (
        "needs-history",
        ["x"],
    )


@pytest.mark.parametrize(
    ("name", "samples"), [("cartpole-complex", 1_000), ("pinball", 200), ("labyrinth", 100), ("coffee", 200)]
)
def test_few_rows_are_undecided(name, samples):
    result = study(ENVIRONMENTS[name].sample(samples)).result()
    assert result.verdict == "undecided"
    assert "more samples" in result.advice[0]


@pytest.mark.parametrize(
    ("pay", "cause"), [(lambda n, _: 0 * n[0], "never varies"), (lambda n, _: n[3] > 3.6, "too few to find why")]
)
def test_a_flat_target_is_undecided(pay, cause):
    result = study(static(13, pay)).result()
    assert result.verdict == "undecided"
    assert cause in result.advice[0]


def test_a_large_log_keeps_its_rare_rows():
    data = static(14, lambda n, _: n[2] > 3.6, count=4, shape=(10_000, 50))
    assert 40 < data.reward.sum() < 150
    assert answer(data) == ("sufficient", ["n2"])


def test_a_chain_of_twelve():
    rng, shape = np.random.default_rng(15), (400, 50)
    x = rng.normal(size=(40, 400, 51))
    for t in range(50):
        x[..., t + 1] = 0.6 * x[..., t] + 0.4 * x[..., t + 1]
        x[:11, :, t + 1] += np.tanh(x[1:12, :, t]) / 2
    data = transitions({f"x{k}": trace for k, trace in enumerate(x)}, rng.integers(2, size=shape), x[0, :, :-1])
    assert answer(data) == ("sufficient", [f"x{k}" for k in range(12)])
