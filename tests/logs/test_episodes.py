import numpy as np
import pandas as pd
import pytest

from nada.environments import ENVIRONMENTS, environment
from nada.errors import NadaError
from nada.logs import read_log
from nada.logs.reading import origin
from tests.logs.cart import AFTER, LAST, NOW, PLAIN, STEPS, TRUTH, assert_read, read_text, with_final_rows

MARKS = {
    "id": {"episode_id": TRUTH.episode},
    "text id": {"Trajectory": [f"run-{9 - k}" for k in TRUTH.episode]},
    "id on first rows only": {"episode": TRUTH.episode.where(TRUTH.step == 0)},
    "ids that come again": {"episode": TRUTH.episode % 2},
    "unknown id": {"patient_ref_id": TRUTH.episode},
    "counter": {"Step": TRUTH.step + 1},
    "clock": {"Time (s)": TRUTH.step * 0.02},
    "short clock": {"t": TRUTH.step},
    "pause": {"timestamp": pd.to_datetime(TRUTH.index + 600 * TRUTH.episode, unit="s")},
    "start flag": {"episode_starts": TRUTH.step == 0},
    "time-out": {"timeouts": LAST},
}
ENDS = {
    "both flags": {"terminated": TRUTH.terminated, "truncated": TRUTH.truncated},
    "mixed flag": {"done": LAST},
    "mixed flag in words": {"Done": np.where(LAST, "yes", "no")},
    "mixed flag and time-out": {"dones": LAST * 1.0, "timeouts": TRUTH.truncated},
    "inverted flag": {"not_done": ~LAST},
}


@pytest.mark.parametrize("name", MARKS)
def test_a_boundary_is_no_outcome(name):
    assert_read(read_text(STEPS.assign(**MARKS[name]).to_csv(index=False)), terminated=False)


@pytest.mark.parametrize("name", ENDS)
def test_termination_is_an_outcome_and_truncation_is_not(name):
    assert_read(read_log(STEPS.assign(**ENDS[name])), terminated=True)


def test_an_ignored_flag_still_parts_episodes():
    assert_read(read_log(STEPS.assign(done=LAST), ignore="done"), terminated=False)


def test_a_flag_that_only_ever_meets_the_time_limit_is_no_outcome():
    assert read_log(STEPS.assign(done=STEPS.index % 12 == 11)).transitions.terminated is None


def test_empty_rows_part_episodes_if_nothing_else_does():
    blocks = [part.to_csv(index=False, header=not k) for k, part in STEPS.groupby(TRUTH.episode)]
    assert_read(read_text("\n".join(blocks)))


def test_a_step_limit_can_be_given():
    assert (read_log(STEPS, episode_length=20).transitions.previous < 0).nonzero()[0].tolist() == [0, 20, 40]


def test_a_missing_row_is_not_stepped_over():
    data = read_log(TRUTH[["episode", "step", *STEPS]].drop(index=10)).transitions
    assert np.isnan(data.after[9]).all()
    assert data.previous[10] == -1


def test_a_break_in_the_chain_is_a_boundary_and_can_be_the_target():
    frame = TRUTH[[*STEPS, "next_x", "next_v"]]
    assert_read(read_log(frame), final=True, terminated=False)
    ends = read_log(frame, target="episode end").transitions.reward
    np.testing.assert_array_equal(ends, np.where(TRUTH.truncated | (TRUTH.index == 47), np.nan, LAST))
    assert any("episode end" in str(note) for note in read_log(frame.assign(reward=1)).transitions.notes)


def test_a_row_with_only_the_final_observation_is_paired_and_then_dropped():
    assert_read(read_log(with_final_rows()), final=True)


def test_a_flag_beside_the_final_observation_belongs_to_the_step_before():
    frame = with_final_rows()
    frame["terminated"] = frame.action.isna() & (frame.step < 12)
    assert_read(read_log(frame), final=True, terminated=True)


@pytest.mark.parametrize("fill", [np.nan, 0])
def test_actions_and_rewards_may_be_written_a_row_late(fill):
    frame = with_final_rows()
    frame[["action", "reward"]] = frame.groupby("episode")[["action", "reward"]].shift().fillna(fill)
    frame["terminated"] = frame.episode.ne(frame.episode.shift(-1)) & (frame.step < 12)
    assert_read(read_log(frame, shift=["action", "reward"]), final=True, terminated=True)
    if np.isnan(fill):
        assert_read(read_log(frame), final=True)


@pytest.mark.parametrize("feedback", [0, 0.5, 1])
@pytest.mark.parametrize("noise", [0.01, 0.3, 3])
def test_a_late_action_is_noticed_and_a_reacting_controller_is_not_mistaken_for_one(feedback, noise):
    rng = np.random.default_rng(1)
    x, u = np.zeros((2, 600))
    for t in range(599):
        u[t] = -feedback * x[t] + rng.normal()
        x[t + 1] = 0.9 * x[t] + u[t] + noise * rng.normal()
    assert read_log({"x": x, "action": u}, target="x").source.details["shift"] == []
    if noise < 1 and not feedback:
        late = {"x": x[1:], "action": u[:-1]}
        np.testing.assert_array_equal(read_log(late, target="x").transitions.actions[:, 0], u[1:-1])
        assert read_log(late, target="x", shift="none").source.details["shift"] == []


