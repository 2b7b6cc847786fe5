"""The thesis's searches, and the counter-examples to their printed forms."""

import json
from itertools import pairwise, product

import numpy as np
import pytest

import nada
from nada.ambiguity.thesis.exact import ExactEstimator
from nada.environments import ENVIRONMENTS, FiniteEnvironment
from nada.environments.base import Move
from nada.environments.labyrinth import SEVEN, Labyrinth
from nada.experiments.truth import brute_force, checker, grade, solutions
from nada.parameters import SPECS, Parameters
from nada.search import trail
from nada.search.trail import Trail
from nada.study import Study


def run(environment, algorithm, **parameters):
    parameters = {"estimator": "thesis", "sampling": "exact"} | parameters
    return Study.of_environment(environment, algorithm=algorithm, **parameters).result()


class Bits(FiniteEnvironment):
    """Four bits (a, b, c, d) and one action, with any table of successors and rewards."""

    measurables, actions, cap, samples = tuple("abcd"), ("GO",), 2, 200

    def __init__(self, successor, reward):
        self.successor, self.reward = successor, reward

    def states(self):
        return np.array(list(product((0.0, 1.0), repeat=4)))

    def branches(self, states, actions):
        return [(1, Move(self.successor(states), self.reward(states), np.zeros(len(states), bool)))]

    def measure(self, states):
        return states


@pytest.mark.parametrize(("name", "stop"), [("labyrinth", []), ("labyrinth-100", []), ("coffee", ["SW"])])
def test_the_printed_algorithm_stalls_and_says_why(name, stop):
    result = nada.run(name, estimator="thesis", algorithm="1-printed")
    assert (result.selected, result.verdict) == (stop, "undecided")
    assert "no extension scores lower" in result.advice[0]
    *searched, audited = result.path
    assert (searched[-1].note, audited.kind) == (result.advice[0], "audit")
    refused = [step.judgement.ambiguity for step in searched if not step.adopted]
    assert min(refused) >= result.judgement.ambiguity > 0


def test_the_printed_algorithm_succeeds_with_a_universal_measurable():
    result = run("labyrinth-universal", "1-printed")
    assert (result.selected, result.verdict) == (["o"], "sufficient")


def test_the_printed_algorithm_moves_on_25_sampled_states():
    """Table 5.3."""
    sampled = {"sampling": "simulator", "collection": "one-phase", "group_count": 25, "max_failure_count": 5}
    grades = [grade("labyrinth", run("labyrinth", "1-printed", seed=seed, **sampled).selected) for seed in range(10)]
    assert grades.count("right") >= 6


@pytest.mark.parametrize("name", ["labyrinth", "labyrinth-100", "coffee"])
def test_repaired_insertion_reaches_a_valid_set_under_any_tie_break(name):
    preserves = checker(ENVIRONMENTS[name])
    assert all(preserves(run(name, 1, seed=seed).selected) for seed in range(5))


@pytest.mark.parametrize("algorithm", ["2", "3", "9", "top-down", "binary"])
@pytest.mark.parametrize("sampling", ["exact", "simulator"])
def test_each_search_solves_the_labyrinth_and_judges_no_set_twice(algorithm, sampling):
    result = run("labyrinth", algorithm, sampling=sampling, max_failure_count=3)
    assert result.selected == ["x", "y"]
    assert set(map(tuple, result.solutions)) <= set(solutions("labyrinth"))
    assert len({step.members for step in result.path}) == len(result.path)


def test_order_estimation_and_the_speed_ups_score_fewer_sets():
    """Tables 5.4 and 5.5."""
    removal, order, best = (run("labyrinth", algorithm) for algorithm in (2, 3, 9))
    assert len(removal.path) > 2 * len(order.path) > 4 * len(best.path)
    assert len(order.path) == 1 + 7 + 21
    assert set(map(tuple, order.solutions)) == set(map(tuple, removal.solutions)) == set(solutions("labyrinth"))
    assert (order.minimality, best.minimality) == ("smallest", "irredundant")


def test_5_5_1_a_path_of_three_extensions_and_a_reduction():
    """Eq. 5.4, +3 +4 +2 −4, with s, qx and y as the third, fourth and second measurable."""
    data = ENVIRONMENTS["labyrinth"].exhaustive()
    walked = Trail(ExactEstimator(data, np.ones(len(data)), Parameters()))
    path = [(), ("s",), ("s", "qx"), ("y", "s", "qx")]
    steps = list(walked.visit("start", None, ()))
    for parent, members in pairwise(path):
        steps += walked.visit("extension", parent, members)
    steps += walked.prune(path[-1])
    assert [str(step).split(":")[0] for step in steps if step.adopted] == ["start", "+s", "+qx", "+y", "−qx"]
    assert walked.latest == ("y", "s") and walked.stable(walked.latest)


def test_a_set_with_no_removable_member_is_not_called_smallest():
    """Top-down drops the last columns first, so it ends at {x, d, m} here."""
    world = Labyrinth(formulas={name: SEVEN[name] for name in ("x", "d", "m", "y")})
    result = run(world, "top-down")
    assert (result.selected, result.minimality) == (["x", "d", "m"], "irredundant")
    assert run(world, "binary").selected == run(world, 3).selected == ["x", "y"]


def test_binary_search_finds_a_valid_set_that_has_no_valid_superset_one_larger():
    world = Bits(lambda states: states[:, [0, 2, 3, 1]], lambda states: states[:, 0])
    assert not any(map(checker(world), ["ab", "ac", "ad", "abc", "abd", "acd"]))
    result = run(world, "binary")
    assert (result.selected, result.minimality) == (["a"], "smallest")


@pytest.mark.parametrize("seed", range(15))
def test_every_repaired_search_is_valid_on_random_machines(seed):
    rng = np.random.default_rng(seed)
    wiring, paid = (rng.random((4, 4)) < 0.3).astype(float), (rng.random(4) < 0.4).astype(float)
    world = Bits(lambda states: states @ wiring % 2, lambda states: states @ paid % 2)
    for algorithm in set(SPECS["algorithm"].stops) - {"1-printed"}:
        result = run(world, algorithm)
        assert checker(world)(result.selected), algorithm
        if algorithm == "binary" or result.minimality == "smallest":
            assert tuple(result.selected) in brute_force(world), algorithm


def test_the_extension_memory_keeps_a_measurable_that_fresh_samples_would_drop():
    """Few of the 250,000 cells are near a wall, so one attempt seldom shows that x needs y."""
    estimator = Study.of_environment("labyrinth-500", estimator="thesis").estimator
    _, memory = estimator.examine(("x",))
    brief = Study.of_environment("labyrinth-500", estimator="thesis", group_count=5, max_failure_count=1).estimator
    assert brief.examine(("x",))[0].stable
    assert not brief.examine(("x",), memory)[0].stable


@pytest.mark.parametrize("algorithm", SPECS["algorithm"].stops)
def test_a_search_that_runs_out_of_budget_says_so(algorithm, monkeypatch):
    monkeypatch.setattr(trail, "MOST_SETS", 2)
    result = run("labyrinth", algorithm)
    assert (sum(step.kind != "audit" for step in result.path), result.verdict) == (2, "undecided")
    assert "budget" in result.advice[0]


def test_the_command_takes_the_variants(command):
    code, out, _ = command(
        "run", "labyrinth", "--estimator", "thesis", "--algorithm", 3, "--sampling", "exact", "--json"
    )
    assert (code, len(json.loads(out)["solutions"])) == (0, 3)
    code, _, error = command("run", "pinball", "--estimator", "thesis", "--sampling", "exact")
    assert (code, error.count("\n")) == (2, 1)
