"""The bookkeeping that every search shares: the sets judged so far, the steps reported, and the budget."""

from collections.abc import Callable
from typing import Any

from nada.ambiguity.judgement import Estimator, Extension, Judgement
from nada.search.steps import Kind, Step, T, Walk
from nada.transitions import Members

MOST_SETS, MOST_WORK = 600, 3_000_000


class Spent(Exception):
    """The search has used its budget."""


class Trail:
    """Every set is judged once, so no abstraction path can cycle, whatever the samples say."""

    def __init__(self, estimator: Estimator) -> None:
        self.estimator, self.data = estimator, estimator.data
        self.judged: dict[Members, Judgement] = {}
        self.latest: Members = ()
        """The set that was adopted last."""
        self.limited = False
        """Whether the budget holds. A search that sets this has to catch `Spent`."""
        self._work = 0
        self._paths: dict[Members, int] = {}
        self._edges: set[tuple[Members | None, Members, bool]] = set()

    def visit(
        self, kind: Kind, parent: Members | None, members: Members, path: int | None = None, **step: Any
    ) -> Walk[bool]:
        """Judge a set and report the step if the set is new, and say whether it is stable."""
        if members not in self._paths:
            yield from self.move(kind, parent, members, path, **step)
        return self.stable(members)

    def move(
        self,
        kind: Kind,
        parent: Members | None,
        members: Members,
        path: int | None = None,
        adopted: bool | None = None,
        note: str = "",
    ) -> Walk[bool]:
        """The same, but a new edge to a known set is reported too. Off the way up, only a stable set is adopted."""
        self.look(members, parent)
        path = self._paths.get(parent or (), 0) if path is None else path
        self._paths.setdefault(members, path)
        if adopted is None:
            adopted = kind in ("start", "extension") or self.stable(members)
        if (parent, members, adopted) not in self._edges or kind == "audit":
            self._edges.add((parent, members, adopted))
            self.latest = members if adopted else self.latest
            yield Step(kind, parent, self.judged[members].abridged(), path, adopted, note)
        return self.stable(members)

    def look(self, members: Members, parent: Members | None = None) -> Judgement:
        """Judge a set, and report no step."""
        if members not in self.judged:
            self.judged[members] = self.charged(self.estimator.judge, members, parent)
        return self.judged[members]

    def need(self, members: Members, name: str) -> Extension | None:
        """What a member does for the others, if its removal was judged and it was seen to help."""
        rest = self.judged.get(without(members, name))
        return rest.extension(name) if rest else None

    def charged(self, ask: Callable[..., T], *arguments: Any) -> T:
        """Ask the estimator something, and count its work against the budget."""
        if self.limited and (len(self.judged) >= MOST_SETS or self._work > MOST_WORK):
            raise Spent
        before = self.estimator.work
        answer = ask(*arguments)
        self._work += self.estimator.work - before
        return answer

    def stable(self, members: Members) -> bool:
        return self.judged[members].stable

    def plus(self, members: Members, *names: str) -> Members:
        return self.data.members((*members, *names))

    def removable(self, members: Members) -> list[str]:
        """The members that are not always kept, latest column first."""
        return [name for name in reversed(members) if name not in self.data.kept]

    def reductions(self, members: Members) -> list[Members]:
        return [without(members, name) for name in self.removable(members)]

    def prune(self, members: Members, path: int | None = None) -> Walk[Members]:
        """Remove members while the smaller set shows nothing to extend (§5.5)."""
        while True:
            for smaller in self.reductions(members):
                if (yield from self.visit("reduction", members, smaller, path)):
                    members = smaller
                    break
            else:
                return members


def without(members: Members, *names: str) -> Members:
    return tuple(member for member in members if member not in names)
