import base64
import bz2
import gzip
import io
import json
import lzma
import pickle
import tarfile
import zipfile
from types import SimpleNamespace

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nada.errors import NadaError
from nada.logs import read_log
from nada.logs.limits import Limits
from nada.logs.reading import file_of
from tests.logs.cart import AFTER, LAST, NOW, PLAIN, STEPS, TRUTH, assert_read, read_text

CSV = PLAIN.to_csv(index=False).encode()
D4RL = {
    "observations": NOW,
    "actions": TRUTH[["action"]].to_numpy(),
    "rewards": TRUTH.reward.to_numpy(),
    "terminals": TRUTH.terminated.to_numpy(),
    "timeouts": TRUTH.truncated.to_numpy(),
}
MINARI = [
    {
        "observations": np.r_[NOW[part.index], AFTER[part.index[-1:]]],
        "actions": part.action.to_numpy(),
        "rewards": part.reward.to_numpy(),
        "terminations": part.terminated.to_numpy(),
        "truncations": part.truncated.to_numpy(),
    }
    for _, part in TRUTH.groupby("episode")
]


def written(write, *arguments, **options):
    file = io.BytesIO()
    write(file, *arguments, **options)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for k, part in STEPS.groupby(TRUTH.episode):
            item, content = tarfile.TarInfo(f"./runs/{5 * k}.csv"), part.to_csv(index=False).encode()
            item.size = len(content)
            archive.addfile(item, io.BytesIO(content))


def hdf5(file, content):
    with h5py.File(file, "w") as root:
        root.update(content)


