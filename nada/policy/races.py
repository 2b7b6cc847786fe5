"""Transfer: carry rules to random Taxi maps, and race the learners there."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import numpy as np

from nada.environments.taxi import Taxi
from nada.errors import NadaError, refuse_unknown
from nada.policy.discovery import discover
from nada.policy.rules import Rule
from nada.policy.settings import MAPS, SIZE, checked, known
from nada.policy.task import Task, solve
from nada.policy.tuning import TUNINGS
from nada.transitions import Array

NAMES = {
    "plain": "Plain Q-learning",
    "naive": "Naive aggregation",
    "textbook": "Textbook options",
    "improved": "Improved options (ours)",
}
CHECKPOINTS, FINAL_CHECKPOINTS = 60, 10
STEPS_PER_STATE = 375
"""The length of a run: 600,000 steps on a 10 × 10 map with four landmarks."""
CLOSE_ENOUGH = 2.0
SMALLEST_GAP = 0.1
"""A curve counts any smaller shortfall as this."""
RESAMPLES = 2_000
MOST_RULES = 32
THREADS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True, eq=False)
class Race:
    """The learners on one map."""

    taxi: Taxi
    stride: int
    """The steps between checkpoints."""
    gaps: dict[str, Array]
    """How far each learner's greedy policy falls short of the optimal return, at each checkpoint."""

    def steps(self, learner: str) -> int:
        """When a learner first came close enough. One that never did is charged the whole run."""
        close = self.gaps[learner] <= CLOSE_ENOUGH
        return self.stride * (int(close.argmax()) + 1 if close.any() else len(close))


@dataclass(frozen=True)
class Score:
    """One learner over all the maps."""

    steps: float
    speedup: float
    """Plain Q-learning's mean steps over this learner's."""
    interval: tuple[float, float] | None
    """95%, from a paired bootstrap over the maps. One map gives none."""
    reached: int
    final_gap: float
    """The mean shortfall over the last checkpoints. A policy that came close once may not stay so."""

    @property
    def ratio(self) -> str:
        """The speed-up with its interval, as text."""
        return f"{self.speedup:.2f}×" + (" ({:.2f}–{:.2f})".format(*self.interval) if self.interval else "")


@dataclass(frozen=True, eq=False)
class Transfer:
    """The outcome of the races. `speedup` and `reached` are those of the improved options."""

    rules: tuple[Rule, ...]
    settings: dict[str, Any]
    races: tuple[Race, ...] = ()

    @property
    def maps(self) -> int:
        return len(self.races)

    @property
    def speedup(self) -> float:
        return self.scores["improved"].speedup

    @property
    def reached(self) -> int:
        return self.scores["improved"].reached

    @property
    def checkpoints(self) -> Array:
        return self.races[0].stride * np.arange(1, CHECKPOINTS + 1)

    @cached_property
    def scores(self) -> dict[str, Score]:
        return {learner: self._score(learner) for learner in self.races[0].gaps}

    def gaps(self, learner: str) -> Array:
        """Shape (maps, checkpoints)."""
        return np.stack([race.gaps[learner] for race in self.races])

    def curve(self, learner: str) -> tuple[Array, Array, Array]:
        """The geometric mean of the shortfall at each checkpoint, and the two ends of its 95% band.

        A plain mean would show little but the one map on which the greedy policy happens to go round in circles.
        """
        logs = np.log(np.maximum(self.gaps(learner), SMALLEST_GAP))
        low, high = np.exp(_middle(self._resamples @ logs))
        return np.exp(logs.mean(axis=0)), low, high

    def to_json(self) -> str:
        learners = {}
        for learner, score in self.scores.items():
            gap, low, high = np.round(self.curve(learner), 4).tolist()
            each = [race.steps(learner) for race in self.races]
            more = {"steps_by_map": each, "curve": {"gap": gap, "low": low, "high": high}}
            learners[learner] = {"name": NAMES[learner], **asdict(score), **more}
        content = {
            "format": "nada-transfer",
            "version": 1,
            "speedup": self.speedup,
            "interval": self.scores["improved"].interval,
            "reached": self.reached,
            "maps": self.maps,
            "settings": self.settings,
            "rules": [rule.as_dict() for rule in self.rules],
            "checkpoints": self.checkpoints.tolist(),
            "learners": learners,
        }
        return json.dumps(content, indent=2)

    @cached_property
    def _resamples(self) -> Array:
        """Each map's weight in each resample of the maps."""
        return np.random.default_rng(0).multinomial(self.maps, [1 / self.maps] * self.maps, RESAMPLES) / self.maps

    def _score(self, learner: str) -> Score:
        plain, own = (np.array([race.steps(name) for race in self.races]) for name in ("plain", learner))
        low, high = _middle((self._resamples @ plain) / (self._resamples @ own)).tolist()
        gaps = self.gaps(learner)
        return Score(
            steps=float(own.mean()),
            speedup=float(plain.mean() / own.mean()),
            interval=(low, high) if self.maps > 1 else None,
            reached=int((gaps.min(axis=1) <= CLOSE_ENOUGH).sum()),
            final_gap=float(gaps[:, -FINAL_CHECKPOINTS:].mean()),
        )


