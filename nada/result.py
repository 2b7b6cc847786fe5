"""The outcome of a run, and its JSON."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from nada.ambiguity.judgement import Judgement, Witness
from nada.search.steps import Step
from nada.transitions import Members

Verdict: TypeAlias = Literal["sufficient", "needs-history", "undecided"]


@dataclass(frozen=True)
class Source:
    """Where the samples came from."""

    kind: Literal["environment", "log", "gymnasium"]
    name: str
    samples: int
    target: str
    details: dict[str, Any]
    """How a log was read: its columns' roles, stride, lags and digest. Empty for an environment."""


@dataclass(frozen=True)
class Evidence:
    """Why a selected measurable is needed."""

    predicts: dict[str, float]
    """The share of each outcome's ambiguity that it resolves, given the other selected measurables."""
    strength: float
    """How far that stands above chance, in standard deviations."""
    witness: Witness | None
    kept: bool = False
    """Whether it is selected because it is the target or the user asked for it."""


@dataclass(frozen=True)
class Dropped:
    """Why a measurable is left out."""

    reason: Literal["redundant", "irrelevant", "constant"]
    given: Members = ()
    """The selected measurables that make a redundant one so."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """The smallest sets that predict the reward and themselves, and how they were found."""

    format: Literal["nada-result"] = "nada-result"
    version: Literal[1] = 1
    verdict: Verdict
    selected: list[str]
    solutions: list[list[str]]
    """Equally small sets, `selected` first."""
    minimality: Literal["smallest", "irredundant"]
    """`smallest` if every smaller set was ruled out; `irredundant` if only no member can be removed."""
    listing: Literal["found", "all", "partial"]
    """Whether `solutions` holds those met on the way, all of this size, or all that a limited scan reached."""
    advice: list[str]
    """Plain sentences on what limits the verdict, and the next thing to try."""
    detectable: float | None
    """The smallest share of the remaining ambiguity that a left-out measurable would have been seen to resolve."""
    measurables: list[str]
    source: Source
    parameters: dict[str, Any]
    path: list[Step]
    evidence: dict[str, Evidence]
    dropped: dict[str, Dropped]

    @property
    def judgement(self) -> Judgement:
        """What the estimator said of the selected set."""
        return next(step.judgement for step in reversed(self.path) if list(step.members) == self.selected)