LISTED = PLAIN.drop(columns=["x", "v"]).assign(obs=NOW.tolist())
FILES = {
    "parquet": lambda: written(PLAIN.to_parquet),
    "parquet with lists": lambda: written(LISTED.to_parquet),
    "xlsx": lambda: written(PLAIN.to_excel, index=False, startrow=2, startcol=1),
    "json lines": lambda: LISTED.to_json(orient="records", lines=True),
    "nested json lines": lambda: LISTED.assign(obs=[{"x": x, "v": v} for x, v in NOW]).to_json(
        orient="records", lines=True
    ),
    "json records": lambda: PLAIN.to_json(orient="records", indent=1),
    "json arrays": lambda: json.dumps(PLAIN.to_dict("list")),
    "json by column": lambda: PLAIN.to_json(),
    "json by column, with lists": lambda: LISTED.to_json(indent=1),
    "json by column, with an index of episode and step": lambda: STEPS.set_index([TRUTH.episode, TRUTH.step]).to_json(),
    "json by row": lambda: PLAIN.to_json(orient="index"),
    "json split": lambda: PLAIN.to_json(orient="split"),
    "json split, with no index": lambda: LISTED.to_json(orient="split", index=False),
    "json split, whose index restarts": lambda: STEPS.set_index(TRUTH.step).to_json(orient="split"),
    "json table": lambda: PLAIN.to_json(orient="table"),
    "npz": lambda: written(np.savez_compressed, **D4RL, episode_returns=np.ones(6), infos=np.array([{}])),
    "npy": lambda: written(np.save, PLAIN.to_records(index=False)),
    "hdf5": lambda: written(hdf5, D4RL | {"infos/qpos": NOW, "metadata/algorithm": "SAC"}),
    "gzip": lambda: gzip.compress(CSV),
    "bzip2": lambda: bz2.compress(CSV),
    "fast bzip2": lambda: bz2.compress(CSV, 1),
    "tar.gz": lambda: written(tarred),
    "json by row, with an index of steps": lambda: STEPS.set_index(TRUTH.index + 99 * TRUTH.episode).to_json(
        orient="index"
    ),
    "json lines from PowerShell": lambda: PLAIN.to_json(orient="records", lines=True).encode("utf-16"),
    "xz": lambda: lzma.compress(CSV),
    "zip": lambda: zipped(**{f"run{5 * k}.csv": p.to_csv(index=False) for k, p in STEPS.groupby(TRUTH.episode)}),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_transitions(name):
    assert_read(read_text(FILES[name]()))


def test_split_json_keeps_its_names_and_refuses_a_short_row():
    document = json.loads(PLAIN.to_json(orient="split"))
    assert read_text(json.dumps(document)).transitions.names == ("x", "v")
    document["data"][3].pop()
    with pytest.raises(NadaError, match="5 cells"):
        read_text(json.dumps(document))


def test_objects_in_memory():
    assert_read(read_log(D4RL), terminated=True)
    assert_read(read_log(D4RL | {"next_observations": AFTER}), final=True, terminated=True)
    assert_read(read_log(PLAIN.to_dict("records")))
    assert_read(read_log(PLAIN.assign(step=TRUTH.step).set_index(["episode", "step"]).convert_dtypes()))
    assert_read(read_log(pa.table(PLAIN)))
    assert_read(read_log({name: [episode[name] for episode in MINARI] for name in MINARI[0]}), final=True)


def test_a_column_named_pos_does_not_make_a_ring():
    log = read_log(D4RL | {"rewards": D4RL["rewards"][:, None], "pos": NOW[:, 0]}, ignore="pos")
    assert_read(log, terminated=True)


def test_reading_leaves_the_source_as_it_was():
    arrays = {name: values.copy() for name, values in D4RL.items()}
    read_log(arrays, lags=1, shift="reward")
    np.testing.assert_equal(arrays, D4RL)


def test_rllib_batches_are_cut_anywhere():
    columns = {"obs": NOW, "new_obs": AFTER, "actions": TRUTH.action, "rewards": TRUTH.reward, "dones": LAST}
    columns |= {
        "eps_id": TRUTH.episode,
        "t": TRUTH.step,
        "action_prob": NOW[:, 0],
        "prev_actions": TRUTH.action.shift(),
    }
    batches = (
        {"type": "SampleBatch"} | {n: v[k : k + 10].tolist() for n, v in columns.items()} for k in range(0, 48, 10)
    )
    assert_read(read_text("\n".join(map(json.dumps, batches))), final=True, terminated=True)


@pytest.mark.parametrize("layout", ["hdf5", "parquet", "arrow", "object"])
def test_minari_datasets(layout, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    (data / "metadata.json").write_text("{}")
    for k, episode in enumerate(MINARI if layout in ("parquet", "arrow") else []):
        padded = {
            name: np.append(values, values[:1] & False if values.dtype == bool else 0)
            for name, values in episode.items()
        }
        table = pa.table(padded | {"observations": pa.array(list(episode["observations"]), pa.list_(pa.float64(), 2))})
        (data / str(3 * k)).mkdir()
        new = pq.ParquetWriter if layout == "parquet" else pa.ipc.new_file
        with new(str(data / str(3 * k) / f"part-0.{layout}"), table.schema) as writer:
            writer.write_table(table)
    if layout == "hdf5":
        hdf5(data / "main_data.hdf5", {f"episode_{3 * k}/{n}": v for k, e in enumerate(MINARI) for n, v in e.items()})
    dataset = SimpleNamespace(iterate_episodes=lambda: (SimpleNamespace(**episode) for episode in MINARI))
    assert_read(read_log(dataset if layout == "object" else tmp_path), final=True, terminated=True)


def test_d3rlpy_files():
    content = {"num_episodes": len(MINARI), "version": "2.1"}
    for k, episode in enumerate(MINARI):
        content |= {f"observations_{k}": episode["observations"][:-1], f"terminated_{k}": episode["terminations"][-1]}
        content |= {f"{name}_{k}": episode[name][:, None] for name in ("actions", "rewards")}
    assert_read(read_text(written(hdf5, content)), terminated=True)


def test_d3rlpy_numbers_the_parts_of_a_tuple():
    content = {"num_episodes": len(MINARI), "version": "2.1"}
    for k, episode in enumerate(MINARI):
        content |= {f"observations_{k}_{j}": episode["observations"][:-1, [j]] for j in (0, 1)}
        content |= {f"{name}_{k}": episode[name][:, None] for name in ("actions", "rewards")}
    assert_read(read_text(written(hdf5, content)))


def test_minari_holds_tuple_spaces_as_tuples_of_arrays():
    episodes = (
        SimpleNamespace(**e | {"observations": {"cart": tuple(e["observations"].T)}, "actions": (e["actions"],)})
        for e in MINARI
    )
    assert_read(read_log(SimpleNamespace(iterate_episodes=lambda: episodes)), final=True, terminated=True)


@pytest.mark.parametrize("streams", [1, 2])
@pytest.mark.parametrize("trained", [False, True])
def test_a_rollout_buffer_marks_starts_and_is_flattened_by_training(trained, streams):
    def stacked(values):
        return np.stack(np.split(np.asarray(values)[:44], streams), axis=1)

    arrays = {name: D4RL[name][:44] if trained else stacked(D4RL[name]) for name in ("observations", "actions")}
    arrays |= {"rewards": stacked(TRUTH.reward), "episode_starts": stacked(TRUTH.step == 0) * 1.0}
    data = read_log(SimpleNamespace(**arrays, pos=44 // streams, full=True)).transitions
    np.testing.assert_array_equal(data.now, NOW[:44])
    np.testing.assert_array_equal(data.previous < 0, TRUTH.step[:44] == 0)


def test_labels_may_be_string_views_as_polars_exports_them():
    sky = pa.DictionaryArray.from_arrays(pa.array([0, 1, 0], pa.uint32()), pa.array(["sun", "fog"], pa.string_view()))
    data = read_log(pa.table({"sky": sky, "reward": [0, 1, 2]})).transitions
    assert [data.measurables[0].read(code) for code in data.now[:, 0]] == ["sun", "fog", "sun"]


def test_a_pattern_is_expanded_and_files_of_one_name_are_told_apart(tmp_path):
    for k, part in STEPS.groupby(TRUTH.episode):
        (tmp_path / f"run{5 * k}").mkdir()
        part.to_csv(tmp_path / f"run{5 * k}" / "log.csv", index=False)
    assert_read(log := read_log(tmp_path / "*" / "*.csv"))
    assert file_of(log.source, 8) == "run5/log.csv"
    with pytest.raises(NadaError, match="No file matches"):
        read_log(tmp_path / "*.csv")


@pytest.mark.parametrize("full", [False, True])
def test_a_replay_buffer_is_a_ring_for_each_environment(full):
    def ring(values):
        streams = np.stack([values[:22], values[22:44]], axis=1)
        return np.roll(streams, 5, axis=0) if full else np.r_[streams, np.zeros_like(streams)]

    arrays = {name: D4RL[name] for name in ("observations", "actions", "rewards", "timeouts")}
    arrays |= {"next_observations": AFTER, "dones": LAST}
    buffer = SimpleNamespace(**{name: ring(v) for name, v in arrays.items()}, pos=5 if full else 22, full=full)
    data = read_log(buffer).transitions
    np.testing.assert_array_equal(data.after, AFTER[:44])
    np.testing.assert_array_equal(data.terminated == 1, TRUTH.terminated[:44])
    np.testing.assert_array_equal(data.previous < 0, TRUTH.step[:44] == 0)


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_the_time_axis_of_stacked_episodes_is_found(axes):
    seen = np.random.default_rng(0).normal(size=(4, 1, 2)) * 9 + np.arange(6)[:, None] * 0.1
    data = read_log({"obs": seen.transpose(*axes, 2), "rewards": seen[..., 0].transpose(axes)}).transitions
    np.testing.assert_array_equal(data.now, seen.reshape(-1, 2))
    assert (data.previous < 0).sum() == 4


def test_several_files_are_episodes_and_keep_their_own_row_numbers(tmp_path):
    for k, part in STEPS.groupby(TRUTH.episode):
        (part.iloc[:, ::-1].rename(columns=str.upper) if k == 1 else part).to_csv(
            tmp_path / f"{5 * k}.csv", index=False
        )
    log = read_log(tmp_path)
    assert_read(log)
    assert (file_of(log.source, 8), log.transitions.rows[8]) == ("5.csv", 3)
    assert str(tmp_path) not in str(log.source)


def test_labels_agree_across_files():
    parts = [pd.DataFrame({"sky": sky, "reward": [0, 1]}) for sky in (["sun", "rain"], ["fog", "sun"])]
    data = read_log(parts).transitions
    assert [data.measurables[0].read(code) for code in data.now[:, 0]] == ["sun", "rain", "fog", "sun"]
    with pytest.raises(NadaError, match="different columns"):
        read_log([parts[0], PLAIN])


def test_sheets_with_one_header_are_episodes():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"about": ["rig 2"]}).to_excel(book, sheet_name="Notes")
        for k, part in STEPS.groupby(TRUTH.episode):
            part.to_excel(book, sheet_name=f"Run {k}", index=False)
    assert_read(read_log(file))


class Tripwire:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded.",)


def far_corners(file):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    book.save(file)


def huge_header(file):
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**5)})


