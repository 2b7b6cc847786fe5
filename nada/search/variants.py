"""The thesis's searches: Algorithms 1, 2, 3 and 9, top-down, and binary search on size."""

from collections.abc import Callable
from functools import partial
from math import comb

import numpy as np

from nada.ambiguity.judgement import Judgement
from nada.parameters import Parameters
from nada.search.listing import sets_of_size
from nada.search.printed import Score, as_printed
from nada.search.steps import Ending, Search, Walk
from nada.search.trail import Spent, Trail
from nada.transitions import Members

TIE, BEST, PATHS = 0.9, 2, 3
"""Algorithm 9 follows extensions with this share of the best gain: so many of each set, on so many paths."""
SWAP = 0.5
"""The share of the best gain that a measurable needs to be tried in place of a member."""
CLOSE = 0.05
"""Shares of conflicting pairs that lie this near each other count as the same ambiguity."""


def search(trail: Trail, parameters: Parameters, score: Score) -> Search:
    """Run the chosen algorithm until it ends or has used its budget."""
    algorithms = ALGORITHMS | {"1-printed": partial(as_printed, score=score)}
    trail.limited = True
    try:
        return (yield from algorithms[parameters.algorithm](trail, parameters)) or _ending(trail)
    except Spent:
        why = f"The search used its budget after {len(trail.judged)} sets. Try algorithm 9, or smaller groups."
        return Ending(tuple(_results(trail) or [trail.latest]), stalled=why)
    finally:
        trail.limited = False


def _insertion(trail: Trail, parameters: Parameters) -> Walk[Ending | None]:
    """Algorithm 1, repaired: add the best extension, with ties broken at random. Nothing is ever removed."""
    rng, members = np.random.default_rng(parameters.seed), trail.data.kept
    stable = yield from trail.visit("start", None, members)
    while not stable:
        ties = _best(trail.judged[members], 1)
        parent, members = members, trail.plus(members, ties[rng.integers(len(ties))])
        stable = yield from trail.visit("extension", parent, members)
    return None


def _paths(trail: Trail, parameters: Parameters, *, ordered: bool, narrow: bool) -> Walk[Ending | None]:
    """Parallel abstraction paths with removal (Algorithm 2), one size after another.

    If `ordered`, no set is judged that is larger than one that could not be extended (Algorithm 3). If `narrow`, only
    the best extensions are followed (§6.7).
    """
    waiting: list[tuple[Members | None, Members, int]] = [(None, trail.data.kept, 0)]
    order, paths = len(trail.data.names), 1
    for parent, members, path in waiting:
        if members in trail.judged or (ordered and len(members) > order):
            continue
        if (yield from trail.visit("start" if parent is None else "extension", parent, members, path)):
            order = min(order, len((yield from trail.prune(members, path))))
            continue
        judgement = trail.judged[members]
        for rank, name in enumerate(_best(judgement, TIE)[:BEST] if narrow else _best(judgement, 0)):
            if not (narrow and rank and paths == PATHS):
                waiting.append((members, trail.plus(members, name), paths if rank else path))
                paths += rank > 0
    return None


def _nada(trail: Trail, parameters: Parameters) -> Walk[Ending | None]:
    """Algorithm 9, then swaps towards earlier columns, since a set with no removable member need not be smallest."""
    yield from _paths(trail, parameters, ordered=True, narrow=True)
    tried = set()
    while (best := _results(trail)[0]) not in tried:
        tried.add(best)
        yield from trail.prune(best, 0)
        for swapped in _swaps(trail, best):
            if (yield from trail.visit("swap", best, swapped, 0)):
                yield from trail.prune(swapped, 0)
                break
    return None


def _swaps(trail: Trail, members: Members) -> list[Members]:
    """For each member, the plainest set in which something stands in for it, if that is plainer."""
    judged = [trail.judged[smaller] for smaller in trail.reductions(members) if smaller in trail.judged]
    options = ([trail.plus(smaller.members, name) for name in _best(smaller, SWAP)] for smaller in judged)
    plainest = [min(sets, key=partial(_plainness, trail)) for sets in options if sets]
    return sorted(
        (s for s in plainest if _plainness(trail, s) < _plainness(trail, members)), key=partial(_plainness, trail)
    )


def _top_down(trail: Trail, parameters: Parameters) -> Walk[Ending | None]:
    """§4.5: start from every measurable and remove them one at a time."""
    yield from trail.visit("start", None, trail.data.names)
    yield from trail.prune(trail.data.names)
    return None


def _binary(trail: Trail, parameters: Parameters) -> Walk[Ending | None]:
    """§4.5, asking for a valid set of *at most* the middle size, since one more member can make a set invalid."""
    data = trail.data
    yield from trail.visit("start", None, data.names)
    low, high = len(data.kept), len(data.names)
    while low < high:
        middle = (low + high) // 2
        for members in (s for size in range(middle, low - 1, -1) for s in sets_of_size(data, size, data.names)):
            if (yield from trail.visit("trial", None, members)):
                high = len(members)
                break
        else:
            low = middle + 1
    return None


def _plainness(trail: Trail, members: Members) -> tuple[int, list[int]]:
    return len(members), sorted(trail.data.indices(members), reverse=True)


def _results(trail: Trail) -> list[Members]:
    """Of the sets that could not be extended, those with the lowest ambiguity and then the fewest members.

    Sets in doubt come last. On discrete data what remains is noise, which a solution need not have least of.
    """
    stable = [judgement for judgement in trail.judged.values() if judgement.stable]
    trusted = [judgement for judgement in stable if not judgement.doubt]
    left = {item.members: max(item.outcomes.values()) if item.count is None else 0 for item in trusted or stable}
    lowest = [members for members in left if left[members] <= min(left.values()) + CLOSE]
    lowest.sort(key=partial(_plainness, trail))
    return [members for members in lowest if len(members) == len(lowest[0])]


def _ending(trail: Trail) -> Ending:
    solutions = _results(trail)
    size, kept = len(solutions[0]), len(trail.data.kept)
    ruled_out = sum(len(members) < size and not trail.stable(members) for members in trail.judged)
    smaller = sum(comb(len(trail.data.names) - kept, count) for count in range(size - kept))
    return Ending(tuple(solutions), ruled_out == smaller, trail.judged[solutions[0]].doubt)


def _best(judgement: Judgement, share: float) -> list[str]:
    """The extensions whose gain is at least this share of the best one's."""
    gains = {extension.name: judgement.gains.get(extension.name, 0) for extension in judgement.extensions}
    return [name for name, gain in gains.items() if gain >= share * max(gains.values())]


ALGORITHMS: dict[str, Callable[[Trail, Parameters], Walk[Ending | None]]] = {
    "9": _nada,
    "3": partial(_paths, ordered=True, narrow=False),
    "2": partial(_paths, ordered=False, narrow=False),
    "1": _insertion,
    "top-down": _top_down,
    "binary": _binary,
}
