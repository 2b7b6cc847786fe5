"""What follows a proposal: the audit has the last word, and the search goes on from what it finds."""

from collections import Counter
from dataclasses import replace
from functools import partial
from math import inf

from nada.ambiguity.judgement import Extension
from nada.audit.auditor import DEPTHS, Auditor
from nada.audit.report import Obstacle
from nada.prediction.constants import MISFIT
from nada.prediction.dependence import threshold
from nada.search.climb import Climb, reachable
from nada.search.steps import Ending, Search, Walk
from nada.search.trail import Trail, without
from nada.transitions import Members
from nada.words import series

LARGE = 24
"""In more dimensions than this, neighbourhoods miss too much to prune a set, and that is left to the audit."""
TIES: tuple[Obstacle, ...] = ("collinear", "shocks")
"""The obstacles that tie a column to the set itself, and that more of the same log would hardly lift."""


def upheld(trail: Trail, auditor: Auditor, proposal: Search) -> Search:
    """The estimator's own choice, with one more step if the audit refutes it. That step is shown and not taken."""
    ending = yield from proposal
    best = ending.solutions[0]
    if (audit := auditor.review(best).audit).missing:
        yield from trail.move(
            "audit", best, trail.plus(best, *_names(audit.missing)), adopted=False, note=audit.refutation
        )
        return replace(ending, smallest=False)
    return replace(ending, solutions=(best, *filter(partial(holds, auditor, best), ending.solutions[1:])))


def repaired(trail: Trail, auditor: Auditor) -> Search:
    """Propose a set, add what the audit misses and remove what it does not, until it has nothing to change."""
    repair, climb = _Repair(trail, auditor), Climb(trail)
    ending = yield from climb.propose(inf if trail.estimator.exact else LARGE)
    best = yield from repair.grow(ending.solutions[0])
    while True:
        smaller = yield from repair.shrink((yield from repair.refine(best)))
        plainer = yield from climb.simplify(smaller, partial(repair.may_swap, smaller))
        smaller = (yield from repair.shrink(plainer)) if plainer else smaller
        repair.removed.update(without(best, *smaller))
        if (best := (yield from repair.grow(smaller))) == smaller:
            break
    solutions = yield from climb.alternatives(best, partial(holds, auditor, best))
    smallest = ending.smallest and len(best) <= len(ending.solutions[0])
    obstacles = {name: why for name, why in repair.obstacles.items() if name in best and name not in repair.needs}
    return Ending(solutions, smallest, needs=repair.needs, obstacles=obstacles)


def holds(auditor: Auditor, best: Members, other: Members, jumps: bool = False) -> bool:
    """Whether another set does as well as an audited one."""
    if auditor.counts:
        return auditor.counts.judge(other).stable
    return auditor.fixes(other, without(best, *other), jumps)


