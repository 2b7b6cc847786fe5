"""Discovery: test feature sets along solution trajectories, and learn one rule for each set."""

import json
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from nada.environments import Environment
from nada.errors import NadaError
from nada.policy.classifier import learn
from nada.policy.evidence import METHODS, Evidence
from nada.policy.irrelevance import IRRELEVANT, NEAR_TIE, RELEVANT, UNDECIDED, Exact, judge
from nada.policy.rules import Rule
from nada.policy.settings import LEVEL, STEPS_PER_STATE, checked, known
from nada.policy.task import Task, solve
from nada.transitions import Array, Members

EPISODES, EPISODE_STEPS = 30, 50
MOST_STATES = 2_500


@dataclass(frozen=True, eq=False)
class Tests:
    """One set of features, along the solution trajectories."""

    verdicts: Array
    tested: Array
    """False where a subset had already proved relevant, which settles the matter."""


@dataclass(frozen=True, eq=False)
class Discovery:
    """What experience showed. `truth` only marks the answers: the tests and the rules never read it."""

    truth: Exact
    evidence: Evidence
    path: Array
    """The distinct states on the solution trajectories."""
    settings: dict[str, Any]

    @property
    def task(self) -> Task:
        return self.truth.task

    def at_level(self, level: float) -> "Discovery":
        """The same experience, judged at another significance level."""
        return replace(self, settings=self.settings | checked(level=level))

    @cached_property
    def plausible(self) -> Array:
        """The actions that the data have not ruled out, with shape (states, actions)."""
        return self.evidence.plausibility >= self.settings["level"]

    @cached_property
    def table(self) -> dict[Members, Array]:
        """RELEVANT, UNDECIDED or IRRELEVANT for every set at every state."""
        sets = self.task.feature_sets
        return {ignored: judge(self.task.classes(ignored), self.plausible, self.evidence.thin) for ignored in sets}

    @cached_property
    def lattice(self) -> dict[Members, Tests]:
        """The same along the trajectories, small sets first. A larger class can only disagree more: no loss."""
        found: dict[Members, Tests] = {}
        for ignored in self.task.feature_sets:
            tested = np.ones(len(self.path), bool)
            for subset in filter(None, combinations(ignored, len(ignored) - 1)):
                tested &= found[subset].verdicts != RELEVANT
            verdicts = np.full(len(self.task), RELEVANT)
            if tested.any():
                classes = self.task.classes(ignored)
                needed = np.isin(classes, classes[self.path[tested]])
                verdicts[needed] = judge(classes[needed], self.plausible[needed], self.evidence.thin[needed])
            found[ignored] = Tests(verdicts[self.path], tested)
        return found

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """At most one for each set, the widest first. Undecided states are no examples, and most must be decided."""
        learned = []
        for ignored, tests in self.lattice.items():
            decided = tests.verdicts != UNDECIDED
            if decided.mean() > 0.5:
                learned.append(learn(self.task, ignored, self.path[decided], tests.verdicts[decided] == IRRELEVANT))
        return tuple(sorted(filter(None, learned), key=lambda rule: -rule.region(self.task).sum()))

    @property
    def precision(self) -> float | None:
        """The share of the findings of irrelevance that are true, over all sets and states. None if there are none."""
        return _share(_pooled(self.truth.table), _pooled(self.table) == IRRELEVANT)

    @property
    def tolerant_precision(self) -> float | None:
        """The same, where an action within 0.25 of the best value counts as optimal."""
        return _share(_pooled(replace(self.truth, tolerance=NEAR_TIE).table), _pooled(self.table) == IRRELEVANT)

    @property
    def recall(self) -> float | None:
        """The share of the true irrelevance that was found. Undecided counts as missed."""
        return _share(_pooled(self.table) == IRRELEVANT, _pooled(self.truth.table))

    def mark(self, rule: Rule) -> tuple[int, int]:
        """At how many states a rule applies, and at how many of those it is right."""
        region, ignored = rule.region(self.task), self.task.members(rule.ignore)
        right = region & self.truth.table[ignored] if ignored else region
        return int(region.sum()), int(right.sum())

    def to_json(self) -> str:
        marks = (dict(zip(("states", "right"), self.mark(rule), strict=True)) for rule in self.rules)
        sets = self.truth.as_dict()
        for entry, verdicts, tests in zip(sets["sets"], self.table.values(), self.lattice.values(), strict=True):
            entry["found"] = int((verdicts == IRRELEVANT).sum())
            entry["undecided"] = int((verdicts == UNDECIDED).sum())
            entry["tested"] = int(tests.tested.sum())
        found = {
            "precision": self.precision,
            "recall": self.recall,
            "tolerant_precision": self.tolerant_precision,
            "rules": [rule.as_dict() | mark for rule, mark in zip(self.rules, marks, strict=True)],
            "settings": self.settings,
            "thin_states": int(self.evidence.thin.sum()),
            "trajectory_states": len(self.path),
        }
        return json.dumps({"format": "nada-policy", "version": 1} | found | sets, indent=2)


def discovering(
    environment: str | Environment = "taxi",
    *,
    method: str = "bayes",
    steps: int | None = None,
    level: float = LEVEL,
    behaviour: str = "greedy",
    seed: int = 0,
) -> Generator[float, None, Discovery]:
    """`discover` in small steps, each of which yields the share of the work that is done."""
    settings = checked(method=method, level=level, behaviour=behaviour, seed=seed)
    task = Task.of(environment)
    if len(task) > MOST_STATES:
        raise NadaError(
            f"{task.environment.title} has {len(task):,} states, and discovery takes at most {MOST_STATES:,}. "
            "Choose a smaller task, or ask for the exact table."
        )
    settings |= checked(steps=STEPS_PER_STATE * len(task) if steps is None else steps)
    rng = np.random.default_rng(settings["seed"])
    evidence = yield from METHODS[method](task, settings["steps"], behaviour, rng)
    return Discovery(Exact(task, solve(task.model)), evidence, _solution_states(task, evidence.q, rng), settings)


def discover(
    environment: str | Environment = "taxi",
    *,
    on_progress: Callable[[float], object] = lambda share: None,
    **settings: Any,
) -> Discovery:
    """Find from experience where the best action can ignore features, as in Jong and Stone (2005).

    The settings are `method` ("bayes" or "runs"), `steps` in each run (by default 250 for each state), `level`,
    `behaviour` ("greedy" or "explorer") and `seed`. Sampling cannot tell apart actions whose values nearly tie, so
    some features are found irrelevant where ignoring them costs a little.
    """
    work = discovering(environment, **known(settings, discovering))
    while True:
        try:
            on_progress(next(work))
        except StopIteration as finished:
            return finished.value


def _solution_states(task: Task, q: Array, rng: np.random.Generator) -> Array:
    """The states that the policy greedy in q passes through."""
    states, met = rng.choice(task.starts, EPISODES), []
    for _ in range(EPISODE_STEPS):
        met.append(states)
        actions = q[states].argmax(axis=1)
        branches = rng.multinomial(1, task.model.probabilities[states, actions]).argmax(axis=1)
        states = task.model.successors[states, actions, branches]
        states = states[states < len(task)]
    return np.unique(np.concatenate(met))


def _pooled(table: dict[Members, Array]) -> Array:
    return np.stack(list(table.values()))


def _share(hits: Array, among: Array) -> float | None:
    return float(hits[among].mean()) if among.any() else None
