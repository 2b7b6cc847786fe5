"""What led up to each sample, as terms that a regression can use."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nada.audit import screens
from nada.audit.outcomes import Outcomes
from nada.prediction.constants import TOLERANCE
from nada.prediction.dependence import side_by_side, threshold
from nada.prediction.models import Table
from nada.prediction.residuals import normalised, standardised, winsorised
from nada.prediction.ridge import Ridge
from nada.transitions import Array

WINDOWS, MOST_TERMS, LONGEST_DELAY = (1, 2, 16, 5), 200, 128
"""Windows are in order of importance, since a wide set cannot afford them all."""
RECENT = 5
CLOCK, EPISODE = 0, 10**9
"""The reach of a function of the steps so far, and of a term that reads the whole episode."""


@dataclass(frozen=True, eq=False)
class Past:
    terms: Array
    """Standardised, and less what the present tells of them."""
    reach: Array
    """How many steps back each term reads."""
    screened: Array
    """Which terms a screen picked for being significant. The others are averages, and are always there."""
    linear: tuple[Array, ...]
    """What a linear model of the present and the last steps leaves of the responses, unless the present's is a table.

    It holds far from its own samples, where a network may not.
    """


@dataclass(frozen=True, eq=False)
class _Lead:
    response: int
    term: Array
    reach: int
    rivals: int


def past_of(outcomes: Outcomes, others: Array) -> Past | None:
    """Recent averages, and any delay or memory of the episode that helps. None if there is nothing to explain.

    `others` are the left-out variables that vary on their own, whose past may matter though their present does not.
    """
    sample, age = outcomes.sample, outcomes.sample.age
    responses = np.flatnonzero(outcomes.unexplained >= TOLERANCE**2)
    if not len(responses) or not age.any():
        return None
    y = normalised(winsorised(outcomes.residuals, outcomes.known))
    # The past of a target's residual, and not of the target: an exact reward would else pass for a better sensor.
    surprises = y[[name not in outcomes.members for name in outcomes.names]]
    actions = normalised(sample.actions.values)
    sources = np.concatenate([normalised(outcomes.state.values), surprises, actions])
    averages, reach = _averages(sources, len(outcomes.state), age)
    every, y = np.concatenate([sources, normalised(others)]), y[responses]
    inputs = np.concatenate([actions, sources[: len(outcomes.state)]])
    leads = [*_delays(y, every, actions, age), *_episodic(y, every, actions, age), *_regimes(y, inputs, age)]
    terms = standardised(
        outcomes.model.fit(np.concatenate([averages, *([lead.term] for lead in leads)]), held_out=False).residuals
    )
    z = side_by_side(y[[lead.response for lead in leads]], terms[len(reach) :]).z
    kept = np.r_[np.ones(len(reach), bool), z >= [threshold(lead.rivals) for lead in leads]]
    reaches = np.array([*reach, *(lead.reach for lead in leads)])
    linear = () if isinstance(outcomes.model, Table) else (_autoregression(outcomes, sources, averages),)
    return Past(terms[kept], reaches[kept], np.flatnonzero(kept) >= len(reach), linear)


def _autoregression(outcomes: Outcomes, sources: Array, averages: Array) -> Array:
    usable, members, actions = outcomes.model.known, len(outcomes.state), len(outcomes.sample.actions)
    terms = (
        np.concatenate([[usable], sources[:members], sources[len(sources) - actions :], averages[: 2 * len(sources)]])
        * usable
    )
    return Ridge([terms] * 2, outcomes.sample.split, len(terms)).with_gaps(outcomes.values, outcomes.known, usable)


def _averages(sources: Array, members: int, age: Array) -> tuple[Array, list[int]]:
    """Each source's mean over its last steps, and its sum over the episode. A member's is taken from its present."""
    windows = [window for window in WINDOWS if window < age.max()][: max(MOST_TERMS // len(sources) - 1, 1)]
    sums, place = np.zeros((len(sources), len(age) + 1)), np.arange(len(age))
    np.cumsum(sources, axis=1, out=sums[:, 1:])
    terms = np.empty((len(windows) + 1, *sources.shape), np.float32)
    for window, term in zip((*windows, EPISODE), terms, strict=True):
        steps = np.minimum(age, window)
        np.subtract(sums[:, :-1], sums.take(place - steps, axis=1), out=term, casting="same_kind")
        if window < EPISODE:
            term /= np.maximum(steps, 1).astype(np.float32)
            term[:members] -= sources[:members] * (steps > 0)
    return terms.reshape(-1, len(age)), np.repeat((*windows, EPISODE), len(sources)).tolist()


def _delays(y: Array, sources: Array, actions: Array, age: Array) -> Iterator[_Lead]:
    """The peak of each response's cross-correlation with any source, over all delays at once."""
    longest = min(int(age.max()), LONGEST_DELAY)
    if longest < 3:
        return
    # The action may decide what an old value means for the first response, which is the target's.
    pairs = [*((k, np.float32(1)) for k in range(len(y))), *((0, action) for action in actions)]
    length = 2 ** int(np.ceil(np.log2(3 * longest)))
    left, right = _spectra(np.array([y[k] * factor for k, factor in pairs]), length), _spectra(sources, length)
    scores = abs(np.fft.irfft(left @ right.conj().mT, axis=0)[1 : longest + 1]).transpose(1, 0, 2) / len(age) ** 0.5
    for pair, (lag, source) in screens.peaks(scores):
        response, factor = pairs[pair]
        yield _Lead(response, np.roll(sources[source], lag + 1) * (age > lag) * factor, lag + 1, scores.size)


