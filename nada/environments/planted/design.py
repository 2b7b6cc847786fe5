"""Drawing the rules of a planted system."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from nada.environments.planted.system import ACTION, EVEN, NOISES, ODD, Rule, Term

T = TypeVar("T")


def state(size: int, twist: str, rng: Generator) -> tuple[list[Rule], Rule]:
    """The needed variables and the reward. Those that carry a twist move nothing but its one term."""
    if twist == "slow":
        total = tuple(Term(rng.uniform(0.5, 1), {j: ODD[0]}) for j in range(size))
        return [_pushed(j, rng) for j in range(size)], Rule(total, rng.uniform(0, 0.1))
    counts: dict[str, int | np.integer] = {
        "weak": 1,
        "hidden": 1,
        "rare": rng.integers(1, 3),
        "setting": rng.integers(1, 3),
        "together": rng.integers(2, 4),
    }
    special = min(size - 1, int(counts.get(twist, 0)))
    ordinary, discrete = size - special, pick((0, 0.3, 0.6), rng)
    levels = [_levels(discrete, rng) for _ in range(ordinary)]
    # The last list is the reward's. Each variable feeds one outcome before it, and perhaps any other.
    parents: list[list[int]] = [[] for _ in range(ordinary + 1)]
    for j in range(ordinary):
        parents[pick([i for i in range(-1, j) if len(parents[i]) < 3], rng)].append(j)
    for i in range(ordinary):
        if (j := int(rng.integers(ordinary))) not in (i, *parents[i]) and rng.random() < 0.4:
            parents[i].append(j)
    rules = []
    for i in range(ordinary):
        terms = _terms(parents[i], levels, rng)
        if i == 0 or not terms or rng.random() < 0.4:
            terms.append(Term(weight(rng), {ACTION: pick(ODD, rng)}))
        memory = rng.uniform(0.2, 0.5 if 0 < levels[i] < 5 else 0.85)
        rules.append(_variable(i, memory, terms, rng.uniform(0.3 if levels[i] else 0.1, 0.6), levels[i], rng))
    reward = Rule(tuple(_terms(parents[-1], levels, rng)), rng.uniform(0.05, 0.5), law=pick(NOISES, rng))

    carriers = range(ordinary, size)
    for j in carriers:
        bit = twist == "together" and rng.random() < discrete
        memory = {"setting": 1, "hidden": rng.uniform(0.85, 0.98)}.get(twist, rng.uniform(0.3, 0.7 if bit else 0.9))
        rules.append(Rule((Term(memory, {j: np.positive}),), (1 - memory**2) ** 0.5, 2 * bit))
    if twist == "together":
        parity = Term(weight(rng), dict.fromkeys(carriers, np.sign))
        if rng.random() < 0.3:
            rules[0] = replace(rules[0], terms=(*rules[0].terms, replace(parity, weight=parity.weight / 2)))
        else:
            reward = replace(reward, terms=(*reward.terms, parity))
    elif twist == "weak":  # Worth 1% to 4% of the variance of the reward's noise.
        noise = rng.uniform(0.5, 1)
        faint = Term(noise * rng.uniform(0.1, 0.2), {ordinary: pick(ODD, rng)})
        reward = replace(reward, terms=(*reward.terms, faint), noise=noise)
    elif twist == "rare":  # Paid in 0.5% to 2% of the samples.
        edge = NormalDist().inv_cdf(1 - rng.uniform(0.005, 0.02) ** (1 / special))
        event = Term(6 * weight(rng), dict.fromkeys(carriers, lambda u: u > edge))
        reward = replace(reward, terms=(*reward.terms, event))
    elif twist in ("setting", "hidden"):  # Each is a goal or a gain of the reward, or a load on the first variable.
        for j in carriers:
            term = Term(weight(rng), {j: ODD[0]} | ({0: ODD[1]} if twist == "setting" and rng.random() < 0.5 else {}))
            if levels[0] or rng.random() < 0.6:
                reward = replace(reward, terms=(*reward.terms, term))
            else:
                rules[0] = replace(rules[0], terms=(*rules[0].terms, replace(term, weight=term.weight / 3)))
    return rules, reward


def _pushed(j: int, rng: Generator) -> Rule:
    """A slow variable that the action pushes, as it pushes all its kind."""
    push = Term(rng.uniform(0.05, 0.15), {ACTION: ODD[0]})
    return Rule((Term(rng.uniform(0.96, 0.99), {j: ODD[0]}), push), rng.uniform(0.03, 0.08))


def _terms(parents: Sequence[int], levels: Sequence[int], rng: Generator) -> list[Term]:
    """One term for each parent, some of them scaled by the action, and perhaps a product of two parents."""
    # An even shape would give two of a few levels the same effect.
    factors = [{j: pick(ODD if 0 < levels[j] < 5 else ODD + EVEN, rng)} for j in parents]
    factors = [factor | {ACTION: ODD[0]} if rng.random() < 0.15 else factor for factor in factors]
    if len(parents) > 1 and rng.random() < 0.4:
        factors.append(dict.fromkeys(parents[:2], ODD[1]))
    return [Term(weight(rng), factor) for factor in factors]


def _variable(j: int, memory: float, terms: Sequence[Term], noise: float, levels: int, rng: Generator) -> Rule:
    """A variable that keeps `memory` of itself, with its terms and noise scaled to hold its spread near 1."""
    gain = 0.85 * ((1 - memory**2) / (noise**2 + sum(term.weight**2 for term in terms))) ** 0.5
    scaled = (replace(term, weight=gain * term.weight) for term in terms)
    return Rule((Term(memory, {j: ODD[0]}), *scaled), gain * noise, levels, pick(NOISES, rng))


def distractor(j: int, size: int, rng: Generator) -> Rule:
    """White noise, a slow drift, a setting of the episode, or a variable driven by the state or by the action."""
    kinds = ("white", "slow", "slow", "state", "state", "action", "pushed", "setting")
    kind, levels = pick(kinds, rng), _levels(0.25, rng)
    if kind == "pushed":
        return _pushed(j, rng)
    if kind == "setting":
        return Rule((Term(1, {j: np.positive}),), 0, levels)
    if kind in ("white", "slow"):
        return _variable(j, 0 if kind == "white" else 1 - 10 ** rng.uniform(-3, -1), (), 1, levels, rng)
    drive = Term(weight(rng), {ACTION: ODD[0]} if kind == "action" else {int(rng.integers(size)): pick(ODD, rng)})
    return _variable(j, rng.uniform(0.2, 0.95), (drive,), rng.uniform(0.2, 0.6), levels, rng)


def _levels(discrete: float, rng: Generator) -> int:
    """0 for a real, 2 to 4 for a category, and more for an integer."""
    return pick((2, 3, 4, 5, 8, 12), rng) if rng.random() < discrete else 0


def weight(rng: Generator) -> float:
    return pick((-1, 1), rng) * rng.uniform(0.5, 1)


def pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.integers(len(options)))]
