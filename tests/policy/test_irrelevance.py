from itertools import combinations

import numpy as np
import pytest

from nada import policy
from nada.errors import NadaError
from nada.policy import IRRELEVANT, RELEVANT, UNDECIDED, Exact, Taxi
from nada.policy.irrelevance import judge

SETS = [("y",), ("x",), ("passenger",), ("destination",), ("y", "destination"), ("x", "destination")]
SETS += [("passenger", "destination")]


@pytest.mark.parametrize(
    ("stochastic", "options", "counts"),
    [
        *((False, {"discount": discount}, [80, 160, 64, 316, 60, 120, 64]) for discount in (0.9, 0.95, 0.99)),
        *((True, {"discount": discount}, [0, 120, 64, 316, 0, 90, 64]) for discount in (0.9, 0.95, 0.99)),
        (True, {"tolerance": 0.25}, [40, 160, 64, 316, 30, 120, 64]),
    ],
)
def test_taxis_counts(stochastic, options, counts):
    found = policy.exact(Taxi(stochastic=stochastic), **options).counts
    assert found == dict.fromkeys(found, 0) | dict(zip(SETS, counts, strict=True))
    assert len(found) == 15


@pytest.mark.parametrize(("stochastic", "value"), [(False, 6.32746), (True, 2.24763)])
def test_taxis_start_values(stochastic, value):
    truth = policy.exact(Taxi(stochastic=stochastic))
    assert len(truth.task.starts) == 300
    assert truth.q[truth.task.starts].max(axis=1).mean() == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize("environment", ["coffee", "labyrinth", "labyrinth-100", Taxi.random(1, size=3, landmarks=3)])
def test_the_table_follows_the_definition(environment):
    truth = policy.exact(environment)
    model = truth.task.environment.model()
    values = np.append(truth.q.max(axis=1), 0)
    assert truth.q == pytest.approx((model.probabilities * (model.rewards + 0.99 * values[model.successors])).sum(2))
    best = [{a for a, value in enumerate(row) if value > row.max() - 1e-8} for row in truth.q]
    for ignored, where in truth.table.items():
        rest = truth.task.values[:, [name not in ignored for name in truth.task.names]].tolist()
        classes = [[actions for other, actions in zip(rest, best, strict=True) if other == own] for own in rest]
        assert where.tolist() == [bool(set.intersection(*members)) for members in classes]


def test_features_are_the_state_variables_that_vary():
    assert policy.exact("coffee").task.names == ("SW", "SC", "SR", "SU", "SL")
    assert policy.exact("labyrinth-100").task.names == ("x", "y")


def test_a_disagreement_is_as_small_as_can_be():
    truth = Exact(policy.exact().task, np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 1]]))
    assert truth.disagreement(np.array([0, 1, 2])) == (0, 1, 2)
    assert truth.disagreement(np.array([0, 1, 2, 3])) == (0, 3)
    assert all(truth.disagreement(np.array(pair)) == () for pair in combinations(range(3), 2))


def test_a_thin_state_neither_proves_nor_refutes():
    classes = np.array([0, 0, 1, 1, 2, 2, 2])
    plausible = np.eye(2, dtype=bool)[[0, 0, 0, 1, 0, 1, 0]]
    thin = np.array([0, 0, 0, 1, 0, 0, 1], bool)
    assert judge(classes, plausible, thin).tolist() == [IRRELEVANT] * 2 + [UNDECIDED] * 2 + [RELEVANT] * 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"environment": "pinball"}, "no finite list"),
        ({"environment": 3}, "no environment"),
        ({"discount": 1}, "discount"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(NadaError, match=words):
        policy.exact(**options)
