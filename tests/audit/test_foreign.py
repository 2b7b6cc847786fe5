"""A quick few of the foreign cases. `python -m tests.benchmarks foreign` runs them all."""

import pytest

from tests.foreign.cases import DEVELOPED, FURTHER

QUICK = [
    "expert pendulum",
    "mountain car that never arrives",
    "goals, 50 episodes",
    "sum of 8",
    "one drive",
    "dead time of 60 steps",
    "pendulum without its speed",
    "motor",
    "motor without its twist",
]


@pytest.mark.parametrize("name", QUICK)
def test_a_foreign_case_is_right(name):
    case = (DEVELOPED | FURTHER)[name]
    result = case.select(7)
    assert case.grade(result.verdict, result.selected) == "right"
