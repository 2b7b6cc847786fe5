from itertools import islice

import numpy as np
import pytest

from nada import policy
from nada.errors import NadaError
from nada.policy import DESTINATION_RULE, Rule, Taxi, Transfer, bad_rules
from nada.policy.kernels import World, expected_return
from nada.policy.learners import LEARNERS
from nada.policy.races import Race
from nada.policy.task import Task
from nada.policy.tuning import TUNINGS

BAD = list(bad_rules().values())


@pytest.mark.parametrize(("stochastic", "best"), [(False, 7.93), (True, 3.95457)])
def test_expected_return(stochastic, best):
    truth = policy.exact(Taxi(stochastic=stochastic))
    world = World.of(truth.task)
    assert expected_return(world, truth.q.argmax(axis=1)) == pytest.approx(best, abs=1e-5)
    assert expected_return(world, np.zeros(400, int)) == pytest.approx(-200)


@pytest.mark.parametrize("learner", ["textbook", "improved"])
@pytest.mark.parametrize("rules", [[], list(bad_rules(5).values())])
def test_options_find_the_best_policy_whatever_the_rules(learner, rules):
    task = Task.of(Taxi(stochastic=False))
    policies = LEARNERS[learner](task, rules, 10_000, TUNINGS[False][learner], np.random.default_rng(0))
    assert expected_return(World.of(task), next(islice(policies, 99, None))) == pytest.approx(7.93, abs=0.2)


@pytest.mark.parametrize(("stochastic", "floor"), [(True, 1.25), (False, 1.4)])
def test_discovered_rules_speed_learning_up(stochastic, floor):
    outcome = policy.transfer(stochastic=stochastic, learners=())
    assert outcome.maps == 30
    assert outcome.speedup >= floor
    assert outcome.reached >= 29
    assert outcome.scores["improved"].final_gap <= 1.5


@pytest.mark.parametrize("bad", [BAD[:3], BAD[3:], BAD[3:4]])
def test_bad_rules_ruin_naive_aggregation_but_not_options(bad):
    scores = policy.transfer([DESTINATION_RULE, *bad], maps=10, learners=["naive"]).scores
    assert scores["naive"].final_gap > 20
    assert scores["improved"].final_gap <= 1.5
    assert scores["improved"].reached >= 9


def test_an_option_that_ignores_nothing_gains_nothing():
    control = Rule((), DESTINATION_RULE.cases, trusted=True)
    assert 0.85 <= policy.transfer([control], learners=()).speedup <= 1.1


def test_scores():
    def race(plain, improved):
        gaps = {
            name: np.where(np.arange(60) < at, 50.0, 1.0) for name, at in {"plain": plain, "improved": improved}.items()
        }
        return Race(Taxi(), 10, gaps)

    outcome = Transfer((), {}, (race(39, 9), race(29, 60)))
    score = outcome.scores["improved"]
    assert (score.steps, score.speedup, score.reached, score.final_gap) == (350, 1, 1, 25.5)
    assert score.interval == (0.5, 4)
    assert [part[-1] for part in outcome.curve("improved")] == pytest.approx([50**0.5, 1, 50])
    assert Transfer((), {}, outcome.races[:1]).scores["improved"].interval is None


def test_maps_are_reported_as_they_finish():
    seen = []
    outcome = policy.transfer([], maps=3, size=4, on_map=seen.append)
    assert [so_far.maps for so_far in seen] == [1, 2, 3]
    assert len({race.taxi for race in outcome.races}) == 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"maps": 0}, "maps must be"),
        ({"threads": -1}, "threads must be"),
        ({"stochastic": "no"}, "True or False"),
        ({"learners": ["best"]}, "no learner 'best'"),
        ({"rules": ["destination"]}, "Rule objects"),
        ({"rules": DESTINATION_RULE}, "Rule objects"),
        ({"rules": [Rule("fuel")]}, "'fuel' is not a feature"),
        ({"map": 3}, "no setting 'map'"),
    ],
)
def test_bad_settings(options, words):
    with pytest.raises(NadaError, match=words):
        policy.transfer(**{"rules": [], "maps": 1, "size": 3} | options)
