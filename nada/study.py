"""One run from samples to result, for callers that want to watch it or to look at other sets afterwards."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import count
from threading import RLock
from typing import Any

from nada import verdict
from nada.advice import Advice
from nada.ambiguity.judgement import Estimator, Groups, Judgement
from nada.audit.auditor import Auditor
from nada.audit.report import Dropped
from nada.environments import Environment, name_of
from nada.environments import environment as named
from nada.estimators import ESTIMATORS, Engine
from nada.parameters import Parameters
from nada.presets import parameters_for
from nada.result import Evidence, Listing, Result
from nada.search.audited import holds
from nada.search.listing import list_all
from nada.search.steps import Ending, Search, Step
from nada.search.trail import without
from nada.source import Source
from nada.transitions import Members, Transitions

CACHED_VALUES = 2_000_000
"""Walks of up to this many numbers are kept for the next run, which often differs in one slider."""


class Study:
    """A search that advances only when asked, and remembers its steps. Threads may share it."""

    def __init__(
        self, data: Transitions, source: Source, parameters: Parameters, environment: Environment | None = None
    ) -> None:
        self.source, self.parameters, self.environment = source, parameters, environment
        self.path: list[Step] = []
        self._data = data
        self._notes = list(data.notes)
        self._lock = RLock()
        self._results: dict[bool, Result] = {}
        self._listing: Search | None = None
        self._failure: Exception | None = None

    @classmethod
    def of_environment(cls, environment: str | Environment, **parameters: Any) -> "Study":
        """Sample an environment, given by name or as an object, on its preset."""
        plant = environment if isinstance(environment, Environment) else named(environment)
        chosen = parameters_for(plant, **parameters)
        small = chosen.samples * len(plant.measurables) <= CACHED_VALUES
        data = (_walk if small else _walk.__wrapped__)(plant, chosen.samples, chosen.seed)
        return cls(data, Source("environment", name_of(plant), len(data), data.target.name, {}), chosen, plant)

    @property
    def estimator(self) -> Estimator:
        with self._lock:
            return self._engine.trail.estimator

    @property
    def data(self) -> Transitions:
        """The samples that witnesses and groups index. They grow if the estimator draws on a simulator."""
        return self.estimator.data

    def steps(self, all_solutions: bool = False) -> Iterator[Step]:
        """Replay the steps so far, then search on. Stop iterating to cancel; call again to resume."""
        for index in count():
            with self._lock:
                while index >= len(self.path) and all_solutions not in self._results:
                    self._advance()
                done = self._results.get(all_solutions)
                if done and index >= len(done.path):
                    return
            yield self.path[index]

    def result(self, all_solutions: bool = False) -> Result:
        """Finish the search."""
        for _ in self.steps(all_solutions):
            pass
        return self._results[all_solutions]

    def judge(self, names: Iterable[str]) -> Judgement:
        """What the estimator says of any one set."""
        members = self._data.members(names)
        with self._lock:
            return (self._engine.trail.judged.get(members) or self.estimator.judge(members)).abridged()

    def check(self, names: Iterable[str]) -> Judgement:
        """The same, with the audit's last word: it is `sufficient` only if a result with this set would be."""
        judgement = self.judge(names)
        with self._lock:
            missing = self._auditor.review(judgement.members).audit.missing
            decision, advice = self._decide(judgement.members, judgement.doubt)
        if missing:
            return replace(judgement, extensions=judgement.extensions or missing)
        doubt = "" if decision == "sufficient" else str(advice[0])
        return replace(judgement, extensions=(), witness=judgement.witness if judgement.stable else None, doubt=doubt)

    def note(self, note: Advice) -> None:
        """Add to the advice of every result, even one that is finished."""
        with self._lock:
            self._notes.append(note)
            for key, done in self._results.items():
                self._results[key] = replace(done, advice=[*done.advice, str(note)], notes=[*done.notes, note])

    def groups(self, names: Iterable[str]) -> Groups:
        """The sample groups of any one set."""
        with self._lock:
            return self.estimator.groups(self._data.members(names))

    @cached_property
    def _auditor(self) -> Auditor:
        parameters = self.parameters
        return Auditor.of(self._data, parameters.seed, parameters.group_count * parameters.neighbour_count)

    @cached_property
    def _engine(self) -> Engine:
        return ESTIMATORS[self.parameters.estimator](self._auditor, self.parameters, self.environment)

    def _advance(self) -> None:
        """One more step of the search or, once that has ended, of the listing.

        Neither generator refers to the study, so a study that is dropped frees its samples at once.
        """
        if self._failure:
            raise self._failure
        try:
            step = next(self._listing or self._engine.search)
        except StopIteration as stop:
            self._end(stop.value)
        except Exception as failure:
            self._failure = failure
            raise
        else:
            self.path.append(step)

    def _end(self, ending: Ending) -> None:
        if self._listing:
            whole: Listing = "all" if self.estimator.exact else "well-conditioned"
            self._results[True] = self._conclude(ending, whole if ending.exhaustive else "partial")
            return
        self._results[False] = result = self._conclude(ending, "found")
        if result.verdict == "undecided":
            self._results[True] = result
        self._listing = list_all(self._engine.trail, ending, partial(holds, self._auditor, ending.solutions[0]))

    def _decide(self, members: Members, doubt: str) -> tuple[verdict.Verdict, list[Advice]]:
        review, leaks = self._auditor.review(members), self._auditor.leaks
        decision, advice = verdict.decide(self._data, review, doubt, self._engine.blamed)
        notes = [verdict.set_aside(leaks, self._data.target.name)] if leaks else []
        return ("undecided", notes + advice) if set(leaks) & set(members) else (decision, advice + notes)

    def _conclude(self, ending: Ending, listing: Listing) -> Result:
        data, selected = self._data, ending.solutions[0]
        review = self._auditor.review(selected)
        decision, advice = self._decide(selected, ending.stalled or self.judge(selected).doubt)
        parameters, notes = self.parameters.used(), [*advice, *self._notes]
        if self.environment is None:
            del parameters["samples"]
        return Result(
            verdict=decision,
            selected=list(selected),
            solutions=[list(members) for members in ending.solutions],
            minimality="smallest" if ending.smallest else "irredundant",
            listing=listing,
            advice=list(map(str, notes)),
            notes=notes,
            audit=review.audit,
            detectable=review.detectable,
            measurables=list(data.names),
            source=self.source,
            parameters=parameters,
            path=list(self.path),
            evidence={name: self._evidence(ending, name) for name in selected},
            dropped=review.dropped | dict.fromkeys(without(self._auditor.leaks, *selected), Dropped("after-action")),
        )

    def _evidence(self, ending: Ending, name: str) -> Evidence:
        """What this very member does for the others, with a witness where one can be found."""
        if name in self._data.kept or name in ending.obstacles:
            return Evidence({}, 0.0, None, name in self._data.kept, ending.obstacles.get(name))
        rest = self._engine.trail.look(without(ending.solutions[0], name))
        if not (need := ending.needs.get(name) or rest.extension(name)):
            return Evidence({}, 0.0, None)
        need, shown = need.abridged(), rest.witness
        if not shown or shown.separator != name:
            shown = (
                self.estimator.witness(rest.members, max(need.resolves, key=need.resolves.__getitem__), name)
                if need.resolves
                else None
            )
        return Evidence(need.resolves, need.evidence, shown)


@lru_cache(maxsize=6)
def _walk(environment: Environment, samples: int, seed: int) -> Transitions:
    return environment.sample(samples, seed)
