"""Ambiguity estimated from sample groups (§5.4 and chapters 6 and 7)."""

from dataclasses import replace

import numpy as np

from nada.ambiguity.judgement import Extension, Groups, Judgement, Witness
from nada.ambiguity.thesis.collection import Collector
from nada.ambiguity.thesis.comparison import Pairs, Tally, conflicting, in_one_phase, in_two_phases
from nada.ambiguity.thesis.doubts import doubt, masked
from nada.ambiguity.thesis.exhibits import Exhibits
from nada.ambiguity.thesis.lens import Lens
from nada.ambiguity.thesis.samples import Samples
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.errors import NadaError
from nada.parameters import Parameters
from nada.transitions import Members, Transitions

MOST_PAIRED, MOST_PAIRED_PLACES = 60, 600
WORK_PER_SET = 250_000
"""The attempts at one set end once they have taken this many samples."""
OVERHEAD = 500
"""What an attempt costs however small its groups, as a number of samples."""
REMEMBERED, MOST_REMEMBERED = 8, 8
"""How many groups an extension leaves in the memory, and how many extensions it holds."""


class SampledEstimator:
    """Makes up to MaxFailureCount attempts to extend a set, each on GroupCount fresh groups. Their evidence adds up."""

    exact, scan_limit = False, 0

    def __init__(self, data: Transitions, parameters: Parameters, collector: Collector) -> None:
        self._given, self._parameters, self._collector = data, parameters, collector
        self._limits = Thresholds.of(data, parameters)
        self._one_phase = parameters.collection == "one-phase"
        if parameters.ambiguity == "count" and not self._limits.discrete.all():
            raise NadaError("ambiguity 'count' needs discrete data, whose outcomes repeat. Choose box or distance.")
        self._exhibits = Exhibits(data)
        self._records: dict[Members, tuple[Judgement, Groups]] = {}
        self._memories: dict[Members, tuple[Samples, ...]] = {}
        """The extension memory (§5.5): the samples behind the extensions on the path that led to each set."""
        self.work = 0

    @property
    def data(self) -> Transitions:
        """The given samples, followed by those made on demand that a group or a witness shows. It grows."""
        return self._exhibits.data

    def judge(self, members: Members, parent: Members | None = None) -> Judgement:
        """On fresh samples, and on those that the path to `parent` remembers. `groups` then repeats this answer."""
        remembers = parent is not None and not self._parameters.algorithm.startswith("1")
        memory = self._memories.get(parent or (), ()) if remembers else ()
        judgement, justified = self.examine(members, memory)
        self._memories[members] = (*memory, *justified)[-MOST_REMEMBERED:]
        return judgement

    def refutes(self, members: Members) -> bool:
        return False

    def witness(self, members: Members, outcome: str, separator: str) -> Witness | None:
        shown = self._record(members)[0].witness
        return shown if shown and shown.separator == separator else None

    def groups(self, members: Members) -> Groups:
        return self._record(members)[1]

    def ambiguity(self, members: Members, attempt: int) -> float:
        """The plain A of eq. 4.10, on the samples of one attempt."""
        lens = self._lens(members)
        groups = self._collect(lens, attempt)
        self.work += self._work(groups)
        return float(lens.ambiguity(lens.outcomes(groups)).max())

    def examine(self, members: Members, memory: tuple[Samples, ...] = ()) -> tuple[Judgement, tuple[Samples, ...]]:
        """A judgement, and the samples that justify its best extension."""
        lens = self._lens(members)
        tally = counted = Tally(*np.zeros((5, len(lens.candidates), len(lens.names))))
        conflicts, compared = np.zeros((2, len(lens.names)))
        worst, support, places, work = -1.0, 0, 0, 0
        centres: set[int] = set()
        pairs: Pairs | None = None
        extensions: tuple[Extension, ...] = ()
        for attempt in range(self._parameters.max_failure_count):
            groups = self._collect(lens, attempt)
            outcomes = lens.outcomes(groups)
            conflicts += (lens.conflict(outcomes) > 0).sum(axis=(0, 1))
            known = np.isfinite(outcomes[:, 1:] - outcomes[:, :1])
            compared += known.sum(axis=(0, 1))
            support, places = support + int(known.any(axis=2).sum()), places + known[..., 0].size
            if memory and not attempt:
                recalled = Samples.joined(memory), lens.columns, self._limits.epsilon, groups.index.shape[1]
                groups = Samples.joined([self._collector.around(*recalled, "recalled", attempt), groups])
            work += self._work(groups)
            if (highest := float(lens.ambiguity(lens.outcomes(groups)).max())) > worst:
                worst, ambiguous = highest, groups
            if found := self._pair(lens, groups, attempt, centres):
                pairs, tally, work = found, tally + found.tally, work + found.work
                if lens.function == "distance":
                    counted += found.counted
                extensions = tally.extensions(lens, groups, tested=not self._one_phase)
            if extensions or work > WORK_PER_SET:
                break
        best = extensions[0].name if extensions else None
        witness, shown = self._exhibits.show(lens, ambiguous, pairs, best)
        judgement = Judgement(
            members=members,
            ambiguity=worst,
            outcomes=dict(zip(lens.names, (conflicts / np.maximum(compared, 1)).tolist(), strict=True)),
            gains={name: gain for name, gain in zip(lens.candidates, tally.gains.tolist(), strict=True) if gain > 0},
            extensions=extensions,
            witness=witness,
            support=support,
            count=int(worst) if lens.function != "distance" and self._limits.discrete.all() else None,
            determined=lens.determined(groups),
        )
        if not extensions:
            why = doubt(lens, judgement, tally, None if self._one_phase else places)
            judgement = replace(judgement, doubt=why or masked(counted.extensions(lens, groups, tested=True)))
        self._records[members] = judgement, shown
        self.work += work
        if not (pairs and best):
            return judgement, ()
        helped = np.argsort(-pairs.resolved(lens.candidates.index(best)).sum(axis=1), kind="stable")
        return judgement, (pairs.coarse[helped[:REMEMBERED], 0],)

    def _record(self, members: Members) -> tuple[Judgement, Groups]:
        if members not in self._records:
            self.examine(members)
        return self._records[members]

    def _lens(self, members: Members) -> Lens:
        return Lens.of(self._given, members, self._limits, self._parameters.ambiguity)

    def _collect(self, lens: Lens, attempt: int) -> Samples:
        sizes = self._parameters.group_count, self._parameters.neighbour_count
        return self._collector.groups(lens.columns, self._limits.epsilon, *sizes, attempt, self._one_phase)

    def _work(self, groups: Samples) -> int:
        return OVERHEAD + groups.index.size + len(groups) * self._collector.sampler.toll

    def _pair(self, lens: Lens, groups: Samples, attempt: int, used: set[int]) -> Pairs | None:
        """The second phase, on at most 2 · GroupCount groups (§6.7). None if no group is ambiguous."""
        outcomes, places = lens.outcomes(groups), groups.index.shape[1]
        if self._one_phase:
            ambiguous = np.flatnonzero(lens.conflict(outcomes).any(axis=(1, 2)))[: 10 * MOST_PAIRED_PLACES // places]
            return in_one_phase(lens, groups[ambiguous]) if len(ambiguous) else None
        most = min(2 * self._parameters.group_count, MOST_PAIRED, max(2, MOST_PAIRED_PLACES // places))
        centres = groups[conflicting(outcomes, lens.theta)]
        if len(centres) and centres.index[0] < 0:
            chosen = list(np.arange(most) % len(centres))
        else:
            # A log would give the same group again, which is no new evidence.
            unused = {index: k for k, index in enumerate(centres.index.tolist()) if index not in used}
            chosen = list(unused.values())[:most]
            used.update(centres.index[chosen].tolist())
        if not chosen:
            return None
        # New members: the old group was picked for being ambiguous, so any other would look better beside it.
        coarse = self._collector.around(centres[chosen], lens.columns, self._limits.epsilon, places, "coarse", attempt)
        return in_two_phases(lens, coarse, self._collector, attempt)
