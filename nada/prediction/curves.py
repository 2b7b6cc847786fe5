"""Fixed terms for a regression: bends of one input, and products of two."""

import numpy as np

from nada.prediction.residuals import standardised
from nada.transitions import Array

MOST_HINGES, MOST_PRODUCTS, SCREENED = 200, 64, 2_000


def hinges(inputs: Array, known: Array, most: int) -> Array:
    """Terms that make a broken line of each input, with up to five knots at its quantiles."""
    ordered = np.sort(inputs[:, np.flatnonzero(known)[:: int(known.sum()) // 500 + 1]], axis=1)
    if not ordered.size:
        return inputs[:0]
    bending = np.flatnonzero(np.count_nonzero(np.diff(ordered), axis=1) > 1)
    count = min(5, min(most, MOST_HINGES) // max(len(bending), 1))
    levels = (1 - np.cos(np.pi * np.arange(1, count + 1) / (count + 1))) / 2
    knots = ordered[bending][:, (levels * ordered.shape[1]).astype(int)]
    return np.maximum(inputs[bending, None, :], knots[:, :, None]).reshape(-1, inputs.shape[1])


def products(inputs: Array, targets: Array, most: int) -> Array:
    """All products of two inputs or, if they are too many, those that go best with some target."""
    first, second = np.triu_indices(len(inputs))
    some = inputs[:, :: inputs.shape[1] // SCREENED + 1]
    sizes = (some * some) @ (some * some).T
    chosen = np.arange(min(len(first), most, MOST_PRODUCTS))
    if len(chosen) < len(first) and len(targets):
        guides = standardised(targets[:: len(targets) // 64 + 1, :: inputs.shape[1] // SCREENED + 1])
        scores = np.max([abs((some * guide) @ some.T) for guide in guides], axis=0) / np.sqrt(sizes + 1e-20)
        chosen = np.argsort(-scores[first, second], kind="stable")[: len(chosen)]
    return inputs[first[chosen]] * inputs[second[chosen]]
