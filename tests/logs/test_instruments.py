"""Files as control engineers bring them. Each holds the same swing, which must come back value for value."""

import io
import re
import zipfile
from datetime import time, timedelta

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat

from nada.errors import NadaError
from nada.logs import read_log
from tests.logs.cart import read_text, swing
from tests.logs.test_formats import written, zipped

SWING = swing(400).drop(columns="z")
VECTORS = {name: column.to_numpy() for name, column in SWING.items()}


def assert_swing(source, x="x", u="u", **options):
    read = read_text if isinstance(source, str | bytes) else read_log
    data = read(source, target=x, action=u, **options).transitions
    order = slice(None, None, -1 if data.names == ("v", "x") else 1)  # HDF5 lists its arrays by name.
    np.testing.assert_allclose(
        np.c_[data.now[:, order], data.actions, data.after[:, order]], np.c_[SWING.iloc[:-1, 1:], SWING.iloc[1:, 1:3]]
    )
    return data


def rows(frame=SWING, **options):
    return frame.to_csv(header=False, index=False, **options)


def labview(separator="\t", decimal=".", segments=1):
    top = "LabVIEW Measurement,\nWriter_Version,2\nDate,2026/01/04\n***End_of_Header***,\n,\n"
    head = "Channels,3,,,\nSamples,400,400,400,\nX0,0,0,0,\n***End_of_Header***,,,,\nX_Value,x,v,u,Comment\n"
    parts = (SWING[k * 400 // segments : (k + 1) * 400 // segments] for k in range(segments))
    head = head.replace(",", separator)
    bodies = (rows(part, sep=separator, decimal=decimal).replace("\n", f"{separator}go\n", 1) for part in parts)
    return top.replace(",", separator) + "".join(f"{head}{body}{separator}\n" for body in bodies)


def tektronix():
    settings = ["Record Length,4.0e+02", "Sample Interval,2.0e-02", ",", "Source,CH1", "Vertical Units,V"]
    return "".join(f"{left},,{row},\n" for left, row in zip(settings + [","] * 395, rows().split(), strict=True))


def ros(*stamps):
    ticks = 1_700_000_000 * 10**9 + SWING.index * 33_000_000
    kinds = {"secs": ticks // 10**9, "sec": ticks // 10**9, "nsecs": ticks % 10**9, "nanosec": ticks % 10**9}
    kinds |= {"seq": SWING.index + 70, "frame_id": "base_link"}
    header = {name: kinds.get(name.replace("/", ".").split(".")[-1], ticks) for name in stamps}
    return pd.concat([pd.DataFrame(header), SWING.drop(columns="time")], axis=1).to_csv(index=False)


TEXTS = {
    "labview": (labview(), "x", "u"),
    "labview with commas": (labview(","), "x", "u"),
    "labview with decimal commas": (labview(decimal=","), "x", "u"),
    "keysight": ("x-axis,1,2,3\nsecond,Volt,Volt,Volt\n" + rows(), "1", "3"),
    "numbered channels": ("time,1,2,3\ns,degC,rad/s,%\n" + rows(), "1", "3"),
    "siglent": ("Record Length,Analog:400\nSource,CH1,CH2,CH3\nSecond,Volt,Volt,Volt\n" + rows(), "CH1", "CH3"),
    "picoscope": ("Time,Channel A,Channel B,Channel C\n(ms),(V),(mV),(V)\n\n" + rows(), "Channel A", "Channel C"),
    "rigol": (
        "X,CH1,CH2,CH3,Start,Increment,\nSequence,Volt,Volt,Volt,-6.0e-03,2.0e-02\n"
        + rows(SWING.assign(time=SWING.index, end="")),
        "CH1",
        "CH3",
    ),
    "tektronix": (tektronix(), "column 5", "column 7"),
    "rostopic": (ros("%time", "field.header.seq", "field.header.stamp", "field.header.frame_id"), "x", "u"),
    "rosbag": (ros("rosbagTimestamp", "header.stamp.secs", "header.stamp.nsecs"), "x", "u"),
    "ros 2": (ros("/odom/header/stamp/sec", "/odom/header/stamp/nanosec"), "x", "u"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_an_instruments_text(name):
    assert_swing(*TEXTS[name])


def test_ros_stamps_show_a_missing_row():
    lines = ros("header.stamp.secs", "header.stamp.nsecs").splitlines(keepends=True)
    assert read_text("".join(lines[:100] + lines[103:]), target="x").source.details["episodes"] == 2


def test_labviews_segments_are_episodes():
    data = read_text(labview(segments=4), target="x").transitions
    np.testing.assert_array_equal(data.after, SWING[["x", "v"]][SWING.index % 100 > 0])


def test_what_cannot_be_told_can_be_said():
    assert_swing("a:b:c:d\n1:2:3:4\n" + rows(sep=":", decimal=","), "2", "4", sep=":", decimal=",", header=2)
    assert_swing("some,words,up,here\n" + rows(), "column 2", "column 4", header=0)
    for option in ({"sep": "ab"}, {"decimal": ";"}, {"header": -1}, {"header": 9}):
        with pytest.raises(NadaError, match=r"header|must be"):
            read_text("x,reward\n1,2\n", **option)


def version_7_3(file):
    with h5py.File(file, "w", userblock_size=512) as root:
        root.update({f"log/{name}": values[None] for name, values in VECTORS.items()} | {"gain": [[2.0]]})
        root["log"].create_dataset("note", data=np.uint16([[104], [105]])).attrs["MATLAB_class"] = np.bytes_("char")
    file.seek(0)
    file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def simulink():
    signals = np.array([(VECTORS[name][:, None], name) for name in "xvu"], [("values", object), ("label", object)])
    return {"ScopeData": {"time": VECTORS["time"], "signals": signals, "blockName": "rig/Scope"}}


MATLAB = {
    "columns": lambda: written(savemat, VECTORS | {"Ts": 0.02, "who": "me"}, oned_as="column"),
    "compressed rows": lambda: written(savemat, VECTORS, do_compression=True),
    "a struct": lambda: written(savemat, {"log": VECTORS, "settings": {"mass": 1.0}}),
    "a struct for each step": lambda: written(savemat, {"log": SWING.to_records(index=False)}),
    "simulink": lambda: written(savemat, simulink()),
    "version 7.3": lambda: written(version_7_3),
}


@pytest.mark.parametrize("name", MATLAB)
def test_matlab(name):
    assert assert_swing(MATLAB[name]()).names in (("x", "v"), ("v", "x"))


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_a_matlab_matrix_may_lie_either_way(turn):
    assert_swing(written(savemat, {"y": turn(SWING[["x", "v"]].to_numpy()), "u": VECTORS["u"]}), "y[0]")


def test_a_matlab_file_that_may_crash_scipy_is_refused_and_the_next_is_read(capfd):
    content = bytearray(MATLAB["columns"]())
    content[content.index(b"time") + 5] = 0x7F  # The type of its numbers, which SciPy looks up unchecked.
    with pytest.raises(NadaError, match="damaged"):
        read_text(bytes(content))
    assert_swing(MATLAB["columns"]())
    assert capfd.readouterr().err == ""


def test_a_matlab_file_keeps_to_the_limits():
    with pytest.raises(NadaError, match="expands more than"):
        read_text(written(savemat, {"x": np.zeros(10**8, np.uint8)}, do_compression=True))


@pytest.mark.parametrize("packed", [False, True])
def test_a_lerobot_dataset(packed, tmp_path):
    frame = pd.DataFrame(
        {
            "observation.state": list(SWING[["x", "v"]].to_numpy()),
            "observation.images.top": [{"bytes": b"\x89PNG\xff", "path": "a.png"}] * 400,
            "action": list(SWING[["u"]].to_numpy()),
            "timestamp": SWING.index % 100 / 30,
            "frame_index": SWING.index % 100,
            "episode_index": SWING.index // 100,
            "index": SWING.index,
            "next.reward": -SWING.x,
            "next.done": SWING.index % 100 == 99,
            "next.success": False,
        }
    )
    files = {
        f"data/chunk-000/file-00{k}.parquet": written(frame[200 * k :][:200].to_parquet, index=False) for k in (0, 1)
    }
    files |= {"meta/info.json": b'{"fps": 30}', "meta/tasks.parquet": written(SWING.to_parquet)}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    log = read_text(zipped(**files)) if packed else read_log(tmp_path)
    np.testing.assert_array_equal(np.c_[log.transitions.now, -log.transitions.reward], SWING[["x", "v", "x"]])
    assert log.source.details["episodes"] == 4


@pytest.mark.parametrize("key", ["u", "day"])
def test_partitions_are_one_table_again(key, tmp_path):
    frame = SWING.assign(day=SWING.index // 150) if key == "day" else SWING
    frame.to_parquet(tmp_path, partition_cols=[key])
    (tmp_path / "_SUCCESS").touch()
    assert_swing(tmp_path, ignore=["day"] * (key == "day"))


@pytest.mark.parametrize("lead", [0, 0.01])
def test_partitions_that_ran_side_by_side_stay_apart(lead, tmp_path):
    both = pd.concat([SWING.assign(rig="a"), SWING.assign(rig="b", x=SWING.x + 1, time=SWING.time + lead)])
    both.to_parquet(tmp_path, partition_cols=["rig"], index=False)
    data = read_log(tmp_path, target="x").transitions
    np.testing.assert_allclose(data.after[:, 0], np.r_[SWING.x[1:], SWING.x[1:] + 1])


def workbook(change, frame=SWING):
    book = openpyxl.load_workbook(io.BytesIO(written(frame.to_excel, index=False)))
    change(book)
    return written(book.save)


@pytest.mark.parametrize("kind", ["dates", "times", "durations"])
def test_a_sheets_times_may_start_at_midnight(kind):
    step = timedelta(minutes=10 if kind != "times" else 1)
    times = pd.date_range("2026-01-01", periods=400, freq=step).to_pydatetime()
    times = {"dates": times, "times": [t.time() for t in times], "durations": times - times[0]}[kind]

    def stamp(book):
        for row, value in enumerate(times[::-1], 2):
            book.active.cell(row, 1, value)

    assert times[0] in (time(0), timedelta(0), pd.Timestamp("2026-01-01"))
    assert_swing(workbook(stamp, SWING[::-1]))


def test_a_formatted_cell_and_a_hidden_sheet_are_not_data():
    def change(book):
        book.copy_worksheet(book.active).sheet_state = "hidden"
        book.active["XFD1048576"].number_format = "0.00"

    assert_swing(workbook(change))


def test_formulas_that_were_never_calculated_are_refused():
    def change(book):
        for row in range(1, 402):
            book.active.cell(row, 5, f"=B{row}^2" if row > 1 else "energy")

    with pytest.raises(NadaError, match="'energy' has formulas that were never calculated, as in row 2"):
        assert_swing(workbook(change))
    assert_swing(workbook(change), ignore="energy")
    with zipfile.ZipFile(io.BytesIO(workbook(change))) as archive:
        parts = {name: re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", archive.read(name)) for name in archive.namelist()}
    with pytest.raises(NadaError, match="never calculated"):
        assert_swing(zipped(**parts))
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b'fullCalcOnLoad="1"', b"")
    assert not read_text(zipped(**parts), target="x").transitions.now[:, 2].any()


def test_sheets_may_differ_a_little_and_the_others_are_named():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        SWING.to_excel(book, sheet_name="Day 1", index=False)
        swing(400, 1).drop(columns="z").assign(Comment="ok").to_excel(book, sheet_name="Day 2", index=False)
        SWING.describe().to_excel(book, sheet_name="Summary")
    data = read_log(file, target="x").transitions
    assert len(data) == 2 * 399
    assert "left out: Summary" in str(data.notes[0]) and "no Comment in Day 1" in str(data.notes[1])
