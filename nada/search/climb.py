"""The default search: up the lattice along the best paths, then down and sideways to the plainest smallest set."""

from collections.abc import Generator
from itertools import combinations
from math import comb
from typing import TypeAlias, TypeVar

import numpy as np

from nada.ambiguity.auto import Auto
from nada.ambiguity.auto.neighbourhoods import FIXED
from nada.ambiguity.judgement import Extension, Judgement
from nada.search.listing import sets_of_size
from nada.search.steps import Ending, Kind, Search, Step
from nada.transitions import Members

T = TypeVar("T")
Walk: TypeAlias = Generator[Step, None, T]

SWAPS, ALTERNATIVES, MERGERS = 3, 4, 2
CALM, CALMER, WILDER = 0.1, 0.7, 3.0
"""Two sets' unrest is compared as a ratio, with CALM added to both."""
LARGEST = 30
"""No neighbourhood is small in more dimensions than this."""


class Climb:
    """Algorithm 9 of Papis (2015), with extensions judged on a fixed outcome. It never judges a set twice."""

    def __init__(self, estimator: Auto) -> None:
        self.estimator, self.data = estimator, estimator.data
        self.judged: dict[Members, Judgement] = {}
        self._paths: dict[Members, int] = {}
        self._drawn: set[tuple[Members | None, Members]] = set()

    def search(self) -> Search:
        start = yield from self._visit("start", None, self.data.kept)
        best = yield from self._ascend(start.members)
        if not self.judged[best].stable:
            return Ending((best,), stalled=f"More than {LARGEST} measurables seem to be needed.")
        best = yield from self._settle(best)
        smallest = yield from self._scan_below(best)
        if smallest is not None and smallest != best:
            best = yield from self._settle(smallest)
        yield from self._alternatives(best)
        return Ending(self._solutions(best), smallest=smallest is not None)

    def _visit(self, kind: Kind, parent: Members | None, members: Members, path: int | None = None) -> Walk[Judgement]:
        """Judge a set and report the step. Off the way up, only a stable set is adopted."""
        if members not in self.judged:
            self.judged[members] = self.estimator.judge(members)
        judgement = self.judged[members]
        path = self._paths.get(parent or (), 0) if path is None else path
        self._paths.setdefault(members, path)
        if (parent, members) not in self._drawn:
            self._drawn.add((parent, members))
            yield Step(kind, parent, judgement, path, kind in ("start", "extension") or judgement.stable)
        return judgement

    def _solutions(self, best: Members) -> tuple[Members, ...]:
        """The best set, then every other sufficient one of its size that was met."""
        equal = (members for members, seen in self.judged.items() if seen.sufficient and len(members) == len(best))
        return best, *sorted(set(equal) - {best}, key=self.data.indices)

    def _scan_below(self, best: Members) -> Walk[Members | None]:
        """The first stable set no larger than `best`, by size, or None if there are too many to try."""
        if not self._scannable(best):
            return None
        for size in range(len(self.data.kept) + 1, len(best)):
            for members in sets_of_size(self.data, size, self.data.names):
                if not self.estimator.refutes(members) and (yield from self._visit("trial", None, members)).stable:
                    return members
        return best

    def _scannable(self, best: Members) -> bool:
        kept = len(self.data.kept)
        smaller = sum(comb(len(self.data.names) - kept, size) for size in range(1, len(best) - kept))
        return smaller <= self.estimator.scan_limit

    def _ascend(self, start: Members) -> Walk[Members]:
        """Extend each path in turn, one size at a time, until a set has no useful extension.

        The first path prefers plain measurables, and the second takes whatever resolves most.
        """
        level = [start]
        while not self.judged[level[0]].stable and len(level[0]) < LARGEST:
            reached: list[Members] = []
            for path, parent in enumerate((level[0], level[-1])):
                extensions, gains = self.judged[parent].extensions, self.judged[parent].gains
                ranked = sorted(extensions, key=lambda item: -gains.get(item.name, 0)) if path else extensions
                options = (self._with(parent, extension) for extension in ranked[: 2 if parent == level[0] else 1])
                if (members := next((option for option in options if option not in reached), None)) is None:
                    continue
                if (yield from self._visit("extension", parent, members, path)).stable:
                    return members
                reached.append(members)
            level = reached
        return level[0]

    def _settle(self, best: Members) -> Walk[Members]:
        """Move to a smaller or plainer stable set for as long as there is one."""
        seen = {best}
        while True:
            for move in (self._reduce, self._cut, self._swap, self._merge):
                better = yield from move(best)
                if better is not None and better not in seen:
                    seen.add(best := better)
                    break
            else:
                return best

    def _reduce(self, best: Members) -> Walk[Members | None]:
        for name in self._removable(best):
            if (yield from self._visit("reduction", best, _without(best, name))).stable:
                return _without(best, name)
        return None

    def _cut(self, best: Members) -> Walk[Members | None]:
        """Drop members that only each other need, which no single removal can."""
        helps = {name: self._need(best, name) for name in self._removable(best)}
        wanted = set(self.data.outcome_names(self.data.kept))
        while more := {name for name, need in helps.items() if not need or wanted & need.resolves.keys()} - wanted:
            wanted |= more
        core = tuple(name for name in best if name in wanted)
        if core == best:
            return None
        yield from self._visit("reduction", best, core)
        regrown = yield from self._ascend(core)
        return regrown if self.judged[regrown].stable and len(regrown) < len(best) else None

    def _swap(self, best: Members) -> Walk[Members | None]:
        """Trade a member for an earlier one that fixes it everywhere, or for one that is far easier to predict."""
        for name in self._removable(best):
            stand_ins, rest = self._stand_ins(best, name), self.judged[_without(best, name)]
            fixed = [other for other in self.judged[best].determined if other not in rest.determined]
            finer = [other for other in stand_ins if self.estimator.looseness(best, other) > FIXED]
            for other in dict.fromkeys([*self._plainer(name, stand_ins), *self._plainer(name, fixed), *finer[:1]]):
                members = self.data.members([*_without(best, name), other])
                if self._improves(best, name, other) and (yield from self._visit("swap", best, members)).stable:
                    return members
        return None

    def _improves(self, best: Members, name: str, other: str) -> bool:
        judge, members = self.estimator, self.data.members([*_without(best, name), other])
        plainer = self._plainness(other) < self._plainness(name) and judge.looseness(members, name) <= FIXED
        if plainer and judge.looseness(best, other) <= FIXED:
            return True
        return (judge.unrest(members) + CALM) / (judge.unrest(best) + CALM) < (WILDER if plainer else CALMER)

    def _merge(self, best: Members) -> Walk[Members | None]:
        """Trade two members for one that can stand in for either. A scan of all smaller sets makes this needless."""
        if self._scannable(best):
            return None
        stand_ins = {name: self._stand_ins(best, name) for name in self._removable(best)}
        options = sorted(
            (stand_ins[first].index(other) + stand_ins[second].index(other), first, second, other)
            for first, second in combinations(stand_ins, 2)
            for other in stand_ins[first]
            if other in stand_ins[second]
        )
        for _, first, second, other in options[:MERGERS]:
            members = self.data.members({*best, other} - {first, second})
            if (yield from self._visit("swap", best, members)).stable:
                return members
        return None

    def _alternatives(self, best: Members) -> Walk[None]:
        """Try a few swaps for members that the best set fixes, so that the answer comes with alternatives."""
        options = sorted(
            (self.data.names.index(other), self.data.members([*_without(best, name), other]), name)
            for name in self._removable(best)
            for other in self._stand_ins(best, name)
            if other in self.judged[best].determined
        )
        for _, members, name in options[:ALTERNATIVES]:
            if members not in self.judged and self.estimator.looseness(members, name) <= FIXED:
                self.judged[members] = self.estimator.judge_beside(members, best)
                yield Step("swap", best, self.judged[members], self._paths[best], adopted=False)

    def _need(self, members: Members, name: str) -> Extension | None:
        """What a member does for the others, if its removal was judged and it was seen to help."""
        rest = self.judged.get(_without(members, name))
        return next((item for item in rest.extensions if item.name == name), None) if rest else None

    def _stand_ins(self, best: Members, name: str) -> list[str]:
        return self.judged[_without(best, name)].stand_ins(name)

    def _plainer(self, name: str, others: list[str]) -> list[str]:
        ranked = sorted([name, *others], key=self._plainness)
        return ranked[: min(ranked.index(name), SWAPS)]

    def _plainness(self, name: str) -> tuple[float, int]:
        """Columns with fewer gaps come first, and then earlier ones."""
        j = self.data.names.index(name)
        return round(float(np.isnan(self.data.now[:, j]).mean()), 2), j

    def _removable(self, members: Members) -> list[str]:
        return [name for name in reversed(members) if name not in self.data.kept]

    def _with(self, members: Members, extension: Extension) -> Members:
        return self.data.members([*members, extension.name, *extension.partners])


def _without(members: Members, name: str) -> Members:
    return tuple(member for member in members if member != name)
