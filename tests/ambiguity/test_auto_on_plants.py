"""The default estimator on the logs of controlled plants, with their feedback, delays and derived columns."""

import numpy as np
import pytest

from tests.systems import drifts, spring, study, transitions


def outcome(traces, forces, reward):
    """From traces, forces and rewards that all have one column more than there are steps."""
    result = study(transitions(traces, forces[:, :-1], reward[:, :-1])).result()
    return result.verdict, result.selected, " ".join(result.advice)


@pytest.mark.parametrize("exploration", [0, 0.03, 0.3])
def test_a_feedback_policy_does_not_stand_in_for_a_state(exploration):
    traces, forces = spring(1, policy=lambda x, v, rng: -3 * x - 2 * v + exploration * rng.normal(size=len(x)))
    assert outcome(traces, forces, -(traces["x"] ** 2))[:2] == ("sufficient", ["x", "v"])


def test_a_column_that_the_action_sets_is_not_a_state():
    traces, forces = spring(2)
    traces = {"acceleration": forces - 2 * traces["x"] - 0.3 * traces["v"]} | traces
    assert outcome(traces, forces, -(traces["x"] ** 2))[:2] == ("sufficient", ["x", "v"])


def test_a_column_that_a_discrete_policy_gives_away_is_kept_and_marked():
    bits = np.cumsum(np.random.default_rng(3).random((2, 100, 51)) < 0.3, axis=2) % 2
    result = study(transitions({"a": bits[0], "b": bits[1]}, bits[1, :, :-1], bits.sum(axis=0)[:, :-1])).result()
    assert {name: why.unresolved for name, why in result.evidence.items()} == {"a": None, "b": "action"}


@pytest.mark.parametrize("episodes", [30, 200])
@pytest.mark.parametrize("cost", [lambda x, v: x**2, lambda x, v: x**2 + v**2 / 2, lambda x, v: abs(x) < 0.2])
def test_a_logged_term_of_the_cost_is_not_added(cost, episodes):
    traces, forces = spring(4, (episodes, 100))
    term = cost(**traces)
    assert outcome(traces | {"term": term}, forces, -1.0 * term)[:2] == ("sufficient", ["x", "v"])


def test_slow_drifts_stay_out_of_a_short_log_and_seldom_raise_a_doubt():
    verdicts = []
    for seed in range(20):
        traces, forces = spring(seed, (30, 100))
        slow = drifts(np.random.default_rng([seed, 1]), 5, (30, 100), 0.99)
        verdict, selected, _ = outcome(traces | slow, forces, -(traces["x"] ** 2))
        assert selected == ["x", "v"]
        verdicts.append(verdict)
    assert verdicts.count("sufficient") >= 18  # A suspicion is allowed to be false one time in ten.


def test_a_file_logged_three_times_counts_once():
    traces, forces = spring(5, (40, 100))
    traces |= drifts(np.random.default_rng(5), 2, (40, 100))
    thrice = {name: np.tile(trace, (3, 1)) for name, trace in traces.items()}
    assert outcome(thrice, np.tile(forces, (3, 1)), -(thrice["x"] ** 2))[:2] == ("sufficient", ["x", "v"])


def test_a_cost_paid_only_at_the_end_finds_the_state_and_asks_for_the_clock():
    traces, forces = spring(6, (1_000, 20))
    verdict, selected, advice = outcome(traces, forces, -(traces["x"] ** 2) * (np.arange(21) == 19))
    assert (verdict, selected) == ("needs-history", ["x", "v"])
    assert "clock" in advice


@pytest.mark.parametrize("noise", [0.03, 0.05, 0.1])
def test_a_noisy_sensor_does_not_hide_a_missing_speed(noise):
    traces, forces = spring(7)
    sensor = traces["x"] + noise * np.random.default_rng(7).normal(size=forces.shape)
    assert outcome({"x": sensor}, forces, -(traces["x"] ** 2))[0] == "needs-history"


@pytest.mark.parametrize("delay", [2, 5, 50, 100])
def test_dead_time_is_named(delay):
    rng = np.random.default_rng(8)
    forces, y = rng.uniform(-1, 1, (1, 8_001)), np.zeros((1, 8_001))
    for t in range(delay, 8_000):
        y[0, t + 1] = 0.9 * y[0, t] + 0.5 * forces[0, t - delay] + 0.02 * rng.normal()
    verdict, _, advice = outcome({"y": y}, forces, -(y**2))
    assert verdict == "needs-history"
    assert f"--lags {delay}" in advice


@pytest.mark.parametrize("nodes", [3, 4])
def test_the_nearly_collinear_nodes_of_a_heated_rod_are_all_kept(nodes):
    rng = np.random.default_rng(9)
    heat, rod = np.repeat(rng.uniform(0, 10, (20, 50)), 20, axis=1), np.zeros((nodes + 2, 20, 1_000))
    rod[0] = heat
    for t in range(999):
        flow = rod[2:, :, t] + rod[:-2, :, t] - 2 * rod[1:-1, :, t]
        rod[1:-1, :, t + 1] = rod[1:-1, :, t] + 0.2 * flow + 0.01 * rng.normal(size=flow.shape)
    traces = {f"T{k}": rod[k] for k in range(1, nodes + 1)}
    assert outcome(traces, heat, -((rod[nodes] - 1) ** 2))[:2] == ("sufficient", list(traces))


def test_guessing_the_parity_of_three_bits_beside_a_real_column():
    rng = np.random.default_rng(10)
    bits, guesses = rng.integers(2, size=(10, 160, 51)), rng.integers(2, size=(160, 51))
    traces = {f"b{k}": bit for k, bit in enumerate(bits)} | drifts(rng, 1, (160, 50))
    assert outcome(traces, guesses, (bits[:3].sum(axis=0) + guesses) % 2)[:2] == ("sufficient", ["b0", "b1", "b2"])
