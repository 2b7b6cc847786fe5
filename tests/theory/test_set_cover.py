from itertools import combinations

import numpy as np

from nada.experiments.truth import brute_force
from nada.theory.bisimulation import abstraction, is_bisimulation
from nada.theory.set_cover import SetCover


def test_a_set_preserves_the_model_exactly_when_it_is_a_cover():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        held = rng.random((5, 7)) < 0.3
        held[rng.integers(5, size=7), np.arange(7)] = True
        sets = {f"S{j}": frozenset((np.flatnonzero(row) + 1).tolist()) for j, row in enumerate(held) if row.any()}
        puzzle = SetCover(sets)
        model = puzzle.model()
        for chosen in (chosen for size in range(6) for chosen in combinations(sets, size)):
            covers = len({element for name in chosen for element in sets[name]}) == 7
            assert is_bisimulation(model, abstraction(puzzle, chosen)) == covers == (not puzzle.uncovered(chosen))
        assert puzzle.smallest_cover() in brute_force(puzzle)
        assert not puzzle.uncovered(puzzle.greedy_cover())


def test_greed_can_lose():
    puzzle = SetCover({"A": frozenset({1, 2, 3}), "B": frozenset({4, 5, 6}), "C": frozenset({1, 2, 4, 5})})
    assert (puzzle.greedy_cover(), puzzle.smallest_cover()) == (("C", "A", "B"), ("A", "B"))
