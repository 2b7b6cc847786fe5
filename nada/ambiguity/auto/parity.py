"""A fast screen for two or three bits whose parity goes with an outcome, over 64 samples at a time."""

import numpy as np

from nada.transitions import Array

PAIR_ROWS, TRIPLE_ROWS = 4_096, 768
PAIR_BUDGET = 1_500_000
MOST_FOR_TRIPLES, MOST_FOR_ALL_BITS = 260, 600
PROPOSALS, PROMISING = 3, 4.0


def parities(bits: Array, owners: Array, wanted: int, residual: Array) -> list[tuple[int, ...]]:
    """Pairs and triples of rows of `bits` whose parity goes with the sign of the residual. A screen, not a test.

    `owners` gives each row's column. Each proposal holds a column below `wanted`, and no column twice. Triples
    use only the first row of each column. Only the samples with the most extreme residuals are read.
    """
    order = np.argsort(residual)
    firsts = np.unique(owners, return_index=True)[1]
    # A wide log gets fewer samples and bits, which keeps the cost about linear in its width.
    paired = firsts if len(firsts) > MOST_FOR_ALL_BITS else np.arange(len(bits))
    length = int(np.clip(PAIR_BUDGET / len(paired), TRIPLE_ROWS, PAIR_ROWS))
    pairs = _screen(*_pack(bits[paired], order, length), owners[paired], wanted)
    found: list[tuple[float, tuple[int, ...]]] = [(score, (paired[i], paired[j])) for score, i, j in pairs]
    if len(firsts) <= MOST_FOR_TRIPLES:
        words, signs, length = _pack(bits[firsts], order, TRIPLE_ROWS)
        for k in range(min(wanted, len(firsts) - 2)):
            rest = firsts[k + 1 :]
            triples = _screen(words[:, k + 1 :], signs ^ words[:, k : k + 1], length, owners[rest], len(bits))
            found += [(score, (firsts[k], rest[i], rest[j])) for score, i, j in triples]
    found.sort(reverse=True)
    return [rows for size in (2, 3) for rows in [rows for _, rows in found if len(rows) == size][:PROPOSALS]]


def _pack(bits: Array, order: Array, most: int) -> tuple[Array, Array, int]:
    """The bits of the lowest and highest residuals as 64-bit words, a word for their signs, and how many."""
    half = min(most, len(order)) // 128 * 64
    chosen = np.r_[order[:half], order[len(order) - half :]]
    rows = np.vstack([bits[:, chosen], np.arange(2 * half) >= half])
    words = np.ascontiguousarray(np.ascontiguousarray(np.packbits(rows, axis=1)).view(np.uint64).T)
    return words[:, :-1], words[:, -1:], 2 * half


def _screen(words: Array, signs: Array, length: int, owners: Array, wanted: int) -> list[tuple[float, int, int]]:
    """The pairs of columns of `words` whose parity agrees most with `signs`, in standard deviations."""
    agree = np.zeros((words.shape[1],) * 2, np.int16)
    for word, signed in zip(words, words ^ signs, strict=True):
        agree += np.bitwise_count(word[:, None] ^ signed)
    lead, deviation = abs(2 * agree - length), np.sqrt(max(length, 1))
    first, second = np.nonzero(lead >= int(PROMISING * deviation))
    valid = (owners[first] < owners[second]) & (owners[first] < wanted)
    first, second = first[valid], second[valid]
    best = np.argsort(-lead[first, second], kind="stable")[:PROPOSALS]
    return [(lead[i, j] / deviation, i, j) for i, j in zip(first[best], second[best], strict=True)]
