from itertools import combinations, product

import numpy as np
import pytest

from nada.environments import environment
from nada.environments.base import Model
from nada.experiments.truth import solutions
from nada.learn.ring import Ring
from nada.theory.bisimulation import abstraction, block_count, is_bisimulation, is_finer, quotient, refinements


def all_partitions(count):
    found = [[0]]
    for _ in range(count - 1):
        found = [[*blocks, block] for blocks in found for block in range(max(blocks) + 2)]
    return map(np.array, found)


def stable(model, blocks):
    """The definition: each (action, reward, block) has one probability throughout a block."""
    reached = np.append(blocks, -1)[model.successors]
    for reward, block in product((0, 1), range(-1, blocks.max() + 1)):
        mass = (model.probabilities * (model.rewards == reward) * (reached == block)).sum(axis=2)
        if (abs(mass[:, None] - mass).max(axis=2) > 1e-9)[blocks[:, None] == blocks].any():
            return False
    return True


def optimal_values(model):
    values = np.zeros(len(model.states) + 1)
    for _ in range(60):
        values[:-1] = (model.probabilities * (model.rewards + 0.9 * values[model.successors])).sum(axis=2).max(axis=1)
    return values[:-1]


@pytest.mark.parametrize("branches", [1, 3])
def test_refinement_finds_the_coarsest_of_all_stable_partitions(random_model, branches):
    partly_merged = 0
    for seed in range(150):
        model = random_model(seed, branches)
        verdicts = [(blocks, stable(model, blocks)) for blocks in all_partitions(len(model.states))]
        assert all(is_bisimulation(model, blocks) == verdict for blocks, verdict in verdicts)
        found = refinements(model)[-1]
        assert found.tolist() == min((blocks for blocks, verdict in verdicts if verdict), key=max).tolist()
        assert all(is_finer(blocks, found) for blocks, verdict in verdicts if verdict)
        small = quotient(model, found)
        assert optimal_values(small)[found] == pytest.approx(optimal_values(model))
        assert block_count(refinements(small)[-1]) == len(small.states)
        partly_merged += 1 < block_count(found) < len(found)
    assert partly_merged >= 10


def test_chances_that_add_up_alike_are_alike():
    successors = np.array([[[2, 2, 3]], [[2, 3, 3]], [[2, 2, 2]]])
    chances = np.array([[[0.1, 0.2, 0.7]], [[0.3, 0.3, 0.4]], [[1.0, 0.0, 0.0]]])
    assert refinements(Model(np.zeros((3, 1)), successors, chances, np.zeros((3, 1, 3))))[-1].tolist() == [0, 0, 1]


def test_the_ring_folds_in_half():
    ring = Ring()
    rounds = refinements(ring.model())
    assert [block_count(blocks) for blocks in rounds] == [1, 2, 3, 4]
    assert rounds[-1].tolist() == abstraction(ring, ["odd", "near"]).tolist() == [0, 1, 2, 3] * 2
    assert not is_finer(abstraction(ring, ["gold"]), rounds[-1])
    with pytest.raises(ValueError, match="ambiguous"):
        quotient(ring.model(), rounds[1])


@pytest.mark.parametrize("name", ["labyrinth", "coffee"])
def test_the_true_solutions_are_the_bisimulations_of_their_size(name):
    task, truth = environment(name), solutions(name)
    model = task.model()
    candidates = combinations(task.measurables, len(truth[0]))
    assert {members for members in candidates if is_bisimulation(model, abstraction(task, members))} == set(truth)
