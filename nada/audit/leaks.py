"""Columns that were computed after their row's action, and so hold a little of the future.

Where actions are drawn at random, a column that was known beforehand is independent of the action. One that is not was
either read by the policy or written after it. A policy that reads a column also goes with what the row before foretold
of it. So a column that has a memory, beside actions that the row before cannot foretell, was written after.
"""

import numpy as np

from nada.audit import screens
from nada.prediction.constants import HALF, MISFIT
from nada.prediction.dependence import MARGIN, every_pair, side_by_side, threshold
from nada.prediction.models import Regression
from nada.prediction.residuals import normalised, standardised, winsorised
from nada.prediction.sample import Sample
from nada.transitions import Array, Members

SCREENED, MOST_VARIABLES = 3_000, 400


def after_action(sample: Sample, seed: int) -> Members:
    actions = sample.actions.values
    # A real-valued action that is held for a while is drawn afresh only when it changes.
    fresh = (actions != np.roll(actions, 1, axis=1)).any(axis=0) | sample.actions.discrete.all()
    rows = np.flatnonzero((sample.age > 0) & sample.usable & fresh)
    if not len(actions) or len(rows) * MISFIT * HALF**2 < threshold(1) ** 2:
        return ()
    some = rows[:: len(rows) // SCREENED + 1]
    drawn, before = _steps(sample, some)
    if _foretold(drawn, before):
        return ()
    # Of a very wide log, only the variables that go most with the action are modelled.
    values = normalised(sample.now.values.take(some, axis=1))
    modelled = np.sort(np.argsort(-abs(values @ drawn.T).max(axis=1))[:MOST_VARIABLES])
    inputs = np.r_[modelled, len(values) : len(before)]
    before = before[inputs]
    news = _regression(sample, some, before, seed).linear(values[modelled])
    remembering = np.flatnonzero(news.unexplained < 1 - HALF**2)
    surprises = normalised(winsorised(news.residuals[remembering], news.known[remembering]))
    factors = np.concatenate([np.ones((1, before.shape[1]), np.float32), before])
    leaks = []
    for lead in screens.products(surprises, drawn, factors):
        tested = side_by_side((surprises[lead.response] * lead.factor)[None], lead.term[None])
        if tested.z[0] >= threshold(lead.rivals) and tested.share[0] >= MISFIT:
            leaks.append(sample.data.names[sample.now.owners[modelled[remembering[lead.response]]]])
    if not leaks:
        return ()
    # Setting a true state aside would be the worst of faults, so any sign of a policy, on all samples, ends the matter.
    drawn, before = _steps(sample, rows)
    model = _regression(sample, rows, before[inputs], seed)
    forecasts = drawn - model.trained(drawn, model.efforts[:3][-1]).fit(drawn).residuals
    agreement = side_by_side(drawn, standardised(forecasts))
    if _foretold(drawn, before) or ((agreement.correlation > 0) & (agreement.z >= 2 * MARGIN)).any():
        return ()
    return sample.data.members(leaks)


def _steps(sample: Sample, rows: Array) -> tuple[Array, Array]:
    """The action and its size, and the row before."""
    actions = normalised(sample.actions.values.take(rows, axis=1))
    drawn = np.concatenate([actions, normalised(abs(actions[~sample.actions.discrete]))])
    before = normalised(np.concatenate([part.values.take(rows - 1, axis=1) for part in (sample.now, sample.actions)]))
    return drawn, before


def _regression(sample: Sample, rows: Array, before: Array, seed: int) -> Regression:
    return Regression(before, np.ones(len(rows), bool), int(np.searchsorted(rows, sample.split)), seed)


def _foretold(drawn: Array, before: Array) -> bool:
    return bool((every_pair(drawn, before).z >= threshold(len(drawn) * len(before))).any())
