"""The radius ε of a group and the threshold θ of an outcome, from the steps that the samples take."""

from dataclasses import dataclass

import numpy as np

from nada.parameters import Parameters
from nada.transitions import Array, Column, Transitions

FEW_VALUES = 20


def mean_threshold(steps: Array, rho: float) -> float:
    """Eqs 5.2 and 6.4: the mean step over ρ, so a larger ρ is finer."""
    return float(abs(steps).mean()) / rho if len(steps) else 0.0


def log_threshold(steps: Array, rho: float, kappa: float) -> float:
    """Eqs 6.5 to 6.9, with +κ for every channel, and without the steps of zero, which have no logarithm."""
    logs = np.log(abs(steps[steps != 0]) / rho)
    return float(np.exp(min(logs.mean() + kappa * logs.std(), 700))) if len(logs) else 0.0


@dataclass(frozen=True, eq=False)
class Thresholds:
    """`epsilon` runs along `Samples.before`, and the others along `Samples.after`. Discrete columns have ε = θ = 0."""

    epsilon: Array
    theta: Array
    discrete: Array
    unit: Array
    """The mean step, in which distances are given. 0 for a category, whose values are just equal or not."""
    spread: Array
    """The largest difference between two outcomes."""
    eventful: float
    """The share of steps in which the reward changes by more than its θ."""

    @classmethod
    def of(cls, data: Transitions, parameters: Parameters) -> "Thresholds":
        rho, kappa = parameters.rho, parameters.kappa
        # A grid of whole numbers has exact look-alikes however many values it takes.
        grid = bool((np.isnan(data.now) | (data.now == np.round(data.now))).all())
        columns = [*data.measurables, data.target, *data.action_columns]
        values = [*data.now.T, data.reward, *data.actions.T]
        outcomes = [*(data.after - data.now).T, data.reward]
        count = len(data.names)
        steps = [_known(step) for step in outcomes[:count] + [_steps(value, data.previous) for value in values[count:]]]
        discrete = np.array([_discrete(*pair, grid) for pair in zip(columns, values, strict=True)])
        unit = np.array([mean_threshold(step, 1) for step in steps])
        epsilon = np.where(discrete, 0, unit / rho)
        logarithmic = np.where(discrete, 0, [log_threshold(step, rho, kappa) for step in steps])
        theta = epsilon if parameters.thresholds == "mean" else logarithmic
        unit = np.where([column.labels is None for column in columns], unit, 0)
        spread = [np.ptp(known) if len(known) else 0 for known in map(_known, outcomes)]
        return cls(
            epsilon=np.delete(epsilon, count),
            theta=np.r_[theta[: count + 1], 0],
            discrete=np.r_[discrete[: count + 1], True],
            unit=np.r_[unit[: count + 1], 0],
            spread=np.r_[spread, 1],
            eventful=float((abs(steps[count]) > theta[count]).sum()) / max(len(steps[count]), 1),
        )


def _known(values: Array) -> Array:
    return values[np.isfinite(values)]


def _steps(values: Array, previous: Array) -> Array:
    """Changes from one sample to the next, never across a reset unless no two samples follow each other."""
    follows = previous >= 0
    return values[follows] - values[previous[follows]] if follows.any() else np.diff(values)


def _discrete(column: Column, values: Array, grid: bool) -> bool:
    known = _known(values)
    if column.labels is not None or (grid and (known == np.round(known)).all()):
        return True
    return len(np.unique(known)) <= min(FEW_VALUES, len(known) / 2)
