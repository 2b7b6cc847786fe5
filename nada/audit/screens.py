"""Screens for effects that a straight line misses. Each only proposes a few terms, which are then tested like any."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

from nada.prediction.residuals import standardised
from nada.transitions import Array

BINS, PROMISING = 64, 3.5
PARITY_BUDGET, PAIR_WORDS, PARITY_WORDS = 2_200_000, 64, 12


@dataclass(frozen=True, eq=False)
class Lead:
    """A term that may explain a response: `term` times `factor`."""

    response: int
    variables: tuple[int, ...]
    """The screened variables that the term is made of."""
    term: Array
    factor: Array | int
    """A function of what the model already holds, or of the other responses."""
    rivals: int
    """How many terms it was picked from, over all the responses."""


def shapes(responses: Array, values: Array) -> Iterator[Lead]:
    """A wave, a step or a narrow band of one variable. `values` are scaled, and are cut into equal bins."""
    bins = np.clip((np.nan_to_num(values, nan=-9) + 2) * (BINS / 4), 0, BINS - 1).astype(np.intp)
    curves, weights = _curves(), responses.astype(float)
    counts = np.array([np.bincount(row, minlength=BINS) for row in bins])
    sums = np.array([[np.bincount(row, weight, BINS) for row in bins] for weight in weights])
    means = counts @ curves / values.shape[1]
    spread = np.sqrt(np.maximum(counts @ curves**2 - means**2 * values.shape[1], 0) + 10)
    scores = abs(sums @ curves - sums.sum(axis=2, keepdims=True) * means) / spread
    for response, (variable, curve) in peaks(scores):
        yield Lead(response, (variable,), curves[:, curve].astype(np.float32)[bins[variable]], 1, scores.size)


def products(responses: Array, terms: Array, factors: Array) -> Iterator[Lead]:
    """A term times a factor: an effect that changes with the state or the action. All must be standardised."""
    if len(factors) < len(terms):
        scores = np.array([terms @ (response * factors).T for response in responses])
    else:
        scores = np.array([(response * terms) @ factors.T for response in responses])
    for response, (term, factor) in peaks(abs(scores) / responses.shape[1] ** 0.5):
        yield Lead(response, (term,), terms[term], factors[factor], scores.size)


def spreads(responses: Array, terms: Array) -> Iterator[Lead]:
    """A term that sets the size of a response's noise, or how it goes with that of another."""
    scores = np.zeros((len(responses), len(terms), len(responses)))
    for k, response in enumerate(responses):
        paired = response * responses[k:]
        scores[k, :, k:] = terms @ standardised(paired - paired.mean(axis=1, keepdims=True)).T
    for response, (term, other) in peaks(abs(scores) / responses.shape[1] ** 0.5):
        yield Lead(response, (term,), terms[term], responses[other], scores.size // 2 + 1)


def parities(responses: Array, forecasts: Array, bits: Array, given: Array) -> Iterator[Lead]:
    """The parity of several bits, of which some may be `given`: XOR, and products of signs.

    Only the highest and the lowest residual among samples with like forecasts are read, 64 to a word. Matching them
    so keeps out the bits that merely tell where an outcome can be high or low.
    """
    every = np.concatenate([bits, given])
    table, highest = np.ascontiguousarray(every.T), parity_order(len(every), len(responses))
    coarse = np.rint(np.nan_to_num(forecasts) * 300).astype(np.int16)  # Rounding errors would sort by the outcome.
    for response, (values, order) in enumerate(zip(responses, np.argsort(coarse, axis=1, kind="stable"), strict=True)):
        for words, orders in ((PAIR_WORDS, range(2, 3)), (PARITY_WORDS, range(3, highest + 1))):
            if not (pairs := min(words // 2, len(order) // 128) * 64):
                continue
            alike = order[: len(order) // pairs * pairs].reshape(pairs, -1)
            extreme = np.concatenate(
                [alike[np.arange(pairs), end(values[alike], axis=1)] for end in (np.argmin, np.argmax)]
            )
            packed = np.ascontiguousarray(np.packbits(table.take(extreme, axis=0), axis=0).T).view(np.uint64).T
            for score, chosen in _parities(packed, orders, len(bits)):
                rivals = len(responses) * sum(comb(len(every), size) for size in range(2, len(chosen) + 1))
                if score >= max(PROMISING, (2 * np.log(rivals / len(responses))) ** 0.5):
                    own, others = [j for j in chosen if j < len(bits)], [j for j in chosen if j >= len(bits)]
                    yield Lead(response, tuple(own), _parity(every[own]), _parity(every[others]), rivals)


def parity_order(bits: int, responses: int) -> int:
    """How many bits together the screen can afford to try: always three, if there are not hundreds."""
    tried = np.cumsum([float(comb(bits, size)) for size in range(2, min(bits, 30) + 1)])
    order = 1 + int(np.searchsorted(tried * responses, PARITY_BUDGET, side="right"))
    return max(order, 3 if comb(bits, 3) * responses <= 12 * PARITY_BUDGET else 2)


def _parities(words: Array, orders: range, wanted: int) -> Iterator[tuple[float, list[int]]]:
    """For each order, the parity that best tells the first half of the words from the second, and its z-score.

    `words` is (word, bit). Sets are built from the last bit down, so those that hold a wanted bit come last.
    """
    if not len(words) or not len(orders):
        return
    words, count = words[:, ::-1], words.shape[1]
    level = words.copy()
    level[len(words) // 2 :] ^= ~np.uint64(0)
    for size in range(2, min(orders[-1], count) + 1):
        last = size == orders[-1]
        first = count - wanted if last else 0
        parts = (level[:, : comb(j, size - 1)] ^ words[:, j : j + 1] for j in range(first, count))
        if not last:
            level = np.concatenate(list(parts), axis=1)
            parts = (part for part in [level[:, comb(count - wanted, size) :]])
        if size in orders:
            agree = np.concatenate([np.bitwise_count(part).sum(axis=0, dtype=np.int16) for part in parts])
            lead = abs(agree - np.int16(32 * len(words)))
            best = int(lead.argmax())
            chosen = _unranked(best + comb(count - wanted, size), size)
            yield lead[best] / (16 * len(words)) ** 0.5, [count - 1 - j for j in chosen]


def _unranked(rank: int, size: int) -> list[int]:
    """The set of this size and rank in colexicographic order."""
    chosen = []
    for k in range(size, 0, -1):
        j = k - 1
        while comb(j + 1, k) <= rank:
            j += 1
        chosen.append(j)
        rank -= comb(j, k)
    return chosen


def _parity(bits: Array) -> Array:
    return 1 - 2 * np.logical_xor.reduce(bits).astype(np.float32)


def peaks(scores: Array) -> Iterator[tuple[int, tuple[int, ...]]]:
    """For each response, where its scores peak, if that is promising."""
    for response, table in enumerate(scores):
        if table.size and table.max() >= PROMISING:
            yield response, tuple(map(int, np.unravel_index(table.argmax(), table.shape)))


@cache
def _curves() -> Array:
    """As (bin, curve): waves, steps and bands."""
    place = np.arange(BINS)[:, None]
    phases = np.pi * (place + 0.5) / BINS * np.arange(1, BINS // 2)
    return np.hstack([np.cos(phases), np.sin(phases), place >= place.T[:, 2::2], np.eye(BINS)])
