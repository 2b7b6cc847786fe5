"""The decision tree that turns states at which a set is irrelevant into a rule."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nada.policy.rules import Case, Condition, Rule
from nada.policy.task import Task
from nada.transitions import Array, Members

DEPTH, SMALLEST_LEAF = 3, 3
SMALLEST_GAIN, SMALLEST_SHARE = 0.02, 0.1
"""What a split must remove of the impurity: outright, and as a share, so that a wide rule grows no local twigs."""
TRUSTED_SHARE = 1 / 3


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
