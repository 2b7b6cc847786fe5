"""The default run on every environment, against the true solutions."""

import gc
import weakref
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import nada
from nada.environments import ENVIRONMENTS
from nada.environments.planted import planted
from nada.experiments.truth import checker, grade, solutions
from nada.stability import resample
from tests.systems import study

PLAIN = {
    "labyrinth": "x y",
    "labyrinth-100": "x y",
    "labyrinth-universal": "o",
    "labyrinth-500": "x y",
    "coffee": "SW SC SR SU SL",
    "taxi": "y x passenger destination",
    "continuous-labyrinth": "x y vx vy",
    "cartpole-simple": "s c a",
    "cartpole-complex": "x v s c a",
    "mountain-car": "x v",
    "mountain-car-stochastic": "x v",
    "pinball": "x y vx vy",
}
DISCRETE, CONTINUOUS = list(PLAIN)[:6], list(PLAIN)[6:]
ILL_CONDITIONED = {
    "continuous-labyrinth": lambda names: {"m", "qx", "qy"} & names,
    "cartpole-simple": lambda names: "k" in names,
    "cartpole-complex": lambda names: "k" in names or len({"s", "c", "j"} & names) < 2,
    "mountain-car": lambda names: "F8" in names,
    "mountain-car-stochastic": lambda names: "F8" in names,
    "pinball": lambda names: {"F5", "F7", "F9", "F10"} & names,
}


@pytest.mark.parametrize("name", ENVIRONMENTS)
@pytest.mark.parametrize("seed", [101, 102])
def test_selects_the_plain_state(name, seed):
    result = nada.run(name, seed=seed)
    assert (result.verdict, result.selected) == ("sufficient", PLAIN[name].split())
    assert set(map(tuple, result.solutions)) <= set(solutions(name))
    assert result.minimality == "smallest" or name in CONTINUOUS
    assert all(why.witness.separator == member for member, why in result.evidence.items())


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_order_and_units_do_not_matter(name):
    data, rng = ENVIRONMENTS[name].sample(seed=103), np.random.default_rng(103)
    order = rng.permutation(len(data.names))
    units = rng.choice([-1e6, 1e-6, 0.3, -1], len(order))
    measurables = tuple(data.measurables[j] for j in order)
    changed = replace(data, measurables=measurables, now=data.now[:, order] * units, after=data.after[:, order] * units)
    assert grade(name, study(changed).result().selected) == "right"


@pytest.mark.parametrize("name", DISCRETE)
def test_lists_exactly_the_true_sets_of_a_discrete_environment(name):
    result = nada.run(name, seed=104, all_solutions=True)
    assert result.listing == "all"
    assert sorted(map(tuple, result.solutions)) == sorted(solutions(name))


@pytest.mark.parametrize("name", CONTINUOUS)
def test_lists_every_well_conditioned_set_and_no_false_one(name):
    listed, true = set(map(tuple, nada.run(name, seed=105, all_solutions=True).solutions)), set(solutions(name))
    assert {members for members in true if not ILL_CONDITIONED[name](set(members))} <= listed <= true