@pytest.mark.parametrize("order", ["shuffled", "reversed", "interleaved"])
def test_rows_are_put_in_order(order):
    frame = TRUTH[["episode", "step", *STEPS]]
    mixed = {"shuffled": frame.sample(frac=1, random_state=0), "reversed": frame[::-1]}
    log = read_log(mixed.get(order, frame.sort_values("step", kind="stable").drop(columns="step")))
    assert_read(log)


def test_shuffled_transitions_have_no_history():
    frame = TRUTH[[*STEPS, "next_x", "next_v"]].assign(done=LAST).sample(frac=1, random_state=0)
    data = read_log(frame).transitions
    assert (data.previous < 0).all()
    np.testing.assert_array_equal(data.after, frame[["next_x", "next_v"]])
    np.testing.assert_array_equal(data.terminated, frame.done)


def test_the_next_episodes_first_state_is_not_a_successor():
    frame = PLAIN.assign(next_x=PLAIN.x.shift(-1), next_v=PLAIN.v.shift(-1))
    assert_read(read_log(frame))
    assert_read(read_log(frame.drop(columns="episode").assign(terminals=LAST)), terminated=True)


def test_zeros_after_a_termination_are_not_a_successor():
    frame = TRUTH.copy()
    frame.loc[frame.terminated, ["next_x", "next_v"]] = 0
    np.testing.assert_array_equal(np.isnan(read_log(frame).transitions.after[:, 0]), TRUTH.terminated)


def test_the_step_that_a_vector_environment_spends_on_a_reset_is_dropped():
    ends = np.flatnonzero(LAST)[:-1]
    resets = pd.DataFrame(np.c_[AFTER[ends], NOW[ends + 1]], ends + 0.5, ["x", "v", "next_x", "next_v"])
    resets = resets.assign(action=0, reward=0, terminated=False, truncated=False)
    frame = pd.concat([TRUTH.drop(columns=["episode", "step"]), resets]).sort_index()
    assert_read(read_log(frame), final=True, terminated=True)


def test_a_stride_adds_up_rewards_and_stays_inside_episodes():
    data = read_log(TRUTH, stride=3).transitions
    np.testing.assert_array_equal(data.now[:4], NOW[[0, 3, 6, 7]])
    np.testing.assert_array_equal(data.after[:4], [NOW[3], NOW[6], [np.nan] * 2, NOW[10]])
    np.testing.assert_allclose(data.reward[:3], [TRUTH.reward[:3].sum(), TRUTH.reward[3:6].sum(), np.nan])
    assert (data.previous[:4].tolist(), data.terminated[:4].tolist()) == ([-1, 0, 1, -1], [0, 0, 1, 0])


def test_lags_agree_with_a_grouped_shift():
    data = read_log(TRUTH, lags=2, keep="x[t-1]").transitions
    assert data.names == ("x", "v", "x[t-1]", "v[t-1]", "action[t-1]", "x[t-2]", "v[t-2]", "action[t-2]")
    past = [TRUTH.groupby("episode")[["x", "v", "action"]].shift(lag) for lag in range(3)]
    np.testing.assert_array_equal(data.now[:, 2:], np.hstack(past[1:]))
    np.testing.assert_array_equal(data.after[:, 2:], np.hstack(past[:2]))
    assert data.kept == ("x[t-1]",)


def test_one_step_episodes_give_their_rewards_or_say_why_not():
    frame = STEPS.assign(episode=STEPS.index)
    assert np.isnan(read_log(frame).transitions.after).all()
    with pytest.raises(NadaError, match="No row has a successor in its episode, going by episode"):
        read_log(frame, target="x")
    with pytest.raises(NadaError, match="one row"):
        read_log(frame[:1], target="x")


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_a_simulated_log_reads_back_as_it_was_sampled(name, command, tmp_path):
    command("simulate", name, "--samples", "1500", "--out", str(tmp_path / "log.csv"))
    read, sampled = read_log(tmp_path / "log.csv").transitions, environment(name).sample(1500)
    assert (read.measurables, read.target, read.terminated) == (sampled.measurables, sampled.target, None)
    for part in ("now", "after", "reward", "previous"):
        np.testing.assert_array_equal(getattr(read, part), getattr(sampled, part))
    words = [[data.action_columns[0].read(code) for code in data.actions[:, 0]] for data in (read, sampled)]
    assert words[0] == words[1]


@pytest.mark.parametrize("shift", ["none", "reward"])
@pytest.mark.parametrize("stride", [1, 3])
@pytest.mark.parametrize("columns", [list(PLAIN), [*PLAIN, "next_x", "next_v"]])
def test_each_value_of_a_sample_is_in_the_rows_that_are_named_for_it(columns, stride, shift):
    log = read_log(frame := TRUTH[columns], stride=stride, shift=shift, lags=1)
    data, sample = log.transitions, int(np.flatnonzero(log.transitions.rows == 7 + stride)[0])

    def looked_up(name, column, outcome=False):
        rows = [int(word) for word in origin(log, sample, name, outcome).split() if word.isdigit()] or [7 + stride]
        return frame[column].loc[rows[0] : rows[-1]].sum()

    assert looked_up("reward", "reward", True) == pytest.approx(data.reward[sample])
    assert looked_up("x", "next_x" if "next_x" in frame else "x", True) == data.after[sample, 0]
    assert [looked_up("x", "x"), looked_up("x[t-1]", "x")] == data.now[sample, [0, 2]].tolist()
