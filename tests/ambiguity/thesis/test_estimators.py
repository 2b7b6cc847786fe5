"""The exact and the sampled estimator, against brute force and the true solutions."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import nada
from nada.ambiguity.thesis.simulator import Simulator
from nada.environments import ENVIRONMENTS
from nada.environments.labyrinth import Labyrinth
from nada.errors import NadaError
from nada.experiments.truth import checker, grade
from nada.presets import parameters_for, published
from nada.study import Study


def study(name, **parameters):
    return Study.of_environment(name, estimator="thesis", **parameters)


def subsets(names):
    return (members for size in range(len(names) + 1) for members in combinations(names, size))


def plain_ambiguity(data, members):
    outcomes, columns = defaultdict(set), data.indices(members)
    for now, action, after, reward in zip(data.now, data.actions, data.after, data.reward, strict=True):
        outcomes[*now[columns], *action].add((*after[columns], reward))
    return max(map(len, outcomes.values())) - 1


@pytest.mark.parametrize(
    "world", [Labyrinth(), Labyrinth(slip=0.2), ENVIRONMENTS["coffee"]], ids=["grid", "slip", "coffee"]
)
def test_exact_judgements_equal_brute_force(world):
    exact, preserves, data = study(world, sampling="exact"), checker(world), world.exhaustive()
    for members in list(subsets(world.measurables))[:: 1 if len(world.measurables) < 8 else 5]:
        judgement = exact.judge(members)
        assert judgement.stable == preserves(members), members
        assert judgement.ambiguity == judgement.count == plain_ambiguity(data, members), members


def test_plain_ambiguity_is_not_monotone():
    exact = study("labyrinth", sampling="exact")
    assert [exact.judge(members).ambiguity for members in ([], ["m"], ["x"], ["x", "m"])] == [2, 10, 2, 9]


def test_coffees_lowest_ambiguity_is_not_at_a_solution():
    exact = study("coffee", sampling="exact")
    wet = exact.judge(["SW"])
    assert (wet.ambiguity, wet.stable) == (1, False)
    assert (exact.result().judgement.ambiguity, grade("coffee", exact.result().selected)) == (3, "right")


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_each_preset_gives_a_smallest_set_with_true_witnesses(name):
    run = study(name, seed=1_000)
    result = run.result()
    assert result.verdict == "sufficient"
    assert {grade(name, members) for members in result.solutions} == {"right"}
    for step in result.path:
        if step.judgement.extensions:
            check_witness(run, step.judgement)


def check_witness(run, judgement):
    groups, case, data = run.groups(judgement.members), judgement.witness, run.data
    pair = [case.first.sample, case.second.sample]
    gap = dict(zip(data.names, abs(np.diff(data.now[pair], axis=0)[0]), strict=True))
    assert all(gap[name] <= groups.epsilon[name] * (1 + 1e-9) for name in judgement.members)
    assert case.separator == judgement.extensions[0].name
    assert gap[case.separator] > groups.epsilon[case.separator]
    assert (data.actions[pair[0]] == data.actions[pair[1]]).all()
    assert data.outcome(case.outcome)[1][pair].tolist() == [case.first.outcome, case.second.outcome]
    assert data.rows[pair].tolist() == [case.first.row, case.second.row]
    moved = data.now[pair, data.names.index(case.outcome)] if case.outcome in data.names else np.zeros(2)
    assert abs(case.first.outcome - moved[0] - case.second.outcome + moved[1]) > groups.theta[case.outcome]
    assert len(set(groups.labels[np.isin(groups.samples, pair)][:2])) == 1
    assert groups.samples[0] in pair


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("cartpole-simple", {"ambiguity": "distance"}),
        ("cartpole-simple", {"thresholds": "mean"}),
        ("mountain-car", {"sampling": "trajectories"}),
        ("taxi", {"sampling": "trajectories"}),
        ("labyrinth", {"sampling": "exact", "ambiguity": "distance"}),
        ("labyrinth", published("labyrinth")),
    ],
)
def test_each_variant_finds_a_smallest_set(name, variant):
    assert grade(name, nada.run(name, **{"estimator": "thesis"} | variant).selected) == "right"


def test_one_phase_keeps_adding_measurables_in_a_continuous_task():
    """Table 6.1."""
    result = study("continuous-labyrinth", collection="one-phase", group_count=300, algorithm=1).result()
    assert len(result.selected) > 4


def test_a_larger_kappa_gives_fewer_measurables_down_to_none():
    results = [study("cartpole-simple", kappa=kappa).result() for kappa in (1, 2, 6)]
    assert [len(result.selected) for result in results] == [3, 1, 0]
    assert results[-1].verdict == "undecided"
    assert "Lower κ" in results[-1].advice[0]


@pytest.mark.parametrize(
    ("name", "parameters", "advice"),
    [
        ("pinball", {"rho": 100}, "is so small"),
        ("pinball", {"sampling": "trajectories", "samples": 2_000, "rho": 3, "kappa": 1.5}, "did not fill"),
        ("labyrinth", {"group_count": 1, "neighbour_count": 2}, "Only 10 look-alikes"),
    ],
)
def test_no_evidence_is_not_reported_as_no_ambiguity(name, parameters, advice):
    result = study(name, **parameters).result()
    assert result.verdict == "undecided"
    assert advice in result.advice[0]
    assert not nada.check(name, result.selected, estimator="thesis", **parameters).sufficient


@pytest.mark.parametrize("name", ["labyrinth", "mountain-car"])
def test_a_miss_with_tiny_groups_is_undecided(name):
    results = [study(name, group_count=2, neighbour_count=3, seed=seed).result() for seed in range(10)]
    assert {result.verdict for result in results if grade(name, result.selected) != "right"} == {"undecided"}


def test_a_run_is_the_same_whatever_was_run_before():
    first = study("mountain-car", seed=5, kappa=2).result().to_json()
    study("mountain-car", seed=5, kappa=0.5).result()
    assert study("mountain-car", seed=5, kappa=2).result().to_json() == first
    study("labyrinth", seed=1).result(), study("labyrinth", seed=2).result()
    assert study("mountain-car", seed=5, kappa=2).result().to_json() == first
    assert nada.load(first.encode()).selected == ["x", "v"]


def test_a_change_of_threshold_reuses_the_first_phase(monkeypatch):
    study("cartpole-simple", seed=7, kappa=5).result()
    monkeypatch.delattr(Simulator, "draw")
    assert study("cartpole-simple", seed=7, kappa=6).result().selected == []


def machine_log(rows=6_000):
    """The reward is read off a dial that a lever turns, in a direction that a mode sets."""
    rng = np.random.default_rng(0)
    dial, mode, noise = rng.uniform(-3, 3, rows), rng.choice(["up", "down"], rows), rng.normal(size=(2, rows))
    lever = rng.uniform(0.5, 1, rows)
    after = dial + np.where(mode == "up", lever, -lever) / 2
    now = {"noise": noise[0], "dial": dial, "mode": mode, "action": lever, "reward": np.floor(after)}
    return pd.DataFrame(now | {"next_noise": noise[1], "next_dial": after, "next_mode": mode})


def test_a_log_may_have_categories_gaps_and_a_continuous_action():
    log = machine_log()
    log.loc[::17, "dial"] = np.nan
    log.loc[::23, "next_dial"] = np.nan
    result = nada.select(log, estimator="thesis")
    assert (result.selected, result.verdict) == (["dial", "mode"], "sufficient")
    assert nada.select(log, estimator="thesis", keep=["noise"]).selected == ["noise", "dial", "mode"]
    assert nada.select(log, estimator="thesis", target="dial", ignore=["reward"]).selected == ["dial", "mode"]


def test_a_reward_of_pure_noise_needs_nothing():
    run = study("pinball", sampling="trajectories", samples=5_000)
    data = replace(run.data, reward=np.random.default_rng(0).normal(size=5_000))
    assert Study(data, run.source, parameters_for(None, estimator="thesis")).result().selected == []


@pytest.mark.parametrize("variant", [{"sampling": "exact"}, {"ambiguity": "count"}, {"algorithm": 4}])
def test_an_impossible_variant_is_refused_before_any_work(variant):
    with pytest.raises(NadaError, match=next(iter(variant))):
        parameters_for(ENVIRONMENTS["pinball"], estimator="thesis", **variant)


@pytest.mark.parametrize("variant", [{"sampling": "simulator"}, {"ambiguity": "count"}])
def test_a_log_refuses_what_it_cannot_give(variant):
    with pytest.raises(NadaError, match="Choose"):
        nada.select(machine_log(200), estimator="thesis", **variant)


def test_the_published_values_are_valid_parameters():
    for name, world in ENVIRONMENTS.items():
        assert parameters_for(world, **published(name)).used().items() >= published(name).items()
    assert published("taxi") == {}


def test_an_extension_that_distances_hide_leaves_the_run_undecided():
    """The angular velocity sets how far the cosine moves, and the sine which way."""
    result = study("cartpole-simple", sampling="trajectories", ambiguity="distance").result()
    assert (result.selected, result.verdict) == (["c"], "undecided")
    assert "fewer conflicts" in result.advice[0]
