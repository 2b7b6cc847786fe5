"""Whatever the shape of a log, the engine ends with a result that can be saved, and with no numerical warning."""

import numpy as np
import pytest

import nada
from tests.systems import drifts, study, transitions

DISGUISES = [
    lambda x, rng: x,
    lambda x, rng: 0 * x,
    lambda x, rng: 1.0 * (x > 0),
    lambda x, rng: 1.0 * (x > 2.5),
    lambda x, rng: np.round(x),
    lambda x, rng: np.exp(20 * x),
    lambda x, rng: 1e15 + x,
    lambda x, rng: np.cumsum(x, axis=1),
    lambda x, rng: x[:, :1] + 0 * x,
    lambda x, rng: np.where(rng.random(x.shape) < rng.choice([0.02, 0.6, 1]), np.nan, x),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_log_gets_a_result_that_can_be_saved(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 3, 40]), rng.choice([2, 5, 60])
    causes = list(drifts(rng, 3, shape).values())

    def column():
        mixed = rng.choice([0, 1, 1], 3) * rng.normal(size=3) @ np.swapaxes(causes, 0, 1)
        return DISGUISES[rng.integers(len(DISGUISES))](
            mixed + rng.choice([0, 0.1, 1]) * rng.normal(size=mixed.shape), rng
        )

    traces = {f"c{j}": column() for j in range(rng.choice([1, 2, 6, 45]))}
    result = study(transitions(traces, column()[:, :-1], column()[:, :-1]), seed=seed).result()
    assert nada.load(result.to_json()) == result
    assert result.verdict != "sufficient" or (result.audit.samples >= 100 and not result.audit.missing)
    assert result.verdict != "sufficient" or "unresolved" not in {why.reason for why in result.dropped.values()}
