"""What a search reports as it goes, and what it ends with."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar

from nada.ambiguity.judgement import Extension, Judgement
from nada.audit.report import Obstacle
from nada.transitions import Members

Kind: TypeAlias = Literal["start", "extension", "reduction", "swap", "trial", "audit"]


@dataclass(frozen=True)
class Step:
    """One set judged. A `trial` is a set that a scan reached without an edge from another, and an `audit` one
    that held-out prediction asked for."""

    kind: Kind
    parent: Members | None
    """The set that this one was reached from."""
    judgement: Judgement
    path: int = 0
    """Which of the parallel abstraction paths this step lies on."""
    adopted: bool = True
    """False if the search only looked, as at a reduction that brings ambiguity back."""
    note: str = ""
    """A sentence for anything that the judgement does not explain, such as why an algorithm stalls here."""

    @property
    def members(self) -> Members:
        return self.judgement.members

    @property
    def added(self) -> Members:
        return () if self.parent is None else tuple(name for name in self.members if name not in self.parent)

    @property
    def removed(self) -> Members:
        return tuple(name for name in self.parent or () if name not in self.members)

    @property
    def move(self) -> str:
        """Such as "+x −y"."""
        return " ".join([f"+{name}" for name in self.added] + [f"−{name}" for name in self.removed])

    def __str__(self) -> str:
        return f"{self.move or self.kind}: {{{', '.join(self.members)}}} has ambiguity {self.judgement.ambiguity:.3g}"


@dataclass(frozen=True)
class Ending:
    """What a search returns when its steps run out."""

    solutions: tuple[Members, ...]
    """The best sets found, all of one size, plainest first. Never empty."""
    smallest: bool = False
    """Whether every smaller set was ruled out. Otherwise a solution only has no removable member."""
    stalled: str = ""
    """Why the search stopped with ambiguity unresolved, if it did."""
    exhaustive: bool = False
    """Whether every set of the solutions' size was tried."""
    needs: dict[str, Extension] = field(default_factory=dict)
    """What each member of the first solution does for the others, where the audit had to find that out."""
    obstacles: dict[str, Obstacle] = field(default_factory=dict)
    """The members that it holds only because the log cannot rule them out."""


T = TypeVar("T")
Walk: TypeAlias = Generator[Step, None, T]
Search: TypeAlias = Walk[Ending]
