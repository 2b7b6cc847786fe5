"""`auto` on data whose states do not recur: groups are a few dozen neighbours, with the trend removed."""

from functools import cached_property

import numpy as np

from nada.ambiguity.auto.findings import Findings
from nada.ambiguity.auto.partition import Partition
from nada.ambiguity.judgement import Groups, Judgement, Witness, witness
from nada.codes import codes, refine
from nada.parameters import Parameters
from nada.prediction.constants import MISFIT, NEGLIGIBLE, RESOLVED, TOLERANCE
from nada.prediction.dependence import MARGIN, every_pair, threshold
from nada.prediction.functions import Functions
from nada.prediction.models import model_of
from nada.prediction.residuals import normalised, typical, winsorised
from nada.prediction.sample import Sample
from nada.transitions import Array, Members


class Neighbourhoods:
    """Judges sets of any mix of numbers and categories, on GroupCount × NeighbourCount samples."""

    exact, scan_limit, work = False, 0, 0

    def __init__(self, sample: Sample, functions: Functions, parameters: Parameters) -> None:
        self.data, self._functions, self._parameters = sample.data, functions, parameters
        size = parameters.group_count * parameters.neighbour_count
        self._sample = sample.thinned(size, np.random.default_rng(parameters.seed))

    def judge(self, members: Members, parent: Members | None = None) -> Judgement:
        view = self._view(members)
        removed = [name for name in parent or () if name not in members]
        outcome, separator = view.findings.case(*removed[:1])
        shown = outcome and (separator or view.findings.ambiguity[outcome] >= TOLERANCE)
        return view.findings.judgement(
            members,
            view.witness(outcome, separator) if outcome and shown else None,
            support=int(view.partition.sizes[view.partition.freedom > 0].sum()),
            determined=view.determined,
        )

    def refutes(self, members: Members) -> bool:
        return False

    def witness(self, members: Members, outcome: str, separator: str) -> Witness | None:
        return self._view(members).witness(outcome, separator)

    def groups(self, members: Members) -> Groups:
        view = self._view(members)
        filled = view.partition.filled
        samples = self._sample.indices[view.partition.rows[filled]]
        return Groups(samples, np.nonzero(filled)[0], view.ambiguity.max(axis=1).astype(float))

    def _view(self, members: Members) -> "Grouping":
        return Grouping(self._sample, self._functions, members, self._parameters)


