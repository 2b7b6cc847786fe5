import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import nada
from nada.advice import Option, Remedy
from nada.errors import NadaError
from nada.ui.text import as_control, plain, problem

PACKAGE = Path(nada.__file__).parent
COMMAND_ONLY = ("advice.py", "cli.py", "summary.py", "commands", "server.py")


@pytest.mark.parametrize("option", get_args(Option))
def test_every_remedy_names_a_control(option):
    words = as_control(Remedy(option, 2, "rho"))
    assert re.search("Action|Format|Lags|Predict|Resolution ρ|Stride|Table and roles", words) and "--" not in words


def test_a_remedy_gives_its_value_as_the_control_shows_it():
    assert as_control(Remedy("parameter", 10.0, "rho")) == "Set Resolution ρ to 10."
    assert as_control(Remedy("parameter", "auto", "estimator")) == "Set Estimator to auto."
    assert as_control(Remedy("lags", 25)) == "Set Lags to 25 or more."


def test_a_column_that_is_named_like_a_flag_keeps_its_name():
    assert problem(NadaError("--lags is empty.", Remedy("stride"))) == plain("--lags is empty. Try a larger Stride.")


def test_no_text_that_can_reach_a_page_holds_a_flag():
    files = [file for file in PACKAGE.rglob("*.py") if set(COMMAND_ONLY).isdisjoint(file.relative_to(PACKAGE).parts)]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    strings = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    assert strings and not [text for text in strings if re.search(r"(^|\s)--[a-z]", text)]
