"""Measurables that students type, such as 10*y + x. simpleeval evaluates them; nothing reaches `eval`."""

import ast
import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from simpleeval import SimpleEval

from nada.errors import NadaError
from nada.transitions import Array

LONGEST = 100
LARGEST = 1e15
"""Below this, whole numbers are exact as floats."""
DECIMALS = 9
"""Values are rounded, so that 0.1*x + 0.1*y is the same wherever x + y is."""

FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: round(value),  # Without its second argument, which can ask for an enormous power of ten.
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # Floats overflow at once, where whole numbers would grow for minutes.
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FAILURES: dict[type[Exception], str] = {
    ZeroDivisionError: "divides by zero at {cell}. Add 1 to the divisor, say",
    OverflowError: f"is too large at {{cell}}. Keep it below {LARGEST:.0e}",
    ValueError: "has no value at {cell}. Keep roots, powers and logarithms to positive numbers",
    TypeError: "gives a function the wrong number of arguments. min and max take two or more, the others one",
}


@lru_cache(maxsize=256)
def tabulate(formula: str, width: int, height: int) -> Array:
    """The formula's value in every cell, indexed [x, y]."""
    formula = formula.strip()
    tree = _parse(formula)
    evaluator = SimpleEval(_OPERATORS, FUNCTIONS, allowed_attrs={})
    table = np.empty((width, height))
    for x, y in np.ndindex(width, height):
        evaluator.names = {"x": x, "y": y, "pi": math.pi}
        try:
            value = float(evaluator.eval(formula, tree))
            if not abs(value) < LARGEST:
                raise OverflowError
        except tuple(_FAILURES) as error:
            raise NadaError(f"{formula} {_FAILURES[type(error)].format(cell=f'x = {x}, y = {y}')}.") from None
        table[x, y] = round(value, DECIMALS) + 0.0  # Adding 0 turns -0 into 0.
    table.flags.writeable = False
    return table


def _parse(formula: str) -> ast.expr:
    if not formula:
        raise NadaError("The formula is empty. Type one in x and y, such as 10*y + x.")
    if len(formula) > LONGEST:
        raise NadaError(f"The formula has {len(formula):,} characters. Shorten it to {LONGEST}.")
    if odd := next((at for at, sign in enumerate(formula, 1) if not " " <= sign <= "~" or sign in "#\\'\""), None):
        raise NadaError(f"Character {odd}, {formula[odd - 1]!r}, cannot be used. Write with x, y, numbers and + - * /.")
    try:
        tree = ast.parse(formula, mode="eval").body
    except SyntaxError as error:
        at = error.offset - 1 if error.offset else len(formula)
        advice = "Close every bracket, and write products with *, as in 10*y"
        raise NadaError(f"Cannot read the formula at the arrow: {_marked(formula, at)}. {advice}.") from None
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.keyword) and (problem := _problem(node, node in called)):
            raise NadaError(f"Cannot use {ast.unparse(node)} in {_marked(formula, node.col_offset)}. {problem}.")
    return tree


def _marked(formula: str, at: int) -> str:
    return f"{formula[:at]}→{formula[at:]}"


def _problem(node: ast.AST, called: bool) -> str | None:
    """What is wrong with one part of a formula, if anything. Checked up front, so that the message can point."""
    match node:
        case ast.Name(id=name) if called and name in FUNCTIONS:
            return None
        case _ if called:
            return f"The functions are {', '.join(FUNCTIONS)}. A product needs a *"
        case ast.Name(id=name) if name in FUNCTIONS:
            return f"Give it brackets, as in {name}(x)"
        case ast.Name(id=name):
            return None if name in ("x", "y", "pi") else "The names are x, y and pi, and a product is written x*y"
        case ast.BinOp(op=ast.BitXor()):
            return "Write a power with **, as in x**2"
        case ast.BinOp(op=sign) | ast.UnaryOp(op=sign) if type(sign) in _OPERATORS:
            return None
        case ast.Compare(ops=signs) if all(type(sign) in _OPERATORS for sign in signs):
            return None
        case ast.Constant(value=int() | float()) | ast.Call() | ast.BoolOp() | ast.IfExp():
            return None
    return "Use numbers, + - * / // % **, comparisons and functions"
