"""What an estimator says about one set of measurables. Everything here but `Groups` goes into the result's JSON."""

from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

from nada.transitions import Array, Members, Transitions

Value: TypeAlias = float | str | None

SHOWN_GAINS, SHOWN_EXTENSIONS = 20, 12


@dataclass(frozen=True)
class Case:
    """One sample of a witness."""

    sample: int
    """Its index in the transitions."""
    row: int
    """Its row number in the source."""
    values: dict[str, Value]
    """The set's members and the separator, before the action."""
    outcome: Value
    """The reward, the flag or the member's next value."""


@dataclass(frozen=True)
class Witness:
    """Two samples that look alike under a set, share an action, and end differently."""

    first: Case
    second: Case
    action: dict[str, Value]
    outcome: str
    """What differs: the target, the episode's end or a member."""
    separator: str | None
    """The measurable that tells them apart, or None if the difference is noise."""


@dataclass(frozen=True)
class Extension:
    """A left-out measurable that resolves some of a set's ambiguity."""

    name: str
    resolves: dict[str, float]
    """The share that it resolves of each outcome that it helps with."""
    evidence: float
    """How far its help stands above chance, in standard deviations."""
    partners: Members = ()
    """Other left-out measurables without which it does not help."""

    def abridged(self) -> "Extension":
        return replace(self, resolves=_rounded(self.resolves), evidence=rounded(self.evidence))


@dataclass(frozen=True)
class Judgement:
    """A set's ambiguity and what would resolve it, with the outcome held fixed at the reward and the next members."""

    members: Members
    ambiguity: float
    """The worst outcome's ambiguity. From 0 to 1 for `auto`; the thesis's A for `thesis`."""
    outcomes: dict[str, float]
    """The ambiguity of the target, of the episode's end if that is an outcome, and of each member."""
    gains: dict[str, float]
    """The share of the ambiguity that each left-out measurable would resolve. Those with none are omitted."""
    extensions: tuple[Extension, ...]
    """The measurables whose gain is more than chance, best first."""
    witness: Witness | None
    """The case for the best extension, or an example of the noise that remains."""
    support: int
    """How many samples had look-alikes to be compared with. With none, no ambiguity is no evidence."""
    count: int | None = None
    """The thesis's A (eqs 4.10 and 5.1), on discrete data."""
    determined: Members = ()
    """Left-out measurables that the set already fixes."""
    doubt: str = ""
    """Why the samples are too few to trust that the set is stable, and what would help. Empty if they are not."""

    @property
    def stable(self) -> bool:
        """Whether no measurable was found to resolve anything."""
        return not self.extensions

    @property
    def sufficient(self) -> bool:
        """Whether the set is stable, and there were enough look-alikes to show it."""
        return self.stable and self.support > 0 and not self.doubt

    def extension(self, name: str) -> Extension | None:
        return next((item for item in self.extensions if item.name == name), None)

    def abridged(self) -> "Judgement":
        """As it is shown and saved: the leading candidates, to three digits. A search reads the whole one."""
        extensions = self.extensions[:SHOWN_EXTENSIONS]
        useful = {item.name for item in extensions}
        shown = sorted(self.gains, key=lambda name: (name not in useful, -self.gains[name]))[:SHOWN_GAINS]
        return replace(
            self,
            ambiguity=rounded(self.ambiguity),
            outcomes=_rounded(self.outcomes),
            gains={name: rounded(self.gains[name]) for name in shown},
            extensions=tuple(item.abridged() for item in extensions),
        )


@dataclass(frozen=True, eq=False)
class Groups:
    """The sample groups behind a judgement, for drawing. Entry i puts `samples[i]` in group `labels[i]`."""

    samples: Array
    labels: Array
    """From 0 to len(ambiguity) - 1. The samples of a group share an action."""
    ambiguity: Array
    """Each group's ambiguity, from 0 to 1."""
    epsilon: dict[str, float] | None = None
    """The half-width of a group along each measurable, if groups are boxes."""
    theta: dict[str, float] | None = None
    """The threshold of each measurable and of the target, if outcomes are compared with boxes."""


class Estimator(Protocol):
    """Judges sets of measurables. It sees samples alone: never an environment's name or its answer."""

    exact: bool
    """Whether groups are exact, so that no true set is rejected for being ill-conditioned."""
    scan_limit: int
    """How many sets `refutes` gets through in a moment."""
    work: int
    """How many samples it has had to collect so far, if it collects any."""

    @property
    def data(self) -> Transitions:
        """The samples that witnesses and groups index."""

    def judge(self, members: Members, parent: Members | None = None) -> Judgement:
        """Judge a set, which a search reached from `parent`."""

    def refutes(self, members: Members) -> bool:
        """A cheap check. True means that the set is not stable; False means that it has to be judged."""

    def witness(self, members: Members, outcome: str, separator: str) -> Witness | None:
        """Two look-alikes that differ in this outcome and in this left-out measurable, if it can find any."""

    def groups(self, members: Members) -> Groups: ...


def witness(data: Transitions, members: Members, pair: tuple[int, int], outcome: str, separator: str | None) -> Witness:
    """Write out two samples, so that a saved result can explain itself without its data."""
    shown = data.indices([*members, separator] if separator else members)
    column, values = data.outcome(outcome)

    def case(sample: int) -> Case:
        before = {data.names[j]: data.measurables[j].read(data.now[sample, j]) for j in shown}
        return Case(int(sample), int(data.rows[sample]), before, column.read(values[sample]))

    action = {item.name: item.read(data.actions[pair[0], j]) for j, item in enumerate(data.action_columns)}
    return Witness(case(pair[0]), case(pair[1]), action, outcome, separator)


def rounded(value: float) -> float:
    """Three significant digits: all that an estimate deserves."""
    return float(f"{value:.3g}")


def _rounded(values: dict[str, float]) -> dict[str, float]:
    return {name: rounded(value) for name, value in values.items()}
