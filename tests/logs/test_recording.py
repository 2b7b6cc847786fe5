import gymnasium
import numpy as np
import pytest

import nada
from nada.errors import NadaError
from nada.logs import Recording, read_log


def assert_cart_pole(data):
    """Each sample is what Gymnasium's own step makes of it."""
    env = gymnasium.make("CartPole-v1").unwrapped
    for now, action, after, ended in zip(data.now, data.actions, data.after, data.terminated, strict=True):
        env.reset()
        env.state = now
        seen, _, terminated, *_ = env.step(int(action[0]))
        np.testing.assert_allclose(after, seen, atol=1e-5)
        assert ended == terminated
    assert (data.reward == 1).all()
    linked = data.previous >= 0
    assert linked.mean() > 0.9
    np.testing.assert_array_equal(data.now[linked], data.after[data.previous[linked]])


def test_a_recording_holds_the_environments_own_steps():
    assert_cart_pole(read_log(Recording("CartPole-v1", 300)).transitions)


@pytest.mark.parametrize("mode", list(gymnasium.vector.AutoresetMode))
def test_vector_environments_in_every_way_of_resetting(mode):
    env = gymnasium.make_vec("CartPole-v1", 3, "sync", {"autoreset_mode": mode})
    data = read_log(Recording(env, 300)).transitions
    assert len(data) == 300
    assert_cart_pole(data)


@pytest.mark.parametrize(
    ("name", "state"),
    [
        ("Pendulum-v1", ["obs[0]", "obs[1]", "obs[2]"]),
        ("FrozenLake-v1", ["obs"]),
        ("Blackjack-v1", ["obs[0]", "obs[1]", "obs[2]"]),
    ],
)
def test_added_sensors_are_seen_through(name, state):
    result = nada.select(Recording(name, 10_000, distractors=3, redundant=2))
    assert (result.selected, len(result.measurables)) == (state, len(state) + 5)


def test_a_seed_fixes_the_recording():
    first, again, other = (read_log(Recording("Taxi-v4", 200, seed, 2, 1)).source for seed in (1, 1, 2))
    assert first == again
    assert first.details["digest"] != other.details["digest"]


@pytest.mark.parametrize(("name", "cause"), [("Pendulum-v9", "cannot make"), ("Pendulm-v1", "Did you mean"), ("", "")])
def test_a_wrong_id_is_refused(name, cause):
    with pytest.raises(NadaError, match=cause or None):
        read_log(Recording(name))


def test_images_are_refused():
    env = gymnasium.make("CartPole-v1")
    env.observation_space = gymnasium.spaces.Box(0, 255, (96, 96, 3), np.uint8)
    with pytest.raises(NadaError, match="not images"):
        read_log(env)


class Baselines:
    """Two environments behind the interface of Stable-Baselines3's VecEnv."""

    num_envs, step_async, env_method = 2, None, None

    def __init__(self):
        self.envs = [gymnasium.make("CartPole-v1", max_episode_steps=20) for _ in range(2)]
        self.observation_space, self.action_space = self.envs[0].observation_space, self.envs[0].action_space
        self.unwrapped = self

    def seed(self, seed):
        self.first = seed

    def reset(self):
        return np.array([env.reset(seed=self.first + k)[0] for k, env in enumerate(self.envs)])

    def step(self, actions):
        steps = []
        for env, action in zip(self.envs, actions, strict=True):
            seen, reward, terminated, truncated, _ = env.step(action)
            info = {"TimeLimit.truncated": truncated and not terminated, "terminal_observation": seen}
            steps.append((env.reset()[0] if terminated or truncated else seen, reward, terminated or truncated, info))
        return tuple(map(np.array, zip(*steps, strict=True)))


def test_a_vec_env_gives_true_final_observations_and_terminations():
    data = read_log(Recording(Baselines(), 600)).transitions
    np.testing.assert_allclose(data.after[:, 0], data.now[:, 0] + 0.02 * data.now[:, 1], atol=1e-6)
    np.testing.assert_array_equal(data.terminated == 1, abs(data.after[:, 2]) > np.radians(12))
