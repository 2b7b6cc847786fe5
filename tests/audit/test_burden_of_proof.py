"""No column is dropped, and no set approved, for want of evidence."""

import numpy as np
import pytest

import nada
from nada.advice import Remedy
from nada.presets import published
from tests.systems import drifts, spring, static, study, transitions

CONTINUOUS = [
    "continuous-labyrinth",
    "cartpole-simple",
    "cartpole-complex",
    "mountain-car",
    "mountain-car-stochastic",
    "pinball",
]


@pytest.mark.parametrize("name", CONTINUOUS)
def test_a_coarse_resolution_is_shown_refuted_and_blamed(name):
    result = nada.run(name, rho=0.01, samples=5_000)
    assert (result.verdict, result.selected) == ("undecided", [])
    assert (result.path[-1].kind, result.path[-1].adopted) == ("audit", False)
    assert result.notes[-1].remedies == (Remedy("parameter", 10.0, "rho"),)


def test_the_published_values_of_the_thesis_are_refuted_on_the_complex_cart_pole():
    result = nada.run("cartpole-complex", **published("cartpole-complex"))
    assert result.verdict == "undecided" and result.audit.missing


def test_the_search_goes_on_from_what_the_audit_finds():
    """Four signs that matter only together look like noise to every neighbourhood."""
    result = study(static(1, lambda n, _: np.sign(n[1] * n[3] * n[4] * n[8]))).result()
    assert (result.verdict, result.selected) == ("sufficient", ["n1", "n3", "n4", "n8"])
    assert [step.added for step in result.path if step.kind == "audit"] == [("n1", "n3", "n4", "n8")]


def test_a_column_that_only_sets_how_two_noises_correlate_is_found():
    rng, shape = np.random.default_rng(2), (400, 50)
    traces, (own, shared) = drifts(rng, 4, shape), rng.normal(size=(2, *shape))
    x, tie = np.hstack([rng.normal(size=(400, 1)), shared]), np.tanh(traces["n2"][:, :-1])
    reward = x[:, :-1] + tie * shared + np.sqrt(1 - tie**2) * own
    assert study(transitions({"x": x} | traces, rng.integers(2, size=shape), reward)).result().selected == ["x", "n2"]


def test_a_rare_jump_of_a_member_is_found_in_a_long_log():
    rng, shape = np.random.default_rng(3), (8_000, 50)
    traces = drifts(rng, 3, shape)
    x = np.cumsum(np.hstack([rng.normal(size=(8_000, 1)), 5.0 * (traces["n1"][:, :-1] > 3.4)]), axis=1)
    result = study(transitions({"x": x} | traces, rng.integers(2, size=shape), x[:, :-1])).result()
    assert result.selected == ["x", "n1"]


def test_a_column_that_shares_unpredictable_impacts_is_kept_and_marked():
    rng, shape = np.random.default_rng(4), (200, 100)
    speeds, impacts = rng.normal(size=(2, 200, 101)), rng.exponential(size=shape) ** 2
    for t in range(100):
        speeds[..., t + 1] = 0.9 * speeds[..., t] + 0.1 * impacts[:, t] * speeds[..., t + 1]
    traces = {"forward": speeds[0], "sideways": speeds[1]} | drifts(rng, 4, shape)
    result = study(transitions(traces, rng.integers(2, size=shape), speeds[0, :, :-1])).result()
    assert (result.verdict, result.selected) == ("sufficient", ["forward", "sideways"])
    assert [why.unresolved for why in result.evidence.values()] == [None, "shocks"]


def test_a_column_that_barely_moved_is_not_called_irrelevant():
    data = static(5, lambda n, rng: n[0] + rng.normal(size=n[0].shape), count=3)
    data.now[:, 2] = data.after[:, 2] = np.arange(len(data)) // 50 == 7
    result = study(data).result()
    assert result.evidence["n2"].unresolved == "seldom"