class Grouping:
    """One set's groups, and what the trend leaves in them of its outcomes and of the left-out variables."""

    def __init__(self, sample: Sample, functions: Functions, members: Members, parameters: Parameters) -> None:
        self._sample, self._functions, self._members = sample, functions, members
        data = sample.data
        state = sample.now.of(data.indices(members))
        self._variables = np.flatnonzero(~np.isin(sample.now.owners, data.indices([*members, *sample.features])))
        self._others = [data.names[j] for j in sample.now.owners[self._variables]]
        responses, self._outcomes = sample.responses(members)
        self._values = np.concatenate([responses, sample.now.values[self._variables]])
        self._count = count = len(responses)
        self._trend = trend = (
            model_of(sample, state, sample.actions, seed=parameters.seed).trained(responses, 0).fit(self._values)
        )
        inputs = np.concatenate([sample.actions.values, state.values])
        discrete, size = np.r_[sample.actions.discrete, state.discrete], parameters.neighbour_count
        strata, exact = _strata(np.nan_to_num(inputs), discrete, len(sample.actions), size)
        rows = np.flatnonzero(trend.known[:count].any(axis=0))
        self.partition = partition = Partition(rows, strata, inputs[~exact], size)
        spread = np.sqrt(trend.totals / np.maximum(trend.known.sum(axis=1), 1)) + 1e-9
        self._known = partition.gather(trend.known)
        self._left = partition.residuals(partition.gather(trend.residuals / spread.astype(np.float32)[:, None]))
        self._left *= self._known
        self._squares = np.einsum("gsv,gsv->gv", self._left, self._left)
        self._weights = partition.freedom / max(partition.freedom.sum(), 1)
        variance = self._squares[:, :count] / np.maximum(partition.freedom, 1)[:, None]
        self.ambiguity = variance / (variance + parameters.rho**-2)
        """As (group, response)."""
        self._spread = spread

    @cached_property
    def determined(self) -> Members:
        free = {name for name, fixed in zip(self._others, self._fixed, strict=True) if not fixed}
        return tuple(name for name in dict.fromkeys(self._others) if name not in free)

    @cached_property
    def findings(self) -> Findings:
        ambiguity = self._weights @ self.ambiguity
        worst: dict[str, float] = {}
        for name, value in zip(self._outcomes, ambiguity.tolist(), strict=True):
            worst[name] = max(worst.get(name, 0.0), value * (value > NEGLIGIBLE))
        found, free = Findings(self._sample.data.names, worst), np.flatnonzero(~self._fixed)
        if not len(free) or not self.partition.freedom.any():
            return found
        shares, z = np.concatenate([self._steady(free), self._varying(free)], axis=1)
        linear = np.vecdot(*[self._trend.linear[self._count + free]] * 2) / self._trend.totals[self._count + free]
        misfit = linear / self._unexplained[free] - 1
        passed = (z >= threshold(z.size)) & (shares * ambiguity[:, None] >= RESOLVED) & (shares >= MISFIT * misfit)
        shares, z, useful = (shares * (z > MARGIN)).max(axis=0), (z * passed).max(axis=0), passed.any(axis=0)
        for k, j in np.transpose(np.nonzero((shares > MISFIT**2) | useful)).tolist():
            found.add(self._others[free[j]], self._outcomes[k], shares[k, j], z[k, j], useful[k, j])
        return found

    def witness(self, outcome: str, separator: str | None) -> Witness | None:
        """Two samples of one group, as close as can be, that differ in the outcome and in the separator."""
        partition, responses = self.partition, np.flatnonzero(np.equal(self._outcomes, outcome))
        k = responses[self.ambiguity[:, responses].sum(axis=0).argmax()]
        differing, promise = [k], self.ambiguity[:, k]
        if separator is not None:
            variables = self._count + np.flatnonzero(np.equal(self._others, separator))
            fits = (self._left[:, None, :, k] @ self._left[:, :, variables])[:, 0] ** 2
            fits /= self._squares[:, [k]] * self._squares[:, variables] + 1e-12
            best = (promise @ fits).argmax()
            differing, promise = [k, variables[best]], promise * (fits[:, best] + 0.1) * partition.sizes
        groups = np.argsort(-promise, kind="stable")[:4]
        rows, points = partition.rows[groups], partition.points[groups]
        lengths = (points * points).sum(axis=2)
        score = 1 / (np.sqrt(abs(lengths[:, :, None] + lengths[:, None, :] - 2 * points @ points.mT)) + 0.01)
        for j, power in zip(differing, (1, 0.5), strict=False):
            known, seen = self._known[groups, :, j], np.nan_to_num(self._values[j, rows]) / self._spread[j]
            score *= (
                np.minimum(_gaps(self._left[groups, :, j]), _gaps(seen)) ** power * known[:, :, None] * known[:, None]
            )
        if not score.size or not score.max() > 1e-4:
            return None
        group, *pair = np.unravel_index(score.argmax(), score.shape)
        first, second = sorted(self._sample.indices[rows[group, pair]])
        return witness(self._sample.data, self._members, (first, second), outcome, separator)

    @cached_property
    def _unexplained(self) -> Array:
        """The share of each left-out variable's variance that the trend and the planes leave."""
        scale = self.partition.sizes.sum() / max(self.partition.freedom.sum(), 1)
        known = self._trend.known[self._count :].sum(axis=1)
        local = self._squares[:, self._count :].sum(axis=0) * scale / np.maximum(known, 1)
        return np.minimum(local, self._trend.unexplained[self._count :]) + 1e-30

    @cached_property
    def _fixed(self) -> Array:
        """Which left-out variables the set and the action seem to fix. The audit asks more."""
        trend, others = self._trend, slice(self._count, None)
        linear = typical(trend.linear[others], trend.known[others])
        flat = [
            part[..., others].reshape(-1, len(linear)).T if len(linear) else part for part in (self._left, self._known)
        ]
        if not len(linear) or not self.partition.freedom.any():
            return np.zeros(len(linear), bool)
        usual = typical(*flat) * self._spread[others]
        fixed = (self._unexplained <= NEGLIGIBLE) | ((self._unexplained <= MISFIT) & (usual**2 <= MISFIT * linear**2))
        loose = np.flatnonzero(~fixed)
        columns = self._sample.data.indices(self._members)
        fixed[loose[list(self._functions.find(columns, self._variables[loose], linear[loose]))]] = True
        return fixed

    def _steady(self, free: Array) -> Array:
        """Shares and z-scores of an effect that is alike everywhere, as (2, straight or even, response, variable)."""
        trend, count = self._trend, self._count
        y, z = normalised(winsorised(trend.residuals[:count], trend.known[:count])), trend.residuals[count + free]
        tested = every_pair(y, np.concatenate([z, normalised(abs(z))]))
        return np.array([tested.share, tested.z]).reshape(2, count, 2, len(free)).transpose(0, 2, 1, 3)

    def _varying(self, free: Array) -> Array:
        """The same for an effect that varies from group to group, on a response or on its size.

        A group's correlation in one half of the log is multiplied by that in the other, so that neighbours from one
        episode, which share every slow column, are no evidence.
        """
        partition, count = self.partition, self._count
        if not partition.local:
            return np.zeros((2, 0, count, len(free)))
        units = []
        for left in (self._left[..., :count], self._left[..., count + free]):
            both = np.concatenate([left, partition.residuals(abs(left))], axis=2)
            units.append(both / np.sqrt(np.einsum("gsv,gsv->gv", both, both) + 1e-9)[:, None, :])
        y, z = units
        first = (y * (partition.rows < self._sample.split)[..., None]).mT @ z
        weights = np.tile(self.ambiguity * self._weights[:, None], 2)
        # The plane that both halves share makes them agree a little by itself.
        chance = (partition.sizes - partition.freedom) / np.maximum(partition.freedom, 1) / partition.sizes
        agreement = (4 * first * (y.mT @ z - first) - chance.astype(np.float32)[:, None, None]) * weights.astype(
            np.float32
        )[..., None]
        total = agreement.sum(axis=0)
        shares = total / (weights.sum(axis=0)[:, None] + 1e-30)
        shares[count:] /= 2
        found = np.array([shares, total / np.sqrt((agreement * agreement).sum(axis=0) + 1e-30)])
        return found.reshape(2, 2, count, 2, len(free)).transpose(0, 1, 3, 2, 4).reshape(2, 4, count, len(free))


def _strata(inputs: Array, discrete: Array, actions: int, size: int) -> tuple[Array, Array]:
    """Codes for the discrete inputs, taken for as long as their strata can fill half a group, and which those are."""
    strata, exact = np.zeros(inputs.shape[1], np.int64), np.zeros(len(inputs), bool)
    for j in np.flatnonzero(discrete):
        finer = refine(strata, codes(inputs[j]))
        if (finer.max(initial=0) + 1) * (2 if j < actions else size / 2) <= len(finer):
            strata, exact[j] = finer, True
    return strata, exact


def _gaps(values: Array) -> Array:
    """The distance between every two values of each group."""
    return abs(values[:, :, None] - values[:, None, :])
