"""Exact grouping: equal values get equal whole-number codes."""

from collections.abc import Iterable

import numpy as np

from nada.transitions import Array


def codes(values: Array) -> Array:
    """Codes from 0 in order of value. All gaps share the last one."""
    return np.unique(values, return_inverse=True)[1]


def levels(values: Array) -> Array:
    """The distinct values. Asking for counts makes numpy sort, which is much faster than its hashing."""
    return np.unique(values, return_counts=True)[0]


def refine(labels: Array, split: Array) -> Array:
    """Codes for the pairs (label, split), in order of label."""
    width = int(split.max(initial=0)) + 1
    keys = labels * width + split
    size = (int(labels.max(initial=0)) + 1) * width
    if size > 8 * keys.size:
        return _sorted_codes(keys) if size * len(keys) < 2**62 else codes(keys)
    seen = np.zeros(size, bool)
    seen[keys] = True
    present = np.flatnonzero(seen)
    ranks = np.empty(size, np.int64)
    ranks[present] = np.arange(len(present))
    return ranks[keys]


def _sorted_codes(keys: Array) -> Array:
    """Each key carries its place in its low bits, since sorting values is much faster than sorting places."""
    bits = len(keys).bit_length()
    packed = np.sort(keys.astype(np.int64) << bits | np.arange(len(keys)))
    ordered, coded = packed >> bits, np.empty(len(keys), np.int64)
    coded[packed & (1 << bits) - 1] = np.cumsum(np.diff(ordered, prepend=ordered[:1]) > 0)
    return coded


def joint(columns: Iterable[Array], length: int) -> Array:
    """Codes for the rows of several coded columns."""
    labels = np.zeros(length, np.int64)
    for column in columns:
        labels = refine(labels, column)
    return labels


def representatives(labels: Array) -> Array:
    """The first index that holds each code."""
    first = np.zeros(int(labels.max(initial=-1)) + 1, np.int64)
    first[labels[::-1]] = np.arange(len(labels))[::-1]
    return first


def fingerprints(columns: Iterable[Array], length: int) -> Array:
    """A 64-bit hash of each row of several float columns: far cheaper than coding every column."""
    hashed = np.zeros(length, np.uint64)
    for column in columns:
        hashed ^= (np.asarray(column, float) + 0.0).view(np.uint64)  # Adding zero turns -0.0 into 0.0.
        hashed ^= hashed >> np.uint64(32)
        hashed *= np.uint64(0x9E3779B97F4A7C15)
    return hashed
