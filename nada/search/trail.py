"""The bookkeeping that the thesis's searches share: sets judged so far, the budget, removal and the final choice."""

from collections.abc import Generator
from dataclasses import dataclass, field
from math import comb

from nada.ambiguity.judgement import Judgement
from nada.ambiguity.thesis.finding import Finding, ThesisEstimator
from nada.ambiguity.thesis.samples import Samples
from nada.search.steps import Ending, Kind, Step
from nada.transitions import Members

MOST_SETS, MOST_WORK, MOST_REMEMBERED = 600, 3_000_000, 8
CLOSE = 0.05
"""Shares of conflicting pairs that lie this near each other count as the same ambiguity."""


class Spent(Exception):
    """The search has used its budget."""


@dataclass
class Trail:
    """Every set is judged once, so no abstraction path can cycle, whatever the samples say."""

    estimator: ThesisEstimator
    findings: dict[Members, Finding] = field(default_factory=dict)
    memories: dict[Members, tuple[Samples, ...]] = field(default_factory=dict)
    """The extension memory of each set: the samples behind the extensions on the path that led to it."""
    remembers: bool = True
    latest: Members = ()
    work: int = 0

    def __post_init__(self) -> None:
        self.data = self.estimator.data

    def judge(self, members: Members, parent: Members | None = None) -> Finding:
        self._afford()
        memory = () if parent is None else self.memories[parent]
        finding = self.findings[members] = self.estimator.examine(members, memory)
        entry = (finding.memory,) if finding.memory and self.remembers else ()
        self.memories[members] = (*memory, *entry)[-MOST_REMEMBERED:]
        self.work += finding.work
        return finding

    def ambiguity(self, members: Members, attempt: int) -> float:
        self._afford()
        value, work = self.estimator.ambiguity(members, attempt)
        self.work += work
        return value

    def _afford(self) -> None:
        if len(self.findings) >= MOST_SETS or self.work > MOST_WORK:
            raise Spent

    def visit(self, kind: Kind, parent: Members | None, members: Members, path: int = 0) -> Generator[Step, None, bool]:
        """Judge a set if it is new, and say whether it is stable. An extension is adopted either way."""
        if members not in self.findings:
            finding = self.judge(members, parent)
            adopted = kind in ("start", "extension") or self.stable(members)
            self.latest = members if adopted else self.latest
            yield Step(kind, parent, finding.judgement, path, adopted)
        return self.stable(members)

    def stable(self, members: Members) -> bool:
        return self.findings[members].judgement.stable

    def plus(self, members: Members, name: str) -> Members:
        return self.data.members((*members, name))

    def reductions(self, members: Members) -> list[Members]:
        """The sets with one member fewer, dropping the latest columns first."""
        removable = [name for name in reversed(members) if name not in self.data.kept]
        return [tuple(name for name in members if name != dropped) for dropped in removable]

    def prune(self, members: Members, path: int = 0) -> Generator[Step, None, Members]:
        """Remove members while the smaller set shows nothing to extend, on fresh samples and on the memory (§5.5)."""
        while True:
            for smaller in self.reductions(members):
                if (yield from self.visit("reduction", members, smaller, path)):
                    members = smaller
                    break
            else:
                return members

    def plainness(self, members: Members) -> tuple[int, list[int]]:
        return len(members), sorted(self.data.indices(members), reverse=True)

    def results(self) -> list[Members]:
        """Of the sets that could not be extended, those with the lowest ambiguity and then the fewest members.

        Sets in doubt come last. On discrete data what remains is noise, which a solution need not have least of.
        """
        stable = [finding.judgement for finding in self.findings.values() if finding.judgement.stable]
        trusted = [judgement for judgement in stable if not judgement.doubt]
        left = {judgement.members: _left(judgement) for judgement in trusted or stable}
        lowest = sorted(
            (members for members in left if left[members] <= min(left.values()) + CLOSE), key=self.plainness
        )
        return [members for members in lowest if len(members) == len(lowest[0])]

    def ending(self) -> Ending:
        solutions = self.results()
        size, kept = len(solutions[0]), len(self.data.kept)
        ruled_out = sum(len(members) < size and not self.stable(members) for members in self.findings)
        smaller = sum(comb(len(self.data.names) - kept, count) for count in range(size - kept))
        return Ending(tuple(solutions), ruled_out == smaller, self.findings[solutions[0]].judgement.doubt)


def _left(judgement: Judgement) -> float:
    return max(judgement.outcomes.values()) if judgement.count is None else 0
