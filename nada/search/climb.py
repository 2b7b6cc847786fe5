"""The default search: up the lattice along the best paths, then down and sideways to the plainest smallest set."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import combinations
from math import comb, inf
from typing import TypeAlias

import numpy as np

from nada.ambiguity.judgement import Extension
from nada.prediction.constants import CONDITIONED, HALF, MISFIT
from nada.search.listing import sets_of_size
from nada.search.steps import Ending, Search, Walk
from nada.search.trail import Trail, without
from nada.transitions import Members

Holds: TypeAlias = Callable[[Members], bool]
"""Whether a set does as well as the best one so far."""

ALTERNATIVES, MERGERS, SPARE = 4, 2, 2
"""How many of each are tried, and how many members too many a plainer set may hold before it is pruned."""
BRANCHED = 6
"""The second path ends at this size, beyond which it would only double the time."""


class Climb:
    """Algorithm 9 of Papis (2015), with extensions judged on a fixed outcome."""

    def __init__(self, trail: Trail) -> None:
        self.trail, self.data, self.judged = trail, trail.data, trail.judged

    def propose(self, largest: float = inf) -> Search:
        """A set that is larger than `largest` is proposed as the climb found it."""
        yield from self.trail.move("start", None, self.data.kept)
        if len(best := (yield from self.ascend(self.data.kept))) > largest:
            return Ending((best,), smallest=False)
        best = yield from self._settle(best)
        smallest = yield from self._scan_below(best)
        if smallest is not None and smallest != best:
            best = yield from self._settle(smallest)
        return Ending((best,), smallest=smallest is not None)

    def ascend(self, start: Members, barred: Collection[str] = ()) -> Walk[Members]:
        """Extend each path in turn, one size at a time, until a set has no useful extension.

        The first path prefers plain measurables, and the second takes whatever resolves most.
        """
        level = [start]
        while any(item.name not in barred for item in self.judged[level[0]].extensions):
            reached: list[Members] = []
            for path, parent in enumerate((level[0], level[-1])[: 1 + (len(level[0]) < BRANCHED)]):
                gains = self.judged[parent].gains
                extensions = [item for item in self.judged[parent].extensions if item.name not in barred]
                ranked = sorted(extensions, key=lambda item: -gains.get(item.name, 0)) if path else extensions
                options = (self.trail.plus(parent, item.name) for item in ranked[: 2 if parent == level[0] else 1])
                if (members := next((option for option in options if option not in reached), None)) is None:
                    continue
                if (yield from self.trail.move("extension", parent, members, path)):
                    return members
                reached.append(members)
            level = reached
        return level[0]

    def simplify(self, best: Members, holds: Holds) -> Walk[Members | None]:
        """A plainer or smaller set that `holds`, if one move leads to it."""
        for options in (self._smoother, self._plainer, self._merged):
            for members in options(best):
                self.trail.look(members, best)
                adopted = holds(members)
                yield from self.trail.move("swap", best, members, adopted=adopted)
                if adopted:
                    return members
        return None

    def alternatives(self, best: Members, holds: Holds) -> Walk[tuple[Members, ...]]:
        """The best set, and the others of its size that were met or are one swap away, if the audit `holds` them."""
        for members in self._swaps(best):
            if not self.trail.estimator.refutes(members):
                yield from self.trail.visit("swap", best, members, adopted=False)
        equal = [members for members, seen in self.judged.items() if seen.sufficient and len(members) == len(best)]
        return best, *sorted(
            (members for members in equal if members != best and holds(members)), key=self.data.indices
        )

    def _scan_below(self, best: Members) -> Walk[Members | None]:
        """The first stable set no larger than `best`, by size, or None if there are too many to try."""
        if not self._scannable(best):
            return None
        for size in range(len(self.data.kept) + 1, len(best)):
            for members in sets_of_size(self.data, size, self.data.names):
                if not self.trail.estimator.refutes(members) and (
                    yield from self.trail.move("trial", None, members, 0)
                ):
                    return members
        return best

    def _scannable(self, best: Members) -> bool:
        kept = len(self.data.kept)
        smaller = sum(comb(len(self.data.names) - kept, size) for size in range(1, len(best) - kept))
        return smaller <= self.trail.estimator.scan_limit

    def _settle(self, best: Members) -> Walk[Members]:
        """Move to a smaller or plainer stable set for as long as there is one."""
        seen = {best}
        while True:
            for move in (self._reduce, self._cut, partial(self.simplify, holds=self.trail.stable)):
                better = yield from move(best)
                if better is not None and better not in seen:
                    seen.add(best := better)
                    break
            else:
                return best

    def _reduce(self, best: Members) -> Walk[Members]:
        for name in self.trail.removable(best):
            if (yield from self.trail.move("reduction", best, without(best, name))):
                best = without(best, name)
        return best

    def _cut(self, best: Members) -> Walk[Members | None]:
        """Drop members that only each other need, which no single removal can."""
        needs = {name: self.trail.need(best, name) for name in self.trail.removable(best)}
        wanted = reachable(self.data.outcome_names(self.data.kept), needs) | {name for name in needs if not needs[name]}
        core = tuple(name for name in best if name in wanted)
        if core == best:
            return None
        yield from self.trail.move("reduction", best, core)
        regrown = yield from self.ascend(core)
        return regrown if len(regrown) < len(best) else None

    def _swaps(self, best: Members) -> list[Members]:
        """A few sets in which a column that the best set fixes stands in for one member, earliest column first."""
        options = sorted(
            (self.data.names.index(other), self.trail.plus(without(best, name), other))
            for name in self.trail.removable(best)
            for other in self._fixed_by(best, name)
            if other in self._stand_ins(best, name)
        )
        return [members for _, members in options[:ALTERNATIVES]]

    def _smoother(self, best: Members) -> Iterator[Members]:
        """Sets that hold the same information in a form that is much easier to predict."""
        for members in () if self.trail.estimator.exact else self._swaps(best):
            if self._harder(best, members) and self._fixes(members, best):
                yield members

    def _harder(self, members: Members, other: Members) -> bool:
        """Whether a set leaves far more variance than another, of every outcome that they share."""
        own, others = (self.trail.look(names).outcomes for names in (members, other))
        pairs = [(own[name], others[name]) for name in own.keys() & others.keys()]
        return all(a > MISFIT and a * (1 - b) > CONDITIONED * b * (1 - a) for a, b in pairs)  # a is v / (v + c).

    def _plainer(self, best: Members) -> Iterator[Members]:
        """The plainest columns that the set fixes and that fix it, if they are no more."""
        pool = sorted({*self.trail.look(best).determined, *self.trail.removable(best)}, key=self._plainness)
        if all(name in best for name in pool[: len(best) - len(self.data.kept)]):
            return
        members = self.data.kept
        for name in pool:
            if len(members) > len(best) + SPARE or self._fixes(members, best):
                break
            if not self._fixes(members, (name,)):
                members = self.trail.plus(members, name)
        for name in self.trail.removable(members) if len(members) > len(best) else ():
            members = without(members, name) if self._fixes(without(members, name), best) else members
        if (
            members != best
            and len(members) <= len(best)
            and self._fixes(members, best)
            and not self._harder(members, best)
        ):
            yield members

    def _merged(self, best: Members) -> Iterator[Members]:
        """One column in place of two members that it can stand in for. A scan of smaller sets makes this needless."""
        stand_ins = {name: self._stand_ins(best, name) for name in self.trail.removable(best)}
        options = sorted(
            (stand_ins[first].index(other) + stand_ins[second].index(other), first, second, other)
            for first, second in combinations(stand_ins, 2)
            for other in stand_ins[first]
            if other in stand_ins[second]
        )
        for _, first, second, other in () if self._scannable(best) else options[:MERGERS]:
            yield self.trail.plus(without(best, first, second), other)

    def _fixes(self, members: Members, names: Members) -> bool:
        return set(names) <= {*members, *self.trail.look(members).determined}

    def _fixed_by(self, best: Members, name: str) -> list[str]:
        """The columns that a set fixes, and would not without this member, plainest first."""
        rest = self.trail.look(without(best, name), best)
        fixed = [other for other in self.judged[best].determined if other not in rest.determined]
        return sorted(fixed, key=self._plainness)

    def _stand_ins(self, best: Members, name: str) -> list[str]:
        """The other extensions of the set without a member that resolve nearly as much as it does, best first."""
        rest = self.trail.look(without(best, name), best)
        least = HALF * rest.gains.get(name, 0)
        return [item.name for item in rest.extensions if item.name != name and rest.gains.get(item.name, 0) >= least]

    def _plainness(self, name: str) -> tuple[int, int]:
        """Columns with fewer gaps, in whole percent, come first, and then earlier ones."""
        j = self.data.names.index(name)
        return int(100 * np.isnan(self.data.now[:: len(self.data) // 2_000 + 1, j]).mean()), j


def reachable(outcomes: Members, needs: dict[str, Extension | None]) -> set[str]:
    """These outcomes, the members that they need, the members that those need, and so on."""
    wanted = set(outcomes)
    while more := {name for name, need in needs.items() if need and wanted & need.resolves.keys()} - wanted:
        wanted |= more
    return wanted
