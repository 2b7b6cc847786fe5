"""`auto` on data whose states recur: samples are grouped by exact values, and outcomes are counted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nada.ambiguity.auto.contingency import Tally
from nada.ambiguity.auto.findings import Findings
from nada.ambiguity.judgement import Groups, Judgement, Witness, witness
from nada.codes import codes, fingerprints, joint, levels, refine, representatives
from nada.prediction.constants import FALSE_ALARMS, HALF, RECURRING, TOLERANCE, TYPICAL
from nada.prediction.dependence import threshold
from nada.transitions import Array, Members, Transitions
from nada.words import listing

TESTED_ENTRIES = 60_000
"""Rows times candidates in one test. The check against all measurables together always reads every row."""
FAMILY = 1_000
"""A search judges many sets on the same counts, so each test is held to the threshold of at least this many."""


def recurring_states(data: Transitions) -> Array | None:
    """Each sample's state as a code, if all columns are discrete and the same state and action come up again."""
    head = data.now[:2_000]
    if any(len(levels(column)) > 0.9 * len(head) > 50 for column in head.T):
        return None
    states = codes(fingerprints(data.now.T, len(data)))
    situations = codes(fingerprints([states, *data.actions.T], len(data)))
    repeats = np.bincount(situations)
    if np.mean(repeats > 1) < RECURRING:
        return None
    distinct = data.now[representatives(states)]
    for column in distinct.T:
        values = levels(column[np.isfinite(column)])
        if len(values) > max(len(data) / 20, len(distinct) / 1.5) and (values % 1).any():
            return None
    if np.mean(repeats[situations] > 1) >= TYPICAL:
        return states
    # Where most states come up once, counts can show a conflict, but not a change in the odds.
    whole = np.isfinite(data.reward) & np.isfinite(data.after).any(axis=1)
    endings = fingerprints([situations, data.reward, *data.after.T], len(data))
    return states if len(levels(endings[whole])) == len(levels(situations[whole])) else None


@dataclass(frozen=True, eq=False)
class _Outcome:
    """One outcome of one set: the distinct samples that show it, and their tally."""

    name: str
    rows: Array
    tally: Tally


