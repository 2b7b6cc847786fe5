"""How much an answer depends on the luck of the sample."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nada.parameters import Parameters
from nada.source import Source
from nada.study import Study
from nada.transitions import Members, Transitions

BLOCKS, SHARE = 50, 0.7
MOST_SAMPLES = 100_000


def resample(data: Transitions, parameters: Parameters, count: int) -> Iterator[Members]:
    """The selected set on each of `count` random parts of a log.

    A part is 70% of the log's 50 stretches of time, drawn without replacement: a row drawn twice would be its own
    look-alike, and agree with itself.
    """
    rng = np.random.default_rng(parameters.seed)
    blocks = np.array_split(np.arange(len(data)), BLOCKS)
    taken = max(round(BLOCKS * min(SHARE, MOST_SAMPLES / len(data))), 1)
    for _ in range(count):
        part = _take(data, np.sort(np.concatenate([blocks[k] for k in rng.choice(BLOCKS, taken, replace=False)])))
        source = Source("log", "resample", len(part), data.target.name, {})
        yield tuple(Study(part, source, replace(parameters, seed=int(rng.integers(2**32)))).result().selected)


def _take(data: Transitions, samples: np.ndarray) -> Transitions:
    place = np.full(len(data) + 1, -1)
    place[samples] = np.arange(len(samples))
    return replace(
        data,
        now=data.now[samples],
        after=data.after[samples],
        actions=data.actions[samples],
        reward=data.reward[samples],
        previous=place[data.previous[samples]],
        rows=data.rows[samples],
        terminated=None if data.terminated is None else data.terminated[samples],
    )
