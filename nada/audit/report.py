"""What the audit of one set finds. It goes into the result's JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from nada.ambiguity.judgement import Extension
from nada.transitions import Members
from nada.words import percent, series

Cause: TypeAlias = Literal["state", "clock", "noise", "saturation", "unclear"]
Obstacle: TypeAlias = Literal["action", "collinear", "seldom", "shocks", "weak"]
"""Why a log cannot rule a column out: the action gives it away, the members nearly do, it seldom moved, it takes part
in the shocks that the set cannot predict, or its effect has too wide a bound."""


@dataclass(frozen=True)
class Errors:
    """One outcome's held-out squared error, as a share of its variance: 0 is perfect, and 1 is no better than its mean.

    A number among the members is predicted by its change.
    """

    with_set: float
    with_all: float
    with_history: float | None
    """None if the past was not tried: a column was missing already, or the rows do not follow one another."""


@dataclass(frozen=True)
class History:
    """What earlier steps explain."""

    cause: Cause
    """A `state` that is not logged, or the `clock`; else sensor `noise` or `saturation`; or `unclear` in a thin log."""
    outcome: str
    share: float
    """The share of the outcome's held-out error that they remove."""
    lag: int | None
    """From how many steps back most of that comes, or None if from the whole episode."""

    @property
    def hidden(self) -> bool:
        return self.cause in ("state", "clock")


@dataclass(frozen=True)
class Audit:
    """The selected set on samples that its model had not seen, against all the columns and against the past."""

    samples: int
    errors: dict[str, Errors]
    missing: tuple[Extension, ...]
    """The left-out measurables that refute the set, with the share of each outcome's error that they remove."""
    history: History | None
    jointly: int
    """Effects that show only jointly were looked for among up to this many measurables."""

    @property
    def refutation(self) -> str:
        """The best case against the set, as a sentence."""
        best = self.missing[0]
        outcome, share = max(best.resolves.items(), key=lambda item: item[1])
        names = f"{series([best.name, *best.partners])} {'together remove' if best.partners else 'removes'}"
        errors = self.errors.get(outcome)
        # A test may cut off outliers, or look at sizes. Its share is then no part of the whole squared error.
        whole = not errors or errors.with_all <= (1 - share / 2) * errors.with_set
        kind = "error" if whole else "typical error"
        return f"On held-out samples, {names} {percent(share)} of the {kind} in {series([outcome])}."


@dataclass(frozen=True)
class Dropped:
    """Why a measurable is left out."""

    reason: Literal["redundant", "irrelevant", "constant", "after-action", "unresolved"]
    """`after-action`: it was computed after its row's action. `unresolved`: the log cannot rule it out."""
    given: Members = ()
    """The selected measurables that fix a redundant one."""
    unexplained: float | None = None
    """The share of its own variance that the selected measurables leave, on held-out samples."""
    bound: float | None = None
    """An upper confidence bound on the share of any outcome's variance that it would explain."""


@dataclass(frozen=True)
class Review:
    """An audit, with all that a verdict and a search need of it."""

    audit: Audit
    dropped: dict[str, Dropped]
    obstacles: dict[str, Obstacle]
    """The left-out measurables that the log cannot rule out."""
    coupled: Members
    """The members that share the others' shocks, so that no test could clear them for removal."""
    detectable: float
    events: dict[str, int]
    """For each target that is unexplained and surprises too seldom to be tested, about how often it does."""
    wanted: int | None
    """About how many samples it would take to rule anything out, if there are too few."""
    by_action: bool
    """Whether the action explains the target with no help from any measurable."""
    unsearched: bool
    """Whether nothing explains the target, and a parity beyond those that were tried could."""
    doubt: str
    """Why exact counts are too few to trust, if states recur."""
