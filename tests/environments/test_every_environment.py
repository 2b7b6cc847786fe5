"""What holds for every registered environment. A new one is checked here with no further work."""

import numpy as np
import pytest

from nada.environments import ENVIRONMENTS, FiniteEnvironment, environment
from nada.errors import NadaError

FINITE = [name for name, world in ENVIRONMENTS.items() if isinstance(world, FiniteEnvironment)]


@pytest.fixture(params=ENVIRONMENTS)
def world(request):
    return ENVIRONMENTS[request.param]


def rng(seed=0):
    return np.random.default_rng(seed)


def test_it_describes_itself(world):
    assert world.title and world.summary.endswith(".")
    assert [other.title for other in ENVIRONMENTS.values()].count(world.title) == 1
    assert len(set(world.measurables)) == len(world.measurables) > 1
    assert len(set(world.actions)) == len(world.actions) > 1


@pytest.mark.parametrize("count", [1, 19, 1_003])
def test_a_log_has_the_size_asked_for_and_no_gaps(world, count):
    data = world.sample(count)
    assert data.names == world.measurables
    assert data.now.shape == data.after.shape == (count, len(world.measurables))
    assert data.actions.shape == (count, 1) and data.reward.shape == data.previous.shape == (count,)
    assert all(part.dtype == float and np.isfinite(part).all() for part in (data.now, data.after, data.reward))
    assert data.terminated is None, "The end of an episode is no outcome in the thesis's environments."


def test_the_seed_alone_decides_a_log(world):
    first, other, again = (world.sample(500, seed) for seed in (1, 2, 1))
    assert all(np.array_equal(getattr(first, part), getattr(again, part)) for part in ("now", "after", "reward"))
    assert not np.array_equal(first.now, other.now)


def test_episodes_chain_up_and_end_when_they_must(world):
    states, actions, move, previous = world.walk(6_000, rng())
    follows = previous >= 0
    assert np.array_equal(previous[follows], np.flatnonzero(follows) - 1)
    assert np.array_equal(states[follows], move.states[previous[follows]])
    assert not move.terminated[previous[follows]].any()
    assert np.diff([*np.flatnonzero(~follows), len(states)]).max() == world.cap
    assert not set(map(tuple, states)) & set(map(tuple, move.states[move.terminated]))
    assert np.bincount(actions) / len(actions) == pytest.approx([1 / len(world.actions)] * len(world.actions), abs=0.03)


def test_a_step_leaves_its_arguments_alone(world):
    states, actions = world.start(200, rng()), rng().integers(len(world.actions), size=200)
    states.flags.writeable = actions.flags.writeable = False
    move = world.step(states, actions, rng())
    assert move.states.shape == states.shape and not np.shares_memory(move.states, states)
    assert move.terminated.dtype == bool and move.terminated.shape == move.reward.shape == (200,)


def test_rows_of_a_batch_do_not_affect_each_other(world):
    states, actions = world.start(60, rng()), rng().integers(len(world.actions), size=60)
    before = world.step(states, actions, rng())
    states[::2] = world.start(30, rng(1))
    after = world.step(states, actions, rng())
    for old, new in zip(before, after, strict=True):
        assert old[1::2] == pytest.approx(new[1::2], abs=1e-12)


@pytest.mark.parametrize("name", [name for name in FINITE if len(ENVIRONMENTS[name].states()) < 1_000])
def test_a_finite_model_is_what_the_simulator_does(name):
    world, repeats = ENVIRONMENTS[name], 300
    model = world.model()
    assert model.probabilities.sum(axis=2) == pytest.approx(1)
    index = {tuple(state): i for i, state in enumerate(model.states)}
    assert len(index) == len(model.states) and all(tuple(state) in index for state in world.start(500, rng()))
    for i in rng().permutation(len(index))[:32]:
        for action in range(len(world.actions)):
            move = world.step(np.tile(model.states[i], (repeats, 1)), np.full(repeats, action), rng(i))
            states, inverse = np.unique(move.states, axis=0, return_inverse=True)
            listed = np.array([index.get(tuple(state), -1) for state in states])
            seen = np.bincount(np.where(move.terminated, len(index), listed[inverse]), minlength=len(index) + 1)
            chances = model.probabilities[i, action]
            expected = np.bincount(model.successors[i, action], chances, len(index) + 1)
            assert abs(seen / repeats - expected).max() < 0.12 and not seen[expected == 0].any()
            assert move.reward.mean() == pytest.approx(chances @ model.rewards[i, action], abs=0.06)


@pytest.mark.parametrize("name", ["maze", "", "Labyrinth", None, ["coffee"]])
def test_an_unknown_name_is_refused_with_the_choices(name):
    with pytest.raises(NadaError, match="Choose from labyrinth, "):
        environment(name)
