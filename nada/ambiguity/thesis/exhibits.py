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

    def show(
        self, lens: Lens, groups: Samples, pairs: Pairs | None, separator: str | None
    ) -> tuple[Witness | None, Groups]:
        """A witness, and some groups that have look-alikes: its own first, and the most ambiguous among the rest."""
        values, full = lens.ambiguity(lens.outcomes(groups)), np.flatnonzero(groups.present[:, 1:].any(axis=1))
        most = max(4, min(SHOWN_PLACES, SHOWN_VALUES // groups.before.shape[2]) // groups.index.shape[1])
        groups = groups[np.union1d(full[np.argsort(-values[full], kind="stable")[: most // 4]], full[-3 * most // 4 :])]
        case = _case(lens, pairs, separator) if pairs else None
        if pairs and case:
            groups = Samples.joined([pairs.coarse[case[:1]], groups])
        values, names, limits = lens.ambiguity(lens.outcomes(groups)), self._given.names, lens.limits
        target = {self._given.target.name: float(limits.theta[len(names)])}
        index = self._indices(groups)
        shown = Groups(
            samples=index[groups.present],
            labels=np.nonzero(groups.present)[0],
            ambiguity=values / (values.max(initial=0) or 1),
            epsilon=dict(zip(names, limits.epsilon.tolist(), strict=False)),
            theta=target | dict(zip(names, limits.theta.tolist(), strict=False)),
        )
        if not case:
            return None, shown
        _, place, outcome = case
        first, second = index[0, [0, place]].tolist()
        if first < len(self._given):
            return witness(self._given, lens.members, (first, second), lens.names[outcome], separator), shown
        # Written from the group alone, since `data` is dear to rebuild.
        found = witness(groups[0].alone(self._given, first), lens.members, (0, place), lens.names[outcome], separator)
        cases = replace(found.first, sample=first), replace(found.second, sample=second, row=second + 1)
        return replace(found, first=cases[0], second=cases[1]), shown

    def _indices(self, samples: Samples) -> Array:
        made, index = samples.present & (samples.index < 0), samples.index.copy()
        index[made] = self._length + np.arange(made.sum())
        self._made.append(samples[made])
        self._length += int(made.sum())
        return index


def _case(lens: Lens, pairs: Pairs, separator: str | None) -> list[int]:
    """The group, place and outcome of a conflict with a centre, where the separator helps most. Empty if none."""
    score = lens.conflict(lens.outcomes(pairs.coarse))
    if separator:
        k = lens.candidates.index(separator)
        values = pairs.coarse.before[..., lens.added[k]]
        gap = np.nan_to_num(abs(values - values[:, :1])) * lens.apart(pairs.coarse)[k]
        gap /= gap.max(axis=1, keepdims=True, initial=TINY)
        score = (score > 0) * gap[..., None] * pairs.resolved(k)[:, None]
    return list(map(int, np.unravel_index(score.argmax(), score.shape))) if score.max() > 0 else []
