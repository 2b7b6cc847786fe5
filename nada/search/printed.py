"""Algorithm 1 to the letter, so that it can be watched as it stalls."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from nada.parameters import Parameters
from nada.search.steps import Ending, Search
from nada.search.trail import Trail
from nada.transitions import Array, Members

Score: TypeAlias = Callable[[Members, int], float]
"""The plain A of a set, on the samples of one attempt."""

SHOWN = 12
"""How many of the extensions that fail to score lower are shown."""


def as_printed(trail: Trail, parameters: Parameters, score: Score) -> Search:
    """Add the measurable with the lowest plain A, for as long as that is lower than the set's own.

    A useful measurable can raise plain A, since its next value joins the outcome, so this may stop at any set.
    With sampled states it tries again up to MaxFailureCount times (§5.4), and often moves on by luck.
    """
    rng, members = np.random.default_rng(parameters.seed), trail.data.kept
    attempts = 1 if parameters.sampling == "exact" else parameters.max_failure_count
    yield from trail.visit("start", None, members)
    while larger := [trail.plus(members, name) for name in trail.data.names if name not in members]:
        own, values = _scores(trail, score, members, larger, attempts)
        ranked = [larger[k] for k in np.lexsort((rng.random(len(larger)), values))]
        if values.min() < own:
            yield from trail.visit("extension", members, ranked[0])
            members = ranked[0]
        elif trail.stable(members):
            break
        else:
            why = (
                f"Algorithm 1 stalls with A = {own:.3g}: no extension scores lower, and the best scores "
                f"{values.min():.3g}. A new measurable splits the groups, but its next value also joins the outcome. "
                "The repaired Algorithm 1 holds the outcome fixed, and goes on."
            )
            for wider in reversed(ranked[:SHOWN]):
                refusal = f"Not taken: its A of {values[larger.index(wider)]:.3g} is no lower than {own:.3g}."
                note = why if wider == ranked[0] else refusal
                yield from trail.visit("extension", members, wider, adopted=False, note=note)
            return Ending((members,), stalled=why)
    return Ending((members,), stalled=trail.judged[members].doubt)


def _scores(trail: Trail, score: Score, members: Members, larger: list[Members], attempts: int) -> tuple[float, Array]:
    """The plain A of a set and its extensions on common samples, from the first attempt in which one is lower."""
    scores = 0.0, np.zeros(len(larger))
    for attempt in range(len(members) * attempts, (len(members) + 1) * attempts):
        if own := trail.charged(score, members, attempt):
            scores = own, np.array([trail.charged(score, wider, attempt) for wider in larger])
            if scores[1].min() < own:
                break
    return scores
