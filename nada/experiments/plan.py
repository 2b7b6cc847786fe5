"""What a sweep will run, checked in full before any work starts."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from nada.environments import environment
from nada.errors import NadaError
from nada.experiments.runs import Trial
from nada.parameters import SPECS, Spec
from nada.presets import parameters_for

Setting: TypeAlias = int | float | str

VARIABLE = tuple(name for name in SPECS if name not in ("estimator", "seed"))
ESTIMATORS: tuple[str, ...] = SPECS["estimator"].stops
MOST_VALUES, MOST_RUNS = 100, 5_000
COUNT = Spec(int, "Count", "", 1, 1_000_000)


@dataclass(frozen=True)
class Plan:
    """Every combination of the varied values, for each estimator and seed. Build one with `Plan.of`."""

    environment: str
    estimators: tuple[str, ...]
    vary: dict[str, tuple[Setting, ...]]
    seeds: tuple[int, ...]
    fixed: dict[str, Setting]
    """The parameters that were chosen and do not vary. The rest follow each estimator's preset."""

    @classmethod
    def of(
        cls,
        name: str,
        vary: Mapping[str, str | Iterable[Setting]],
        estimator: str = "auto",
        seeds: int = 3,
        max_runs: int = MOST_RUNS,
        **fixed: Any,
    ) -> "Plan":
        """Check a user's request. `estimator` may be "both", and a fixed `seed` is the first of the seeds."""
        world = environment(name)
        if estimator not in (*ESTIMATORS, "both"):
            raise NadaError(f"estimator must be one of {', '.join(ESTIMATORS)} or both, not {estimator!r}.")
        estimators = ESTIMATORS if estimator == "both" else (estimator,)
        if not isinstance(vary, Mapping) or not 1 <= len(vary) <= 2:
            raise NadaError("A sweep varies one or two parameters. Give each with its values, such as rho and 1,3,10.")
        axes = {parameter: _axis(parameter, values) for parameter, values in vary.items()}
        if twice := sorted(axes.keys() & fixed.keys()):
            raise NadaError(f"{twice[0]} is both varied and fixed. Leave one of the two out.")
        seeds, max_runs = COUNT.parse("seeds", seeds), COUNT.parse("max_runs", max_runs)
        cells = math.prod(map(len, axes.values())) * len(estimators)
        if cells * seeds > max_runs:
            raise NadaError(
                f"This sweep needs {cells * seeds:,} runs ({cells:,} settings × {seeds:,} seeds), and the limit is "
                f"{max_runs:,}. Use fewer values or fewer seeds."
            )
        base = parameters_for(world, estimator=estimators[-1], **fixed)
        for parameter in (*axes, *fixed):
            if not set(estimators) & set(users := SPECS[parameter].estimators):
                raise NadaError(f"The {estimator} estimator does not use {parameter}. Choose the {users[0]} estimator.")
        SPECS["seed"].parse("The last seed", base.seed + seeds - 1)
        chosen = {parameter: getattr(base, parameter) for parameter in fixed if parameter != "seed"}
        plan = cls(name, estimators, axes, tuple(range(base.seed, base.seed + seeds)), chosen)
        for cell in plan.cells():
            plan.trial(cell, base.seed)
        return plan

    def __len__(self) -> int:
        return math.prod(map(len, (self.estimators, self.seeds, *self.vary.values())))

    def cells(self) -> Iterator["Cell"]:
        return (Cell(each, values) for each in self.estimators for values in product(*self.vary.values()))

    def describe(self, cell: "Cell") -> str:
        pairs = zip(self.vary, cell.values, strict=True)
        return ", ".join(f"{SPECS[name].label} = {label(value)}" for name, value in pairs)

    def trial(self, cell: "Cell", seed: int) -> Trial:
        """One run. Cells that differ only in a parameter that their estimator ignores give equal trials."""
        values = self.fixed | dict(zip(self.vary, cell.values, strict=True))
        used = {name: value for name, value in values.items() if cell.estimator in SPECS[name].estimators}
        return Trial.of(self.environment, estimator=cell.estimator, seed=seed, **used)


@dataclass(frozen=True)
class Cell:
    """One estimator at one value of each varied parameter."""

    estimator: str
    values: tuple[Setting, ...]


def label(value: Setting) -> str:
    return value if isinstance(value, str) else f"{value:,.10g}"


def spaced(name: str, low: Any, high: Any, count: Any, by_ratio: bool = False) -> tuple[Setting, ...]:
    """`count` values of a parameter from `low` to `high`, by equal steps or equal ratios, rounded to read well."""
    spec = SPECS[name]
    if spec.kind not in (int, float):
        raise NadaError(f"{name} has no range. List its values: {','.join(map(str, spec.stops))}.")
    low, high = spec.parse(name, low), spec.parse(name, high)
    count = Spec(int, "Count", "", 2, MOST_VALUES).parse(f"The number of values of {name}", count)
    if low >= high:
        raise NadaError(
            f"The range of {name} must rise, but it goes from {low:g} to {high:g}. Put the lower end first."
        )
    if by_ratio and low <= 0:
        raise NadaError(f"Equal ratios need a range above 0, but {name} starts at {low:g}. Use equal steps.")
    exact = (np.geomspace if by_ratio else np.linspace)(low, high, count)
    figures = 2 if by_ratio else 3  # Of the gap between neighbours.
    digits = figures - 1 - np.floor(np.log10(np.maximum(np.diff(exact), 1e-12))).astype(int)
    inner = [round(exact[i], digits[i - 1]) + 0 for i in range(1, count - 1)]
    return tuple(dict.fromkeys([low, *(round(value) if spec.kind is int else float(value) for value in inner), high]))


def _axis(name: str, values: str | Iterable[Setting]) -> tuple[Setting, ...]:
    if name not in VARIABLE:
        raise NadaError(f"{name!r} cannot be varied. Choose from {', '.join(VARIABLE)}.")
    spec = SPECS[name]
    if isinstance(values, str):
        values = _read(name, values)
    if not isinstance(values, Sized) or not 1 <= len(values) <= MOST_VALUES:
        raise NadaError(f"Give {name} a list of 1 to {MOST_VALUES} values.")
    parsed = dict.fromkeys(spec.parse(name, value) for value in values)
    return tuple(parsed if spec.kind is str else sorted(parsed))


def _read(name: str, text: str) -> Sequence[Setting]:
    match text.split(":"):
        case [listed]:
            return listed.split(",")
        case [low, high, count]:
            return spaced(name, low, high, count)
        case [low, high, count, "log"]:
            return spaced(name, low, high, count, by_ratio=True)
    raise NadaError(f"Cannot read {text!r} as values of {name}. Write 1,3,10 or LOW:HIGH:COUNT or LOW:HIGH:COUNT:log.")
