"""No guess is silent, and the faults of a log are named. Each log is a damped swing, whose state is {x, v}."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import nada
from nada.errors import NadaError
from nada.logs import read_log
from tests.logs.cart import PLAIN, TRUTH, assert_read, read_text, swing

SWING = swing()
AIM = {"target": "x", "action": "u"}
RNG = np.random.default_rng(1)
FAILED = RNG.random(len(SWING)) < 0.1


def advice(source, **options):
    return " ".join(map(str, read_log(source, **options).transitions.notes))


def guesses(log):
    return " ".join(guess.text for guess in log.source.details["guesses"])


@pytest.mark.parametrize("name", ["discount", "loss", "step"])
def test_a_state_with_a_bookkeepers_name_is_selected(name):
    result = nada.select(SWING.assign(reward=SWING.x + SWING.z).rename(columns={"z": name}), action="u")
    assert (result.selected, result.verdict) == (["x", "v", name], "sufficient")
    assert [guess.columns for guess in nada.load(result.to_json()).source.details["guesses"]] == [(name,)]


def test_bookkeeping_that_does_not_matter_stays_aside():
    result = nada.select(SWING.rename(columns={"z": "loss"}), **AIM)
    assert (result.measurables, result.verdict, result.advice) == (["x", "v"], "sufficient", [])


def test_a_column_that_gives_the_outcome_away_is_named_but_not_selected():
    noise = RNG.normal(size=len(SWING))
    result = nada.select(SWING.assign(reward=SWING.x + noise, td_error=noise), action="u", all_solutions=True)
    assert (result.selected, result.verdict) == (["x", "v"], "sufficient")
    assert "td_error was set aside" in result.advice[-1]


def test_a_discount_that_marks_the_end_is_not_tried():
    assert read_log(TRUTH.assign(discount=1.0 - TRUTH.terminated)).doubted == ()


def test_a_rising_dose_is_named():
    dose = (1 + 0.05 * SWING.u).cumsum()
    result = nada.select(SWING.drop(columns="time").assign(dose=dose, reward=np.sin(dose / 50)), action="u")
    assert "dose" in result.selected or "dose was set aside (rises steadily)" in " ".join(result.advice)


def test_a_dose_that_starts_afresh_is_selected_and_still_parts_episodes():
    episode = SWING.index // 100
    dose = (1 + 0.1 * SWING.u).groupby(episode).transform(lambda step: step.cumsum() - step)
    result = nada.select(pd.DataFrame({"count": dose, "z": SWING.z, "u": SWING.u, "reward": dose**0.5}), action="u")
    assert (result.selected, result.source.details["episodes"]) == (["count"], 40)


@pytest.mark.parametrize("filler", [-999, -9999, 999.9, -999.25, -32768, 65535, 9.9e37, 99, -8888, np.float32(-99.9)])
@pytest.mark.parametrize("name", ["v", "u"])
def test_a_filler_is_a_gap(filler, name):
    frame = SWING.assign(**{name: SWING[name].mask(FAILED, filler)})
    log, clean = read_log(frame, **AIM), read_log(SWING.assign(**{name: SWING[name].mask(FAILED)}), **AIM)
    assert log.source.details["digest"] == clean.source.details["digest"]
    assert f"in {FAILED.sum()} rows" in str(log.transitions.notes[0])
    assert not advice(frame, numbers=name, **AIM)


def test_a_penalty_and_the_top_of_a_range_are_no_fillers():
    frame = SWING.assign(reward=np.where(FAILED, -999, SWING.x), z=SWING.index * 7 % 1000)
    data = read_log(frame, action="u").transitions
    assert (data.reward.min(), data.now[:, 2].max()) == (-999, 999)
    assert [str(note)[:14] for note in data.notes] == ["reward is -999"]


def test_a_zero_is_a_failed_reading_unless_the_action_brings_it_about():
    frame = SWING.assign(z=(1013 + SWING.z).mask(FAILED, 0))
    np.testing.assert_array_equal(np.isnan(read_log(frame, **AIM).transitions.now[:, 2]), FAILED[:-1])
    assert not np.isnan(read_log(frame.assign(u=np.roll(FAILED, -1)), shift="none", **AIM).transitions.now).any()


@pytest.mark.parametrize(("sep", "rows"), [(";", 50), ("\t", 4000)])
def test_a_mark_that_may_be_read_two_ways_is_refused_until_it_is_named(sep, rows):
    text = SWING[:rows].assign(v=(SWING.v + 3).map("{:.3f}".format)).to_csv(sep=sep, decimal=",", index=False)
    with pytest.raises(NadaError, match=r"'v' has '3.000' in row 2.*--decimal"):
        read_text(text, **AIM)
    assert read_text(text, decimal="comma", **AIM).transitions.now[0, 1] == 3000


def test_commas_among_points_may_stand_between_thousands():
    text = SWING.assign(v=(1000 * SWING.v + 3000).map("{:,.0f}".format)).to_csv(sep=";", index=False)
    with pytest.raises(NadaError, match="'3,000' in row 2"):
        read_text(text, **AIM)
    assert read_text(text, decimal=".", **AIM).transitions.now[0, 1] == 3000


def test_a_column_shows_its_own_decimal_mark_however_late():
    frame = SWING.assign(v=(SWING.v + 3).map("{:.3f}".format))
    frame.loc[3000, "v"] = "0.512"
    data = read_text(frame.to_csv(sep=";", decimal=",", index=False), **AIM).transitions
    np.testing.assert_array_equal(data.now[:, :2], frame[["x", "v"]][:-1].astype(float))


def test_a_label_in_two_spellings_is_pointed_out():
    assert "both 'Sun' and 'sun'" in advice(SWING.assign(sky=np.where(FAILED, "Sun", "sun")), **AIM)


def test_r_alone_may_be_a_reference():
    frame = SWING.assign(r=SWING.index // 200 % 3)
    with pytest.raises(NadaError, match="reward or a controller's reference"):
        read_log(frame)
    assert read_log(frame, target="x").transitions.names == ("x", "v", "z", "r")
    assert {read_log(frame, **said).source.target for said in ({"roles": {"r": "reward"}}, {"target": "r"})} == {"r"}
    assert "r was taken for the reward" in advice(frame.assign(episode=frame.index // 500))


def test_an_input_that_acts_in_its_own_row_is_pointed_out():
    rng = np.random.default_rng(0)
    u = rng.uniform(0, 1, 4000)
    y = lfilter([1], [1, -0.8], u + 0.6 * np.roll(u, 1) + 0.25 * rng.normal(size=4000))
    assert "--shift" in " ".join(nada.select({"y": y, "u": u}, target="y", action="u").advice)


def test_copied_episodes_are_left_out():
    one = SWING[:100].assign(reward=-(SWING.x**2))
    log = read_log(
        pd.concat([*(one.assign(episode=k) for k in range(60)), SWING[100:300].assign(episode=60, reward=1)])
    )
    np.testing.assert_array_equal(log.transitions.now, SWING[["x", "v", "z"]][:300])
    assert "59 of the 61 episodes repeat" in str(log.transitions.notes[0])


@pytest.mark.parametrize(("length", "marked"), [(12, True), (100, False)])
def test_short_copies_and_unmarked_ones_are_left_out_too(length, marked):
    one = SWING[50 : 50 + length].drop(columns=[] if marked else "time")
    np.testing.assert_array_equal(read_log(pd.concat([one] * 60), **AIM).transitions.after, one[["x", "v", "z"]][1:])


def test_equal_episodes_of_whole_numbers_are_kept_and_pointed_out():
    log = read_log({"episode": np.arange(600) // 30, "cell": np.arange(600) % 30 % 7, "reward": np.arange(600) % 2})
    assert (len(log.transitions), "19 of the 20 episodes" in guesses(log)) == (600, True)


def test_rows_that_were_logged_twice_count_once():
    log = read_log(pd.concat([SWING, SWING[FAILED]]).sort_index(), **AIM)
    assert log.source.details["digest"] == read_log(SWING, **AIM).source.details["digest"]
    assert f"{FAILED.sum()} places" in guesses(log)


@pytest.mark.parametrize("stale", [["x", "v"], ["v"]])
def test_next_values_that_equal_the_present_ones_are_refused(stale):
    frame = TRUTH.assign(**{f"next_{name}": TRUTH[name] for name in stale})
    with pytest.raises(NadaError, match=r"next_v equals? the present value"):
        read_log(frame)
    assert_read(read_log(frame, ignore="next_*"))


def test_a_goal_may_equal_its_next_value():
    frame = SWING.assign(next_x=SWING.x.shift(-1), goal=SWING.index // 50 % 5, next_goal=lambda f: f.goal)
    for rows in (frame, frame.sample(frac=1, random_state=0).drop(columns="time")):
        assert "goal" in read_log(rows[rows.next_x.notna()], target="x").transitions.names


@pytest.mark.parametrize(("kind", "value"), [("kind", "value"), ("Messstelle", "Wert")])
@pytest.mark.parametrize("by_time", [False, True])
def test_a_long_table_is_refused(kind, value, by_time):
    frame = SWING.melt(id_vars="time", var_name=kind, value_name=value)
    with pytest.raises(NadaError, match=f"long table: '{kind}'"):
        read_log(frame.sort_values("time", kind="stable") if by_time else frame, target=value)
    assert read_log(frame, target=value, episode=kind).source.details["episodes"] == 4


@pytest.mark.parametrize("held", [False, True])
def test_a_slow_sensor_is_named_and_the_stride_falls_in_with_it(held):
    slow = SWING.v.where(SWING.index % 5 == 2)
    frame = SWING.assign(v=slow.ffill() if held else slow)
    assert "v every 5 rows. Try --stride 5." in advice(frame, **AIM)
    data = read_log(frame, stride=5, **AIM).transitions
    np.testing.assert_array_equal(data.now[-500:, 1], SWING.v[2::5][-501:-1])
    assert not data.notes


def test_sensors_that_are_never_read_together_need_more_than_a_stride():
    odd = SWING.index % 2 == 1
    assert "Resample" in advice(SWING.assign(v=SWING.v.where(odd), z=SWING.z.mask(odd)), **AIM)


def test_two_machines_in_one_table_are_named():
    both = pd.concat([SWING.assign(robot="a"), swing(seed=1).assign(robot="b")]).sort_values("time", kind="stable")
    assert "--episode robot" in advice(both, **AIM)
    assert read_log(both, episode="robot", **AIM).source.details["episodes"] == 2


def test_sensors_that_take_turns_are_named():
    turn = np.cumsum(RNG.integers(1, 3, len(SWING))) % 3
    assert "v seldom has values in two rows running" in advice(SWING.assign(v=SWING.v.where(turn == 0)), **AIM)


def test_files_whose_columns_differ_are_named(tmp_path):
    SWING.to_csv(tmp_path / "day1.csv", index=False)
    swing(seed=1).rename(columns={"v": "speed"}).to_csv(tmp_path / "day2.csv", index=False)
    assert "no v in day2.csv; no speed in day1.csv" in advice(tmp_path, **AIM)


def test_a_guess_about_one_of_several_files_names_it(tmp_path):
    (tmp_path / "day1.csv").write_text(SWING.to_csv(index=False) + "80.0,0.1")
    swing(seed=1).to_csv(tmp_path / "day2.csv", index=False)
    assert advice(tmp_path, **AIM).startswith("day1.csv: The last row, 4002, is incomplete")


def test_rows_of_one_time_that_hold_different_sensors_are_no_copies():
    frame = pd.concat([SWING.assign(z=np.nan), SWING[FAILED].assign(v=np.nan)]).sort_index(kind="stable")
    assert "Copies" not in guesses(read_log(frame, **AIM))


BIG = 2**62 + 5 - TRUTH.episode
WRITERS = {
    "frame": lambda frame: read_log(frame),
    "arrays": lambda frame: read_log({name: column.to_numpy() for name, column in frame.items()}),
    "csv": lambda frame: read_text(frame.to_csv(index=False)),
    "json": lambda frame: read_text(json.dumps(frame.to_dict("records"))),
}


@pytest.mark.parametrize("name", WRITERS)
def test_large_codes_stay_distinct(name):
    assert_read(WRITERS[name](PLAIN.assign(episode=BIG)))
    codes = (2**64 - 1 - TRUTH.step.astype("uint64") % 3).where(TRUTH.index > 25, 7)
    data = WRITERS[name](PLAIN.assign(state=codes)).transitions
    assert [data.measurables[2].read(code) for code in data.now[:, 2]] == list(map(str, codes))


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S+02:00", "nanoseconds"]
)
def test_a_log_that_runs_backwards_is_turned_round_however_its_times_are_written(form):
    times = pd.date_range("2026-03-01", periods=1000, freq="10min", unit="ns")
    frame = SWING[:1000].assign(time=times.astype(int) if form == "nanoseconds" else times.strftime(form))
    data = read_text(frame[::-1].to_csv(index=False), **AIM).transitions
    np.testing.assert_array_equal(data.after, SWING[["x", "v", "z"]][1:1000])


def test_a_guess_is_data_in_the_library_the_json_and_the_command(command, tmp_path):
    text = SWING.assign(v=SWING.v.mask(FAILED, -999)).to_csv(index=False, sep=";", decimal=",")
    (path := tmp_path / "log.csv").write_text(f"Rig 2\n{text}Total;1;2;3;4\n")
    result, shown = nada.select(path, **AIM), command("select", path, "--target", "x", "--action", "u")[1]
    found = result.source.details["guesses"]
    assert [guess.kind for guess in found] == ["dropped", "dropped", "interpreted", "dropped"]
    assert (result.selected, nada.load(result.to_json()).source) == (["x", "v"], result.source)
    assert all(shown.count(guess.text) == 1 for guess in found)
