import json
from functools import cache

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from nada import policy
from nada.errors import NadaError
from nada.policy import DESTINATION_RULE, IRRELEVANT, UNDECIDED, Condition, Rule, Taxi
from nada.policy.classifier import learn
from nada.policy.evidence import not_worse
from nada.policy.task import Task
from tests.benchmarks.policy import DISCOVERY_TARGETS, DYNAMICS


@cache
def found(dynamics, method, seed):
    return policy.discover(Taxi(stochastic=DYNAMICS[dynamics]), method=method, seed=seed)


@pytest.mark.parametrize(("dynamics", "method"), DISCOVERY_TARGETS)
def test_accuracy_and_the_destination_rule(dynamics, method):
    runs = [found(dynamics, method, seed) for seed in range(10)]
    means = np.mean([(run.precision, run.recall, run.tolerant_precision) for run in runs], axis=0)
    floors = DISCOVERY_TARGETS[dynamics, method]
    assert (means[: len(floors)] >= floors).all(), means
    assert all(run.rules[0] == DESTINATION_RULE for run in runs)


@pytest.mark.parametrize("options", [{}, {"steps": 5_000}, {"method": "runs", "steps": 45_000}, {"level": 0.5}])
def test_pruning_loses_nothing(options):
    run = policy.discover(**options)
    for ignored, tests in run.lattice.items():
        assert tests.verdicts.tolist() == run.table[ignored][run.path].tolist()


def test_pruning_saves_most_tests():
    assert np.mean([tests.tested for tests in found("stochastic", "bayes", 0).lattice.values()]) < 1 / 3


@pytest.mark.parametrize(("method", "steps"), [("bayes", 100), ("bayes", 1_000), ("runs", 1_000), ("runs", 20_000)])
def test_too_little_experience_is_undecided_not_irrelevant(method, steps):
    run = policy.discover(method=method, steps=steps)
    assert not any((verdicts == IRRELEVANT).any() for verdicts in run.table.values())
    assert (run.table["destination",] == UNDECIDED).mean() > 0.8
    assert run.rules == ()
    assert json.loads(run.to_json())["precision"] is None


def test_a_higher_level_only_takes_findings_away():
    run = found("stochastic", "bayes", 0)
    strict = run.at_level(0.5)
    assert all((strict.table[ignored] <= run.table[ignored]).all() for ignored in run.table)
    assert strict.precision > run.precision
    assert strict.recall < run.recall


def test_the_hypothesis_test_keeps_ties_and_rules_out_worse_actions():
    noise = np.random.default_rng(0).normal(size=(25, 1))
    plausibility = not_worse(np.stack([noise, noise, noise - 1], axis=2))[0]
    assert (plausibility > 0.05).tolist() == [True, True, False]


def test_another_environment():
    run = policy.discover("labyrinth", behaviour="explorer")
    assert (run.precision, run.recall) == (1, 1)


def test_rules_predict_as_scikit_learns_tree_does():
    task, rng = Task.of("taxi"), np.random.default_rng(0)
    one_hot = np.hstack([np.eye(5)[task.values[:, j]] for j in range(3)])
    compared = 0
    for _ in range(40):
        planted = one_hot[:, rng.choice(15, 3)].astype(bool) ^ (rng.random(3) < 0.5)
        labels = ((planted[:, 0] & planted[:, 1]) | planted[:, 2]) ^ (rng.random(400) < 0.05)
        states = rng.choice(400, 250, replace=False)
        least = max(0.02, 0.2 * labels[states].var())
        trees = [
            DecisionTreeClassifier(max_depth=3, min_samples_leaf=3, min_impurity_decrease=least, random_state=seed)
            for seed in range(4)
        ]
        predictions = {tuple(tree.fit(one_hot[states], labels[states]).predict(one_hot)) for tree in trees}
        rule = learn(task, ("destination",), states, labels[states])
        assert tuple(rule.region(task) if rule else np.zeros(400, bool)) in predictions
        compared += rule is not None
    assert compared > 30


@pytest.mark.parametrize(
    ("where", "words"),
    [
        (lambda y, x, p: y >= 0, "everywhere"),
        (lambda y, x, p: (y == 3) & np.isin(x, (1, 2)), "when y is 3 and x is 1 or 2"),
        (lambda y, x, p: ~np.isin(x, (0, 4)), "when x is neither 0 nor 4"),
        (lambda y, x, p: (p == 4) | (y == 0), "when passenger is in the taxi, or when y is 0"),
    ],
)
def test_rules_read_plainly(where, words):
    task = Task.of("taxi")
    rule = learn(task, ("destination",), np.arange(400), where(*task.values.T[:3]))
    assert str(rule) == f"Ignore destination {words}."


def test_a_rule_carries_over_to_more_landmarks_and_cells():
    task = Task.of(Taxi.random(0, landmarks=6))
    assert (DESTINATION_RULE.region(task) == (task.values[:, 2] != 6)).all()
    assert (Rule("y", [Condition("x", 9)]).region(task) == (task.values[:, 1] == 9)).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"steps": 10**9}, "steps must be"),
        ({"level": float("nan")}, "level must be"),
        ({"method": "guess"}, "one of bayes, runs"),
        ({"sead": 1}, "no setting 'sead'"),
        ({"environment": Taxi.random(0, size=15)}, "at most 2,500"),
    ],
)
def test_bad_settings(options, words):
    with pytest.raises(NadaError, match=words):
        policy.discover(**options)


def test_a_users_own_rule_is_worded_and_marked_as_it_applies():
    found, aside = policy.discover(steps=1_000), Condition("x", 4)
    assert (str(Rule("y", [])), found.mark(Rule("y", []))) == ("Ignore y nowhere.", (0, 0))
    assert str(Rule("y", [aside, []])) == "Ignore y everywhere."
    assert found.mark(Rule(["destination", "passenger"])) == (400, found.truth.counts["passenger", "destination"])
    assert found.mark(Rule([])) == (400, 400)
