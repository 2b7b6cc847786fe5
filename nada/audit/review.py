"""The audit of one set, from its tests to its figures."""

from dataclasses import replace
from itertools import chain
from typing import Literal

import numpy as np

from nada.ambiguity.judgement import Judgement, rounded
from nada.audit import bounds, screens
from nada.audit.candidates import Candidates
from nada.audit.columns import ColumnTest
from nada.audit.history import HistoryTest
from nada.audit.outcomes import Outcomes
from nada.audit.past import past_of
from nada.audit.report import Audit, Dropped, Errors, Obstacle, Review
from nada.prediction.constants import HALF, MISFIT, NEGLIGIBLE, PERSISTENT, TOLERANCE
from nada.prediction.dependence import MARGIN, effective_blocks
from nada.prediction.residuals import squares
from nada.prediction.sample import Sample
from nada.transitions import Array, Members


def review(outcomes: Outcomes, candidates: Candidates, exact: Judgement | None, small: Sample) -> Review:
    """`exact` is what counts over the whole log say, where states recur. `small` is a sample for cheap questions."""
    test, data = ColumnTest(outcomes, candidates), outcomes.sample.data
    audit = _audit(test, exact)
    if not audit.missing:  # A column that may be a function of the set gets one better model, for its reason's sake.
        close = candidates.unexplained <= (HALF if test.coupled else MISFIT)
        test.refine(np.flatnonzero(test.searched & candidates.converging & close))
    obstacles, detectable = bounds.obstacles(test), bounds.detectable(test)
    unexplained = np.minimum(outcomes.unexplained, 1)
    targets = np.isin(outcomes.names, data.outcome_names(data.kept))
    unseen = float((detectable * unexplained).max()) if detectable.min() < 1 else 1.0
    # Heavy tails blunt the test for an unknown column. That is no reason to doubt columns whose own bounds are close.
    thin = unseen > TOLERANCE and bool(obstacles or audit.samples * TOLERANCE < (test.threshold + MARGIN) ** 2)
    # No test counts less than this, and a member that is all but predicted has no error left to measure an effect by.
    detectable = np.clip(np.sqrt(NEGLIGIBLE / (unexplained + 1e-30)), detectable, 1)
    detectable *= np.where(targets, unexplained > NEGLIGIBLE, np.minimum(unexplained / TOLERANCE, 1))
    blocks = effective_blocks(surprises := outcomes.surprises)
    eventful = HALF * squares(surprises) > outcomes.typical()[1] * outcomes.totals
    rare = targets & eventful & (unexplained > TOLERANCE) & (blocks < test.threshold**2) & (~candidates.fixed).any()
    return Review(
        audit=audit,
        dropped=_dropped(test, audit, obstacles, candidates.inputs(small), bounded=not (audit.missing or rare.any())),
        obstacles=obstacles,
        coupled=test.coupled,
        detectable=rounded(max(detectable.max(), NEGLIGIBLE)),
        events={outcomes.names[k]: max(round(blocks[k]), 1) for k in np.flatnonzero(rare)},
        wanted=round(max(audit.samples, 10) * unseen / TOLERANCE) if thin else None,
        by_action=not outcomes.members and bool((unexplained[outcomes.totals > 1e-20] < 1 - TOLERANCE).any()),
        unsearched=not outcomes.members and int((candidates.discrete & ~candidates.fixed).sum()) > audit.jointly,
        doubt=exact.doubt if exact else "",
    )


def _audit(test: ColumnTest, exact: Judgement | None) -> Audit:
    outcomes, candidates, sample = test.outcomes, test.candidates, test.outcomes.sample
    missing, history, with_history = test.missing(), None, None
    missing = (exact.extensions[:1] if exact else ()) or missing
    if not missing and sample.age.any():
        before, with_history = outcomes.unexplained, outcomes.residuals
        if past := past_of(outcomes, candidates.values[test.searched]):
            memory = HistoryTest(outcomes, past)
            history, with_history = memory.history(), memory.with_history
        # Training stalls on shocks long before the misfit has gone, so there a modest gain proves nothing.
        if history and history.cause == "state" and history.share < MISFIT and test.coupled:
            history = replace(history, cause="unclear")
        # That may have trained a better model, which can show a column that the first one hid.
        if (outcomes.unexplained < PERSISTENT * before).any() and (missing := test.missing()):
            history = with_history = None
    with_all = test.with_all()

    def error(residuals: Array, name: str) -> float:
        """A model that is given more may always ignore it."""
        own = np.equal(outcomes.names, name)
        return rounded(
            min(squares(residuals[own]).sum(), squares(outcomes.residuals[own]).sum()) / outcomes.totals[own].sum()
        )

    bits = int((~candidates.fixed).sum()) + len(outcomes.state) + len(sample.actions)
    return Audit(
        samples=int(outcomes.model.known.sum()),
        errors={
            name: Errors(
                error(outcomes.residuals, name),
                error(with_all, name),
                None if with_history is None else error(with_history, name),
            )
            for name in outcomes.names
        },
        missing=tuple(item.abridged() for item in missing),
        history=history,
        jointly=min(len(sample.data.names), bits if exact else screens.parity_order(bits, len(outcomes.names))),
    )


def _dropped(
    test: ColumnTest, audit: Audit, obstacles: dict[str, Obstacle], inputs: dict[int, Members], bounded: bool
) -> dict[str, Dropped]:
    """The reason for each column that is left out. One that the set lacks has none.

    Nothing is `bounded` if the tests stopped at one that refuted the set, or the target surprised too seldom for them.
    """
    candidates, data, upper, reasons = test.candidates, test.outcomes.sample.data, bounds.bounds(test), {}
    names = np.array(candidates.names)
    missing = {name for item in audit.missing for name in (item.name, *item.partners)}
    for name in dict.fromkeys(name for name in candidates.names if name not in missing):
        own, values = np.flatnonzero(names == name), data.now[:, data.names.index(name)]
        free = own[~candidates.fixed[own]]
        unexplained = rounded(min(squares(candidates.residuals[own]).sum() / candidates.totals[own].sum(), 1))
        if candidates.totals[own].sum() < 1e-20 and not np.fmax.reduce(values) > np.fmin.reduce(values):
            reasons[name] = Dropped("constant")
        elif not len(free):
            given = chain(*(candidates.given.get(j) or inputs.get(j) or test.outcomes.members for j in own.tolist()))
            reasons[name] = Dropped("redundant", data.members(given), unexplained)
        elif not bounded:
            reasons[name] = Dropped("unresolved", (), unexplained)
        else:
            reason: Literal["unresolved", "irrelevant"] = "unresolved" if name in obstacles else "irrelevant"
            reasons[name] = Dropped(reason, (), unexplained, rounded(upper[free].max()))
    return reasons
