import numpy as np
import pandas as pd
import pytest

from nada.errors import NadaError
from nada.logs import read_log
from tests.logs.cart import AFTER, LAST, NOW, PLAIN, STEPS, TRUTH, assert_read

RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=len(TRUTH))


@pytest.mark.parametrize(
    "header",
    [
        "x,v,action,reward,x_next,v_next",
        "x,v,a,r,x',v'",
        "obs_0,obs_1,act,rew,next_obs_0,next_obs_1",
        "obs0,obs1,Actions,Rewards,new_obs0,new_obs1",
        "state_x,state_v,action_command,reward,next_state_x,next_state_v",
        "observation:0,observation:1,action:0,reward,NextState0,NextState1",
        "x(t),v(t),u(t),cost,x(t+1),v(t+1)",
        "x_t,v_t,a_t,r_t,x_tp1,v_tp1",
        "Previous State 0,Previous State 1,Action,Reward,New State 0,New State 1",
        "prev_x,prev_v,action,reward,x,v",
        "s0,s1,a,r,sp0,sp1",
        "x,v,a,r,x2,v2",
        "s1,s2,a,r,ns1,ns2",
        "x,v,action,reward,x_,v_",
        "CartPos,CartVelocity,Action,Reward,FutCarPos,FutCarVel",
        "row,T,action,reward,next_row,next_T",
    ],
)
def test_next_values_are_found_under_their_usual_names(header):
    frame = TRUTH[[*STEPS, "next_x", "next_v"]].set_axis(header.split(","), axis=1)
    assert_read(read_log(frame), final=True)
    assert read_log(frame.assign(spare=NOISE)).transitions.names == (*frame.columns[:2], "spare")


@pytest.mark.parametrize(
    "keys", ["s a r s_ d", "S A R S2 D", "obs act rew obs2 done", "obs0 acts rews obs1 terminals1"]
)
def test_replay_buffers_have_terse_names(keys):
    arrays = NOW, TRUTH.action, TRUTH.reward, AFTER, LAST
    assert_read(read_log(dict(zip(keys.split(), arrays, strict=True))), final=True, terminated=True)


@pytest.mark.parametrize("name", ["prev_x", "x2", "new_cases", "next_piece"])
def test_a_delayed_copy_or_a_lone_name_is_not_a_next_value(name):
    values = NOISE if name.startswith("n") else PLAIN.x.shift()
    assert read_log(PLAIN.assign(cases=NOISE**2, **{name: values})).transitions.names == ("x", "v", "cases", name)


SET_ASIDE = {
    "Unnamed: 0": TRUTH.index,
    "id": RNG.permutation(len(TRUTH)) * 17,
    "uuid": [f"u{k:x}z" for k in RNG.permutation(len(TRUTH))],
    "line": TRUTH.index + 100,
    "stamp": 1.7e9 + 0.1 * TRUTH.index,
    "when": pd.date_range("2024-01-01", periods=len(TRUTH)).strftime("%d/%m/%Y"),
    "tock": TRUTH.step,
    "transition_number": TRUTH.step,
    "action_prob": NOISE,
    "all_action_probabilities": ["[0.2,0.8]"] * len(TRUTH),
    "q_values": [np.array([k, 1.0]) for k in NOISE],
    "total_reward": NOISE,
    "reward_ctrl": NOISE,
    "info": ["{'prob': 1.0}"] * len(TRUTH),
    "force": 20 * TRUTH.action - 10,
    "blank": np.nan,
}


@pytest.mark.parametrize("name", SET_ASIDE)
def test_clocks_ids_and_policy_outputs_are_not_candidates(name):
    frame = PLAIN.assign(**{name: SET_ASIDE[name]})
    assert_read(read_log(frame))
    assert read_log(frame, keep=name).transitions.kept[0].startswith(name)


def test_a_change_to_the_next_state_is_not_a_candidate():
    assert_read(read_log(TRUTH.assign(ChgV=TRUTH.next_v - TRUTH.v)), final=True)


