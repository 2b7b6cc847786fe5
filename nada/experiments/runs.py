"""One graded run of a built-in environment: the unit of sweeps and of the thesis's tables."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeAlias

from nada.environments import environment
from nada.experiments.truth import Grade, grade
from nada.experiments.workers import Workers
from nada.explain import braces
from nada.parameters import Parameters
from nada.presets import parameters_for
from nada.result import Result, Verdict
from nada.study import Study
from nada.transitions import Members

_ORDER = ("seed", "estimator", "samples", "group_count", "neighbour_count", "rho")
"""Runs that share samples and groups follow each other, so that a worker finds them in its caches. Seeds come first,
so that a whole picture appears early."""


@dataclass(frozen=True)
class Trial:
    """One run that is yet to be made. Equal trials have equal outcomes, so each is made once."""

    environment: str
    parameters: Parameters

    @classmethod
    def of(cls, name: str, **chosen: Any) -> "Trial":
        """The run that `nada.run` would make with these arguments."""
        return cls(name, parameters_for(environment(name), **chosen))

    @property
    def arguments(self) -> dict[str, Any]:
        """All that it takes to repeat this run, as a link to Explore names it."""
        return {"environment": self.environment, **self.parameters.used()}

    def study(self) -> Study:
        return Study.of_environment(**self.arguments)


@dataclass(frozen=True)
class Outcome:
    """What a run found, how that compares with the truth, and what it cost."""

    grade: Grade
    selected: Members
    solutions: tuple[Members, ...]
    verdict: Verdict
    advice: str
    """What the run itself said limits its verdict. It names no flag, since pages quote it too."""
    ambiguity: float
    moves: str
    """One way from the empty set to the selected one: the thesis's "decision sequence"."""
    sets_scored: int
    """By the search. A set that the audit only points to is not counted."""
    seconds: float
    """Processor time. It is less for a run that reuses another's samples and neighbours."""

    def __str__(self) -> str:
        return braces(self.selected)


Memory: TypeAlias = dict[Trial, Outcome]


def perform(trial: Trial) -> Outcome:
    """Make one run and grade it."""
    began = time.thread_time()
    result = trial.study().result()
    seconds = round(time.thread_time() - began, 3)
    return Outcome(
        grade=grade(trial.environment, result.selected),
        selected=tuple(result.selected),
        solutions=tuple(map(tuple, result.solutions)),
        verdict=result.verdict,
        advice=" ".join(note.text for note in result.notes),
        ambiguity=result.judgement.ambiguity,
        moves=_moves(result),
        sets_scored=len({step.members for step in result.path if step.adopted or step.kind != "audit"}),
        seconds=seconds,
    )


def outcomes(trials: Iterable[Trial], workers: Workers, known: Memory) -> Iterator[tuple[Trial, Outcome]]:
    """Each distinct trial's outcome: those already known at once, and the rest as they finish."""
    missing = []
    for trial in dict.fromkeys(trials):
        if outcome := known.get(trial):
            yield trial, outcome
        else:
            missing.append(trial)
    for trial, outcome in workers.each(
        perform, sorted(missing, key=attrgetter(*(f"parameters.{name}" for name in _ORDER)))
    ):
        known[trial] = outcome
        yield trial, outcome


def _moves(result: Result) -> str:
    members, moves = tuple(result.selected), []
    for step in reversed(result.path):
        if step.members == members and step.parent is not None and step.adopted:
            moves.append(step.move)
            members = step.parent
    return " ".join(filter(None, reversed(moves)))
