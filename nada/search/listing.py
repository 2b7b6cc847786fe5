"""Listing every smallest set: a second pass, after a search has found one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, islice
from math import comb
from typing import TypeAlias

from nada.ambiguity.judgement import Judgement
from nada.search.steps import Ending, Search, Step
from nada.transitions import Members, Transitions

Screen: TypeAlias = Callable[[Members, Members], Judgement | None]
"""Judges a set, given a stable one. None means that it was refuted without a full judgement."""

LEAST_LIMIT = 400
"""However dear a judgement, this many sets are tried."""


def sets_of_size(data: Transitions, size: int, among: Members) -> Iterator[Members]:
    """Every set of this size that holds the kept measurables and takes the rest from `among`."""
    kept = data.kept
    for chosen in combinations([name for name in among if name not in kept], size - len(kept)):
        yield data.members([*kept, *chosen])


def list_all(data: Transitions, ending: Ending, judged: dict[Members, Judgement], screen: Screen, limit: int) -> Search:
    """Try the other sets of the answer's size.

    If there are more than `limit`, only measurables that the answer fixes are tried, fewest swaps first.
    """
    best, limit = ending.solutions[0], max(limit, LEAST_LIMIT)
    complete = comb(len(data.names) - len(data.kept), len(best) - len(data.kept)) <= limit
    trials = sets_of_size(data, len(best), data.names) if complete else _nearby(data, best, judged[best].determined)
    solutions = set(ending.solutions)
    for members in islice(trials, limit):
        if members in judged or (judgement := screen(members, best)) is None:
            continue
        yield Step("trial", None, judgement, adopted=judgement.sufficient)
        if judgement.sufficient:
            solutions.add(members)
    return replace(ending, solutions=(best, *sorted(solutions - {best}, key=data.indices)), exhaustive=complete)


def _nearby(data: Transitions, best: Members, others: Members) -> Iterator[Members]:
    for swaps in range(1, len(best) - len(data.kept) + 1):
        for added in combinations(others, swaps):
            for rest in sets_of_size(data, len(best) - swaps, best):
                yield data.members([*rest, *added])
