"""The exact ambiguity of a finite environment, from all its transitions (§5.3)."""

import numpy as np

from nada.ambiguity.judgement import Extension, Groups, Judgement, Witness, witness
from nada.ambiguity.thesis.functions import distance
from nada.ambiguity.thesis.samples import channels_of
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.codes import codes, joint, refine, representatives
from nada.parameters import Parameters
from nada.transitions import Array, Members, Transitions

ROUNDING, SHOWN = 1e-9, 20_000
ROWS_TO_A_SAMPLE = 25
"""Regrouping this many transitions takes as long as making one sample, which is the unit of work."""
TOGETHER = "No one measurable changes the odds of an outcome, but several together do. Try the top-down search."


class ExactEstimator:
    """Groups every transition by its exact abstract state and action. Here ε = θ = 0, and eq. 6.2 equals eq. 5.1.

    An extension is judged with the outcome held fixed. In a deterministic plant it is ranked by the conflicting pairs
    that it separates, so some measurable always helps an invalid set. In a stochastic one it has to change the
    distribution of the outcome, since the lowest A need not belong to a solution.
    """

    exact, scan_limit = True, 0

    def __init__(self, data: Transitions, chances: Array, parameters: Parameters) -> None:
        self.data, self._chances, self._stochastic = data, chances, bool((chances < 1).any())
        self._units = Thresholds.of(data, parameters).unit if parameters.ambiguity == "distance" else None
        self._now = {name: codes(values).astype(np.int32) for name, values in zip(data.names, data.now.T, strict=True)}
        self._next = {name: codes(data.outcome(name)[1]).astype(np.int32) for name in data.outcome_names(data.names)}
        self._actions = joint(map(codes, data.actions.T), len(data))
        self._judged: dict[Members, Judgement] = {}
        self.work = 0

    def judge(self, members: Members, parent: Members | None = None) -> Judgement:
        self.work += len(self.data) * len(self.data.names) // ROWS_TO_A_SAMPLE
        if members not in self._judged:
            self._judged[members] = self._examine(members)
        return self._judged[members]

    def refutes(self, members: Members) -> bool:
        return False

    def witness(self, members: Members, outcome: str, separator: str) -> Witness | None:
        return self._witness(members, self._labels(members), Extension(separator, {outcome: 1}, 0))

    def groups(self, members: Members) -> Groups:
        """The witness's group and then the most ambiguous ones, up to a size that can be drawn."""
        labels = self._labels(members)
        values = self._lambda(labels, members)
        case = self.judge(members).witness
        pair = [case.first.sample, case.second.sample] if case else []
        later = ~np.isin(np.arange(len(labels)), pair), ~np.isin(labels, labels[pair])
        samples = np.lexsort((later[0], labels, -values[labels], later[1]))[:SHOWN]
        shown, labels = np.unique(labels[samples], return_inverse=True)
        zeros = dict.fromkeys(self.data.names, 0.0)
        return Groups(samples, labels, values[shown] / (values.max() or 1), zeros, zeros | {self.data.target.name: 0.0})

    def ambiguity(self, members: Members, attempt: int) -> float:
        """The plain A of eq. 4.10."""
        self.work += len(self.data) // ROWS_TO_A_SAMPLE
        return float(self._lambda(self._labels(members), members).max())

    def _labels(self, members: Members) -> Array:
        return joint([self._actions, *(self._now[name] for name in members)], len(self.data))

    def _outcome(self, members: Members) -> Array:
        return joint((self._next[name] for name in self.data.outcome_names(members)), len(self.data))

    def _lambda(self, labels: Array, members: Members) -> Array:
        if self._units is None:
            return extra_outcomes(labels, self._outcome(members))
        order, starts = np.argsort(labels), np.r_[0, np.bincount(labels).cumsum()[:-1]]
        values = np.column_stack([self.data.outcome(name)[1][order] for name in self.data.outcome_names(members)])
        ends = np.stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)], axis=1)
        return distance(ends, np.zeros(1), self._units[channels_of(self.data, members)])

    def _conflict(self, labels: Array, outcome: Array) -> float:
        """The conflicting pairs or, in a stochastic plant, the sum of each sample's chance of conflict."""
        group, cell = (np.bincount(part, self._chances)[part] for part in (labels, refine(labels, outcome)))
        return float(self._chances @ ((group - cell) / (group if self._stochastic else 2)))

    def _examine(self, members: Members) -> Judgement:
        labels, outcome = self._labels(members), self._outcome(members)
        total = self._conflict(labels, outcome)
        parts = {name: self._conflict(labels, self._next[name]) for name in self.data.outcome_names(members)}
        gains, extensions, determined = {}, [], []
        for name in (name for name in self.data.names if name not in members):
            finer = refine(labels, self._now[name])
            if finer.max() == labels.max():
                determined.append(name)
            elif total and (fall := total - self._conflict(finer, outcome)) > ROUNDING:
                shares = {of: 1 - self._conflict(finer, self._next[of]) / part for of, part in parts.items() if part}
                gains[name] = round(fall / total, 9)
                extensions.append(Extension(name, {of: s for of, s in shares.items() if s > ROUNDING}, fall**0.5))
        extensions.sort(key=lambda extension: -gains[extension.name])
        sizes, count = np.bincount(labels, self._chances), int(extra_outcomes(labels, outcome).max())
        pairs = sizes.sum() if self._stochastic else (sizes * (sizes - 1)).sum() / 2
        hidden = total and not extensions and total - self._conflict(self._labels(self.data.names), outcome) > ROUNDING
        return Judgement(
            members=members,
            ambiguity=float(count if self._units is None else self._lambda(labels, members).max()),
            outcomes={name: float(part / (pairs or 1)) for name, part in parts.items()},
            gains=gains,
            extensions=tuple(extensions),
            witness=self._witness(members, labels, extensions[0] if extensions else None),
            support=len(self.data),
            count=count,
            determined=tuple(determined),
            doubt=TOGETHER if hidden else "",
        )

    def _witness(self, members: Members, labels: Array, best: Extension | None) -> Witness | None:
        first = representatives(labels)[labels]
        separator = self._now[best.name] if best else np.arange(len(labels))
        split = np.bincount(labels, separator != separator[first]) > 0
        for name in (best and best.resolves) or self.data.outcome_names(members):
            values = self._next[name]
            for odd in np.flatnonzero((values != values[first]) & split[labels])[:1]:
                # Whatever the separator sets apart from one of two conflicting samples conflicts with one of them.
                for one in (first[odd], odd):
                    others = (labels == labels[one]) & (values != values[one]) & (separator != separator[one])
                    if others.any():
                        return witness(self.data, members, (one, others.argmax()), name, best.name if best else None)
        return None


def extra_outcomes(labels: Array, outcome: Array) -> Array:
    """Eq. 5.1 for each group, from every sample's group and outcome as codes."""
    return np.bincount(labels[representatives(refine(labels, outcome))]) - 1
