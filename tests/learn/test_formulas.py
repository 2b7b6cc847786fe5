import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nada.errors import NadaError
from nada.learn.formulas import tabulate

X, Y = np.indices((6, 4))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (" 10*y + x ", 10 * Y + X),
        ("abs(x - y) % 3 // 2", abs(X - Y) % 3 // 2),
        ("floor(sqrt(x)) - y**2", np.floor(np.sqrt(X)) - Y**2),
        ("1 < x <= 3 and not y", (X > 1) & (X <= 3) & (Y == 0)),
        ("y/x if x else max(y, 2)", np.where(X, Y / np.maximum(X, 1), np.maximum(Y, 2))),
        ("sin(pi*x)", 0 * X),
    ],
)
def test_values(formula, expected):
    assert tabulate(formula, 6, 4) == pytest.approx(expected.astype(float))


def test_rounding_error_does_not_tell_cells_apart():
    assert len(np.unique(tabulate("0.1*x + 0.1*y", 10, 10))) == 19


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "is empty"),
        ("x + z", "x + →z"),
        ("x +* y", "x +→* y"),
        ("x +", "x +→"),
        ("10y", "10*y"),
        ("(x + y", "→(x + y"),
        ("x^2", "x**2"),
        ("x²", "Character 2"),
        ("2(x + 1)", "A product needs a *"),
        ("tan(x)", "The functions are"),
        ("sqrt", "sqrt(x)"),
        ("min(x)", "number of arguments"),
        ("round(x, -10**9)", "number of arguments"),
        ("max(x, y, key=abs)", "→key"),
        ("y/(x - 2)", "divides by zero at x = 2, y = 0"),
        ("sqrt(2 - y)", "no value at x = 0, y = 3"),
        ("9**9**9**9", "too large"),
        ("1e999 - 1e999", "too large"),
        ("1 << 99999", "Cannot use"),
        ("x.real", "Cannot use"),
        ("[x]*99", "Cannot use"),
        ("'a'*9", "Character 1"),
        ("1j", "Cannot use"),
        ("x; y", "x→; y"),
        ("x+" * 5000, "10,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_is_pointed_at(formula, message):
    with pytest.raises(NadaError, match=re.escape(message)):
        tabulate(formula, 6, 4)


PIECES = [*"xy0129()+-*/%,.<=~ ", "**", "min(", "log(", "exp(", "floor(", " if ", " else ", " in ", "1e308", "None"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_finite_numbers_or_one_line(formula):
    try:
        assert np.isfinite(tabulate(formula, 3, 3)).all()
    except NadaError as error:
        assert "\n" not in str(error)
