"""Which samples of a log are examined, and in what order."""

import numpy as np

from nada.ambiguity.codes import codes, fingerprints, levels, representatives
from nada.transitions import Array, Transitions

HUGE = 1e100
"""Loggers write the largest float for "no value", and its square would overflow."""
RARE_SHARE = 0.05
"""Of any first samples drawn, about this share is set aside for each kind of rare outcome."""


def draw(data: Transitions, size: int, rng: np.random.Generator) -> Array:
    """At most `size` samples in random order, with rare outcomes moved forward and copies left out."""
    lots = rng.random(len(data))
    for name in data.outcome_names(()):
        values = np.clip(data.outcome(name)[1], -HUGE, HUGE)
        known = np.isfinite(values)
        if not known.any():
            continue
        low, high = np.quantile(values[known][:: max(known.sum() // 2_000, 1)], (0.05, 0.95))
        for rare in (values < low - (high - low), values > high + (high - low)):
            lots[rare] *= min(rare.mean() / RARE_SHARE, 1)
    chosen = np.argpartition(lots, size)[:size] if size < len(data) else np.arange(len(data))
    return _without_copies(data, chosen[np.argsort(lots[chosen])])


def _without_copies(data: Transitions, samples: Array) -> Array:
    """Real numbers recur only if a file was logged twice, and then any column would seem to predict its copy."""
    some = [*data.now.T[:: len(data.names) // 6 + 1], data.reward]
    if len(levels(fingerprints((column[samples] for column in some), len(samples)))) > 0.99 * len(samples):
        return samples
    columns = [*data.now.T, *data.actions.T, *data.after.T, data.reward]
    first = samples[
        np.sort(representatives(codes(fingerprints((column[samples] for column in columns), len(samples)))))
    ]
    real = any(len(levels(column[first[:1_000]])) > max(len(first[:1_000]) * 0.7, 50) for column in data.now.T)
    return first if real else samples
