import json
import subprocess
import sys

import pytest

from nada import policy
from nada.cli import main


def output(capsys, line):
    assert main(line.split()) == 0
    return capsys.readouterr().out


def test_policy(capsys):
    content = json.loads(output(capsys, "policy --seed 3 --json"))
    found = policy.discover(seed=3)
    assert (content["format"], content["version"], content["task"]["stochastic"]) == ("nada-policy", 1, True)
    assert (content["precision"], content["recall"]) == (found.precision, found.recall)
    assert content["rules"][0]["text"] == "Ignore destination when passenger is not in the taxi."
    assert "(right at 300 of 300 states; trusted)" in output(capsys, "policy --seed 3")
    assert "Too little experience" in output(capsys, "policy --steps 100")


def test_the_exact_table(capsys):
    content = json.loads(output(capsys, "policy --exact --deterministic --json"))
    assert sum(entry["irrelevant"] for entry in content["sets"]) == 864
    assert "of its 99 states" in output(capsys, "policy labyrinth --exact")


def test_transfer_gives_the_same_bytes_in_a_new_process(capsys):
    line = "transfer --maps 3 --size 5 --add harmful-x --json"
    text = output(capsys, line)
    assert text == subprocess.check_output([sys.executable, "-m", "nada", *line.split()], text=True)
    content = json.loads(text)
    steps = {name: sum(learner["steps_by_map"]) for name, learner in content["learners"].items()}
    assert content["speedup"] == pytest.approx(steps["plain"] / steps["improved"])
    assert (content["maps"], content["reached"], content["settings"]["stochastic"]) == (3, 3, True)
    assert content["rules"][-1]["text"] == "Ignore x everywhere."
    assert "Textbook options" in output(capsys, "transfer --maps 1 --size 5 --rules destination")


@pytest.mark.parametrize(
    "line",
    [
        "policy --level 2",
        "policy --landmarks 1",
        "policy pinball",
        "policy coffee --deterministic",
        "policy --exact --steps 500",
        "transfer --maps many",
        "transfer --size 1000",
        "transfer --add nonsense",
    ],
)
def test_bad_input_gets_one_line(capsys, line):
    assert main(line.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_the_exact_table_does_not_wait_for_numba():
    code = "import sys, nada.policy, nada.figures.irrelevance; nada.policy.exact(); sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
