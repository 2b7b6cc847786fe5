"""One run from samples to result, for callers that want to watch it or to look at other sets afterwards."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import count
from threading import RLock
from typing import Any

from nada import verdict
from nada.ambiguity.judgement import Estimator, Groups, Judgement
from nada.environments import Environment, name_of
from nada.environments import environment as named
from nada.estimators import ESTIMATORS, Engine
from nada.parameters import Parameters
from nada.presets import parameters_for
from nada.result import Listing, Result
from nada.search.listing import list_all
from nada.search.steps import Ending, Search, Step
from nada.transitions import Members, Source, Transitions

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
        self._lock = RLock()
        self._judged: dict[Members, Judgement] = {}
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
            return self._engine.estimator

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
        """Check any one set."""
        members = self._data.members(names)
        with self._lock:
            return self._judged.get(members) or self.estimator.judge(members)

    def groups(self, names: Iterable[str]) -> Groups:
        """The sample groups of any one set."""
        with self._lock:
            return self.estimator.groups(self._data.members(names))

    @cached_property
    def _engine(self) -> Engine:
        return ESTIMATORS[self.parameters.estimator](self._data, self.parameters, self.environment)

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
            self._judged[step.members] = step.judgement

    def _end(self, ending: Ending) -> None:
        engine = self._engine
        if self._listing:
            exact = engine.auto.exact if engine.auto else self.parameters.sampling == "exact"
            whole: Listing = "all" if exact else "well-conditioned"
            self._results[True] = self._conclude(ending, whole if ending.exhaustive else "partial")
            return
        self._results[False] = result = self._conclude(ending, "found")
        if result.verdict == "undecided":
            self._results[True] = result
        limit = engine.auto.scan_limit if engine.auto else 0
        self._listing = list_all(self._data, ending, self._judged, engine.screen, limit)

    def _conclude(self, ending: Ending, listing: Listing) -> Result:
        data, selected = self._data, ending.solutions[0]
        judgement = self.judge(selected)
        without = {name: self._without(selected, name) for name in selected if name not in data.kept}
        decision, advice = verdict.decide(data, judgement, ending.stalled, self._engine.auto)
        parameters = self.parameters.used()
        if self.environment is None:
            del parameters["samples"]
        return Result(
            verdict=decision,
            selected=list(selected),
            solutions=[list(members) for members in ending.solutions],
            minimality="smallest" if ending.smallest else "irredundant",
            listing=listing,
            advice=[*advice, *self.source.details.get("notes", ())],
            detectable=verdict.detectable(data, judgement) if self._engine.auto else None,
            measurables=list(data.names),
            source=self.source,
            parameters=parameters,
            path=list(self.path),
            evidence=verdict.evidence(data, selected, without),
            dropped=verdict.dropped(data, judgement, without),
        )

    def _without(self, members: Members, name: str) -> Judgement:
        """The judgement of a set less one member, with a witness for that very member where possible."""
        judgement, auto = self.judge(set(members) - {name}), self._engine.auto
        if auto and judgement.witness and judgement.witness.separator != name:
            return auto.judge(judgement.members, name)
        return judgement


@lru_cache(maxsize=6)
def _walk(environment: Environment, samples: int, seed: int) -> Transitions:
    return environment.sample(samples, seed)
