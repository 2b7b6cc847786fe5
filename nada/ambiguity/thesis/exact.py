"""The exact ambiguity of a finite environment, from all its transitions (§5.3)."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from nada.ambiguity.judgement import Extension, Groups, Judgement, Witness, witness
from nada.ambiguity.thesis.abstraction import split
from nada.ambiguity.thesis.finding import Finding
from nada.ambiguity.thesis.functions import distance
from nada.ambiguity.thesis.samples import Samples, channels_of
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.parameters import Parameters
from nada.transitions import Array, Members, Transitions

ROUNDING, SHOWN = 1e-9, 20_000


class ExactEstimator:
    """Groups every transition by its exact abstract state and action. Here ε = θ = 0, and eq. 6.2 equals eq. 5.1.

    An extension is judged with the outcome held fixed. In a deterministic plant it is ranked by the conflicting pairs
    that it separates, so some measurable always helps an invalid set. In a stochastic one it has to change the
    distribution of the outcome, since the lowest A need not belong to a solution.
    """

    def __init__(self, data: Transitions, chances: Array, parameters: Parameters) -> None:
        self.data, self._chances = data, chances
        self._units = Thresholds.of(data, parameters).unit if parameters.ambiguity == "distance" else None
        self._after = Samples.of(data).after
        self._codes = [np.unique(column, return_inverse=True)[1] for column in data.now.T]
        self._actions = split(np.zeros(len(data), int), *data.actions.T)
        self._stochastic = bool((chances < 1).any())
        self._examined = lru_cache(maxsize=1_000)(self._examine)

    def examine(self, members: Members, memory: Sequence[Samples] = ()) -> Finding:
        return self._examined(members)

    def judge(self, members: Members) -> Judgement:
        return self._examined(members).judgement

    def groups(self, members: Members) -> Groups:
        labels = self._labels(members)
        values = self._lambda(labels, members)
        order = np.argsort(-values, kind="stable")
        # The most ambiguous groups, up to a size that can be drawn.
        samples = np.argsort(np.argsort(order)[labels], kind="stable")[:SHOWN]
        shown, labels = np.unique(labels[samples], return_inverse=True)
        zeros = dict.fromkeys(self.data.names, 0.0)
        return Groups(samples, labels, values[shown] / (values.max() or 1), zeros, zeros | {self.data.target.name: 0.0})

    def ambiguity(self, members: Members, attempt: int = 0) -> float:
        return float(self._lambda(self._labels(members), members).max())

    def _labels(self, members: Members) -> Array:
        return split(self._actions, *(self._codes[j] for j in self.data.indices(members)))

    def _outcomes(self, members: Members) -> Array:
        return self._after[:, channels_of(self.data, members)].T

    def _counts(self, labels: Array, members: Members) -> Array:
        """Eq. 5.1 for each group."""
        first = np.unique(split(labels, *self._outcomes(members)), return_index=True)[1]
        return np.bincount(labels[first]) - 1

    def _lambda(self, labels: Array, members: Members) -> Array:
        if self._units is None:
            return self._counts(labels, members)
        order, starts = np.argsort(labels), np.r_[0, np.bincount(labels).cumsum()[:-1]]
        values = self._outcomes(members).T[order]
        ends = np.stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)], axis=1)
        return distance(ends, np.zeros(1), self._units[channels_of(self.data, members)])

    def _conflict(self, labels: Array, outcome: Array) -> float:
        """The conflicting pairs or, in a stochastic plant, each sample's chance of conflict with a look-alike."""
        cells = split(labels, outcome)
        group, cell = (np.bincount(codes, self._chances)[codes] for codes in (labels, cells))
        return float(self._chances @ ((group - cell) / (group if self._stochastic else 2)))

    def _examine(self, members: Members) -> Finding:
        data, labels, names = self.data, self._labels(members), self.data.outcome_names(members)
        outcomes = [np.unique(values, return_inverse=True)[1] for values in self._outcomes(members)]
        joint = split(*outcomes)
        total, parts = self._conflict(labels, joint), [self._conflict(labels, outcome) for outcome in outcomes]
        gains, extensions = {}, []
        for name, codes in zip(data.names, self._codes, strict=True):
            if name in members or total < ROUNDING:
                continue
            finer = split(labels, codes)
            if (fall := total - self._conflict(finer, joint)) > ROUNDING:
                shares = (
                    part and 1 - self._conflict(finer, outcome) / part
                    for outcome, part in zip(outcomes, parts, strict=True)
                )
                resolves = {outcome: share for outcome, share in zip(names, shares, strict=True) if share > ROUNDING}
                gains[name] = round(fall / total, 9)
                extensions.append(Extension(name, resolves, fall**0.5))
        extensions.sort(key=lambda extension: -gains[extension.name])
        sizes, counts = np.bincount(labels, self._chances), self._counts(labels, members)
        pairs = sizes.sum() if self._stochastic else (sizes * (sizes - 1)).sum() / 2
        judgement = Judgement(
            members=members,
            ambiguity=float(counts.max()) if self._units is None else self.ambiguity(members),
            outcomes={name: part / (pairs or 1) for name, part in zip(names, parts, strict=True)},
            gains=gains,
            extensions=tuple(extensions),
            witness=self._witness(members, labels, extensions[0] if extensions else None),
            support=len(data),
            count=int(counts.max()),
        )
        return Finding(judgement, work=len(data) * (1 + len(extensions)) // 10)

    def _witness(self, members: Members, labels: Array, best: Extension | None) -> Witness | None:
        separator = self._codes[self.data.names.index(best.name)] if best else np.arange(len(labels))
        for name, values in zip(self.data.outcome_names(members), self._outcomes(members), strict=True):
            if best and best.resolves and name not in best.resolves:
                continue
            # In a group where both vary, the first sample and one other differ in both, or else two others do.
            order = np.lexsort((separator, values, labels))
            for ends in (order, np.lexsort((-separator, values, labels))):
                last = np.bincount(labels).cumsum() - 1
                low, high = ends[np.r_[0, last[:-1] + 1]], ends[last]
                for k in np.flatnonzero((values[low] != values[high]) & (separator[low] != separator[high]))[:1]:
                    return witness(self.data, members, (low[k], high[k]), name, best.name if best else None)
        return None