@pytest.mark.parametrize("name", ["T", "Q1", "q", "a", "r", "u", "value", "end", "start", "row", "n", "last_action"])
def test_a_quantity_with_a_suspect_name_stays_a_candidate(name):
    assert read_log(PLAIN.assign(**{name: NOISE})).transitions.names == ("x", "v", name)


def test_flags_words_and_numbers_are_all_candidates():
    data = read_log(PLAIN.assign(wet=NOISE > 0, sky=np.where(NOISE > 1, "sun", "rain"), mass=2)).transitions
    assert [column.labels for column in data.measurables] == [None, None, None, ("rain", "sun"), None]
    np.testing.assert_array_equal(data.now[:, 2:], np.c_[NOISE > 0, NOISE > 1, [2] * len(NOISE)])


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        ({"action": np.where(TRUTH.action, "push", "pull")}, [("pull", "push")]),
        ({"action": TRUTH.action * 7 + 2}, [("2", "9")]),
        ({"action": NOISE}, [None]),
        ({"action_0": TRUTH.action, "action_1": NOISE}, [("0", "1"), None]),
        ({}, []),
    ],
)
def test_actions_of_every_kind(columns, labels):
    log = read_log(PLAIN.drop(columns="action").assign(**columns))
    assert [column.labels for column in log.transitions.action_columns] == labels


def test_state_codes_are_categories_with_one_set_of_labels():
    frame = {"s": [0, 8, 9], "a": [0, 1, 0], "r": [0, 0, 1], "sp": [8, 9, 63]}
    data = read_log(frame).transitions
    assert [data.measurables[0].read(code) for code in data.after[:, 0]] == ["8", "9", "63"]
    assert read_log(frame, numbers="s").transitions.after[:, 0].tolist() == [8, 9, 63]
    assert read_log(PLAIN.round(), categories="x").transitions.measurables[0].labels


@pytest.mark.parametrize(("frame", "target"), [(PLAIN, "X"), (TRUTH, "x"), (TRUTH, "next_x")])
def test_a_measurable_as_the_target_is_kept_and_predicted(frame, target):
    data = read_log(frame, target=target).transitions
    assert (data.kept, data.names) == (("x",), ("x", "v"))
    np.testing.assert_array_equal(data.reward[:3], NOW[1:4, 0])


def test_an_outcome_as_the_target_is_read_from_its_own_row():
    for log in (
        read_log(TRUTH.assign(wear=NOISE), target="wear"),
        read_log(PLAIN.assign(wear=NOISE), roles={"wear": "reward"}),
    ):
        assert log.transitions.names == ("x", "v")
        np.testing.assert_array_equal(log.transitions.reward, NOISE)
    np.testing.assert_array_equal(read_log(TRUTH, target="terminated").transitions.reward, TRUTH.terminated)


@pytest.mark.parametrize("wanted", ["cfg*", "cfg", "CFG_0, cfg_1", ["cfg_0", "cfg_1"]])
def test_columns_are_named_singly_by_family_or_by_pattern(wanted):
    assert_read(read_log(PLAIN.assign(cfg_0=NOISE, cfg_1=-NOISE), ignore=wanted))


def test_ignoring_a_measurable_takes_its_next_value_too():
    assert read_log(TRUTH, ignore="v").transitions.names == ("x",)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "rewrd"}, "Did you mean 'reward'"),
        ({"ignore": "reward"}, "no reward column"),
        ({"ignore": ["x", "v"]}, "No column is left"),
        ({"keep": "x", "ignore": "x"}, "cannot be both"),
        ({"target": "action"}, "cannot be both"),
        ({"roles": {"x": "boss"}}, "no role 'boss'"),
        ({"stride": 0}, "stride must be"),
        ({"stride": 99}, "smaller stride"),
        ({"lag": 1}, "no option 'lag'"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(NadaError, match=cause):
        read_log(PLAIN, **options)
