from collections import Counter

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nada.environments.taxi import Taxi
from nada.errors import NadaError


@pytest.mark.parametrize("stochastic", [False, True])
def test_transitions_equal_gymnasiums(stochastic):
    theirs = pytest.importorskip("gymnasium.envs.toy_text.taxi").TaxiEnv(is_rainy=stochastic)
    states = np.array([list(theirs.decode(s)) for s in range(500)], dtype=float)
    for action in range(6):
        branches = Taxi(stochastic=stochastic).branches(states, np.full(500, action))
        for s in range(500):
            ours, expected = Counter(), Counter()
            for chance, move in branches:
                ours[theirs.encode(*move.states[s].astype(int)), move.reward[s], move.terminated[s]] += chance
            for chance, *outcome in theirs.P[s][action]:
                expected[tuple(outcome)] += chance
            assert dict(ours) == pytest.approx(dict(+expected))


@pytest.mark.parametrize(("size", "landmarks", "walls"), [(3, 8, 2), (10, 4, 27), (10, 2, 27)])
def test_random_maps_are_connected(size, landmarks, walls):
    maps = {Taxi.random(seed, size=size, landmarks=landmarks) for seed in range(10)}
    assert len(maps) == 10
    for taxi in maps:
        assert len(taxi.east_walls) + len(taxi.south_walls) == walls
        assert len(set(taxi.landmarks)) == landmarks
        model = taxi.model()
        assert len(model.states) == size**2 * landmarks**2
        cells = (model.states[:, 0] * size + model.states[:, 1]).astype(int)
        moves = coo_array((np.ones(4 * len(cells)), (np.repeat(cells, 4), cells[model.successors[:, :4, 0]].ravel())))
        assert connected_components(moves, connection="strong")[0] == 1


@pytest.mark.parametrize("options", [{"landmarks": 1}, {"landmarks": 9}, {"landmarks": "4"}, {"size": 500}])
def test_impossible_maps_are_refused(options):
    with pytest.raises(NadaError, match=f"{next(iter(options))} must be a whole number"):
        Taxi.random(0, **options)
