"""The audit's stated error rates, counted over many small logs whose truth is known."""

import numpy as np
import pytest

from nada.audit.auditor import Auditor
from tests.systems import drifts, transitions

SHAPE, NOISE = (60, 50), 0.5


def log(seed, share=0.0):
    """The reward is sin(x) and noise. What is new in z, which goes with x, explains this share of the remainder."""
    rng = np.random.default_rng([seed, 10])
    x, new = drifts(rng, 2, SHAPE).values()
    traces = {"x": x, "z": x + new}
    for memory in (0, 0.9, 0.999):
        traces |= drifts(rng, 2, SHAPE, memory, prefix=f"{memory}:")
    rest = share**0.5 * new[:, :-1] + (1 - share) ** 0.5 * rng.normal(size=SHAPE)
    return transitions(traces, rng.integers(2, size=SHAPE), np.sin(x[:, :-1]) + NOISE * rest)


def review(seed, share=0.0):
    return Auditor(log(seed, share), seed).review(("x",))


def test_false_alarms_are_as_rare_as_stated():
    """Four families at 0.001 each expect 0.6 alarms in 150 logs, and give over 3 less than once in 250."""
    audits = [review(seed).audit for seed in range(150)]
    assert sum(bool(audit.missing or audit.history) for audit in audits) <= 3


def test_a_detectable_effect_is_found_39_times_in_40():
    """At that power, more than 5 misses in 80 logs come about once in 60."""
    stated = np.median([review(seed).detectable for seed in range(5)])
    assert 0.005 < stated < 0.03
    found = [[item.name for item in review(seed, stated).audit.missing] for seed in range(80)]
    assert found.count(["z"]) >= 75


def test_the_bound_on_an_unseen_effect_holds():
    share, reviews = 0.003, [review(seed, 0.003) for seed in range(60)]
    true = share * NOISE**2 / log(0, share).reward.var()
    bounds = [found.dropped["z"].bound for found in reviews if "z" in found.dropped]
    assert len(bounds) > 40
    assert sum(bound < true for bound in bounds) <= 4


@pytest.mark.parametrize("share", [0, 0.5])
def test_the_held_out_errors_are_the_true_ones(share):
    errors, noise = review(0, share).audit.errors["reward"], NOISE**2 / log(0, share).reward.var()
    assert errors.with_set == pytest.approx(noise, rel=0.15)
    assert errors.with_all == pytest.approx((1 - share) * noise, rel=0.15)