def sparse_hdf5(file):
    with h5py.File(file, "w") as root:
        root.create_dataset("observations", (10**7, 100), "f4", chunks=True)


def long_labels(file):
    text = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    pq.write_table(pa.table({"x": text}), file, store_schema=False, write_statistics=False)


def nested(opening, closing, depth):
    return "\n".join([f'{{"reward": 1, "x": {opening * depth}1{closing * depth}}}'] * 50)


PACKED = base64.b64encode(b"\x04\x22\x4d\x18" + bytes(range(99))).decode()
BATCH = {"obs": PACKED, "new_obs": PACKED, "actions": [0, 1], "rewards": [1, 1], "eps_id": [7, 7]}
REFUSED = {
    "rllib's packed batches": (lambda: json.dumps(BATCH), "output_compress_columns"),
    "rllib's packed rows": (lambda: written(pd.DataFrame(BATCH).to_parquet), "output_compress_columns"),
    "deep lists": (lambda: nested("[", "]", 500), "more than 16 deep"),
    "deep objects": (lambda: nested('{"a":', "}", 17), "more than 16 deep"),
    "deeper than Python's stack": (lambda: nested("[", "]", 50_000), "more than 16 deep"),
    "deep parquet": (
        lambda: written(pd.read_json(io.StringIO(nested("[", "]", 20)), lines=True).to_parquet),
        "16 deep",
    ),
    "pickle": (lambda: pickle.dumps(Tripwire()), "Pickles"),
    "objects in npz": (lambda: written(np.savez, obs=np.array([Tripwire()])), "Python objects"),
    "gzip bomb": (lambda: gzip.compress(b"0,0\n" * 2_500_000) * 2_000, "expands more than 200 times"),
    "zip bomb": (lambda: zipped(**{"a.csv": bytes(100_000_000)}), "expands more than 200 times"),
    "nested": (lambda: gzip.compress(gzip.compress(CSV)), "archive inside"),
    "xlsx with far cells": (lambda: written(far_corners), "values, which is the limit"),
    "npz with a huge shape": (lambda: zipped(**{"obs.npy": written(huge_header)}), "values, which is the limit"),
    "sparse hdf5": (lambda: written(sparse_hdf5), "values, which is the limit"),
    "parquet with long labels": (lambda: written(long_labels), "MB unpacked"),
    "wide": (lambda: ",".join(f"c{k}" for k in range(5_001)) + "\n" + "1," * 5_000 + "1", "5,001 columns"),
    "broken parquet": (lambda: written(PLAIN.to_parquet)[:-30], "damaged"),
    "json below a comment": (lambda: '// export\n{"x": 1, "y": 2}\n{"x": 2, "y": 3}\n', "Line 1"),
    "broken npy": (lambda: written(np.save, NOW).replace(b"}", b"("), "damaged"),
    "broken json": (lambda: '{"x": 1}\n{"x": 2}\n{"x": \n', "Line 3"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals(name):
    content, cause = REFUSED[name]
    with pytest.raises(NadaError, match=cause):
        read_text(content())


@pytest.mark.parametrize("name", ["gzip", "parquet", "json lines", "npz", "xlsx", "hdf5", "zip"])
def test_every_reader_keeps_to_the_limit(name):
    with pytest.raises(NadaError, match="more than 100 values"):
        read_text(FILES[name](), limits=Limits(values=100, bytes=10**6))


@pytest.mark.parametrize("source", ["no-such-file.csv", "a\0b", 7, None, [], {}, pd.DataFrame(), np.zeros(3)])
def test_what_is_no_log_is_refused(source):
    with pytest.raises(NadaError):
        read_log(source)
