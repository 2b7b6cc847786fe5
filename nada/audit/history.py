"""Whether the past explains what no present column does. H₀ is y ⫫ earlier steps | set, action.

Three things make the past useful where no variable is missing. Misfit is a function of the present, so it shrinks as
the model is trained. Sensor noise lets the past help only through the last forecast error of each member. A sensor at
its limit hides a value for as long as it stays there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from nada.ambiguity.judgement import rounded
from nada.audit.outcomes import Outcomes
from nada.audit.past import CLOCK, EPISODE, Past
from nada.audit.report import Cause, History
from nada.prediction.constants import HALF, MISFIT, PERSISTENT, TOLERANCE, TYPICAL
from nada.prediction.dependence import MARGIN, side_by_side, threshold, z_of_sum
from nada.prediction.models import Model, Table
from nada.prediction.residuals import Fit, limits, squares, standardised, winsorised
from nada.prediction.ridge import Ridge, regress
from nada.transitions import Array

STATE, RARE, NOISE = range(3)
"""Kinds of gain: in typical samples beyond sensor noise, in rare samples, and through sensor noise."""


@dataclass(frozen=True, eq=False)
class Gains:
    """How far the past lowers the loss of some responses, as (kind, response)."""

    sizes: Array
    """The geometric mean of the gain's share of the error and its share of the variance."""
    least: Array
    """The size that counts."""
    z: Array

    def passed(self, least_z: float) -> Array:
        return (self.sizes >= self.least) & (self.z >= least_z)

    def of(self, chosen: Array) -> "Gains":
        return Gains(self.sizes[:, chosen], self.least[:, chosen], self.z[:, chosen])


