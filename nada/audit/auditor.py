"""Auditing sets on one log. It reads no slider, so no setting can earn a set its approval."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, get_args
from weakref import WeakKeyDictionary

import numpy as np

from nada.ambiguity.auto.counts import Counts, recurring_states
from nada.ambiguity.judgement import Extension
from nada.audit.bounds import obstacles
from nada.audit.candidates import Candidates
from nada.audit.columns import ColumnTest
from nada.audit.leaks import after_action
from nada.audit.outcomes import Outcomes
from nada.audit.report import Obstacle, Review
from nada.audit.review import review
from nada.prediction.constants import FIXED, HALF, MISFIT, NEGLIGIBLE, TOLERANCE
from nada.prediction.functions import Functions
from nada.prediction.residuals import centred, squares
from nada.prediction.sample import Sample, runs
from nada.transitions import Array, Members, Transitions

SAMPLES = 32_768
"""How much of a long log is audited, besides its rare events."""
QUICK_SAMPLES, MOST_SOURCES = 5_000, 200

_REVIEWS: WeakKeyDictionary[Transitions, dict[Any, Any]] = WeakKeyDictionary()
"""Runs that differ in one slider share their samples, and mostly their answer."""


Depth: TypeAlias = Literal["quick", "full", "screened"]
DEPTHS: tuple[Depth, ...] = get_args(Depth)


class Need(NamedTuple):
    effect: Extension | None
    """What a measurable does for the outcomes of a set, if anything."""
    obstacle: Obstacle | None = None
    """Why the log could not rule it out, even if it did nothing."""


class Auditor:
    def __init__(self, data: Transitions, seed: int, least: int = 0) -> None:
        """It reads at least `least` samples, if there are so many."""
        self.data, self._seed, self._size = data, seed, min(max(least, SAMPLES), len(data))
        self._known = _REVIEWS.setdefault(data, {}).setdefault((seed, self._size), {})
        self._sample: tuple[Array, Sample, Functions] | None = None
        self.leaks: Members = ()
        """The measurables that were written after the action."""

    @classmethod
    def of(cls, data: Transitions, seed: int, least: int = 0) -> "Auditor":
        """An auditor in whose `data` the leaks are blank, unless they are kept, so that no search can pick one."""
        auditor = cls(data, seed, least)
        if "leaks" not in auditor._known:
            auditor._known["leaks"] = after_action(auditor.sample()[0], seed)
        leaks = auditor._known["leaks"]
        if hidden := data.indices(name for name in leaks if name not in data.kept):
            now, after = data.now.copy(), data.after.copy()
            now[:, hidden] = after[:, hidden] = np.nan
            auditor = cls(replace(data, now=now, after=after), seed, least)
        auditor.leaks = leaks
        return auditor

    @cached_property
    def counts(self) -> Counts | None:
        """Exact counts over every sample, if states recur."""
        states = recurring_states(self.data)
        return None if states is None else Counts(self.data, states)

    def sample(self, members: Members = ()) -> tuple[Sample, Functions]:
        indices = runs(self.data, members, self._size, self._seed)
        if self._sample is None or not np.array_equal(indices, self._sample[0]):
            sample = Sample.of(self.data, indices, self.counts is not None)
            self._sample = indices, sample, Functions(sample)
        return self._sample[1:]

    def review(self, members: Members, features: bool = True) -> Review:
        """Without `features`, a long list of near-functions is passed over, which is enough to refute most sets."""
        skipped = () if features else self.sample()[0].features
        if (members, skipped) not in self._known:
            sample, functions = self.sample(members)
            others = tuple(name for name in self.data.names if name not in members and name not in skipped)
            outcomes = Outcomes(sample, members, self._seed)
            candidates = Candidates(sample, functions, members, others, self._seed)
            exact = self.counts.judge(members) if self.counts else None
            found = review(outcomes, candidates, exact, sample if exact else self._thinned[0])
            self._known[members, skipped] = self._against_all(members, found, features)
        return self._known[members, skipped]

    def _against_all(self, members: Members, found: Review, features: bool) -> Review:
        """The past shows a hidden state only if it still helps beside the columns that could not be ruled out."""
        if not (history := found.audit.history) or not history.hidden or not found.obstacles:
            return found
        wider = self.review(self.data.members([*members, *found.obstacles]), features).audit
        if wider.history and wider.history.hidden and wider.history.outcome in found.audit.errors:
            return found
        return replace(found, audit=replace(found.audit, history=replace(history, cause="unclear")))

    def need(self, members: Members, name: str, depth: Depth) -> Need:
        """The case for one more measurable. A `quick` test reads a small sample."""
        quick = depth == "quick"
        if self.counts and (found := self.counts.judge(members).extension(name)):
            return Need(found)
        if (key := (members, name, depth)) not in self._known:
            sample, functions = self._thinned if quick else self.sample(self.data.members([*members, name]))
            candidates = Candidates(sample, functions, members, (name,), self._seed)
            need = Need(None)
            if (candidates.unexplained > NEGLIGIBLE**2).any():
                test = ColumnTest(Outcomes(sample, members, self._seed, quick), candidates, quick, member=True)
                effect = next(iter(test.screened() if depth == "screened" else test.missing()), None)
                need = Need(effect, None if quick else obstacles(test).get(name))
            self._known[key] = need
        return self._known[key]

    def varies(self, members: Members, name: str) -> bool:
        """Whether a measurable is plainly no function of a set."""
        if self.counts:
            return name not in self.counts.judge(members).determined
        if (key := ("varies", members, name)) not in self._known:
            candidates = Candidates(*self._thinned, members, (name,), self._seed)
            while (candidates.unexplained > FIXED).any():
                if not len(candidates.refine(np.flatnonzero(candidates.converging & ~candidates.fixed))):
                    break
            self._known[key] = not candidates.fixed.all() and not (candidates.unexplained <= FIXED).all()
        return self._known[key]

    def fixes(self, members: Members, names: Members, jumps: bool = True) -> bool:
        """Whether a set fixes these measurables, so that it holds whatever they do.

        Without `jumps`, no error is excused as one at a jump, since a small region with two values looks the same.
        """
        if self.counts:
            return set(names) <= set(self.counts.judge(members).determined)
        sample, functions = self._thinned
        candidates = Candidates(sample, functions, members, names, self._seed)
        for close in (HALF, FIXED, MISFIT * FIXED):
            if (candidates.unexplained <= close).all():
                candidates.refine(np.flatnonzero(~candidates.fixed))
        return bool((candidates.fixed & (jumps | (candidates.unexplained <= TOLERANCE**2))).all())

    def sources(self, members: Members) -> Iterator[tuple[str, str]]:
        """Each member that is a function of one column which the set does not fix, with that column."""
        dropped = self.review(members, features=False).dropped
        loose = [name for name, why in dropped.items() if why.bound is not None]
        real = [j for j in self.data.indices(members) if self.data.measurables[j].labels is None]
        if self.counts or not loose or not real:
            return
        sample, functions = self.sample(members)
        variables = np.searchsorted(sample.now.owners, real)
        values = sample.now.values[variables]
        spreads = np.sqrt(squares(centred(values, values == values)) / len(sample))
        for other in self.data.members(sorted(loose, key=lambda name: dropped[name].unexplained or 0)[:MOST_SOURCES]):
            for k, subset in functions.find(self.data.indices([other]), variables, spreads).items():
                if functions.confirm(subset, variables[k], spreads[k]) is not None:
                    yield self.data.names[real[k]], other

    @cached_property
    def _thinned(self) -> tuple[Sample, Functions]:
        sample = self.sample()[0].thinned(QUICK_SAMPLES, np.random.default_rng(self._seed))
        return sample, Functions(sample)
