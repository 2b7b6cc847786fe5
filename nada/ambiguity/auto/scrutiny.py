"""Deciding which gains are real, from the plain ones to those that take a closer look. Each adds to the findings."""

from itertools import islice

import numpy as np

from nada.ambiguity.auto.association import MOSTLY, PLAINEST, Leftover
from nada.ambiguity.auto.findings import Findings
from nada.ambiguity.auto.hidden import Hidden
from nada.ambiguity.auto.look import CLOSE, LEAST_RESOLVED, SHARED_MISFIT, Look
from nada.ambiguity.auto.scaling import table
from nada.ambiguity.auto.significance import FALSE_SUSPICIONS, SUSPECT_SHARE, threshold
from nada.transitions import Array, Members

DECISIVE_RESOLVED, DECISIVE_SHARE, DECISIVE_EVIDENCE, DECISIVE_LOOSENESS = 0.02, 0.08, 1.5, 0.6
SUSPECTS = 5
FAINT_RESOLVED, FAINT_SHARE, MOST = 0.004, 0.1, 0.5
MOVES_MEMBER, MOVES_TARGET = 0.02, 0.3
MASKED = 0.9
FEW_SURPRISES, UNEXPLAINED = 100, 0.7
NOISY = 0.03
"""Below this ambiguity nothing is left for a closer look to explain."""


def nothing_found(looks: list[Look]) -> Findings:
    """Findings that hold only each outcome's ambiguity: that of its worst response."""
    worst: dict[str, float] = {}
    for look in looks:
        for name, value in zip(look.outcomes, look.residuals.ambiguity.tolist(), strict=True):
            worst[name] = max(worst.get(name, 0.0), round(value, 6))
    return Findings(looks[0].pool.data.names, worst)


def decisive(looks: list[Look]) -> Findings:
    """Every gain, with the significant ones counted as useful if any of them is beyond doubt."""
    found = nothing_found(looks)
    sure = any(
        (
            (look.tests[0] >= DECISIVE_RESOLVED)
            & (look.share(look.tests[0]) >= DECISIVE_SHARE)
            & (look.tests[1] >= DECISIVE_EVIDENCE * look.threshold)
            & (look.looseness >= DECISIVE_LOOSENESS)
        ).any()
        for look in looks
    )
    for look in looks:
        resolved, evidence = look.tests
        shares = look.share((resolved * (evidence >= 3)).max(axis=0))
        useful, strength = np.logical_or.reduce(look.passed) & sure, evidence.max(axis=0)
        for response, k in zip(*np.nonzero(shares), strict=True):
            at = response, k
            found.add(look.others[k], look.outcomes[response], shares[at], strength[at], useful[at])
    return found


def confirm(look: Look, found: Findings, state: Members = (), among: Array | bool = True) -> None:
    """Count the modest gains that are neither a function of the set nor an echo of time."""
    resolved, evidence = look.tests
    promise = (resolved * look.passed).max(axis=0) * among
    suspects = [k for k in np.argsort(-promise.sum(axis=0), kind="stable") if promise[:, k].any()]
    for k in islice((k for k in suspects if look.others[k] in state or look.lasts(k)), SUSPECTS):
        column = look.pool.columns[look.pool.data.names.index(look.others[k])].values
        helped = look.beats_placebos(column, look.passed[..., k], evidence[..., k], look.threshold)
        if not helped.any():
            continue
        # Its near equals, such as its copies, count with it.
        equals = (promise[helped].sum(axis=0) >= promise[helped, k].sum() / 2) & (look.looseness >= MOSTLY)
        for j in {k, *np.flatnonzero(equals)}:
            for response in np.flatnonzero(helped & (promise[:, j] > 0)):
                share, strength = look.share(promise)[response, j], evidence[:, response, j].max()
                found.add(look.others[j], look.outcomes[response], share, strength, useful=True)
        return


