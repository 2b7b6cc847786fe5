from itertools import combinations

import numpy as np
import pytest

from nada.ambiguity.neighbours import ApproximateLog, Log, StoragelessLog

EPSILON = (2.0, 0.0, 5.0)
PROJECTIONS = [axes for size in range(4) for axes in combinations(range(3), size)]


def answers(kind, seed):
    """Each query's answer beside brute force, while the structure grows. Whole numbers put points on the edges."""
    points = np.random.default_rng(seed).integers((30, 3, 60), size=(120, 3)).astype(float)
    structure = kind(EPSILON)
    for count, row in enumerate(points.tolist(), start=1):
        structure.add(row)
        for point in {count - 1, count // 2}:
            close = abs(points[:count] - points[point]) <= EPSILON
            for axes in PROJECTIONS:
                yield point, structure.query(point, axes), set(np.flatnonzero(close[:, axes].all(axis=1)))


@pytest.mark.parametrize("kind", [Log, StoragelessLog])
@pytest.mark.parametrize("seed", range(3))
def test_exact_structures_match_brute_force(kind, seed):
    for _, found, expected in answers(kind, seed):
        assert found == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_approximate_structure_finds_most_neighbours_and_no_false_one(seed):
    results = list(answers(ApproximateLog, seed))
    assert all(point in found and found <= expected for point, found, expected in results)
    recall = np.mean([len(found) / len(expected) for _, found, expected in results])
    assert 0.6 < recall < 1


def test_a_core_on_one_axis_is_a_core_on_all():
    structure = ApproximateLog([1, 1])
    for row in [(0, 0), (0.5, 9), (0.2, 0.2)]:
        structure.add(row)
    assert [sorted(axis.points) for axis in structure.axes] == [[0, 1], [0, 1]]
