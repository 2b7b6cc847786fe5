"""Ambiguity estimated from sample groups (§5.4 and chapters 6 and 7)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nada.ambiguity.judgement import Groups, Judgement, Witness, witness
from nada.ambiguity.thesis import functions
from nada.ambiguity.thesis.collection import MOST_VALUES, Collector, generator
from nada.ambiguity.thesis.comparison import Tally, conflicting
from nada.ambiguity.thesis.finding import Finding
from nada.ambiguity.thesis.samples import Samples, channels_of
from nada.ambiguity.thesis.thresholds import Thresholds
from nada.errors import NadaError
from nada.parameters import Parameters
from nada.transitions import Array, Members, Transitions

SECONDARY_PLACES, MOST_WORK, SHOWN_PLACES, REMEMBERED = 600, 150_000, 1_000, 8


@dataclass(frozen=True, eq=False)
class _Pairs:
    """One attempt's ambiguity samples (eq. 6.3). Arrays have shape (candidates, pairs, places, ...)."""

    coarse: Samples
    tally: Tally
    resolved: Array
    """By how much the conflict of each pair and outcome fell."""
    unfilled: int
    work: int


class SampledEstimator:
    """Makes up to MaxFailureCount attempts to find an extension, each on GroupCount fresh groups."""

    def __init__(self, data: Transitions, parameters: Parameters, collector: Collector) -> None:
        self._walk, self._parameters, self._collector = data, parameters, collector
        self._limits = Thresholds.of(data, parameters)
        self._one_phase = parameters.collection == "one-phase"
        if parameters.ambiguity == "count" and not self._limits.discrete.all():
            raise NadaError(
                "ambiguity 'count' needs discrete data, where outcomes repeat exactly. Use box or distance."
            )
        self._records: dict[Members, tuple[Judgement, Groups]] = {}
        self._made: list[Samples] = []
        self._data, self._length = data, len(data)

    @property
    def data(self) -> Transitions:
        """The given samples, followed by those made on demand that some group or witness shows."""
        if len(self._data) < self._length:
            self._data = Samples.joined(self._made).appended_to(self._walk)
        return self._data

    def judge(self, members: Members) -> Judgement:
        return self._record(members)[0]

    def groups(self, members: Members) -> Groups:
        return self._record(members)[1]

    def ambiguity(self, members: Members, attempt: int) -> float:
        channels = channels_of(self._walk, members)
        return float(self._lambda(self._primary(members, attempt).outcomes(channels), channels).max())

    def examine(self, members: Members, memory: Sequence[Samples] = ()) -> Finding:
        data, channels = self._walk, channels_of(self._walk, members)
        names, candidates = data.outcome_names(members), tuple(name for name in data.names if name not in members)
        tally = Tally(*np.zeros((3, len(candidates), len(names))))
        conflicts, compared = np.zeros((2, len(names)))
        worst, support, unfilled, work = -1.0, 0, 0, 0
        used: set[int] = set()
        pairs, extensions = None, ()
        for attempt in range(self._parameters.max_failure_count):
            groups = self._primary(members, attempt)
            outcomes = groups.outcomes(channels)
            conflicts += functions.different(outcomes, outcomes[:, :1], self._limits.theta[channels]).sum(axis=(0, 1))
            compared += np.isfinite(outcomes[:, 1:] - outcomes[:, :1]).sum(axis=(0, 1))
            support += int(groups.present[groups.present[:, 1:].any(axis=1)].sum())
            work += groups.index.size
            if memory and not attempt:
                recalled = self._around(Samples.joined(memory), members, 2, groups.index.shape[1])
                groups = Samples.joined([recalled, groups])
                outcomes = groups.outcomes(channels)
            values = self._lambda(outcomes, channels)
            if values.max() > worst:
                worst, shown = float(values.max()), (groups, values)
            if found := self._compare(groups, members, candidates, attempt, used):
                pairs, tally = found, tally + found.tally
                unfilled, work = unfilled + found.unfilled, work + found.work
                extensions = tally.extensions(candidates, names, tested=not self._one_phase)
            if extensions or work > MOST_WORK:
                break
        best = extensions[0] if extensions else None
        helped = pairs.resolved[candidates.index(best.name)] if pairs and best else None
        judgement = Judgement(
            members=members,
            ambiguity=worst,
            outcomes=dict(zip(names, (conflicts / np.maximum(compared, 1)).tolist(), strict=True)),
            gains={name: gain for name, gain in zip(candidates, tally.gains.tolist(), strict=True) if gain > 0},
            extensions=extensions,
            witness=self._witness(pairs.coarse, members, best and best.name, helped) if pairs else None,
            support=support,
            count=int(worst) if self._parameters.ambiguity != "distance" and self._limits.discrete.all() else None,
        )
        self._records[members] = judgement, self._show(*shown)
        remembered = pairs.coarse[np.argsort(-helped.sum(axis=1))[:REMEMBERED], 0] if helped is not None else None
        return Finding(judgement, "" if extensions else self._doubt(judgement, tally, unfilled), remembered, work)

    def _record(self, members: Members) -> tuple[Judgement, Groups]:
        if members not in self._records:
            self.examine(members)
        return self._records[members]

    def _primary(self, members: Members, attempt: int) -> Samples:
        sizes = self._parameters.group_count, self._parameters.neighbour_count
        columns = tuple(self._walk.indices(members))
        return self._collector.groups(columns, self._limits.epsilon, *sizes, attempt, self._one_phase)

    def _around(self, centres: Samples, members: Members, purpose: int, places: int) -> Samples:
        return self._collector.around(
            centres, tuple(self._walk.indices(members)), self._limits.epsilon, places, purpose
        )

    def _lambda(self, outcomes: Array, channels: Array) -> Array:
        if self._parameters.ambiguity == "distance":
            return functions.distance(outcomes, self._limits.theta[channels], self._limits.unit[channels])
        if self._parameters.ambiguity == "count":
            return functions.count(outcomes)
        return functions.box(outcomes, self._limits.theta[channels])

    def _conflict(self, outcomes: Array, channels: Array) -> Array:
        """How differently from its centre each place ends."""
        centre, theta = outcomes[..., :1, :], self._limits.theta[channels]
        if self._parameters.ambiguity == "distance":
            return functions.distances(outcomes, centre, theta, self._limits.unit[channels])
        return functions.different(outcomes, centre, theta).astype(float)

    def _compare(
        self, groups: Samples, members: Members, candidates: Members, attempt: int, used: set[int]
    ) -> _Pairs | None:
        """Pair groups around conflicting samples with the groups that each candidate makes of them."""
        limits, channels, places = self._limits, channels_of(self._walk, members), groups.index.shape[1]
        most = max(2, min(2 * self._parameters.group_count, SECONDARY_PLACES // places))
        if self._one_phase:
            coarse = groups[self._conflict(groups.outcomes(channels), channels).any(axis=(1, 2))][: 10 * most]
        else:
            centres = groups[conflicting(groups.outcomes(channels), limits.theta[channels], most)]
            # A log would give the same group again, which is no new evidence.
            fresh = [k for k, index in enumerate(centres.index) if index < 0 or not (index in used or used.add(index))]
            # New members, since the old group was picked for being ambiguous, and any other would look better.
            coarse = self._around(centres[fresh], members, 3 + attempt, places)
        if not len(coarse):
            return None
        outcomes, added = coarse.outcomes(channels), np.array(self._walk.indices(candidates), int)
        values = np.moveaxis(coarse.before[..., added], 2, 0)
        apart = functions.different(
            values, values[..., :1], np.maximum(limits.epsilon[added], limits.theta[added])[:, None, None]
        )
        before = self._conflict(outcomes, channels)
        if self._one_phase:
            after, paired = before * ~apart[..., None], np.ones((*apart.shape, 1), bool)
        else:
            finer = self._secondary(coarse, members, added, apart, attempt)
            after, paired = self._conflict(finer, channels), np.isfinite(finer - outcomes)
        before, after = before * paired, after * paired
        unfilled = int((apart & ~paired.any(axis=3)).sum())
        return _Pairs(coarse, Tally.of(before, after), (before - after).sum(axis=2), unfilled, int(apart.sum()))

    def _secondary(self, coarse: Samples, members: Members, added: Array, apart: Array, attempt: int) -> Array:
        """The outcomes of the second phase: members that a candidate sets apart are replaced, and the rest reused."""
        channels, columns = channels_of(self._walk, members), np.array(self._walk.indices(members), int)
        outcomes = np.repeat(coarse.outcomes(channels)[None], len(added), axis=0)
        rng = generator(self._parameters.seed, 0, attempt, *columns)
        shattered = np.argwhere(apart.any(axis=2))
        size = max(1, MOST_VALUES // coarse.before[0].size)
        for first in range(0, len(shattered), size):
            candidate, pair = shattered[first : first + size].T
            finer = coarse[pair].only(~apart[candidate, pair])
            wider = np.c_[np.tile(columns, (len(pair), 1)), added[candidate]]
            self._collector.sampler.fill(finer, wider, self._limits.epsilon, rng)
            outcomes[candidate, pair] = finer.outcomes(channels)
        return outcomes

    def _witness(
        self, coarse: Samples, members: Members, separator: str | None, helped: Array | None
    ) -> Witness | None:
        """A centre and a member in conflict with it, from the pair that the separator helps most."""
        channels = channels_of(self._walk, members)
        conflict = self._conflict(coarse.outcomes(channels), channels) > 0
        if separator:
            values = coarse.before[..., self._walk.names.index(separator)]
            gap = np.nan_to_num(abs(values - values[:, :1]))
            conflict = (
                conflict * (gap / np.maximum(gap.max(axis=1, keepdims=True), 1e-300))[..., None] * helped[:, None]
            )
        if conflict.max() <= 0:
            return None
        pair, place, channel = np.unravel_index(conflict.argmax(), conflict.shape)
        first, second = self._keep(coarse[pair, [0, place]])
        return witness(self.data, members, (first, second), self._walk.outcome_names(members)[channel], separator)

    def _show(self, groups: Samples, values: Array) -> Groups:
        """Some of the groups with look-alikes, the most ambiguous among them."""
        full = np.flatnonzero(groups.present[:, 1:].any(axis=1))
        most = max(2, SHOWN_PLACES // groups.index.shape[1])
        chosen = np.union1d(full[np.argsort(-values[full], kind="stable")[: most // 4 + 1]], full[-(3 * most // 4) :])
        groups, data, limits = groups[chosen], self._walk, self._limits
        return Groups(
            samples=self._keep(groups[groups.present]),
            labels=np.nonzero(groups.present)[0],
            ambiguity=values[chosen] / max(values.max(), 1e-300),
            epsilon=dict(zip(data.names, limits.epsilon.tolist(), strict=False)),
            theta={data.target.name: float(limits.theta[-2])}
            | dict(zip(data.names, limits.theta.tolist(), strict=False)),
        )

    def _keep(self, samples: Samples) -> Array:
        """Where these samples lie in `data`, once those made on demand have joined it."""
        made, index = samples.index < 0, samples.index.copy()
        index[made] = self._length + np.arange(made.sum())
        self._made.append(samples[made])
        self._length += int(made.sum())
        return index

    def _doubt(self, judgement: Judgement, tally: Tally, unfilled: int) -> str:
        channels, limits = channels_of(self._walk, judgement.members), self._limits
        if not judgement.support:
            return "No group found a second member, so nothing could be compared. Lower ρ, or raise N_max or samples."
        for name, theta, spread in zip(
            judgement.outcomes, limits.theta[channels], limits.spread[channels], strict=True
        ):
            if 0 < spread <= theta:
                return (
                    f"The threshold θ of {name} ({theta:.3g}) exceeds every difference in it ({spread:.3g}), "
                    "so it can never look ambiguous. Lower κ or raise ρ."
                )
        return ""
