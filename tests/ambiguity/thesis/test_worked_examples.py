"""The thesis's worked examples, with the slips in their numbers put right. 5.5.1 is in tests/search."""

from dataclasses import replace

import numpy as np
import pytest

from nada.ambiguity.thesis import functions
from nada.ambiguity.thesis.abstraction import violation
from nada.ambiguity.thesis.collection import sorted_into_groups
from nada.ambiguity.thesis.comparison import in_one_phase
from nada.ambiguity.thesis.lens import Lens
from nada.ambiguity.thesis.samples import Samples, channels_of
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.environments import ENVIRONMENTS
from nada.parameters import Parameters
from nada.study import Study
from nada.theory.bisimulation import block_count, is_finer, partition

GRID, GLIDING = ENVIRONMENTS["labyrinth"], ENVIRONMENTS["continuous-labyrinth"]


def moves(environment, action, *states):
    states, actions = np.array(states, float), np.full(len(states), environment.actions.index(action))
    return environment.record(states, actions, environment.step(states, actions, np.random.default_rng(0)))


def test_3_3_1_three_classes_of_velocity_are_finer_than_two():
    v = np.linspace(-1, 1, 41)
    a, b = partition(v >= 0), partition(zip(v >= 0, v >= 0.5, strict=True))
    assert (block_count(a), block_count(b)) == (2, 3)
    assert is_finer(b, a)
    assert not is_finer(a, b)


def test_3_4_1_x_alone_cannot_see_the_wall():
    data = moves(GRID, "RIGHT", (2, 0), (2, 1))
    assert data.after[:, :2].tolist() == [[3, 0], [2, 1]]
    assert data.reward.tolist() == [-1, -5]
    assert violation(data, ("x",)) == (0, 1)
    assert violation(data, ("x", "y")) is None


def test_3_5_1_v_and_sine_confuse_up_with_down():
    data = moves(ENVIRONMENTS["cartpole-simple"], "NUDGE LEFT", (0.9, 0.2, 0, 0), (0.1, 0.2, np.pi, 0))
    np.testing.assert_allclose(data.now[:, data.indices(["v", "s"])], [[0.2, 0], [0.2, 0]], atol=1e-12)
    assert violation(data, ("v", "s"), epsilon=1e-9, theta=0.1) == (0, 1)
    assert violation(data, ("v", "s", "c"), epsilon=1e-9, theta=0.1) is None


def test_4_1_1_the_difference_fails_where_the_sum_succeeds():
    data = moves(GLIDING, "LEFT", (3, 0, 0, 0), (3, 6, 0, 0))
    members = ("x", "vx", "vy", "d")
    assert np.linalg.norm(np.diff(data.after[:, data.indices(members)], axis=0)) == pytest.approx(0.145, abs=5e-4)
    assert violation(data, members, theta=np.array([5, 0.09, 0.09, 0.09, 0.09])) == (0, 1)
    assert violation(data, ("y", "vx", "vy", "s")) is None


def test_4_1_1_the_sum_alone_fails_on_the_reward_only():
    data, members = moves(GLIDING, "LEFT", (2, 2, 0, 0), (3, 1, 0, 0)), ("vx", "vy", "s")
    assert violation(data, members, theta=np.array([1, 0.12, 0.12, 0.12])) == (0, 1)
    assert violation(data, members, theta=np.array([4, 0.12, 0.12, 0.12])) is None


def test_4_2_1_inserting_alone_can_end_with_a_redundant_measurable():
    assert violation(moves(GRID, "UP", (8, 7), (7, 7)), ()) == (0, 1)
    goal = moves(GRID, "LEFT", (9, 8), (9, 9))
    assert (violation(goal, ("x",)), violation(goal, ("x", "d"))) == ((0, 1), None)
    assert violation(moves(GRID, "LEFT", (3, 0), (3, 6)), ("x", "d")) == (0, 1)
    assert violation(GRID.exhaustive(), ("x", "s", "d")) is None
    assert violation(GRID.exhaustive(), ("x", "s")) is None


@pytest.mark.parametrize(("members", "expected"), [("y d", 1), ("y s d", 0), ("y s", 0)])
def test_5_1_1(members, expected):
    study = Study.of_environment(GRID, estimator="thesis", sampling="exact")
    assert study.judge(members.split()).ambiguity == expected


NEAR_THE_WALL = moves(GLIDING, "RIGHT", (2.9, 9, 0, 0), (2.9, 7, 0, 0), (2.9, 0.5, 0, 0), (2.9, 0.5, 0, 1))
EPSILON = np.r_[np.full(9, 0.001), 0]
THETA = np.r_[np.full(9, 0.001), 1, 0]


def groups_of(members):
    return sorted_into_groups(Samples.of(NEAR_THE_WALL), tuple(NEAR_THE_WALL.indices(members)), EPSILON, 4)


def box_of(members):
    channels = channels_of(NEAR_THE_WALL, members)
    return functions.box(groups_of(members).outcomes(channels), THETA[channels]).tolist()


def test_6_3_1_the_worst_group_hides_that_y_helps():
    assert box_of(("x",)) == [1, 1, 1, 1]
    assert box_of(("x", "y")) == [0, 0, 1, 1]


def test_6_4_1_paired_groups_show_that_y_helps():
    discrete = np.zeros(11, bool)
    limits = replace(Thresholds.of(NEAR_THE_WALL, Parameters()), epsilon=EPSILON, theta=THETA, discrete=discrete)
    lens, groups = Lens.of(NEAR_THE_WALL, ("x",), limits, "box"), groups_of(("x",))
    assert groups_of(("x", "y")).present.sum(axis=1).tolist() == [1, 1, 2, 2]
    found = {e.name: e.resolves for e in in_one_phase(lens, groups).tally.extensions(lens, groups, tested=False)}
    assert found["y"] == {"reward": 1, "x": 1}
    assert "vx" not in found
