"""`--out` loses nobody's file, and the command ends in one line whatever becomes of its output."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from nada.commands import select
from nada.commands.out import Out
from nada.logs.examples import EXAMPLES

LOG = EXAMPLES["stairway"].csv
NADA = [sys.executable, "-m", "nada"]
COMMANDS = {
    "select": "select runs/r2.csv",
    "simulate": "simulate coffee --samples 500",
    "sweep": "sweep coffee --vary rho=1 --seeds 1 --jobs 1 --samples 500",
}


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)
    Path("runs").mkdir()
    for name in ("r1", "r2"):
        Path(f"runs/{name}.csv").write_bytes(LOG)


@pytest.mark.parametrize("line", ["select runs", *COMMANDS.values()])
def test_a_raw_log_is_replaced_only_by_force(command, line):
    code, out, err = command(*line.split(), "--out", "runs/r1.csv")
    assert (code, out, "--force" in err, Path("runs/r1.csv").read_bytes()) == (2, "", True, LOG)
    assert command(*line.split(), "--out", "runs/r1.csv", "--force")[0] == 0
    assert Path("runs/r1.csv").read_bytes() != LOG


@pytest.mark.parametrize(
    "name",
    ["select.csv", "select.tsv", "select.parquet", "simulate.csv", "simulate.parquet", "sweep.csv", "sweep.json"],
)
def test_a_command_replaces_its_own_file_and_no_other_commands(command, name):
    own = name.partition(".")[0]
    assert [command(*COMMANDS[own].split(), "--out", name, "--seed", seed)[0] for seed in (1, 2)] == [0, 0]
    assert {command(*line.split(), "--out", name)[0] for other, line in COMMANDS.items() if other != own} == {2}


def test_the_name_says_the_format(command):
    assert [command("select", "runs", "--out", f"s.{end}")[0] for end in ("csv", "parquet", "xlsx")] == [0, 0, 2]
    assert pd.read_parquet("s.parquet").to_csv() == pd.read_csv("s.csv").to_csv()
    pd.read_csv("runs/r1.csv").to_parquet("raw.parquet")
    assert command("select", "runs", "--out", "raw.parquet")[0] == 2


def test_not_even_force_replaces_the_log_itself_or_a_read_only_file(command, monkeypatch):
    with Path("runs/r1.csv").open() as log:
        monkeypatch.setattr(sys, "stdin", log)
        assert "would replace the log" in command("select", "-", "--out", "runs/r1.csv", "--force")[2]
    Path("runs/r1.csv").chmod(0o444)
    assert "read-only" in command("select", "runs/r2.csv", "--out", "runs/r1.csv", "--force")[2]
    assert Path("runs/r1.csv").read_bytes() == LOG


def test_a_place_that_cannot_be_written_is_refused_before_the_log_is_read(command):
    assert "Cannot write" in command("select", "no-such-log.csv", "--out", "missing/small.csv")[2]


def test_the_file_is_written_though_nobody_reads_the_output():
    read, write = os.pipe()
    os.close(read)
    run = subprocess.run([*NADA, "select", "runs", "--out", "s.csv"], stdout=write, stderr=subprocess.PIPE, timeout=60)
    os.close(write)
    assert (run.returncode, run.stderr) == (0, b"")
    assert {"upstairs", "downstairs"} < set(pd.read_csv("s.csv"))


def test_sigterm_leaves_no_scratch_folder():
    with pytest.raises(SystemExit, match="143"), Out(Path("s.csv"), False, "select", [".csv"], bool).writing() as half:
        half.write_text("half")
        signal.raise_signal(signal.SIGTERM)
    assert [path.name for path in Path().iterdir()] == ["runs"]


def test_output_in_a_narrow_encoding_is_no_fault(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("greek.csv").write_bytes(LOG.replace(b"upstairs", "θ".encode()))
    run = subprocess.run([*NADA, "select", "greek.csv"], capture_output=True, timeout=60)
    assert (run.returncode, run.stderr, rb"{\u03b8, downstairs}" in run.stdout) == (0, b"", True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_device_is_one_line():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*NADA, "select", "runs"], stdout=full, stderr=subprocess.PIPE, timeout=60)
    assert (run.returncode, run.stderr) == (1, b"nada: could not finish: No space left on device.\n")


def test_running_out_of_memory_is_one_line(command, monkeypatch):
    monkeypatch.setattr(select, "solve", lambda *_: bytearray(2**62))
    code, _, err = command("select", "runs")
    assert (code, err) == (1, "nada: the memory ran out. Use fewer rows, columns or samples.\n")


def test_an_error_cannot_steer_the_terminal(command):
    Path("escapes.csv").write_text("x\x1b[2J,y\x9b31m\n1,2\n3,1\n", encoding="utf-8")
    err = command("select", "escapes.csv")[2]
    assert "[2J" in err and err.strip().isprintable()
