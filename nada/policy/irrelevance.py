"""Policy irrelevance: F is irrelevant at s if some action is optimal throughout the class [s]_F."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from nada.environments import Environment
from nada.policy.settings import checked
from nada.policy.task import DISCOUNT, Task, solve
from nada.transitions import Array, Members

TIE, NEAR_TIE = 1e-8, 0.25
RELEVANT, UNDECIDED, IRRELEVANT = range(3)


def near_best(q: Array, tolerance: float) -> Array:
    """The set A(s) of optimal actions. Comparing argmaxes instead would take every tie for a disagreement."""
    return q >= q.max(axis=-1, keepdims=True) - tolerance


def shared_actions(classes: Array, allowed: Array) -> Array:
    """For each state, the actions that are allowed at every state of its class."""
    objections = np.stack([np.bincount(classes, ~column) for column in allowed.T], axis=1)
    return (objections == 0)[classes]


@dataclass(frozen=True, eq=False)
class Exact:
    """The truth about a task, from its optimal values."""

    task: Task
    q: Array
    tolerance: float = TIE

    @cached_property
    def optimal(self) -> Array:
        """Shape (states, actions)."""
        return near_best(self.q, self.tolerance)

    @cached_property
    def table(self) -> dict[Members, Array]:
        """For each set of features, whether it is irrelevant at each state."""
        return {
            ignored: np.any(shared_actions(self.task.classes(ignored), self.optimal), axis=1)
            for ignored in self.task.feature_sets
        }

    @property
    def counts(self) -> dict[Members, int]:
        """At how many states each set is irrelevant."""
        return {ignored: int(where.sum()) for ignored, where in self.table.items()}

    def as_dict(self) -> dict[str, Any]:
        sets = [{"features": ignored, "irrelevant": count} for ignored, count in self.counts.items()]
        return {"task": self.task.as_dict(), "sets": sets}

    def to_json(self) -> str:
        return json.dumps({"format": "nada-policy-exact", "version": 1} | self.as_dict(), indent=2)

    def disagreement(self, states: Array) -> tuple[int, ...]:
        """The fewest of these states that share no optimal action, or none if all do. It is nearly always a pair."""
        _, first = np.unique(self.optimal[states], axis=0, return_index=True)
        kinds = states[np.sort(first)].tolist()
        groups = (group for size in range(2, len(kinds) + 1) for group in combinations(kinds, size))
        if self.optimal[states].all(axis=0).any():
            return ()
        return next(group for group in groups if not self.optimal[list(group)].all(axis=0).any())


def exact(environment: str | Environment = "taxi", *, discount: float = DISCOUNT, tolerance: float = TIE) -> Exact:
    """Where each set of state variables of a finite environment is policy irrelevant, by value iteration."""
    discount, tolerance = checked(discount=discount, tolerance=tolerance).values()
    task = Task.of(environment)
    return Exact(task, solve(task.model, discount), tolerance)


def judge(classes: Array, plausible: Array, thin: Array) -> Array:
    """RELEVANT, UNDECIDED or IRRELEVANT for each state, given the actions that the data have not ruled out.

    Irrelevance is only ever "not refuted", so too little data would prove it everywhere. A thinly visited state
    therefore refutes nothing, and leaves its class undecided unless the other members disagree.
    """
    agree = shared_actions(classes, plausible | thin[:, None]).any(axis=1)
    unseen = np.bincount(classes, thin)[classes] > 0
    return np.select([~agree, unseen], [RELEVANT, UNDECIDED], IRRELEVANT)
