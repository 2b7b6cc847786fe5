"""The numbers behind a figure that plots some lines against one axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from nada.theory import costs

REPAIRED, PRINTED = "recomputed", "equations as printed"


@dataclass(frozen=True)
class Curves:
    x_title: str
    y_title: str
    x: Sequence[int]
    lines: dict[str, Sequence[float]]
    log: bool = False
    level: float | None = None
    """A height worth marking, such as a ratio of 1."""


@cache
def cost_ratio(first: costs.Strategy, second: costs.Strategy, prior: costs.Prior = "any", most: int = 500) -> Curves:
    """How many times as much `first` costs as `second`, for 2 to `most` measurables (Figs 4.4 to 4.11)."""
    sizes = range(2, most + 1)
    ratios = {REPAIRED: costs.ratio, PRINTED: costs.printed_ratio}
    lines = {name: tuple(ratio(first, second, n, prior) for n in sizes) for name, ratio in ratios.items()}
    return Curves("Number of measurables, n", f"Cost of {first} ÷ cost of {second}", tuple(sizes), {**lines}, level=1)
