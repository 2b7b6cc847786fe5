"""Rules that say where a set of features can be ignored, and the classifier that learns them."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nada.policy.task import ABOARD, Task
from nada.transitions import Array, Members

DEPTH, SMALLEST_LEAF = 3, 3
SMALLEST_GAIN, SMALLEST_SHARE = 0.02, 0.1
"""What a split must remove of the impurity: outright, and as a share, so that a wide rule grows no local twigs."""
TRUSTED_SHARE = 1 / 3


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
        return f"Ignore {' and '.join(self.ignore) or 'nothing'} {f'when {cases}' if cases else 'everywhere'}."


class _Split(NamedTuple):
    condition: Condition
    holds: Array


def learn(task: Task, ignore: Members, states: Array, irrelevant: Array) -> Rule | None:
    """A small decision tree on the other features, as a rule. None if it never predicts irrelevance.

    This is CART with the Gini impurity on one-hot features. scikit-learn grows the same tree, but importing it takes
    several times as long as all of discovery.
    """
    if irrelevant.sum() < SMALLEST_LEAF:
        return None
    others = (feature for feature in task.features if feature.name not in ignore)
    conditions = (Condition(feature.name, (value,)) for feature in others for value in feature.labels or ())
    splits = [_Split(condition, condition.holds(task)[states]) for condition in conditions]
    cases = _tidy(_grow(splits, irrelevant, np.ones(len(states), bool), DEPTH))
    if not cases:
        return None
    return Rule(ignore, cases, bool(Rule(ignore, cases).region(task).mean() >= TRUSTED_SHARE))


def _grow(splits: list[_Split], labels: Array, here: Array, depth: int) -> tuple[Case, ...]:
    """The paths from this node to the leaves that say "irrelevant"."""

    def impurity(part: Array) -> float:
        share = labels[part].mean()
        return float(2 * share * (1 - share) * part.mean())

    def gain(split: _Split) -> float:
        sides = (here & split.holds, here & ~split.holds)
        return impurity(here) - sum(map(impurity, sides)) if min(map(np.sum, sides)) >= SMALLEST_LEAF else 0

    best = max(splits, key=gain, default=None) if depth else None
    if best is None or gain(best) < max(SMALLEST_GAIN, SMALLEST_SHARE * impurity(np.ones_like(here))):
        return ((),) if labels[here].mean() > 0.5 else ()
    yes, no = (_grow(splits, labels, here & side, depth - 1) for side in (best.holds, ~best.holds))
    if yes == no:
        return yes
    # "A, or else not A and B" is just "A or B".
    holds = () if no == ((),) else (best.condition,)
    fails = () if yes == ((),) else (replace(best.condition, among=False),)
    return (*(holds + case for case in yes), *(fails + case for case in no))


def _tidy(cases: tuple[Case, ...]) -> tuple[Case, ...]:
    """The same region in fewer words: one condition for each feature, and one case for those that differ in a value."""
    tidied: list[dict[str, Condition]] = []
    for case in cases:
        said: dict[str, Condition] = {}
        for condition in case:
            # Down a tree, "x is not 1" is followed by "x is not 2", which adds to it, or "x is 2", which replaces it.
            earlier = None if condition.among else said.get(condition.feature)
            said[condition.feature] = _joined(earlier, condition) if earlier else condition
        for other in (other for other in tidied if other.keys() == said.keys()):
            differing = [(other[name], said[name]) for name in said if said[name] != other[name]]
            if len(differing) == 1 and all(condition.among for condition in differing[0]):
                other[differing[0][0].feature] = _joined(*differing[0])
                break
        else:
            tidied.append(said)
    return tuple(tuple(said.values()) for said in tidied)


def _joined(first: Condition, second: Condition) -> Condition:
    return replace(first, values=tuple(sorted(first.values + second.values)))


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
