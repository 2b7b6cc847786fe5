import io
from dataclasses import replace

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium.spaces import Box, Dict
from gymnasium.utils.env_checker import check_env

import nada
from nada.errors import NadaError
from nada.logs import Recording, read_log
from nada.logs.export import csv_of, reduced_table
from tests.logs.cart import NOW, PLAIN, TRUTH, assert_read, read_text


def answer(source, selected, **options):
    """A result for this log that has been through its JSON, with a given selection."""
    return replace(nada.load(nada.select(source, **options).to_json().encode()), selected=selected)


def test_a_frame_keeps_its_index_and_types():
    frame = PLAIN.set_index(PLAIN.index + 100)
    pd.testing.assert_frame_equal(answer(PLAIN, ["v"]).reduce(frame), frame[["v"]])


def test_array_cells_are_expanded():
    frame = PLAIN[["action", "reward"]].assign(obs=list(map(str, NOW)))
    result = answer(frame, ["obs[1]"])
    for data in (frame, {"obs": NOW}):
        np.testing.assert_array_equal(result.reduce(data), NOW[:, 1:])


def test_an_array_may_hold_the_candidates_the_observation_or_the_whole_log():
    result = answer(PLAIN.assign(w=PLAIN.v**2), ["v"], ignore="x")
    assert [result.reduce(np.arange(width)).tolist() for width in (2, 3, 6)] == [[0], [1], [2]]
    assert result.reduce(np.zeros((5, 4, 3))).shape == (5, 4, 1)
    with pytest.raises(NadaError, match="Expected 2 numbers, in the order v, w, but there are 9"):
        result.reduce(np.zeros(9))


def test_a_built_in_environments_result_reduces_too():
    result = nada.run("coffee", samples=2000)
    assert result.reduce(np.arange(10)).tolist() == [result.measurables.index(name) for name in result.selected]


def test_lags_are_looked_up_within_episodes_whatever_the_order_of_rows():
    frame = TRUTH[["step", *PLAIN]]
    result = answer(frame, ["x", "action[t-1]", "x[t-2]"], lags=2)
    by_episode = frame.groupby("episode")
    expected = np.c_[frame.x, by_episode.action.shift(), by_episode.x.shift(2)]
    np.testing.assert_array_equal(result.reduce(frame.sample(frac=1, random_state=0)).sort_index(), expected)
    with pytest.raises(NadaError, match="needs its column"):
        result.reduce(frame[["x", "action"]])
    with pytest.raises(NadaError, match="which row came before"):
        result.reduce(NOW)
    with pytest.raises(NadaError, match="no column 'x'"):
        result.reduce(frame.drop(columns="x"))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "selected", "shown"),
    [
        ("CartPole-v1", ["obs[2]", "obs[3]"], lambda seen: seen[2:]),
        ("FrozenLake-v1", ["obs"], lambda seen: seen),
        ("Blackjack-v1", ["obs[0]", "obs[2]"], lambda seen: seen[::2]),
    ],
)
def test_a_wrapped_environment_shows_the_selected_part(name, selected, shown):
    env, plain = answer(Recording(name, 200, distractors=2), selected).wrap(gymnasium.make(name)), gymnasium.make(name)
    np.testing.assert_array_equal(env.reset(seed=1)[0], shown(plain.reset(seed=1)[0]))
    (seen, *outcome), (whole, *expected) = env.step(0), plain.step(0)
    np.testing.assert_array_equal(seen, shown(whole))
    assert outcome == expected
    check_env(env, skip_render_check=True, skip_close_check=True)


def test_a_wrapper_remembers_lags():
    result = answer(Recording("Pendulum-v1", 200), ["obs[1]", "obs[1][t-1]", "action[0][t-1]"], lags=1, ignore="obs[2]")
    env = result.wrap(gymnasium.make("Pendulum-v1"))
    first, second, third = env.reset(seed=0)[0], env.step(np.float32([1.5]))[0], env.step(np.float32([-1]))[0]
    assert [seen[1:].tolist() for seen in (first, second, third)] == [[first[0], 0], [first[0], 1.5], [second[0], -1]]
    assert third in env.observation_space


def test_named_columns_match_an_observation_by_their_order():
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(30, 6)), columns=[*(f"state_{c}" for c in "wxyz"), "mass", "reward"]
    )
    env, plain = answer(frame, ["state_y"]).wrap(gymnasium.make("CartPole-v1")), gymnasium.make("CartPole-v1")
    assert env.reset(seed=0)[0] == plain.reset(seed=0)[0][2]
    with pytest.raises(NadaError, match="but there are 3"):
        answer(frame, ["state_y"]).wrap(gymnasium.make("Pendulum-v1"))


