"""Listing every smallest set: a second pass, after a search has found one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, islice
from math import comb

from nada.search.steps import Ending, Search
from nada.search.trail import Trail
from nada.transitions import Members, Transitions

LEAST_LIMIT = 400
"""However dear a judgement, this many sets are tried."""


def sets_of_size(data: Transitions, size: int, among: Members) -> Iterator[Members]:
    """Every set of this size that holds the kept measurables and takes the rest from `among`."""
    kept = data.kept
    for chosen in combinations([name for name in among if name not in kept], size - len(kept)):
        yield data.members([*kept, *chosen])


def list_all(trail: Trail, ending: Ending, holds: Callable[[Members], bool]) -> Search:
    """Try the other sets of the answer's size, and list those that the estimator accepts and the audit `holds`.

    If there are too many, only measurables that the answer fixes are tried, fewest swaps first.
    """
    data, best, limit = trail.data, ending.solutions[0], max(trail.estimator.scan_limit, LEAST_LIMIT)
    complete = comb(len(data.names) - len(data.kept), len(best) - len(data.kept)) <= limit
    trials = (
        sets_of_size(data, len(best), data.names) if complete else _nearby(data, best, trail.judged[best].determined)
    )
    solutions = set(ending.solutions)
    for members in islice(trials, limit):
        if members in solutions or trail.estimator.refutes(members):
            continue
        seen = trail.look(members)
        # The estimator may misjudge a set that holds the answer in an awkward form, so there the audit decides.
        awkward = not trail.estimator.exact and set(best) <= {*members, *seen.determined}
        solved = (seen.sufficient or awkward) and holds(members)
        yield from trail.visit("trial", None, members, 0, adopted=solved)
        if solved:
            solutions.add(members)
    return replace(ending, solutions=(best, *sorted(solutions - {best}, key=data.indices)), exhaustive=complete)


def _nearby(data: Transitions, best: Members, others: Members) -> Iterator[Members]:
    for swaps in range(1, len(best) - len(data.kept) + 1):
        for added in combinations(others, swaps):
            for rest in sets_of_size(data, len(best) - swaps, best):
                yield data.members([*rest, *added])
