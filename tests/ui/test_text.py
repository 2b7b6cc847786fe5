import ast
import re
from pathlib import Path

import nada
from nada.ui.text import in_app


def test_advice_in_the_app_names_controls_and_never_the_commands_options():
    package = Path(nada.__file__).parent
    trees = [ast.parse(file.read_text("utf-8")) for file in (package / "verdict.py", *package.glob("logs/*.py"))]
    strings = [str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    advice = [text for text in strings if re.search(r"--[a-z]", text)]
    assert advice and not [text for text in advice if "--" in in_app(text)]
    assert in_app("Try --lags 1 or a larger --stride.") == "Try Lags at 1 or a larger Stride."