class Keyed(gymnasium.Env):
    """Its keys are not in alphabetical order, and it hands them over in yet another."""

    observation_space = Dict(pos=Box(-9, 9, (2,)), vel=Box(-9, 9, (1,)), junk=Box(-9, 9, (2,)))
    action_space = Dict(turn=Box(-9, 9, (1,)), push=Box(-9, 9, (1,)))

    def reset(self, *, seed=None, options=None):
        return {"vel": np.float32([3]), "junk": np.float32([4, 5]), "pos": np.float32([1, 2])}, {}

    def step(self, action):
        return self.reset()[0], 0.0, False, False, {}


def noise(names):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(30, len(names) + 1)), columns=[*names, "reward"])


@pytest.mark.parametrize(
    "names",
    [
        "obs.pos[0] obs.pos[1] obs.vel[0] obs.junk[0] obs.junk[1]",
        "observations.pos[0] observations.pos[1] observations.vel[0] observations.junk[0] observations.junk[1]",
        "pos_0 pos_1 vel junk_0 junk_1",
    ],
)
@pytest.mark.parametrize("order", [list, sorted])
def test_a_dict_observation_is_matched_by_name(names, order):
    result = answer(noise(order(names.split())), names.split()[1:3])
    assert result.wrap(Keyed()).reset()[0].tolist() == [2, 3]


def test_a_dict_is_recorded_in_its_own_order_and_its_actions_are_matched_by_name():
    data = read_log(Recording(Keyed(), 200)).transitions
    assert (data.names[1:3], data.now[0].tolist()) == (("obs.pos[1]", "obs.vel[0]"), [1, 2, 3, 4, 5])
    env = answer(noise(["vel", "action.push", "action.turn"]), ["action.push[t-1]"], lags=1).wrap(Keyed())
    env.reset()
    assert env.step({"push": [7], "turn": [8]})[0].tolist() == [7]


@pytest.mark.parametrize(
    ("names", "flatten"),
    [
        ("obs[0] obs[1] obs[2] obs[3] obs[4]", False),
        ("pos_1 pos_2 vel junk_1 junk_2", False),
        ("obs.junk[0] obs.junk[1] obs.pos[0] obs.pos[1] obs.vel[0]", True),
    ],
)
def test_a_layout_that_would_be_a_guess_is_refused(names, flatten):
    env = gymnasium.wrappers.FlattenObservation(Keyed()) if flatten else Keyed()
    with pytest.raises(NadaError, match="flatten"):
        answer(noise(names.split()), names.split()[:1]).wrap(env)


def test_numbered_columns_go_by_their_numbers():
    env, plain = gymnasium.make("CartPole-v1"), gymnasium.make("CartPole-v1")
    result = answer(noise(["obs_3", "obs_1", "obs_0", "obs_2"]), ["obs_3"])
    assert result.wrap(env).reset(seed=0)[0] == plain.reset(seed=0)[0][3]


def test_an_added_sensor_cannot_be_observed():
    with pytest.raises(NadaError, match="added for the recording"):
        answer(Recording("CartPole-v1", 200, distractors=1), ["distractor 1"]).wrap(gymnasium.make("CartPole-v1"))


def test_the_reduced_table_reads_back_as_a_log():
    log = read_log(TRUTH.assign(spare=TRUTH.x**2))
    assert_read(read_text(csv_of(reduced_table(log, ["x", "v"]))), final=True, terminated=True)


@pytest.mark.parametrize("name", ["episode", "run_id"])
def test_the_reduced_table_keeps_the_logs_ids_and_files(name, tmp_path):
    frame = TRUTH.assign(episode=700 - TRUTH.episode).rename(columns={"episode": name})
    frame[:19].to_csv(tmp_path / "monday.csv", index=False)
    frame[19:].to_csv(tmp_path / "tuesday.csv", index=False)
    text = csv_of(reduced_table(read_log(tmp_path), ["x", "v"]))
    written = pd.read_csv(io.BytesIO(text))
    assert written[name].tolist() == frame[name].tolist()
    assert written.loc[18:19, ["file", "row_number"]].to_numpy().tolist() == [["monday.csv", 20], ["tuesday.csv", 2]]
    assert_read(read_text(text), final=True, terminated=True)


def test_formulas_stay_text_in_the_reduced_table():
    frame = pd.DataFrame({"=1+1": ["@SUM(A1)", "-1+1", "-2", "-2"], "action": "+cmd", "reward": -1.5})
    written = pd.read_csv(io.BytesIO(csv_of(reduced_table(read_log(frame), ["=1+1"]))), dtype=str)
    assert written["'=1+1"].tolist() == ["'@SUM(A1)", "'-1+1", "-2", "-2"]
    assert (written.action[0], written.reward[0]) == ("'+cmd", "-1.5")