@pytest.mark.parametrize("name", ["labyrinth", "coffee"])
def test_a_check_agrees_with_brute_force(name):
    run, valid = nada.Study.of_environment(name), checker(ENVIRONMENTS[name])
    every = [members for size in range(8) for members in combinations(run.data.names, size)]
    for members in every[:: len(every) // 128]:
        assert run.judge(members).sufficient == valid(members), members


@pytest.mark.parametrize(("members", "count"), [("", 2), ("m", 10), ("x m", 9), ("d qx", 4), ("y d", 1), ("x d m", 0)])
def test_counts_the_thesis_ambiguity(members, count):
    assert nada.check("labyrinth", members.split()).count == count


def test_the_best_set_of_the_coffee_task_keeps_an_ambiguity_of_three():
    assert nada.run("coffee").judgement.count == 3


@pytest.mark.parametrize("seed", range(6))
def test_finds_a_planted_answer(seed):
    system = planted(seed)
    result = study(system.transitions).result()
    assert system.accepts(result.verdict, result.selected)


@pytest.mark.parametrize("name", ["labyrinth", "coffee", "mountain-car", "pinball"])
def test_every_witness_is_two_real_samples_that_end_differently(name):
    run = nada.Study.of_environment(name)
    data = run.data
    for step in run.steps():
        if shown := step.judgement.witness:
            pair = [shown.first.sample, shown.second.sample]
            assert data.actions[pair[0]] == data.actions[pair[1]]
            assert list(data.outcome(shown.outcome)[1][pair]) == [shown.first.outcome, shown.second.outcome]
            assert shown.first.outcome != shown.second.outcome
            assert (
                shown.separator is None or shown.first.values[shown.separator] != shown.second.values[shown.separator]
            )
            if step.judgement.count is not None:
                assert np.array_equal(*data.now[pair][:, data.indices(step.members)])
        else:
            assert step.judgement.stable


def test_a_callback_sees_every_step_and_cancels_by_raising():
    seen = []
    assert nada.run("coffee", on_step=seen.append).path == seen

    def stop(step):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        nada.run("coffee", on_step=stop)


def test_a_study_does_only_what_is_asked_and_resumes():
    run = nada.Study.of_environment("cartpole-simple")
    next(run.steps())
    assert len(run.path) == 1
    run.judge(["x", "k"])
    longer = run.result(all_solutions=True)
    assert run.result().to_json() == nada.run("cartpole-simple").to_json()
    assert longer.path[: len(run.result().path)] == run.result().path


@pytest.mark.parametrize("name", ["coffee", "pinball"])
def test_a_dropped_study_is_freed_without_the_garbage_collector(name):
    run = nada.Study.of_environment(name)
    run.result()
    gc.disable()
    try:
        alive = [weakref.ref(run), weakref.ref(run.estimator)]
        del run
        assert [reference() for reference in alive] == [None, None]
    finally:
        gc.enable()


def test_a_coarse_resolution_needs_fewer_measurables():
    assert len(nada.run("cartpole-simple", rho=0.01).selected) < len(nada.run("cartpole-simple", rho=3).selected)


@pytest.mark.parametrize("name", ["labyrinth", "pinball"])
@pytest.mark.parametrize(
    "extreme", [{"samples": 10}, {"group_count": 1, "samples": 20}, {"neighbour_count": 2, "samples": 30}]
)
def test_no_evidence_is_not_called_sufficient(name, extreme):
    assert nada.run(name, **extreme).verdict == "undecided"


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("taxi", 200),
        ("taxi", 1_000),
        ("coffee", 2_000),
        ("continuous-labyrinth", 1_000),
        ("labyrinth-500", 10_000),
        ("cartpole-complex", 5_000),
    ],
)
def test_a_short_log_gives_the_right_set_or_says_that_it_cannot_tell(name, samples):
    for seed in range(4):
        result = nada.run(name, samples=samples, seed=seed)
        assert result.verdict == "undecided" or (result.verdict, grade(name, result.selected)) == (
            "sufficient",
            "right",
        )


def test_a_clear_answer_survives_resampling():
    run = nada.Study.of_environment("mountain-car")
    assert set(resample(run.data, run.parameters, 3)) == {("x", "v")}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: nada.run("maze"), "no environment 'maze'"),
        (lambda: nada.run("coffee", rho=0), "rho must be"),
        (lambda: nada.run("coffee", samples=10**9), "samples must be"),
        (lambda: nada.run("coffee", seed=1.5), "whole number"),
        (lambda: nada.run("coffee", rhoo=1), "no parameter 'rhoo'"),
        (lambda: nada.check("coffee", ["SX"]), "'SX' is not a measurable"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(nada.NadaError, match=words):
        call()