def race(taxi: Taxi, rules: tuple[Rule, ...], learners: Iterable[str], seed: tuple[int, ...]) -> Race:
    """Run these learners on one map. Their policies are valued exactly, so the curves hold no sampling noise."""
    task, _ = _solved(taxi)
    gaps = {learner: _gaps(taxi, () if learner == "plain" else rules, learner, seed) for learner in learners}
    return Race(taxi, _stride(task), gaps)


@lru_cache(2_048)
def _gaps(taxi: Taxi, rules: tuple[Rule, ...], learner: str, seed: tuple[int, ...]) -> Array:
    """One learner's curve. It is kept, so that a class that follows one link computes it once."""
    from nada.policy.kernels import World, expected_return
    from nada.policy.learners import LEARNERS

    task, best = _solved(taxi)
    world, tuning = World.of(task), TUNINGS[taxi.stochastic][learner]
    policies = LEARNERS[learner](task, rules, _stride(task), tuning, np.random.default_rng(seed))
    returns = [expected_return(world, policy) for policy in islice(policies, CHECKPOINTS)]
    gaps = expected_return(world, best) - np.array(returns)
    gaps.flags.writeable = False
    return gaps


@lru_cache(4)
def _solved(taxi: Taxi) -> tuple[Task, Array]:
    task = Task.of(taxi)
    return task, solve(task.model, residual=1e-6).argmax(axis=1)


def _stride(task: Task) -> int:
    return STEPS_PER_STATE * len(task) // CHECKPOINTS


def transferring(
    rules: Sequence[Rule] | None = None,
    *,
    maps: int = MAPS,
    size: int = SIZE,
    landmarks: int = 4,
    stochastic: bool = True,
    learners: Iterable[str] = tuple(NAMES),
    seed: int = 0,
    threads: int = THREADS,
) -> Iterator[Transfer]:
    """`transfer`, yielding the outcome so far after each map. With one thread it works only while it is asked to."""
    settings = checked(maps=maps, size=size, landmarks=landmarks, seed=seed)
    maps, size, landmarks, seed = settings.values()
    wanted = {"plain", "improved", *learners}
    refuse_unknown("learner", wanted, NAMES)
    source = Taxi.standard(landmarks=landmarks, stochastic=stochastic)
    rules = discover(source, seed=seed).rules if rules is None else rules
    if not isinstance(rules, Sequence) or len(rules) > MOST_RULES or not all(isinstance(one, Rule) for one in rules):
        raise NadaError(f"rules must be a list of at most {MOST_RULES} Rule objects, such as discover().rules.")
    carried = tuple(rules)

    def run(number: int) -> Race:
        rng = np.random.default_rng([seed, number])
        taxi = Taxi.random(rng, size=size, landmarks=landmarks, stochastic=stochastic)
        return race(taxi, carried, [name for name in NAMES if name in wanted], (seed, number, 1))

    outcome = Transfer(carried, settings | {"stochastic": stochastic})
    threads = checked(threads=threads)["threads"]
    pool = ThreadPoolExecutor(threads)
    try:
        for finished in (map if threads == 1 else pool.map)(run, range(maps)):
            yield (outcome := replace(outcome, races=(*outcome.races, finished)))
    finally:
        pool.shutdown(cancel_futures=True)


def transfer(
    rules: Sequence[Rule] | None = None, *, on_map: Callable[[Transfer], object] = lambda so_far: None, **settings: Any
) -> Transfer:
    """Race the learners on random maps with these rules, by default all that `discover` finds on the 5 × 5 map.

    The settings are `maps`, `size`, `landmarks`, `stochastic`, `seed`, `threads` and `learners`. Plain Q-learning and
    the improved options always run. Safety under bad rules is measured here, not proved.
    """
    for outcome in transferring(rules, **known(settings, transferring)):
        on_map(outcome)
    return outcome


def _middle(resampled: Array) -> Array:
    """The two ends of a 95% percentile interval."""
    return np.percentile(resampled, (2.5, 97.5), axis=0)
