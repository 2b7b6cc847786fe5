"""The Coffee Task's whole table, against a fact-by-fact reading of the thesis's §2.2."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from nada.environments import environment

FACTS = ("SH", "SW", "SC", "SR", "SU", "SL")


def by_the_rules(facts, action):
    """The chance of each next state with its reward."""
    changes, chance = {}, 0.95
    if action == "GO":
        changes = {"SL": 1 - facts["SL"]} | ({"SW": 1} if facts["SR"] and not facts["SU"] else {})
    elif action == "BUY" and not facts["SL"]:
        changes, chance = {"SC": 1}, 1
    elif action == "GIVE" and facts["SL"] and facts["SC"]:
        changes = {"SH": 1}
    elif action == "TAKE" and facts["SL"]:
        changes = {"SU": 1}
    outcomes = Counter()
    for (after, share), rain in product([(facts | changes, chance), (facts, 1 - chance)], (0, 1)):
        outcomes[*(after | {"SR": rain}).values(), 0.9 * after["SH"] + 0.1 * (1 - after["SW"])] += share / 2
    return +outcomes


def test_every_transition():
    world = environment("coffee")
    assert set(map(tuple, world.states())) == {(0, *rest) for rest in product((0, 1), repeat=5)}
    for state, (index, action) in product(world.states(), enumerate(world.actions)):
        outcomes = Counter()
        for chance, move in world.branches(state[None], np.array([index])):
            outcomes[*move.states[0], move.reward[0]] += chance
            assert move.terminated[0] == move.states[0, 0]
        assert dict(outcomes) == pytest.approx(dict(by_the_rules(dict(zip(FACTS, state, strict=True)), action)))


def test_measurables(measure):
    for state in product((0, 1), repeat=6):
        _, wet, coffee, rain, umbrella, office = state
        assert measure("coffee", *state) == dict(zip(FACTS, state, strict=True)) | {
            "S6": not rain or umbrella,
            "S7": not coffee and office and wet,
            "S8": umbrella or not office or wet,
            "S9": umbrella,
        }
