"""`auto` on data whose states do not recur: groups are small cells of neighbours, with the trend removed."""

from functools import partial
from itertools import islice

import numpy as np

from nada.ambiguity.auto.association import MOSTLY, PLAINEST, Leftover
from nada.ambiguity.auto.findings import Findings
from nada.ambiguity.auto.hidden import Hidden
from nada.ambiguity.auto.history import Echo, echo
from nada.ambiguity.auto.look import CLOSE, LEAST_RESOLVED, LOCAL_MISFIT, UNRELATED, Look
from nada.ambiguity.auto.pool import pool_of
from nada.ambiguity.auto.scaling import table
from nada.ambiguity.auto.significance import FALSE_SUSPICIONS, SUSPECT_SHARE, threshold
from nada.ambiguity.judgement import Groups, Judgement, witness
from nada.parameters import Parameters
from nada.transitions import Array, Members, Transitions

GLANCE_ROWS = 2_500
"""Most sets are refuted on this many rows. Only one that survives is judged on the whole pool."""
DECISIVE_RESOLVED, DECISIVE_SHARE, DECISIVE_EVIDENCE, DECISIVE_LOOSENESS = 0.02, 0.08, 1.5, 0.6
SUSPECTS, KEPT_GLANCES = 5, 3
FAINT_RESOLVED, FAINT_SHARE = 0.04, 0.5
ENOUGH, ENOUGH_UNDER_NOISE, FEW_SURPRISES = 150, 400, 100
"""It takes so many samples for each member to trust a set, and so many surprises to call them noise."""
FIXED = 0.02
"""A set fixes a measurable that is free in no more than this share of the samples."""
NOISY = 0.03
"""Below this ambiguity nothing is left for products or for history to explain."""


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
            return self._write(members, looks, Findings(self.data.names, _ambiguity(looks)), vouched=True)
        return self._judge(members, looks, state=stable)

    def refutes(self, members: Members) -> bool:
        return False

    def looseness(self, members: Members, name: str) -> float:
        if any(self._pool.monotone(member, name) for member in members):
            return 0.0
        look = self._glance(members)[0]
        return float(look.looseness[look.others.index(name)])

    def unrest(self, members: Members) -> float:
        return sum(_ambiguity(self._glance(members)).values())

    def history(self, members: Members) -> Echo | None:
        return echo(self._pool, self._glance_rows, lambda count, wanted: self._looks(members, count, wanted), members)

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
        found = self._decisive(looks)
        if not found.useful and self._glance_rows < len(self._pool):
            # Coarse groups fit badly, but that cannot flatter a measurable that is unrelated to the set.
            self._confirm(looks[0], found, (), among=looks[0].ties < UNRELATED)
        if not found.useful and self._glance_rows < len(self._pool):
            looks = self._looks(members, len(self._pool))
            found = self._decisive(looks)
        for search in (partial(self._confirm, state=state), self._magnify, self._combine):
            for look in looks:
                if not found.useful:
                    search(look, found)
        return self._write(members, looks, found, separator)

    def _decisive(self, looks: list[Look]) -> Findings:
        """Every gain, with the significant ones counted as useful if any of them is beyond doubt."""
        found = Findings(self.data.names, _ambiguity(looks))
        sure = any(
            (
                (look.tests[0] >= DECISIVE_RESOLVED)
                & (look.share(look.tests[0]) >= DECISIVE_SHARE)
                & (look.tests[1] >= DECISIVE_EVIDENCE * look.threshold)
                & (look.looseness >= DECISIVE_LOOSENESS)
            ).any()
            for look in looks
        )
        for look in looks:
            resolved, evidence = look.tests
            shares = look.share((resolved * (evidence >= 3)).max(axis=0))
            useful, strength = np.logical_or.reduce(look.passed) & sure, evidence.max(axis=0)
            likely = (evidence >= threshold(evidence.size, FALSE_SUSPICIONS)) & (evidence < look.threshold)
            likely &= (look.share(resolved) >= SUSPECT_SHARE) & (resolved >= look.least) & (look.ties < CLOSE)
            found.suspects.update(look.others[k] for k in np.nonzero(likely)[2])
            for response, k in zip(*np.nonzero(shares), strict=True):
                at = response, k
                found.add(look.others[k], look.outcomes[response], shares[at], strength[at], useful[at])
        return found

    def _confirm(self, look: Look, found: Findings, state: Members, among: Array | bool = True) -> None:
        """Count the modest gains that are neither a function of the set nor an echo of time."""
        resolved, evidence = look.tests
        promise = (resolved * look.passed).max(axis=0) * among
        suspects = [k for k in np.argsort(-promise.sum(axis=0), kind="stable") if promise[:, k].any()]
        for k in islice((k for k in suspects if look.others[k] in state or look.lasts(k)), SUSPECTS):
            column = self._pool.columns[self.data.names.index(look.others[k])].values
            helped = look.beats_placebos(column, look.passed[..., k], evidence[..., k], look.threshold)
            if not helped.any():
                continue
            # Its near equals, such as its copies, count with it.
            equals = (promise[helped].sum(axis=0) >= promise[helped, k].sum() / 2) & (look.looseness >= MOSTLY)
            for j in {k, *np.flatnonzero(equals)}:
                for response in np.flatnonzero(helped & (promise[:, j] > 0)):
                    share, strength = look.share(promise)[response, j], evidence[:, response, j].max()
                    found.add(look.others[j], look.outcomes[response], share, strength, useful=True)
            return

    def _magnify(self, look: Look, found: Findings) -> None:
        """Count a measurable that the set all but fixes, if the little that is new in it resolves much."""
        if look.residuals.ambiguity.max() < FAINT_RESOLVED:
            return
        names, resolved, evidence = look.faint()
        shares = look.share(resolved)
        passed = (resolved >= FAINT_RESOLVED) & (shares >= FAINT_SHARE) & (evidence >= look.threshold)
        for response, k in zip(*np.nonzero(passed), strict=True):
            found.add(names[k], look.outcomes[response], shares[response, k], evidence[response, k], useful=True)

    def _combine(self, look: Look, found: Findings) -> None:
        """Count the measurables behind a product or a ragged shape that helps."""
        hidden = Hidden(look)
        least = threshold(len(look.outcomes) * (len(self.data.names) + 1) ** 3)
        for response in np.flatnonzero(look.residuals.ambiguity >= NOISY).tolist():
            if not (products := hidden.proposals(response)):
                continue
            values = look.cells.gather(table([product for _, product in products], len(self._pool)))
            resolved, evidence = look.residuals.explain(values, Leftover.of(look.cells, values))
            ties = np.array([max(look.ties[look.others.index(name)] for name in names) for names, _ in products])
            large = resolved >= 5 * LEAST_RESOLVED + LOCAL_MISFIT * ties
            passed = PLAINEST[:, None, None] & (evidence >= least) & large
            promise = (resolved * passed).max(axis=0)
            k = int(promise[response].argmax())
            names, product = products[k]
            if promise[response, k] and look.beats_placebos(product, passed[..., k], evidence[..., k], least)[response]:
                share, strength = look.share(promise)[response, k], evidence[:, response, k].max()
                for name in names:
                    found.add(name, look.outcomes[response], share, strength, useful=True)
                    found.partners[name] = tuple(other for other in names if other != name)
                return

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
        doubt = "" if vouched else found.doubt(support, needed, len(self.data))
        if not (vouched or doubt or found.useful or fixed.all()):
            doubt = _few_surprises(looks)
        return found.judgement(members, shown, support=support, determined=determined, doubt=doubt)


def _few_surprises(looks: list[Look]) -> str:
    """Why a set is in doubt, if it explains next to nothing of an outcome that only a few samples make ambiguous."""
    for look in looks:
        left = look.residuals
        for k in np.flatnonzero((left.ambiguity >= NOISY) & (left.variance > 0.7)):
            if (count := left.surprises(k)) < FEW_SURPRISES:
                return f"{look.outcomes[k]} surprises only about {count} times, too few to find why. Use more samples."
    return ""


def _ambiguity(looks: list[Look]) -> dict[str, float]:
    worst: dict[str, float] = {}
    for look in looks:
        for name, value in zip(look.outcomes, look.residuals.ambiguity.tolist(), strict=True):
            worst[name] = max(worst.get(name, 0.0), round(value, 6))
    return worst
