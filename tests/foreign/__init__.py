"""Other people's simulators, and small systems of the kinds that they showed to be hard.

Expected answers are model-labelled, from each simulator's source or each plant's physics.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import nada


@dataclass
class Case:
    """`needed` is None if no set of the columns is a state. In `needed`, "a|b" means either."""

    log: Callable[[int], object]
    needed: list[str] | None
    spare: list[str] = field(default_factory=list)
    """Columns that a right answer may hold as well: true but faint, or one of several equal choices."""
    options: dict = field(default_factory=dict)
    may_abstain: bool = False
    """Whether the log holds so little evidence that `undecided` is a right answer."""

    def select(self, seed):
        return nada.select(self.log(seed), seed=seed, **self.options)

    def grade(self, verdict, selected):
        if verdict == "undecided":
            return "right" if self.may_abstain else "abstained"
        if self.needed is None:
            return "right" if verdict == "needs-history" else "wrong"
        chosen, groups = set(selected), [set(group.split("|")) for group in self.needed]
        if verdict != "sufficient" or not all(group & chosen for group in groups):
            return "wrong"
        return "too large" if len(chosen - set(self.spare)) > len(groups) else "right"


def obs(*parts):
    """The names of some observations, from numbers and ranges."""
    return [f"o{i}" for part in parts for i in ([part] if isinstance(part, int) else part)]