class Counts:
    """Judges sets exactly. ρ, GroupCount and NeighbourCount play no part.

    Where an outcome never varies for a given state and action, any two look-alikes that end differently refute a
    set. Elsewhere a set is refuted when what it leaves out changes an outcome's distribution within groups.
    """

    exact, work = True, 0

    def __init__(self, data: Transitions, states: Array) -> None:
        """`states` codes each sample's measurables, all together."""
        self.data = data
        ends = [data.reward] if data.terminated is None else [data.reward, data.terminated]
        self._distinct = codes(fingerprints([states, *data.actions.T, *data.after.T, *ends], len(data)))
        self._samples = representatives(self._distinct)
        self._weights = np.bincount(self._distinct).astype(float)
        self._states = states[self._samples]
        self._action = joint((codes(column[self._samples]) for column in data.actions.T), len(self._samples))
        self._now = np.array([codes(column[self._samples]) for column in data.now.T])
        self._known = np.array([np.isfinite(column)[self._samples] for column in data.now.T])
        self._coded: dict[str, tuple[Array, Array, Tally]] = {}
        self._judged: dict[Members, Judgement] = {}
        self.scan_limit = 8_000_000 // (len(self._samples) + 1_000)

    def judge(self, members: Members, parent: Members | None = None) -> Judgement:
        if members not in self._judged:
            self._judged[members] = self._judge(members)
        return self._judged[members]

    def _judge(self, members: Members) -> Judgement:
        groups, usable = self._group(members)
        outcomes = list(self._outcomes(members, groups, usable))
        others = [name for name in self.data.names if name not in members]
        spread = self._spread(groups, usable, others)
        free = [name for name in others if spread[name]]
        found = Findings(self.data.names, {outcome.name: outcome.tally.ambiguity for outcome in outcomes})
        mixed = [outcome for outcome in outcomes if outcome.tally.ambiguity]
        suspects: set[str] = set()
        shares = {outcome.name: self._score(outcome, free, found, suspects) for outcome in mixed if free}
        # Where none helps alone, they may together: then those that split best are the way on. Without noise,
        # whatever splits well is useful, even if it has too many values for the test to say so.
        alone = bool(found.useful)
        for outcome in mixed:
            if (
                free
                and not (alone and self._full(outcome.name)[2].ambiguity)
                and (evidence := self._refutation(outcome))
            ):
                for k in np.flatnonzero(shares[outcome.name] >= HALF * shares[outcome.name].max()):
                    found.add(free[k], outcome.name, shares[outcome.name][k], evidence, useful=True)
        whole = self._together(members, groups, usable)
        together = whole.tally
        if free and len(mixed) > 1 and not found.useful:
            self._score_jointly(whole, free, shares, found)
        support = int(together.sizes[together.sizes > 1].sum())
        outcome_name, separator = found.case()
        return found.judgement(
            members,
            self.witness(members, outcome_name, separator) if outcome_name else None,
            support=support,
            doubt="" if found.useful else _doubt(support, bool(mixed), self.data.members(suspects)),
            count=int(together.variety.max(initial=1)) - 1,
            determined=tuple(name for name in others if not spread[name]),
        )

    def refutes(self, members: Members) -> bool:
        outcomes = self._outcomes(members, *self._group(members))
        return any(outcome.tally.ambiguity and self._refutation(outcome) for outcome in outcomes)

    def groups(self, members: Members) -> Groups:
        groups, usable = self._group(members)
        samples = np.flatnonzero(usable[self._distinct])
        labels = groups[self._distinct[samples]]
        ambiguity = np.zeros(int(groups.max()) + 1)
        for outcome in self._outcomes(members, groups, usable):
            found = outcome.tally.disagreement
            ambiguity[: len(found)] = np.maximum(ambiguity[: len(found)], found)
        present, labels = np.unique(labels, return_inverse=True)
        return Groups(samples, labels, ambiguity[present])

    def _group(self, members: Members) -> tuple[Array, Array]:
        """Each distinct sample's group, and whether all its members are known."""
        columns = self.data.indices(members)
        return joint([self._action, *self._now[columns]], len(self._action)), np.logical_and.reduce(
            self._known[columns]
        )

    def _full(self, name: str) -> tuple[Array, Array, Tally]:
        """An outcome's codes, where it was seen, and its tally under all measurables."""
        if name not in self._coded:
            values = self.data.outcome(name)[1][self._samples]
            coded, seen = codes(values), np.isfinite(values)
            groups = refine(self._states[seen], self._action[seen])
            self._coded[name] = coded, seen, Tally(groups, coded[seen], self._weights[seen])
        return self._coded[name]

    def _outcomes(self, members: Members, groups: Array, usable: Array) -> Iterator[_Outcome]:
        return (self._outcome(name, groups, usable) for name in self.data.outcome_names(members))

    def _outcome(self, name: str, groups: Array, usable: Array) -> _Outcome:
        values, seen, _ = self._full(name)
        rows = np.flatnonzero(usable & seen)
        return _Outcome(name, rows, Tally(groups[rows], values[rows], self._weights[rows]))

    def _together(self, members: Members, groups: Array, usable: Array) -> _Outcome:
        """The tally of all outcomes as one, which is what eq. 5.1 counts."""
        values, seen, _ = zip(*map(self._full, self.data.outcome_names(members)), strict=True)
        rows = np.flatnonzero(usable & np.all(seen, axis=0))
        outcomes = joint((value[rows] for value in values), len(rows))
        return _Outcome("", rows, Tally(groups[rows], outcomes, self._weights[rows]))

    def _spread(self, groups: Array, usable: Array, names: list[str]) -> dict[str, float]:
        """For each name, the share of distinct samples that differ in it from another of their group."""
        spread = {}
        for name, j in zip(names, self.data.indices(names), strict=True):
            rows = usable & self._known[j]
            labels, values = groups[rows], self._now[j, rows]
            some = np.zeros(len(groups), values.dtype)
            some[labels] = values
            spread[name] = int(np.count_nonzero(some[labels] != values)) / max(len(labels), 1)
        return spread

    def _test(self, outcome: _Outcome, free: list[str]) -> tuple[Array, Array, Array]:
        rows = outcome.tally.mixed_rows(max(TESTED_ENTRIES // len(free), 2_000))
        tested = outcome.tally.take(rows)
        if not tested.ambiguity:
            return np.ones(len(free)), np.zeros(len(free)), np.zeros(len(free))
        return tested.association(self._now[self.data.indices(free)][:, outcome.rows[rows]])

    def _score_jointly(self, whole: _Outcome, free: list[str], shares: dict[str, Array], found: Findings) -> None:
        """Test all outcomes as one, for an effect that is spread thinly over many, as over one-hot columns."""
        _, adjusted, evidence = self._test(whole, free)
        for k in np.flatnonzero(evidence >= threshold(max(len(free), FAMILY))):
            most_helped = max(shares, key=lambda name: shares[name][k])
            found.add(free[k], most_helped, adjusted[k], evidence[k], useful=True)

    def _score(self, outcome: _Outcome, free: list[str], found: Findings, suspects: set[str]) -> Array:
        """Test each free measurable alone. Returns the raw share of the outcome's entropy that each removes."""
        raw, adjusted, evidence = self._test(outcome, free)
        tests = len(free) * len(found.ambiguity)
        useful = evidence >= threshold(max(tests, FAMILY))
        noisy = self._full(outcome.name)[2].ambiguity > 0
        shares = adjusted if noisy else raw
        # With no noise in sight, a conflict that is too rare to refute the set is still no reason to trust it.
        likely = evidence >= threshold(1) if noisy else shares >= shares.max()
        suspects.update(free[k] for k in np.flatnonzero(likely & (shares >= TOLERANCE)))
        for k, name in enumerate(free):
            found.add(name, outcome.name, shares[k], evidence[k], useful[k])
        return raw

    def _refutation(self, outcome: _Outcome) -> float:
        """The evidence that all measurables together predict an ambiguous outcome better, or 0 if it is too weak."""
        full = self._full(outcome.name)[2]
        if not full.ambiguity:
            # Were the dissent mere noise, some of it would have shown among the repeats of one state.
            unseen = max(1 - full.repeats / max(outcome.tally.repeats, full.repeats, 1), 1e-3)
            evidence = np.sqrt(-2 * outcome.tally.dissent * np.log(unseen))
            if evidence >= threshold(1):
                return float(evidence)
        rows = outcome.tally.mixed_rows(len(outcome.rows))
        evidence = outcome.tally.take(rows).association(self._states[None, outcome.rows[rows]])[2][0]
        return float(evidence) if evidence >= threshold(FAMILY) else 0.0

    def witness(self, members: Members, outcome: str, separator: str | None) -> Witness | None:
        """The two samples that differ in outcome and separator, are typical, and lie closest in all else."""
        shown = self._outcome(outcome, *self._group(members))
        tally = shown.tally
        split = self._states if separator is None else self._now[self.data.names.index(separator)]
        rows = tally.mixed_rows(2_000)
        rows = rows[np.lexsort((self._states[shown.rows[rows]], tally.groups[rows]))]
        if len(rows) < 2:
            return None
        steps = range(1, min(len(rows), 12))
        first, second = np.concatenate([[rows[:-step], rows[step:]] for step in steps], axis=1)
        a, b = shown.rows[first], shown.rows[second]
        valid = (tally.groups[first] == tally.groups[second]) & (tally.outcomes[first] != tally.outcomes[second])
        if separator is not None:
            known = self._known[self.data.names.index(separator)]
            valid &= (split[a] != split[b]) & known[a] & known[b]
        if not valid.any():
            return None
        first, second, a, b = first[valid], second[valid], a[valid], b[valid]
        # Each should end as its part of the group usually does, or chance would be blamed on the separator.
        parts = Tally(refine(tally.groups, split[shown.rows]), tally.outcomes, tally.weights)
        usual, usual_second = (
            parts.branch_sizes[parts.branches[i]] / parts.sizes[parts.groups[i]] for i in (first, second)
        )
        distance = np.abs(self._now[:, a] - self._now[:, b]).T @ (1 / (self._now.max(axis=1) + 1))
        best = np.argmin(distance + (0 if separator is None else len(self._now)) * (2 - usual - usual_second))
        return witness(self.data, members, (self._samples[a[best]], self._samples[b[best]]), outcome, separator)


def _doubt(support: int, noisy: bool, suspects: Members) -> str:
    """Why finding no useful measurable among `support` samples says little, if it does.

    With no noise, an effect as large as the tolerance must have shown in some conflict. With noise, it must have
    stood out from it.
    """
    needed = round((threshold(FAMILY) ** 2 if noisy else -np.log(FALSE_ALARMS)) / TOLERANCE, -1)
    if support < needed:
        cause = f"Only {support:,} samples have look-alikes to compare with, and this set needs {needed:,.0f}."
    elif suspects:
        cause = f"{listing(suspects, 4)} may matter too, but the evidence is too weak to tell."
    else:
        return ""
    return f"{cause} Use more samples."
