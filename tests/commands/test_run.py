"""`nada run` and `nada simulate`."""

import json
import subprocess
import sys

import pytest

import nada


def test_json_is_alone_on_standard_output(command):
    assert command("run", "mountain-car", "--seed", "4", "--json") == (
        0,
        nada.run("mountain-car", seed=4).to_json(),
        "",
    )


def test_all_lists_the_solutions(command):
    code, out, _ = command("run", "labyrinth", "--all")
    assert code == 0
    assert out.startswith("The state is {x, y}.")
    assert "Solutions\n  {x, y}\n  {x, s}\n  {y, s}\n" in out


@pytest.mark.parametrize(("name", "suffix"), [("coffee", "csv"), ("cartpole-simple", "csv"), ("pinball", "parquet")])
def test_a_simulated_log_gives_the_answer_of_its_run(command, tmp_path, name, suffix):
    log = str(tmp_path / f"log.{suffix}")
    assert command("simulate", name, "--out", log, "--seed", "5")[0] == 0
    assert json.loads(command("select", log, "--json")[1])["selected"] == nada.run(name, seed=5).selected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run maze", "no environment 'maze'"),
        ("run coffee --rho nan", "rho must be a number"),
        ("run coffee --seed x", "seed must be a whole number"),
        ("run coffee --estimator best", "auto, thesis"),
        ("run", "ENVIRONMENT"),
        ("walk", "invalid choice"),
        ("simulate coffee --out missing/log.csv", "Cannot write"),
        ("simulate coffee --out log.doc", ".csv or .parquet"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(command, arguments, words):
    code, out, err = command(*arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_a_reader_that_stops_early_sees_no_traceback():
    arguments = [sys.executable, "-m", "nada", "run", "coffee", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_coarse_setting_is_refuted_and_its_flag_is_named(command):
    code, out, _ = command("run", "mountain-car", "--rho", "0.01")
    assert code == 0 and out.startswith("The estimator chose the empty set, but that is not the state.")
    assert "Try --rho 10" in out and "With all columns" in out and out.endswith("Verdict: undecided\n")
