"""Random systems with a planted answer, for measuring how often a method finds the state.

Each needed variable moves the reward or a needed variable before it, so none can be left out. Each has noise or a
start of its own, so only a one-to-one copy can stand in for it. Every other column reads only itself, the needed
variables and the action, so any set that holds the answer is sufficient, unless the twist hides some of the state.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator

from nada.environments.planted.design import distractor, pick, state, weight
from nada.environments.planted.system import System, codes
from nada.transitions import Array, Column, Members, Transitions

Grade: TypeAlias = Literal["exact", "too-large", "insufficient"]

TWISTS = ("plain", "together", "weak", "rare", "hidden", "delay", "setting", "slow", "expert", "short", "large")
DERIVED: tuple[Callable[[Array, Array, Array], Array], ...] = (
    lambda a, b, c: (a - 0.4) ** 2,
    lambda a, b, c: abs(a - b - 0.3),
    lambda a, b, c: np.maximum(a, b + 0.3),
    lambda a, b, c: 1.0 * (a + b > 0.5),
    lambda a, b, c: (a - 0.4) ** 2 + (b + 0.3) ** 2 + (c - 0.2) ** 2,
)
"""Functions of needed variables. Each loses something, so none can stand in for one."""


@dataclass(frozen=True, eq=False)
class Planted:
    """A log, and the answer that was planted in it."""

    transitions: Transitions
    needed: tuple[Members, ...]
    """For each needed variable, its column and then its one-to-one copies. Any one will do. A hidden one has none."""
    twist: str
    """What makes it hard: one of `TWISTS`. Where some variables carry it, they are the last needed ones."""
    description: str
    system: System

    def grade(self, names: Iterable[str]) -> Grade:
        """Whether a set is exactly right, sufficient but too large, or not sufficient."""
        chosen = set(names)
        if self.system.delay or not all(chosen.intersection(copies) for copies in self.needed):
            return "insufficient"
        return "exact" if len(chosen) == len(self.needed) else "too-large"

    def accepts(self, verdict: str, names: Iterable[str]) -> bool:
        """Whether an answer is right. Only a short log may be left undecided."""
        if self.grade(self.transitions.names) == "insufficient":
            return verdict == "needs-history"
        return (verdict, self.grade(names)) == ("sufficient", "exact") or (verdict, self.twist) == (
            "undecided",
            "short",
        )


def planted(seed: int, samples: int = 20_000) -> Planted:
    """A system in which 2 to 40 of 10 to 200 columns are needed. Its effects are sized to show in 20,000 samples."""
    design, rng = np.random.default_rng(seed).spawn(2)
    twist = pick(TWISTS, design)
    size = int(design.integers(*{"large": (12, 41), "slow": (3, 25), "together": (3, 9)}.get(twist, (2, 9))))
    width, shown = max(round(10 * 20 ** design.random()), size + 4), size - (twist == "hidden")
    rules, reward = state(size, twist, design)
    room, reals = (width - shown) // 3, [j for j in range(shown) if not rules[j].levels]
    copies, sensors = int(design.binomial(min(room, 10), 0.4)), int(design.binomial(min(room, shown), 0.5))
    derived = int(design.binomial(min(room, 6), 0.5)) * (len(reals) > 1)
    rules += [distractor(size + j, shown, design) for j in range(width - shown - copies - sensors - derived)]
    exploration = {"expert": 0.0, "delay": 1.0}.get(twist, pick((1.0, design.uniform(0.15, 0.4)), design))
    delay = round(2 * 30 ** design.random()) * (twist == "delay")
    levels = pick((0, 0, 2, 3, 4, 5), design)
    system = System(tuple(rules), reward, levels, design.uniform(-0.7, 0.7), exploration, delay)

    length = int(design.integers(20, 81)) + 3 * delay
    samples = min(samples, round(300 * 10 ** design.random())) if twist == "short" else samples
    states, actions, rewards = system.walk(-(-samples // length), length, rng)
    sources = [*range(shown), *range(size, len(rules)), *design.integers(shown, size=copies).tolist()]
    traces = [(states[j], rules[j].levels) for j in sources]
    for j in design.choice(shown, sensors, replace=False):  # Several of one variable would all but replace it.
        traces.append((states[j] + design.uniform(0.6, 1) * rng.normal(size=states[j].shape), 0))
    for _ in range(derived):
        traces.append((pick(DERIVED, design)(*states[np.resize(design.permutation(reals), 3)]), 0))
    order = design.permutation(width)
    names = [f"c{place}" for place in order]
    columns, values = zip(*(_shown(names[j], *traces[j], design) for j in map(int, np.argsort(order))), strict=True)
    table, index = np.array(values), np.arange(samples)
    action = Column("action", tuple(f"a{level}" for level in range(levels)) or None)
    actions = codes(actions, levels) if levels else actions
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
    policy = {1.0: "random", 0.0: "expert"}.get(exploration, "goal-seeking")
    description = (
        f"{twist}: {size} of {width} columns needed ({sum(rule.levels > 0 for rule in rules[:size])} discrete), "
        f"{copies} copies, {sensors} noisy sensors, {derived} derived, {levels or 'continuous'} actions, "
        f"{policy} policy, {samples:,} samples"
    )
    return Planted(transitions, needed, twist, description, system)


def _shown(name: str, trace: Array, levels: int, rng: Generator) -> tuple[Column, Array]:
    """A one-to-one disguise: a category in shuffled order, a shifted integer, or a real in other units."""
    if 0 < levels < 5:
        return Column(name, tuple("ABCD"[:levels])), rng.permutation(levels)[codes(trace, levels)].astype(float)
    if levels:
        return Column(name), codes(trace, levels) + float(rng.integers(-5, 20))
    skewed = np.exp(trace / 2) if rng.random() < 0.15 else trace
    return Column(name), weight(rng) * 10 ** rng.uniform(-2, 3) * (skewed + rng.normal(0, 3))