class HistoryTest:
    def __init__(self, outcomes: Outcomes, past: Past) -> None:
        self._outcomes, self._past, self._split = outcomes, past, outcomes.sample.split
        self._threshold = threshold(len(outcomes.names))
        self._rows = np.ones(len(outcomes.sample), bool)
        self._whole = self._ridge = Ridge([past.terms] * 2, self._split)
        self._update()
        # Each member's last forecast error. Sensor noise shows as one that is undone at the next step.
        errors = standardised(np.roll(self.with_history, 1, axis=1) * (outcomes.sample.age > 0))
        own = side_by_side(winsorised(outcomes.residuals, outcomes.known), errors)
        real = [outcomes.sample.data.names[j] for j in outcomes.state.owners[~outcomes.state.discrete]]
        self._noisy = np.isin(outcomes.names, real) & (own.correlation < 0) & (own.z >= self._threshold)
        readings = errors[self._noisy | ~np.isin(outcomes.names, outcomes.members)]  # The target is one more sensor.
        self._filter = Ridge([readings] * 2, self._split) if self._noisy.any() else None

    def _update(self) -> None:
        outcomes = self._outcomes
        self.with_history = _best(
            [self._whole.residuals(outcomes.residuals), *self._past.linear], np.inf, outcomes.known
        )
        """What is left of the responses when the past is added to their model."""
        self._squared_gains = outcomes.unexplained - squares(self.with_history) / outcomes.totals

    def history(self) -> History | None:
        """What the past explains and why, if that is more than the tolerance."""
        if not len(responses := np.flatnonzero(self._squared_gains >= HALF * TOLERANCE**2)):
            return None
        overall = self._gains(responses, self._outcomes.residuals[responses])
        disputed = np.logical_or.reduce(overall.passed(MARGIN))
        if not disputed.any():
            return None
        responses, overall, free = responses[disputed], overall.of(disputed), ~self._saturated()
        if free.all() or free.mean() < MISFIT:
            return self._search(responses)
        sizes = self._gains(responses, self._robust(self._outcomes.model, responses)[0]).sizes[STATE]
        self._rows, self._ridge = free, Ridge([self._past.terms * free] * 2, self._split)
        found = self._search(responses)
        return found or (self._told(responses[sizes.argmax()], "saturation") if sizes.max() >= MISFIT else None)

    def _search(self, responses: Array) -> History | None:
        """Train the model of the present for longer and longer, until the past's gain has gone or stays put."""
        outcomes = self._outcomes
        best = _closer(self._robust(outcomes.model, responses)[0], self._straight(responses))
        before = self._gains(responses, best)
        disputed = lasting = before.passed(MARGIN)
        unclear = None
        for steps in outcomes.efforts[1:]:
            if not (kept := np.logical_or.reduce(disputed)).any():
                break
            responses, best, before, disputed = responses[kept], best[kept], before.of(kept), disputed[:, kept]
            held_out, training = self._robust(outcomes.retrain(responses, steps, self._rows), responses)
            self._update()
            best = _closer(best, held_out)
            now = self._gains(responses, best)
            disputed &= now.passed(MARGIN)
            seen = self._gains(responses, training) if disputed.any() else now
            # Where the model fits its own samples and not the others, the log is thin, and nothing need be hidden.
            disputed &= seen.sizes >= np.minimum(now.least, TOLERANCE)
            sizes = now.sizes if steps == outcomes.efforts[-1] else np.minimum(now.sizes, seen.sizes)
            lasting, before = disputed & (sizes >= PERSISTENT * before.sizes), now
            if (large := now.passed(MARGIN)[STATE] & (now.sizes[STATE] >= MISFIT) & ~disputed[STATE]).any():
                unclear = responses[large][0]
            if lasting[:NOISE].any() or (lasting.any() and not disputed[:NOISE].any()):
                break
        sizes = before.sizes * (lasting & before.passed(self._threshold))
        if sizes[:NOISE].any():
            return self._told(responses[sizes[:NOISE].max(axis=0).argmax()], "state")
        large = lasting[RARE] | (before.passed(MARGIN)[STATE] & (before.sizes[STATE] >= MISFIT))
        if large.any() or unclear is not None:
            return self._told(responses[large][0] if unclear is None else unclear, "unclear")
        noise = self._told(responses[sizes[NOISE].argmax()], "noise") if sizes.any() else None
        return noise if noise and noise.share >= TOLERANCE else None

    def _robust(self, model: Model, responses: Array) -> tuple[Array, Array]:
        """Held-out and training residuals by Huber's iteration. Least squares spreads an impact over other samples."""
        values = np.where(self._rows, self._outcomes.values[responses], np.float32(np.nan))
        outlying = _outlying(partial(model.fit, held_out=False), values, 0 if isinstance(model, Table) else 3)
        held_out, training = (model.fit(values - outlying, held_out).residuals + outlying for held_out in (True, False))
        return held_out, training

    def _straight(self, responses: Array) -> Array:
        """The same for a linear fit. Between a ball's bounces it is exact, where a model of the bounces is not."""
        model, values = self._outcomes.model, np.where(self._rows, self._outcomes.values[responses], np.float32(np.nan))
        outlying = _outlying(model.linear, values, 0 if isinstance(model, Table) else 8)
        return model.linear(values - outlying).residuals + outlying

    def _gains(self, responses: Array, residuals: Array) -> Gains:
        outcomes, past = self._outcomes, self._past
        known = outcomes.known[responses] & self._rows
        residuals = residuals * known
        # A table has no misfit. A regression has it at jumps and in corners, so there the loss is capped.
        limit = np.inf if isinstance(outcomes.model, Table) else limits(residuals, known)
        rivals = [*_both(self._ridge, residuals, limit), *(linear[responses] for linear in past.linear)]
        denoised = _best(_both(self._filter, residuals, limit), limit, known) if self._filter else residuals
        present, filtered = _loss(residuals, limit), _loss(denoised, limit)
        screened = regress(denoised, past.terms[past.screened], self._split) * known
        stages = [
            (filtered, _loss(_best(rivals, limit, known), limit)),
            (denoised**2, screened**2),
            (present, filtered),
        ]
        totals = outcomes.totals[responses] * known.sum(axis=1) / np.maximum(outcomes.known[responses].sum(axis=1), 1)
        errors = np.array([before.sum(axis=1) for before, _ in stages], float) / (totals + 1e-30) + 1e-30
        gains = [before - after for before, after in stages]
        sizes = np.array([gain.sum(axis=1) for gain in gains]) / (totals + 1e-30)
        # What is gained in typical samples must not be lost in the others.
        sizes[STATE] = np.minimum(sizes[STATE], self._squared_gains[responses] / HALF)
        sizes /= np.sqrt(errors)
        sizes[NOISE] *= self._noisy[responses]
        least = np.repeat([[TOLERANCE], [MISFIT], [TOLERANCE]], len(responses), axis=1)
        # An error with light tails is noise and not misfit, so a fair share of it counts even if it is small.
        light = errors[NOISE] >= TYPICAL * errors[RARE]
        fair = np.where(errors[STATE] >= TOLERANCE, TOLERANCE, MISFIT / HALF)
        least[STATE, light] = np.minimum(fair * np.sqrt(errors[STATE]), TOLERANCE)[light]
        return Gains(sizes, least, np.array([z_of_sum(gain) for gain in gains]))

    def _saturated(self) -> Array:
        """The samples in which a real-valued member sits at a limit that it often reaches."""
        values = self._outcomes.state.values[~self._outcomes.state.discrete]
        ends = (extreme.reduce(values, axis=1, keepdims=True) for extreme in (np.fmin, np.fmax))
        pinned = np.concatenate([values == end for end in ends])
        return pinned[pinned.mean(axis=1) >= TOLERANCE].any(axis=0)

    def _told(self, response: int, cause: Cause) -> History:
        """With the shortest reach that gives most of the gain."""
        outcomes, past = self._outcomes, self._past
        residuals, known, reaches = outcomes.residuals[[response]], outcomes.known[response], np.unique(past.reach)
        left = [regress(residuals, past.terms[past.reach <= reach], self._split)[0] * known for reach in reaches]
        shares = 1 - squares(np.array([*left, self.with_history[response]])) / squares(residuals)
        reach = int(reaches[np.argmax(shares[:-1] >= TYPICAL * shares[:-1].max())])
        cause = "clock" if cause == "state" and reach == CLOCK else cause
        lag = None if reach in (CLOCK, EPISODE) else reach
        return History(cause, outcomes.names[response], rounded(max(shares[-1], 0)), lag)


