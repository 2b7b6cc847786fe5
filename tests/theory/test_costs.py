import math

import numpy as np
import pytest

from nada.theory import costs


def sizes_tried(strategy, low, high, answer):
    """Each strategy played out one size at a time."""
    if strategy != "binary":
        return range(low, answer + 1) if strategy == "bottom-up" else range(answer, high + 1)
    if low > high:
        return []
    middle = (low + high) // 2
    rest = (low, middle - 1) if middle >= answer else (middle + 1, high)
    return [middle, *sizes_tried(strategy, *rest, answer)]


@pytest.mark.parametrize("strategy", ["bottom-up", "top-down", "binary"])
@pytest.mark.parametrize("n", [2, 7, 10, 16, 33])
def test_mean_costs_match_playing_each_case_out(strategy, n):
    for prior, (low, high) in {"any": (1, n), "small": (1, n // 2), "large": (n // 2, n)}.items():
        cases = [sizes_tried(strategy, low, high, answer) for answer in range(low, high + 1)]
        expected = np.mean([sum(math.comb(n, i) * math.exp(i) for i in tried) for tried in cases])
        assert math.exp(costs.mean_cost(strategy, n, prior)) == pytest.approx(expected)


@pytest.mark.parametrize("n", [1, 2, 10, 500])
def test_ratio_matches_the_closed_form_of_eq_4_17(n):
    power = (1 + math.e) ** (n - 1)
    expected = math.e * power * n / (n * power + (1 + math.e) * power - (n + 1))
    assert costs.ratio("top-down", "bottom-up", n) == pytest.approx(expected)
    assert costs.printed_ratio("top-down", "bottom-up", n) == pytest.approx(expected)


def test_the_ratio_tends_to_e_without_overflow():
    assert costs.ratio("top-down", "bottom-up", 100_000) == pytest.approx(math.e, abs=1e-3)


def test_the_printed_equations_differ_from_the_repaired():
    assert costs.printed_ratio("top-down", "bottom-up", 10, "large") == pytest.approx(0.46, abs=0.005)
    assert costs.ratio("top-down", "bottom-up", 10, "large") == pytest.approx(0.95, abs=0.005)
    assert math.isnan(costs.printed_ratio("top-down", "bottom-up", 10, "small"))
    assert costs.printed_ratio("bottom-up", "binary", 500) == pytest.approx(12.6, abs=0.05)


@pytest.mark.parametrize("n", [8, 10, 20, 60, 500])
def test_binary_search_loses_slightly_on_small_solutions(n):
    assert 0.85 < costs.ratio("bottom-up", "binary", n, "small") < 1
