"""What it costs to find the size of a solution bottom-up, top-down or by binary search (thesis §4.5).

The model tries every set of a size, and a set of i measurables costs e^i. Costs pass 10^280 at 500 measurables, so
every function here but the ratios returns natural logarithms.
"""

from typing import Literal, TypeAlias

import numpy as np

from nada.transitions import Array

Strategy: TypeAlias = Literal["bottom-up", "top-down", "binary"]
Prior: TypeAlias = Literal["any", "small", "large"]
"""What is known of the solution's size beforehand: nothing, that it is at most n/2, or that it is at least n/2."""


def possible_sizes(n: int, prior: Prior = "any") -> Array:
    """The sizes that a solution may have, all taken as equally likely."""
    half = max(n // 2, 1)
    return np.arange(half if prior == "large" else 1, (half if prior == "small" else n) + 1)


def level_costs(n: int) -> Array:
    """ln(C(n, i) e^i) for i = 0..n: the cost of trying every set of i measurables."""
    size = np.arange(1, n + 1)
    return np.concatenate([[0.0], np.cumsum(np.log((n - size + 1) / size) + 1)])


def bisection(sizes: Array) -> Array:
    """The sizes that binary search tries, in order: one row for each true size, padded with 0 (Fig. 4.7)."""
    low, high = np.full_like(sizes, sizes[0]), np.full_like(sizes, sizes[-1])
    tried = []
    while (searching := low <= high).any():
        middle = (low + high) // 2
        tried.append(np.where(searching, middle, 0))
        enough = middle >= sizes
        low, high = np.where(enough, low, middle + 1), np.where(enough, middle - 1, high)
    return np.stack(tried, axis=1)


def costs(strategy: Strategy, n: int, prior: Prior = "any") -> Array:
    """The log cost for each of `possible_sizes`: eq. 4.11, eq. 4.12, or the bisection played out."""
    sizes, levels = possible_sizes(n, prior), level_costs(n)
    if strategy == "bottom-up":
        return np.logaddexp.accumulate(levels[sizes])
    if strategy == "top-down":
        return np.logaddexp.accumulate(levels[sizes[::-1]])[::-1]
    tried = bisection(sizes)
    return np.logaddexp.reduce(np.where(tried > 0, levels[tried], -np.inf), axis=1)


def mean_cost(strategy: Strategy, n: int, prior: Prior = "any") -> float:
    """The log of the mean cost over the possible sizes: eqs 4.13 to 4.16, and 4.19 to 4.27 repaired."""
    each = costs(strategy, n, prior)
    return float(np.logaddexp.reduce(each) - np.log(len(each)))


def ratio(first: Strategy, second: Strategy, n: int, prior: Prior = "any") -> float:
    """How many times as much `first` costs as `second`, on average (eqs 4.17 and 4.25)."""
    return float(np.exp(mean_cost(first, n, prior) - mean_cost(second, n, prior)))


def printed_ratio(first: Strategy, second: Strategy, n: int, prior: Prior = "any") -> float:
    """The same ratio from the equations as printed, with sizes and depths rounded down. NaN if they give no cost.

    Eq. 4.19 has the wrong weight, eqs 4.21 and 4.22 sum past n/2, which makes 4.21 negative, and eqs 4.24 to 4.27
    need n to be a power of two.
    """
    levels = level_costs(n)
    scaled = np.exp(levels - levels.max())
    above, below = (float(_printed_weights(strategy, n, prior) @ scaled) for strategy in (first, second))
    return above / below if above > 0 and below > 0 else np.nan


def _printed_weights(strategy: Strategy, n: int, prior: Prior) -> Array:
    """The factor of C(n, i) e^i in the printed mean cost, for i = 0..n."""
    size, half = np.arange(n + 1), n // 2
    if strategy == "binary":
        weights = np.zeros(n + 1)
        for depth in range(1 if prior == "any" else 2, n.bit_length()):
            nodes = np.arange(1, 2**depth, 2) * n // 2**depth
            if prior != "any":
                nodes = np.split(nodes, 2)[prior == "large"]
            np.add.at(weights, nodes, 1 / len(nodes))
        return weights
    printed = {
        ("bottom-up", "any"): n - size + 1,  # 4.15
        ("top-down", "any"): size,  # 4.16
        ("bottom-up", "large"): size * (size >= half),  # 4.19
        ("top-down", "large"): (size - half + 1) * (size >= half),  # 4.20
        ("bottom-up", "small"): half - size + 1,  # 4.21
        ("top-down", "small"): size,  # 4.22
    }
    return printed[strategy, prior] * (size > 0) / n