def magnify(look: Look, found: Findings) -> None:
    """Count a measurable that the set all but fixes, if the little that is new in it resolves much.

    It may be a mere curve of the set, of which the regression's misfit is left. That is likely where it explains
    only the reward, since logs often hold the terms of a cost, and where it resolves little.
    """
    if look.residuals.ambiguity.max() < FAINT_RESOLVED:
        return
    close, resolved, evidence = look.faint()
    shares, sure = look.share(resolved), evidence >= DECISIVE_EVIDENCE * look.threshold
    for response, i in zip(*np.nonzero(sure & (resolved >= FAINT_RESOLVED) & (shares >= FAINT_SHARE)), strict=True):
        name, outcome = look.others[close[i]], look.outcomes[response]
        enough = resolved[response, i] >= (MOVES_MEMBER if outcome in look.members else MOVES_TARGET)
        if enough or ((resolved[response, i] >= MOVES_MEMBER or outcome in look.members) and look.lasts(close[i])):
            found.add(name, outcome, shares[response, i], evidence[response, i], useful=True)


def single_out(look: Look, found: Findings) -> None:
    """Count a measurable that sets how much a rare payment is, which the many samples without one would drown."""
    if events := look.events():
        confirm(events, found)


def combine(look: Look, found: Findings) -> None:
    """Count the measurables behind a product or a ragged shape that helps."""
    hidden = Hidden(look)
    least = threshold(len(look.outcomes) * (len(look.pool.data.names) + 1) ** 3)
    for response in np.flatnonzero(look.residuals.ambiguity >= NOISY).tolist():
        if not (products := hidden.proposals(response)):
            continue
        values = look.cells.gather(table([product for _, product in products], len(look.pool)))
        resolved, evidence = look.residuals.explain(values, Leftover.of(look.cells, values))
        ties = np.array([max(look.ties[look.others.index(name)] for name in names) for names, _ in products])
        large = resolved >= 5 * LEAST_RESOLVED + SHARED_MISFIT * ties
        passed = PLAINEST[:, None, None] & (evidence >= least) & large
        promise = (resolved * passed).max(axis=0)
        k = int(promise[response].argmax())
        names, product = products[k]
        if promise[response, k] and look.beats_placebos(product, passed[..., k], evidence[..., k], least)[response]:
            share, strength = look.share(promise)[response, k], evidence[:, response, k].max()
            for name in names:
                found.add(name, look.outcomes[response], share, strength, useful=True)
                found.partners[name] = tuple(other for other in names if other != name)
            return


def unmask(look: Look, found: Findings) -> None:
    """Count a measurable that only the action gives away. A policy that reads it and never explores does that."""
    hidden = (look.ties > MASKED) & ~look.derived
    if not hidden.any() or not look.pool.controls:
        return
    blind = look.blind()
    resolved, evidence = blind.tests
    masked = hidden & (1 - blind.ties > 10 * (1 - look.ties)) & (blind.looseness >= MOSTLY)
    shares = blind.share(resolved * blind.passed).max(axis=0) * masked
    for response, k in zip(*np.nonzero(shares >= MOST), strict=True):
        strength = evidence[:, response, k].max()
        if blind.persists(k):
            found.add(look.others[k], look.outcomes[response], shares[response, k], strength, useful=True)


def suspect(look: Look, found: Findings) -> None:
    """Note a measurable that may resolve much, on evidence too weak to count it."""
    resolved, evidence = look.tests
    least = threshold(evidence.size, FALSE_SUSPICIONS)
    likely = (evidence >= least) & (look.share(resolved) >= SUSPECT_SHARE) & (resolved >= look.least)
    for k in np.flatnonzero(likely.any(axis=(0, 1)) & (look.ties < CLOSE))[:SUSPECTS]:
        column = look.pool.columns[look.pool.data.names.index(look.others[k])].values
        if look.lasts(k) and look.beats_placebos(column, likely[..., k], evidence[..., k], least).any():
            found.suspects.add(look.others[k])


def few_surprises(looks: list[Look]) -> str:
    """Why a set is in doubt, if it explains next to nothing of an outcome that only a few samples make ambiguous."""
    for look in looks:
        left = look.residuals
        for k in np.flatnonzero((left.ambiguity >= NOISY) & (left.variance > UNEXPLAINED)).tolist():
            if (count := left.surprises(k)) < FEW_SURPRISES:
                return f"{look.outcomes[k]} surprises only about {count} times, too few to find why."
    return ""