def test_a_column_written_after_a_random_action_is_set_aside():
    traces, forces = spring(6)
    traces = {"next v": np.roll(traces["v"], -1, axis=1)} | traces
    cut = {name: trace[:, :-1] for name, trace in traces.items()}
    result = study(transitions(cut, forces[:, :-2], -(traces["x"][:, :-2] ** 2))).result()
    assert (result.verdict, result.selected) == ("sufficient", ["x", "v"])
    assert result.dropped["next v"].reason == "after-action"


def test_a_correlated_column_is_not_called_redundant():
    rng = np.random.default_rng(7)
    traces, forces = spring(7)
    traces |= {
        "sensor": traces["x"] + 0.2 * rng.normal(size=forces.shape),
        "energy": traces["x"] ** 2 + traces["v"] ** 2,
    }
    dropped = study(transitions(traces, forces[:, :-1], -abs(traces["x"][:, :-1]))).result().dropped
    assert (dropped["sensor"].reason, dropped["energy"].reason) == ("irrelevant", "redundant")
    assert dropped["sensor"].unexplained == pytest.approx(0.2**2 / traces["sensor"].var(), rel=0.1)


def test_a_long_list_of_features_leaves_the_state_that_they_come_from():
    rng, shape = np.random.default_rng(8), (200, 50)
    traces = drifts(rng, 6, shape)
    state = np.array(list(traces.values()))
    features = np.tanh(np.einsum("fs,set->fet", rng.normal(0, 0.4, (60, 6)), state))
    features += 0.05 * rng.normal(size=features.shape)
    traces |= {f"f{k}": feature for k, feature in enumerate(features)}
    result = study(transitions(traces, rng.integers(2, size=shape), np.sin(state).sum(axis=0)[:, :-1])).result()
    assert (result.verdict, result.selected) == ("sufficient", [f"n{k}" for k in range(6)])


def test_forty_needed_columns_are_all_found():
    result = study(static(9, lambda n, _: sum(n[:40]), count=44, shape=(200, 50))).result()
    assert (result.verdict, result.selected) == ("sufficient", [f"n{k}" for k in range(40)])


def test_a_target_that_surprises_too_seldom_bounds_nothing():
    result = study(static(13, lambda n, _: n[3] > 3.6)).result()
    assert result.verdict == "undecided"
    assert {(why.reason, why.bound) for why in result.dropped.values()} == {("unresolved", None)}


def test_the_reading_that_a_proportional_controller_acts_on_is_kept():
    traces, forces = spring(10, policy=lambda x, v, rng: -2 * x)
    log = {name: trace.ravel() for name, trace in traces.items()} | {"episode": np.arange(forces.size) // 101}
    result = nada.select(log | {"action": forces.ravel(), "reward": -(log["x"] ** 2) - 0.1 * log["v"] ** 2})
    assert result.selected == ["x", "v"]


@pytest.mark.parametrize("switched", ["action", "wind"])
def test_a_hidden_regime_that_switches_needs_history(switched):
    rng, shape = np.random.default_rng(11), (1, 6_000)
    traces, actions = drifts(rng, 2, shape, memory=0), rng.choice([-1, 1], shape)
    regime = (-1) ** np.cumsum(rng.random(shape) < 0.03, axis=1)
    reward = regime * (actions if switched == "action" else traces["n0"][:, :-1]) + 0.3 * rng.normal(size=shape)
    result = study(transitions(traces, actions, reward + traces["n1"][:, :-1])).result()
    assert result.verdict == "needs-history"


def test_members_that_need_each_other_stay_if_one_has_an_even_effect_on_the_reward():
    """Both have linear effects on each other, which must not end the search for what else they do."""
    rng = np.random.default_rng(12)
    traces, forces = spring(12, (200, 100))
    reward = 0.2 * traces["x"] ** 2 + rng.normal(size=forces.shape)
    result = study(transitions(traces, forces[:, :-1], reward[:, :-1])).result()
    assert result.selected == ["x", "v"]
    assert not [step for step in result.path if step.kind == "audit" and step.removed]
