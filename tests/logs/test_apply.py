import io
from dataclasses import replace

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

import nada
from nada.errors import NadaError
from nada.logs import Recording, read_log
from nada.logs.export import reduced_csv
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


def test_an_added_sensor_cannot_be_observed():
    with pytest.raises(NadaError, match="added for the recording"):
        answer(Recording("CartPole-v1", 200, distractors=1), ["distractor 1"]).wrap(gymnasium.make("CartPole-v1"))


def test_the_reduced_table_reads_back_as_a_log():
    data = read_log(TRUTH.assign(spare=TRUTH.x**2)).transitions
    assert_read(read_text(reduced_csv(data, ["x", "v"])), final=True, terminated=True)


def test_formulas_stay_text_in_the_reduced_table():
    frame = pd.DataFrame({"=1+1": ["@SUM(A1)", "-1+1", "-2", "-2"], "action": "+cmd", "reward": -1.5})
    written = pd.read_csv(io.BytesIO(reduced_csv(read_log(frame).transitions, ["=1+1"])), dtype=str)
    assert written["'=1+1"].tolist() == ["'@SUM(A1)", "'-1+1", "-2", "-2"]
    assert (written.action[0], written.reward[0]) == ("'+cmd", "-1.5")
