import numpy as np
import pytest

from nada.environments.base import Model


@pytest.fixture
def random_model():
    """Few rewards and few probabilities, so that states often are bisimilar."""

    def build(seed, branches=1):
        rng = np.random.default_rng(seed)
        states, actions = rng.integers(2, 7), rng.integers(1, 3)
        shape = (states, actions, branches)
        chances = {1: [[1.0]], 3: [[0.1, 0.2, 0.7], [0.3, 0.0, 0.7], [1.0, 0.0, 0.0]]}[branches]
        successors = rng.integers(states + (seed % 3 == 0), size=shape)
        rewards = (rng.random(shape) < 0.3 / branches**2).astype(float)
        return Model(np.arange(states)[:, None], successors, rng.choice(chances, shape[:2]), rewards)

    return build
