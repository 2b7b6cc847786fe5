import json
import subprocess
import sys

import pandas as pd
import pytest

from nada.logs.examples import EXAMPLES


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes(EXAMPLES["greenhouse"].csv)
    return path


def test_it_shows_the_roles_and_then_the_answer(command, log):
    code, out, err = command("select", log, "--ignore", "gardener,soil_ph")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert (code, err, lines[0]) == (0, "", "log.csv: 6,000 samples in 150 episodes")
    assert {"Action: action (one of 3)", "Ignored: gardener (as asked), soil_ph (as asked)"} <= set(lines)
    assert "{temperature, sky, vent_open}" in out


def test_json_stands_alone_and_does_not_depend_on_the_folder(command, log, tmp_path):
    (tmp_path / "other").mkdir()
    first = command("select", log, "--json", "--target", "temperature")[1]
    assert first == command("select", log.rename(tmp_path / "other" / log.name), "--json", "--target", "temperature")[1]
    assert json.loads(first)["selected"] == ["temperature", "sky", "vent_open"]


def test_flags_change_the_roles(command, log):
    flags = ["--action", "none", "--role", "step=measurable", "--keep", "gardener", "--stride", 2, "--json"]
    result = json.loads(command("select", log, log, *flags)[1])
    assert "action" not in result["source"]["details"]["roles"].values()
    assert (result["measurables"][0], "gardener" in result["selected"], result["source"]["samples"]) == (
        "step",
        True,
        3000,  # The second file is a copy of the first.
    )


def test_it_records_gymnasium(command):
    out = command("select", "--gymnasium", "FrozenLake-v1", "--distractors", 2, "--samples", 3000, "--json")[1]
    assert json.loads(out)["measurables"] == ["obs", "distractor 1", "distractor 2"]


def test_it_writes_the_reduced_table_but_never_over_the_log(command, log, tmp_path):
    assert command("select", log, "--out", tmp_path / "small.csv")[0] == 0
    assert list(pd.read_csv(tmp_path / "small.csv"))[2:6] == ["temperature", "sky", "vent_open", "action"]
    assert command("select", log, "--out", log)[0] == 2
    assert log.read_bytes() == EXAMPLES["greenhouse"].csv


@pytest.mark.parametrize(
    "flags",
    [["--target", "nope"], ["--lags", "x"], ["--role", "sky"], ["--samples", 50], ["--gymnasium", "a"], ["no.csv"]],
)
def test_bad_input_is_one_line(command, log, flags):
    code, out, err = command("select", log, *flags)
    assert (code, out, len(err.splitlines())) == (2, "", 1)


def test_it_reads_a_pipe_and_does_without_pandas():
    script = "import sys; from nada.cli import main; main(['select', '-']); print('pandas' in sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", script], input=EXAMPLES["stairway"].csv).decode()
    assert "{upstairs, downstairs}" in out
    assert out.endswith("False\n")
