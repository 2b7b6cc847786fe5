import json
import os
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

SWEEP = ("sweep", "labyrinth", "--seeds", 2, "--jobs", 1)


def test_it_prints_a_line_for_each_setting_and_writes_every_run(command, tmp_path):
    code, out, err = command(*SWEEP, "--vary", "samples=2000,3000", "--out", tmp_path / "runs.csv")
    assert (code, err) == (0, "")
    assert out.splitlines()[2].split()[:7] == ["auto", "3,000", "2", "0", "0", "0", "2.0"]
    assert pd.read_csv(tmp_path / "runs.csv")["grade"].tolist() == ["right"] * 4


def test_json_is_alone_on_standard_output(command):
    _, out, _ = command(*SWEEP, "--vary", "group-count=50", "--estimator", "both", "--seed", 5, "--json")
    runs = json.loads(out)["runs"]
    assert [(run["cell"]["estimator"], run["seed"]) for run in runs] == [
        (e, s) for e in ("auto", "thesis") for s in (5, 6)
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--vary", "rho"], "its own parameter and some values"),
        (["--vary", "rho=1", "--vary", "rho=2"], "its own parameter"),
        (["--vary", "rho=9:1:4"], "must rise"),
        (["--vary", "rho=1:9:100", "--seeds", "100"], "needs 10,000 runs"),
        (["--vary", "rho=1", "--out", "runs.xlsx"], "End its name with .csv or .json"),
        (["--vary", "rho=1", "--out", "missing/runs.csv"], "Cannot write"),
        (["--vary", "rho=1", "--jobs", "0"], "jobs must be"),
    ],
)
def test_refusals_come_before_any_work(command, monkeypatch, tmp_path, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("nada.experiments.runs.perform", lambda trial: pytest.fail("A run was made."))
    code, out, err = command(*SWEEP, *arguments)
    assert (code, out, err.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
    assert words in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_keeps_the_old_file_and_leaves_nothing_behind(tmp_path):
    out = tmp_path / "runs.csv"
    out.write_text("before")
    arguments = ["sweep", "pinball", "--vary", "rho=1:100:50", "--seeds", "50", "--jobs", "2", "--out", out]
    arguments.append("--force")
    with psutil.Popen(
        [sys.executable, "-m", "nada", *arguments], stderr=subprocess.PIPE, start_new_session=True
    ) as run:
        while sum(child.cpu_times().user > 0.4 for child in run.children()) < 2:
            assert run.poll() is None
            time.sleep(0.05)
        family = run.children()
        os.killpg(run.pid, signal.SIGINT)
        _, err = run.communicate(timeout=60)
    assert (run.returncode, err) == (130, b"nada: stopped.\n")
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "before")
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(family, timeout=3)[1])
