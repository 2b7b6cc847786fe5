"""`auto` on data whose states do not recur: groups are small cells of neighbours, with the trend removed."""

from functools import partial

import numpy as np

from nada.ambiguity.auto.findings import Findings
from nada.ambiguity.auto.history import Echo, echo
from nada.ambiguity.auto.look import UNRELATED, Look
from nada.ambiguity.auto.pool import pool_of
from nada.ambiguity.auto.scrutiny import (
    NOISY,
    combine,
    confirm,
    decisive,
    few_surprises,
    magnify,
    nothing_found,
    single_out,
    suspect,
    unmask,
)
from nada.ambiguity.judgement import Groups, Judgement, witness
from nada.parameters import Parameters
from nada.transitions import Array, Members, Transitions

GLANCE_ROWS = 2_500
"""Most sets are refuted on this many rows. Only one that survives is judged on the whole pool."""
KEPT_GLANCES = 3
ENOUGH, ENOUGH_UNDER_NOISE = 150, 400
"""It takes so many samples for each member to trust a set."""
FIXED = 0.02
"""A set fixes a measurable that is free in no more than this share of the samples."""


class Neighbourhoods:
    """Judges sets of any mix of real numbers and categories. docs/method.md gives the method."""

    exact, scan_limit = False, 0

    def __init__(self, data: Transitions, parameters: Parameters) -> None:
        self.data = data
        self._size, self._rho = parameters.neighbour_count, parameters.rho
        self._pool = pool_of(data, parameters.group_count * self._size, parameters.seed)
        self._glance_rows = GLANCE_ROWS if len(self._pool) > 2 * GLANCE_ROWS else len(self._pool)
        self._glances: dict[Members, list[Look]] = {}

    def judge(self, members: Members, separator: str | None = None) -> Judgement:
        return self._judge(members, self._glance(members), separator)

    def judge_beside(self, members: Members, stable: Members) -> Judgement:
        looks = self._glance(members)
        if all(self.looseness(members, name) <= FIXED for name in stable if name not in members):
            return self._write(members, looks, nothing_found(looks), vouched=True)
        return self._judge(members, looks, state=stable)

    def refutes(self, members: Members) -> bool:
        return False

    def looseness(self, members: Members, name: str) -> float:
        look = self._glance(members)[0]
        return float(look.looseness[look.others.index(name)])

    def unrest(self, members: Members) -> float:
        return sum(nothing_found(self._glance(members)).ambiguity.values())

    def history(self, members: Members) -> Echo | None:
        # Echoes in real numbers are large. Those in discrete states may hang on a rare event.
        rows = self._glance_rows if self._pool.states(members) is None else len(self._pool)
        return echo(self._pool, rows, lambda count, wanted: self._looks(members, count, wanted), members)

    def groups(self, members: Members) -> Groups:
        look = self._looks(members, len(self._pool))[-1]
        labels = np.nonzero(look.cells.filled)[0]
        samples = self._pool.samples[look.cells.rows[look.cells.filled]]
        return Groups(samples, labels, look.residuals.by_group.max(axis=1).astype(float))

    def _looks(self, members: Members, count: int, wanted: Array | bool = True) -> list[Look]:
        """One look for the target and the episode's end and, if other rows lack them, one for the next members."""
        names = self.data.outcome_names(members)
        parts = [[name for name in names if (name in members) == inside] for inside in (False, True)]
        known = [np.all([self._pool.known(members, name, count) for name in part], axis=0) for part in parts]
        blocks = [(part, rows) for part, rows in zip(parts, known, strict=True) if part]
        if len(blocks) == 2 and np.array_equal(*known):
            blocks = [(list(names), known[0])]
        return [
            Look(self._pool, members, tuple(part), np.flatnonzero(rows & wanted), self._size, self._rho)
            for part, rows in blocks
        ]

    def _glance(self, members: Members) -> list[Look]:
        """The quick look. The last few are kept, since the search asks several things of each set."""
        looks = self._glances.pop(members, None) or self._looks(members, self._glance_rows)
        self._glances = dict([*self._glances.items(), (members, looks)][-KEPT_GLANCES:])
        return looks

    def _judge(
        self, members: Members, looks: list[Look], separator: str | None = None, state: Members = ()
    ) -> Judgement:
        """Look ever harder for a useful extension. Those in `state` are known not to be mere functions of others."""
        glance, found = looks, decisive(looks)
        if not found.useful and self._glance_rows < len(self._pool):
            # Coarse groups fit badly, but that cannot flatter a measurable that is unrelated to the set.
            confirm(looks[0], found, among=looks[0].ties < UNRELATED)
        if not found.useful and self._glance_rows < len(self._pool):
            looks = self._looks(members, len(self._pool))
            found = decisive(looks)
        for search in (partial(confirm, state=state), magnify, unmask, single_out, combine, suspect):
            for look in glance if search is unmask else looks:
                if not found.useful:
                    search(look, found)
        return self._write(members, looks, found, separator)

    def _write(
        self, members: Members, looks: list[Look], found: Findings, wanted: str | None = None, vouched: bool = False
    ) -> Judgement:
        outcome, separator = found.case(wanted)
        shown = None
        for look in looks:
            if outcome in look.outcomes and (separator or found.ambiguity[outcome] >= NOISY):
                pair = look.witness(look.outcomes.index(outcome), separator)
                shown = pair and witness(self.data, members, pair, outcome, separator)
        last = looks[-1]
        fixed = ((last.looseness < 0.5) | (last.ties > 0.997)) & (last.residuals.freedom > 0)
        determined = tuple(name for name in np.array(last.others, object)[fixed] if name not in found.useful)
        support = min(int(look.cells.sizes[look.cells.freedom > 1].sum()) for look in looks)
        needed = (ENOUGH_UNDER_NOISE if max(found.ambiguity.values()) >= NOISY else ENOUGH) * max(len(members), 2)
        doubt = ""
        if not vouched and not found.useful:
            doubt = found.doubt(support, needed) or ("" if fixed.all() else few_surprises(looks))
        doubt = doubt and f"{doubt} {self._remedy(support)}"
        return found.judgement(members, shown, support=support, determined=determined, doubt=doubt)

    def _remedy(self, support: int) -> str:
        if len(self._pool) < len(self.data):
            return "Raise GroupCount to examine more samples."
        return (
            "Use more samples." if 2 * support >= len(self.data) else "Use more samples, larger groups or fewer gaps."
        )
