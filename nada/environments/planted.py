"""Random systems with a planted answer, for measuring how often a method finds the state.

Each needed variable moves the reward or a needed variable before it, so none can be left out. Each has noise of its
own, so only a one-to-one copy can stand in for it. Every other column reads only itself, the needed variables and
the action, so any set that holds the answer is sufficient.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Literal, TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator

from nada.transitions import Array, Column, Members, Transitions

Grade: TypeAlias = Literal["exact", "too-large", "insufficient"]
Shape: TypeAlias = Callable[[Array], Array]
T = TypeVar("T")

ACTION = -1
"""The action's place among the inputs of a rule. The variables come before it."""

# Variables live on a scale of about ±1, on which each shape has a mean near 0 and a spread near 1.
ODD: tuple[Shape, ...] = (
    lambda u: np.clip(u, -3, 3),
    lambda u: 1.4 * np.tanh(1.5 * u),
    lambda u: 1.4 * np.sin(1.5 * u),
)
EVEN: tuple[Shape, ...] = (lambda u: 1.6 * np.minimum(abs(u), 3) - 1.3, lambda u: 1.5 * np.cos(1.5 * u) - 0.5)
NOISES: tuple[Callable[[Generator, int], Array], ...] = (
    lambda rng, count: rng.normal(size=count),
    lambda rng, count: rng.uniform(-(3**0.5), 3**0.5, count),
    lambda rng, count: rng.laplace(0, 0.5**0.5, count),
)


@dataclass(frozen=True)
class Term:
    """A weight times the product of some inputs, each bent by its own shape."""

    weight: float
    factors: dict[int, Shape]

    def __call__(self, inputs: Array) -> Array:
        return self.weight * np.prod([shape(inputs[j]) for j, shape in self.factors.items()], axis=0)


@dataclass(frozen=True)
class Rule:
    """How one quantity comes about: a sum of terms, plus noise, rounded to `levels` values unless that is 0."""

    terms: tuple[Term, ...]
    noise: float
    levels: int = 0
    law: Callable[[Generator, int], Array] = NOISES[0]

    def mean(self, inputs: Array) -> Array:
        return sum((term(inputs) for term in self.terms), np.zeros(len(inputs[0])))

    def draw(self, inputs: Array, rng: Generator) -> Array:
        return _rounded(self.mean(inputs) + self.noise * self.law(rng, inputs.shape[1]), self.levels)


@dataclass(frozen=True)
class System:
    """The true dynamics. Arrays have one row for each variable and one column for each walker."""

    rules: tuple[Rule, ...]
    """One for each variable, the needed ones first."""
    reward: Rule
    action_levels: int
    goal: float
    exploration: float
    """The share of actions drawn at random. The others steer the first variable towards `goal`."""

    def step(self, states: Array, actions: Array, rng: Generator) -> tuple[Array, Array]:
        """The next states and the reward."""
        inputs = np.vstack([states, actions])
        return np.array([rule.draw(inputs, rng) for rule in self.rules]), self.reward.draw(inputs, rng)

    def act(self, states: Array, rng: Generator) -> Array:
        count, options = states.shape[1], _grid(self.action_levels or 9)
        reached = np.array([self.rules[0].mean(np.vstack([states, np.full(count, option)])) for option in options])
        greedy, random = options[abs(reached - self.goal).argmin(axis=0)], rng.choice(options, count)
        jitter = 0 if self.action_levels else rng.uniform(-0.5, 0.5, count) * (options[1] - options[0])
        return np.where(rng.random(count) < self.exploration, random, greedy) + jitter

    def walk(self, episodes: int, length: int, rng: Generator) -> tuple[Array, Array, Array]:
        """States (variables, episodes, length + 1), then actions and rewards (episodes, length)."""
        states, actions, rewards = (
            [np.array([_rounded(rng.normal(size=episodes), r.levels) for r in self.rules])],
            [],
            [],
        )
        for _ in range(length):
            actions.append(self.act(states[-1], rng))
            after, reward = self.step(states[-1], actions[-1], rng)
            states.append(after)
            rewards.append(reward)
        return np.stack(states, axis=-1), np.stack(actions, axis=-1), np.stack(rewards, axis=-1)


@dataclass(frozen=True, eq=False)
class Planted:
    """A log, and the answer that was planted in it."""

    transitions: Transitions
    needed: tuple[Members, ...]
    """For each needed variable, its column and then its one-to-one copies. Any one of them will do."""
    twist: str
    """What makes it hard: `plain`, `together`, `weak` or `rare`. The last needed variables carry it."""
    description: str
    system: System

    def grade(self, names: Iterable[str]) -> Grade:
        """Whether a set is exactly right, sufficient but too large, or not sufficient."""
        chosen = set(names)
        if not all(chosen.intersection(copies) for copies in self.needed):
            return "insufficient"
        return "exact" if len(chosen) == len(self.needed) else "too-large"


