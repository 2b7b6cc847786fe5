"""Look-alikes are in the box, real, and random in whatever the box leaves free."""

from dataclasses import replace

import numpy as np
import pytest

from nada.ambiguity.thesis.boxes import Boxes
from nada.ambiguity.thesis.collection import Collector
from nada.ambiguity.thesis.simulator import Simulator
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.ambiguity.thesis.trajectories import Trajectories
from nada.environments import ENVIRONMENTS
from nada.parameters import Parameters


def simulated(name, members, rho=10):
    world = ENVIRONMENTS[name]
    data, states = world.sample(2_000), world.walk(2_000, np.random.default_rng(0))[0]
    epsilon, columns = Thresholds.of(data, Parameters(rho=rho)).epsilon, tuple(data.indices(members))
    return Collector(Simulator(world, states, False), 0).groups(columns, epsilon, 50, 10, 0, False), columns, epsilon


def test_boxes_equal_brute_force_with_ties_and_gaps():
    rng = np.random.default_rng(0)
    table, epsilon = rng.integers(6, size=(300, 4)).astype(float), np.array([0, 1, 2, 0.5])
    table[rng.random(table.shape) < 0.05] = np.nan
    for size in range(5):
        columns = np.array([rng.permutation(4)[:size] for _ in table])
        for centre, own, found in zip(table, columns, Boxes(table).inside(table, columns, epsilon), strict=True):
            expected = np.flatnonzero((abs(table - centre) <= epsilon)[:, own].all(axis=1))
            assert sorted(found) == list(expected)


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("pinball", "x vy F5"),
        ("cartpole-complex", "x v s c a"),
        ("mountain-car", "F4"),
        ("continuous-labyrinth", "qx d"),
    ],
)
def test_the_simulator_fills_the_whole_box(name, members):
    groups, columns, epsilon = simulated(name, members.split())
    shared = [*columns, -1]
    off = abs(groups.before - groups.before[:, :1])[groups.present][:, shared]
    assert groups.present.mean() > 0.9
    assert (off <= epsilon[shared] * (1 + 1e-9)).all()
    assert (np.quantile(off[:, :-1], 0.9, axis=0) > 0.3 * epsilon[shared[:-1]]).all()


def test_steered_samples_are_true_moves_from_allowed_states():
    world = ENVIRONMENTS["pinball"]
    groups, *_ = simulated("pinball", ["F6"])
    samples = groups[:, 1:][groups.present[:, 1:]]
    states, actions = samples.before[:, :4], samples.before[:, -1].astype(int)
    assert world.allows(states).all()
    np.testing.assert_allclose(samples.after[:, :4], world.step(states, actions, None).states)
    assert np.nanstd(groups.before[..., 2], axis=1).mean() > 0.8 * samples.before[:, 2].std()


def test_the_simulator_finds_twins():
    """The sine leaves two angles, and a group must hold both."""
    groups, *_ = simulated("cartpole-simple", ["s", "a"])
    assert np.mean(groups.before[:, 1:, 3] * groups.before[:, :1, 3] < 0) > 0.3


@pytest.mark.parametrize(("n_max", "filled"), [(10, (0, 0.1)), (5_000, (0.99, 1))])
def test_a_group_waits_no_longer_than_n_max(n_max, filled):
    data = ENVIRONMENTS["labyrinth"].sample(5_000)
    groups = Collector(Trajectories(data, n_max, 0), 0).groups((0,), np.zeros(8), 100, 10, 0, False)
    assert filled[0] <= groups.present[:, 1:].mean() <= filled[1]
    for index in groups.index:
        members = index[index >= 0]
        assert len(set(members)) == len(members)
        assert len({(data.now[i, 0], data.actions[i, 0]) for i in members}) == 1


def test_a_centre_with_a_gap_has_no_look_alikes():
    data = ENVIRONMENTS["labyrinth"].sample(500)
    sampler = Trajectories(replace(data, now=np.full_like(data.now, np.nan)), 500, 0)
    assert not Collector(sampler, 0).groups((0,), np.zeros(8), 20, 5, 0, False).present[:, 1:].any()