class _Repair:
    """A member that keeps coming back after its removal stays, so the repair cannot cycle."""

    def __init__(self, trail: Trail, auditor: Auditor) -> None:
        self._trail, self._auditor, self._data = trail, auditor, trail.data
        self.needs: dict[str, Extension] = {}
        self.obstacles: dict[str, Obstacle] = {}
        self.removed: Counter[str] = Counter()
        self._asked: dict[str, Extension] = {}

    def grow(self, best: Members) -> Walk[Members]:
        while True:
            review = self._auditor.review(best, features=False)
            if not (review.audit.missing or set(TIES) & set(review.obstacles.values())):
                review = self._auditor.review(best)
            history = review.audit.history
            if missing := review.audit.missing:
                self._asked |= {item.name: item for item in missing}
                added, note = _names(missing), review.audit.refutation
            elif (firm := {name: why for name, why in review.obstacles.items() if why != "weak"}) and not (
                review.wanted or review.events or (history and history.hidden)
            ):
                # Of those that the action gives away, the first may fix the others.
                names = self._data.members(firm)
                added = names[:1] if "action" in firm.values() else names
                self.obstacles |= {name: firm[name] for name in added}
                note = f"The audit cannot rule out {series(added)}, and the burden of proof is on dropping."
            else:
                return best
            larger = self._trail.plus(best, *added)
            yield from self._trail.move("audit", best, larger, adopted=True, note=note)
            best = yield from Climb(self._trail).ascend(larger, barred=self.removed)

    def refine(self, best: Members) -> Walk[Members]:
        """Trade a member for a column that it is a function of. That can lose nothing, where the member might."""
        for name, other in list(self._auditor.sources(best)):
            members = self._trail.plus(without(best, name), other)
            if (
                name in self._trail.removable(best)
                and self.removed.keys().isdisjoint((name, other))
                and self._trail.look(members).stable
            ):
                note = f"{series([name])} is a function of {series([other])}, which may hold more."
                yield from self._trail.move("audit", best, members, adopted=True, note=note)
                best = members
                self.removed[name] += 1
        return best

    def shrink(self, best: Members) -> Walk[Members]:
        """Keep the members that the target needs, directly or through others."""
        # A tie to the set is tested again, since the set has changed since it was found.
        self.obstacles = {
            name: why for name, why in self.obstacles.items() if why not in TIES or self.removed[name] > 1
        }
        staying = [name for name in best if name in self.obstacles or self._insisted(best, name)]
        needs = {name: self._plain_need(best, name) for name in without(best, *self._data.kept)}
        for name in without(self._auditor.review(best, features=False).coupled, *self._data.kept):
            if needs[name] or self._auditor.varies(without(best, name), name):
                needs[name] = needs[name] or self._auditor.need(without(best, name), name, "quick").effect
                self.obstacles.setdefault(name, "shocks")
                staying.append(name)
        roots = self._data.outcome_names(self._data.members([*self._data.kept, *staying]))
        tests = dict.fromkeys(without(best, *roots), 0)
        while idle := without(best, *reachable(roots, needs)):
            if waiting := [name for name in reversed(idle) if tests[name] < len(DEPTHS)]:
                # Quick tests go first. Then the member that most others hang on, or else the latest column.
                name = max(waiting, key=lambda name: (-tests[name], len(reachable((name,), needs))))
                found, obstacle = self._auditor.need(without(best, name), name, DEPTHS[tests[name]])
                needs[name] = _merged(needs[name], found)
                tests[name] += 1
                if obstacle and obstacle in TIES:
                    self.obstacles[name], roots = obstacle, (*roots, name)
                idle = (name,) if tests[name] == 2 and not needs[name] and name not in roots else ()
            elif missed := self._missed(best, idle):
                needs[missed.name] = _merged(needs[missed.name], missed)
                continue
            if idle:
                note = f"On held-out samples, nothing else needs {series(idle)}."
                yield from self._trail.move("audit", best, without(best, *idle), adopted=True, note=note)
                best = without(best, *idle)
                needs = {name: need for name, need in needs.items() if name in best}
                tests = {name: min(count, 1) for name, count in tests.items()}  # What went may have hidden a need.
        outcomes = self._data.outcome_names(best)
        shown = {name: need for name in needs if (need := needs[name] or self._asked.get(name))}
        self.needs = {
            name: replace(need, resolves=left)
            for name, need in shown.items()
            if (left := {outcome: share for outcome, share in need.resolves.items() if outcome in outcomes})
        }
        return best

    def _missed(self, best: Members, idle: Members) -> Extension | None:
        """One of these members that the audit would ask back at once, if they all went."""
        missing = self._auditor.review(without(best, *idle), features=False).audit.missing
        return next((item for item in missing[:1] if item.name in idle and not item.partners), None)

    def _insisted(self, best: Members, name: str) -> bool:
        """Whether a member has come back too often to be tested again. A function of the others gets one more test."""
        count = self.removed[name]
        return count > 2 or (count == 2 and not self._auditor.fixes(without(best, name), (name,)))

    def _plain_need(self, best: Members, name: str) -> Extension | None:
        """The estimator's case for a member, as far as it is too strong to be misfit."""
        rest = without(best, name)
        claim = self._trail.look(rest, best).extension(name)
        if not claim or self._trail.estimator.exact:
            return claim
        strong = {outcome: share for outcome, share in claim.resolves.items() if share >= MISFIT}
        sure = strong and claim.evidence >= 2 * threshold(1) and self._auditor.varies(rest, name)
        return replace(claim, resolves=strong) if sure else None

    def may_swap(self, best: Members, other: Members) -> bool:
        """A set of the same size that fixes the best one does as well, unless the estimator objects strongly."""
        shares = [share for item in self._trail.judged[other].extensions for share in item.resolves.values()]
        likely = not shares or (len(other) == len(best) and max(shares) < MISFIT)
        fresh = self.removed.keys().isdisjoint(set(best) ^ set(other))
        return likely and fresh and holds(self._auditor, best, other, jumps=True)


def _merged(known: Extension | None, found: Extension | None) -> Extension | None:
    return replace(found, resolves=known.resolves | found.resolves) if found and known else found or known


def _names(missing: tuple[Extension, ...]) -> Members:
    return tuple(name for item in missing for name in (item.name, *item.partners))