def planted(seed: int, samples: int = 20_000) -> Planted:
    """A system in which 2 to 8 of 10 to 200 columns are needed. Its effects are sized to show in 20,000 samples."""
    design, rng = np.random.default_rng(seed).spawn(2)
    size, width = int(design.integers(2, 9)), round(10 * 20 ** design.random())
    twist = _pick(("plain", "plain", "together", "weak", "rare") if size > 2 else ("plain", "weak", "rare"), design)
    rules, reward = _state(size, twist, design)
    room = (width - size) // 2
    copies, sensors = int(design.binomial(min(room, 10), 0.4)), int(design.binomial(min(room, size), 0.5))
    rules += [_distractor(j, size, design) for j in range(size, width - copies - sensors)]
    exploration = _pick((1.0, design.uniform(0.15, 0.4)), design)
    system = System(tuple(rules), reward, _pick((0, 0, 2, 3, 4, 5), design), design.uniform(-0.7, 0.7), exploration)

    length = int(design.integers(20, 81))
    states, actions, rewards = system.walk(-(-samples // length), length, rng)
    sources = [*range(len(rules)), *design.integers(size, size=copies).tolist()]
    traces = [(states[j], rules[j].levels) for j in sources]
    for j in design.choice(size, sensors, replace=False):  # Several of one variable would all but replace it.
        traces.append((states[j] + design.uniform(0.6, 1) * rng.normal(size=states[j].shape), 0))
    order = design.permutation(width)
    names = [f"c{place}" for place in order]
    columns, values = zip(*(_shown(names[j], *traces[j], design) for j in map(int, np.argsort(order))), strict=True)
    table, index = np.array(values), np.arange(samples)
    if levels := system.action_levels:
        action, actions = Column("action", tuple(f"a{level}" for level in range(levels))), _codes(actions, levels)
    else:
        action = Column("action")
    transitions = Transitions(
        measurables=columns,
        now=table[:, :, :-1].reshape(width, -1)[:, :samples].T,
        after=table[:, :, 1:].reshape(width, -1)[:, :samples].T,
        action_columns=(action,),
        actions=actions.reshape(-1, 1)[:samples].astype(float),
        target=Column("reward"),
        reward=rewards.ravel()[:samples],
        previous=np.where(index % length, index - 1, -1),
        rows=index + 1,
    )
    needed = tuple(tuple(names[i] for i, source in enumerate(sources) if source == j) for j in range(size))
    description = (
        f"{twist}: {size} of {width} columns needed ({sum(rule.levels > 0 for rule in rules[:size])} discrete), "
        f"{copies} copies, {sensors} noisy sensors, {levels or 'continuous'} actions, "
        f"{'random' if exploration == 1 else 'goal-seeking'} policy"
    )
    return Planted(transitions, needed, twist, description, system)


def _state(size: int, twist: str, rng: Generator) -> tuple[list[Rule], Rule]:
    """The needed variables and the reward. Those that carry a twist move nothing but its one term."""
    counts = {"plain": 0, "weak": 1, "rare": int(rng.integers(1, 3)), "together": int(rng.integers(2, 4))}
    special = min(size - 1, counts[twist])
    ordinary, discrete = size - special, _pick((0, 0.3, 0.6), rng)
    levels = [_levels(discrete, rng) for _ in range(ordinary)]
    # The last list is the reward's. Each variable feeds one outcome before it, and perhaps any other.
    parents: list[list[int]] = [[] for _ in range(ordinary + 1)]
    for j in range(ordinary):
        parents[_pick([i for i in range(-1, j) if len(parents[i]) < 3], rng)].append(j)
    for i in range(ordinary):
        if (j := int(rng.integers(ordinary))) not in (i, *parents[i]) and rng.random() < 0.4:
            parents[i].append(j)
    rules = []
    for i in range(ordinary):
        terms = _terms(parents[i], levels, rng)
        if i == 0 or not terms or rng.random() < 0.4:
            terms.append(Term(_weight(rng), {ACTION: _pick(ODD, rng)}))
        memory = rng.uniform(0.2, 0.5 if 0 < levels[i] < 5 else 0.85)
        rules.append(_variable(i, memory, terms, rng.uniform(0.3 if levels[i] else 0.1, 0.6), levels[i], rng))
    reward = Rule(tuple(_terms(parents[-1], levels, rng)), rng.uniform(0.05, 0.5), law=_pick(NOISES, rng))

    carriers = range(ordinary, size)
    for j in carriers:
        bit = twist == "together" and rng.random() < discrete
        memory = rng.uniform(0.3, 0.7 if bit else 0.9)
        rules.append(Rule((Term(memory, {j: ODD[0]}),), (1 - memory**2) ** 0.5, 2 * bit))
    if twist == "together":
        parity = Term(_weight(rng), dict.fromkeys(carriers, np.sign))
        if rng.random() < 0.3:
            rules[0] = replace(rules[0], terms=(*rules[0].terms, replace(parity, weight=parity.weight / 2)))
        else:
            reward = replace(reward, terms=(*reward.terms, parity))
    elif twist == "weak":  # Worth 1% to 4% of the variance of the reward's noise.
        noise = rng.uniform(0.5, 1)
        faint = Term(noise * rng.uniform(0.1, 0.2), {ordinary: _pick(ODD, rng)})
        reward = replace(reward, terms=(*reward.terms, faint), noise=noise)
    elif twist == "rare":  # Paid in 0.5% to 2% of the samples.
        edge = NormalDist().inv_cdf(1 - rng.uniform(0.005, 0.02) ** (1 / special))
        event = Term(6 * _weight(rng), dict.fromkeys(carriers, lambda u: u > edge))
        reward = replace(reward, terms=(*reward.terms, event))
    return rules, reward


def _terms(parents: Sequence[int], levels: Sequence[int], rng: Generator) -> list[Term]:
    """One term for each parent, some of them scaled by the action, and perhaps a product of two parents."""
    # An even shape would give two of a few levels the same effect.
    factors = [{j: _pick(ODD if 0 < levels[j] < 5 else ODD + EVEN, rng)} for j in parents]
    factors = [factor | {ACTION: ODD[0]} if rng.random() < 0.15 else factor for factor in factors]
    if len(parents) > 1 and rng.random() < 0.4:
        factors.append(dict.fromkeys(parents[:2], ODD[1]))
    return [Term(_weight(rng), factor) for factor in factors]


def _variable(j: int, memory: float, terms: Sequence[Term], noise: float, levels: int, rng: Generator) -> Rule:
    """A variable that keeps `memory` of itself, with its terms and noise scaled to hold its spread near 1."""
    gain = 0.85 * ((1 - memory**2) / (noise**2 + sum(term.weight**2 for term in terms))) ** 0.5
    scaled = (replace(term, weight=gain * term.weight) for term in terms)
    return Rule((Term(memory, {j: ODD[0]}), *scaled), gain * noise, levels, _pick(NOISES, rng))


def _distractor(j: int, size: int, rng: Generator) -> Rule:
    """White noise, a slow drift, or a variable driven by the state or by the action."""
    kind, levels = _pick(("white", "slow", "slow", "state", "state", "action"), rng), _levels(0.25, rng)
    if kind in ("white", "slow"):
        return _variable(j, 0 if kind == "white" else 1 - 10 ** rng.uniform(-3, -1), (), 1, levels, rng)
    drive = Term(_weight(rng), {ACTION: ODD[0]} if kind == "action" else {int(rng.integers(size)): _pick(ODD, rng)})
    return _variable(j, rng.uniform(0.2, 0.95), (drive,), rng.uniform(0.2, 0.6), levels, rng)


def _shown(name: str, trace: Array, levels: int, rng: Generator) -> tuple[Column, Array]:
    """A one-to-one disguise: a category in shuffled order, a shifted integer, or a real in other units."""
    if 0 < levels < 5:
        return Column(name, tuple("ABCD"[:levels])), rng.permutation(levels)[_codes(trace, levels)].astype(float)
    if levels:
        return Column(name), _codes(trace, levels) + float(rng.integers(-5, 20))
    skewed = np.exp(trace / 2) if rng.random() < 0.15 else trace
    return Column(name), _weight(rng) * 10 ** rng.uniform(-2, 3) * (skewed + rng.normal(0, 3))


def _levels(discrete: float, rng: Generator) -> int:
    """0 for a real, 2 to 4 for a category, and more for an integer."""
    return _pick((2, 3, 4, 5, 8, 12), rng) if rng.random() < discrete else 0


def _grid(levels: int) -> Array:
    top = min(0.6 + 0.2 * levels, 2)
    return np.linspace(-top, top, levels)


def _codes(values: Array, levels: int) -> Array:
    grid = _grid(levels)
    return np.searchsorted((grid[1:] + grid[:-1]) / 2, values)


def _rounded(values: Array, levels: int) -> Array:
    return _grid(levels)[_codes(values, levels)] if levels else values


def _weight(rng: Generator) -> float:
    return _pick((-1, 1), rng) * rng.uniform(0.5, 1)


def _pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.integers(len(options)))]
