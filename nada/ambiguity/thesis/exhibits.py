"""The samples that a sampled judgement puts on show: its witness and some of its groups."""

from dataclasses import replace

import numpy as np

from nada.ambiguity.judgement import Groups, Witness, witness
from nada.ambiguity.thesis.comparison import TINY, Pairs
from nada.ambiguity.thesis.lens import Lens
from nada.ambiguity.thesis.samples import Samples
from nada.transitions import Array, Transitions

SHOWN_PLACES, SHOWN_VALUES = 1_000, 12_000


class Exhibits:
    """Gives each sample on show an index. Those made on demand go after the given ones, and the rest are forgotten."""

    def __init__(self, given: Transitions) -> None:
        self._given = self._data = given
        self._made: list[Samples] = []
        self._length = len(given)

    @property
    def data(self) -> Transitions:
        if len(self._data) < self._length:
            self._data = Samples.joined(self._made).appended_to(self._given)
        return self._data

    def witness(self, lens: Lens, pairs: Pairs, separator: str | None) -> Witness | None:
        """A centre and a member in conflict with it, from the group that the separator helps most."""
        score = lens.conflict(lens.outcomes(pairs.coarse))
        if separator:
            k = lens.candidates.index(separator)
            values = pairs.coarse.before[..., lens.added[k]]
            gap = np.nan_to_num(abs(values - values[:, :1])) * lens.apart(pairs.coarse)[k]
            gap /= gap.max(axis=1, keepdims=True, initial=TINY)
            score = (score > 0) * gap[..., None] * pairs.resolved[k][:, None]
        if score.max() <= 0:
            return None
        group, place, outcome = np.unravel_index(score.argmax(), score.shape)
        both = pairs.coarse[group, [0, place]]
        first, second = self._indices(both).tolist()
        if first < len(self._given):
            return witness(self._given, lens.members, (first, second), lens.names[outcome], separator)
        found = witness(both.alone(self._given, first), lens.members, (0, 1), lens.names[outcome], separator)
        return replace(found, first=replace(found.first, sample=first), second=replace(found.second, sample=second))

    def groups(self, lens: Lens, groups: Samples, values: Array) -> Groups:
        """Some of the groups that have look-alikes, with the most ambiguous among them."""
        full = np.flatnonzero(groups.present[:, 1:].any(axis=1))
        most = max(4, min(SHOWN_PLACES, SHOWN_VALUES // groups.before.shape[2]) // groups.index.shape[1])
        chosen = np.union1d(full[np.argsort(-values[full], kind="stable")[: most // 4]], full[-(3 * most // 4) :])
        groups, names, limits = groups[chosen], self._given.names, lens.limits
        target = {self._given.target.name: float(limits.theta[len(names)])}
        return Groups(
            samples=self._indices(groups[groups.present]),
            labels=np.nonzero(groups.present)[0],
            ambiguity=values[chosen] / (values.max() or 1),
            epsilon=dict(zip(names, limits.epsilon.tolist(), strict=False)),
            theta=target | dict(zip(names, limits.theta.tolist(), strict=False)),
        )

    def _indices(self, samples: Samples) -> Array:
        made, index = samples.index < 0, samples.index.copy()
        index[made] = self._length + np.arange(made.sum())
        self._made.append(samples[made])
        self._length += int(made.sum())
        return index
