"""A small gated network. Its units multiply, as the terms of mechanics do, so it learns a robot in few steps."""

from collections.abc import Sequence

import numpy as np

from nada.transitions import Array

DEPTH, BATCH = 2, 128


def learned_features(inputs: Array, targets: Array, folds: Sequence[Array], steps: int, seed: int) -> Array:
    """For each fold, the hidden units on all samples of a network that was trained on that fold's samples alone.

    The first input must be the constant 1. Each layer reads the inputs and all earlier layers. The networks are
    trained side by side, by Adam on a pseudo-Huber loss.
    """
    rng, first = np.random.default_rng(seed), len(inputs)
    width, rate = (
        round(8 + 0.7 * steps**0.5 + min(first, 100) / 4),
        min(0.8 / steps**0.5, 0.07) * min(1, (20 / first) ** 0.5),
    )
    reads = [first + layer * width for layer in range(DEPTH + 1)]
    shapes = [*((len(folds), 2 * width, size) for size in reads[:-1]), (len(folds), len(targets), reads[-1])]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    flat, slope, mean, square = np.zeros((4, ends[-1]), np.float32)
    weights, gradients = (
        [part.reshape(shape) for part, shape in zip(np.split(whole, ends[:-1]), shapes, strict=True)]
        for whole in (flat, slope)
    )
    for matrix in weights[:-1]:
        matrix[:] = rng.normal(0, 0.7 / matrix.shape[2] ** 0.5, matrix.shape)

    def forward(units: Array) -> list[tuple[Array, Array]]:
        factors = []
        for layer, size in zip(weights[:-1], reads, strict=False):
            both = layer @ units[:, :size]
            factors.append((both[:, :width], np.tanh(both[:, width:])))
            np.multiply(*factors[-1], out=units[:, size : size + width])
        return factors

    table = np.concatenate([inputs, targets]).T.copy()
    units = np.empty((len(folds), reads[-1], BATCH), np.float32)
    inner = np.empty((len(folds), 2 * width, BATCH), np.float32)
    for step, batch in enumerate(np.stack([rng.choice(fold, (steps, BATCH)) for fold in folds], axis=1)):
        drawn = table.take(batch, axis=0).mT
        units[:, :first] = drawn[:, :first]
        factors = forward(units)
        error = weights[-1] @ units - drawn[:, first:]
        error /= np.sqrt(error * error + 1)
        np.matmul(error, units.mT, out=gradients[-1])
        back = weights[-1][:, :, first:].mT @ error
        for layer in reversed(range(DEPTH)):
            (linear, gate), own = factors[layer], back[:, layer * width : (layer + 1) * width]
            np.multiply(own, gate, out=inner[:, :width])
            np.multiply(own - inner[:, :width] * gate, linear, out=inner[:, width:])
            np.matmul(inner, units[:, : reads[layer]].mT, out=gradients[layer])
            if layer:
                back[:, : layer * width] += weights[layer][:, :, first:].mT @ inner
        mean += 0.1 * (slope - mean)
        square += max(0.01, 1 / (step + 1)) * (slope * slope - square)
        flat -= rate * min(1, (step + 1) / 10) * (1 - step / steps) * mean / (np.sqrt(square) + 1e-6)

    units = np.empty((len(folds), reads[-1], inputs.shape[1]), np.float32)
    units[:, :first] = inputs
    forward(units)
    return units[:, first:]
