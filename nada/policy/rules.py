"""Rules that say where a set of features can be ignored."""

from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

import numpy as np

from nada.policy.task import ABOARD, Task
from nada.transitions import Array, Members


def _words(given: object) -> tuple[str, ...]:
    """One value or several, as a user would write them."""
    return tuple(map(str, given)) if isinstance(given, list | tuple | range) else (str(given),)


@dataclass(frozen=True)
class Condition:
    """A feature has one of these values or, if not `among`, none. Values are words, so they carry over to new maps."""

    feature: str
    values: tuple[str, ...]
    among: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", _words(self.values))

    def holds(self, task: Task) -> Array:
        return np.isin(task.read(self.feature), self.values) == self.among

    def __str__(self) -> str:
        if self.among or len(self.values) == 1:
            return f"{self.feature} is {'' if self.among else 'not '}{' or '.join(self.values)}"
        return f"{self.feature} is neither {' nor '.join(self.values)}"


Case: TypeAlias = tuple[Condition, ...]


@dataclass(frozen=True)
class Rule:
    """An abstraction: ignore these features wherever all the conditions of some case hold."""

    ignore: Members
    cases: tuple[Case, ...] = ((),)
    trusted: bool = False
    """Whether our improved options prefer it from the start. Discovery trusts rules that cover a third of a task."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "ignore", _words(self.ignore))
        cases = (case if isinstance(case, list | tuple) else [case] for case in self.cases)
        object.__setattr__(self, "cases", tuple(map(tuple, cases)))

    def region(self, task: Task) -> Array:
        """Whether the rule applies at each state."""
        task.members(self.ignore)
        inside = np.zeros(len(task), bool)
        for case in self.cases:
            inside |= np.all([condition.holds(task) for condition in case], axis=0)
        return inside

    def as_dict(self) -> dict[str, Any]:
        return {"text": str(self), **asdict(self)}

    def __str__(self) -> str:
        cases = ", or when ".join(" and ".join(map(str, case)) for case in self.cases)
        where = "everywhere" if () in self.cases else f"when {cases}" if cases else "nowhere"
        return f"Ignore {' and '.join(self.ignore) or 'nothing'} {where}."


RIDING, WAITING = Condition("passenger", (ABOARD,)), Condition("passenger", (ABOARD,), among=False)
DESTINATION_RULE = Rule(("destination",), ((WAITING,),), trusted=True)
"""The one rule that holds on every Taxi map."""


def bad_rules(size: int = 10) -> dict[str, Rule]:
    """Rules that are wrong on a Taxi map of this size.

    Three are the mistakes on Jong and Stone's slides, whose rows we take to count from 0 at the bottom. The other
    three are harmful on purpose, and trusted, which is the worst case for the improved options.
    """
    lower, upper = str(size - 2), str(size - 3)
    return {
        "slides-x": Rule(("x",), ((Condition("y", (lower,)), RIDING, Condition("destination", ("Red",))),)),
        "slides-y": Rule(("y",), ((Condition("x", ("4",)), RIDING),)),
        "slides-trip": Rule(("passenger", "destination"), ((Condition("x", ("1",)), Condition("y", (upper, lower))),)),
        "harmful-destination": Rule(("destination",), ((RIDING,),), trusted=True),
        "harmful-x": Rule(("x",), trusted=True),
        "harmful-passenger": Rule(("passenger",), ((WAITING,),), trusted=True),
    }