def _spectra(values: Array, length: int) -> Array:
    """As (frequency, variable, segment)."""
    padded = np.zeros((len(values), -(-values.shape[1] // length), length), np.float32)
    padded.reshape(len(values), -1)[:, : values.shape[1]] = values
    return np.ascontiguousarray(np.fft.rfft(padded).transpose(2, 0, 1))


def _episodic(y: Array, sources: Array, actions: Array, age: Array) -> Iterator[_Lead]:
    """The clock, the episode's first values, and how each action has fared in it."""
    first = np.arange(len(age)) - age
    if np.count_nonzero(age == 0) > 2 * screens.PROMISING**2:  # In a few long runs, any trend would pass for a clock.
        for lead in screens.shapes(y, np.array([4 * age / age.max() - 2], np.float32)):
            yield _Lead(lead.response, lead.term, CLOCK, lead.rivals)
        factors = np.concatenate([np.ones((1, len(age)), np.float32), actions])
        for lead in screens.products(y, sources.take(first, axis=1) * (age > 0), factors):
            yield _Lead(lead.response, lead.term * lead.factor, EPISODE, lead.rivals)
    weight = (1 / (age + len(actions) + 1)).astype(np.float32)
    for k, response in enumerate(y[: MOST_TERMS // max(len(actions), 1)] if len(actions) else ()):
        fared = response * actions
        sums = np.cumsum(fared, axis=1) - fared
        sums -= sums.take(first, axis=1)
        yield _Lead(k, np.einsum("an,an->n", sums, actions) * weight, EPISODE, len(y))


def _regimes(y: Array, inputs: Array, age: Array) -> Iterator[_Lead]:
    """An input times the effect that it has lately had, which finds a gain that drifts or a regime that switches."""
    place, steps = np.arange(len(age)), np.minimum(age, RECENT)
    sums = np.zeros((len(inputs), len(age) + 1), np.float32)
    for k, response in enumerate(y[: MOST_TERMS // len(inputs)] if len(inputs) else ()):
        np.cumsum(effects := response * inputs, axis=1, out=sums[:, 1:])
        lately = standardised(sums[:, :-1] - sums.take(place - steps, axis=1))
        for _, (j,) in screens.peaks(np.vecdot(effects, lately)[None] / len(age) ** 0.5):
            yield _Lead(k, np.tanh(lately[j]) * inputs[j], RECENT, len(y) * len(inputs))