def _outlying(fit: Callable[[Array], Fit], values: Array, rounds: int) -> Array:
    """The part of each value that lies beyond the limit of its residual."""
    outlying = np.zeros_like(values)
    for _ in range(rounds):
        found = fit(values - outlying)
        left = found.residuals + outlying
        outlying = left - winsorised(left, found.known)
    return outlying


def _closer(first: Array, second: Array) -> Array:
    """For each response, the residuals with the smaller absolute error."""
    return np.where((abs(second).sum(axis=1) < abs(first).sum(axis=1))[:, None], second, first)


def _both(ridge: Ridge, residuals: Array, limit: Array | float) -> list[Array]:
    """What is left by a fit to the residuals, and by a fit to them with their outliers cut off."""
    clipped = np.clip(residuals, -limit, limit)
    plain, robust = np.split(ridge.residuals(np.concatenate([residuals, clipped])), 2)
    return [plain, robust + (residuals - clipped)]


def _best(rivals: list[Array], limit: Array | float, known: Array | bool = True) -> Array:
    """For each response, the residuals with the least loss."""
    losses = [_loss(left * known, limit).sum(axis=1) for left in rivals]
    return np.array([rivals[best][k] for k, best in enumerate(np.argmin(losses, axis=0))]) * known


def _loss(residuals: Array, limit: Array | float) -> Array:
    return np.minimum(residuals * residuals, limit * limit)
