"""One look at a set: its groups on some rows of the pool, and what each left-out measurable does there."""

from functools import cached_property

import numpy as np

from nada.ambiguity.auto.association import ROUNDING, SIGNED, TESTS, Leftover, Residuals
from nada.ambiguity.auto.cells import Cells
from nada.ambiguity.auto.pool import Pool
from nada.ambiguity.auto.scaling import table
from nada.ambiguity.auto.significance import threshold
from nada.ambiguity.codes import representatives
from nada.transitions import Array, Members

LEAST_RESOLVED = 0.001
"""No measurable counts for resolving less ambiguity than this, however sure the evidence."""
LOCAL_MISFIT, SHARED_MISFIT = 0.1, np.where(SIGNED, 0.02, 0.06)[:, None, None]
"""Where the set explains a measurable, the regression's misfit of it can mimic a gain. These are the shares to beat
if the set fixes it in nearly every group and, for each test, if the set explains nearly all its variance."""
UNRELATED, CLOSE = 0.1, 0.95
"""Shares of a measurable's variance that a set explains."""
PLACEBOS = 16
COARSER, LASTING = 8, 0.7


class Look:
    """Some outcomes of a set, on the rows where they are all known."""

    def __init__(
        self, pool: Pool, members: Members, outcomes: Members, rows: Array, size: int, rho: float, blind: bool = False
    ) -> None:
        self.pool, self.members, self.rows, self.size, self.rho = pool, members, rows, size, rho
        self.cells = pool.cells(members, rows, size, blind)
        self.outcomes = [name for name in outcomes for _ in pool.responses(name)]
        """The outcome behind each response."""
        length = int(rows.max(initial=-1)) + 1
        responses = table([curve[:length] for name in outcomes for curve in pool.responses(name)], length)
        self.residuals = Residuals(self.cells, self.cells.gather(responses), 1 / rho)
        self.others = [name for name in pool.data.names if name not in members]
        self.values = self.cells.gather(pool.table).take(pool.data.indices(self.others), axis=2)
        self.leftover = Leftover.of(self.cells, self.values)
        derived = np.any([np.zeros(len(pool.columns), bool), *map(pool.functions_of, members)], axis=0)
        self.derived = np.take(derived, pool.data.indices(self.others))
        """Which left-out measurables are functions of one member."""
        self.leftover.free[:, self.derived] = False
        self.looseness = self.residuals.looseness(self.leftover)
        self.threshold = threshold(TESTS * len(self.outcomes) * len(self.others))

    @cached_property
    def tests(self) -> tuple[Array, Array]:
        """Ambiguity resolved and evidence, as (test, response, left-out measurable)."""
        return self.residuals.explain(self.values, self.leftover)

    @cached_property
    def least(self) -> Array:
        """How much each test must resolve to matter."""
        shared = SHARED_MISFIT * np.where(self.tests[1] >= 1.8 * self.threshold, 0.3, 1)  # Misfit is seldom so clear.
        misfit = LOCAL_MISFIT * (1 - self.looseness) ** 2 + shared * self.ties
        return LEAST_RESOLVED + misfit * (self.residuals.ambiguity[:, None] + 0.02)

    @cached_property
    def passed(self) -> Array:
        """Which tests are both significant and large enough to matter."""
        resolved, evidence = self.tests
        return (evidence >= self.threshold) & (resolved >= self.least)

    @cached_property
    def ties(self) -> Array:
        """The share of each left-out measurable's variance that the set explains."""
        left = self.leftover.squares.sum(axis=0) / max(self.residuals.freedom, 1)
        return np.clip(1 - left / (self.pool.variances[self.pool.data.indices(self.others)] + 1e-12), 0, 1)

    def share(self, resolved: Array) -> Array:
        """Ambiguity resolved, as a share of each response's."""
        return np.maximum(resolved, 0) / (self.residuals.ambiguity[:, None] + 1e-3)

    def beats_placebos(self, column: Array, passed: Array, evidence: Array, least: float) -> Array:
        """Which responses a column of the pool helps with far more than its own copies, shifted in time, do.

        Neighbours are often moments of one episode. Any slow column then mirrors their common misfit, and so do
        its shifted copies, which cannot be real causes.
        """
        in_time = np.argsort(self.pool.samples)
        shifts = np.linspace(0.1, 0.9, PLACEBOS) ** 1.1 * len(in_time)
        copies = np.zeros((len(in_time) + 1, PLACEBOS), np.float32)
        copies[in_time] = np.transpose([np.roll(column[in_time], int(shift)) for shift in shifts])
        values = self.cells.gather(copies)
        chance = self.residuals.explain(values, Leftover.of(self.cells, values))[1]
        # The signed sums come as absolute values about 0; the squared sums have a mean of their own.
        centre = np.where(SIGNED[:, None], 0, np.maximum(chance.mean(axis=2), 0))
        deviation = np.sqrt(((chance - centre[..., None]) ** 2).mean(axis=2))
        return (passed & (evidence - centre >= least * np.maximum(deviation, 1))).any(axis=0)

    def lasts(self, k: int) -> bool:
        """Whether a measurable stays as free in small groups as in large ones. A function of the set does not."""
        if self.looseness[k] >= 0.97:
            return True
        column = self.pool.table[:, self.pool.data.indices([self.others[k]])]
        if (states := self.pool.states(self.members)) is not None:  # Exact look-alikes settle the question.
            values, states = column[self.rows, 0], states[self.rows]
            return bool(np.mean(abs(values - values[representatives(states)][states]) > 0) > 0.01)
        coarse = Leftover.of(self._coarse, self._coarse.gather(column)).squares.sum() / self._coarse.freedom.sum()
        return bool(self.leftover.squares[:, k].sum() / self.cells.freedom.sum() >= LASTING * coarse)

    def persists(self, k: int) -> bool:
        """Whether what is new in a measurable is still there a step later, as a state is and an action is not."""
        data, j = self.pool.data, self.pool.data.names.index(self.others[k])
        later = self.pool.scaled(data.after[:, j : j + 1], [data.measurables[j].labels is not None])[0].values
        now, then = (
            self.leftover.values[:, :, k],
            Leftover.of(self.cells, self.cells.gather(table([later], len(later)))),
        )
        return bool((now * then.values[:, :, 0]).sum() ** 2 > 0.1 * (now * now).sum() * then.squares.sum())

    def faint(self) -> tuple[Array, Array, Array]:
        """Measurables that the set fixes closely but not exactly, with what that last bit resolves and the evidence.

        At a fast sampling rate the last position differs little from the present one, and yet holds the speed.
        """
        smooth = np.array([not self.pool.columns[j].discrete for j in self.pool.data.indices(self.others)], bool)
        close = np.flatnonzero((self.ties > CLOSE) & (self.ties < 1 - 10 * ROUNDING) & ~self.derived & smooth)
        squares = self.leftover.squares[:, close]
        free = squares > ROUNDING * np.maximum(self.cells.freedom, 1)[:, None]
        resolved, evidence = self.residuals.correlate(self.leftover.values.take(close, axis=2), squares, free)
        responses = len(self.outcomes)
        return close, resolved[0, :responses], evidence[0, :responses]

    def blind(self) -> "Look":
        """The same look with the action ignored."""
        outcomes = tuple(dict.fromkeys(self.outcomes))
        return Look(self.pool, self.members, outcomes, self.rows, self.size, self.rho, blind=True)

    def events(self) -> "Look | None":
        """A look at the few samples whose target is not its one usual value, if they differ among themselves."""
        data = self.pool.data
        if data.target.name not in self.outcomes or not len(self.rows):
            return None
        paid = data.reward[self.pool.samples[self.rows]]
        unusual = paid != np.sort(paid)[len(paid) // 2]
        if not 2 * self.size < unusual.sum() < len(paid) / 2 or paid[unusual].min() == paid[unusual].max():
            return None
        return Look(self.pool, self.members, (data.target.name,), self.rows[unusual], self.size, self.rho)

    def witness(self, response: int, separator: str | None) -> tuple[int, int] | None:
        """Two samples of one group, as close as can be, that differ in the response and in the separator."""
        left, promise = self.residuals.values[:, :, response], self.residuals.by_group[:, response]
        apart = np.ones_like(left)
        if separator is not None:
            k = self.others.index(separator)
            apart = self.leftover.values[:, :, k] * np.isfinite(self.values[:, :, k])
            fit = (left * apart).sum(axis=1) ** 2 / ((left * left).sum(axis=1) * self.leftover.squares[:, k] + 1e-12)
            promise = promise * self.leftover.free[:, k] * (fit + 0.1) * self.cells.sizes
        groups = np.argsort(-promise, kind="stable")[:4]
        rows, points = self.cells.rows[groups], self.cells.points[groups]
        seen = self.pool.responses(self.outcomes[response])[0][rows]
        score = np.minimum(_gaps(left[groups]), _gaps(seen))
        usable = self.cells.filled[groups]
        if separator is not None:
            score *= np.sqrt(np.minimum(_gaps(apart[groups]), _gaps(np.nan_to_num(self.values[groups, :, k]))))
            usable = usable & (apart[groups] != 0)
        lengths = (points * points).sum(axis=2)
        distance = lengths[:, :, None] + lengths[:, None, :] - 2 * points @ points.transpose(0, 2, 1)
        score = score * (usable[:, :, None] & usable[:, None, :]) / (np.sqrt(abs(distance)) + 0.01)
        if not score.size or not score.max() > 1e-4:
            return None
        group, first, second = np.unravel_index(score.argmax(), score.shape)
        first_sample, second_sample = sorted(self.pool.samples[rows[group, [first, second]]])
        return first_sample, second_sample

    @cached_property
    def _coarse(self) -> Cells:
        return self.pool.cells(self.members, self.rows, COARSER * self.size)


def _gaps(values: Array) -> Array:
    """The distance between every two values of each group."""
    return abs(values[:, :, None] - values[:, None, :])
